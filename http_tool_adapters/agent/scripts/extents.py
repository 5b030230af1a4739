"""What a script cannot see in a body: that it is only a part, or came with errors."""

from collections.abc import Sequence
from http import HTTPStatus

from http_tool_adapters.agent.pages import MAX_PAGES, can_read_on, describe_gaps
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.formats.listings import find_xml_errors
from http_tool_adapters.response.shaping import excerpt, reported_errors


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
    if answer.format == "xml" and (errors := find_xml_errors(answer.body)):
        return f"answered with errors ({excerpt(errors)})"
    if extent.is_cut:
        return f"was not read to its end ({'; '.join(answer.notes)})"
    if extent.rest == "none" and not _is_range(answer):
        return None
    has = "may have" if extent.rest == "unknown" else "has"
    why = f" ({extent.reason})" if extent.reason else ""
    return f"{has} more rows after page {answer.pages}{why}"


def _is_range(answer: Answer) -> bool:
    return answer.status == HTTPStatus.PARTIAL_CONTENT and answer.pages == 1
