"""The headers that -H sets or removes, and those that other flags imply."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from http_tool_adapters.data.media import JSON
from http_tool_adapters.data.placeholders import Template
from http_tool_adapters.definition.templates.credentials import names_a_credential
from http_tool_adapters.definition.templates.header_templates import COMPUTED
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.sources.curl.flags import Flags, reads_a_file

# The executor sets these, to what it can read and to keep connections open.
_MANAGED = COMPUTED | {"accept-encoding", "connection"}
# API docs often put one in single quotes. No shell would expand it, but it is never the key itself.
_QUOTED_VARIABLE = re.compile(r"(?<!\S)\$(?:([A-Z][A-Z_0-9]*)|\{([A-Z][A-Z_0-9]*)\})$")


class CurlHeaders(NamedTuple):
    """What a command says about headers."""

    sent: dict[str, str]
    removed: frozenset[str]  # in lower case


def read_headers(flags: Flags, body_type: str) -> CurlHeaders:
    fields: dict[str, tuple[str, list[str]]] = {}
    removed = set()
    for name, value in map(_header, _lines(flags)):
        if value is None:
            removed.add(name.lower())
        elif name.lower() not in _MANAGED:
            fields.setdefault(name.lower(), (name, []))[1].append(value)
    if flags.last("user-agent") == "":
        removed.add("user-agent")
    removed -= fields.keys()
    for name, value in _implied(flags, body_type).items():
        # Even if it is not sent, the Content-Type says how values are escaped.
        if value and (name.lower() not in removed or name == "Content-Type"):
            fields.setdefault(name.lower(), (name, [value.strip()]))
    if "range" in fields:
        removed.add("accept-encoding")  # a slice of a compressed answer cannot be read
    sent = {
        name: ("; " if key == "cookie" else ", ").join(values)
        for key, (name, values) in fields.items()
    }
    return CurlHeaders(sent, frozenset(removed))


def _lines(flags: Flags) -> Iterator[str]:
    for value in flags.values("header"):
        if value.startswith("@"):
            yield from filter(str.strip, flags.read("header", value[1:]).split("\n"))
        elif value:
            yield value


def _header(line: str) -> tuple[str, str | None]:
    """To curl, "Name:" means to send none, and "Name;" to send it empty."""
    name, colon, value = (part.strip() for part in line.partition(":"))
    if colon:
        return name, (_with_variable(value) if names_a_credential(name) else value) or None
    if not name.endswith(";"):
        raise DefinitionError('-H/--header must be "Name: value"')
    return name.rstrip(";"), ""


def _with_variable(value: str) -> str:
    return _QUOTED_VARIABLE.sub(lambda match: f"${{env:{match[1] or match[2]}}}", value)


def _implied(flags: Flags, body_type: str) -> dict[str, str | None]:
    """The headers that other flags give, unless -H names them."""
    return {
        "Cookie": "; ".join(map(_cookie, filter(None, flags.values("cookie")))),
        "User-Agent": flags.last("user-agent"),
        "Referer": (flags.last("referer") or "").partition(";auto")[0],
        "Range": _range(flags.last("range")),
        "Content-Type": JSON if flags.has("json") else body_type,
        "Accept": JSON if flags.has("json") else None,
    }


def _cookie(value: str) -> str:
    if "=" not in value and not Template.parse(value).only_placeholder:
        raise reads_a_file("cookie")
    return _with_variable(value.strip())


def _range(value: str | None) -> str | None:
    return value and (f"bytes={value}-" if value.isdigit() else f"bytes={value}")
