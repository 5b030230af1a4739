"""Errors, sorted by who can fix them, and the one way this package warns."""

import importlib
import inspect
import warnings
from itertools import takewhile
from traceback import walk_stack


class HttpToolError(Exception):
    """The base of every error of this package. Its text never holds a credential."""

    # What the executor knows of a request that failed.
    _request = "", ""
    _may_have_written = False
    _was_answered = False  # whether it was the answer that could not be used


class DefinitionError(HttpToolError):
    """For the developer: a tool cannot be built. Each of its `args` is one fault."""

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


def located(place: str, error: DefinitionError) -> list[str]:
    """The error's faults, each with the file, tool or field that it belongs to."""
    return [f"{place}: {fault}" for fault in error.args]


def httpx2_hint(value: object) -> str:
    """Why a value that looks like one of httpx's was refused, to end a fault with."""
    if any(kind.__module__.partition(".")[0] == "httpx2" for kind in type(value).__mro__):
        return "; this one is from httpx2, a separate package whose classes httpx cannot use"
    return ""


def warn(message: str) -> None:
    """Warn at the user's line, however deep in this package the cause was found."""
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
