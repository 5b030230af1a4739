"""JSON text with placeholders, as a tree that keeps the author's spacing and number formats."""

import re
from collections import deque
from typing import NamedTuple

from pydantic_core import from_json

from http_tool_adapters.data.placeholders import PLACEHOLDER, Placeholder, Template

_TOKEN = re.compile(rf'(\s*+)("(?:[^"\\]++|\\.)*+"|{PLACEHOLDER}|[\w.+-]+|\S)')
_STRING = re.compile(r'("(?:[^"\\]++|\\.)*+")')
_BARE = re.compile(PLACEHOLDER)
_CLOSERS = {"{": "}", "[": "]"}


class Member(NamedTuple):
    """A member or an item, with the white space around it."""

    before: str
    key: Template | None  # with its quotes and colon; None in an array
    value: "Node"
    after: str

    @property
    def name(self) -> Template:
        """The key without its quotes and escapes; empty in an array."""
        source = str(self.key).rstrip()[:-1] if self.key else '""'
        return Template.parse(from_json(source))


class Container(NamedTuple):
    """An object or an array."""

    opening: str
    members: tuple[Member, ...]
    closing: str


# A Placeholder takes its value's own type. A Template is JSON text, such as a string that has some.
Node = Placeholder | Template | Container


def json_fault(source: str) -> str | None:
    """Says why the text is no JSON template. Gives None if it is one."""
    try:
        from_json(_TOKEN.sub(lambda m: m[1] + "null" if _BARE.fullmatch(m[2]) else m[0], source))
    except ValueError as error:
        return str(error)
    return None


def is_json_container(text: str) -> bool:
    """Whether the text is a JSON object or array, in which placeholders may stand."""
    return text.lstrip()[:1] in _CLOSERS and not json_fault(text)


def split_at_strings(source: str) -> tuple[Template, ...]:
    """Splits JSON, or JSON Lines, into pieces of which every second is a string.

    Any other text has no pieces.
    """
    lines = (line.removeprefix("\ufeff") for line in source.split("\n") if line.strip())
    if is_json_container(source.removeprefix("\ufeff")) or all(map(is_json_container, lines)):
        return tuple(map(Template.parse, _STRING.split(source)))
    return ()


def parse_json(source: str) -> Node:
    """Builds the tree of a text that `json_fault` has passed."""
    return _parse_node(deque(_TOKEN.findall(source.rstrip())))


def _parse_node(tokens: deque[tuple[str, str]]) -> Node:
    _, token = tokens.popleft()
    if token not in _CLOSERS:
        unquoted = Template.parse(token.removeprefix('"').removesuffix('"'))
        return unquoted.only_placeholder or Template.parse(token)
    members = []
    while tokens[0][1] != _CLOSERS[token]:
        before, key = tokens[0][0], None
        if token == "{":
            name, colon = tokens.popleft()[1], "".join(tokens.popleft())
            key = Template.parse(name + colon + tokens[0][0])
        value = _parse_node(tokens)
        after = tokens.popleft()[0] if tokens[0][1] == "," else ""
        members.append(Member(before, key, value, after))
    return Container(token, tuple(members), "".join(tokens.popleft()))
