"""Evaluates a path's filter with jsonpath-ng, whose comparisons and logic follow RFC 9535.

Its tree is built from our parser's, never from text, so no value can become syntax.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice, repeat
from typing import Any, cast

from jsonpath_ng import DatumInContext, JSONPath
from jsonpath_ng.ext.filter import And, Expression, ExpressionOperator, Filter, Or

from http_tool_adapters.data.paths.syntax import NOTHING, Condition, Logic, Query
from http_tool_adapters.data.placeholders import Template, Values

_BATCH = 200  # items; the library cannot be interrupted, so it gets a few at a time
_DEEP = 30  # levels of `&&`, `||` and `!`


class ItemFilter:
    """A condition, with the values of one search. `counts_items` makes `@.length` a count."""

    def __init__(
        self,
        condition: Condition,
        root: Any,
        values: Values,
        check: Callable[[], object] | None,
        counts_items: bool,
    ) -> None:
        self.root, self.check, self.counts_items = root, check, counts_items
        self._values = values
        self._filter = Filter([self._build(condition)])

    def select(self, items: Iterable[Any]) -> Iterator[Any]:
        rest = iter(items)
        while batch := list(islice(rest, _BATCH)):
            yield from (match.value for match in self._filter.find(batch))

    def _build(self, condition: Condition, depth: int = 0) -> JSONPath:
        if isinstance(condition, Query):
            return _Operand(condition, self, is_alone=True)
        if isinstance(condition, Logic):
            terms = list(map(self._build, condition.terms, repeat(depth + 1)))
            if condition.operator == "!":
                return Expression(terms[0], "!", None)
            if depth > _DEEP:
                return _DeepJunction(terms, needs_all=condition.operator == "&&")
            return And(terms) if condition.operator == "&&" else Or(terms)
        left, operator, right = condition
        if isinstance(right, Query):
            right = _Operand(right, self)
        elif isinstance(right, Template):
            placeholder = right.only_placeholder
            right = self._values.get(placeholder.key) if placeholder else right.fill(self._values)
        return Expression(_Operand(left, self), cast(ExpressionOperator, operator), right)


class _DeepJunction(JSONPath):
    """`&&` or `||` in one stack frame. The library's three would overflow the stack."""

    def __init__(self, terms: list[JSONPath], needs_all: bool) -> None:
        self._terms, self._needs_all = terms, needs_all

    def find(self, data: Any) -> list[DatumInContext]:
        for term in self._terms:
            if bool(found := term.find(data)) != self._needs_all:
                break
        return found


class _Operand(JSONPath):
    """The value that a query names.

    The library's own steps differ from ours in `.0`, `.length` and `['*']`, and any program can
    change how they read a name, through `auto_id_field`.
    """

    def __init__(self, query: Query, owner: ItemFilter, is_alone: bool = False) -> None:
        self._query, self._owner, self._is_alone = query, owner, is_alone
        may_count = len(query.keys) > 1 or query.from_root or owner.counts_items
        self._may_count = query.ends_in_length and may_count and not query.is_counted

    def find(self, data: Any) -> list[DatumInContext]:
        item = data.value if isinstance(data, DatumInContext) else data
        holder = value = self._owner.root if self._query.from_root else item
        for key in self._query.keys:
            holder, value = value, key.read(value)
        if self._query.is_counted:
            value = self._count(value) if isinstance(value, str | list | dict) else NOTHING
        elif self._may_count and isinstance(holder, str | list):
            value = self._count(holder)
        if self._owner.check and isinstance(value, list | dict):
            self._owner.check()  # comparing two of these may be long
        return [] if value is NOTHING else [DatumInContext(value)]

    def _count(self, sized: Any) -> Any:
        """Alone, a count asks whether there is anything; a member only has to exist."""
        return NOTHING if self._is_alone and not sized else len(sized)
