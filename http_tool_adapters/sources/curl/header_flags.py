"""The headers that -H sets or removes, and those that other flags imply."""

import re
from collections.abc import Iterator

from http_tool_adapters.data.media import JSON
from http_tool_adapters.data.placeholders import Template
from http_tool_adapters.definition.templates.credentials import names_a_credential
from http_tool_adapters.definition.templates.header_templates import COMPUTED
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.sources.curl.flags import Flags, refuse_file

# The executor sets these, to what it can read and to keep connections open.
_MANAGED = COMPUTED | {"accept-encoding", "connection"}
# API docs often put one in single quotes. No shell would expand it, but it is never the key itself.
_QUOTED_VARIABLE = re.compile(r"(?<!\S)\$(?:([A-Z][A-Z_0-9]*)|\{([A-Z][A-Z_0-9]*)\})$")


def read_headers(flags: Flags, body_type: str) -> tuple[dict[str, str], set[str]]:
    """Gives the headers to send, and the lower-case names of those not to be sent."""
    fields: dict[str, tuple[str, list[str]]] = {}
    removed = set()
    for name, value in map(_parse_header, _list_lines(flags)):
        if value is None:
            removed.add(name.lower())
        elif name.lower() not in _MANAGED:
            fields.setdefault(name.lower(), (name, []))[1].append(value)
    if flags.last("user-agent") == "":
        removed.add("user-agent")
    removed -= fields.keys()
    for name, value in _imply_headers(flags, body_type).items():
        # Even if it is not sent, the Content-Type says how values are escaped.
        if value and (name.lower() not in removed or name == "Content-Type"):
            fields.setdefault(name.lower(), (name, [value.strip()]))
    if "range" in fields:
        removed.add("accept-encoding")  # a slice of a compressed answer cannot be read
    sent = {
        name: ("; " if key == "cookie" else ", ").join(values)
        for key, (name, values) in fields.items()
    }
    return sent, removed


def _list_lines(flags: Flags) -> Iterator[str]:
    for value in flags.values("header"):
        if value.startswith("@"):
            yield from filter(str.strip, flags.read("header", value[1:]).split("\n"))
        elif value:
            yield value


def _parse_header(line: str) -> tuple[str, str | None]:
    """Reads a header as curl does: "Name:" sends none, and "Name;" sends it empty."""
    name, colon, value = (part.strip() for part in line.partition(":"))
    if colon:
        return name, (_expand_variable(value) if names_a_credential(name) else value) or None
    if not name.endswith(";"):
        raise DefinitionError('-H/--header must be "Name: value"')
    return name.rstrip(";"), ""


def _expand_variable(value: str) -> str:
    return _QUOTED_VARIABLE.sub(lambda match: f"${{env:{match[1] or match[2]}}}", value)


def _imply_headers(flags: Flags, body_type: str) -> dict[str, str | None]:
    """Gives the headers that other flags imply, unless -H names them."""
    span = flags.last("range")
    return {
        "Cookie": "; ".join(map(_read_cookie, filter(None, flags.values("cookie")))),
        "User-Agent": flags.last("user-agent"),
        "Referer": (flags.last("referer") or "").partition(";auto")[0],
        "Range": span and (f"bytes={span}-" if span.isdigit() else f"bytes={span}"),
        "Content-Type": JSON if flags.has("json") else body_type,
        "Accept": JSON if flags.has("json") else None,
    }


def _read_cookie(value: str) -> str:
    if "=" not in value and not Template.parse(value).only_placeholder:
        raise refuse_file("cookie")
    return _expand_variable(value.strip())
