"""What the part of a $ref after the `#` names: a JSON Pointer such as `/a/b~1c`, or an anchor."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from http_tool_adapters.errors import DefinitionError


class Fragments:
    """The parts of one document."""

    def __init__(self, document: Any) -> None:
        self._document = document

    def find(self, fragment: str) -> Any:
        """Gives the value that a fragment names, or raises LookupError."""
        fragment = unquote(fragment)
        if not fragment or fragment.startswith("/"):
            return _follow_pointer(self._document, fragment)
        first, *others = self._anchors[fragment]
        if any(other != first for other in others):
            raise DefinitionError(f"several schemas have the anchor {fragment!r}")
        return first

    @cached_property
    def _anchors(self) -> dict[str, list[Any]]:
        anchors: dict[str, list[Any]] = {}
        for node in mappings_in(self._document):
            for name in (node.get("$anchor"), node.get("$dynamicAnchor")):
                if isinstance(name, str):
                    anchors.setdefault(name, []).append(node)
        return anchors


def _follow_pointer(document: Any, pointer: str) -> Any:
    for step in pointer.split("/")[1:]:
        key = step.replace("~1", "/").replace("~0", "~")
        if isinstance(document, list) and key.isdecimal():
            document = document[int(key)]
        elif isinstance(document, Mapping):
            document = document[key]
        else:
            raise LookupError(pointer)
    return document


def mappings_in(document: Any) -> Iterator[Any]:
    """Yields every mapping inside a document once, even if YAML aliases repeat it."""
    pending, seen = [document], set()
    while pending:
        node = pending.pop()
        if isinstance(node, Mapping | list) and id(node) not in seen:
            seen.add(id(node))
            if isinstance(node, Mapping):
                yield node
            pending += node.values() if isinstance(node, Mapping) else node
