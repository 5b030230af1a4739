"""Decides how a value is read (as text, as rows or as an object), and gives its view."""

from functools import partial
from typing import Any, NamedTuple

from http_tool_adapters.data.conventions import is_record
from http_tool_adapters.data.values import Keys, clip, listing, replace_at, value_at
from http_tool_adapters.effects import CheckTime
from http_tool_adapters.errors import ArgumentError
from http_tool_adapters.reading.arguments import Reading
from http_tool_adapters.reading.query.fields import pick_fields, resolve_fields
from http_tool_adapters.reading.query.picking import pick_rows
from http_tool_adapters.reading.query.search import best_match, find_elsewhere
from http_tool_adapters.reading.query.select import AS_TEXT, apply_select, locate
from http_tool_adapters.reading.render.outline import Outline, describe_cuts, outline
from http_tool_adapters.reading.render.rows import view_rows
from http_tool_adapters.reading.render.text import (
    Text,
    split_lines,
    view_characters,
    view_ends,
    view_lines,
)
from http_tool_adapters.reading.render.view import Note, Shown, View, show_sparingly
from http_tool_adapters.response.base64_fields import Decoded, decode_marked, find_marked_key
from http_tool_adapters.response.budget import measure
from http_tool_adapters.response.main_list import (
    Members,
    estimate_size,
    find_lists,
    find_main_rows,
    walk_parts,
)
from http_tool_adapters.response.places import path_text

_WIDE = 100
_BRIEF_SIBLINGS = 200
_LONG_TEXT = 500


