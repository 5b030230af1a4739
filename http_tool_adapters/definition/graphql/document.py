"""Finds an operation in a document, and what it selects. No schema is needed."""

from collections.abc import Iterator

from graphql.language import (
    DocumentNode,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    InlineFragmentNode,
    NullValueNode,
    OperationDefinitionNode,
    OperationType,
    SelectionSetNode,
    VariableNode,
)

from http_tool_adapters.data.conventions import names_errors
from http_tool_adapters.data.values import Keys
from http_tool_adapters.definition.graphql.fixed_document import Outline, Paged
from http_tool_adapters.definition.graphql.operation import BACKWARD, FORWARD, Connection
from http_tool_adapters.definition.graphql.schema import parse_document
from http_tool_adapters.errors import DefinitionError

# Fragments that spread one another can select far more fields than their text has.
_MAX_FIELDS = 20_000
_MAX_RETURNS = 30

# The fields of one object by their keys in the answer. A key may be selected several times.
Members = dict[str, list[FieldNode]]


def find_operation(document: DocumentNode, name: str | None) -> OperationDefinitionNode:
    """The operation that a service would run."""
    operations = [
        node for node in document.definitions if isinstance(node, OperationDefinitionNode)
    ]
    found = [node for node in operations if not name or (node.name and node.name.value == name)]
    if len(found) != 1:
        named = f" named {name}" if name else ""
        raise DefinitionError(f"has {len(found)} operations{named}, not one")
    return found[0]


def outline_document(text: str, name: str | None) -> Outline:
    """Raises DefinitionError if the text does not parse, or has no such operation."""
    document = parse_document(text)
    operation = find_operation(document, name)
    is_query = operation.operation is OperationType.QUERY
    walk = _Walk(document)
    try:
        roots = walk.members([operation.selection_set])
        root = next(iter(roots)) if len(roots) == 1 else None
        paths = {key: () if root else (key,) for key in roots}
        paged = [each for key in roots for each in walk.connections(roots[key], paths[key], False)]
        writes = () if is_query else roots
        errors = [each for key in writes for each in walk.error_lists(roots[key], paths[key])]
    except RecursionError:
        raise DefinitionError("is nested too deeply, or has a fragment inside itself") from None
    return Outline(is_query, root, tuple(paged), tuple(errors))


def selected_fields(document: DocumentNode, name: str) -> list[str]:
    """The first fields of the result and of its rows, as the `returns` option lists them."""
    walk = _Walk(document)
    roots = walk.members([find_operation(document, name).selection_set])
    members = walk.below(*roots.values()) if len(roots) == 1 else roots
    listed = []
    for key, fields in members.items():
        is_page = fields[0].name.value in ("nodes", "edges")
        listed += [f"{key}[].{inner}" for inner in walk.below(fields)] if is_page else [key]
    return listed[:_MAX_RETURNS]


class _Walk:
    """Reads selections with their fragments written out."""

    def __init__(self, document: DocumentNode) -> None:
        nodes = (node for node in document.definitions if isinstance(node, FragmentDefinitionNode))
        self._fragments, self._count = {node.name.value: node for node in nodes}, 0

    def members(self, trees: list[SelectionSetNode]) -> Members:
        members: Members = {}
        for field in (field for tree in trees for field in self._fields(tree)):
            members.setdefault((field.alias or field.name).value, []).append(field)
        return members

    def below(self, fields: list[FieldNode]) -> Members:
        return self.members([field.selection_set for field in fields if field.selection_set])

    def _fields(self, tree: SelectionSetNode) -> Iterator[FieldNode]:
        for node in tree.selections:
            self._count += 1
            if self._count > _MAX_FIELDS:
                raise DefinitionError(f"selects more than {_MAX_FIELDS} fields")
            if isinstance(node, FieldNode):
                yield node
            elif isinstance(node, InlineFragmentNode):
                yield from self._fields(node.selection_set)
            elif isinstance(node, FragmentSpreadNode) and node.name.value in self._fragments:
                yield from self._fields(self._fragments[node.name.value].selection_set)

    def error_lists(self, fields: list[FieldNode], path: Keys) -> Iterator[Keys]:
        """The paths of a payload's error lists, and of those of each mutation in a group."""
        for key, inner in self.below(fields).items():
            if names_errors(inner[0].name.value):
                yield *path, key
            elif inner[0].arguments:
                yield from self.error_lists(inner, (*path, key))

    def connections(self, fields: list[FieldNode], path: Keys, in_list: bool) -> Iterator[Paged]:
        """Each connection at or below a field, once for each direction that it selects."""
        members = self.below(fields)
        keys = _keys_by_name(members)
        lists = tuple(keys[name] for name in ("nodes", "edges") if name in keys)
        if lists and "pageInfo" in keys:
            yield from self._directions(fields[0], path, lists, members, in_list)
        for key, inner in members.items():
            yield from self.connections(inner, (*path, key), in_list or key in lists)

    def _directions(
        self, field: FieldNode, path: Keys, lists: Keys, members: Members, in_list: bool
    ) -> Iterator[Paged]:
        holder = _keys_by_name(members)["pageInfo"]
        info = _keys_by_name(self.below(members[holder]))
        given = (
            each for each in field.arguments or () if not isinstance(each.value, NullValueNode)
        )
        variables = {
            each.name.value: each.value.name.value if isinstance(each.value, VariableNode) else None
            for each in given
        }
        for direction, other in ((BACKWARD, FORWARD), (FORWARD, BACKWARD)):
            is_ruled_out = other.size in variables and direction.size not in variables
            if direction.flag in info and not is_ruled_out:
                start = variables.get(direction.start)
                can_turn = start and direction.cursor in info
                cursor = (holder, info[direction.cursor]) if can_turn else None
                flag = (holder, info[direction.flag])
                connection = Connection(path, lists, direction, flag, cursor, in_list)
                # With both sizes or neither, it goes backward only in a call that gives `last`.
                is_sure = direction is FORWARD or ("last" in variables and "first" not in variables)
                yield Paged(connection, start, None if is_sure else variables.get("last") or "")


def _keys_by_name(members: Members) -> dict[str, str]:
    return {fields[0].name.value: key for key, fields in reversed(members.items())}
