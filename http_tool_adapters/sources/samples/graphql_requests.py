"""Recognises a GraphQL request among samples, which becomes a tool with a fixed document."""

import re
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any, NamedTuple

from http_tool_adapters.data.placeholders import Template, as_literal
from http_tool_adapters.data.schema.json_schema import types_of
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.sources.samples.draft import Draft

FIELDS = frozenset({"query", "variables", "operationName", "extensions"})
_SPACE = r"(?:[\s,\ufeff]|#[^\n\r]*+)*+"
# After a bare brace, enough to tell it from JSON and from PromQL's {job="a"}.
_DOCUMENT = re.compile(
    rf"{_SPACE}(?:(?:query|mutation|subscription|fragment)\b{_SPACE}\w*+{_SPACE}(?:[({{@]|on\b)"
    rf"|\{{{_SPACE}(?:\.\.\.|[_A-Za-z]\w*+{_SPACE}(?:[({{}}@_A-Za-z]|:{_SPACE}[_A-Za-z])))"
)
_NAME = re.compile(rf"(?:^|\}}){_SPACE}(?:(?:query|mutation|subscription)\s++(\w+))")
_FIRST_FIELD = re.compile(r"\{\s*+(\w+)")
_MAX_SEARCHED = 10_000


class GraphqlRequest(NamedTuple):
    """A document, and a sample of its variables."""

    document: str
    operation_name: str | None
    variables: Mapping[str, Any]

    @property
    def title(self) -> str:
        """The operation's name, or else its first field."""
        start = self.document[:_MAX_SEARCHED]
        found = _NAME.search(start) or _FIRST_FIELD.search(start)
        return self.operation_name or (found[1] if found else "")

    def is_query(self) -> bool:
        if find_spec("graphql") is None:
            return False
        from http_tool_adapters.definition.graphql.document import outline_document

        try:
            return outline_document(self.document, self.operation_name).is_query
        except DefinitionError:
            return False


def is_graphql(document: str, path: str) -> bool:
    """Whether a field named `query` that has this text, at this path, is a GraphQL document."""
    return "graphql" in path.lower() or _DOCUMENT.match(document) is not None


def unwrap_data(answer: Any) -> Any:
    """What a GraphQL tool makes the body of this answer: its one root field, or all of them."""
    data = answer.get("data") if isinstance(answer, dict) else None
    has_one_root = isinstance(data, dict) and len(data) == 1 and find_spec("graphql") is not None
    return next(iter(data.values())) if data and has_one_root else data


def add_graphql(draft: Draft, request: GraphqlRequest, variables: dict[str, Any]) -> None:
    """`variables` is the template for the sample's variables. The document may declare more."""
    for name, (schema, is_required) in _read_variables(request).items():
        source = variables.get(as_literal(name))
        if name not in request.variables:
            variables[name] = str(draft.add_argument(name, "variable", schema, is_required))
        elif isinstance(source, str) and (argument := Template.parse(source).only_placeholder):
            if argument.key not in draft.parameters:
                continue
            # A sample tells more of an input object than its type's name does.
            if not {"object", "array"} & set(types_of(schema) or ["object"]):
                inferred = draft.parameters[argument.key]
                draft.parameters[argument.key] = schema | _pick(inferred, "alias", "description")
            if is_required:
                draft.required[argument.key] = None
    named = {"operation_name": request.operation_name} if request.operation_name else {}
    draft.options |= {
        "graphql": {"document": request.document} | named,
        "method": None,
        "body": variables or None,
    }
    draft.headers.pop("Content-Type", None)


def _read_variables(request: GraphqlRequest) -> dict[str, tuple[dict[str, Any], bool]]:
    if find_spec("graphql") is None:
        return {}
    from http_tool_adapters.sources.graphql.operations import declared_variables

    declared = declared_variables(request.document, request.operation_name) or {}
    keys = {
        n: Template.parse(s).placeholders[0].key for n, s in (declared.get("body") or {}).items()
    }
    return {n: (declared["parameters"][k], k in declared["required"]) for n, k in keys.items()}


def _pick(schema: Mapping[str, Any], *keywords: str) -> dict[str, Any]:
    return {keyword: schema[keyword] for keyword in keywords if keyword in schema}
