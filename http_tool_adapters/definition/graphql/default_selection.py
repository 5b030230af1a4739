"""What we select unasked: the default selection, error lists, and the marks of a next page."""

from collections.abc import Callable, Iterator, Mapping

from graphql import GraphQLField, GraphQLNamedType, GraphQLSchema, is_abstract_type, is_leaf_type

from http_tool_adapters.data import conventions
from http_tool_adapters.data import paging_conventions as habits
from http_tool_adapters.data.names import words
from http_tool_adapters.definition.graphql.schema import (
    brace,
    drop_deprecated,
    enclose,
    fields_of,
    is_connection,
    is_leaf,
    is_list,
    named_type,
    possible_types,
    required_arguments,
    row_type,
)

_MAX_FIELDS = 300
# An object with no name, such as an amount with its currency, is given whole up to this size.
_MAX_NAMELESS = 8
# What a mutation changed is given whole up to this size, and otherwise by its name.
_MAX_CHANGED = 16
# Of a union or an interface with more members, each is given only by its name, or not at all.
_MAX_WHOLE_MEMBERS, _MAX_NAMED_MEMBERS = 4, 20
_PAGE_MARKS = (
    habits.POINTERS, habits.ENVELOPE_POINTERS, habits.VAGUE_CURSORS,
    habits.MORE_FLAGS, habits.LAST_FLAGS,
)  # fmt: skip

# A field's name, and what is selected in it.
Fields = dict[str, str]


def default_selection(schema: GraphQLSchema, field: GraphQLField, is_query: bool) -> str:
    named = named_type(field)
    if not is_query and groups_mutations(named, bool(field.args)):
        return "__typename"  # each of its fields would be a write
    chooser = _Chooser(schema, is_query)
    return chooser.whole(named, chooser.result)


def groups_mutations(named: GraphQLNamedType, has_arguments: bool = False) -> bool:
    """Whether it is a namespace, as in `mutation { cache(id: 1) { clear } }`, and not a result."""
    takes_input = any(map(required_arguments, fields_of(named).values()))
    if named.name.endswith("Mutation"):  # Graphene names its payloads so too
        return takes_input or not has_arguments
    return named.name.endswith("Mutations") or (takes_input and not naming_fields(named))


def error_lists(schema: GraphQLSchema, payload: GraphQLNamedType) -> Iterator[tuple[str, str]]:
    """The key and the selection of each error list of the payload, or of its members."""
    types: dict[str, str] = {}
    for holder in (payload, *possible_types(schema, payload)):
        for name, field in fields_of(holder).items():
            is_new = holder is payload or name not in fields_of(payload)
            if is_new and _is_error_list(name, field):
                clashes = types.setdefault(name, str(field.type)) != str(field.type)
                key, chooser = f"{name}_{holder.name}" if clashes else name, _Chooser(schema, False)
                inner = "" if is_leaf(field) else chooser.whole(named_type(field), _plain_fields)
                text = f"{key}: " * clashes + brace(name, inner)
                yield key, text if holder is payload else brace(f"... on {holder.name}", text)


def _is_error_list(name: str, field: GraphQLField) -> bool:
    says_so = conventions.names_errors(name) or named_type(field).name.endswith("Error")
    return says_so and is_list(field) and not required_arguments(field)


def page_marks(named: GraphQLNamedType, may_descend: bool = True) -> Iterator[str]:
    """The cursors and flags of a page that is no connection, such as AppSync's `nextToken`."""
    for name, field in () if naming_fields(named) else _free_fields(named).items():
        if is_leaf(field) and any(habits.squash(name) in habit for habit in _PAGE_MARKS):
            yield name
        elif may_descend and not is_list(field) and habits.ABOUT_PAGES & {*words(name)}:
            yield from (brace(name, mark) for mark in page_marks(named_type(field), False))


def naming_fields(named: GraphQLNamedType) -> list[str]:
    """The plain fields that say which thing it is: identifiers, a label and a state."""
    plain = [name for name, field in _free_fields(named).items() if is_leaf(field)]
    kinds = (conventions.IDENTIFIERS, conventions.SHORT_IDENTIFIERS, conventions.LABELS)
    best = [min(_rank_names(plain, usual), default=(0, ""))[1] for usual in kinds]
    states = [name for name in plain if conventions.is_state(name)][:1]
    return list(dict.fromkeys([*filter(None, best), *states])) if any(best) else []


def _rank_names(names: list[str], usual: tuple[str, ...]) -> Iterator[tuple[float, str]]:
    for name in names:
        # Only the usual name itself counts: `clientMutationId` names nothing.
        if (rank := conventions.preference(name, usual)) is not None and rank < 1:
            yield rank, name


