"""Decides how a value is read: as text, as rows, or as an object."""

from functools import partial
from typing import Any, NamedTuple

from http_tool_adapters.data.conventions import is_record
from http_tool_adapters.data.values import Keys, clip, replace_at, value_at
from http_tool_adapters.errors import ArgumentError
from http_tool_adapters.reading.arguments import Reading
from http_tool_adapters.reading.bulk import Members, main_text
from http_tool_adapters.reading.query.encoded import Decoded, with_decoded
from http_tool_adapters.reading.query.no_match import with_near_miss
from http_tool_adapters.reading.query.places import path_to
from http_tool_adapters.reading.query.searching import best_match
from http_tool_adapters.reading.query.selecting import selection
from http_tool_adapters.reading.render.lines import (
    Text,
    characters_view,
    ends_view,
    lines_view,
    split,
)
from http_tool_adapters.reading.render.objects import Outline, cut_notes, outline
from http_tool_adapters.reading.rows import picked, resolved, rows_view
from http_tool_adapters.reading.shown import CheckTime, Note, Shown, View, listing, sparing
from http_tool_adapters.response.budget import measure
from http_tool_adapters.response.main_list import find_main_rows
from http_tool_adapters.response.places import path_text

_WIDE = 100
_BRIEF_SIBLINGS = 200


class Reader(NamedTuple):
    """One reading of one answer."""

    root: Any
    reading: Reading
    max_chars: int
    handle: str | None
    check_time: CheckTime

    def view(self) -> View:
        value, characters = selection(self.root, self.reading.select, self.check_time)
        if isinstance(value, str):
            return self._text(value, characters)
        if isinstance(value, list):
            return self._rows(value, ())
        if isinstance(value, dict):
            return self._members(value)
        return self._object(value)

    def _members(self, value: dict[str, Any]) -> View:
        reading = self.reading
        if not reading.sort and (keys := main_text(value)) is not None:
            text = with_decoded(value_at(value, keys[:-1]))[keys[-1]]
            if reading.search or reading.start or reading.limit:
                return _noted(self._text(text, None), self._whose_lines(value, keys, text))
            if reading.fields or not isinstance(text, Decoded):
                return self._object(value)
            return _noted(self._object(replace_at(value, keys, text)), self._decoded(text))
        if (keys := find_main_rows(value)) is not None:
            return self._rows_or_own_fields(value, keys)
        if reading.search or reading.start or (reading.picks_rows and len(value) > _WIDE):
            return _noted(self._rows(value, ()), Note("The rows are the object's members"))
        return self._object(value)

    def _whose_lines(self, value: dict[str, Any], keys: Keys, text: str) -> Note:
        """Says whose lines these are, and where else the search matches."""
        fact, search = f"Read from {self._path(text)}", self.reading.search
        name = best_match(replace_at(value, keys, ""), search)[0] if search else ""
        return Note(f"{fact} only, though {clip(name, 60)} matches too" if name else fact)

    def _rows_or_own_fields(self, value: dict[str, Any], keys: Keys) -> View:
        """Fields may be those of the object around the rows; a record's own come first."""
        if not self.reading.fields or self.reading.picks_rows:
            return self._rows(value, keys)
        ways = [lambda: self._rows(value, keys), lambda: self._object(value)]
        first, second = reversed(ways) if is_record(value) else ways
        try:
            return first()
        except ArgumentError as error:
            try:
                return second()
            except ArgumentError:
                raise error from None

    def _text(self, text: str, characters: range | None) -> View:
        reading = self.reading
        if isinstance(text, Decoded) and text.binary:
            return _noted(lambda room: Shown(outline(str(text), room).body), self._decoded(text))
        if reading.search or reading.start or reading.limit:
            span = range(len(text)) if characters is None else characters
            lines = Text(split(text[span.start : span.stop]), self._path(text), span.start)
            view = lines_view(lines, reading)
            if span.start:
                view = _noted(view, Note("Lines are counted from the start of the range"))
        elif characters is not None:
            view = characters_view(text, self._path(text), characters)
        else:
            ends = ends_view(text, self._path(text))
            view = _whole_or(text, lambda room: ends(max(room - self._spare, 2)))
        if reading.sort or reading.fields:
            return _noted(view, Note("sort and fields do not apply to text"))
        return view

    def _rows(self, value: Any, keys: Keys) -> View:
        held = value_at(value, keys)
        rows = held if isinstance(held, list) else Members(held)
        view = rows_view(self.root, rows, self.reading, self.max_chars, self.check_time)
        if self.reading.search:
            view = with_near_miss(view, value, keys, self.reading.search)
        if keys:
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
                return _noted(view, Note(f"Only {path_text(keys)} is shown", "", "Fields cut"))(
                    room
                )
            share = room // 2 if is_record(value) else room // 12
            share = min(_BRIEF_SIBLINGS, room // 4) if asked else max(share, min(room // 4, 200))
            around = outline(siblings, share)
            taken = measure(replace_at(around.body, keys, []), room) - len("[]")
            shown = view(room - taken)
            cut = Note(f"Fields beside {path_text(keys)} are cut", "select reads one", "Fields cut")
            notes = (cut,) if around.cuts else ()
            return Shown(
                replace_at(around.body, keys, shown.body), (*shown.notes, *notes), shown.total
            )

        return show

    def _object(self, value: Any) -> View:
        fields = resolved(self.reading, [value])
        subject = picked(value, fields) if fields else value

        def show(room: int) -> Shown:
            body, cuts = sparing(partial(outline, subject), room, self._spare, Outline.has_all)
            return Shown(body, cut_notes(self.root, cuts, subject))

        decoded = [subject[name] for name in fields if isinstance(subject.get(name), Decoded)]
        notes = [self._decoded(text) for text in decoded[:1]]
        if self.reading.picks_rows:
            members = value.items() if isinstance(value, dict) else ()
            lists = [self._path(v) for _, v in members if v and isinstance(v, list)]
            advice = f"select one of {listing(lists, 100)}" if lists else ""
            notes.append(Note("No single list here, so nothing was sorted or counted", advice))
        return _noted(_whole_or(with_decoded(subject), show), *notes)

    @property
    def _spare(self) -> int:
        return self.reading.spare(self.max_chars)

    def _decoded(self, text: Decoded) -> Note:
        path = self._path(text)
        if not text.binary:
            return Note(f"{path} is shown decoded from base64")
        file = f'{{"answer":"{self.handle}","select":"{path}"}}'
        return Note(f"{path} is binary", f"pass it on as a file with {file}", "Binary")

    def _path(self, value: Any) -> str:
        return path_to(self.root, value) or self.reading.select or "$"


def _whole_or(value: Any, view: View, total: int | None = None) -> View:
    return lambda room: Shown(value, (), total) if measure(value, room) <= room else view(room)


def _noted(view: View, *notes: Note) -> View:
    def show(room: int) -> Shown:
        shown = view(room)
        return shown._replace(notes=(*shown.notes, *notes))

    return show
