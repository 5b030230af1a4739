"""How far a call has got, for its `on_call` event."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from http_tool_adapters.effects import Flow
from http_tool_adapters.network import Attempt
from http_tool_adapters.response.answer import Response
from http_tool_adapters.response.masking import Redactor

if TYPE_CHECKING:
    from http_tool_adapters.executor.engine import Call


@dataclass(slots=True, repr=False)
class Progress:
    """Filled in as the call goes, since a call that fails returns nothing."""

    call: "Call | None" = None  # once the arguments are checked, and again if they are edited
    redactor: Redactor | None = None
    requests: int = 0
    bytes: int = 0
    is_replayed: bool = False

    def following(self, call: "Call") -> "Call":
        """The call, made to report here."""
        self.call = call
        return call._replace(progress=self)

    def counting(self, attempt: Attempt, sending: Flow[Response]) -> Flow[Response]:
        try:
            return (yield from sending)
        finally:
            if attempt.may_have_arrived:
                self.requests += 1
                self.bytes += attempt.received
