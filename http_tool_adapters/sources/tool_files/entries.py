"""Loads tools in any of the three formats, which are told apart by their keys."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from http_tool_adapters.data.names import respell
from http_tool_adapters.data.values import clip
from http_tool_adapters.definition.options import OPTION_NAMES, unknown_keys
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.sources.kinds import check_kind, kind_of, name_unsupported
from http_tool_adapters.sources.merging import merge_options, narrow_fixed
from http_tool_adapters.sources.tool_files.api_call import from_api_call, is_api_call
from http_tool_adapters.sources.tool_files.gateway import from_gateway, is_gateway

VERSION = 1
_FILE_KEYS = ("version", "defaults", "sources", "tools", "schemas")
T = TypeVar("T")


class Entry(NamedTuple):
    """One tool of a document."""

    data: Any
    defaults: Mapping[str, Any] | None = None  # set in the native form, even if empty

    @property
    def name(self) -> str | None:
        members = self.data.items() if isinstance(self.data, Mapping) else ()
        names = (value for key, value in members if str(key).lower() == "name")
        return next((name for name in names if name and isinstance(name, str)), None)

    def build(self, make: Callable[..., T], options: Mapping[str, Any], is_alone: bool = True) -> T:
        """Calls `make(**options)`, and raises the format's faults and the tool's in one error.

        Among other tools, it takes of a shared `fixed` only the names that it has.
        """
        faults: list[str] = []
        defaults, own = self.defaults or {}, self._read_options(faults, options)
        merged = merge_options(defaults, own, options)
        if not is_alone and "fixed" in merged:
            first, last = (narrow_fixed(merged, o.get("fixed")) for o in (defaults, options))
            merged = merge_options({**defaults, "fixed": first}, own, {**options, "fixed": last})
        try:
            tool = make(**merged)
        except DefinitionError as error:
            raise DefinitionError(*faults, *error._faults) from None
        if faults:
            raise DefinitionError(*faults)
        return tool

    def _read_options(self, faults: list[str], options: Mapping[str, Any]) -> dict[str, Any]:
        if not isinstance(self.data, Mapping):
            raise DefinitionError("must be a mapping with a name and a url")
        if is_gateway(self.data):
            return from_gateway(self.data, faults)
        if is_api_call(self.data, in_native_form=self.defaults is not None):
            has_auth = "auth" in options or "auth" in (self.defaults or {})
            return from_api_call(self.data, faults, has_auth)
        return respell(self.data, OPTION_NAMES)


class ToolFile(NamedTuple):
    """The parts of a tool file."""

    entries: list[Entry]
    defaults: Mapping[str, Any] = {}
    sources: Sequence[Any] = ()


def parse_tool_file(document: Any) -> ToolFile:
    """Reads one tool, a list of tools, or `{version, defaults, sources, tools}`."""
    if isinstance(document, list):
        return ToolFile([Entry(data) for data in document])
    if kind_of(document) or name_unsupported(document):
        check_kind(document, "tools")
    if not isinstance(document, Mapping):
        raise DefinitionError("must hold a tool, a list of tools, or version and tools")
    file = respell(document, _FILE_KEYS)
    if not file.keys() & _FILE_KEYS:
        return ToolFile([Entry(document)])
    if str(file.get("version", VERSION)) not in (f"{VERSION}", f"{VERSION}.0"):
        raise DefinitionError(
            f"version: this release reads version {VERSION}, not {file['version']}"
        )
    faults, defaults = unknown_keys(file, _FILE_KEYS), file.get("defaults") or {}
    parts = {key: file[key] for key in ("sources", "tools") if file.get(key) is not None}
    for key in parts or ["tools"]:
        if not isinstance(parts.get(key), list):
            faults.append(f"{key}: must be a list")
    if not isinstance(defaults, Mapping):
        faults.append("defaults: must be a mapping")
    if faults:
        raise DefinitionError(*faults)
    defaults = respell(defaults, OPTION_NAMES)
    entries = [
        Entry(_insert_schema(data, file.get("schemas")), defaults)
        for data in parts.get("tools", ())
    ]
    return ToolFile(entries, defaults, parts.get("sources", ()))


def _insert_schema(data: Any, schemas: Any) -> Any:
    """Puts the GraphQL schema that a tool names in place of that name."""
    option = data.get("graphql") if isinstance(data, Mapping) else None
    name = option.get("schema") if isinstance(option, Mapping) else None
    if option is None or not isinstance(name, str) or "{" in name:
        return data
    if not isinstance(schemas, Mapping) or name not in schemas:
        raise DefinitionError(f"schemas: has no GraphQL schema named {clip(name, 80)}")
    return {**data, "graphql": {**option, "schema": schemas[name]}}
