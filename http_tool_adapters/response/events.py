"""Server-sent events and JSON Lines: found in bytes as they arrive, and later read as a list."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import Any, NamedTuple

import httpx

from http_tool_adapters.data.media import media_type
from http_tool_adapters.response.answer import Answer, Response, parse_json, read_answer


class Format(NamedTuple):
    """How the events of a stream are told apart."""

    mark: re.Pattern[bytes]  # what an event has, and a comment or a blank line has not
    separator: bytes


SERVER_SENT = Format(re.compile(rb"^(?:\xef\xbb\xbf)?data(?=[:\n])", re.M), b"\n\n")
JSON_LINES = Format(re.compile(rb"\S"), b"\n")
_LONGEST_MARK = 8
_JSON_LINES_TYPE = re.compile(r"[/+-](ndjson|jsonl|json-?lines|stream\+json)$")
_FIELD = re.compile(r"^(event|id|data)(?:: ?(.*))?$", re.M)


class Stream(Response):
    """A response whose content is whole events, joined by their format's separator."""


def declared_format(headers: httpx.Headers) -> Format | None:
    media = media_type(headers.get("content-type", ""))
    if media == "text/event-stream":
        return SERVER_SENT
    return JSON_LINES if _JSON_LINES_TYPE.search(media) else None


class Splitter:
    """Finds whole events in chunks that may end anywhere, in linear time."""

    def __init__(self, form: Format) -> None:
        self.format = form
        self._pending = bytearray()
        self._searched = 0
        self._start: int | None = None  # of the event under way, once its mark has come
        self._ended_in_return = False

    @property
    def unfinished(self) -> bytes:
        """What has come of an event that has not ended."""
        return b"" if self._start is None else bytes(self._pending[self._start :]).rstrip(b"\n")

    def split(self, chunk: bytes) -> Iterator[bytes]:
        self._append(chunk)
        pending, (mark, separator) = self._pending, self.format
        while True:
            if self._start is None:
                if not (found := mark.search(pending, self._searched)):
                    break
                before = pending.rfind(separator, 0, found.start())
                self._start = 0 if before < 0 else before + len(separator)
                self._searched = found.end()
            if (end := pending.find(separator, self._searched)) < 0:
                break
            event = bytes(pending[self._start : end]).removeprefix(BOM_UTF8)
            del pending[: end + len(separator)]
            self._start, self._searched = None, 0
            if event:
                yield event
        self._searched = max(self._searched, len(pending) - _LONGEST_MARK)

    def _append(self, chunk: bytes) -> None:
        """Every kind of line end becomes LF, also a CRLF that two chunks share."""
        if chunk:
            fresh = chunk.removeprefix(b"\n") if self._ended_in_return else chunk
            self._pending += fresh.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            self._ended_in_return = chunk.endswith(b"\r")


class Event(NamedTuple):
    """One event, read."""

    value: Any
    is_json: bool
    has_odd_numbers: bool


def read_event(event: bytes, form: Format) -> Event:
    text = event.decode("utf-8-sig", "replace")
    if form is JSON_LINES:
        return _read_data(text)
    fields = _FIELD.findall(text)
    data = _read_data("\n".join(value for name, value in fields if name == "data"))
    labels = {name: value for name, value in fields if name != "data" and value}
    return data._replace(value=labels | {"data": data.value})


def _read_data(text: str) -> Event:
    try:
        value, has_odd_numbers = parse_json(text)
    except ValueError:
        return Event(text, False, False)
    return Event(value, True, has_odd_numbers)


def read_response(response: Response) -> Answer:
    """A stream as the list of its events, and any other response as usual."""
    if not isinstance(response, Stream):
        return read_answer(response)
    form = declared_format(response.headers) or JSON_LINES
    events = [read_event(event, form) for event in response.content.split(form.separator) if event]
    return Answer(
        response.status,
        response.headers,
        body=[event.value for event in events],
        text=None,
        is_json=True,
        has_odd_numbers=any(event.has_odd_numbers for event in events),
        notes=response.notes,
        size=len(response.content),
    )
