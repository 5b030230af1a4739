"""Writes what `for_model()` gives, cutting a JSON value down to a number of characters.

Invariants: `fit(value, room)` dumps to at most `room` characters for any room of 2 or more, and
nothing is measured further than the room that it could get. Inside a value, nothing is cut down to
an empty list, object or string, which would say that the service sent none.
"""

import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

from http_tool_adapters.data.values import clip, dump
from http_tool_adapters.definition.shaping import FieldTree
from http_tool_adapters.response.answer import Pick
from http_tool_adapters.response.numbers import dump_exactly

# Members that tell a model how much there is, how to go on, or what went wrong.
_SUMMARY_WORDS = (
    b"total", b"count", b"next", b"cursor", b"more", b"pag(?:e|in)", b"error", b"message", b"meta",
)  # fmt: skip
_MAX_SUMMARY_KEYS = 24
_MAX_MEMBERS_NAMED = 3
# Deeper than this, a value that does not fit is cut as text, to keep the recursion shallow.
_MAX_DEPTH = 32
_ENDING = "…"
_Object = dict[str, Any]
_MAX_CUTS_NAMED = 3
# In a small budget, saying what is missing is worth more than the last of the body.
_ROOM_FOR_CUTS, _MIN_BODY_ROOM = 120, 30


def measure(value: Any, cap: int) -> int:
    """Gives the value's length as JSON, or some number above `cap` if it is longer."""
    size, pending, texts = 0, [value], []
    while pending and size <= cap:
        value = pending.pop()
        if isinstance(value, str):
            size += len(value) + 2
            texts.append(value)
        elif isinstance(value, dict):
            size += 1 + (4 * len(value) or 1)  # each member has two quotes, a colon and a comma
            if size <= cap:
                texts.append(names := "".join(map(str, value)))
                size += len(names)
                pending += value.values()
        elif isinstance(value, list):
            size += 1 + (len(value) or 1)
            pending += value if size <= cap else ()
        else:
            size += len(dump(value))
    if size > cap:
        return size
    joined = "".join(texts)  # whose escapes are counted in one call
    return size + len(dump(joined)) - len(joined) - 2


