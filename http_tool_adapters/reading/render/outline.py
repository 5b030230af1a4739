"""The overview of an object: its keys and small values, and an equal share for each large one."""

from itertools import islice
from typing import Any, NamedTuple

from http_tool_adapters.data.conventions import is_link, is_summary
from http_tool_adapters.data.values import counted, dump
from http_tool_adapters.reading.query.select import locate
from http_tool_adapters.reading.render.overview import Overview
from http_tool_adapters.reading.render.table import cell, is_word, size_of
from http_tool_adapters.reading.render.text import Text, fit_ends, split_lines
from http_tool_adapters.reading.render.view import Note
from http_tool_adapters.response.base64_fields import decode_marked
from http_tool_adapters.response.budget import fit_text, measure
from http_tool_adapters.response.main_list import Members, is_map

_MAX_DEPTH = 12
# With less room than this, a list or an object gives only its name or its size.
_LEAST_ROOM = 80
_LEAST_VALUE = 24
_CUTS_NAMED = 3


class Cut(NamedTuple):
    """A value of the answer that is not shown whole, and how large it is."""

    value: Any
    size: str
    is_part: bool = False  # whether rows or members are missing, and not just shortened


class Outline(NamedTuple):
    """A value within its room, and what was cut to get it there."""

    body: Any
    cuts: tuple[Cut, ...] = ()

    def has_all(self) -> bool:
        return not any(cut.is_part for cut in self.cuts)


def outline(value: Any, room: int, depth: int = 0) -> Outline:
    """The body takes at most `room` characters, for any room of 2 or more."""
    readable = decode_marked(value)
    if measure(readable, room) <= room:
        return Outline(readable)
    if not isinstance(value, list | dict):
        return _text(value, room)
    cuts = (Cut(value, size_of(value)[1:]),)
    if depth and (room < _LEAST_ROOM or depth > _MAX_DEPTH):
        brief = cell(value, room // 2)
        return Outline(
            brief if measure(brief, room) <= room else fit_text(size_of(value), room), cuts
        )
    if isinstance(value, dict) and not is_map(value):
        return _object(value, readable, room, depth)
    if isinstance(value, list) and len(value) == 1 and room > 4:
        only = outline(value[0], room - 2, depth + 1)
        return Outline([only.body], only.cuts)
    rows = list(islice(value if isinstance(value, list) else Members(value), room // 2))
    listed = Overview(rows).show(room)
    if listed.rows < len(value):
        cuts = (Cut(value, f"first {listed.rows} of {len(value)} items", is_part=True),)
    return Outline(listed.body, cuts)


def _text(value: Any, room: int) -> Outline:
    text = value if isinstance(value, str) else dump(value)
    lines = split_lines(text)
    size = counted(len(lines), "line") if len(lines) > 1 else counted(len(text), "character")
    body = fit_ends(text, Text(lines), room)[0] if room > 5 * _LEAST_ROOM else fit_text(text, room)
    return Outline(body, (Cut(value, size),))


def _object(original: Any, members: dict[str, Any], room: int, depth: int) -> Outline:
    sizes, left = _admit_members(members, room, links=not depth)
    fitted = {}
    # Smallest first: what one leaves of its share goes to the larger ones.
    for done, key in enumerate(sorted(sizes, key=sizes.__getitem__)):
        share = _least(key, members[key], sizes[key]) + left // (len(sizes) - done)
        fitted[key] = outline(members[key], max(share, 2), depth + 1)
        left -= measure(fitted[key].body, share) - _least(key, members[key], sizes[key])
    cuts = [cut for part in reversed(fitted.values()) for cut in part.cuts]
    if len(fitted) < len(members):
        cuts.insert(0, Cut(original, f"{len(fitted)} of {len(members)} fields", is_part=True))
    return Outline({key: fitted[key].body for key in members if key in fitted}, tuple(cuts))


def _least(key: str, value: Any, size: int) -> int:
    """The room without which a member is of no use."""
    whole = is_word(value) or (size <= 60 and isinstance(value, str) and is_summary(key))
    return max(size if whole else min(size, _LEAST_VALUE), 2)


def _admit_members(members: dict[str, Any], room: int, links: bool) -> tuple[dict[str, int], int]:
    """The sizes of the members to keep, and the room left once each has its least."""
    # No more than this many could fit. Totals and cursors often come last.
    keys = dict.fromkeys([*islice(members, room // 5), *islice(reversed(members), 8)])
    cap = room if len(keys) < 100 else 10 * _LEAST_ROOM
    sizes = {key: measure(members[key], cap) for key in keys}
    admitted, left = {}, room - 1
    for key in sorted(keys, key=lambda key: (not is_summary(key), is_link(key, members[key]))):
        need = measure(key, left) + 2 + _least(key, members[key], sizes[key])
        if need <= left and (links or is_summary(key) or not is_link(key, members[key])):
            admitted[key] = sizes[key]
            left -= need
    return admitted, left


def describe_cuts(root: Any, cuts: tuple[Cut, ...], subject: Any = None) -> tuple[Note, ...]:
    """Names the first cuts by their paths. The `subject` is what the model has selected."""
    notes = [
        Note(f"Shows {cut.size}", "name some in fields, or list all with start=1", "Fields cut")
        for cut in cuts
        if cut.value is subject and isinstance(subject, dict)
    ]
    inner = [cut for cut in cuts if cut.value is not subject or not notes]
    found = [(locate(root, cut.value), cut.size) for cut in inner[:_CUTS_NAMED]]
    named = [(path, size) for path, size in found if path]
    if named:
        names = ", ".join(f"{path} ({size})" for path, size in named)
        others = f" and {len(inner) - len(named)} more" if len(inner) > len(named) else ""
        notes.append(
            Note(f"Cut: {names}{others}", f"select={named[0][0]} reads that part", "Cut to fit")
        )
    elif inner:
        notes.append(Note("Cut to fit", "ask for fewer fields", "Cut to fit"))
    return tuple(notes)
