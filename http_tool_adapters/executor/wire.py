"""One call's use of the network: the retries of each request."""

import logging
from dataclasses import dataclass, field

import httpx

from http_tool_adapters.definition.model import Tls
from http_tool_adapters.errors import NetworkError
from http_tool_adapters.executor import retry
from http_tool_adapters.executor.effects import Deadline, Flow, Sleep
from http_tool_adapters.executor.engine import Engine
from http_tool_adapters.network import Attempt, Collector
from http_tool_adapters.request.url import Origin
from http_tool_adapters.response.answer import Reply
from http_tool_adapters.response.masking import Redactor

_log = logging.getLogger("http_tool_adapters")


@dataclass(slots=True, repr=False)
class Wire:
    """Sends a call's requests, and repeats those that are worth it."""

    engine: Engine
    deadline: Deadline
    limit: int
    retries: int
    configured_host: str | None = None
    redactor: Redactor = field(default_factory=Redactor)
    notes: list[str] = field(default_factory=list)
    may_have_written: bool = False

    def send(
        self, request: httpx.Request, origin: Origin, *, trusted: bool, tls: Tls, safe: bool
    ) -> Flow[Reply]:
        """The first reply that is not worth a retry, or the last that there was time for."""
        network, tries = self.engine.network, 0
        while True:
            tries += 1
            attempt = Attempt(request, self.deadline, self.redactor, Collector(self.limit))
            try:
                reply = yield from network.send(attempt, origin, tls, trusted, self.configured_host)
            except NetworkError as error:
                wait = retry.backoff(tries)
                may_retry = retry.suits_failure(request, safe, error, attempt.may_have_arrived)
                if tries > self.retries or not may_retry or not self.deadline.allows(wait):
                    raise
            else:
                if _log.isEnabledFor(logging.DEBUG):
                    url = self.redactor.conceal_url(request.url)
                    _log.debug("%s %s: %d", request.method, url, reply.status)
                if tries > self.retries or not retry.suits_status(request, safe, reply.status):
                    return reply
                asked = retry.retry_after(reply.headers)
                wait = retry.backoff(tries) if asked is None else asked
                if not self.deadline.allows(wait):
                    self.notes.append(
                        f"not retried: a wait of {wait:.3g} seconds would pass the timeout"
                    )
                    return reply
            finally:
                self.may_have_written |= attempt.may_have_arrived and not safe
            yield Sleep(wait)
