"""A view shows a value in any number of characters, with notes on what did not fit."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

from http_tool_adapters.response.budget import measure


class Note(NamedTuple):
    """A fact, and advice that is given only if the answer can be read again."""

    fact: str
    advice: str = ""
    brief: str = ""  # What must still be said where there is no room for the rest.


class Shown(NamedTuple):
    """A body that fits its room, with its notes, the most needed first."""

    body: Any
    notes: tuple[Note, ...] = ()
    total: int | None = None


# Shows a value in so many characters, which are at least 2.
View = Callable[[int], Shown]
T = TypeVar("T")


def show_sparingly(
    show: Callable[[int], T], room: int, spare: int, has_all: Callable[[T], bool]
) -> T:
    """Leaves `spare` unused, unless it takes that to give up no row or member."""
    less = show(max(room - spare, 2))
    if has_all(less) or not spare:
        return less
    more = show(room)
    return more if has_all(more) else less


def take_fitting(values: Iterable[T], room: int, gap: int = 1) -> list[T]:
    """The first values that fit as JSON, with `gap` characters after each."""
    kept = []
    for value in values:
        room -= measure(value, room) + gap
        if room < 0:
            break
        kept.append(value)
    return kept


def describe_position(
    unit: str, asked: range, count: int, total: int, advice: str = ""
) -> tuple[Note, ...]:
    """Says which rows or lines are shown, unless it is all. `advice` precedes how to read on."""
    if count == total:
        return ()
    if not asked:
        return (Note(f"start is past the last {unit}, which is {total}"),)
    first, last = asked.start + 1, asked.start + count
    if count == 0:
        return (Note(f"No room for {unit} {first}"),)
    which = f"{unit} {first}" if count == 1 else f"{unit}s {first}-{last}"
    advice = f"{advice}start={last + 1} reads on" if count < len(asked) else ""
    return (Note(f"{which.capitalize()} of {total}", advice, "Only a part"),)
