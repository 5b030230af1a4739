"""The settings and the live state behind an HttpExecutor."""

import os
import weakref
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any

import httpx

from http_tool_adapters.definition.model import Definition
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.executor.guard import Guard
from http_tool_adapters.executor.pool import Pools
from http_tool_adapters.executor.tls import VERIFIED, Certificates, ssl_context
from http_tool_adapters.executor.tokens import Tokens

Vault = Mapping[str, Any] | Callable[[str, Any], Any]


@dataclass(eq=False, repr=False)
class Engine:
    vaults: Mapping[str, Vault]
    certificates: Certificates
    allow_hosts: Iterable[str] | None
    max_response_bytes: int
    approve: Callable[[dict[str, Any]], object] | None
    transport: httpx.BaseTransport | None
    async_transport: httpx.AsyncBaseTransport | None

    def __post_init__(self) -> None:
        self.guard = Guard(self.allow_hosts)
        self._start()
        _engines.add(self)

    def _start(self) -> None:
        self.pools, self.tokens = Pools(), Tokens()
        self._finalizer = weakref.finalize(self, self.pools.close)

    def restart(self, is_inherited: bool = False) -> None:
        """Drop all connections and tokens."""
        pools = self.pools
        self._finalizer.detach()
        self._start()
        pools.close(is_inherited)

    def __reduce__(self) -> tuple[Any, ...]:
        return Engine, tuple(getattr(self, field.name) for field in fields(self))

    def faults_of(self, definition: Definition) -> list[str]:
        """Why this executor could not honour the tool."""
        faults = []
        if definition.needs_allow_hosts and self.guard.is_default:
            faults.append(
                "url: the model chooses part of the host, and the tool has credentials; "
                "give that parameter an enum, or the executor allow_hosts"
            )
        if definition.tls != VERIFIED and (self.transport or self.async_transport):
            faults.append(
                "tls: cannot be honoured with a custom transport; configure TLS on the transport"
            )
        elif definition.tls != VERIFIED:
            try:
                ssl_context(definition.tls, self.certificates)
            except DefinitionError as error:
                faults += error.args
        return faults


_engines: weakref.WeakSet[Engine] = weakref.WeakSet()


def _after_fork() -> None:
    # Parent and child reading one connection would each get the other's answers.
    for engine in list(_engines):
        engine.restart(is_inherited=True)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
