"""Paths into a JSON answer: JSONPath, or dotted like `items.0.id`.

The text is split into segments here, because jsonpath-ng cannot read every name and would take a
placeholder's value for syntax. jsonpath-ng then runs each segment that can match several values.
"""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from http_tool_adapters.definition.template import HOLE, Template, Values
from http_tool_adapters.errors import DefinitionError

_STRING = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_NAME = rf"""(?:{HOLE}|[^\s.\[\]()*?,'"`|&=<>!+~])++"""
_INDEX = r"-?\d{1,18}"
_SEGMENT = re.compile(
    rf"(?P<dots>\.{{0,2}})(?:(?P<name>{_NAME}|\*)|\[(?P<inside>(?:{_STRING}|{HOLE}|\[[^\[\]]*]|[^\[\]])*+)])"
)
_SELECTOR = re.compile(rf"{_STRING}|{_INDEX}")
_UNION = re.compile(rf"(?:{_SELECTOR.pattern})(?:\s*,\s*(?:{_SELECTOR.pattern}))+")
_SLICE = re.compile(rf"(?:{_INDEX})?(?:\s*:\s*(?:{_INDEX})?){{1,2}}")
_QUERY = rf"[@$](?:\.{_NAME}|\[\s*(?:{_SELECTOR.pattern})\s*])*+"
_LITERAL = rf"{_STRING}|{HOLE}|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null"
_FILTER_TOKEN = re.compile(
    rf"\s*(?:(?P<left>{_QUERY})\s*(?:(?P<operator>=~|[=!<>]=|[<>=])\s*(?P<right>{_LITERAL}|{_QUERY}))?"
    r"|(?P<logic>&&|\|\||[()]|!(?=\s*[@$])))\s*"
)
_BAD_FILTER = "a filter must compare fields with values, as in [?(@.id > 3)]"


class NothingFoundError(LookupError):
    pass


class _Several(NamedTuple):
    """jsonpath-ng expressions, run on {"at": the value, "root": the answer, "given": operands}."""

    expressions: tuple[Any, ...]
    operands: tuple[Any, ...] = ()
    span: slice | None = None  # set for a slice, which also cuts text


# A Template is one key, or one index where the value is a list.
_Segment = Template | _Several


@dataclass(frozen=True, slots=True)
class Path:
    source: str
    segments: tuple[_Segment, ...]

    @property
    def keys(self) -> list[Template] | None:
        """The way to the one place that the path names; None if it can match several."""
        keys = [segment for segment in self.segments if isinstance(segment, Template)]
        return keys if len(keys) == len(self.segments) else None

    def find(self, document: Any, values: Values) -> Any:
        """The value at one place, or a list of matches. Raises NothingFoundError."""
        found, several = [document], False
        for segment in self.segments:
            if isinstance(segment, Template):
                key = segment.fill(values)
                found = [child for value in found for child in _child(value, key)]
            elif several or (found and isinstance(found[0], dict | list)):
                found, several = _run(segment, found, document, values), True
            else:
                found = [t[segment.span] for t in found if segment.span and isinstance(t, str)]
        if several:
            return found
        # A key may have dots in it, as `@odata.nextLink` has.
        found = found or _child(document, self.source)
        if not found:
            raise NothingFoundError
        return found[0]

    def put(self, document: Any, value: Any, values: Values) -> None:
        """Replaces the member at the path, if it names one."""
        keys = [key.fill(values) for key in self.keys or ()]
        for *parents, last in filter(None, (keys, [self.source])):
            holders = [document]
            for key in parents:
                holders = [child for holder in holders for child in _child(holder, key)]
            if holders and isinstance(holders[0], dict) and last in holders[0]:
                holders[0][last] = value


def _child(value: Any, key: str) -> list[Any]:
    if isinstance(value, dict):
        return [value[key]] if key in value else []
    if (
        isinstance(value, list)
        and re.fullmatch(_INDEX, key)
        and -len(value) <= int(key) < len(value)
    ):
        return [value[int(key)]]
    return []


def _run(segment: _Several, found: list[Any], document: Any, values: Values) -> list[Any]:
    def operand(given: Any) -> Any:
        if not isinstance(given, Template):
            return given
        return values.get(given.only_hole.key) if given.only_hole else given.fill(values)

    operands = [operand(given) for given in segment.operands]
    return [
        match.value
        for value in found
        for expression in segment.expressions
        for match in expression.find({"at": value, "root": document, "given": operands})
    ]


