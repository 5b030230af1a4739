"""The `group` argument: counts rows by a field's value, and totals other fields exactly."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Context, Decimal, Inexact, localcontext
from typing import Any

from http_tool_adapters.data.conventions import is_identifier
from http_tool_adapters.data.values import (
    NUMBER,
    ExactNumber,
    Keys,
    clip,
    counted,
    dump,
    same_number,
)
from http_tool_adapters.effects import CheckTime
from http_tool_adapters.reading.query.fields import (
    EVERY_FIELD,
    read_column,
    refuse_objects,
    resolve,
)
from http_tool_adapters.response.places import MISSING, may_have, names_in, sample

# No sum of numbers with so many places on either side of the point is rounded at this precision.
_MAX_PLACES = 400
_EXACT = Context(prec=2 * _MAX_PLACES + 20)
_WITH_COMMA = re.compile(r"\s*[-+]?[0-9][0-9. ]*,[0-9.,]+\s*")
_MAX_TOTALS = 20

Group = dict[str, Any]


def group_rows(
    found: Sequence[Any], every: Sequence[Any], by: str, names: Sequence[str], check_time: CheckTime
) -> tuple[list[Group], list[str]]:
    """Returns a row for each value, the largest first, and notes on what was left out.

    The rows that were `found` are counted. Names are looked up in `every` row.
    """
    by, notes = by.strip(), []
    fields = _resolve_totals(every, by, names)
    count = "_count" if by == "count" or "count" in fields else "count"
    if by == EVERY_FIELD:
        members: list[tuple[Group, Sequence[int]]] = [({}, range(len(found)))]
    else:
        values = read_column(found, resolve("group", by, every))
        refuse_objects("group", by, list(_flatten(values)))
        members = [({by: value}, positions) for value, positions in _split(values)]
        if empty := values.count([]):
            notes.append(f"No group has the {counted(empty, 'row')} whose {by} is an empty list")
    groups = [key | {count: len(positions)} for key, positions in members]
    for name, keys in fields.items():
        numbers, left_out = _read_numbers(read_column(found, keys), check_time)
        for group, (_, positions) in zip(groups, members, strict=True):
            group[name] = _total([number for index in positions for number in numbers[index]])
        notes += [_describe_left_out(name, left_out)] if left_out else []
    return groups, notes


def _resolve_totals(rows: Sequence[Any], by: str, names: Sequence[str]) -> dict[str, Keys]:
    if EVERY_FIELD in names:
        some = sample(rows)
        every = {name: tuple(name.split(".")) for name in names_in(some, "") if name != by}
        amounts = [
            (name, keys)
            for name, keys in every.items()
            if not is_identifier(name) and any(map(_as_decimal, read_column(some, keys)))
        ]
        return dict(amounts[:_MAX_TOTALS])
    # Models name the columns that they expect to see, and every group has these.
    own = {by} if may_have(rows, ("count",)) and rows else {by, "count"}
    return {name: resolve("fields", name, rows) for name in names if name not in own}


def _split(values: list[Any]) -> list[tuple[Any, list[int]]]:
    """Each value with the positions that have it. Equal groups stay in the order first met."""
    positions, firsts = defaultdict(list), {}
    for index, value in enumerate(values):
        for member in _flatten(value) if type(value) is list else (value,):
            key = member if type(member) in (str, int) else _identify(member)
            if key not in firsts:
                firsts[key] = None if member is MISSING else member
            positions[key].append(index)
    return sorted(((firsts[key], at) for key, at in positions.items()), key=lambda g: -len(g[1]))


def _identify(value: Any) -> Any:
    """A key by which 1.0 is 1, but true is not."""
    return value if type(value) is float else (dump(None if value is MISSING else value),)


def _flatten(values: list[Any]) -> Iterator[Any]:
    for value in values:
        yield from _flatten(value) if type(value) is list else (value,)


def _read_numbers(values: list[Any], check_time: CheckTime) -> tuple[list[Any], list[Any]]:
    """The numbers of each row, and the values that are none."""
    numbers, left_out = [], []
    for index, value in enumerate(values):
        if not index & 4095 and check_time:
            check_time()
        own = []
        for member in _flatten(value) if type(value) is list else (value,):
            if (number := _as_decimal(member)) is None:
                left_out.append(member)
            else:
                own.append(number)
        numbers.append(own)
    return numbers, left_out


def _as_decimal(value: Any) -> Decimal | None:
    text = value.strip() if type(value) is str else ""
    if isinstance(value, int | float) and not isinstance(value, bool):
        text = dump(value)  # the digits that were sent, or "null" for NaN
        if len(text) > _MAX_PLACES or not re.fullmatch(r"[-0-9.]+([eE][-+]?[0-9]{1,3})?", text):
            return None
    elif not NUMBER.fullmatch(text):
        return None
    number = Decimal(text)
    return number if len(text) + abs(number.adjusted()) <= _MAX_PLACES else None


def _total(numbers: list[Decimal]) -> dict[str, Any]:
    if not numbers:
        return dict.fromkeys(("sum", "min", "max", "mean"))
    with localcontext(_EXACT) as context:
        total = sum(numbers, Decimal(0))
        mean = total / len(numbers)
        if context.flags[Inexact]:  # as a third is
            mean = Decimal(repr(float(mean))) if abs(mean) < 1e15 else round(mean, 2)
        totals = {"sum": total, "min": min(numbers), "max": max(numbers), "mean": mean}
        return {name: _as_json_number(number) for name, number in totals.items()}


def _as_json_number(number: Decimal) -> int | float:
    if number == number.to_integral_value():
        return int(number)
    digits = f"{number.normalize():f}"
    return float(digits) if same_number(digits, repr(float(digits))) else ExactNumber(digits)


def _describe_left_out(name: str, values: list[Any]) -> str:
    odd = [v for v in values if v is not MISSING and v is not None and v != ""]
    causes = [f"{len(values) - len(odd)} empty"] if len(odd) < len(values) else []
    with_comma = next((v for v in odd if type(v) is str and _WITH_COMMA.fullmatch(v)), None)
    if odd:
        causes.append(f"{len(odd)} such as {clip(dump(with_comma or odd[0]), 40)}")
    if with_comma:
        causes.append("whose comma may be a decimal or a thousands separator")
    lack = "is not a number" if len(values) == 1 else "are not numbers"
    return f"{counted(len(values), 'value')} of {name} {lack}, so not totalled: {', '.join(causes)}"
