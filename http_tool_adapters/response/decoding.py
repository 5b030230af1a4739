"""The one way from a response's bytes to an answer: JSON, else text, else bytes."""

import re
from contextlib import suppress
from email.message import Message
from email.utils import collapse_rfc2231_value
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

import httpx

from http_tool_adapters.data.media import charset_of, format_of, is_json, is_text, media_type
from http_tool_adapters.data.values import MAX_DEPTH
from http_tool_adapters.response.answer import Answer, Response
from http_tool_adapters.response.charsets import decode_text
from http_tool_adapters.response.events import Stream, read_stream
from http_tool_adapters.response.formats import parse_body
from http_tool_adapters.response.formats.json_parser import is_too_deep, parse_json

_BINARY_TYPE = re.compile(r"^(image|audio|video|font)/|/(pdf|zip|gzip)$")
_NOT_IN_TEXT = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f\ufffd]")
_JSON_START = re.compile(r"\s*[{\[]")
# These say only that it is text or bytes. Windows labels a CSV file as Excel's.
_VAGUE_TYPE = re.compile(r"|text/plain|.*/(octet-stream|binary|(.+-)?download|vnd\.ms-excel)")
_FORMAT_OF_EXTENSION = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".xml": "xml",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
}


def decode_response(
    response: Response, path: str = "", response_format: str | None = None, is_plain: bool = False
) -> Answer:
    """Reads a response. The `path` of its address may tell its format.

    XML, CSV and JSON Lines stay text unless there is a `response_format`. `is_plain` says that
    these bytes were read before and had no odd numbers, which spares looking for them.
    """
    if isinstance(response, Stream):
        return read_stream(response)
    status, headers, content, notes = response
    content_type = headers.get("content-type", "")
    media = media_type(content_type)
    text, damage = _decode_if_text(content, content_type, media)
    body: Any = content if text is None else text
    is_parsed = has_odd_numbers = False
    # Unlabelled, "1.10" or "null" is likelier to be text than a JSON value.
    if text and (is_json(media) or _JSON_START.match(text)):
        try:
            body, has_odd_numbers = parse_json(text, is_plain)
            is_parsed = True
        except ValueError:
            if is_too_deep(text):
                notes += (f"the JSON is over {MAX_DEPTH} levels deep, so it is given as text",)
    answer = Answer(
        status,
        headers,
        body,
        text,
        is_parsed,
        has_odd_numbers,
        notes + damage,
        len(content),
        received=(content, body, text),
    )
    if not (is_parsed and media == "application/json"):
        found = _find_format(media, headers, path)
        answer = answer._replace(format=found if _may_be(answer, found) else "", parsed={})
    return _apply_format(answer, response_format) if response_format else answer


def _decode_if_text(
    content: bytes, content_type: str, media: str
) -> tuple[str | None, tuple[str, ...]]:
    if is_text(media) or not content:
        return decode_text(content, content_type)
    if _BINARY_TYPE.search(media):
        return None, ()
    # Any bytes are valid in some charset, so none is guessed for what may be binary.
    if charset_of(content_type, default=""):
        text = decode_text(content, content_type)[0]
    else:
        text = content.decode("utf-8-sig", "replace")
    return None if _NOT_IN_TEXT.search(text) else text, ()


def _find_format(media: str, headers: httpx.Headers, path: str) -> str:
    if _VAGUE_TYPE.fullmatch(media):
        return _FORMAT_OF_EXTENSION.get(PurePosixPath(file_name(headers, path)).suffix.lower(), "")
    return format_of(media)


def _may_be(answer: Answer, kind: str) -> bool:
    """Whether it can be of this kind. JSON is no XML or CSV, but may be one JSON line."""
    return kind == "jsonl" or not answer.is_json


def _apply_format(answer: Answer, wanted: str) -> Answer:
    # A failure seldom comes in the format of a success, and any sentence is valid CSV.
    if not _may_be(answer, wanted) or not (answer.ok or answer.format == "xml"):
        return answer
    is_declared = wanted == "auto" or not answer.ok or (wanted, answer.format) == ("csv", "tsv")
    parsed = parse_body(answer if is_declared else answer._replace(format=wanted))
    if parsed.body is answer.body or answer.content is None:
        return parsed
    return parsed._replace(received=(answer.content, parsed.body, None))


def file_name(headers: httpx.Headers, path: str) -> str:
    """Gives the name in Content-Disposition (`filename*` wins), else the path's end."""
    name, message = "", Message()
    message["content-disposition"] = headers.get("content-disposition", "")
    with suppress(TypeError, ValueError):  # from a malformed header, or an odd charset in it
        # The parser puts the extended value last.
        for key, value in message.get_params([], "content-disposition"):
            name = collapse_rfc2231_value(value) if key.lower() == "filename" else name
    return PurePosixPath(name or unquote(path)).name
