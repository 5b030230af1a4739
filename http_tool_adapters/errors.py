"""Errors, sorted by who can fix them, and the one way this package warns."""

import importlib
import inspect
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from traceback import walk_stack
from typing import Any, Self


class HttpToolError(Exception):
    """The base of every error of this package. Its text never holds a credential."""

    # What the executor knows of a request that failed.
    _request = "", ""
    _may_have_written = False
    _was_answered = False  # whether it was the answer that could not be used


class DefinitionError(HttpToolError):
    """For the developer: a tool cannot be built. Each of its `args` is one fault."""

    def __init__(self, *faults: object) -> None:
        self._set_faults(faults)

    def _set_faults(self, faults: tuple[Any, ...]) -> None:
        # Programs get plain strings, since serializers such as YAML's refuse a subclass.
        self._faults: tuple[str, ...] = faults
        self.args = tuple(str(fault) if isinstance(fault, Fault) else fault for fault in faults)

    def __str__(self) -> str:
        if len(self.args) == 1:
            return str(self.args[0])
        return f"{len(self.args)} faults:" + "".join(f"\n- {fault}" for fault in self.args)


class SetupError(DefinitionError):
    """What a loader was given is at fault, so no operation is skipped for it. Not public."""


class NoServerError(DefinitionError):
    """A spec names no server that can be trusted. Not public: the command can still list it."""


class SecretError(HttpToolError):
    """For the developer: a reference has no value, or a vault or token service refused."""


class ArgumentError(HttpToolError):
    """For the model: an argument is missing, unknown or not what was expected."""


class BlockedError(HttpToolError):
    """For the model: the address guard, the origin rule or an approver refused the call."""


class NetworkError(HttpToolError):
    """The service could not be reached, or its answer was not usable HTTP."""

    _may_pass = True  # whether a retry could help


class DeadlineError(HttpToolError):
    """The call did not finish within its timeout."""


class ResponseTooLargeError(HttpToolError):
    """The answer is larger than the executor's `max_response_bytes`."""


# An agent is told of these and goes on; the others are raised.
RECOVERABLE = (ArgumentError, BlockedError, NetworkError, DeadlineError, ResponseTooLargeError)


class Fault(str):
    """The text `place: reason`. It keeps both parts, so that no code has to read them back."""

    place: str  # a file, a tool, an option, or a key in one, as in `tls.certs`
    reason: str  # which may be a Fault itself

    def __new__(cls, place: str, reason: str) -> Self:
        fault = super().__new__(cls, f"{place}: {reason}")
        fault.place, fault.reason = place, reason
        return fault

    def __reduce__(self) -> tuple[object, ...]:
        return Fault, (self.place, self.reason)


def is_at(place: str, fault: str) -> bool:
    """Whether the fault, or one that it wraps, has this place."""
    return isinstance(fault, Fault) and (fault.place == place or is_at(place, fault.reason))


def strip_place(place: str, faults: Iterable[str]) -> list[str]:
    """Gives the faults, less this place where they start with it."""
    return [f.reason if isinstance(f, Fault) and f.place == place else f for f in faults]


@contextmanager
def locating(place: str | None, kind: type[DefinitionError] | None = None) -> Iterator[None]:
    """Puts the place before each fault that is raised inside. `kind` changes the error's class."""
    try:
        yield
    except DefinitionError as error:
        error._set_faults(_place_faults(place, error))
        raise (kind(*error._faults) if kind else error) from None


@contextmanager
def collecting(faults: list[str], place: str | None = None) -> Iterator[None]:
    """Adds the faults that are raised inside to the list, so that checking can go on."""
    try:
        yield
    except DefinitionError as error:
        faults += _place_faults(place, error)


def _place_faults(place: str | None, error: DefinitionError) -> tuple[str, ...]:
    return tuple(Fault(place, fault) for fault in error._faults) if place else error._faults


def httpx2_hint(value: object) -> str:
    """Gives the end of a fault's text if the refused value is from httpx2, and else nothing."""
    if any(kind.__module__.partition(".")[0] == "httpx2" for kind in type(value).__mro__):
        return "; this one is from httpx2, a separate package whose classes httpx cannot use"
    return ""


def warn(message: str) -> None:
    """Warns at the user's line, however deep in this package the cause was found."""
    modules = (
        frame.f_globals.get("__name__", "") for frame, _ in walk_stack(inspect.currentframe())
    )
    own = takewhile(lambda module: module.startswith("http_tool_adapters."), modules)
    warnings.warn(message, stacklevel=len(list(own)) + 1)


def require_extra(extra: str, module: str) -> None:
    try:
        importlib.import_module(module)
    except ImportError as error:
        raise ImportError(
            f'this needs the {extra} extra: pip install "http-tool-adapters[{extra}]"'
        ) from error
