"""An httpx transport with one connection, used by one call at a time.

httpx has no public way to pass a backend or to see a connection's state, so this is where its
private names, and httpcore's, are used.
"""

import ssl
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any, cast

import httpx

from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.executor.route import Route
from http_tool_adapters.executor.tls import VERIFIED, ssl_context

# Long enough to outlast a model's turn, and short of the 60 seconds at which balancers hang up.
KEEP_ALIVE = 30
_LIMITS = httpx.Limits(max_connections=1, keepalive_expiry=KEEP_ALIVE)
_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # given none, httpx would build one for each lane
_NO_LOCK = nullcontext()


class Lane:
    def __init__(self, route: Route, is_async: bool) -> None:
        # Imported late, as httpx imports httpcore: it is slow to load.
        from http_tool_adapters.executor.backends import AsyncBackend, SyncBackend

        kind = httpx.AsyncHTTPTransport if is_async else httpx.HTTPTransport
        try:
            self.transport: Any = kind(
                verify=route.ssl_context or _NO_TLS, limits=_LIMITS, proxy=_proxy(route.proxy)
            )
        except ImportError as error:
            raise DefinitionError('a SOCKS proxy needs: pip install "httpx[socks]"') from error
        self.backend = AsyncBackend() if is_async else SyncBackend()
        self._pool = cast(Any, self.transport)._pool
        self._pool._network_backend = self.backend
        if is_async:
            self._pool._close_connections = _close_connections
        self.idle_since = 0.0

    def drop_locks(self) -> None:
        """httpcore's async locks cost a seventh of a call, and a lane has one user at a time."""
        for layer in self._layers():
            layer._request_lock = layer._state_lock = _NO_LOCK

    def has_stray_bytes(self) -> bool:
        """Whether more came than the answer. The next call would take it for its own."""
        parsers = (getattr(layer, "_h11_state", None) for layer in self._layers())
        return any(parser and parser.trailing_data[0] for parser in parsers)

    def _layers(self) -> Iterator[Any]:
        """httpcore wraps the protocol in a connection, and that in another for a proxy."""
        for layer in self._pool.connections:
            while layer is not None:
                yield layer
                layer = getattr(layer, "_connection", None)


async def _close_connections(closing: list[Any]) -> None:
    """httpcore's own raises a costly shield against cancellation. Our sockets close at once."""
    for connection in closing:
        await connection.aclose()


def _proxy(url: str | None) -> httpx.Proxy | None:
    if url is None:
        return None
    try:
        return httpx.Proxy(
            url, ssl_context=ssl_context(VERIFIED, {}) if url.startswith("https") else None
        )
    except (ValueError, httpx.InvalidURL):
        raise DefinitionError(
            "the proxy variable in the environment is not a valid proxy URL"
        ) from None
