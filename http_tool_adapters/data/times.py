"""Reads dates and times from text, in the one spelling that a whole column shares."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import partial
from typing import Any

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_PART = rf"([0-9]{{1,4}}|(?:{'|'.join(_MONTHS)})[a-z]{{0,6}})(?:st|nd|rd|th)?"
_DATE = re.compile(rf"(?:[a-z]{{3,9}}, )?{_PART}([-./ ]) ?{_PART}[.,]?\2 ?{_PART}\b", re.I)
_CLOCK = re.compile(
    r"(?:[ ,:]+([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}(?:\.[0-9]+)?))? ?([ap]m)?"
    r" ?(?:z|utc|gmt|([-+][0-9]{2}:?[0-9]{2}))?)?",
    re.I,
)
_ISO = re.compile("[0-9]{4}-[0-9]{2}-[0-9]{2}")
_YEAR_FIRST = re.compile("[0-9]{4}[-./][0-9]{2}[-./][0-9]{2}")
_ZONE = re.compile(r"(?<=:[0-9]{2})(?:\.[0-9]+)? ?(Z|[-+][0-9:]{2,5})$")
_YEAR = re.compile("(?:19|2[01])[0-9]{2}")


def is_date(text: str) -> bool:
    """Whether a text starts with what looks like a date, and not like a version."""
    date = _DATE.match(text)
    return bool(_ISO.match(text) or (date and (date[2] in "/ " or _YEAR.search(date[0]))))


def compare_as_text(given: str, values: list[Any], is_ordering: bool) -> bool:
    """Whether comparing these dates with the given one as text is the same as by their moments."""
    dates = [given, *(value for value in values if type(value) is str and is_date(value))]
    zones = {zone[1] if (zone := _ZONE.search(date)) else "" for date in dates}
    if len(zones - {""}) > 1:
        return False
    return not is_ordering or all(map(_YEAR_FIRST.match, dates))


def read_times(dates: Collection[str]) -> dict[str, float] | None:
    """Gives the moment of each valid date, in seconds. One with no zone is taken as UTC.

    Returns None if they need several spellings, or if two spellings give them different orders.
    """
    readings = []
    for read in _SPELLINGS:
        moments = {}
        for text in dates:
            with suppress(ValueError, OverflowError):
                time = read(text)
                moments[text] = (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()
        if len(moments) == len(dates) and not isinstance(read, partial):
            return moments
        readings.append(moments)
    valid = set[str]().union(*readings)
    whole = [moments for moments in readings if moments and len(moments) == len(valid)]
    orders = {tuple(sorted(moments, key=moments.__getitem__)) for moments in whole}
    return whole[0] if len(orders) == 1 else None


def _read_email_time(text: str) -> datetime:
    if not re.match(r"(\w{3}, )?[0-9]{1,2} \w{3} [0-9]{4} (?!.*[aApP][mM]\b)", text):
        raise ValueError  # The parser would make something of many other texts.
    return parsedate_to_datetime(text)


def _read_in_order(order: str, text: str) -> datetime:
    date = _DATE.match(text)
    clock = date and _CLOCK.fullmatch(text, date.end())
    if not (date and clock):
        raise ValueError
    year, month, day = (date.group(1, 3, 4)[order.index(part)] for part in "ymd")
    if len(year) < 4 or (date[2], order) == (".", "mdy"):  # Nobody puts the month first with dots.
        raise ValueError
    number = int(month) if month.isdigit() else _MONTHS.index(month[:3].lower()) + 1
    hour, minute, second, half, zone = clock.groups("")
    hours = int(hour or 0) % 12 + 12 * (half.lower() == "pm") if half else int(hour or 0)
    return datetime.fromisoformat(
        f"{year}-{number:02}-{int(day):02}T{hours:02}:{minute or '00'}:{second or '00'}{zone}"
    )


_SPELLINGS: tuple[Callable[[str], datetime], ...] = (
    datetime.fromisoformat,
    _read_email_time,
    *(partial(_read_in_order, order) for order in ("ymd", "dmy", "mdy")),
)
