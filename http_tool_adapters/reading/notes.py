"""Joins what the model is told into one note, within the room that there is for it."""

from collections.abc import Sequence

from http_tool_adapters.data.values import dump
from http_tool_adapters.reading.shown import Note
from http_tool_adapters.response.budget import fit_text

_ONLY_FETCHED = ("This covers only the rows fetched.", "Fetched rows only.")
_CUT = "Cut."
_LEAST_BODY = 20
_SHORT_SENTENCE = 100


def note_text(
    own: Sequence[Note], given: Sequence[str], more_pages: str | None, counts: bool, free: int
) -> str:
    """The sentences that fit in `free` characters, admitted by need.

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
