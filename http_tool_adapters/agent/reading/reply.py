"""The reply: one JSON object, never longer than the budget."""

from collections.abc import Mapping, Sequence
from typing import Any

from http_tool_adapters.agent.reading.arguments import Reading, check
from http_tool_adapters.agent.reading.objects import outline
from http_tool_adapters.agent.reading.selecting import CheckTime
from http_tool_adapters.agent.reading.shown import Note, Shown
from http_tool_adapters.agent.reading.views import Reader
from http_tool_adapters.definition.values import dump
from http_tool_adapters.response.budget import fit_text

_ONLY_FETCHED = "This covers only the rows fetched."
_LEAST_BODY = 20


def reply_text(
    status: int,
    body: Any,
    reading: Reading,
    max_chars: int,
    *,
    handle: str | None,
    headers: Mapping[str, str],
    notes: Sequence[str],
    more_pages: str | None,
    check_time: CheckTime = None,
) -> str:
    """`max_chars` is at least 200. Raises ArgumentError if the reading does not suit the body."""
    succeeded = 200 <= status < 300
    # A reading meant for the expected answer must not hide a failure.
    reading = reading if succeeded else Reading()
    check(reading)
    view = Reader(body, reading, max_chars, handle, check_time).view()
    start: dict[str, Any] = {"status": status}
    if headers and (not more_pages or max_chars >= 400):
        start["headers"] = outline(dict(headers), max_chars // 3 - 20).body

    def written(shown: Shown, note: str) -> str:
        end = {"total": shown.total, "answer": handle, "note": note or None}
        return dump(start | {"body": shown.body} | {k: v for k, v in end.items() if v is not None})

    def note_for(shown: Shown) -> str:
        free = max_chars - len(written(shown._replace(body=""), " "))
        own = [_sentence(note, succeeded and handle is not None) for note in shown.notes]
        partial = more_pages is not None and (shown.total is not None or any(reading))
        pages = [_ONLY_FETCHED] if partial else []
        return _joined(more_pages, own, pages, [_sentence(Note(note)) for note in notes], free)

    # The note depends on what is shown, and that on the room which the note leaves.
    shown = Shown("")
    taken = len(written(shown, note_for(shown))) - len('""')
    while True:
        if check_time:
            check_time()
        shown = view(max(max_chars - taken, 2))
        note = note_for(shown)
        needed = len(written(shown._replace(body=""), note)) - len('""')
        if needed <= taken or (not shown.notes and len(written(shown, note)) <= max_chars):
            return written(shown, note)
        taken = needed


def _sentence(note: Note, with_advice: bool = False) -> str:
    text = f"{note.fact}; {note.advice}" if with_advice and note.advice else note.fact
    return text if text.endswith((".", "?", "!")) else f"{text}."


def _joined(
    more_pages: str | None, own: list[str], pages: list[str], given: list[str], free: int
) -> str:
    """The sentences that fit, by need. Only the first of our own may take the body's half."""
    kept = [fit_text(_sentence(Note(more_pages)), free)] if more_pages else []
    pending = [(text, free - _LEAST_BODY) for text in [*own[:1], *pages]]
    pending += [(text, free * 2 // 3) for text in [*given, *own[1:]]]
    for text, limit in pending:
        left = limit - len(dump(" ".join(kept)))
        if len(dump(text)) <= left:
            kept.append(text)
        elif left > 12 and (text in given or text in own[:1]):
            kept.append(fit_text(text, left))
    ours = [text for text in kept[1 if more_pages else 0 :] if text not in pages]
    about_pages = [text for text in pages if text in kept] + kept[: 1 if more_pages else 0]
    return " ".join(ours + about_pages)
