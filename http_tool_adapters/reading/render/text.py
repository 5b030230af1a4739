"""Text by numbered lines, and by characters where a line is too long."""

from collections.abc import Iterable
from typing import NamedTuple

from http_tool_adapters.data.values import counted, dump
from http_tool_adapters.reading.arguments import Reading
from http_tool_adapters.reading.query.search import offset, passage
from http_tool_adapters.reading.render.view import (
    Note,
    Shown,
    View,
    describe_position,
    take_fitting,
)
from http_tool_adapters.response.budget import fit_text

_PASSAGE = 140


class Text(NamedTuple):
    """Lines, the path of the string that they are from, and where in it they begin."""

    lines: list[str]
    path: str = "$"
    begin: int = 0

    def number(self, index: int) -> str:
        return f"{index + 1}: " + self.lines[index].removesuffix("\r")

    def rest(self, index: int, skipped: int) -> str:
        """The argument that reads a line from one of its characters on."""
        start = self.begin + sum(map(len, self.lines[:index])) + index
        end = start + len(self.lines[index].removesuffix("\r"))
        return f"select={self.path}[{start + skipped}:{end}]"


def split_lines(text: str) -> list[str]:
    """Splits at line feeds alone, so that the numbers are those of an editor."""
    return text.removesuffix("\n").split("\n") if text else []


def view_lines(text: Text, reading: Reading) -> View:
    search = reading.search or ""
    wanted = search.casefold()
    indexes = (
        [index for index, line in enumerate(text.lines) if wanted in line.casefold()]
        if search
        else range(len(text.lines))
    )
    asked = reading.span(len(indexes))
    chosen = indexes[asked.start : asked.stop]

    def write(index: int) -> str:
        if not search:
            return text.number(index)
        return f"{index + 1}: " + passage(text.lines[index].removesuffix("\r"), search, _PASSAGE)

    def show(room: int) -> Shown:
        lines = _fit_lines(map(write, chosen), room)
        if search:
            lines = lines or [fit_text(write(index), room) for index in chosen[:1]]
            where = describe_position("result", asked, len(lines), len(indexes))
            about = _describe_search(text, search, list(chosen[: len(lines)]), len(indexes))
            return Shown("\n".join(lines), (*where, *about), len(indexes))
        if chosen and not lines:
            return _cut_line(text, chosen[0], len(chosen) > 1, room)
        where = describe_position("line", asked, len(lines), len(indexes))
        return Shown("\n".join(lines), where, len(indexes))

    return show


def _cut_line(text: Text, index: int, goes_on: bool, room: int) -> Shown:
    part = fit_text(text.number(index), room)
    kept = max(len(part) - len(f"{index + 1}: …"), 0)
    advice = f"{text.rest(index, kept)} gives the rest"
    if goes_on:
        advice += f", start={index + 2} reads on"
    return Shown(part, (Note(f"Line {index + 1} is cut", advice, "Line cut"),), len(text.lines))


def _describe_search(text: Text, search: str, shown: list[int], total: int) -> tuple[Note, ...]:
    if not total:
        return (Note(f"No match in {counted(len(text.lines), 'line')}; search is plain text"),)
    for index in shown:
        if len(text.lines[index]) > _PASSAGE + 1:
            skipped = max(offset(text.lines[index], search) - _PASSAGE, 0)
            advice = f"{text.rest(index, skipped)} without search reads line {index + 1} from there"
            return (Note("Long lines are cut around their first match", advice),)
    return ()


def view_characters(text: str, path: str, asked: range) -> View:
    def show(room: int) -> Shown:
        part = text[asked.start : min(asked.stop, asked.start + room)]
        fitted = fit_text(part, room)
        if len(part) == len(asked) and fitted == part:
            return Shown(part)
        kept = fitted[:-1]
        advice = f"select={path}[{asked.start + len(kept)}:{asked.stop}] reads on"
        return Shown(kept, (Note("Cut", advice, "Cut"),))

    return show


def view_ends(text: str, path: str) -> View:
    lines = Text(split_lines(text))

    def show(room: int) -> Shown:
        total = len(lines.lines)
        body, head, tail = fit_ends(text, lines, room)
        if head:
            last = f" and {total - tail + 1}-{total}" if tail else ""
            advice = f"start={head + 1} reads on, search finds lines"
            note = Note(f"Lines 1-{head}{last} of {total}", advice, "Only a part")
            return Shown(body, (note,), total)
        kept = max(len(_fit_start(text, room)) - 1, 0)
        fact = f"Start and end of {len(text)} characters"
        return Shown(body, (Note(fact, f"select={path}[{kept}:] reads on", "Only a part"),), total)

    return show


def fit_ends(text: str, lines: Text, room: int) -> tuple[str, int, int]:
    """The start and the end, and how many whole lines each has: none if the first is too long."""
    total = len(lines.lines)
    head = _fit_lines(map(lines.number, range(total - 1)), room * 3 // 4 - len("\\n…"))
    if not head:
        start = _fit_start(text, room)
        return start + _fit_end(text[len(start) :], room - len(dump(start)) + 2), 0, 0
    left = room - len(dump("\n".join([*head, "…"])))
    tail = _fit_lines(map(lines.number, range(total - 1, len(head), -1)), left)
    ending = "".join(f"\n{line}" for line in reversed(tail)) or _fit_end(lines.lines[-1], left)
    return "\n".join([*head, "…"]) + ending, len(head), len(tail)


def _fit_start(text: str, room: int) -> str:
    return fit_text(text, max(room * 3 // 4, 2))


def _fit_end(text: str, room: int) -> str:
    return fit_text(text[: -room - 1 : -1], room)[:-1][::-1] if room > 2 else ""


def _fit_lines(lines: Iterable[str], room: int) -> list[str]:
    return take_fitting(lines, room, gap=0)  # Two quotes take the room of an escaped line feed.
