"""A tool that is one field of a schema's query or mutation type."""

from collections.abc import Collection, Mapping
from functools import cached_property, lru_cache
from typing import Any

from graphql import is_required_argument

from http_tool_adapters.data.names import unique_name
from http_tool_adapters.data.placeholders import Values
from http_tool_adapters.definition.graphql.default_selection import default_selection
from http_tool_adapters.definition.graphql.operation import (
    CURSOR,
    SELECTION,
    Query,
    outer_connections,
)
from http_tool_adapters.definition.graphql.schema import Schema, fields_of, is_leaf, named_type
from http_tool_adapters.definition.graphql.schema_guide import FieldGuide
from http_tool_adapters.definition.graphql.selection import (
    Printer,
    Selection,
    Turn,
    parse_selection,
    print_arguments,
    validate_selection,
)
from http_tool_adapters.definition.options import did_you_mean
from http_tool_adapters.errors import ArgumentError, DefinitionError

_REMEMBERED = 16


class RootField:
    """Builds a request of one operation of its own kind with this one field, from any input."""

    def __init__(
        self,
        schema: Schema,
        kind: str,
        name: str,
        max_depth: int,
        takes_selection: bool,
        own_selection: str | None,
        fixed: Collection[str],
    ) -> None:
        """`own_selection` replaces the default one, and `fixed` names the fixed variables."""
        fields = schema.root_fields(kind)
        if name not in fields:
            raise DefinitionError(f"{kind}: the schema has no {name}{did_you_mean(name, fields)}")
        self.schema, self.is_query, self._field = schema, kind == "query", fields[name]
        self.takes_selection = takes_selection and not is_leaf(self._field)
        self.guide = FieldGuide(schema, kind, name, self.takes_selection)
        self._kind, self._name, self._max_depth, self._fixed = kind, name, max_depth, fixed
        self._own_selection = own_selection
        # A script repeats one selection, and each page needs it again.
        self._select = lru_cache(_REMEMBERED)(self._print)
        self._validate = lru_cache(_REMEMBERED)(self._check_text)
        if own_selection:
            try:
                self._validate(own_selection)
            except ArgumentError as error:
                raise DefinitionError(str(error)) from None

    def __reduce__(self) -> tuple[Any, ...]:
        settings = self._max_depth, self.takes_selection, self._own_selection, self._fixed
        return RootField, (self.schema, self._kind, self._name, *settings)

    @property
    def sdl(self) -> str:
        return self.schema.sdl

    def check(self, values: Values) -> None:
        if text := self._read_selection(values):
            self._validate(text)

    def query(self, variables: Mapping[str, Any], values: Values) -> Query:
        self.check(values)
        arguments, sent = self._field.args, self._keep_sendable(variables)
        types = {name: str(arguments[name].type) for name in sent}
        written = {name: f"${name}" for name in sent}
        if is_leaf(self._field):
            return Query(self._payload(types, written, "", sent), self._name)
        text = self._read_selection(values) or self._own_selection
        selection = self._select(text, tuple(sent), None)
        connections = tuple(
            each._replace(cursor=None) if not each.path and each.direction.start in self._fixed
            else each
            for each in selection.connections
        )  # fmt: skip
        if CURSOR in values and (outer := outer_connections(connections)):
            start = outer[0].direction.start
            turn = Turn(outer[0].path, unique_name(start, arguments) if outer[0].path else start)
            selection = self._select(text, tuple(sent), turn)
            types[turn.variable], sent[turn.variable] = selection.cursor_type, values[CURSOR]
        payload = self._payload(types, selection.arguments, f" {{ {selection.text} }}", sent)
        return Query(payload, self._name, connections, selection.error_lists)

    def _read_selection(self, values: Values) -> str:
        return str(values.get(SELECTION) or "").strip() if self.takes_selection else ""

    def _keep_sendable(self, variables: Mapping[str, Any]) -> dict[str, Any]:
        """The variables that the field takes, less an optional input with no member given."""
        arguments = self._field.args
        sent = {name: variables[name] for name in arguments if name in variables}
        if len(arguments) == 1 and list(sent.values()) == [{}]:
            (argument,) = arguments.values()
            if not is_required_argument(argument):
                return {}
            named = named_type(argument)
            # An input that holds itself is a filter, with members such as `and` and `not`.
            if not self.is_query and named in map(named_type, fields_of(named).values()):
                raise ArgumentError("give at least one condition; an empty filter matches all")
        return {n: v for n, v in sent.items() if v is not None or n not in ("first", "last")}

    def _payload(
        self, types: Mapping[str, str], arguments: Mapping[str, str], braces: str, sent: Values
    ) -> dict[str, Any]:
        declared = print_arguments({f"${name}": kind for name, kind in types.items()})
        document = f"{self._kind}{declared} {{ {self._name}{print_arguments(arguments)}{braces} }}"
        return {"query": document, "variables": sent}

    @cached_property
    def _default(self) -> str:
        return default_selection(self.schema.types, self._field, self.is_query)

    def _print(self, text: str | None, given: tuple[str, ...], turn: Turn | None) -> Selection:
        printer = Printer(self.schema.types, self.is_query, self._max_depth if text else None, turn)
        tree, arguments = parse_selection(text or self._default), {n: f"${n}" for n in given}
        return printer.print_root(self._field, arguments, tree)

    def _check_text(self, text: str) -> None:
        try:
            validate_selection(self.schema.types, self._field, self._select(text, (), None).text)
        except ArgumentError as error:
            raise ArgumentError(f"{SELECTION}: {error}") from None
        except RecursionError:
            raise ArgumentError(f"{SELECTION}: is nested too deeply") from None
