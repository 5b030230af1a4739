"""What is selected when a call names nothing: plain fields, names of objects, and rows."""

from collections.abc import Iterator, Mapping

from graphql import GraphQLField, GraphQLNamedType, GraphQLSchema, is_abstract_type, is_leaf_type

from http_tool_adapters.data import conventions
from http_tool_adapters.definition.graphql.schema import (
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
# Of a union or an interface with more members, each is given only by its name.
_MAX_WHOLE_MEMBERS = 4

# A field's name, and what is selected in it.
Fields = dict[str, str]


def default_selection(schema: GraphQLSchema, field: GraphQLField, is_query: bool) -> str:
    named = named_type(field)
    if not is_query and not field.args and _groups_mutations(named):
        return "__typename"  # each of its fields would be a write
    return _Chooser(schema, is_query).whole(named, is_root=True)


def is_error_list(name: str, field: GraphQLField) -> bool:
    """Whether a field of a mutation's payload says what went wrong."""
    says_so = conventions.names_errors(name) or named_type(field).name.endswith("Error")
    return says_so and is_list(field) and not required_arguments(field)


def error_selection(schema: GraphQLSchema, field: GraphQLField) -> str:
    return "" if is_leaf(field) else _Chooser(schema, False).whole(named_type(field), plain=True)


def naming_fields(named: GraphQLNamedType) -> list[str]:
    """The plain fields that say which thing it is: identifiers, a label and a state."""
    plain = [name for name, field in _free_fields(named).items() if is_leaf(field)]
    kinds = (conventions.IDENTIFIERS, conventions.SHORT_IDENTIFIERS, conventions.LABELS)
    best = [min(_ranked(plain, usual), default=(0, ""))[1] for usual in kinds]
    states = [name for name in plain if conventions.is_state(name)][:1]
    return list(dict.fromkeys([*filter(None, best), *states])) if any(best) else []


def _ranked(names: list[str], usual: tuple[str, ...]) -> Iterator[tuple[float, str]]:
    for name in names:
        # Only the usual name itself counts: `clientMutationId` names nothing.
        if (rank := conventions.preference(name, usual)) is not None and rank < 1:
            yield rank, name


def _free_fields(named: GraphQLNamedType) -> Mapping[str, GraphQLField]:
    """Those that are current, and need no argument."""
    return {
        name: field
        for name, field in fields_of(named).items()
        if field.deprecation_reason is None and not (field.args and required_arguments(field))
    }


def _groups_mutations(named: GraphQLNamedType) -> bool:
    """Whether it is a namespace, as in `mutation { cache { clear } }`, and not a result."""
    takes_input = any(map(required_arguments, fields_of(named).values()))
    return named.name.endswith(("Mutation", "Mutations")) or (
        takes_input and not naming_fields(named)
    )


def _braced(name: str, inner: str) -> str:
    return f"{name} {{ {inner} }}" if inner else name


class _Chooser:
    """Writes one selection, with a limited number of fields."""

    def __init__(self, schema: GraphQLSchema, is_query: bool) -> None:
        self._schema, self._is_query, self._room = schema, is_query, _MAX_FIELDS

    def whole(self, named: GraphQLNamedType, is_root: bool = False, plain: bool = False) -> str:
        way, row = row_type(named)
        if way:
            text = "" if is_leaf_type(row) else self.whole(row)
            for step in reversed(way):
                text = _braced(step, text)
            return " ".join([*self._plain(named), text])
        members = possible_types(self._schema, named)
        own = self._plain(named) if plain else self._with_objects(named, is_root)
        words = ["__typename"] if is_abstract_type(named) else []
        words += self._written(own)
        # Fields of one name must have one type, whichever member they belong to.
        types = {name: str(fields_of(named)[name].type) for name in own}
        is_few = len(members) <= _MAX_WHOLE_MEMBERS
        for member in members if is_few or not own else ():
            chosen = self._with_objects(member, is_root) if is_few else self._names(member)
            kept: Fields = {}
            for name in (name for name in chosen if name not in own):
                kind = str(fields_of(member)[name].type)
                clashes = types.setdefault(name, kind) != kind
                kept[f"{name}_{member.name}: {name}" if clashes else name] = chosen[name]
            if written := self._written(kept):
                words.append(_braced(f"... on {member.name}", " ".join(written)))
        return " ".join(words) or "__typename"

    def _with_objects(self, named: GraphQLNamedType, is_root: bool) -> Fields:
        chosen, fields = self._plain(named), _free_fields(named)
        # A payload or a page has no name of its own; the objects in it are what was asked for.
        is_wrapper = is_root and not naming_fields(named)
        paged = [name for name in fields if is_connection(named_type(fields[name]))]
        for name, field in fields.items():
            inner = named_type(field)
            is_own_error = is_root and not self._is_query and is_error_list(name, field)
            if name in chosen or is_own_error or inner is self._schema.mutation_type:
                continue
            if name not in paged:
                text = self._object(inner, is_wrapper)
            else:
                text = self.whole(inner) if is_wrapper and len(paged) == 1 else ""
            chosen |= {name: text} if text else {}
        return chosen

    def _object(self, named: GraphQLNamedType, is_wanted: bool) -> str:
        is_short = self._is_query or len(self._plain(named)) <= _MAX_CHANGED
        if is_wanted and is_short and named is not self._schema.query_type:
            return self.whole(named) if self._is_query else self.whole(named, plain=True)
        names = [*self._names(named)]
        self._room -= len(names)
        return " ".join(["__typename", *names] if is_abstract_type(named) else names)

    def _names(self, named: GraphQLNamedType) -> Fields:
        if names := naming_fields(named):
            return dict.fromkeys(names, "")
        plain = self._plain(named)
        return plain if len(plain) <= _MAX_NAMELESS else {}

    def _plain(self, named: GraphQLNamedType) -> Fields:
        return {name: "" for name, field in _free_fields(named).items() if is_leaf(field)}

    def _written(self, chosen: Fields) -> list[str]:
        self._room -= len(chosen)
        # Once the room is used up, a few fields still keep each object valid and known.
        count = len(chosen) if self._room > 0 else 3 if self._room > -_MAX_FIELDS // 3 else 0
        return [_braced(name, inner) for name, inner in chosen.items()][:count]
