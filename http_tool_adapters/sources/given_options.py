"""The developer's own options, which every operation of a source gets."""

from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import unquote

from http_tool_adapters.data.placeholders import (
    all_text,
    argument_keys,
    placeholders_in,
    reference_faults,
)
from http_tool_adapters.definition.options import check_options
from http_tool_adapters.definition.paging import share_paging
from http_tool_adapters.definition.schema.parameters import build_parameters
from http_tool_adapters.definition.schema.signature import Signature
from http_tool_adapters.definition.templates.header_templates import (
    check_headers,
    header_value,
    parse_headers,
)
from http_tool_adapters.definition.templates.pairs import pairs_from_mapping
from http_tool_adapters.definition.templates.url_template import parse_url
from http_tool_adapters.errors import DefinitionError, Fault, collecting
from http_tool_adapters.sources.merging import (
    MERGED_BY_NAME,
    merge_options,
    narrow_fixed,
    refine_parameters,
)

Place = tuple[str, str]  # such as ("query", "key"); a header's name is in lower case
AUTHORIZATION: Place = ("header", "authorization")
_CHECKS: dict[str, Callable[[Any], object]] = {"url": parse_url, "headers": check_headers}


class GivenOptions:
    """The options of a loader. A fault in them fails the load, and skips no operation."""

    def __init__(self, base_url: str | None, given: Mapping[str, Any]) -> None:
        if base_url and ("?" in base_url or "#" in base_url):
            raise DefinitionError("base_url: cannot have a query or a fragment; use query=")
        self.base_url = base_url
        self.options, faults = check_options(given, required=())
        # The placeholders of `poll` stand for values of an answer, and are no arguments.
        texts = {"url": base_url, **self.options, "poll": None}
        faults += [f"{key}: {f}" for key in texts for f in reference_faults(all_text(texts[key]))]
        for key in filter(texts.get, _CHECKS):
            with collecting(faults, key):
                _CHECKS[key](texts[key])
        own = argument_keys(list(texts.values())).keys()
        borrowed = self.options.get("parameters", {}).keys() - own  # the operations' arguments
        parameters, parameter_faults = build_parameters(self.options, [*own, *borrowed], False)
        if faults or parameter_faults:
            raise DefinitionError(*faults, *parameter_faults)
        self.arguments = {
            key: p for key, p in Signature(parameters).parameters.items() if key not in borrowed
        }
        self.supplied = self._list_supplied()

    def _list_supplied(self) -> set[Place]:
        """Lists the place and name of each parameter that the options fill in."""
        headers, auth = parse_headers(self.options.get("headers", {})), self.options.get("auth")
        query = pairs_from_mapping(self.options.get("query", {}), str)
        supplied = {("query", unquote(pair.name.literal)) for pair in query}
        supplied |= {("header", header.name.lower()) for header in headers.fields}
        supplied |= {("cookie", pair.name.literal) for pair in headers.cookies}
        if isinstance(auth, dict) and "in" in auth:
            supplied.add(place_of(auth))
        return supplied

    def is_to_blame(self, fault: str) -> bool:
        """Whether a tool's fault is in a part that no source has a say in."""
        if not isinstance(fault, Fault):
            return False
        if fault.place == "url":
            return bool(placeholders_in(self.base_url or ""))
        return fault.place.partition(".")[0] in self.options.keys() - MERGED_BY_NAME

    def lay_over(self, converted: dict[str, Any]) -> dict[str, Any]:
        """Gives one tool's options: those of its operation, with these on top."""
        merged = merge_options(
            converted, refine_parameters(converted, self._keep_applicable(converted))
        )
        required = [key for key, parameter in self.arguments.items() if parameter.required]
        if "required" in converted:
            merged["required"] = [*converted["required"], *required]
        # No one Content-Type suits every operation, and the developer's cookies add to its own.
        own, given = converted.get("headers", {}), self.options.get("headers") or {}
        kept = {name: own[name] for name in ("Content-Type", "Cookie") if name in own}
        if "Cookie" in kept and (cookies := header_value(given, "cookie")):
            kept["Cookie"] += f"; {cookies}"
        merged = merge_options(merged, {"headers": kept}) if kept else merged
        return merged | {"fixed": narrow_fixed(merged, merged.get("fixed"))}

    def _keep_applicable(self, converted: dict[str, Any]) -> dict[str, Any]:
        """Drops the options that are about an argument which this operation lacks."""
        options, known = dict(self.options), {*converted.get("parameters", ()), *self.arguments}
        if "parameters" in options:
            options["parameters"] = {k: v for k, v in options["parameters"].items() if k in known}
        if "paginate" in options:
            options["paginate"] = share_paging(options["paginate"], known)
        return options


def place_of(auth: Any) -> Place:
    """Tells where a checked `auth` option puts its credential."""
    if not isinstance(auth, dict) or auth["type"] != "api_key":
        return AUTHORIZATION
    where = auth.get("in", "header")
    return where, auth["name"].lower() if where == "header" else auth["name"]
