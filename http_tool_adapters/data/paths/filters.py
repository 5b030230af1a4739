"""Turns a path's filter into a function of one item. Values compare as RFC 9535 says."""

import operator
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from http_tool_adapters.data.paths.syntax import Comparison, Condition, Key, Logic, Query
from http_tool_adapters.data.placeholders import Template, Values

# What a place that does not exist holds. It equals only itself.
NOTHING = object()

Test = Callable[[Any], bool]
Reader = Callable[[Any], Any]

_NUMBER = (int, float)
_CONTAINER = (list, dict)
_OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Scope(NamedTuple):
    """What one search of a document needs besides the path."""

    root: Any
    values: Values
    checked: Callable[[Iterable[Any]], Iterable[Any]]  # wraps each loop that may be long
    counts_items: bool = False  # whether a bare `@.length` is the item's own length


def key_reader(key: Key) -> Reader:
    name, index = key

    def read(value: Any) -> Any:
        if isinstance(value, dict):
            return value.get(name, NOTHING)
        if index is not None and isinstance(value, list) and -len(value) <= index < len(value):
            return value[index]
        return NOTHING

    return read


def compile_filter(condition: Condition, scope: Scope) -> Test:
    if isinstance(condition, Logic):
        return _logic(condition.operator, [compile_filter(term, scope) for term in condition.terms])
    if isinstance(condition, Comparison):
        return _comparison(condition, scope)
    # Alone, a count asks whether there is anything; a member only has to exist.
    read = _reader(condition, scope, count=lambda sized: len(sized) or NOTHING)
    return lambda item: read(item) is not NOTHING


def _logic(symbol: str, tests: list[Test]) -> Test:
    if symbol == "!":
        return lambda item: not tests[0](item)
    decisive = symbol == "||"

    def test(item: Any) -> bool:
        for term in tests:
            if term(item) is decisive:
                return decisive
        return not decisive

    return test


def _reader(query: Query, scope: Scope, count: Reader = len) -> Reader:
    steps = [key_reader(key) for key in query.keys]
    if query.is_counted:
        steps.append(lambda v: count(v) if isinstance(v, str | list | dict) else NOTHING)
    elif query.ends_in_length and (len(steps) > 1 or query.from_root or scope.counts_items):
        member = steps.pop()
        steps.append(lambda v: count(v) if isinstance(v, str | list) else member(v))

    def read(value: Any) -> Any:
        for step in steps:
            value = step(value)
        return value

    if query.from_root:
        constant = read(scope.root)
        return lambda _: constant
    return steps[0] if len(steps) == 1 else read


def _comparison(comparison: Comparison, scope: Scope) -> Test:
    query, symbol, given = comparison
    left = _reader(query, scope)
    if symbol == "=~":
        return lambda item: isinstance(text := left(item), str) and bool(given.search(text))
    holds = _OPERATORS[symbol]
    # Only two numbers or two strings have an order. Other values are just equal or not.
    if_equal, if_unequal = holds(0, 0), symbol == "!="

    def compare(one: Any, other: Any) -> bool:
        if (kind := _ordered_kind(one)) and kind is _ordered_kind(other):
            return holds(one, other)
        return if_equal if _equal(one, other, scope) else if_unequal

    if isinstance(given, Query):
        right = _reader(given, scope)
        return lambda item: compare(left(item), right(item))
    if isinstance(given, Template):
        placeholder = given.only_placeholder
        given = scope.values.get(placeholder.key) if placeholder else given.fill(scope.values)
    if not (kind := _ordered_kind(given)):
        return lambda item: compare(left(item), given)

    def compare_with_ordered(item: Any) -> bool:
        value = left(item)
        is_alike = isinstance(value, kind) and value is not True and value is not False
        return holds(value, given) if is_alike else if_unequal

    return compare_with_ordered


def _ordered_kind(value: Any) -> type | tuple[type, ...] | None:
    if isinstance(value, str):
        return str
    return _NUMBER if isinstance(value, _NUMBER) and not isinstance(value, bool) else None


def _equal(one: Any, other: Any, scope: Scope) -> bool:
    """Like `==`, but true is not 1, at any depth."""
    if not isinstance(one, _CONTAINER):
        return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        pairs: Iterable[Any] = zip(one, other, strict=True)
    elif isinstance(one, dict) and isinstance(other, dict) and len(one) == len(other):
        pairs = ((value, other.get(name, NOTHING)) for name, value in one.items())
    else:
        return False
    return all(_equal(left, right, scope) for left, right in scope.checked(pairs))
