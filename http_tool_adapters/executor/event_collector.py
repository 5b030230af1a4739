"""Gathers the events of a stream, and keeps those that came however it ends."""

import httpx

from http_tool_adapters.errors import (
    DeadlineError,
    HttpToolError,
    NetworkError,
    ResponseTooLargeError,
)
from http_tool_adapters.network import Collector
from http_tool_adapters.response.answer import Response
from http_tool_adapters.response.compression import Unpacker, too_large
from http_tool_adapters.response.events import (
    JSON_LINES,
    Splitter,
    Stream,
    declared_format,
    read_event,
)


class EventCollector(Collector):
    """Reads a 2xx answer as a stream if its type says so, or if it starts with two JSON objects.

    Until that is known, the body is gathered as usual too.
    """

    def __init__(self, limit: int, max_events: int, safe: bool) -> None:
        super().__init__(limit)
        self._max_events, self._safe = max_events, safe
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
        if self._is_full:
            return self._stream(f"reading stopped at event {self._max_events}")
        if self._is_stream or self._events:
            # The last event may lack its line end. Only JSON shows that it is whole all the same.
            last = self._splitter.unfinished
            if last and read_event(last, self._splitter.format).is_json:
                self._take(last)
            elif self._is_stream and (last or not self._unpacker.is_complete):
                return self._stream("the stream broke off in mid-event")
        if len(self._events) > self._max_events:
            return self._stream(f"reading stopped at event {self._max_events}")
        return self._stream() if self._is_stream else super().response()

    def salvage(self, error: HttpToolError) -> Response | None:
        # A break before any event is a failure like any other, and may be retried.
        if not self._events and (not self._is_stream or isinstance(error, NetworkError)):
            return None
        if isinstance(error, ResponseTooLargeError):
            too_much = f"the stream passed {self.limit} bytes (max_response_bytes)"
            return self._stream(too_much) if self._is_stream else None
        if isinstance(error, DeadlineError):
            return self._stream("the stream was still open at the timeout")
        return self._stream("the stream broke off") if self._is_stream else None

    def _stream(self, why_cut: str = "") -> Stream:
        content = self._splitter.format.separator.join(self._events[: self._max_events])
        advice = "" if self._safe else "; do not repeat the request"
        notes = (f"{why_cut}, so later events may be missing{advice}",) if why_cut else ()
        return Stream(self.status, self.headers, content, notes)
