"""Makes the tools of a tool file."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from http_tool_adapters.data.names import UniqueNames
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.sources.documents import parse_document, read_bytes
from http_tool_adapters.sources.importing import Loaded
from http_tool_adapters.sources.merging import Tool, check_fixed
from http_tool_adapters.sources.tool_files.entries import entries_of

REPEATED = "name: another tool has the same one"


def load_file(
    path: Path, skip_invalid: bool, options: Mapping[str, Any], make_tool: Callable[..., Tool]
) -> Loaded:
    entries = entries_of(parse_document(read_bytes(path), path.suffix, unique_keys=True))
    tools: dict[str, Tool] = {}
    faults: dict[str, list[str]] = {}
    names, labels = UniqueNames(), UniqueNames()
    for number, entry in enumerate(entries, 1):
        label = entry.name or f"tool {number}"
        try:
            tool = entry.build(make_tool, options, is_alone=False)
            if entry.name and tool.name in tools:
                raise DefinitionError(REPEATED)
            name = names.take(tool.name)
            tools[name] = tool if name == tool.name else tool.replace(name=name)
        except DefinitionError as error:
            faults[labels.take(label)] = [fault.removeprefix(f"{label}: ") for fault in error.args]
    if faults and not skip_invalid:
        raise DefinitionError(*(f"{label}: {fault}" for label in faults for fault in faults[label]))
    skipped = {label: "; ".join(reasons) for label, reasons in faults.items()}
    for shared in (options, entries[0].defaults if entries else None):
        check_fixed(shared and shared.get("fixed"), list(tools.values()), skipped)
    return Loaded(list(tools.values()), skipped)
