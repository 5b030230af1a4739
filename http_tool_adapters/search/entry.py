"""What the search knows of a tool."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Entry(NamedTuple):
    """One tool, as plain data. A tool that is not an endpoint has only the first three."""

    name: str
    description: str
    schema: Mapping[str, Any]
    method: str = ""
    url: str = ""
    tags: Sequence[str] = ()
    returns: Sequence[str] = ()
    operation_id: str = ""
