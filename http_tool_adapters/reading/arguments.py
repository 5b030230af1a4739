"""The arguments with which a model reads an answer."""

from typing import NamedTuple

from http_tool_adapters.errors import ArgumentError
from http_tool_adapters.response.shaping import parse_model_path

_MAX_FIELDS = 100
_MAX_LENGTH = 1000
_TIGHT = 2000  # characters; a smaller budget has none to spare


class Reading(NamedTuple):
    """What to show of an answer, applied in this order; None is an argument left out."""

    select: str | None = None
    search: str | None = None
    group: str | None = None
    sort: str | None = None
    start: int | None = None
    limit: int | None = None
    fields: tuple[str, ...] | None = None

    @property
    def picks_rows(self) -> bool:
        return bool(self.search or self.group or self.sort or self.start or self.limit)

    @property
    def needs_rows(self) -> bool:
        """Whether it asks for more than can be done with lines of text."""
        return bool(self.select or self.group or self.sort or self.fields)

    @property
    def is_question(self) -> bool:
        return bool(self.search or self.sort or self.limit)

    def spare(self, max_chars: int) -> int:
        """What an overview leaves unused, since every later turn and checkpoint repeats it."""
        return max_chars // 6 if self == Reading() and max_chars >= _TIGHT else 0

    def span(self, total: int) -> range:
        """The positions, from 0, that `start` and `limit` ask for."""
        start = self.start or 1
        first = start - 1 if start > 0 else max(total + start, 0)
        return range(total)[first : first + (self.limit or total)]


def check_reading(reading: Reading) -> None:
    """Raises ArgumentError for what is wrong whatever the answer."""
    fields = reading.fields or ()
    if len(fields) > _MAX_FIELDS:
        raise ArgumentError(f'fields: at most {_MAX_FIELDS} names; ["*"] gives all')
    for name in ("select", "search", "group", "sort"):
        _check_text(name, getattr(reading, name) or "")
    for field in fields:
        _check_text("fields", field)
        if not field.strip():
            raise ArgumentError('fields: a name is empty; write names such as "user.login"')
    if reading.select:
        parse_model_path(reading.select)
    if reading.sort and not reading.sort.strip("+- "):
        raise ArgumentError('sort: name a field, as in "size", or "-size" for largest first')
    if reading.group and not reading.group.strip():
        raise ArgumentError('group: name a field, as in "state", or "*" for all rows together')
    if reading.limit and reading.limit < 0:
        raise ArgumentError("limit: must be 1 or more; for the last 5, use start=-5")


def _check_text(name: str, text: str) -> None:
    if len(text) > _MAX_LENGTH:
        raise ArgumentError(f"{name}: at most {_MAX_LENGTH} characters")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise ArgumentError(f"{name}: must be valid Unicode") from None
