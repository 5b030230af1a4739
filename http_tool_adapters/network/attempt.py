"""What a caller hands to the network for one request."""

from dataclasses import dataclass, field

import httpx

from http_tool_adapters.effects import Deadline
from http_tool_adapters.network.collectors import Collector
from http_tool_adapters.response.masking import Redactor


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
