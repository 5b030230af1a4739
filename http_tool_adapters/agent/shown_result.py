"""The result of a `for_agent` tool, which the adapters hand to a framework."""

from dataclasses import dataclass
from typing import NamedTuple

from http_tool_adapters.response.result import HttpResult


class Media(NamedTuple):
    """An image or a PDF for the model to look at."""

    media_type: str
    data: bytes


@dataclass(frozen=True, repr=False, kw_only=True)
class ShownResult(HttpResult):
    """A result of `for_agent`'s tools. Its body is what the model is shown; the rest is kept."""

    text: str
    handle: str | None
    media: Media | None

    def for_model(self) -> str:
        return self.text
