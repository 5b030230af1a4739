"""The half of a call that is pure: from an answer to what a program or a model gets."""

from http_tool_adapters.data.values import dump
from http_tool_adapters.definition.shaping import Shaping
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.budget import View
from http_tool_adapters.response.numbers import dump_exactly, with_plain_floats
from http_tool_adapters.response.result import HttpResult, readable_body


def as_result(answer: Answer, shaping: Shaping, safe: bool) -> HttpResult:
    body, notes = with_plain_floats(answer.body) if answer.has_odd_numbers else (answer.body, [])
    note = "; ".join([*answer.notes, *notes]) or None
    view = View(shaping.budget, shaping.headers, shaping.select and safe, answer.picked_by)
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
    """The body as received, unless shaping has changed it."""
    text = answer.text
    if text is None:
        body = readable_body(HttpResult(answer.status, answer.body, answer.headers))
        write = dump_exactly if answer.has_odd_numbers else dump
        text = body if isinstance(body, str) else write(body)
    return f"HTTP {answer.status}\n{text}"
