"""The settings and the live state behind an HttpExecutor."""

import os
import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from http_tool_adapters.definition.model import Definition
from http_tool_adapters.executor.callbacks import Callback
from http_tool_adapters.executor.tokens import Tokens
from http_tool_adapters.network import VERIFIED, Network

Vault = Mapping[str, Any] | Callable[[str, Any], Any]


@dataclass(eq=False, repr=False)
class Engine:
    """What the calls of one executor share."""

    vaults: Mapping[str, Vault]
    max_response_bytes: int
    approve: Callable[..., object] | None
    network: Network

    def __post_init__(self) -> None:
        self.tokens = Tokens()
        self.approver = Callback.of(self.approve) if self.approve else None
        _engines.add(self)

    def restart(self, is_inherited: bool = False) -> None:
        """Drop all connections and tokens."""
        self.tokens = Tokens()
        self.network.restart(is_inherited)

    def __reduce__(self) -> tuple[Any, ...]:
        return Engine, (self.vaults, self.max_response_bytes, self.approve, self.network)

    def faults_of(self, definition: Definition) -> list[str]:
        """Why this executor could not honour the tool."""
        faults = []
        if definition.needs_allow_hosts and self.network.allow_hosts is None:
            faults.append(
                "url: the model chooses part of the host, and the tool has credentials; "
                "give that parameter an enum, or the executor allow_hosts"
            )
        if definition.tls != VERIFIED:
            faults += self.network.tls_faults(definition.tls)
        return faults


_engines: weakref.WeakSet[Engine] = weakref.WeakSet()


def _after_fork() -> None:
    # Parent and child reading one connection would each get the other's answers.
    for engine in list(_engines):
        engine.restart(is_inherited=True)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
