"""What is shown of a value, and what the model is told about it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar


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
# Called every so often during long work, which it ends by raising.
CheckTime = Callable[[], object] | None
T = TypeVar("T")


def sparing(show: Callable[[int], T], room: int, spare: int, has_all: Callable[[T], bool]) -> T:
    """Leaves `spare` unused, unless it takes that to give up no row or member."""
    less = show(max(room - spare, 2))
    if has_all(less) or not spare:
        return less
    more = show(room)
    return more if has_all(more) else less


def position(unit: str, asked: range, count: int, total: int) -> tuple[Note, ...]:
    """Says which rows or lines are shown, unless it is all of them."""
    if count == total:
        return ()
    if not asked:
        return (Note(f"start is past the last {unit}, which is {total}"),)
    first, last = asked.start + 1, asked.start + count
    if count == 0:
        return (Note(f"No room for {unit} {first}"),)
    which = f"{unit} {first}" if count == 1 else f"{unit}s {first}-{last}"
    advice = f"start={last + 1} reads on" if count < len(asked) else ""
    return (Note(f"{which.capitalize()} of {total}", advice, "Only a part"),)


def listing(names: Sequence[str], room: int) -> str:
    """As many names as fit, and the number of the others."""
    kept = []
    for name in names:
        room -= len(name) + 2
        if room < 0:
            break
        kept.append(name)
    if len(kept) == len(names):
        return ", ".join(kept)
    return f"{', '.join(kept)} and {len(names) - len(kept)} more" if kept else str(len(names))


def counted(number: int, unit: str) -> str:
    return f"{number} {unit}" if number == 1 else f"{number} {unit}s"