class Reader(NamedTuple):
    """One reading of one answer."""

    root: Any
    reading: Reading
    max_chars: int
    handle: str | None
    check_time: CheckTime
    has_both: bool = False  # whether the answer can be read both as lines and as rows

    def view(self) -> View:
        value, characters, notes = apply_select(self.root, self.reading.select, self.check_time)
        caveats = [Note(text, brief=clip(text, 40)) for text in notes]
        return _with_notes(self._view_of(value, characters), *caveats)

    def _view_of(self, value: Any, characters: range | None) -> View:
        if isinstance(value, str):
            return self._view_text(value, characters)
        if isinstance(value, list):
            return self._view_rows(value, ())
        if isinstance(value, dict):
            return self._view_object(value)
        return self._view_outline(value)

    def _view_object(self, value: dict[str, Any]) -> View:
        reading = self.reading
        if not (reading.sort or reading.group) and (keys := _find_main_text(value)) is not None:
            text = decode_marked(value_at(value, keys[:-1]))[keys[-1]]
            if reading.search or reading.start or reading.limit:
                return _with_notes(
                    self._view_text(text, None), self._describe_source(value, keys, text)
                )
            if reading.fields or not isinstance(text, Decoded):
                return self._view_outline(value)
            view = self._view_outline(replace_at(value, keys, text))
            return _with_notes(view, self._describe_decoded(text))
        if (keys := find_main_rows(value)) is not None:
            return self._view_fields(value, keys)
        if reading.search or reading.start or (reading.picks_rows and len(value) > _WIDE):
            return _with_notes(
                self._view_rows(value, ()), Note("The rows are the object's members")
            )
        return self._view_outline(value)

    def _describe_source(self, value: dict[str, Any], keys: Keys, text: str) -> Note:
        """Says which string the lines are from, and where else the search matches."""
        fact, search = f"Read from {self._path(text)}", self.reading.search
        name = best_match(replace_at(value, keys, ""), search)[0] if search else ""
        return Note(f"{fact} only, though {clip(name, 60)} matches too" if name else fact)

    def _view_fields(self, value: dict[str, Any], keys: Keys) -> View:
        """Fields may be those of the object around the rows; a record's own come first."""
        if not self.reading.fields or self.reading.picks_rows:
            return self._view_rows(value, keys)
        ways = [lambda: self._view_rows(value, keys), lambda: self._view_outline(value)]
        first, second = reversed(ways) if is_record(value) else ways
        try:
            return first()
        except ArgumentError as error:
            try:
                return second()
            except ArgumentError:
                raise error from None

    def _view_text(self, text: str, characters: range | None) -> View:
        reading = self.reading
        if isinstance(text, Decoded) and text.binary:
            note = self._describe_decoded(text)
            return lambda room: Shown(outline(str(text), room).body, (note,))
        if reading.search or reading.start or reading.limit:
            span = range(len(text)) if characters is None else characters
            lines = Text(split_lines(text[span.start : span.stop]), self._path(text), span.start)
            view = view_lines(lines, reading)
            if span.start:
                view = _with_notes(view, Note("Lines are counted from the start of the range"))
        elif characters is not None:
            view = view_characters(text, self._path(text), characters)
        else:
            ends = view_ends(text, self._path(text))
            view = _whole_or(text, lambda room: ends(max(room - self._spare, 2)))
        if reading.group or reading.sort or reading.fields:
            return _with_notes(view, Note("group, sort and fields do not apply to text"))
        return view

    def _view_rows(self, value: Any, keys: Keys) -> View:
        held = value_at(value, keys)
        rows = held if isinstance(held, list) else Members(held)
        picked = pick_rows(rows, self.reading, self.max_chars // 2, self.check_time)
        if self.reading.search and not picked.total:
            picked.notes.extend(filter(None, [find_elsewhere(value, keys, self.reading.search)]))
        view = view_rows(self.root, picked, self.reading, self.max_chars, self.has_both)
        if keys and not self.reading.group:
            view = self._among_siblings(view, value, keys)
        if self.reading.picks_rows or self.reading.fields:
            return view
        return _whole_or(value, view, len(rows) if self.reading.select else None)

    def _among_siblings(self, view: View, value: dict[str, Any], keys: Keys) -> View:
        """Totals and cursors stay where they were, around the rows."""
        siblings = replace_at(value, keys, [])
        way = measure(replace_at({}, keys, []), self.max_chars)
        asked = self.reading.picks_rows or self.reading.fields

        def show(room: int) -> Shown:
            if room < 2 * way + 100:
                only = Note(f"Only {path_text(keys)} is shown", brief="Fields cut")
                return _with_notes(view, only)(room)
            share = room // 2 if is_record(value) else room // 12
            share = min(_BRIEF_SIBLINGS, room // 4) if asked else max(share, min(room // 4, 200))
            around = outline(siblings, share)
            taken = measure(replace_at(around.body, keys, []), room) - len("[]")
            shown = view(room - taken)
            cut = Note(f"Fields beside {path_text(keys)} are cut", "select reads one", "Fields cut")
            notes = (cut,) if around.cuts else ()
            body = replace_at(around.body, keys, shown.body)
            return Shown(body, (*shown.notes, *notes), shown.total)

        return show

    def _view_outline(self, value: Any) -> View:
        fields = resolve_fields(self.reading.fields, [value])
        subject = pick_fields(value, fields)
        fit = partial(outline, subject)

        def show(room: int) -> Shown:
            body, cuts = show_sparingly(fit, room, self._spare, Outline.has_all)
            return Shown(body, describe_cuts(self.root, cuts, subject))

        decoded = [subject[name] for name in fields if isinstance(subject.get(name), Decoded)]
        notes = [self._describe_decoded(text) for text in decoded[:1]]
        if self.reading.picks_rows:
            found = (value_at(value, keys) for keys in find_lists(value))
            lists = [self._path(rows) for rows in found if rows]
            advice = f"select one of {listing(lists, 100)}" if lists else ""
            notes.append(Note("No single list here, so nothing was sorted or counted", advice))
        return _with_notes(_whole_or(decode_marked(subject), show), *notes)

    @property
    def _spare(self) -> int:
        return self.reading.spare(self.max_chars)

    def _describe_decoded(self, text: Decoded) -> Note:
        path = self._path(text)
        if not text.binary:
            return Note(f"{path} is shown decoded from base64")
        file = f'{{"answer":"{self.handle}","select":"{path}"}}'
        return Note(f"{path} is binary", f"pass it on as a file with {file}", "Binary")

    def _path(self, value: Any) -> str:
        if self.has_both and value is self.root and isinstance(value, str):
            return AS_TEXT
        return locate(self.root, value) or self.reading.select or "$"


def _find_main_text(body: Any) -> Keys | None:
    """The keys to the one string that is marked as base64, or that outweighs all the rest."""
    parts = dict(walk_parts(body))
    texts = [keys for keys, part in parts.items() if keys and isinstance(part, str)]
    marked = [keys for keys in texts if find_marked_key(value_at(body, keys[:-1])) == keys[-1]]
    if len(marked) == 1 and len(marked[0]) == 1:
        return marked[0]
    longest = max(marked or texts, key=lambda keys: len(parts[keys]), default=None)
    if longest is None or (not marked and len(parts[longest]) < _LONG_TEXT):
        return None
    if len(marked) == 1 and not any(isinstance(part, list | dict) for part in parts.values()):
        return longest
    return longest if 2 * len(parts[longest]) > sum(map(estimate_size, parts.values())) else None


def _whole_or(value: Any, view: View, total: int | None = None) -> View:
    return lambda room: Shown(value, (), total) if measure(value, room) <= room else view(room)


def _with_notes(view: View, *notes: Note) -> View:
    def show(room: int) -> Shown:
        shown = view(room)
        return shown._replace(notes=(*shown.notes, *notes))

    return show
