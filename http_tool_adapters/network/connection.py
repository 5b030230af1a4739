"""The only user of httpx's and httpcore's private names.

They have no public way to pass a backend or to see a connection's state. If a name that safety
depends on is gone, nothing is sent; the names used for speed are only written, which is harmless.
"""

import ssl
from collections.abc import Iterator
from contextlib import nullcontext
from operator import attrgetter
from typing import Any

import httpcore
import httpx

from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.network.backends import AsyncBackend, SyncBackend
from http_tool_adapters.network.route import KEEP_ALIVE, Route, parse_proxy

_LIMITS = httpx.Limits(max_connections=1, keepalive_expiry=KEEP_ALIVE)
_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # given none, httpx would build one every time
_NO_LOCK = nullcontext()


class Connection:
    """An httpx transport with one socket, used by one call at a time."""

    def __init__(self, route: Route, is_async: bool) -> None:
        kind = httpx.AsyncHTTPTransport if is_async else httpx.HTTPTransport
        try:
            self.transport: Any = kind(
                verify=route.ssl_context or _NO_TLS, limits=_LIMITS, proxy=parse_proxy(route.proxy)
            )
        except ImportError as error:
            raise DefinitionError('a SOCKS proxy needs: pip install "httpx[socks]"') from error
        prefix = "Async" if is_async else ""
        _require_private(self.transport, "_pool._network_backend")
        _require_private(getattr(httpcore, f"{prefix}HTTPConnection")(None), "_connection")
        _require_private(getattr(httpcore, f"{prefix}HTTP11Connection")(None, None), "_h11_state")
        self._pool = _require_private(self.transport, "_pool")
        self.idle_since = 0.0
        self.backend = self._pool._network_backend = (
            AsyncBackend(_require_private(httpcore, "_utils.is_socket_readable"))
            if is_async
            else SyncBackend(_require_private(httpcore, "_backends.sync.SyncStream"))
        )
        if is_async:
            self._pool._close_connections = _close_connections

    def drop_locks(self) -> None:
        """Removes httpcore's async locks: they are costly, and a connection has only one user."""
        for layer in self._list_layers():
            layer._request_lock = layer._state_lock = _NO_LOCK

    def is_reusable(self) -> bool:
        """Whether it is known that only the answer came. More would pass for the next answer."""
        parsers = (getattr(layer, "_h11_state", None) for layer in self._list_layers())
        return any(parser and not parser.trailing_data[0] for parser in parsers)

    def _list_layers(self) -> Iterator[Any]:
        """Yields httpcore's wrappers: the protocol is in a connection, and that in a proxy's."""
        for layer in self._pool.connections:
            while layer is not None:
                yield layer
                layer = getattr(layer, "_connection", None)


def _require_private(owner: object, path: str) -> Any:
    try:
        return attrgetter(path)(owner)
    except AttributeError:
        raise DefinitionError(
            f"httpx {httpx.__version__} with httpcore {httpcore.__version__} has no {path}, which "
            "safe connections need; upgrade http-tool-adapters, or install earlier versions of them"
        ) from None


async def _close_connections(closing: list[Any]) -> None:
    """Replaces httpcore's, whose shield against cancellation is costly and needless here."""
    for connection in closing:
        await connection.aclose()
