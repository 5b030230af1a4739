"""Text with holes: `${key}` for an argument, `${env:NAME}` and its kin for a reference.

Text is parsed once and rendered in one pass, so a value is never scanned for holes.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple, Self

from http_tool_adapters.definition.values import as_text

KEY = r"[\w.$\[\]-]+"
_INSIDE = rf'\+?(?:{KEY}|[A-Za-z]\w*:[^{{}}<>"\n]*)'
HOLE = rf"\$(?:\{{{_INSIDE}\}}|<{_INSIDE}>)"
_SPLIT_AT_HOLES = re.compile(f"({HOLE})")
_OPENING_DOLLAR = re.compile(r"\$(?=[{<])")
_UNCLOSED_REFERENCE = re.compile(r"\$[{<](?:env|vault|context):")
_REFERENCE = re.compile(r"(?:env|context):\S+|vault://[^/]+/.+")

Values = Mapping[str, Any]


class Hole(NamedTuple):
    key: str
    kind: str  # "argument", or a reference's prefix
    keeps_slashes: bool = False

    @property
    def is_argument(self) -> bool:
        return self.kind == "argument"

    @property
    def target(self) -> str:
        """What a reference names, after its prefix."""
        return self.key.partition(":")[2]

    def __str__(self) -> str:
        return f"${{{'+' * self.keeps_slashes}{self.key}}}"


class Shown(str):
    """Stands in for a value that must not be seen. It is neither escaped nor checked."""


MASK = Shown("***")


class UnfitValueError(Exception):
    """A value cannot go where its hole is. The reason never quotes the value."""

    def __init__(self, hole: Hole, reason: str) -> None:
        self.hole, self.reason = hole, reason


class Template(NamedTuple):
    parts: tuple[str | Hole, ...]
    holes: tuple[Hole, ...]

    @classmethod
    def of(cls, parts: Iterable[str | Hole]) -> Self:
        joined: list[str | Hole] = []
        holes = []
        for part in parts:
            if isinstance(part, Hole):
                joined.append(part)
                holes.append(part)
            elif joined and isinstance(joined[-1], str):
                joined[-1] += part
            elif part:
                joined.append(part)
        return cls(tuple(joined), tuple(holes))

    @classmethod
    def parse(cls, text: str) -> Self:
        if "$" not in text:
            return cls((text,) if text else (), ())
        pieces: list[Any] = _SPLIT_AT_HOLES.split(text)
        pieces[1::2] = map(_hole, pieces[1::2])
        return cls.of(pieces)

    @property
    def literal(self) -> str:
        """The text around the holes."""
        return "".join(part for part in self.parts if isinstance(part, str))

    @property
    def only_hole(self) -> Hole | None:
        return self.holes[0] if self.holes and len(self.parts) == 1 else None

    @property
    def has_reference(self) -> bool:
        return any(not hole.is_argument for hole in self.holes)

    def split(self, separator: str) -> list["Template"]:
        pieces: list[list[str | Hole]] = [[]]
        for part in self.parts:
            first, *rest = part.split(separator) if isinstance(part, str) else [part]
            pieces[-1].append(first)
            pieces.extend([piece] for piece in rest)
        return [Template.of(piece) for piece in pieces]

    def partition(self, separator: str) -> tuple["Template", "Template | None"]:
        """What stands before the first separator, and what after it if there is one."""
        for index, part in enumerate(self.parts):
            if isinstance(part, str) and separator in part:
                left, _, right = part.partition(separator)
                before, after = self.parts[:index], self.parts[index + 1 :]
                return Template.of([*before, left]), Template.of([right, *after])
        return self, None

    def map_literals(self, change: Callable[[str], str]) -> "Template":
        if self.parts == self.holes:
            return self
        parts = [change(part) if isinstance(part, str) else part for part in self.parts]
        return Template(tuple(filter(None, parts)), self.holes)

    def render(self, values: Values, escape: Callable[[Hole, Any], str]) -> str:
        """Fill each hole with `escape(hole, value)`; a missing value is None."""
        if not self.holes:
            return "".join(self.parts)  # type: ignore[arg-type]
        pieces = []
        for part in self.parts:
            if isinstance(part, str):
                pieces.append(part)
            else:
                value = values.get(part.key)
                pieces.append(value if isinstance(value, Shown) else escape(part, value))
        return "".join(pieces)

    def fill(self, values: Values) -> str:
        """Render for a place that needs no escaping."""
        return self.render(values, lambda _, value: as_text(value))

    def is_left_out(self, values: Values) -> bool:
        hole = self.only_hole
        return hole is not None and values.get(hole.key) is None

    def __str__(self) -> str:
        return "".join(as_literal(p) if isinstance(p, str) else str(p) for p in self.parts)


@lru_cache(maxsize=4096)
def _hole(source: str) -> str | Hole:
    key = source[2:-1].removeprefix("+")
    if key == "$":
        return "$"
    kind, colon, _ = key.partition(":")
    return Hole(key, kind if colon else "argument", keeps_slashes=source[2] == "+")


def as_literal(text: str) -> str:
    """Template source that stands for exactly this text."""
    return _OPENING_DOLLAR.sub("${$}", text) if "$" in text else text


def all_text(value: Any) -> str:
    """Every key and string of a JSON value, with line breaks between, which no hole can span."""
    if isinstance(value, dict):
        return "\n".join([f"{key}\n{all_text(member)}" for key, member in value.items()])
    if isinstance(value, list):
        return "\n".join(map(all_text, value))
    return value if isinstance(value, str) else ""


def holes_in(source: str) -> list[Hole]:
    return [hole for hole in map(_hole, _SPLIT_AT_HOLES.findall(source)) if isinstance(hole, Hole)]


def reference_faults(source: str) -> list[str]:
    if ":" not in source:
        return []
    forms = "${env:NAME}, ${vault://name/path} or ${context:name}"
    faults = [
        f"{hole} is an unknown reference; write {forms}, or ${{$}} for a plain dollar sign"
        for hole in holes_in(source)
        if not hole.is_argument and not _REFERENCE.fullmatch(hole.key)
    ]
    if _UNCLOSED_REFERENCE.search(_SPLIT_AT_HOLES.sub(" ", source)):
        faults.append("a reference is not closed, or has a placeholder inside it")
    return faults