def parse_path(source: str, *, trusted: bool = True) -> Path:
    """An untrusted path has no placeholders, and nothing that could take more than linear time."""
    text = re.sub(r"^\$(?=$|[.\[])", "", source.strip())
    segments: list[_Segment] = []
    position = 0
    while position < len(text):
        match = _SEGMENT.match(text, position)
        if match is None or (match["name"] and position and not match["dots"]):
            raise DefinitionError(f"cannot read the path at {text[position : position + 20]!r}")
        selector = match["name"] or match["inside"].strip()
        if not trusted and (
            match["dots"] == ".." or _UNION.fullmatch(selector) or re.search(HOLE, selector)
        ):
            raise DefinitionError(
                "only names, indexes, slices, wildcards and comparisons work here"
            )
        segments.append(_segment(match, selector, trusted))
        position = match.end()
    return Path(source, tuple(segments))


def _segment(match: re.Match[str], selector: str, trusted: bool) -> _Segment:
    start = "$.at.." if match["dots"] == ".." else "$.at"
    if selector == "*":
        return _Several((_compile(f"{start}[*]"),))
    if not match["name"] and _SLICE.fullmatch(selector):
        span = slice(*(int(bound) if bound.strip() else None for bound in selector.split(":")))
        return _Several(
            (_compile(f"{start}[{selector}]"),), span=span if span.step is None else None
        )
    if not match["name"] and selector.startswith("?"):
        condition, operands = _condition(selector[1:], trusted)
        return _Several((_compile(f"{start}[?({condition})]"),), operands)
    if not match["name"] and _UNION.fullmatch(selector):
        choices = _SELECTOR.findall(selector)
        return _Several(tuple(_compile(start + _bracket(choice)) for choice in choices))
    if not match["name"] and not re.fullmatch(f"{_SELECTOR.pattern}|{HOLE}", selector):
        raise DefinitionError(f"cannot read the path at {match[0][:20]!r}")
    if match["dots"] == "..":
        return _Several((_compile(start + _bracket(selector)),))
    return Template.parse(_unquote(selector))


def _condition(text: str, trusted: bool) -> tuple[str, tuple[Any, ...]]:
    """A filter in the part of jsonpath-ng's syntax that it evaluates rightly."""
    pieces: list[str] = []
    operands: list[Any] = []
    position = 0
    while position < len(text):
        token = _FILTER_TOKEN.match(text, position)
        if token is None or (token["operator"] == "=~" and not trusted):
            raise DefinitionError(_BAD_FILTER)
        position = token.end()
        pieces.append(token["logic"] or _query(token["left"]))
        right = token["right"]
        if token["operator"] == "=~":
            pieces.append("=~" + _pattern(right))
        elif right and re.fullmatch(_LITERAL, right):
            pieces.append(f"{token['operator']} $.given[{len(operands)}]")
            is_text = right[0] in "'\"$"
            operands.append(Template.parse(_unquote(right)) if is_text else _loads(right))
        elif right and (trusted or right[0] == "@"):
            pieces.append(f"{token['operator']} {_query(right)}")
        elif right:
            raise DefinitionError(_BAD_FILTER)
    return " ".join(pieces), tuple(operands)


def _query(query: str) -> str:
    steps = (m["name"] or m["inside"].strip() for m in _SEGMENT.finditer(query, 1))
    return ("@" if query[0] == "@" else "$.root") + "".join(map(_bracket, steps))


def _pattern(quoted: str) -> str:
    if quoted[0] in "'\"":
        with suppress(re.error):
            return _quote(re.compile(quoted[1:-1]).pattern)
    raise DefinitionError("=~ needs a valid regular expression in quotes")


def _bracket(selector: str) -> str:
    return f"[{selector if re.fullmatch(_INDEX, selector) else _quote(_unquote(selector))}]"


def _quote(name: str) -> str:
    if re.search(HOLE, name):
        raise DefinitionError("a placeholder can be one key, or a value to compare with")
    return "'" + re.sub(r"['\\]", r"\\\g<0>", name) + "'"


def _unquote(selector: str) -> str:
    if selector[0] not in "'\"":
        return selector
    as_json = re.sub(r'\\.|"', lambda m: {"\\'": "'", '"': '\\"'}.get(m[0], m[0]), selector[1:-1])
    return str(_loads(f'"{as_json}"'))


def _loads(literal: str) -> Any:
    try:
        return json.loads(literal)
    except ValueError:
        raise DefinitionError(f"cannot read the path at {literal[:20]!r}") from None


def _compile(expression: str) -> Any:
    # Imported late: most tools never need it, and it is slow to load.
    from jsonpath_ng.exceptions import JSONPathError
    from jsonpath_ng.ext.parser import parse

    try:
        return parse(expression)
    except JSONPathError:
        raise DefinitionError("cannot read the path's filter") from None
