"""Reads a path's text into segments. They are plain data, so a value never becomes syntax."""

import json
import re
from collections import deque
from contextlib import suppress
from typing import Any, NamedTuple

from http_tool_adapters.data.placeholders import PLACEHOLDER, Template
from http_tool_adapters.errors import DefinitionError

_STRING = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_NAME = rf"""(?:{PLACEHOLDER}|[^\s.\[\]()*?,'"`|&=<>!+~])++"""
_INDEX = r"-?\d{1,18}"
_SEGMENT = re.compile(
    rf"(?P<dots>\.{{0,2}})(?:(?P<name>{_NAME}|\*)|\[(?P<inside>(?:{_STRING}|{PLACEHOLDER}|\[[^\[\]]*]|[^\[\]])*+)])"
)
_SELECTOR = re.compile(rf"{_STRING}|{_INDEX}")
_UNION = re.compile(rf"(?:{_SELECTOR.pattern})(?:\s*,\s*(?:{_SELECTOR.pattern}))+")
_SLICE = re.compile(rf"(?:{_INDEX})?(?:\s*:\s*(?:{_INDEX})?){{1,2}}")
_QUERY = rf"[@$](?:\.{_NAME}|\[\s*(?:{_SELECTOR.pattern})\s*])*+"
_OPERAND = rf"{_QUERY}|length\(\s*{_QUERY}\s*\)"
_LITERAL = rf"{_STRING}|{PLACEHOLDER}|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null"
_FILTER_TOKEN = re.compile(
    rf"\s*(?:(?P<left>{_OPERAND})\s*(?:(?P<operator>=~|[=!<>]=|[<>=])\s*(?P<right>{_LITERAL}|{_OPERAND}))?"
    r"|(?P<logic>&&|\|\||[()!]))\s*"
)
_BAD_FILTER = (
    "a filter must compare fields with values, as in [?(@.id > 3)] or [?(length(@.tags) > 0)]"
)
_MAX_NESTING = 150

# What a place that does not exist holds.
NOTHING = object()


class Key(NamedTuple):
    """A member's name or an item's index; `.0` is either."""

    name: str | None
    index_in_list: int | None

    def read(self, holder: Any) -> Any:
        """Gives the member or the item, or NOTHING."""
        if isinstance(holder, dict):
            return holder.get(self.name, NOTHING)
        index = self.index_in_list
        if index is not None and isinstance(holder, list) and -len(holder) <= index < len(holder):
            return holder[index]
        return NOTHING


class Query(NamedTuple):
    """One place that a filter reads: `@.a.b`, or `$.a.b` from the root."""

    keys: tuple[Key, ...]
    from_root: bool
    ends_in_length: bool  # `.length`, which is a count where it cannot be a member
    is_counted: bool  # inside `length()`


class Comparison(NamedTuple):
    """A query, compared with a query, a Template, a regular expression or a JSON value."""

    left: Query
    operator: str
    right: Any


class Logic(NamedTuple):
    """Conditions joined by `&&` or `||`, or one negated by `!`."""

    operator: str
    terms: tuple["Condition", ...]


# A Query alone tests that the place exists.
Condition = Query | Comparison | Logic


class Several(NamedTuple):
    """A segment that can match several values: by keys, a slice, a filter, or all (None)."""

    selector: list[Key] | slice | Condition | None
    descends: bool


# A Template is one key, or one index where the value is a list.
Segment = Template | Several


def parse_segments(source: str, trusted: bool) -> tuple[Segment, ...]:
    text = re.sub(r"^\$(?=$|[.\[])", "", source.strip())
    segments: list[Segment] = []
    position = 0
    while position < len(text):
        match = _SEGMENT.match(text, position)
        if match is None or (match["name"] and position and not match["dots"]):
            raise DefinitionError(f"cannot read the path at {text[position : position + 20]!r}")
        if not trusted and re.search(PLACEHOLDER, match[0]):
            raise DefinitionError("a placeholder does not work here; write the value itself")
        segments.append(_parse_segment(match, trusted))
        position = match.end()
    return tuple(segments)


def as_index(text: str) -> int | None:
    return int(text) if re.fullmatch(_INDEX, text) else None


