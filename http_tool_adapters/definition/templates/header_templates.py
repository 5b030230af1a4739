"""Configured headers, and the rules for what a header may hold."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from http_tool_adapters.data.placeholders import Template
from http_tool_adapters.data.values import as_text
from http_tool_adapters.definition.templates.pairs import Pair, pairs_from_text
from http_tool_adapters.errors import DefinitionError

TOKEN = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+")
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
COMPUTED = frozenset({"content-length", "transfer-encoding"})


class Header(NamedTuple):
    """One configured header."""

    name: str
    value: Template


@dataclass(frozen=True, slots=True)
class Headers:
    """Cookies are kept apart, because each is escaped and left out by itself."""

    fields: tuple[Header, ...] = ()
    cookies: tuple[Pair, ...] = ()


def parse_headers(headers: Mapping[str, Any]) -> Headers:
    fields = []
    cookies: list[Pair] = []
    for name, value in headers.items():
        if value is None:
            continue
        text = as_text(value).strip()
        if name.lower() == "cookie":
            cookies += pairs_from_text(Template.parse(re.sub(r";\s*", ";", text)), ";")
        else:
            fields.append(Header(name, Template.parse(text)))
    return Headers(tuple(fields), tuple(cookies))


def check_headers(headers: Mapping[str, Any]) -> None:
    faults, seen = [], set()
    for name, value in headers.items():
        if not TOKEN.fullmatch(name):
            faults.append(f"{name.partition(':')[0]!r} is not a header name")
        elif name.lower() in COMPUTED:
            faults.append(f"{name} is worked out for each request; leave it out")
        elif name.lower() in seen:
            faults.append(f"{name} is given twice")
        elif isinstance(value, dict | list):
            faults.append(f"{name} must be text or a number")
        elif CONTROL_CHARACTER.search(as_text(value).strip()):
            faults.append(f"{name} has a line break or another control character")
        seen.add(name.lower())
    if faults:
        raise DefinitionError(*faults)


def header_value(headers: Mapping[str, Any], lower_name: str) -> str:
    return next((as_text(v) for name, v in headers.items() if name.lower() == lower_name), "")
