"""YAML as JSON data: keys are text, and `yes`, `on`, `007` and dates stay text, as in YAML 1.2.

The tree is built from the parser's events, which bounds nesting and alias expansion before they
cost anything. PyYAML's own composer recurses in C, where a deep file would crash the process.
"""

import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from http_tool_adapters.data.values import MAX_DEPTH
from http_tool_adapters.errors import DefinitionError

_MAX_ALIASED = 20_000_000  # characters, roughly, that aliases may add to a document
_NODE_SIZE = 8
_WORDS = {"": None, "~": None} | {
    spelling: value
    for word, value in (("null", None), ("true", True), ("false", False))
    for spelling in (word, word.title(), word.upper())
}
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,99})$")
_FLOAT = re.compile(
    r"[-+]?((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)"
    r"([eE][-+]?[0-2]?[0-9]{1,2}|[eE][-+]30[0-8]|[eE]-3[0-2][0-9])?$"
)
_STANDARD_TAG = re.compile(r"!|tag:yaml\.org,2002:\w+")
_HINTS = {
    "\t": "; indent with spaces, not tabs",
    "\xa0": "; replace no-break spaces with plain ones",
    "${": "; put text with ${...} in quotes",
}
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@dataclass(slots=True)
class _Open:
    """A list or mapping that has begun and not yet ended."""

    value: Any
    anchor: str | None = None
    size: int = _NODE_SIZE
    key: str | None = None
    inherited: list[Any] = field(default_factory=list)


class _Builder:
    """Makes the documents from the parser's events."""

    def __init__(self, unique_keys: bool) -> None:
        self.unique_keys = unique_keys
        self.stack = [_Open([])]
        self.anchors: dict[str | None, tuple[Any, int]] = {}
        self.aliased = 0

    def take(self, event: Any) -> None:
        tag = getattr(event, "tag", None)
        if tag and not _STANDARD_TAG.fullmatch(tag):
            raise DefinitionError(f"has the tag {tag}, which is not supported")
        if isinstance(event, yaml.ScalarEvent):
            top = self.stack[-1]
            is_key = top.key is None and isinstance(top.value, dict)
            is_text = is_key or (event.style and not tag) or (tag and tag.endswith(("!", ":str")))
            value = event.value if is_text else _parse_scalar(event.value)
            self._add(value, len(event.value) + _NODE_SIZE, event.anchor)
        elif isinstance(event, yaml.CollectionStartEvent):
            is_mapping = isinstance(event, yaml.MappingStartEvent)
            self.stack.append(_Open({} if is_mapping else [], event.anchor))
            if len(self.stack) > MAX_DEPTH:
                raise DefinitionError("is nested too deeply")
        elif isinstance(event, yaml.CollectionEndEvent):
            ended = self.stack.pop()
            for base in ended.inherited:
                ended.value |= {k: v for k, v in base.items() if k not in ended.value}
            self._add(ended.value, ended.size, ended.anchor)
        elif isinstance(event, yaml.AliasEvent):
            self._add(*self._expand_alias(event.anchor))

    def _expand_alias(self, anchor: str | None) -> tuple[Any, int]:
        if anchor not in self.anchors:
            raise DefinitionError("has an alias to an anchor that is unknown or that holds it")
        self.aliased += self.anchors[anchor][1]
        if self.aliased > _MAX_ALIASED:
            raise DefinitionError("is too large once its aliases are expanded")
        return self.anchors[anchor]

    def _add(self, value: Any, size: int, anchor: str | None = None) -> None:
        if anchor:
            self.anchors[anchor] = value, size
        top = self.stack[-1]
        top.size += size
        if isinstance(top.value, list):
            top.value.append(value)
        elif top.key is None:
            if isinstance(value, dict | list):
                raise DefinitionError(
                    "has a key that is not text; put text that starts with { in quotes"
                )
            top.key = str(value)
            if self.unique_keys and top.key in top.value:
                raise DefinitionError(f"has the key {top.key!r} twice in one mapping")
        else:
            bases = value if isinstance(value, list) else [value]
            if top.key == "<<" and all(isinstance(base, dict) for base in bases):
                top.inherited += bases
            else:
                top.value[top.key] = value
            top.key = None


def _parse_scalar(text: str) -> Any:
    if text in _WORDS:
        return _WORDS[text]
    if _INTEGER.match(text):
        return int(text)
    return float(text) if _FLOAT.match(text) and not text.isdecimal() else text


def parse_yaml(text: str, unique_keys: bool) -> Any:
    builder = _Builder(unique_keys)
    try:
        for event in yaml.parse(text, _Loader):
            builder.take(event)
    except DefinitionError as error:
        raise DefinitionError(f"line {getattr(event.start_mark, 'line', 0) + 1}: {error}") from None
    except yaml.MarkedYAMLError as error:
        # Not the library's whole message, which quotes the line, and so perhaps a credential.
        line = getattr(error.problem_mark, "line", 0) + 1
        source = "".join(text.split("\n")[max(line - 2, 0) : line])
        hint = next((hint for sign, hint in _HINTS.items() if sign in source), "")
        raise DefinitionError(f"line {line}: is not valid YAML ({error.problem}{hint})") from None
    except yaml.reader.ReaderError as error:
        line = text.partition(chr(error.character))[0].count("\n") + 1
        problem = "it has a control character"
        raise DefinitionError(f"line {line}: is not valid YAML ({problem})") from None
    documents = [document for document in builder.stack[0].value if document is not None]
    if len(documents) != 1:
        raise DefinitionError(
            "has several YAML documents; make them one list" if documents else "is empty"
        )
    return documents[0]


class _Dumper(yaml.SafeDumper):
    """Writes text so that it is read back as text."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        # Quoted if either version of YAML would read it as something else, or fold it.
        needs_quotes = _parse_scalar(data) is not data or re.search("[\x85\u2028\u2029]", data)
        style = '"' if needs_quotes else "|" if "\n" in data else None
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_Dumper.add_representer(str, _Dumper.represent_str)


def dump_yaml(document: Any) -> str:
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)