def _parse_segment(match: re.Match[str], trusted: bool) -> Segment:
    selector, descends = match["name"] or match["inside"].strip(), match["dots"] == ".."
    if selector == "*":
        return Several(None, descends)
    if not match["name"]:
        if _SLICE.fullmatch(selector):
            bounds = (int(bound) if bound.strip() else None for bound in selector.split(":"))
            return Several(slice(*bounds), descends)
        if selector.startswith("?"):
            return Several(_FilterReader(selector[1:], trusted).read(), descends)
        if _UNION.fullmatch(selector):
            return Several([_parse_key(choice) for choice in _SELECTOR.findall(selector)], descends)
        if not re.fullmatch(f"{_SELECTOR.pattern}|{PLACEHOLDER}", selector):
            raise DefinitionError(f"cannot read the path at {match[0][:20]!r}")
    if descends:
        return Several([_parse_key(selector, is_dotted=bool(match["name"]))], descends)
    return Template.parse(_unquote(selector))


class _FilterReader:
    """Reads a filter by recursive descent: `!` binds tightest, then `&&`, then `||`."""

    def __init__(self, text: str, trusted: bool) -> None:
        self.tokens: deque[str | Condition] = deque()
        position = 0
        while position < len(text):
            token = _FILTER_TOKEN.match(text, position)
            if token is None:
                raise DefinitionError(_BAD_FILTER)
            self.tokens.append(token["logic"] or _parse_test(token, trusted))
            position = token.end()

    def read(self) -> Condition:
        condition = self._read_logic("||", 0)
        if self.tokens:
            raise DefinitionError(_BAD_FILTER)
        return condition

    def _read_logic(self, operator: str, depth: int) -> Condition:
        terms: list[Condition] = []
        while not terms or self._take(operator):
            terms.append(
                self._read_logic("&&", depth) if operator == "||" else self._read_term(depth)
            )
        return Logic(operator, tuple(terms)) if len(terms) > 1 else terms[0]

    def _read_term(self, depth: int) -> Condition:
        is_negated = self._take("!")
        term = self.tokens.popleft() if self.tokens else ""
        if term == "(" and depth < _MAX_NESTING:
            term = self._read_logic("||", depth + 1)
            if not self._take(")"):
                raise DefinitionError(_BAD_FILTER)
        elif isinstance(term, str) or (is_negated and isinstance(term, Comparison)):
            raise DefinitionError(_BAD_FILTER)
        return Logic("!", (term,)) if is_negated else term

    def _take(self, symbol: str) -> bool:
        is_next = bool(self.tokens) and self.tokens[0] == symbol
        if is_next:
            self.tokens.popleft()
        return is_next


def _parse_test(token: re.Match[str], trusted: bool) -> Condition:
    left, operator, right = _parse_query(token["left"]), token["operator"], token["right"]
    if not operator:
        return left
    if operator == "=~":
        if not trusted:  # nothing can interrupt a regular expression
            raise DefinitionError(_BAD_FILTER)
        return Comparison(left, operator, _parse_pattern(right))
    if re.fullmatch(_LITERAL, right):
        value = Template.parse(_unquote(right)) if right[0] in "'\"$" else _parse_literal(right)
        return Comparison(left, operator, value)
    if right[0] == "$" and not trusted:
        raise DefinitionError(_BAD_FILTER)
    return Comparison(left, operator, _parse_query(right))


def _parse_query(text: str) -> Query:
    is_counted = text.startswith("length(")
    query = text[len("length(") : -1].strip() if is_counted else text
    keys = tuple(
        _parse_key(step["name"] or step["inside"].strip(), is_dotted=bool(step["name"]))
        for step in _SEGMENT.finditer(query, 1)
    )
    return Query(keys, query[0] == "$", text.endswith(".length"), is_counted)


def _parse_key(selector: str, is_dotted: bool = False) -> Key:
    index = as_index(selector)
    return Key(
        _refuse_placeholders(_unquote(selector)) if is_dotted or index is None else None, index
    )


def _parse_pattern(quoted: str) -> re.Pattern[str]:
    if quoted[0] in "'\"":
        with suppress(re.error):
            return re.compile(_refuse_placeholders(quoted[1:-1]))
    raise DefinitionError("=~ needs a valid regular expression in quotes")


def _refuse_placeholders(text: str) -> str:
    if re.search(PLACEHOLDER, text):
        raise DefinitionError("a placeholder can be one key, or a value to compare with")
    return text


def _unquote(selector: str) -> str:
    if selector[0] not in "'\"":
        return selector
    as_json = re.sub(r'\\.|"', lambda m: {"\\'": "'", '"': '\\"'}.get(m[0], m[0]), selector[1:-1])
    return str(_parse_literal(f'"{as_json}"'))


def _parse_literal(literal: str) -> Any:
    try:
        return json.loads(literal)
    except ValueError:
        raise DefinitionError(f"cannot read the path at {literal[:20]!r}") from None
