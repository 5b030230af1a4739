"""From a kept answer and the model's reading arguments to the result of one of our tools."""

import re
from functools import partial
from http import HTTPStatus
from typing import Any

from pydantic_core import from_json

from http_tool_adapters.agent.answers import Kept
from http_tool_adapters.agent.files import why_no_file
from http_tool_adapters.agent.pages import describe_gaps, describe_rest
from http_tool_adapters.agent.shown_result import Media, ShownResult
from http_tool_adapters.data.media import BINARY, media_type
from http_tool_adapters.data.values import clip
from http_tool_adapters.effects import Deadline, Flow, compute
from http_tool_adapters.reading import Reading, reply_text
from http_tool_adapters.reading.subject import choose_subject
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.numbers import convert_exact_numbers
from http_tool_adapters.response.shaping import reported_errors
from http_tool_adapters.response.signs import is_total_header

_TELLING_HEADERS = ("location", "retry-after", "content-range")
# What a HEAD or an OPTIONS request asks for.
_DESCRIBING_HEADERS = (
    "content-length", "content-type", "last-modified", "date", "etag", "content-disposition",
    "accept-ranges", "accept-patch", "allow", "access-control-allow-methods",
)  # fmt: skip
_VIEWABLE = ("image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf")
_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF.{4}WEBP",
    "image/avif": rb".{4}ftypavi[fs]",
    "image/heic": rb".{4}ftyphei[cx]",
    "image/bmp": rb"BM.{4}\0{4}",
    "image/tiff": rb"II\*\0|MM\0\*",
    "application/pdf": rb"%PDF-",
    "text/html": rb"(?i)\s*<(!doctype html|html)",
}
_MAX_MEDIA_BYTES = 5_000_000
_MAX_ERROR = 250
_PATIENCE = 30  # seconds, for one reading


def show(
    kept: Kept, reading: Reading, max_chars: int, wanted_headers: tuple[str, ...], media: bool
) -> Flow[ShownResult]:
    answer = kept.answer
    text = yield from compute(
        partial(_text, kept, reading, max_chars, wanted_headers), answer.is_large
    )
    shown = from_json(text)
    return ShownResult(
        answer.status,
        shown["body"],
        answer.headers,
        answer.url,
        shown.get("note"),
        answer.elapsed,
        _failed=answer.failed,
        text=text,
        handle=kept.handle,
        media=_media(answer) if media else None,
    )


def _text(kept: Kept, reading: Reading, max_chars: int, wanted_headers: tuple[str, ...]) -> str:
    answer, source, handle = kept
    check_time = Deadline(_PATIENCE).left
    subject, reading, has_both = choose_subject(answer, reading, check_time)
    body, notes = subject.body, list(subject.notes)
    if isinstance(body, bytes):
        if reading != Reading():
            notes.append("It is binary, so it has no rows or lines to read")
            reading = Reading()
        body = f"[binary: {clip(_true_type(answer), 60)}, {len(body)} bytes]"
        if handle and not why_no_file(answer):
            notes.append('To pass it on as a file, give {"answer":handle}')
    elif subject.has_odd_numbers:
        notes += convert_exact_numbers(body)[1]
    if reading != Reading():
        # Some services report a failure with status 200, and a reading must not hide it.
        notes += [clip(note, _MAX_ERROR) for _, note in reported_errors(body)]
    more_pages = describe_rest(answer, source.safe)
    notes += describe_gaps(answer)
    if answer.status == HTTPStatus.PARTIAL_CONTENT and answer.pages == 1:
        notes.append("This is only a part of what the service has")
    unused = {k: v for k, v in (source.unused or {}).items() if getattr(reading, k) is not None}
    # Once the pages have been followed to their end, the rows fetched are all the rows.
    if unused and (more_pages or answer.pages == 1):
        notes.append(
            f"{' and '.join(unused)} acted only on the rows fetched; "
            f"the operation's own {' and '.join(unused.values())} goes in arguments"
        )
    return reply_text(
        answer.status,
        body,
        reading,
        max_chars,
        handle=handle,
        headers=_headers(answer, wanted_headers),
        notes=notes,
        more_pages=more_pages,
        check_time=check_time,
        has_both=has_both,
    )


def _headers(answer: Answer, wanted: tuple[str, ...]) -> dict[str, Any]:
    asked_for = {name: answer.headers[name] for name in wanted if name in answer.headers}
    known = {name.lower() for name in asked_for}
    asks_for_headers = answer.method in ("HEAD", "OPTIONS")
    telling = _TELLING_HEADERS + (_DESCRIBING_HEADERS if asks_for_headers else ())
    telling += ("allow",) if answer.status == HTTPStatus.METHOD_NOT_ALLOWED else ()
    return asked_for | {
        name.title(): value
        for name, value in answer.headers.items()
        if name not in known and (name in telling or is_total_header(name))
    }


def _true_type(answer: Answer) -> str:
    """Goes by the first bytes, since a provider refuses a file that is not what it is called."""
    kinds = (kind for kind, start in _SIGNATURES.items() if re.match(start, answer.body, re.S))
    return next(kinds, None) or media_type(answer.headers.get("content-type", "")) or BINARY


def _media(answer: Answer) -> Media | None:
    data = answer.body
    if isinstance(data, bytes) and answer.ok and answer.content and len(data) <= _MAX_MEDIA_BYTES:
        return Media(kind, data) if (kind := _true_type(answer)) in _VIEWABLE else None
    return None
