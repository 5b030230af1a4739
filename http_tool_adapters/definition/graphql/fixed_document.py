"""A tool that always sends the same document."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from http_tool_adapters.data.placeholders import Values
from http_tool_adapters.data.values import Keys
from http_tool_adapters.definition.graphql.operation import (
    CURSOR,
    Connection,
    Query,
    outer_connections,
)


class Paged(NamedTuple):
    """One direction of a connection in a document."""

    connection: Connection
    start: str | None  # the variable that takes its cursor
    only_with: str | None  # a variable without which the call goes the other way


class Outline(NamedTuple):
    """What is known of a document. One that cannot be parsed has the defaults."""

    is_query: bool = False
    root: str | None = None
    paged: tuple[Paged, ...] = ()
    error_lists: tuple[Keys, ...] = ()


@dataclass(frozen=True)
class FixedDocument:
    """Only its variables change from call to call. `fixed` names those that never do."""

    text: str
    name: str | None
    outline: Outline
    fixed: Collection[str]
    takes_selection = False
    guide = sdl = None

    @property
    def is_query(self) -> bool:
        return self.outline.is_query

    def check(self, values: Values) -> None:
        """There is no selection to check."""

    def query(self, variables: Mapping[str, Any], values: Values) -> Query:
        taken: dict[Keys, Paged] = {}
        for each in self.outline.paged:
            if each.only_with is None or variables.get(each.only_with) is not None:
                taken.setdefault(each.connection.path, each)
        connections = tuple(
            connection._replace(cursor=None) if start in self.fixed else connection
            for connection, start, _ in taken.values()
        )
        if CURSOR in values and (outer := outer_connections(connections)):
            variables = {**variables, str(taken[outer[0].path].start): values[CURSOR]}
        named = {"operationName": self.name} if self.name else {}
        payload = {"query": self.text, "variables": variables, **named}
        return Query(payload, self.outline.root, connections, self.outline.error_lists)
