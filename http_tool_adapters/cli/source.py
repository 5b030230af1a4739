"""Makes a toolkit of SOURCE and the options that every command takes."""

import re
from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import Any

from http_tool_adapters import Bearer, HttpTool, HttpToolkit
from http_tool_adapters.cli.messages import UsageError, say
from http_tool_adapters.definition.auth import parse_basic
from http_tool_adapters.definition.options import did_you_mean
from http_tool_adapters.errors import NoServerError
from http_tool_adapters.sources.any_source import is_address
from http_tool_adapters.sources.documents import Source, naming_source, read_file
from http_tool_adapters.sources.kinds import kind_of

_STAND_IN = "https://base-url.invalid"  # only ever printed
_MAX_SKIPPED = 5


def load(options: Namespace) -> HttpToolkit:
    if options.bearer and options.basic:
        raise UsageError("give --bearer or --basic, not both")
    source, kind = _identify(options.source, options.kind)
    basic = options.basic and parse_basic(options.basic)
    given: dict[str, Any] = {
        "base_url": options.base_url,
        "origin": options.origin,
        "environment": options.environment,
        "variables": dict(options.variable),
        "credentials": dict(options.credential),
        "auth": Bearer(options.bearer) if options.bearer else basic or None,
        "headers": dict(options.header),
        "fixed": dict(options.fixed),
        "timeout": options.timeout,
        "include": options.include,
        "exclude": options.exclude,
        "read_only": options.read_only,
    }
    given = {key: value for key, value in given.items() if value not in (None, {}, [])}
    if kind == "tools" and options.base_url:
        raise UsageError("--base-url is for a spec; in a tool file, change each tool's url")
    if kind == "tools" and options.credential:
        raise UsageError("--credential is for a spec; with a tool file, use --bearer or --header")
    read = partial(HttpToolkit.load, source, kind=kind, **given)
    try:
        kit = read()
    except NoServerError as error:
        if options.command not in ("list", "show") or options.base_url:
            raise
        try:
            kit = read(base_url=_STAND_IN)
        except NoServerError:
            raise error from None
        say("warning: SOURCE has no usable server URL; to call its tools, pass --base-url")
    if options.command not in ("show", "call") or not kit:
        _mention_skipped(kit.skipped)
    if not kit:
        is_narrowed = options.include or options.exclude or options.read_only
        remedy = "loosen --include, --exclude or --read-only" if is_narrowed else "check SOURCE"
        raise UsageError(f"there are no tools; {remedy}")
    return kit


def find_tool(kit: HttpToolkit, name: str) -> HttpTool:
    if "=" in name:
        raise UsageError("the tool's name must come before name=value; see http-tools list SOURCE")
    try:
        return kit[name]
    except KeyError as error:
        has_hint = name not in kit.skipped and did_you_mean(name, (tool.name for tool in kit))
        remedy = "" if has_hint else "; see http-tools list SOURCE"
        raise UsageError(error.args[0] + remedy) from None


def _identify(source: str, kind: str | None) -> tuple[Source, str | None]:
    """Gives the source and its kind. Unlike `load`, it accepts a tool file by its content."""
    if is_address(source):
        return source, kind
    path = Path(source)
    if source == "-" or path.is_fifo():
        raise UsageError("SOURCE cannot be a pipe; write it to a file first")
    if not path.exists():
        # What was meant as a URL may hold a credential.
        name = "SOURCE" if re.search(r"[?@=]|^$", source) else source
        raise UsageError(f"{name}: no such file; a URL must start with https:// or http://")
    if kind is not None:
        return source, kind
    with naming_source(source):
        document = read_file(path)
    kind = kind_of(document.data)
    return source if kind == "tools" else document, kind


def _mention_skipped(skipped: dict[str, str]) -> None:
    for name, reason in list(skipped.items())[:_MAX_SKIPPED]:
        say(f"warning: skipped {name}: {reason}")
    if len(skipped) > _MAX_SKIPPED:
        say(f"warning: skipped {len(skipped) - _MAX_SKIPPED} more; narrow down with --include")
