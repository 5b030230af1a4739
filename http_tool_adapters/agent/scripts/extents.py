"""What a script cannot see in a body: that it is only a part, or came with errors. And its rows."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import Any

from http_tool_adapters.agent.pages import MAX_PAGES, can_read_on, describe_gaps
from http_tool_adapters.data.values import value_at
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.formats import as_data, rows_of
from http_tool_adapters.response.main_list import find_main_rows
from http_tool_adapters.response.shaping import reported_errors


def list_notes(answer: Answer) -> tuple[str, ...]:
    """The answer's notes, with any errors that it reports under 2xx, since nothing raises them."""
    errors = [note for _, note in reported_errors(answer.body)] if answer.ok else []
    return tuple(dict.fromkeys([*answer.notes, *errors]))


def list_warnings(subject: str, answer: Answer, notes: Sequence[str], function: str) -> list[str]:
    warnings = [f"{subject}: {note}" for note in (*notes, *describe_gaps(answer))]
    if _is_range(answer):
        warnings.insert(0, f"{subject} gave only a part (206)")
    if answer.extent.rest == "none":
        return warnings
    has = f"{subject} {'has' if answer.extent.rest == 'some' else 'may have'}"
    if can_read_on(answer):
        return [f"{has} unread pages; {function}(..., pages={MAX_PAGES}) reads them", *warnings]
    return [f"{has} more rows than one call gave; use its paging arguments", *warnings]


def has_errors(answer: Answer) -> bool:
    return answer.extent.has_errors or bool(reported_errors(answer.body))


def find_shortfall(answer: Answer) -> str | None:
    """Why the answer's rows cannot be taken for all that there are."""
    extent = answer.extent
    if has_errors(answer):
        return f"answered with errors ({'; '.join(list_notes(answer))})"
    if extent.is_cut:
        return f"was not read to its end ({'; '.join(answer.notes)})"
    if extent.rest == "none" and not _is_range(answer):
        return None
    has = "may have" if extent.rest == "unknown" else "has"
    why = f" ({extent.reason})" if extent.reason else ""
    return f"{has} more rows after page {answer.pages}{why}"


def find_rows(answer: Answer) -> list[Any] | None:
    """The rows of an answer in any format and envelope. None if it is no listing."""
    if (rows := rows_of(answer)) is not None:
        return rows
    data = as_data(answer)
    if (keys := find_main_rows(data.body)) is not None:
        records = value_at(data.body, keys)
        is_taken = any(isinstance(record, dict) and "key" in record for record in records.values())
        return [
            {"_key" if is_taken else "key": key}
            | (record if isinstance(record, dict) else {"value": record})
            for key, record in records.items()
        ]
    return [] if _is_empty(data.body) else None


def _is_range(answer: Answer) -> bool:
    return answer.status == HTTPStatus.PARTIAL_CONTENT and answer.pages == 1


def _is_empty(body: Any) -> bool:
    """Services spell no rows in many ways: `{}`, `{"items": null, "total": 0}`, `<items/>`."""
    if isinstance(body, dict):
        return all(_is_empty(value) for key, value in body.items() if not key.startswith("@"))
    return not body or body in ("0", "false")