def _free_fields(named: GraphQLNamedType) -> Mapping[str, GraphQLField]:
    """The fields that are not deprecated and need no argument."""
    fields = drop_deprecated(fields_of(named)).items()
    return {name: each for name, each in fields if not (each.args and required_arguments(each))}


def _is_paged(field: GraphQLField) -> bool:
    """Whether it is a connection, or gives rows up to a limit, as Hasura's relations do."""
    named = named_type(field)
    has_size = any(habits.squash(name) in habits.SIZE_ARGUMENTS for name in field.args)
    has_rows = has_size and any(map(is_list, [field, *fields_of(named).values()]))
    return has_rows or is_connection(named)


class _Chooser:
    """Writes one selection, with a limited number of fields."""

    def __init__(self, schema: GraphQLSchema, is_query: bool) -> None:
        self._schema, self._is_query, self._room = schema, is_query, _MAX_FIELDS

    def whole(self, named: GraphQLNamedType, choose: Callable[[GraphQLNamedType], Fields]) -> str:
        """What `choose` takes of a type, of a connection's rows, or of each possible type."""
        way, row = row_type(named)
        if way:
            inner = way[-1] if is_leaf_type(row) else brace(way[-1], self.whole(row, self.record))
            return " ".join([*_plain_fields(named), enclose(way[:-1], inner)])
        own, members = choose(named), possible_types(self._schema, named)
        parts = ["__typename"] * is_abstract_type(named) + self._write_fields(own)
        # Fields of one name must have one type, whichever member they belong to.
        types = {name: str(fields_of(named)[name].type) for name in own}
        for member in members if len(members) <= _MAX_NAMED_MEMBERS or not own else ():
            chosen = (
                choose(member) if len(members) <= _MAX_WHOLE_MEMBERS else name_object(member, 0)
            )
            kept: Fields = {}
            for name in (name for name in chosen if name not in own):
                kind = str(fields_of(member)[name].type)
                clashes = types.setdefault(name, kind) != kind
                kept[f"{name}_{member.name}: {name}" if clashes else name] = chosen[name]
            if written := self._write_fields(kept):
                parts.append(brace(f"... on {member.name}", " ".join(written)))
        return " ".join(parts) or "__typename"

    def record(self, named: GraphQLNamedType) -> Fields:
        """A type's plain fields, and what names each object in it."""
        objects = _name_objects(named, 1)
        self._room -= sum(len(text.split()) for text in objects.values())
        return _plain_fields(named) | objects

    def result(self, named: GraphQLNamedType) -> Fields:
        """A payload or a page has no name of its own; the objects in it are what was asked for."""
        chosen, fields = self.record(named), _free_fields(named)
        wanted = [] if naming_fields(named) else [n for n in fields if not is_leaf(fields[n])]
        paged = [name for name in wanted if _is_paged(fields[name])]
        for name in wanted:
            inner = named_type(fields[name])
            is_root = inner in (self._schema.query_type, self._schema.mutation_type)
            if is_root or (name in paged and len(paged) > 1):
                continue
            if self._is_query or name in paged:
                chosen[name] = self.whole(inner, self.record)
            elif naming_fields(inner) and len(_plain_fields(inner)) <= _MAX_CHANGED:
                chosen[name] = self.whole(inner, _plain_fields)
        # A mutation's error lists are added to every selection, and so to this one.
        errors = [] if self._is_query else [n for n in fields if _is_error_list(n, fields[n])]
        return {name: text for name, text in chosen.items() if name not in errors}

    def _write_fields(self, chosen: Fields) -> list[str]:
        self._room -= len(chosen)
        # Once the room is used up, a few fields still keep each object valid and known.
        count = len(chosen) if self._room > 0 else 3 if self._room > -_MAX_FIELDS // 3 else 0
        return [brace(name, inner) for name, inner in chosen.items()][:count]


def _plain_fields(named: GraphQLNamedType) -> Fields:
    return {name: "" for name, field in _free_fields(named).items() if is_leaf(field)}


def name_object(named: GraphQLNamedType, depth: int) -> Fields:
    """What names an object. A small one with no name, such as a price, is given whole."""
    if names := naming_fields(named):
        return dict.fromkeys(names, "")
    if len(_free_fields(named)) > _MAX_NAMELESS or groups_mutations(named):
        return {}
    return _plain_fields(named) | (_name_objects(named, depth - 1) if depth else {})


def _name_objects(named: GraphQLNamedType, depth: int) -> Fields:
    chosen = {}
    for name, field in _free_fields(named).items():
        inner = named_type(field)
        if not is_leaf(field) and not _is_paged(field):
            parts = [brace(*member) for member in name_object(inner, depth).items()]
            chosen[name] = " ".join(["__typename"] * is_abstract_type(inner) + parts)
    return {name: text for name, text in chosen.items() if text}
