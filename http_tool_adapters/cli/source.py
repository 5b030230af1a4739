"""Makes a toolkit of SOURCE and the options that every command takes."""

import re
from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import Any

from http_tool_adapters import Bearer, HttpTool, HttpToolkit
from http_tool_adapters.cli.messages import UsageError, say
from http_tool_adapters.errors import NoServerError
from http_tool_adapters.sources.documents import naming_source, read_file
from http_tool_adapters.sources.kinds import kind_of

_STAND_IN = "https://base-url.invalid"  # only ever printed
_MAX_SKIPPED = 5


def load(options: Namespace) -> HttpToolkit:
    """A spec is tried first: it may be large, and is then parsed only once."""
    is_url = options.source.lower().startswith(("http://", "https://"))
    if not is_url:
        _check_path(options.source)
    given = {
        "auth": options.bearer and Bearer(options.bearer),
        "headers": dict(options.header),
        "fixed": dict(options.fixed),
        "timeout": options.timeout,
    }
    shared: dict[str, Any] = {key: value for key, value in given.items() if value not in (None, {})}
    choice: dict[str, Any] = {
        "include": options.include or None,
        "exclude": options.exclude or None,
        "read_only": options.read_only,
    }
    credentials = dict(options.credential) or None
    spec = partial(
        HttpToolkit.from_openapi, options.source, credentials=credentials, **choice, **shared
    )
    try:
        if not is_url and _holds_tools(options.source):
            kit = _tool_file(options, shared).filter(**choice)
        else:
            kit = spec(base_url=options.base_url)
    except NoServerError:
        if options.command not in ("list", "show"):
            raise
        kit = spec(base_url=_STAND_IN)
        say("warning: the spec has no usable server URL; to call its tools, pass --base-url")
    if options.command not in ("show", "call") or not kit:
        _mention_skipped(kit.skipped)
    if not kit:
        remedy = "loosen --include, --exclude or --read-only" if any(choice.values()) else ""
        raise UsageError(f"there are no tools; {remedy or 'check SOURCE'}")
    return kit


def tool_named(kit: HttpToolkit, name: str) -> HttpTool:
    if "=" in name:
        raise UsageError("the tool's name must come before name=value; see http-tools list SOURCE")
    try:
        return kit[name]
    except KeyError as error:
        fault = error.args[0]
        remedy = "" if fault.endswith("?") else "; see http-tools list SOURCE"
        raise UsageError(fault + remedy) from None


def _check_path(source: str) -> None:
    path = Path(source)
    if source == "-" or path.is_fifo():
        raise UsageError("SOURCE cannot be a pipe; write it to a file first")
    if not path.exists():
        # What was meant as a URL may hold a credential.
        name = "SOURCE" if re.search(r"[?@=]|^$", source) else source
        raise UsageError(f"{name}: no such file; a URL must start with https:// or http://")


def _holds_tools(source: str) -> bool:
    with naming_source(source):
        return kind_of(read_file(Path(source)).data) in ("tools", None)


def _tool_file(options: Namespace, shared: dict[str, Any]) -> HttpToolkit:
    kit = HttpToolkit.from_file(options.source, **shared)
    if options.base_url:
        raise UsageError("--base-url is for a spec; in a tool file, change each tool's url")
    if options.credential:
        raise UsageError("--credential is for a spec; with a tool file, use --bearer or --header")
    return kit


def _mention_skipped(skipped: dict[str, str]) -> None:
    for name, reason in list(skipped.items())[:_MAX_SKIPPED]:
        say(f"warning: skipped {name}: {reason}")
    if len(skipped) > _MAX_SKIPPED:
        say(f"warning: skipped {len(skipped) - _MAX_SKIPPED} more; narrow down with --include")
