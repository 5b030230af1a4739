"""Checks the selection of a root field, and completes it with paging and error lists.

A caller's text never reaches the request. It is parsed alone, as one selection set; what is sent
is printed from that tree, and validated as printed.
"""

import difflib
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import graphql
from graphql import GraphQLError, GraphQLField, GraphQLNamedType, GraphQLSchema, print_ast
from graphql.language import FieldNode, InlineFragmentNode, SelectionSetNode, Visitor

from http_tool_adapters.data.names import words
from http_tool_adapters.data.values import Keys, clip
from http_tool_adapters.definition.graphql.default_selection import (
    error_lists,
    groups_mutations,
    page_marks,
)
from http_tool_adapters.definition.graphql.operation import (
    BACKWARD,
    FORWARD,
    Connection,
    Direction,
)
from http_tool_adapters.definition.graphql.schema import (
    brace,
    default_of,
    enclose,
    fields_of,
    is_connection,
    is_leaf,
    is_list,
    named_type,
    parenthesize,
    possible_types,
    row_type,
)
from http_tool_adapters.errors import ArgumentError

MAX_FIELDS = 500
_MAX_LENGTH, _MAX_TOKENS = 100_000, 20_000
# Services price a query by the product of its page sizes.
_PAGE_SIZE, _INNER_PAGE_SIZE = 25, 10
_MAX_FAULTS, _MAX_FAULT_LENGTH, _MAX_NEAREST = 5, 400, 5
# With these, a service answers in several parts.
_INCREMENTAL = ("defer", "stream")
_RULES = [rule for rule in graphql.specified_rules if rule is not graphql.NoUnusedFragmentsRule]


class Turn(NamedTuple):
    """The connection that is to start at a cursor, and the variable that holds it."""

    path: Keys
    variable: str


class Selection(NamedTuple):
    """A root field's selection, ready to be sent."""

    text: str
    arguments: Mapping[str, str]  # the root field's, as they are written
    connections: tuple[Connection, ...]
    error_lists: tuple[Keys, ...]
    cursor_type: str  # of the variable of the turn, if there is one


def parse_selection(text: str) -> SelectionSetNode:
    """Parses a selection, with or without the braces around it."""
    if len(text) > _MAX_LENGTH:
        raise ArgumentError(f"must be at most {_MAX_LENGTH} characters")
    source = text if text.lstrip("\ufeff \t\r\n").startswith("{") else f"{{{text}\n}}"
    try:
        first, *more = graphql.parse(source, no_location=True, max_tokens=_MAX_TOKENS).definitions
    except GraphQLError as error:
        cause = clip(error.message.removeprefix("Syntax Error: "), _MAX_FAULT_LENGTH)
        raise ArgumentError(
            f"is not a list of fields, as in: id owner {{ id }} ({cause})"
        ) from None
    if more or not isinstance(first, graphql.OperationDefinitionNode):
        raise ArgumentError("must be only what goes between the field's braces")
    graphql.visit(first, _Confinement())
    return first.selection_set


class _Confinement(Visitor):
    """Refuses what would refer to anything outside the selection."""

    def enter_variable(self, *_: object) -> None:
        raise ArgumentError("cannot use $variables; write each value in its place")

    def enter_fragment_spread(self, *_: object) -> None:
        raise ArgumentError("cannot use named fragments; write ... on Type { fields }")

    def enter_directive(self, node: graphql.DirectiveNode, *_: object) -> None:
        if node.name.value in _INCREMENTAL:
            raise ArgumentError(f"cannot use @{node.name.value}")


def validate_selection(schema: GraphQLSchema, field: GraphQLField, text: str) -> None:
    document = graphql.parse(f"fragment F on {named_type(field).name} {{{text}}}", no_location=True)
    if errors := graphql.validate(schema, document, _RULES, max_errors=_MAX_FAULTS):
        messages = (clip(error.message, _MAX_FAULT_LENGTH) for error in errors[:_MAX_FAULTS])
        raise ArgumentError(" ".join(dict.fromkeys(messages)).removesuffix("."))


class _Place(NamedTuple):
    """Where a selection set is."""

    path: Keys
    is_in_list: bool
    is_write: bool  # whether it is a mutation's payload, or a group of mutations


