"""HttpExecutor, the public face of an Engine."""

import math
from collections.abc import Callable, Iterable, Mapping
from types import UnionType
from typing import Any, Self, cast

import httpx

from http_tool_adapters.effects import adrive, drive
from http_tool_adapters.errors import DefinitionError, httpx2_hint
from http_tool_adapters.executor.engine import Engine, Vault
from http_tool_adapters.network import Certificates, Network

MEBIBYTE = 1024 * 1024


def _is_positive(value: Any, kind: type | UnionType) -> bool:
    return value is None or (
        isinstance(value, kind) and value is not True and 0 < cast(float, value) < math.inf
    )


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
        on_call: Gets a dict about each call when it ends, however it ends.
        rate_limit: The most requests a second to each origin. Waiting counts toward the timeout.
        max_in_flight: The most requests at once to each origin.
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
        on_call: Callable[..., object] | None = None,
        rate_limit: float | None = None,
        max_in_flight: int | None = None,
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
            "on_call: must be a function": on_call is None or callable(on_call),
            "rate_limit: must be a positive number of requests a second": _is_positive(
                rate_limit, int | float
            ),
            "max_in_flight: must be a positive integer": _is_positive(max_in_flight, int),
            f"transport: must be a sync httpx transport{httpx2_hint(transport)}": isinstance(
                transport, httpx.BaseTransport | None
            ),
            f"async_transport: must be an async httpx transport{httpx2_hint(async_transport)}": (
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
        self._engine = Engine(
            vaults, max_response_bytes, approve, network, on_call, rate_limit, max_in_flight
        )

    def close(self) -> None:
        """Closes the connections and a custom sync transport. A later call opens new ones."""
        self._engine.restart()
        if self._engine.network.transport:
            drive(self._engine.grants.finish_refreshes())
            self._engine.network.transport.close()

    async def aclose(self) -> None:
        """Like `close`, and closes a custom async transport too."""
        if self._engine.network.transport or self._engine.network.async_transport:
            await adrive(self._engine.grants.finish_refreshes())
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
