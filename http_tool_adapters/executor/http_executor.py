"""HttpExecutor, the public face of an Engine."""

from collections.abc import Callable, Iterable, Mapping
from typing import Self

import httpx

from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.executor.engine import Engine, Vault
from http_tool_adapters.network import Certificates, Network

MEBIBYTE = 1024 * 1024


def _httpx2_hint(transport: object) -> str:
    if any(kind.__module__.partition(".")[0] == "httpx2" for kind in type(transport).__mro__):
        return "; this one is from httpx2, a separate package whose classes httpx cannot use"
    return ""


class HttpExecutor:
    """Owns the connections, secrets and policy of the tools that are given it.

    One executor is safe to share between threads and event loops, and survives a fork.

    Args:
        vaults: For `${vault://name/path}`: a mapping, or `function(path, context)`, by name.
        certificates: For `tls`: a PEM path, or a (certificate, key) pair of paths, by ID.
        allow_hosts: Where a call may go besides its configured origin: names, `*.wildcards`,
            CIDRs and `"public"`. By default, `"public"` and the configured host.
        max_response_bytes: The largest answer that is read, after decompression.
        approve: Asked before each call that is not safe; answers with a bool or a decision.
        transport: An httpx transport for all calls. If it is sync, async ones use a thread.
        async_transport: An httpx transport for async calls, and for sync ones if it can do both.
    """

    def __init__(
        self,
        *,
        vaults: Mapping[str, Vault] | None = None,
        certificates: Certificates | None = None,
        allow_hosts: Iterable[str] | None = None,
        max_response_bytes: int = 32 * MEBIBYTE,
        approve: Callable[..., object] | None = None,
        transport: httpx.BaseTransport | None = None,
        async_transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        vaults = dict(vaults or {})
        checks = {
            "vaults: each must be a mapping or a function": all(
                callable(vault) or isinstance(vault, Mapping) for vault in vaults.values()
            ),
            "max_response_bytes: must be a positive integer": (
                isinstance(max_response_bytes, int) and max_response_bytes > 0
            ),
            "approve: must be a function": approve is None or callable(approve),
            f"transport: must be a sync httpx transport{_httpx2_hint(transport)}": isinstance(
                transport, httpx.BaseTransport | None
            ),
            f"async_transport: must be an async httpx transport{_httpx2_hint(async_transport)}": (
                isinstance(async_transport, httpx.AsyncBaseTransport | None)
            ),
        }
        if not all(checks.values()):
            raise DefinitionError(*(fault for fault, holds in checks.items() if not holds))
        if async_transport is None and isinstance(transport, httpx.AsyncBaseTransport):
            async_transport = transport
        if transport is None and isinstance(async_transport, httpx.BaseTransport):
            transport = async_transport
        if allow_hosts is not None and not isinstance(allow_hosts, str):
            allow_hosts = list(allow_hosts)
        network = Network(dict(certificates or {}), allow_hosts, transport, async_transport)
        self._engine = Engine(vaults, max_response_bytes, approve, network)

    def close(self) -> None:
        """Close the connections and a custom sync transport. A later call opens new connections."""
        self._engine.restart()
        if self._engine.network.transport:
            self._engine.network.transport.close()

    async def aclose(self) -> None:
        """Like `close`, and closes a custom async transport too."""
        self.close()
        if self._engine.network.async_transport:
            await self._engine.network.async_transport.aclose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()


_DEFAULT = HttpExecutor()


def engine_of(executor: HttpExecutor | None) -> Engine:
    if not isinstance(executor, HttpExecutor | None):
        raise DefinitionError("executor: must be an HttpExecutor")
    return (executor or _DEFAULT)._engine
