"""Sends one request of a call, again if that is worth it."""

import logging
import random
import time
from email.utils import mktime_tz, parsedate_tz
from typing import Any, NamedTuple

import httpx

from http_tool_adapters.definition.model import SAFE_METHODS, Tls
from http_tool_adapters.effects import Deadline, Flow, Sleep
from http_tool_adapters.errors import RECOVERABLE, NetworkError
from http_tool_adapters.executor.engine import Call, Engine
from http_tool_adapters.network import Attempt, Collector, EventCollector
from http_tool_adapters.request.url import Origin
from http_tool_adapters.response.answer import Response
from http_tool_adapters.response.masking import Redactor

_log = logging.getLogger("http_tool_adapters")
_UNAVAILABLE = frozenset({502, 503, 504})
_IDEMPOTENT = SAFE_METHODS | {"PUT", "DELETE"}
_FIRST_WAIT = 0.25
_MAX_DOUBLINGS = 5


class Sender(NamedTuple):
    """What all the requests of one call have in common."""

    call: Call
    deadline: Deadline
    limit: int
    configured_host: str | None
    redactor: Redactor

    @property
    def engine(self) -> Engine:
        return self.call.engine

    @property
    def context(self) -> Any:
        return self.call.context

    def send(
        self, request: httpx.Request, origin: Origin, *, trusted: bool, tls: Tls, safe: bool
    ) -> Flow[Response]:
        """Gives the first response not worth a retry, or the last that there was time for."""
        tries, has_arrived, retries = 0, False, self.call.definition.retries
        while True:
            tries += 1
            attempt = Attempt(request, self.deadline, self.redactor, self._make_collector(safe))
            try:
                got = yield from self._send_once(attempt, origin, tls, trusted)
            except RECOVERABLE as error:
                if events := attempt.collector.salvage(error):
                    return events
                wait = _choose_backoff(tries)
                is_harmless = not attempt.may_have_arrived or _is_repeatable(request, safe)
                may_pass = isinstance(error, NetworkError) and error._may_pass
                may_retry = is_harmless and may_pass and self.deadline.allows(wait)
                if tries > retries or not may_retry:
                    error._may_have_written = not safe and (has_arrived or attempt.may_have_arrived)
                    raise
            else:
                if _log.isEnabledFor(logging.DEBUG):
                    url = self.redactor.conceal_url(request.url)
                    _log.debug("%s %s: %d", request.method, url, got.status)
                if tries > retries or not _suits_status(request, safe, got.status):
                    return got
                asked = retry_after(got.headers)
                wait = _choose_backoff(tries) if asked is None else asked
                if not self.deadline.allows(wait):
                    note = f"not retried: a wait of {wait:.3g} seconds would pass the timeout"
                    return got._replace(notes=(note,))
            has_arrived |= attempt.may_have_arrived
            yield Sleep(wait)

    def _send_once(
        self, attempt: Attempt, origin: Origin, tls: Tls, trusted: bool
    ) -> Flow[Response]:
        sending = self.engine.network.send(attempt, origin, tls, trusted, self.configured_host)
        if limiter := self.engine.limiter:
            sending = limiter.in_turn(origin, self.deadline, sending)
        return self.call.progress.count(attempt, sending) if self.call.progress else sending

    def _make_collector(self, safe: bool) -> Collector:
        events = self.call.definition.max_events
        return EventCollector(self.limit, events, safe) if events else Collector(self.limit, safe)


def _suits_status(request: httpx.Request, safe: bool, status: int) -> bool:
    # A 429 says that nothing was done.
    return status == 429 or (status in _UNAVAILABLE and _is_repeatable(request, safe))


def _is_repeatable(request: httpx.Request, safe: bool) -> bool:
    """Whether sending it twice does no more than sending it once."""
    return safe or request.method in _IDEMPOTENT or bool(request.headers.get("idempotency-key"))


def _choose_backoff(failures: int) -> float:
    # The jitter keeps calls that failed together from returning together.
    return float(_FIRST_WAIT * 2 ** min(failures - 1, _MAX_DOUBLINGS) * random.uniform(0.5, 1))


def retry_after(headers: httpx.Headers) -> float | None:
    text = headers.get("retry-after", "").strip()
    try:
        date = parsedate_tz(text)
        return max(0.0, mktime_tz(date) - time.time() if date else float(text))
    except (ValueError, OverflowError):
        return None
