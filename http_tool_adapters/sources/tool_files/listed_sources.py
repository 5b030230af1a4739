"""The `sources` of a tool file: other APIs, each with its loader's arguments and corrections."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

from http_tool_adapters.data.names import respell
from http_tool_adapters.data.placeholders import placeholders_in
from http_tool_adapters.definition.options import OPTION_NAMES, CallOptions, unknown_keys
from http_tool_adapters.definition.templates.credentials import (
    is_secret_reference,
    names_a_credential,
)
from http_tool_adapters.definition.validation import validate
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.sources.any_source import is_address
from http_tool_adapters.sources.deriving import amend_tools, change_tool, prefix_tools
from http_tool_adapters.sources.documents import origin_of
from http_tool_adapters.sources.importing import Loaded, list_some
from http_tool_adapters.sources.merging import merge_options

# From a source, its kind and its loader's arguments to its tools.
Load = Callable[[Any, str | None, Mapping[str, Any]], Loaded]
_PATHS = ("source", "environment", "schema", "operations")
_ORIGIN = re.compile(r"(\w+://)?(?:[^/]*@)?((?:\$\{[^}]*\}|[^/?#])*)")  # less any user name


class _Keys(TypedDict, total=False):
    """The keys of a source that are not tool options. In YAML, `no` is text until checked."""

    source: Any
    kind: str | None
    prefix: str | None
    amend: Mapping[str, Any] | None
    include: Any
    exclude: Any
    read_only: bool
    base_url: str | None
    origin: str | None
    credentials: Mapping[str, Any] | None
    environment: Any
    variables: Mapping[str, Any] | None
    examples: bool
    schema: Any
    operations: str | None
    selections: bool | None
    max_depth: int
    description: str | None


# The other options describe one endpoint, so a file's defaults for them are only for its own tools.
_SHARED = (*CallOptions.__annotations__, "auth", "api_keys", "headers")
_KNOWN = (*_Keys.__annotations__, *_SHARED)


class ListedSource(NamedTuple):
    """One entry of `sources`, checked."""

    source: Any
    kind: str | None
    prefix: str | None
    amendments: Mapping[str, Mapping[str, Any]]
    arguments: Mapping[str, Any]

    @property
    def address(self) -> str | None:
        """Where its requests go, if that is known before it is loaded."""
        is_endpoint = self.kind in ("graphql", "base_url") and is_address(self.source)
        given = self.arguments.get("base_url") or self.arguments.get("origin")
        return self.source if is_endpoint else given

    def load(self, load: Load, defaults: Mapping[str, Any], options: Mapping[str, Any]) -> Loaded:
        """Loads it. `options` win over its arguments and amendments, and those over `defaults`."""
        shared = {key: defaults[key] for key in _SHARED if key in defaults}
        merged = merge_options(shared, self.arguments, options)
        # A name that is fixed for all the file's tools need not be an argument of this source.
        fixed = merged.pop("fixed", None)
        own = {"fixed": self.arguments["fixed"]} if "fixed" in self.arguments else {}
        loaded = load(self.source, self.kind, merged | own)
        tools, skipped = list(loaded.tools), loaded.skipped
        if fixed != own.get("fixed"):
            tools = [change_tool(tool, {"fixed": fixed}) for tool in tools]
        if self.prefix is not None:
            tools, skipped = prefix_tools(self.prefix, tools, skipped)
        for pattern, changes in self.amendments.items():
            overruled = {key: options[key] for key in changes if key in options}
            tools = amend_tools(tools, pattern, merge_options(changes, overruled))
        return Loaded(tools, skipped, loaded.security)


def parse_source(entry: Any, folder: Path) -> ListedSource:
    entry = {"source": entry} if isinstance(entry, str) else entry
    given = respell(entry, _KNOWN) if isinstance(entry, Mapping) else {}
    if not given.get("source") or not isinstance(given["source"], str | Mapping):
        raise DefinitionError("must be a mapping with a source: a path or a URL")
    given |= validate(_Keys, given, unknown_keys(given, _KNOWN))
    for key in _PATHS:
        value = given.get(key)
        is_text = key == "schema" and "{" in str(value)
        if isinstance(value, str) and not is_address(value) and not is_text:
            given[key] = folder / Path(value.replace("\\", "/")).expanduser()
    amendments = given.pop("amend", None) or {}
    if not all(isinstance(changes, Mapping) for changes in amendments.values()):
        raise DefinitionError("amend: must map each pattern to options, such as {safe: true}")
    kind = given.pop("kind", None)
    return ListedSource(
        given.pop("source"),
        kind and kind.lower(),
        given.pop("prefix", None),
        {pattern: respell(changes, OPTION_NAMES) for pattern, changes in amendments.items()},
        given,
    )


def find_credentials(options: Mapping[str, Any]) -> list[str]:
    """Lists the options that hold a credential."""
    found = [key for key in ("auth", "api_keys") if options.get(key)]
    if isinstance(tls := options.get("tls"), Mapping) and respell(tls, ["certs"]).get("certs"):
        found.append("tls")
    for key in ("headers", "query", "fixed"):
        if isinstance(fields := options.get(key), Mapping):
            references = (p for p in placeholders_in(dict(fields)) if not p.is_argument)
            names = (str(name) for name, value in fields.items() if value is not None)
            if any(map(names_a_credential, names)) or any(map(is_secret_reference, references)):
                found.append(key)
    return found


def check_one_origin(option: str, addresses: Iterable[str]) -> None:
    """Refuses a credential that is shared by tools at these addresses, if their origins differ."""
    origins = list(dict.fromkeys(map(_name_origin, addresses)))
    if len(origins) > 1:
        raise DefinitionError(
            f"{option}: a credential for the whole file would reach several origins "
            f"({list_some(origins)}); give each source its own"
        )


def _name_origin(address: str) -> str:
    """Gives scheme, host and port or, if a reference stands in those, their text."""
    text = "".join(_ORIGIN.findall(address.strip())[0])
    origin = None if placeholders_in(text) else origin_of(text)
    return f"{origin.scheme}://{origin.host}:{origin.port}" if origin else text
