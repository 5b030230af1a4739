"""What a service answered, read as JSON, else text, else bytes."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import httpx
from pydantic_core import from_json

from http_tool_adapters.data.media import (
    charset_of,
    is_charset,
    is_json,
    is_page,
    is_text,
    media_type,
)
from http_tool_adapters.data.values import MAX_DEPTH, dump
from http_tool_adapters.response.numbers import dump_exactly, read_exactly

# In bytes. A smaller answer is dealt with in about the time that starting a thread takes.
LARGE = 64_000
_BINARY_TYPE = re.compile(r"^(image|audio|video|font)/|/(pdf|zip|gzip)$")
_NOT_IN_TEXT = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f\ufffd]")
_JSON_START = re.compile(r"\s*[{\[]")
_MARKUP_START = re.compile(rb"\s*<")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPE = re.compile(r"\\(?:ud[89ab]..\\ud[c-f]..|(ud[89a-f]..)|.)", re.I)


class Response(NamedTuple):
    """One HTTP response, read to its end and unpacked."""

    status: int
    headers: httpx.Headers
    content: bytes
    notes: tuple[str, ...] = ()

    @property
    def is_large(self) -> bool:
        return len(self.content) > LARGE


class Pick(NamedTuple):
    """A path that was applied to a body."""

    source: str
    is_list_of_matches: bool


class Answer(NamedTuple):
    """What a call got: the body read, and any further pages joined."""

    status: int
    headers: httpx.Headers
    body: Any
    text: str | None  # the body as received; None if it is binary or was changed
    is_json: bool = False
    has_odd_numbers: bool = False  # whether the body may hold an ExactNumber, NaN or Infinity
    notes: tuple[str, ...] = ()
    size: int = 0  # in bytes, as received
    url: str = ""  # as it may be shown
    elapsed: float = 0.0
    picked_by: tuple[Pick, ...] = ()  # the paths that led from the whole body to this one
    pages: int = 1
    next_page: Any = None  # its mark, if there is one; True if that cannot be kept
    is_part: bool = False  # whether the service says that it has more, with or without a mark
    received: tuple[bytes, Any, str | None] | None = None  # and the body and text read from them
    format: str = ""  # "xml", "csv", "tsv" or "jsonl", if it came as that
    parsed: dict[Any, Any] | None = None  # a cache that copies share, so a text is parsed once
    failed: bool = False  # whether the body says so, whatever the status, as in GraphQL

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300 and not self.failed

    @property
    def is_large(self) -> bool:
        return self.size > LARGE

    @property
    def content(self) -> bytes | None:
        """The bytes as received, unless the body has been changed since."""
        content, body, text = self.received or (None, None, None)
        return content if body is self.body and text is self.text else None

    def dumped(self) -> str:
        return dump_exactly(self.body) if self.has_odd_numbers else dump(self.body)

    def __repr__(self) -> str:
        return f"<Answer {self.status}>"  # the rest may not be masked yet

    def noting(self, *notes: str) -> "Answer":
        return self._replace(notes=(*self.notes, *notes))


def parse_json(text: str) -> tuple[Any, bool]:
    """The value, and whether it may have odd numbers."""
    try:
        parsed = from_json(text, allow_inf_nan=False)
    except ValueError:
        # Half an emoji, as left by a service that cuts text, is JSON but not Unicode.
        if _SURROGATE.search(text):
            text = _ESCAPE.sub(lambda match: "\ufffd" if match[1] else match[0], text)
        return read_exactly(text, from_json(text)), True
    exact = read_exactly(text, parsed)
    return exact, exact is not parsed


def read_answer(
    response: Response, parse: Callable[[str], tuple[Any, bool]] = parse_json
) -> Answer:
    status, headers, content, notes = response
    content_type = headers.get("content-type", "")

    def answer(body: Any, text: str | None, is_json: bool = False, is_odd: bool = False) -> Answer:
        received = content, body, text
        return Answer(
            status, headers, body, text, is_json, is_odd, notes, len(content), received=received
        )

    media = media_type(content_type)
    if content and not is_text(media) and _BINARY_TYPE.search(media):
        return answer(content, None)
    text = _decode(content, _charset(content_type, content))
    if not is_text(media) and _NOT_IN_TEXT.search(text):
        return answer(content, None)
    # Unlabelled, "1.10" or "null" is likelier to be text than a JSON value.
    if text and (is_json(media) or _JSON_START.match(text)):
        try:
            body, has_odd_numbers = parse(text)
            return answer(body, text, True, has_odd_numbers)
        except ValueError as error:
            if "recursion" in str(error):
                notes += (f"the JSON is over {MAX_DEPTH} levels deep, so it is given as text",)
    return answer(text, text)


def _charset(content_type: str, content: bytes) -> str:
    declared = charset_of(content_type, default="")
    if declared and is_charset(declared):
        return declared
    media = media_type(content_type)
    if (is_page(media) or media.endswith("xml")) and _MARKUP_START.match(content):
        # Imported late: it is slow to load, and JSON never needs it.
        from w3lib.encoding import html_body_declared_encoding

        return html_body_declared_encoding(content) or "utf-8"
    return "utf-8"


def _decode(content: bytes, charset: str) -> str:
    try:
        text = content.decode(charset, "replace")
    except (LookupError, UnicodeError):
        text = content.decode("utf-8", "replace")
    if charset.lower() != "utf-8":
        text = text.encode("utf-8", "replace").decode()  # UTF-7 can yield lone surrogates
    return text.removeprefix("\ufeff")