class Printer:
    """Prints one selection. Without `max_depth` it is our own, and has no limits."""

    def __init__(
        self, schema: GraphQLSchema, is_query: bool, max_depth: int | None, turn: Turn | None
    ) -> None:
        self._schema, self._is_query = schema, is_query
        self._max_depth, self._turn = max_depth, turn
        self._connections: dict[Keys, Connection] = {}
        self._error_lists: list[Keys] = []
        self._faults: list[str] = []
        self._count, self._cursor_type = 0, ""

    def print_root(
        self, field: GraphQLField, arguments: dict[str, str], tree: SelectionSetNode
    ) -> Selection:
        text = self._members(field, arguments, tree, _Place((), is_list(field), not self._is_query))
        if self._faults:
            raise ArgumentError("; ".join(list(dict.fromkeys(self._faults))[:_MAX_FAULTS]))
        connections, errors = self._connections.values(), dict.fromkeys(self._error_lists)
        return Selection(text, arguments, tuple(connections), tuple(errors), self._cursor_type)

    def _members(
        self, field: GraphQLField, arguments: dict[str, str], tree: SelectionSetNode, place: _Place
    ) -> str:
        """What goes between a field's braces. A connection's `arguments` are completed."""
        named = named_type(field)
        holds_writes = place.is_write and groups_mutations(named, bool(field.args))
        written = self._set(named, tree, place._replace(is_write=holds_writes))
        selected = filter(None, (fields_of(named).get(node.name.value) for node in _flat(tree)))
        may_be_page = self._is_query and field.args and not is_list(field)
        if is_connection(named):
            written += self._add_paging(field, arguments, tree, place)
        elif may_be_page and any(map(is_list, selected)):
            written += page_marks(named)  # without them, one page would pass for the whole
        for key, text in error_lists(self._schema, named) if place.is_write else ():
            self._error_lists.append((*place.path, key))
            written.append(text)
        return " ".join(dict.fromkeys(written))

    def _set(self, parent: GraphQLNamedType, tree: SelectionSetNode, place: _Place) -> list[str]:
        written: list[str] = []
        if not tree.selections:
            self._faults.append(f"needs a field of {parent.name}{_nearest('', fields_of(parent))}")
        for node in tree.selections:
            if isinstance(node, FieldNode):
                written.append(self._field(parent, node, place))
            elif isinstance(node, InlineFragmentNode):
                written.append(self._fragment(parent, node, place))
        return written

    def _fragment(self, parent: GraphQLNamedType, node: InlineFragmentNode, place: _Place) -> str:
        name = node.type_condition.name.value if node.type_condition else parent.name
        if (named := self._schema.get_type(name)) is None or graphql.is_leaf_type(named):
            members = [each.name for each in possible_types(self._schema, parent)] or [parent.name]
            self._faults.append(f"there is no type {clip(name, 80)}{_nearest(name, members)}")
            return ""
        inner = " ".join(self._set(named, node.selection_set, place))
        return f"... on {name}{_directives(node)} {{ {inner} }}"

    def _field(self, parent: GraphQLNamedType, node: FieldNode, place: _Place) -> str:
        name, self._count = node.name.value, self._count + 1
        path = (*place.path, (node.alias or node.name).value)
        if self._max_depth is not None and len(path) > self._max_depth:
            raise ArgumentError(f"is deeper than {self._max_depth} levels; ask in two calls")
        if self._max_depth is not None and self._count > MAX_FIELDS:
            raise ArgumentError(f"has more than {MAX_FIELDS} fields; ask for less")
        field = (
            graphql.TypeNameMetaFieldDef if name == "__typename" else fields_of(parent).get(name)
        )
        if field is None:
            self._faults.append(self._no_such_field(parent, name))
        if field is None or self._is_faulty(parent, node, field):
            return ""
        arguments = {each.name.value: print_ast(each.value) for each in node.arguments or ()}
        inner = ""
        if node.selection_set:
            below = _Place(path, place.is_in_list or is_list(field), place.is_write)
            inner = self._members(field, arguments, node.selection_set, below)
        alias = f"{node.alias.value}: " if node.alias else ""
        return brace(f"{alias}{name}{print_arguments(arguments)}{_directives(node)}", inner)

    def _is_faulty(self, parent: GraphQLNamedType, node: FieldNode, field: GraphQLField) -> bool:
        name, named, before = node.name.value, named_type(field), len(self._faults)
        given = [each.name.value for each in node.arguments or ()]
        if parent is self._schema.mutation_type and parent is not self._schema.query_type:
            self._faults.append(f"{name} is a mutation; call it as an operation of its own")
        if len(set(given)) < len(given):
            self._faults.append(f"{name} is given an argument twice")
        self._faults += [
            f"{name} has no argument {clip(each, 80)}{_nearest(each, field.args)}"
            for each in given
            if each not in field.args
        ]
        if is_leaf(field) and node.selection_set:
            self._faults.append(f"{name} is a plain {named.name}, so it takes no braces")
        elif not is_leaf(field) and not node.selection_set:
            some = " ".join(fields_of(named)) or "... on Type { fields }"
            self._faults.append(
                f"{name} needs braces with fields of {named.name}: {clip(some, 200)}"
            )
        return len(self._faults) > before

    def _no_such_field(self, parent: GraphQLNamedType, name: str) -> str:
        fault = f"{parent.name} has no field {clip(name, 80)}"
        way, row = row_type(parent)
        holders = [t.name for t in possible_types(self._schema, parent) if name in fields_of(t)]
        if holders:
            return f"{fault}; write ... on {' or '.join(holders[:_MAX_NEAREST])} {{ {name} }}"
        if way and (name in fields_of(row) or name in ("nodes", "node")):
            return f"{fault}; its rows are in {enclose(way, '…')}"
        if not fields_of(parent):
            members = " or ".join(t.name for t in possible_types(self._schema, parent))
            return f"{fault}; write ... on {clip(members, 200)} {{ fields }}"
        return fault + _nearest(name, fields_of(parent))

    def _add_paging(
        self, field: GraphQLField, arguments: dict[str, str], tree: SelectionSetNode, place: _Place
    ) -> list[str]:
        """Records a connection, gives it a page size and a cursor, and selects its `pageInfo`."""
        given = {name for name, text in arguments.items() if text != "null"}
        direction = _direction(given, field)
        size = field.args.get(direction.size)
        if size and given.isdisjoint(("first", "last")) and default_of(size) in (None, "null"):
            arguments[direction.size] = str(_INNER_PAGE_SIZE if place.is_in_list else _PAGE_SIZE)
        start = field.args.get(direction.start)
        if start and self._turn and self._turn.path == place.path:
            arguments[direction.start] = f"${self._turn.variable}"
            self._cursor_type = str(start.type)
        known = self._connections.get(place.path)
        lists = tuple(dict.fromkeys([*(known.lists if known else ()), *_page_lists(tree)]))
        info = fields_of(named_type(fields_of(named_type(field))["pageInfo"]))
        if not lists or direction.flag not in info:
            return []
        wanted = [name for name in (direction.flag, direction.cursor) if name in info]
        cursor = ("pageInfo", direction.cursor) if start and direction.cursor in info else None
        flag = ("pageInfo", direction.flag)
        self._connections[place.path] = Connection(
            place.path, lists, direction, flag, cursor, place.is_in_list
        )
        return [f"pageInfo {{ {' '.join(wanted)} }}"]


