"""Turns GraphQL variables into a tool's arguments, and into the body that holds them."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import graphql
from graphql import GraphQLSchema
from graphql.language import ListTypeNode, NonNullTypeNode, TypeNode

from http_tool_adapters.data.names import unique_name
from http_tool_adapters.data.schema.json_schema import Schema
from http_tool_adapters.data.values import clip
from http_tool_adapters.definition.graphql.schema import default_of
from http_tool_adapters.sources.openapi.expansion import Wanted, expand
from http_tool_adapters.sources.openapi.schema_graph import SchemaGraph
from http_tool_adapters.sources.prose import prose

_SCALARS = {
    "ID": "string", "String": "string", "Int": "integer", "Float": "number", "Boolean": "boolean",
}  # fmt: skip
_MAX_DEFAULT, _MAX_PROSE = 80, 400


class Variable(NamedTuple):
    """An argument of a field, a member of an input object, or a variable of an operation."""

    name: str
    type: TypeNode
    description: str = ""
    default: str | None = None
    takes_null: bool = True  # if its type does

    @classmethod
    def of(cls, name: str, argument: Any) -> "Variable":
        deprecated = "" if argument.deprecation_reason is None else "Deprecated. "
        description = deprecated + (argument.description or "")
        return cls(name, _type_node(argument.type), description, default_of(argument))

    @property
    def is_required(self) -> bool:
        return isinstance(self.type, NonNullTypeNode) and self.default is None


def _type_node(kind: Any) -> Any:
    if graphql.is_wrapping_type(kind):
        wrapper = ListTypeNode if graphql.is_list_type(kind) else NonNullTypeNode
        return wrapper(type=_type_node(kind.of_type))
    return graphql.NamedTypeNode(name=graphql.NameNode(value=kind.name))


class InputTypes:
    """The JSON Schemas of one schema's input types. Without a schema, only scalars have a type."""

    def __init__(self, schema: GraphQLSchema | None) -> None:
        self._types: Mapping[str, Any] = schema.type_map if schema else {}
        self._objects: dict[str, Schema] = {}
        self._graph = SchemaGraph(self._resolve)

    def options(
        self, variables: Iterable[Variable], reserved: Iterable[str], room: int
    ) -> tuple[dict[str, Any], int]:
        """`body`, `parameters` and `required`, and about how many characters the schemas take."""
        keyed: dict[str, Variable] = {}
        listed, taken = list(variables), {*reserved}
        names = taken | {variable.name for variable in listed}
        for each in listed:
            key = unique_name(each.name, names | keyed.keys()) if each.name in taken else each.name
            keyed[key] = each
        wanted = {
            key: Wanted(self._graph.of(self._member(v)), "", True) for key, v in keyed.items()
        }
        schemas, used = expand(self._graph, wanted, room)
        options = {
            "body": {variable.name: f"${{{key}}}" for key, variable in keyed.items()},
            "parameters": {key: _close(schema) for key, schema in schemas.items()},
            "required": [key for key, variable in keyed.items() if variable.is_required],
        }
        return options, used

    def _member(self, variable: Variable) -> Schema:
        schema = self._of(variable.type, variable.takes_null)
        has_default = variable.default not in (None, "null")
        parts = (
            schema.get("description"),
            clip(prose(variable.description), _MAX_PROSE),
            has_default and f"Default: {clip(str(variable.default), _MAX_DEFAULT)}.",
        )
        return schema | {"description": " ".join(part for part in parts if part)}

    def _of(self, node: Any, takes_null: bool = True) -> Schema:
        if isinstance(node, NonNullTypeNode):
            return self._of(node.type, takes_null=False)
        nullable = {"nullable": True} if takes_null else {}
        if isinstance(node, ListTypeNode):
            return {"type": "array", "items": self._of(node.type, takes_null=False)} | nullable
        name = node.name.value
        if name in _SCALARS:
            return {"type": _SCALARS[name]} | nullable
        named = self._types.get(name)
        if named and graphql.is_enum_type(named):
            return {"type": "string", "enum": list(named.values)} | nullable
        # Its name hints at a custom scalar's form, and lets a model look up a type that was cut.
        is_object = named and graphql.is_input_object_type(named)
        return ({"$ref": name} if is_object else {}) | {"description": f"({name})"} | nullable

    def _resolve(self, reference: Schema) -> Schema:
        name = reference["$ref"]
        if name not in self._objects:
            members = [Variable.of(*field) for field in self._types[name].fields.items()]
            self._objects[name] = {
                "type": "object",
                "properties": {member.name: self._member(member) for member in members},
                "required": [member.name for member in members if member.is_required],
            }
        return self._objects[name]


def _close(schema: Schema) -> Schema:
    """Makes a misspelled member an error here, where it can be corrected before any approval."""
    for inner in (*schema.get("properties", {}).values(), schema.get("items")):
        if inner:
            _close(inner)
    if "properties" in schema:
        schema["additionalProperties"] = False
    return schema
