"""The reply: one JSON object, never longer than the budget."""

from collections.abc import Mapping, Sequence
from typing import Any

from http_tool_adapters.reading.arguments import Reading, check
from http_tool_adapters.reading.notes import note_text
from http_tool_adapters.reading.render.objects import outline
from http_tool_adapters.reading.shown import CheckTime, Shown
from http_tool_adapters.reading.views import Reader
from http_tool_adapters.response.numbers import dump_exactly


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
    check(reading)
    view = Reader(body, reading, max_chars, handle, check_time).view()
    start: dict[str, Any] = {"status": status}
    if headers and (not more_pages or max_chars >= 400):
        start["headers"] = outline(dict(headers), max_chars // 3 - 20).body

    def written(shown: Shown, note: str) -> str:
        end = {"total": shown.total, "answer": handle, "note": note or None}
        return dump_exactly(
            start | {"body": shown.body} | {k: v for k, v in end.items() if v is not None}
        )

    def note_for(shown: Shown) -> str:
        free = max_chars - len(written(shown._replace(body=""), " "))
        readable = handle is not None
        own = [note if readable else note._replace(advice="") for note in shown.notes]
        counts = shown.total is not None or bool(reading.select)
        return note_text(own, notes, more_pages, counts, free)

    # The note depends on what is shown, and that on the room which the note leaves.
    shown = Shown("")
    taken = len(written(shown, note_for(shown))) - len('""')
    while True:
        if check_time:
            check_time()
        shown = view(max(max_chars - taken, 2))
        note = note_for(shown)
        needed = len(written(shown._replace(body=""), note)) - len('""')
        text = written(shown, note)
        if needed <= taken and (len(text) <= max_chars or taken >= max_chars):
            return text
        # Exact numbers can be longer than the floats by which the body was measured.
        taken = max(needed, taken + len(text) - max_chars) if needed <= taken else needed
