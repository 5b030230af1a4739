"""What a service answered, read as JSON, else text, else bytes."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import httpx
from pydantic_core import from_json

from http_tool_adapters.definition.media import charset_of, is_json, is_text, media_type
from http_tool_adapters.definition.values import MAX_DEPTH

_BINARY_TYPE = re.compile(r"^(image|audio|video|font)/|/(pdf|zip|gzip)$")
_NOT_IN_TEXT = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f\ufffd]")
_JSON_START = re.compile(r"\s*[{\[]")
_ESCAPE = re.compile(r"\\(?:ud[89ab]..\\ud[c-f]..|(ud[89a-f]..)|.)", re.I)


class Reply(NamedTuple):
    """One HTTP response, read to its end and unpacked."""

    status: int
    headers: httpx.Headers
    content: bytes


@dataclass(slots=True, repr=False)
class Answer:
    status: int
    headers: httpx.Headers
    body: Any
    text: str | None  # the body as received; None if it is binary or was changed
    is_json: bool = False
    notes: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300


def read_answer(reply: Reply) -> Answer:
    content_type = reply.headers.get("content-type", "")
    media = media_type(content_type)
    if reply.content and not is_text(media) and _BINARY_TYPE.search(media):
        return Answer(reply.status, reply.headers, reply.content, None)
    text = _decode(reply.content, charset_of(content_type))
    if not is_text(media) and _NOT_IN_TEXT.search(text):
        return Answer(reply.status, reply.headers, reply.content, None)
    answer = Answer(reply.status, reply.headers, text, text)
    # Unlabelled, "1.10" or "null" is likelier to be text than a JSON value.
    if text and (is_json(media) or _JSON_START.match(text)):
        try:
            answer.body, answer.is_json = _parse(text), True
        except ValueError as error:
            if "recursion" in str(error):
                answer.notes.append(
                    f"the JSON is over {MAX_DEPTH} levels deep, so it is given as text"
                )
    return answer


def _decode(content: bytes, charset: str) -> str:
    try:
        text = content.decode(charset, "replace")
    except (LookupError, UnicodeError):
        text = content.decode("utf-8", "replace")
    if charset.lower() != "utf-8":
        text = text.encode("utf-8", "replace").decode()  # UTF-7 can yield lone surrogates
    return text.removeprefix("\ufeff")


def _parse(text: str) -> Any:
    try:
        return from_json(text)
    except ValueError as error:
        if "escape" not in str(error):
            raise
    # Half an emoji, as left by a service that cuts text, is JSON but not Unicode.
    return from_json(_ESCAPE.sub(lambda match: "\ufffd" if match[1] else match[0], text))
