"""What a service answered: as it was received, and once it has been read."""

from typing import Any, NamedTuple

import httpx

from http_tool_adapters.data.values import dump
from http_tool_adapters.response.extent import Extent
from http_tool_adapters.response.numbers import dump_exactly

# In bytes. A smaller answer is dealt with in about the time that starting a thread takes.
LARGE = 64_000


class Response(NamedTuple):
    """One HTTP response, read to its end and unpacked."""

    status: int
    headers: httpx.Headers
    content: bytes
    notes: tuple[str, ...] = ()

    @property
    def is_large(self) -> bool:
        return len(self.content) > LARGE


class Pick(NamedTuple):
    """A path that was applied to a body."""

    source: str
    is_list_of_matches: bool


class Answer(NamedTuple):
    """What a call got: the body read, and any further pages joined."""

    status: int
    headers: httpx.Headers
    body: Any
    text: str | None  # the body as received; None if it is binary or was changed
    is_json: bool = False
    has_odd_numbers: bool = False  # whether the body may hold an ExactNumber, NaN or Infinity
    notes: tuple[str, ...] = ()
    size: int = 0  # in bytes, as received
    url: str = ""  # as it may be shown
    elapsed: float = 0.0
    picked_by: tuple[Pick, ...] = ()  # the paths that led from the whole body to this one
    pages: int = 1
    extent: Extent = Extent()
    received: tuple[bytes, Any, str | None] | None = None  # and the body and text read from them
    format: str = ""  # "xml", "csv", "tsv" or "jsonl", if it came as that
    parsed: dict[Any, Any] | None = None  # a cache that copies share, so a text is parsed once
    method: str = ""  # of the request
    failed: bool = False  # whether the body says so, whatever the status, as in GraphQL

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300 and not self.failed

    @property
    def is_large(self) -> bool:
        return self.size > LARGE

    @property
    def content(self) -> bytes | None:
        """The bytes as received, unless the body has been changed since."""
        content, body, text = self.received or (None, None, None)
        return content if body is self.body and text is self.text else None

    def dump_body(self) -> str:
        return dump_exactly(self.body) if self.has_odd_numbers else dump(self.body)

    def __repr__(self) -> str:
        return f"<Answer {self.status}>"  # the rest may not be masked yet

    def noting(self, *notes: str) -> "Answer":
        return self._replace(notes=(*self.notes, *notes))
