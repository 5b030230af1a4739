"""What a tool can reach beyond its own arguments, as the fields below a GraphQL root field."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, Protocol


class NestedField(NamedTuple):
    """Something that a tool gives when asked for it. A search for it finds that tool.

    One with no way is the tool's own value.
    """

    way: tuple[str, ...]  # the names that lead from the tool's own value to it, its own last
    description: str
    holder: str  # the name of the type that has it
    type_name: str  # that of its rows or its value, unless that is plain
    arguments: Sequence[str]
    usage: Callable[[bool], str]  # writes how to ask for it: in detail, or briefly


class Guide(Protocol):
    """Asked only by search and `describe_operation`, so it may do its work on first use."""

    @property
    def schema(self) -> Hashable: ...

    def nested_fields(self) -> Sequence[NestedField]: ...

    def describe_type(self, name: str) -> str | None:
        """Writes a type, or a "Type.field", compactly. Gives None if the name is unknown."""

    def type_names(self) -> Sequence[str]: ...

    def result_type(self) -> str:
        """Names the type of the tool's own value, as a signature shows it."""
