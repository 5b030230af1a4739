"""Gathers a body as it arrives: whole, or as events that are kept however the stream ends."""

from contextlib import suppress

import httpx

from http_tool_adapters.definition.options import DEFAULT_MAX_EVENTS
from http_tool_adapters.errors import (
    DeadlineError,
    HttpToolError,
    NetworkError,
    ResponseTooLargeError,
)
from http_tool_adapters.response.answer import Response
from http_tool_adapters.response.compression import Unpacker, too_large, unpack
from http_tool_adapters.response.events import (
    JSON_LINES,
    Event,
    Splitter,
    Stream,
    declared_format,
    read_event,
)


class Collector:
    """Gathers a body within a limit."""

    def __init__(self, limit: int, safe: bool = True) -> None:
        self.limit, self.safe, self.body = limit, safe, bytearray()

    def start(self, method: str, status: int, headers: httpx.Headers) -> None:
        self.status, self.headers = status, headers
        length = headers.get("content-length", "")
        if method != "HEAD" and status != 304 and length.isdecimal() and float(length) > self.limit:
            raise too_large(self.limit)

    def add(self, chunk: bytes) -> bool:
        """Takes a chunk as it was sent, still compressed, and says whether to read on."""
        if len(self.body) + len(chunk) > self.limit:
            raise too_large(self.limit)
        self.body += chunk
        return True

    def response(self) -> Response:
        encoding = self.headers.get("content-encoding", "")
        return Response(self.status, self.headers, unpack(bytes(self.body), encoding, self.limit))

    def salvage(self, error: HttpToolError) -> Response | None:
        """Gives the events of a stream that was still open, although none was expected."""
        if not (isinstance(error, DeadlineError) and self.body and declared_format(self.headers)):
            return None
        events = EventCollector(self.limit, DEFAULT_MAX_EVENTS, self.safe)
        events.start("GET", self.status, self.headers)
        with suppress(HttpToolError):  # the events before a fault are still worth having
            events.add(bytes(self.body))
        stream = events.salvage(error)
        return stream if stream and stream.content else None


class EventCollector(Collector):
    """Reads a 2xx answer as a stream if its type says so, or if it starts with two JSON objects.

    Until that is known, the body is gathered as usual too.
    """

    def __init__(self, limit: int, max_events: int, safe: bool) -> None:
        super().__init__(limit, safe)
        self._max_events = max_events
        self._events: list[bytes] = []
        self._is_stream = self._may_be_stream = False

    def start(self, method: str, status: int, headers: httpx.Headers) -> None:
        self.status, self.headers, declared = status, headers, declared_format(headers)
        self._may_be_stream = 200 <= status < 300
        self._is_stream = self._may_be_stream and declared is not None
        self._splitter = Splitter(declared or JSON_LINES)
        self._unpacker = Unpacker(headers.get("content-encoding", ""), self.limit)
        if not self._is_stream:
            super().start(method, status, headers)

    def add(self, chunk: bytes) -> bool:
        if self._may_be_stream:
            for event in self._splitter.split(self._unpacker.add(chunk)):
                self._take(event)
                if self._is_full or not self._may_be_stream:
                    break
        if self._is_full:
            return False
        if self._unpacker.is_over_limit:
            raise too_large(self.limit)
        return self._is_stream or super().add(chunk)

    def _take(self, event: bytes) -> None:
        if self._is_stream or (event.startswith(b"{") and event.rstrip().endswith(b"}")):
            self._events.append(event)
            self._is_stream |= len(self._events) > 1
        else:
            self._events, self._may_be_stream = [], False

    @property
    def _is_full(self) -> bool:
        return self._is_stream and len(self._events) >= self._max_events

    def response(self) -> Response:
        if not self._is_full and (self._is_stream or self._events):
            last = self._take_unfinished()
            if last and last.is_number and self._is_stream:
                return self._stream("the stream ended in mid-event", "the last number may be cut")
            is_cut = not last.is_json if last else not self._unpacker.is_complete
            if is_cut and self._is_stream:
                return self._stream("the stream broke off in mid-event")
            if len(self._events) <= self._max_events:  # it ended by itself, if only just
                return self._stream() if self._is_stream else super().response()
        if self._is_full:
            return self._stream(f"reading stopped at event {self._max_events}")
        return super().response()

    def _take_unfinished(self) -> Event | None:
        """Reads an event that lacks its line end, and keeps it if JSON shows it to be whole."""
        if not (text := self._splitter.unfinished):
            return None
        last = read_event(text, self._splitter.format)
        if last.is_json:
            self._take(text)
        return last

    def salvage(self, error: HttpToolError) -> Response | None:
        # A break before any event is a failure like any other, and may be retried.
        if not self._events and (not self._is_stream or isinstance(error, NetworkError)):
            return None
        if isinstance(error, ResponseTooLargeError):
            too_much = f"the stream passed {self.limit} bytes (max_response_bytes)"
            return self._stream(too_much) if self._is_stream else None
        if self._is_stream and self._splitter.unfinished.endswith(b"}"):
            self._take_unfinished()
        if isinstance(error, DeadlineError):
            return self._stream("the stream was still open at the timeout")
        return self._stream("the stream broke off") if self._is_stream else None

    def _stream(self, why_cut: str = "", loss: str = "later events may be missing") -> Stream:
        content = self._splitter.format.separator.join(self._events[: self._max_events])
        advice = "" if self.safe else "; do not repeat the request"
        notes = (f"{why_cut}, so {loss}{advice}",) if why_cut else ()
        return Stream(self.status, self.headers, content, notes)
