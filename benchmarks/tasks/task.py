"""A task, and the checks of a final answer."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any, NamedTuple

Check = Callable[[Any, str], bool]  # is given the set's server, and the final answer
_NUMBER = r"\d+(?:\.\d+)*"


class Task(NamedTuple):
    """What is asked, how to tell that it was done, and how to take it back."""

    wording: str
    check: Check
    undo: Callable[[Any], None] = lambda _: None


def says(*facts: object) -> Check:
    patterns = [rf"(?<!\w){re.escape(str(fact))}(?![^\W_T]|\.\d)" for fact in facts]
    return lambda _, answer: all(re.search(pattern, answer) for pattern in patterns)


def gives_numbers(numbers: Iterable[int]) -> Check:
    """These and no others."""
    expected = set(numbers)
    return lambda _, answer: set(map(int, re.findall(r"\d+", answer))) == expected


def gives_total(total: int | Decimal) -> Check:
    """This number and no other, however it is written: 1,250.50 or 1250.5."""

    def check(_: Any, answer: str) -> bool:
        found = re.findall(r"\d+(?:\.\d+)?", _drop_separators(answer))
        return set(map(Decimal, found)) == {total}

    return check


def gives_pairs(pairs: dict[str, object]) -> Check:
    """Each name, with its own value as the next number."""

    def check(_: Any, answer: str) -> bool:
        text = _drop_separators(answer)
        found = {name: re.search(rf"{name}\D+({_NUMBER})", text) for name in pairs}
        return all(match and match[1] == str(pairs[name]) for name, match in found.items())

    return check


def _drop_separators(answer: str) -> str:
    return re.sub(r"(?<=\d),(?=\d{3}\b)", "", answer)