def _direction(given: Collection[str], field: GraphQLField) -> Direction:
    if "first" in given:
        return FORWARD
    only_before = "before" in given and "after" not in given and "last" in field.args
    return BACKWARD if "last" in given or only_before else FORWARD


def _page_lists(tree: SelectionSetNode) -> list[str]:
    """The keys of a connection's `nodes`, then those of its `edges`."""
    found = [node for node in _flat(tree) if node.name.value in ("nodes", "edges")]
    found.sort(key=lambda node: node.name.value == "edges")
    return [(node.alias or node.name).value for node in found]


def _flat(tree: SelectionSetNode) -> Iterator[FieldNode]:
    for node in tree.selections:
        if isinstance(node, InlineFragmentNode):
            yield from _flat(node.selection_set)
        elif isinstance(node, FieldNode):
            yield node


def print_arguments(arguments: Mapping[str, str]) -> str:
    return parenthesize(f"{name}: {text}" for name, text in arguments.items())


def _directives(node: FieldNode | InlineFragmentNode) -> str:
    return "".join(f" {print_ast(directive)}" for directive in node.directives or ())


def _nearest(typed: str, known: Collection[str]) -> str:
    """Names that are spelled like it or share the start of a word; failing that, some others."""
    typed = typed[:100]
    stems = [word[:4] for word in words(typed) if len(word) > 2]
    close = difflib.get_close_matches(typed, list(known), _MAX_NEAREST, cutoff=0.7)
    related = [n for n in known if stems and all(stem in n.lower() for stem in stems)]
    near = [*close[:2], *sorted(related, key=len), *difflib.get_close_matches(typed, list(known))]
    if near:
        return f"; nearest: {', '.join(list(dict.fromkeys(near))[:_MAX_NEAREST])}"
    return f"; there are: {clip(', '.join(known), 300)}" if known else ""
