"""The settings and the live state behind an HttpExecutor, and one call made with them."""

import inspect
import os
import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from functools import partial
from typing import Any, NamedTuple, Self

from http_tool_adapters.data.placeholders import UnfitValueError, Values
from http_tool_adapters.definition.model import Definition
from http_tool_adapters.effects import Flow
from http_tool_adapters.errors import Fault, collecting
from http_tool_adapters.executor.auth.grants import Grants
from http_tool_adapters.executor.auth.tokens import Tokens
from http_tool_adapters.executor.rate_limits import Limiter
from http_tool_adapters.network import VERIFIED, Attempt, Network
from http_tool_adapters.request.overrides import choose_method, is_safe
from http_tool_adapters.request.plan import explain_unfit_value
from http_tool_adapters.response.answer import Response
from http_tool_adapters.response.masking import Redactor

Vault = Mapping[str, Any] | Callable[[str, Any], Any]


class Callback(NamedTuple):
    """A developer's function. It gets the context if it has a later, required `context`."""

    function: Callable[..., Any]
    context_parameter: inspect.Parameter | None

    @classmethod
    def of(cls, function: Callable[..., Any]) -> Self:
        try:
            later = list(inspect.signature(function).parameters.values())[1:]
        except (TypeError, ValueError):  # some built-in functions have no signature
            later = []
        wanted = (
            p
            for p in later
            if p.name == "context"
            and p.default is p.empty
            and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        )
        return cls(function, next(wanted, None))

    def bind(self, value: Any, context: Any) -> Callable[[], Any]:
        if self.context_parameter is None:
            return partial(self.function, value)
        if self.context_parameter.kind is inspect.Parameter.POSITIONAL_ONLY:
            return partial(self.function, value, context)
        return partial(self.function, value, context=context)


@dataclass(eq=False, repr=False)
class Engine:
    """What the calls of one executor share."""

    vaults: Mapping[str, Vault]
    max_response_bytes: int
    approve: Callable[..., object] | None
    network: Network
    on_call: Callable[..., object] | None = None
    rate_limit: float | None = None
    max_in_flight: int | None = None

    def __post_init__(self) -> None:
        self.tokens, self.grants, self.limiter = Tokens(), Grants(), self._new_limiter()
        self.approver = Callback.of(self.approve) if self.approve else None
        self.auditor = None if self.on_call is None else Callback.of(self.on_call)
        self.reads_context = any(c and c.context_parameter for c in (self.approver, self.auditor))
        _engines.add(self)

    def _new_limiter(self) -> Limiter | None:
        is_limited = self.rate_limit or self.max_in_flight
        return Limiter(self.rate_limit, self.max_in_flight) if is_limited else None

    def restart(self, is_inherited: bool = False) -> None:
        """Drops all connections, and the tokens that can be fetched again."""
        self.tokens = Tokens()
        self.network.restart(is_inherited)
        if is_inherited:
            self.grants.after_fork()
            self.limiter = self._new_limiter()

    def __reduce__(self) -> tuple[Any, ...]:
        return Engine, tuple(getattr(self, field.name) for field in fields(self))

    def faults_of(self, definition: Definition) -> list[str]:
        """Lists the reasons why this executor could not honour the tool."""
        faults: list[str] = []
        if definition.needs_allow_hosts and self.network.allow_hosts is None:
            why = "the model chooses part of the host, and the tool has credentials"
            remedy = "give that parameter an enum, or the executor allow_hosts"
            faults.append(Fault("url", f"{why}; {remedy}"))
        if definition.tls != VERIFIED:
            with collecting(faults):
                self.network.check_tls(definition.tls)
        return faults


@dataclass(slots=True, repr=False)
class Progress:
    """Filled in as the call goes, since a call that fails returns nothing."""

    call: "Call | None" = None  # once the arguments are checked, and again if they are edited
    redactor: Redactor | None = None
    requests: int = 0
    bytes: int = 0
    is_replayed: bool = False

    def attach(self, call: "Call") -> "Call":
        """Gives a copy of the call that reports its progress here."""
        self.call = call
        return call._replace(progress=self)

    def count(self, attempt: Attempt, sending: Flow[Response]) -> Flow[Response]:
        try:
            return (yield from sending)
        finally:
            if attempt.may_have_arrived:
                self.requests += 1
                self.bytes += attempt.received


class Call(NamedTuple):
    """A tool's checked arguments, and all else that one call needs."""

    engine: Engine
    definition: Definition
    arguments: Values  # as given
    values: Values  # checked, and by key
    context: Any
    from_model: bool
    safe: bool
    notes: tuple[str, ...] = ()
    progress: Progress | None = None  # only if the executor has `on_call`

    @classmethod
    def of(
        cls,
        engine: Engine,
        definition: Definition,
        given: Values | None,
        context: Any,
        from_model: bool,
    ) -> Self:
        values = definition.bind(given)
        try:
            safe = is_safe(definition, values, choose_method(definition, values))
        except UnfitValueError as unfit:
            raise explain_unfit_value(unfit, definition) from None
        return cls(engine, definition, given or {}, values, context, from_model, safe)


_engines: weakref.WeakSet[Engine] = weakref.WeakSet()


def _after_fork() -> None:
    # Parent and child reading one connection would each get the other's answers.
    for engine in list(_engines):
        engine.restart(is_inherited=True)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
