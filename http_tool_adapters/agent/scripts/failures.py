"""A script's error as Python would print it, and what to do about it."""

import builtins
import re
import sys

from pydantic_monty import MontyCrashedError, MontyRuntimeError, MontySyntaxError

from http_tool_adapters.agent.scripts.limits import MAX_PRINTED, MODULES, Limits
from http_tool_adapters.data.values import clip

_SUBSET = "The sandbox runs a subset of Python, which lacks this; write it another way"
_NO_ATTRIBUTE = re.compile(
    r"(?:module |type object )?'([\w.]+)' (?:object )?has no attribute '(\w+)'"
)
_NO_NAME = re.compile(r"name '(\w+)' is not defined")
_MAX_MESSAGE = 1200


def describe_failure(error: Exception, code: str, limits: Limits) -> str:
    if isinstance(error, MontyCrashedError) and not error.timed_out:
        return "The script's worker died. It can be run again, but for any writes listed here"
    if not isinstance(error, MontyRuntimeError | MontySyntaxError):
        return (
            _describe_timeout(limits)
            if isinstance(error, MontyCrashedError)
            else clip(str(error), 300)
        )
    kind, _, message = error.display("type-msg").partition(": ")
    if kind == "TimeoutError" and "time limit exceeded" in message:
        return _describe_timeout(limits)
    hint = _find_hint(kind, message, limits)
    text = f"{_quote_line(error, code)}{kind}: {clip(message, _MAX_MESSAGE)}".removesuffix(": ")
    return f"{text}. {hint}" if hint else text


def _describe_timeout(limits: Limits) -> str:
    return f"TimeoutError: the script computed for over {limits.cpu_seconds:g} seconds"


def _quote_line(error: MontyRuntimeError | MontySyntaxError, code: str) -> str:
    """Quotes the innermost line of the traceback that is in the script, not in our prelude."""
    frames = error.traceback()
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    if not own:
        return ""
    source = "".join(code.split("\n")[own[-1].line - 1 : own[-1].line]).strip()
    return f"line {own[-1].line}: {clip(source, 120)}\n"


def _find_hint(kind: str, message: str, limits: Limits) -> str:
    if (
        kind == "MemoryError"
        and f"> {MAX_PRINTED} bytes" in message
        and limits.memory > MAX_PRINTED
    ):
        return "The script printed too much"
    if kind == "MemoryError":
        return f"A script may use {limits.memory / 2**20:g} MiB"
    if kind == "ModuleNotFoundError":
        return f"The sandbox runs a subset of Python, with only {MODULES}"
    if re.match(r"(call|rows)\(\) got an unexpected keyword", message):
        return "Give the operation's arguments as a dict: call(name, {...})"
    if "can't be awaited" in message:
        return "call, rows and call_each need no await"
    return _SUBSET if _is_in_python(kind, message) else ""


def _is_in_python(kind: str, message: str) -> bool:
    """Whether CPython has the name or the feature that the sandbox lacks."""
    if missing := _NO_ATTRIBUTE.match(message):
        module, _, name = missing[1].rpartition(".")
        owner = getattr(sys.modules.get(module, builtins), name, None) or sys.modules.get(
            missing[1]
        )
        return hasattr(owner, missing[2]) and owner is not None
    if missing := _NO_NAME.match(message):
        return hasattr(builtins, missing[1])
    is_refusal = re.search("not (yet )?(support|implement)", message) and kind != "TypeError"
    return kind in ("NotImplementedError", "ImportError") or bool(is_refusal)
