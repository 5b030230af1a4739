"""Text with placeholders: `${key}` for an argument, `${env:NAME}` and its kin for a reference.

Text is parsed once and rendered in one pass, so a value is never scanned for placeholders.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple, Self, cast

from http_tool_adapters.data.values import as_text

KEY = r"[\w.$\[\]-]+"
_INSIDE = rf'\+?(?:{KEY}|[A-Za-z]\w*:[^{{}}<>"\n]*)'
PLACEHOLDER = rf"\$(?:\{{{_INSIDE}\}}|<{_INSIDE}>)"
_SPLIT = re.compile(f"({PLACEHOLDER})")
_OPENING_DOLLAR = re.compile(r"\$(?=[{<])")
_UNCLOSED_REFERENCE = re.compile(r"\$[{<](?:env|vault|context):")
_REFERENCE = re.compile(r"(?:env|context):\S+|vault://[^/]+/.+")

Values = Mapping[str, Any]


class Placeholder(NamedTuple):
    """The place of an argument or a reference."""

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
    """A value cannot go where its placeholder is. The reason never quotes the value."""

    def __init__(self, placeholder: Placeholder, reason: str) -> None:
        self.placeholder, self.reason = placeholder, reason


class Template(NamedTuple):
    """Literal text and placeholders, in order."""

    parts: tuple[str | Placeholder, ...]
    placeholders: tuple[Placeholder, ...]

    @classmethod
    def of(cls, parts: Iterable[str | Placeholder]) -> Self:
        joined: list[str | Placeholder] = []
        for part in parts:
            if isinstance(part, str) and joined and isinstance(joined[-1], str):
                joined[-1] += part
            elif part:
                joined.append(part)
        return cls(tuple(joined), tuple([p for p in joined if isinstance(p, Placeholder)]))

    @classmethod
    def parse(cls, text: str) -> Self:
        if "$" not in text:
            return cls((text,) if text else (), ())
        pieces: list[Any] = _SPLIT.split(text)
        pieces[1::2] = map(_parse_placeholder, pieces[1::2])
        return cls.of(pieces)

    @property
    def literal(self) -> str:
        """The text around the placeholders."""
        return "".join(part for part in self.parts if isinstance(part, str))

    @property
    def only_placeholder(self) -> Placeholder | None:
        return self.placeholders[0] if self.placeholders and len(self.parts) == 1 else None

    @property
    def is_mixed(self) -> bool:
        """Whether it has a placeholder and something more."""
        return bool(self.placeholders) and len(self.parts) > 1

    @property
    def has_reference(self) -> bool:
        return any(not placeholder.is_argument for placeholder in self.placeholders)

    def split(self, separator: str) -> list["Template"]:
        pieces: list[list[str | Placeholder]] = [[]]
        for part in self.parts:
            first, *rest = part.split(separator) if isinstance(part, str) else [part]
            pieces[-1].append(first)
            pieces.extend([piece] for piece in rest)
        return [Template.of(piece) for piece in pieces]

    def partition(self, separator: str) -> tuple["Template", "Template | None"]:
        """Splits at the first separator. The second part is None if there is no separator."""
        for index, part in enumerate(self.parts):
            if isinstance(part, str) and separator in part:
                left, _, right = part.partition(separator)
                before, after = self.parts[:index], self.parts[index + 1 :]
                return Template.of([*before, left]), Template.of([right, *after])
        return self, None

    def map_literals(self, change: Callable[[str], str]) -> "Template":
        parts = [change(part) if isinstance(part, str) else part for part in self.parts]
        return Template(tuple(filter(None, parts)), self.placeholders)

    def render(self, values: Values, escape: Callable[[Placeholder, Any], str]) -> str:
        """Fills each placeholder with `escape(placeholder, value)`. A missing value is None."""
        if not self.placeholders:
            return cast(str, self.parts[0]) if self.parts else ""
        pieces = []
        for part in self.parts:
            if isinstance(part, str):
                pieces.append(part)
            else:
                value = values.get(part.key)
                pieces.append(value if isinstance(value, Shown) else escape(part, value))
        return "".join(pieces)

    def fill(self, values: Values) -> str:
        """Renders it for a place that needs no escaping."""
        return self.render(values, lambda _, value: as_text(value))

    def is_left_out(self, values: Values) -> bool:
        placeholder = self.only_placeholder
        return placeholder is not None and values.get(placeholder.key) is None

    def __str__(self) -> str:
        return "".join(as_literal(p) if isinstance(p, str) else str(p) for p in self.parts)


@lru_cache(maxsize=4096)
def _parse_placeholder(source: str) -> str | Placeholder:
    key = source[2:-1].removeprefix("+")
    if key == "$":
        return "$"
    kind, colon, _ = key.partition(":")
    return Placeholder(key, kind if colon else "argument", keeps_slashes=source[2] == "+")


def as_literal(text: str) -> str:
    """Escapes text, so that as a template it stands for itself."""
    return _OPENING_DOLLAR.sub("${$}", text) if "$" in text else text


def all_text(value: Any) -> str:
    """Joins every key and string of a JSON value by line breaks, which no placeholder spans."""
    if isinstance(value, dict):
        return "\n".join([f"{key}\n{all_text(member)}" for key, member in value.items()])
    if isinstance(value, list):
        return "\n".join(map(all_text, value))
    return value if isinstance(value, str) else ""


def map_texts(value: Any, change: Callable[[str], Any]) -> Any:
    """Copies a JSON value, with each key and string changed."""
    if isinstance(value, dict):
        return {change(key): map_texts(member, change) for key, member in value.items()}
    if isinstance(value, list):
        return [map_texts(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def placeholders_in(value: Any) -> list[Placeholder]:
    """Lists the placeholders of a text, or of every key and string in a JSON value."""
    found = map(_parse_placeholder, _SPLIT.findall(all_text(value)))
    return [placeholder for placeholder in found if isinstance(placeholder, Placeholder)]


def argument_keys(value: Any) -> dict[str, None]:
    """Gives the keys of the arguments in a text or a JSON value, as a set that keeps its order."""
    return {found.key: None for found in placeholders_in(value) if found.is_argument}


def reference_faults(source: str) -> list[str]:
    if ":" not in source:
        return []
    forms = "${env:NAME}, ${vault://name/path} or ${context:name}"
    faults = [
        f"{placeholder} is an unknown reference; write {forms}, or ${{$}} for a plain dollar sign"
        for placeholder in placeholders_in(source)
        if not placeholder.is_argument and not _REFERENCE.fullmatch(placeholder.key)
    ]
    if _UNCLOSED_REFERENCE.search(_SPLIT.sub(" ", source)):
        faults.append("a reference is not closed, or has a placeholder inside it")
    return faults
