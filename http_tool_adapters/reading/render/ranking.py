"""Ranks the fields of some rows: those that name a row, then the others by how much they say."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from http_tool_adapters.data import conventions
from http_tool_adapters.data.values import Keys
from http_tool_adapters.response.places import MISSING, column, sample

_SAMPLE = 16
_MAX_DEPTH = 4
_MAX_FIELDS = 300
_MAX_KINDS_OF_ROW = 6


class Field(NamedTuple):
    """A field, and its values in those sampled rows where it is not empty."""

    keys: Keys
    values: list[Any]
    rows: int
    foreign: bool = False  # Whether it belongs to some other thing that the row refers to.

    @property
    def depth(self) -> float:
        """How far it is from being the row's own."""
        return sum(
            0.2 if conventions.words(k)[-1] in conventions.ENVELOPES else 1 for k in self.keys[:-1]
        )

    @property
    def filled(self) -> float:
        return len(self.values) / self.rows

    @property
    def variety(self) -> float:
        """From near 0 if all values are equal, to 1 if none are."""
        return len({id(v) if isinstance(v, list) else v for v in self.values}) / len(self.values)

    @property
    def is_link(self) -> bool:
        in_links = any(conventions.is_link(key, None) for key in self.keys[:-1])
        return in_links or conventions.is_link(self.keys[-1], self.values[0])


class Names(NamedTuple):
    """The fields that tell rows apart; a list of mixed rows may need several of each."""

    identifiers: list[Keys]
    short_identifiers: list[Keys]
    labels: list[Keys]


def is_empty(value: Any) -> bool:
    return value is MISSING or value is None or (not value and isinstance(value, str | list | dict))


def survey(rows: Sequence[Any]) -> list[Field]:
    """The fields that are not objects themselves, shallowest first."""
    some = [row for row in sample(rows, _SAMPLE) if isinstance(row, dict)]
    fields: list[Field] = []
    pending: list[tuple[Keys, list[dict[str, Any]], bool]] = [((), some, False)]
    for keys, holders, foreign in pending:
        members: dict[str, list[Any]] = {}
        for holder in holders:
            for key, value in islice(holder.items(), _MAX_FIELDS // 2):
                if not is_empty(value):
                    members.setdefault(key, []).append(value)
        foreign = foreign or _is_other_thing(keys, members)
        for key, values in members.items():
            if plain := [value for value in values if not isinstance(value, dict)]:
                fields.append(Field((*keys, key), plain, len(some), foreign))
            if len(plain) < len(values) and len(keys) + 1 < _MAX_DEPTH:
                inner = [value for value in values if isinstance(value, dict)]
                pending.append(((*keys, key), inner, foreign))
        if len(fields) > _MAX_FIELDS:
            break
    return fields


def _is_other_thing(keys: Keys, members: dict[str, Any]) -> bool:
    if not keys or conventions.words(keys[-1])[-1] in conventions.ENVELOPES:
        return False
    return conventions.is_record(members)


def find_names(rows: Sequence[Any]) -> Names:
    fields = survey(rows)
    identifiers = _choose_covering(rows, fields, _identifier_cost, [])
    short = [
        field.keys
        for field in fields
        if field.keys[-1].lower() in conventions.SHORT_IDENTIFIERS and field.keys not in identifiers
        if field.depth < 1 and field.variety > 0.5 and not isinstance(field.values[0], list)
    ][:2]
    return Names(
        identifiers, short, _choose_covering(rows, fields, _label_cost, identifiers + short)
    )


def _choose_covering(
    rows: Sequence[Any],
    fields: list[Field],
    cost: Callable[[Field], float | None],
    taken: list[Keys],
) -> list[Keys]:
    """Chooses the best field, then the best for the rows that lack it, and so on."""
    chosen: list[Keys] = []
    for _ in range(_MAX_KINDS_OF_ROW):
        costs = {f.keys: c for f in fields if f.keys not in taken and (c := cost(f)) is not None}
        if not costs:
            break
        chosen.append(min(costs, key=costs.__getitem__))
        values = column(rows, chosen[-1])
        rows = [row for row, value in zip(rows, values, strict=True) if is_empty(value)]
        fields = survey(rows)
    return chosen


def _identifier_cost(field: Field) -> float | None:
    first = field.values[0]
    if type(first) not in (str, int) or len(str(first)) > 200:
        return None
    habit = conventions.preference(
        field.keys[-1], (*conventions.IDENTIFIERS, *conventions.SHORT_IDENTIFIERS)
    )
    if habit is None:
        # With no usual name, the first field that is different in every row will do.
        if field.variety < 1 or field.depth >= 1 or " " in str(first):
            return None
        habit = 4 if field.is_link else 3
    elif habit >= 1 and field.variety < 0.5:
        return None  # It identifies something else, such as an owner.
    return habit + 3 * field.depth + 3 * (1 - field.variety) + (1 - field.filled)


def _label_cost(field: Field) -> float | None:
    first = field.values[0]
    habit = conventions.preference(field.keys[-1], conventions.LABELS)
    # A title may come in pieces, as rich text does.
    is_in_pieces = isinstance(first, list) and habit is not None and habit < 1
    if not (isinstance(first, str) or is_in_pieces):
        return None
    if habit is None:
        is_prose = " " in first or not first.isascii()
        opaque = field.is_link or conventions.is_identifier(field.keys[-1]) or first[0].isdigit()
        habit = 7 if opaque else 3 if is_prose else 3.5
    elif habit >= 1 and conventions.words(field.keys[-1])[-1] in ("name", "title"):
        habit = 0.55  # As in `friendly_name`: after the plain names, before the long texts.
    distance = 1.5 * field.depth + (1.5 if field.foreign else 0)
    return habit + distance + 1.5 * (1 - field.variety) + (1 - field.filled)


def rank_by_interest(rows: Sequence[Any]) -> tuple[list[Field], list[Field]]:
    """Sorts fields by how much they say for their length, into main ones and minor ones.

    Minor are the details of other things that a row refers to, and links.
    """
    fields = survey(rows)
    holders: dict[Keys, dict[str, Any]] = {}
    for field in fields:
        holders.setdefault(field.keys[:-1], {})[field.keys[-1]] = field.values[0]
    names = {keys: conventions.naming_key(members) for keys, members in holders.items()}

    def names_its_object(field: Field) -> bool:
        return field.foreign and field.keys[-1] == names[field.keys[:-1]]

    def cost(field: Field) -> float:
        stands_in = names_its_object(field)
        depth, key = (
            (field.depth - 1, field.keys[-2]) if stands_in else (field.depth, field.keys[-1])
        )
        first = field.values[0]
        length = min(len(first), 80) if isinstance(first, str) else 8
        dull = 2 if conventions.is_identifier(key) else 0 if any(field.values) else 1
        return 1.5 * depth + length / 30 + dull - conventions.interest(key) - field.filled

    main, details, links = (list[Field]() for _ in range(3))
    for field in sorted(fields, key=cost):
        is_detail = field.foreign and (field.depth >= 2 or not names_its_object(field))
        (links if field.is_link else details if is_detail else main).append(field)
    return main, details + links


def top_names(rows: Sequence[Any]) -> Iterator[str]:
    for row in sample(rows, _SAMPLE):
        if isinstance(row, dict):
            yield from islice(row, 10 * _MAX_FIELDS)
