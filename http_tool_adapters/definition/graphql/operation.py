"""What the layers above know of a GraphQL tool."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

from http_tool_adapters.data.placeholders import Values
from http_tool_adapters.data.values import Keys
from http_tool_adapters.definition.guide import Guide

SELECTION = "selection"
# The key, among a call's values, of a later page's cursor. No argument can have it.
CURSOR = "graphql:cursor"


class Direction(NamedTuple):
    """The names that the Relay specification gives to one way of paging."""

    size: str
    start: str
    flag: str
    cursor: str


FORWARD = Direction("first", "after", "hasNextPage", "endCursor")
BACKWARD = Direction("last", "before", "hasPreviousPage", "startCursor")


class Connection(NamedTuple):
    """A paged list that a request selects."""

    path: Keys  # in the result's body; lists on the way are looked through
    lists: Keys  # its members that hold a page; the first holds the rows
    direction: Direction
    flag: Keys  # below `path`
    cursor: Keys | None  # None unless it is selected, and can be sent back
    is_in_list: bool


class Query(NamedTuple):
    """One call's request, and where things are in its answer."""

    payload: Mapping[str, Any]  # the JSON body
    root: str | None  # the member of `data` that is the result; None for all of it
    connections: tuple[Connection, ...] = ()
    error_lists: tuple[Keys, ...] = ()

    @property
    def result_at(self) -> Keys:
        return ("data", self.root) if self.root else ("data",)


class Operation(Protocol):
    """A root field of a schema, or a fixed document."""

    @property
    def is_query(self) -> bool: ...

    @property
    def takes_selection(self) -> bool: ...

    @property
    def guide(self) -> Guide | None: ...

    @property
    def sdl(self) -> str | None: ...

    def check(self, values: Values) -> None:
        """Raises ArgumentError if the call's selection is wrong."""

    def query(self, variables: Mapping[str, Any], values: Values) -> Query: ...


def outer_connections(connections: tuple[Connection, ...]) -> list[Connection]:
    """The connections that are not inside a list. Paging follows one only if it is alone."""
    return [connection for connection in connections if not connection.is_in_list]
