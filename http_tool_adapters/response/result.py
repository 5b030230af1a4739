"""The outcome of a call, as a program, a model or a step gets it."""

import reprlib
from dataclasses import dataclass, field
from typing import Any

import httpx

from http_tool_adapters.data.media import BINARY, media_type
from http_tool_adapters.data.values import clip, dump
from http_tool_adapters.definition.shaping import Shaping
from http_tool_adapters.errors import require_extra
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.budget import ViewSettings, model_text
from http_tool_adapters.response.numbers import convert_exact_numbers, dump_exactly


@dataclass(frozen=True, repr=False)
class HttpResult:
    """A service's answer. A 404 or a 500 is a result like any other.

    `body` is parsed JSON, else text, else bytes, and is never cut. `elapsed` is in seconds.
    """

    status: int
    body: Any
    headers: httpx.Headers = field(default_factory=httpx.Headers, compare=False)
    url: str = field(default="", compare=False)
    note: str | None = None
    elapsed: float = field(default=0.0, compare=False)
    _view: ViewSettings = field(default=ViewSettings(), compare=False)
    _exact_body: Any = field(default=None, compare=False)  # set if it has an ExactNumber
    _failed: bool = field(default=False, compare=False)

    @property
    def ok(self) -> bool:
        """Whether the status is 2xx and, for a GraphQL tool, the operation did not fail."""
        return 200 <= self.status < 300 and not self._failed

    def for_model(self) -> str:
        """Gives the compact JSON that a model reads, within the tool's `max_response_chars`."""
        names = self._view.headers
        headers = {name: self.headers[name] for name in names if name in self.headers}
        write = dump if self._exact_body is None else dump_exactly
        shown = headers if names else None
        return model_text(self.status, shown, readable_body(self), self.note, self._view, write)

    def __repr__(self) -> str:
        note = f", note={self.note!r}" if self.note else ""
        return f"HttpResult(status={self.status}, body={_BRIEF.repr(self.body)}{note})"

    def explore(self) -> Any:
        """Makes a notebook widget that pages through any place of the body."""
        require_extra("notebook", "anywidget")
        from http_tool_adapters.notebook.widgets import explore_result

        return explore_result(self)

    def _repr_html_(self) -> str:
        from http_tool_adapters.notebook.result_card import render_result

        return render_result(self)


_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 200
_BRIEF.maxlist = _BRIEF.maxdict = 12
_BRIEF.maxlevel = 3


def readable_body(result: HttpResult) -> Any:
    """Gives the model's version of the body: exact numbers, and words in place of bytes."""
    # They differ only if the program has changed the body, and then its version counts.
    if result._exact_body is not None and result._exact_body == result.body:
        return result._exact_body
    if not isinstance(result.body, bytes):
        return result.body
    media = media_type(result.headers.get("content-type", "")) or BINARY
    return f"[binary answer: {clip(media, 100)}, {len(result.body)} bytes]"


def as_result(answer: Answer, shaping: Shaping, safe: bool) -> HttpResult:
    body, notes = (
        convert_exact_numbers(answer.body) if answer.has_odd_numbers else (answer.body, [])
    )
    note = "; ".join([*answer.notes, *notes]) or None
    view = ViewSettings(
        shaping.budget,
        shaping.headers,
        shaping.select and safe,
        answer.picked_by,
        answer.format,
        shaping.path.source if shaping.path else "",
        shaping.fields,
    )
    exact = None if body is answer.body else answer.body
    return HttpResult(
        answer.status,
        body,
        answer.headers,
        answer.url,
        note,
        answer.elapsed,
        view,
        exact,
        answer.failed,
    )


def as_step_output(answer: Answer) -> str:
    """Writes the status and the body, which is as received unless shaping has changed it."""
    text = answer.text
    if text is None:
        body = readable_body(HttpResult(answer.status, answer.body, answer.headers))
        write = dump_exactly if answer.has_odd_numbers else dump
        text = body if isinstance(body, str) else write(body)
    return f"HTTP {answer.status}\n{text}"
