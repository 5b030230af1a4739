"""Connections, sockets, TLS, proxies and the address guard, behind one class: `Network`."""

import weakref
from collections.abc import Iterable
from dataclasses import dataclass

import httpx

from http_tool_adapters.definition.model import Tls
from http_tool_adapters.effects import Flow
from http_tool_adapters.errors import DefinitionError, Fault
from http_tool_adapters.network.attempt import Attempt
from http_tool_adapters.network.collectors import Collector, EventCollector
from http_tool_adapters.network.exchange import Exchange
from http_tool_adapters.network.failures import is_transport_error, translate
from http_tool_adapters.network.guard import Guard
from http_tool_adapters.network.pool import Pools
from http_tool_adapters.network.route import Route, proxy_for
from http_tool_adapters.network.tls import VERIFIED, Certificates, ssl_context
from http_tool_adapters.request.url import Origin
from http_tool_adapters.response.answer import Response

__all__ = ["VERIFIED", "Attempt", "Certificates", "Collector", "EventCollector", "Network"]


@dataclass(eq=False, repr=False)
class Network:
    """Sends single requests where the guard allows, and owns the connections."""

    certificates: Certificates
    allow_hosts: Iterable[str] | None
    transport: httpx.BaseTransport | None
    async_transport: httpx.AsyncBaseTransport | None

    def __post_init__(self) -> None:
        self._guard, self._pools = Guard(self.allow_hosts), Pools()
        self._finalizer = weakref.finalize(self, self._pools.close)

    def __reduce__(self) -> tuple[object, ...]:
        return Network, (self.certificates, self.allow_hosts, self.transport, self.async_transport)

    def restart(self, is_inherited: bool = False) -> None:
        """Closes all connections. A later request opens new ones."""
        pools = self._pools
        self._finalizer.detach()
        self.__post_init__()
        pools.close(is_inherited)

    def check_tls(self, tls: Tls) -> None:
        """Refuses TLS settings that this network could not honour."""
        if self.transport or self.async_transport:
            why = "cannot be honoured with a custom transport; configure TLS on the transport"
            raise DefinitionError(Fault("tls", why))
        ssl_context(tls, self.certificates)

    def send(
        self, attempt: Attempt, origin: Origin, tls: Tls, trusted: bool, configured_host: str | None
    ) -> Flow[Response]:
        """Makes one exchange, with no retry or redirect. Only a trusted origin skips the guard."""
        proxy = proxy_for(origin)
        is_checked = not trusted and not self._guard.allows_name(origin.host, configured_host)
        if is_checked:
            attempt.addresses = yield from self._guard.pin(origin.host, proxy, attempt.deadline)
        context = ssl_context(tls, self.certificates) if origin.scheme == "https" else None
        route = Route(origin, context, proxy, is_checked)
        if self.transport or self.async_transport:
            attempt.request.extensions["timeout"] = httpx.Timeout(attempt.deadline.left()).as_dict()
        try:
            yield Exchange(attempt, route, self._pools, self.transport, self.async_transport)
            return attempt.collector.response()
        except Exception as error:
            if not is_transport_error(error):
                raise
            failure = translate(error, attempt)
        raise failure
