"""What the model reads: one JSON object, within the budget."""

from collections.abc import Callable
from typing import Any, NamedTuple

from http_tool_adapters.data.values import dump
from http_tool_adapters.response.answer import Pick
from http_tool_adapters.response.budget import Cutter, fit_text, measure

_MAX_CUTS_NAMED = 3
# In a small budget, saying what is missing is worth more than the last of the body.
_ROOM_FOR_CUTS, _MIN_BODY_ROOM = 120, 30


class View(NamedTuple):
    """A tool's settings for the model's view of its results."""

    budget: int | None = None
    headers: tuple[str, ...] = ()
    offers_select: bool = False  # never after a write, which a second call would repeat
    picked_by: tuple[Pick, ...] = ()  # as in the answer


def model_text(
    status: int,
    headers: dict[str, str] | None,
    body: Any,
    note: str | None,
    view: View,
    write: Callable[[Any], str] = dump,
) -> str:
    envelope: dict[str, Any] = {"status": status}
    if headers is not None:
        envelope["headers"] = headers
    envelope["body"] = body
    whole = envelope | {"note": note} if note else envelope
    if view.budget is None or _may_fit(body, view.budget):
        text = write(whole)
        if view.budget is None or len(text) <= view.budget:
            return text
    return write(_cut(envelope, note, view.budget, view.offers_select))


def _may_fit(body: Any, budget: int) -> bool:
    """A check of the top levels, which spares writing out most bodies that are far too long."""
    children = body.values() if isinstance(body, dict) and len(body) < 64 else [body]
    return all(len(child) <= budget for child in children if isinstance(child, (str, list, dict)))


def _cut(envelope: dict[str, Any], note: str | None, budget: int, offers_select: bool) -> Any:
    body, frame = envelope["body"], envelope | {"body": "", "note": ""}
    header_cutter = Cutter()
    if "headers" in frame:
        room = min(budget // 4, (budget - len(dump(frame | {"headers": {}}))) // 2)
        frame["headers"] = header_cutter.fit(frame["headers"], max(room, 2), ("headers",))
    free = budget - len(dump(frame)) + len('""') * 2  # for the body and the note
    note_room, room = max(free // 2, min(free - _MIN_BODY_ROOM, _ROOM_FOR_CUTS)), free - 2
    # The note's length depends on the cuts and they on it; each round leaves the body less room.
    while True:
        cutter = Cutter()
        fitted = cutter.fit(body, room)
        text = _note(note, cutter.cuts + header_cutter.cuts, offers_select, note_room)
        if measure(fitted, free) + len(dump(text)) <= free:
            return frame | {"body": fitted, "note": text}
        room = min(room - 1, free - len(dump(text)))


def _note(note: str | None, cuts: list[str], offers_select: bool, room: int) -> str:
    named = cuts[:_MAX_CUTS_NAMED]
    if len(cuts) > len(named):
        named.append(f"and {len(cuts) - len(named)} more")
    about_cuts = ", ".join(named)
    if cuts and offers_select:
        about_cuts += "; use select to get the rest"
    # The news that something was cut must itself survive.
    own = fit_text(note or "", max(room // 2, room - len(dump(about_cuts))))
    return fit_text("; ".join(filter(None, [own, about_cuts])), room)
