"""One call's use of the network: the guard, the route and the retries of each request."""

import logging
from dataclasses import dataclass, field

import httpx

from http_tool_adapters.definition.model import Tls
from http_tool_adapters.errors import NetworkError
from http_tool_adapters.executor import retry
from http_tool_adapters.executor.effects import Deadline, Flow, Sleep
from http_tool_adapters.executor.engine import Engine
from http_tool_adapters.executor.failures import is_transport_error, translate
from http_tool_adapters.executor.guard import refusal
from http_tool_adapters.executor.route import Attempt, Route, proxy_for, resolve
from http_tool_adapters.executor.send import Send
from http_tool_adapters.executor.tls import ssl_context
from http_tool_adapters.request.url import Origin
from http_tool_adapters.response.answer import Reply
from http_tool_adapters.response.masking import Redactor

_log = logging.getLogger("http_tool_adapters")


@dataclass(slots=True, repr=False)
class Wire:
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
        tries = 0
        while True:
            tries += 1
            attempt = Attempt(self.deadline, [])
            try:
                reply = yield from self._send_once(request, origin, attempt, trusted, tls)
            except NetworkError as error:
                wait = retry.backoff(tries)
                may_retry = retry.suits_failure(request, safe, error, attempt.may_have_arrived)
                if tries > self.retries or not may_retry or not self.deadline.allows(wait):
                    raise
            else:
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

    def _send_once(
        self, request: httpx.Request, origin: Origin, attempt: Attempt, trusted: bool, tls: Tls
    ) -> Flow[Reply]:
        engine, proxy = self.engine, proxy_for(origin)
        is_checked = not trusted and not engine.guard.allows_name(origin.host, self.configured_host)
        if is_checked:
            addresses = yield from self._checked_addresses(origin, proxy)
            attempt.addresses = [] if proxy else addresses
        context = ssl_context(tls, engine.certificates) if origin.scheme == "https" else None
        send = Send(
            engine,
            request,
            Route(origin, context, proxy, is_checked),
            attempt,
            self.limit,
            self.redactor,
        )
        try:
            reply: Reply = yield send
        except Exception as error:
            if not is_transport_error(error):
                raise
            failure = translate(error, attempt, self.redactor)
        else:
            if _log.isEnabledFor(logging.DEBUG):
                _log.debug(
                    "%s %s: %d",
                    request.method,
                    self.redactor.conceal_url(request.url),
                    reply.status,
                )
            return reply
        raise failure

    def _checked_addresses(self, origin: Origin, proxy: str | None) -> Flow[list[str]]:
        guard = self.engine.guard
        # A name that cannot be allowed is not even looked up: the look-up could carry data out.
        addresses = (
            (yield from resolve(origin.host, self.deadline)) if guard.judges_addresses else []
        )
        if guard.allows_addresses(addresses):
            return addresses
        if guard.judges_addresses and not addresses and not proxy:
            raise NetworkError("the host name was not found, so allow_hosts could not be checked")
        raise refusal()
