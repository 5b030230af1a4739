"""What a caller hands to the network for one request."""

from dataclasses import dataclass, field

import httpx

from http_tool_adapters.effects import Deadline
from http_tool_adapters.errors import HttpToolError
from http_tool_adapters.response.answer import Response
from http_tool_adapters.response.compression import too_large, unpack
from http_tool_adapters.response.masking import Redactor


class Collector:
    """Gathers a body within a limit; a subclass may stop early, or be read after a timeout."""

    def __init__(self, limit: int) -> None:
        self.limit, self.body = limit, bytearray()

    def start(self, method: str, status: int, headers: httpx.Headers) -> None:
        self.status, self.headers = status, headers
        length = headers.get("content-length", "")
        if method != "HEAD" and status != 304 and length.isdecimal() and float(length) > self.limit:
            raise too_large(self.limit)

    def add(self, chunk: bytes) -> bool:
        """Takes a chunk as it was sent, still compressed, and says whether to read on."""
        if len(self.body) + len(chunk) > self.limit:
            raise too_large(self.limit)
        self.body += chunk
        return True

    def response(self) -> Response:
        encoding = self.headers.get("content-encoding", "")
        return Response(self.status, self.headers, unpack(bytes(self.body), encoding, self.limit))

    def salvage(self, error: HttpToolError) -> Response | None:
        """What is worth having of a body that this error has cut short."""
        return None


@dataclass(slots=True, repr=False)
class Attempt:
    """One try at a request, which records how far it got."""

    request: httpx.Request
    deadline: Deadline
    redactor: Redactor
    collector: Collector
    addresses: list[str] = field(default_factory=list)  # empty unless the guard chose them
    may_have_arrived: bool = False
    received: int = 0  # bytes of the body, still compressed
