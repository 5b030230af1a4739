"""Writes the reply to a reading: one JSON object, never longer than the budget."""

from collections.abc import Mapping, Sequence
from typing import Any

from http_tool_adapters.data.values import dump
from http_tool_adapters.effects import CheckTime
from http_tool_adapters.reading.arguments import Reading, check_reading
from http_tool_adapters.reading.reader import Reader
from http_tool_adapters.reading.render.outline import outline
from http_tool_adapters.reading.render.view import Note, Shown
from http_tool_adapters.response.budget import fit_text
from http_tool_adapters.response.numbers import dump_exactly

_ONLY_FETCHED = ("This covers only the rows fetched.", "Fetched rows only.")
_CUT = "Cut."
_LEAST_BODY = 20
_SHORT_SENTENCE = 100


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
    has_both: bool = False,
) -> str:
    """`max_chars` is at least 200. Raises ArgumentError if the reading does not suit the body."""
    check_reading(reading)
    view = Reader(body, reading, max_chars, handle, check_time, has_both).view()
    start: dict[str, Any] = {"status": status}
    if headers and (not more_pages or max_chars >= 400):
        start["headers"] = outline(dict(headers), max_chars // 3 - 20).body

    def write(shown: Shown, note: str) -> str:
        end = {"total": shown.total, "answer": handle, "note": note or None}
        return dump_exactly(
            start | {"body": shown.body} | {k: v for k, v in end.items() if v is not None}
        )

    def note_for(shown: Shown) -> str:
        free = max_chars - len(write(shown._replace(body=""), " "))
        readable = handle is not None
        own = [note if readable else note._replace(advice="") for note in shown.notes]
        counts = shown.total is not None or bool(reading.select)
        return _join_notes(own, notes, more_pages, counts, free)

    # The note depends on what is shown, and that on the room which the note leaves.
    shown = Shown("")
    taken = len(write(shown, note_for(shown))) - len('""')
    while True:
        if check_time:
            check_time()
        shown = view(max(max_chars - taken, 2))
        note = note_for(shown)
        needed = len(write(shown._replace(body=""), note)) - len('""')
        text = write(shown, note)
        if needed <= taken and (len(text) <= max_chars or taken >= max_chars):
            return text
        # Exact numbers can be longer than the floats by which the body was measured.
        taken = max(needed, taken + len(text) - max_chars) if needed <= taken else needed


def _join_notes(
    own: Sequence[Note], given: Sequence[str], more_pages: str | None, counts: bool, free: int
) -> str:
    """Joins the sentences that fit in `free` characters, the most needed first.

    That more pages exist, and that the body is cut, is always said. `counts` is set where the
    reply could be taken for a statement about all rows.
    """
    last = [fit_text(_sentence(more_pages), free - len(_CUT) - 1)] if more_pages else []
    first: list[str] = []

    def left(limit: int) -> int:
        return limit - len(dump(" ".join(first + last))) - 1

    def fitting(limit: int, *wordings: str) -> list[str]:
        sentences = [_sentence(text) for text in wordings if text]
        return [text for text in sentences if len(dump(text)) - 2 <= left(limit)][:1]

    # Only how to read on may take most of the room: the body needs some too.
    most, fair = free - _LEAST_BODY, free * 2 // 3
    scope = _ONLY_FETCHED if more_pages and counts else ()
    for note in own[:1]:
        limit = most if len(_full(note)) < _SHORT_SENTENCE else fair
        first += fitting(limit - len(scope[-1]) - 1 if scope else limit, _full(note))
        if note.brief and not first:
            first += fitting(limit, _full(note)) or fitting(most, note.brief) or [_CUT]
    last[:0] = fitting(most, *scope) or fitting(free, *scope[1:])
    for text in given:
        if left(most) > _LEAST_BODY:
            first.append(fit_text(_sentence(text), max(left(fair), min(left(most), 60))))
    for note in own[1:]:
        first += fitting(fair, _full(note)) or fitting(most, note.brief)
    return " ".join(first + last)


def _full(note: Note) -> str:
    return _sentence(f"{note.fact}; {note.advice}" if note.advice else note.fact)


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."
