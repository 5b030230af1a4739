"""Server-sent events and JSON Lines: found in bytes as they arrive, and later read as a list."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import Any, NamedTuple

import httpx

from http_tool_adapters.data.media import format_of, media_type
from http_tool_adapters.response.answer import Answer, Response
from http_tool_adapters.response.formats.json_parser import parse_json


class Format(NamedTuple):
    """How the events of a stream are told apart."""

    content: re.Pattern[bytes]  # what an event has, and a comment or a blank line has not
    end: re.Pattern[bytes]
    separator: bytes


# Some services send bare JSON under this type, with or without blank lines between.
SERVER_SENT = Format(
    re.compile(rb"^(?!:|(?:event|id|retry)(?::|$))[ \t]*+\S", re.M),
    re.compile(rb"\n(?:\n|(?<=[}\]]\n)(?=[{\[]))"),
    b"\n\n",
)
JSON_LINES = Format(re.compile(rb"\S"), re.compile(rb"\n"), b"\n")

_FIELD = re.compile(r"(event|id|data|retry|)(?:: ?(.*))?")
_UNKNOWN_FIELD = re.compile(r"[\w-]+(:|$)")


class Stream(Response):
    """A response whose content is whole events, joined by their format's separator."""


def declared_format(headers: httpx.Headers) -> Format | None:
    media = media_type(headers.get("content-type", ""))
    if media == "text/event-stream":
        return SERVER_SENT
    return JSON_LINES if format_of(media) == "jsonl" else None


class Splitter:
    """Finds whole events in chunks that may end anywhere, in linear time."""

    def __init__(self, form: Format) -> None:
        self.format = form
        self._pending = bytearray()
        self._searched = 0
        self._ended_in_return = False

    @property
    def unfinished(self) -> bytes:
        """What has come of an event that has not ended."""
        return self._take(len(self._pending)).rstrip(b"\n")

    def split(self, chunk: bytes) -> Iterator[bytes]:
        self._append(chunk)
        while end := self.format.end.search(self._pending, self._searched):
            event, self._searched = self._take(end.start()), 0
            del self._pending[: end.end()]
            if event:
                yield event
        self._searched = max(len(self._pending) - 1, 0)

    def _take(self, length: int) -> bytes:
        """Copies the start of what is pending, unless it holds no content."""
        event = bytes(self._pending[:length]).removeprefix(BOM_UTF8).lstrip(b"\n")
        return event if self.format.content.search(event) else b""

    def _append(self, chunk: bytes) -> None:
        """Adds a chunk with each line end as LF, also a CRLF that two chunks share."""
        if chunk:
            fresh = chunk.removeprefix(b"\n") if self._ended_in_return else chunk
            self._pending += fresh.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            self._ended_in_return = chunk.endswith(b"\r")


class Event(NamedTuple):
    """One event, read."""

    value: Any
    is_json: bool
    has_odd_numbers: bool
    is_number: bool = False


def read_event(event: bytes, form: Format) -> Event:
    text = event.decode("utf-8-sig", "replace")
    if form is JSON_LINES:
        return _read_data(text)
    lines = [(line, _FIELD.fullmatch(line)) for line in text.split("\n")]
    fields = {field[1]: field[2] for _, field in lines if field}
    labels = {name: value for name, value in fields.items() if name in ("event", "id") and value}
    has_data = "data" in fields
    # Beside data, the standard has unknown fields ignored. Any other line is content.
    content = [
        (field[2] or "") if field else line
        for line, field in lines
        if (field[1] == "data" if field else not (has_data and _UNKNOWN_FIELD.match(line)))
    ]
    data = _read_data("\n".join(content))
    return data._replace(value=labels | {"data": data.value}) if labels or has_data else data


def _read_data(text: str) -> Event:
    try:
        value, has_odd_numbers = parse_json(text)
    except ValueError:
        return Event(text, False, False)
    return Event(value, True, has_odd_numbers, type(value) is int or isinstance(value, float))


def read_stream(response: Stream) -> Answer:
    """Reads a stream as the list of its events."""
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