class Cutter:
    """Fits values, and lists what it cut, outermost first."""

    def __init__(self) -> None:
        self.cuts: list[str] = []
        self._sizes: dict[tuple[int, int], int] = {}  # by identity and cap, for further tries

    def _measure(self, value: Any, cap: int) -> int:
        if (key := (id(value), cap)) not in self._sizes:
            self._sizes[key] = measure(value, cap)
        return self._sizes[key]

    def fit(self, value: Any, room: int, path: tuple[str, ...] = ()) -> Any:
        if measure(value, room) <= room:
            return value
        position = len(self.cuts)
        fitted: Any
        if isinstance(value, list) and len(path) < _MAX_DEPTH:
            fitted = self._fit_list(value, room, path)
            cut = f"first {len(fitted)} of {len(value)}" if len(fitted) < len(value) else ""
        elif isinstance(value, dict) and len(path) < _MAX_DEPTH:
            fitted, cut = self._fit_object(value, room, path)
        else:
            text = value if isinstance(value, str) else dump_exactly(value)
            fitted = fit_text(text, room)
            cut = f"first {max(len(fitted) - len(_ENDING), 0)} of {len(text)} characters"
        if cut:
            place = clip("".join(path).removeprefix("."), 80) or "body"
            self.cuts.insert(position, f"{place}: {cut}")
        return fitted

    def _fit_part(self, value: Any, room: int, path: tuple[str, ...]) -> Any:
        """Gives what fits of a value that is too long. The caller leaves out an empty part."""
        position = len(self.cuts)
        part = self.fit(value, room, path)
        if not part:
            del self.cuts[position:]
        return part

    def _fit_list(self, items: list[Any], room: int, path: tuple[str, ...]) -> list[Any]:
        kept: list[Any] = []
        left = room - 1  # each item pays for the comma or bracket after it
        for item in items:
            size = measure(item, left) + 1
            if size > left:
                # Whole items are easier to use, so one is cut only if much room would go unused.
                is_worth_cutting = left > max(room // 4, 8) and isinstance(item, str | list | dict)
                step = f"[{len(kept)}]"
                if is_worth_cutting and (part := self._fit_part(item, left - 1, (*path, step))):
                    kept.append(part)
                break
            kept.append(item)
            left -= size
        return kept

    def _fit_object(
        self, members: _Object, room: int, path: tuple[str, ...]
    ) -> tuple[_Object, str]:
        """Gives the members that fit, and what to say of the others."""
        summary = _find_summary_keys(members)[:_MAX_SUMMARY_KEYS]
        # No more than this many could fit. Small members at the very end are often metadata too.
        candidates = [*summary, *islice(members, room // 4 + 1), *islice(reversed(members), 8)]
        small = min(_least_useful(room) - 1, 200)
        rough = {key: self._measure(members[key], small) for key in candidates}
        order = sorted(rough, key=lambda key: (rough[key] > small, key not in summary))
        keys, left = _admit(members, {key: rough[key] for key in order}, room)
        sizes = _measure_for_sharing(members, keys, left)
        fitted = {}
        # Smallest first, each up to an equal share: what one leaves goes to the larger ones.
        for done, key in enumerate(sorted(keys, key=sizes.__getitem__)):
            share = left // (len(keys) - done)
            if (size := measure(members[key], share)) <= share:
                fitted[key] = members[key]
                left -= size
            elif part := self._fit_part(members[key], share, (*path, f".{key}")):
                fitted[key] = part
                left -= measure(part, share)
            else:
                left += measure(key, room) + 2
        missing = [key for key in dict.fromkeys(candidates) if key not in fitted]
        kept = {key: fitted[key] for key in members if key in fitted}
        return kept, _describe_left_out(members, len(kept), missing)


def _measure_for_sharing(members: _Object, keys: list[str], room: int) -> dict[str, int]:
    """Measures each member only as far as its share could reach, however many there are."""
    sizes, cap = dict.fromkeys(keys, 0), -1
    while keys and room // len(keys) > cap:
        cap = 2 * room // len(keys)
        sizes |= {key: min(measure(members[key], cap), cap + 1) for key in keys}
        room -= sum(sizes[key] for key in keys if sizes[key] <= cap)
        keys = [key for key in keys if sizes[key] > cap]
    return sizes


def _describe_left_out(members: _Object, kept: int, missing: list[str]) -> str:
    if kept == len(members):
        return ""

    def rank(key: str) -> tuple[bool, bool, bool]:
        value = members[key]
        return not value, "error" not in key.lower(), not isinstance(value, list)

    named = sorted(missing, key=rank)[:_MAX_MEMBERS_NAMED]
    names = ", ".join(clip(key, 40) for key in named)
    if kept + len(named) == len(members):
        return f"left out {names}"
    return f"left out {names}… ({len(members) - kept} of {len(members)} members)"


def _least_useful(room: int) -> int:
    """Gives the length below which a part of a member's value is not worth showing."""
    return max(room // 20, min(40, room // 3), 2)


def _admit(members: _Object, least_sizes: dict[str, int], room: int) -> tuple[list[str], int]:
    """Gives the first keys that have room, and the room that is left for their values."""
    floor = _least_useful(room)
    keys, for_values, left = [], room - 1, room - 1
    for key, least in least_sizes.items():
        if len(key) + min(least, floor) > left:
            continue
        overhead = measure(key, left) + 2  # the colon, and the comma or brace
        need = min(measure(members[key], min(floor, left)), floor)
        if overhead + need <= left:
            keys.append(key)
            left -= overhead + need
            for_values -= overhead
    return keys, for_values


def _find_summary_keys(members: _Object) -> list[str]:
    """Finds summary keys, shortest first. There may be a million, so one text is searched."""
    text = "\0".join(["", *members, ""])
    folded = text.encode("ascii", "replace").lower()  # which keeps every position
    found = {
        text[text.rfind("\0", 0, match.start()) + 1 : text.find("\0", match.end())]
        for word in _SUMMARY_WORDS
        for match in re.finditer(word, folded)
    }
    return sorted(found & members.keys(), key=lambda key: (len(key), key))


def fit_text(text: str, room: int) -> str:
    """Cuts the text so that it takes at most `room`, with its quotes, escapes and ending."""
    if len(text) <= room and len(dump(text)) <= room:
        return text
    lengths = range(1, min(len(text), room) + 1)
    kept = bisect_right(lengths, room, key=lambda length: len(dump(text[:length] + _ENDING)))
    return text[:kept] + _ENDING if kept else ""


class ViewSettings(NamedTuple):
    """A tool's settings for the model's view of its results."""

    budget: int | None = None
    headers: tuple[str, ...] = ()
    offers_select: bool = False  # never after a write, which a second call would repeat
    picked_by: tuple[Pick, ...] = ()  # as in the answer
    # A notebook needs these to read a text as data, and to offer options that replace the tool's.
    format: str = ""  # as in the answer
    path: str = ""  # the tool's response_path
    fields: FieldTree | None = None  # its response_fields


def model_text(
    status: int,
    headers: dict[str, str] | None,
    body: Any,
    note: str | None,
    view: ViewSettings,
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
    """Checks the top levels, which spares writing out most bodies that are far too long."""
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
    cutter = Cutter()
    while True:
        cutter.cuts.clear()
        fitted = cutter.fit(body, room)
        text = _write_note(note, cutter.cuts + header_cutter.cuts, offers_select, note_room)
        if measure(fitted, free) + len(dump(text)) <= free:
            return frame | {"body": fitted, "note": text}
        room = min(room - 1, free - len(dump(text)))


def _write_note(note: str | None, cuts: list[str], offers_select: bool, room: int) -> str:
    named = cuts[:_MAX_CUTS_NAMED]
    if len(cuts) > len(named):
        named.append(f"and {len(cuts) - len(named)} more")
    about_cuts = ", ".join(named)
    if cuts and offers_select:
        about_cuts += "; use select to get the rest"
    # The news that something was cut must itself survive.
    own = fit_text(note or "", max(room // 2, room - len(dump(about_cuts))))
    return fit_text("; ".join(filter(None, [own, about_cuts])), room)
