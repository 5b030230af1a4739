"""Makes the tools of a tool file or an OpenAPI description."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from http_tool_adapters.definition.names import unique_name
from http_tool_adapters.definition.options import AuthOption
from http_tool_adapters.errors import DefinitionError, located
from http_tool_adapters.executor.fetch import download
from http_tool_adapters.executor.http_executor import engine_of
from http_tool_adapters.formats.documents import MAX_BYTES, parse_document, read_bytes
from http_tool_adapters.formats.entries import entries_of
from http_tool_adapters.tool import HttpTool, Options, SharedOptions

REPEATED = "name: another tool has the same one"


class Loaded(NamedTuple):
    """The tools of one source, and why others were left out."""

    tools: Sequence[HttpTool]
    skipped: dict[str, str]
    security: Mapping[str, Any] = {}


def load_file(path: Path, skip_invalid: bool, options: Options) -> Loaded:
    try:
        entries = entries_of(parse_document(read_bytes(path), path.suffix, unique_keys=True))
    except DefinitionError as error:
        raise DefinitionError(*located(str(path), error)) from None
    tools: dict[str, HttpTool] = {}
    faults: dict[str, list[str]] = {}
    for number, entry in enumerate(entries, 1):
        label = entry.name or f"tool {number}"
        try:
            tool = entry.build(HttpTool, options)
            if not entry.name and tool.name in tools:
                tool = tool.replace(name=unique_name(tool.name, tools))
            if tools.setdefault(tool.name, tool) is not tool:
                raise DefinitionError(REPEATED)
        except DefinitionError as error:
            faults[unique_name(label, faults)] = [
                fault.removeprefix(f"{label}: ") for fault in error.args
            ]
    if faults and not skip_invalid:
        raise DefinitionError(
            *(f"{path}: {label}: {fault}" for label in faults for fault in faults[label])
        )
    skipped = {label: "; ".join(reasons) for label, reasons in faults.items()}
    return Loaded(list(tools.values()), skipped)


def load_openapi(
    source: str | os.PathLike[str] | Mapping[str, Any],
    base_url: str | None,
    auth: AuthOption,
    headers: Mapping[str, Any] | None,
    include: Sequence[str] | None,
    exclude: Sequence[str] | None,
    read_only: bool,
    credentials: Mapping[str, Any] | None,
    options: SharedOptions,
) -> Loaded:
    # Imported late: most programs never need it.
    from http_tool_adapters.formats.openapi.choice import Choice
    from http_tool_adapters.formats.openapi.importer import import_operations
    from http_tool_adapters.formats.openapi.shared import Shared
    from http_tool_adapters.formats.openapi.spec import read_spec, source_label

    executor = options.pop("executor", None)
    shared = {"auth": auth, "headers": headers, **options}
    given = {key: value for key, value in shared.items() if value is not None}
    settings = {key: given[key] for key in ("tls", "timeout", "retries") if key in given}
    sign_in = {key: given[key] for key in ("auth", "headers", "query") if key in given}
    anonymous, signed_in = (
        partial(download, engine_of(executor), used, MAX_BYTES)
        for used in (settings, settings | sign_in)
    )
    try:
        spec = read_spec(source, base_url, anonymous, signed_in if sign_in else None)
        tools, skipped, security = import_operations(
            spec,
            Choice(include, exclude, read_only),
            Shared(base_url, shared),
            credentials,
            partial(HttpTool, executor=executor),
        )
    except DefinitionError as error:
        raise DefinitionError(*located(source_label(source), error)) from None
    return Loaded(tools, skipped, security)
