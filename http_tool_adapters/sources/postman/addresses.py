"""Splits a request's URL into its origin, which the rule of one origin judges, and the rest."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from http_tool_adapters.data.placeholders import Template
from http_tool_adapters.data.values import as_text, clip
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.sources.postman.collection import Field, read_fields, split_fields
from http_tool_adapters.sources.postman.variables import VARIABLE, Variables, spell
from http_tool_adapters.sources.samples.origins import NamedOrigin, normalize_origin

# `:id` as a segment's start, and `{id}` as API docs write it.
PATH_VARIABLE = re.compile(r"(?<=/):([^/.{}]+)|(?<!\{)\{([\w-]+)\}(?!\})")
_START = re.compile(r"(?:[^/]*://)?[^/]*")
_NOTHING = Template.of([])


class Url(NamedTuple):
    """A URL as the collection writes it, in either of its two forms."""

    start: str  # up to the first slash of the path
    path: str
    query: list[Field]
    path_values: list[Field]

    @property
    def label(self) -> str:
        """The path with `{name}` for each variable, so that it holds no value."""
        path = PATH_VARIABLE.sub(lambda match: f"{{{match[1] or match[2]}}}", self.path)
        return VARIABLE.sub(r"{\1}", path) or "/"


class Address(NamedTuple):
    """The start of a URL, resolved."""

    origin: NamedOrigin
    server: Template  # scheme, host and port, or one placeholder for a whole URL
    login: Template | None
    prefix: Template  # the path within a leading variable, which `base_url` replaces too
    rest: Template  # the path that follows it within the start
    is_leading: bool  # whether a variable at the start gives the whole origin


def read_url(written: Any) -> Url:
    if isinstance(written, Mapping) and written.get("host"):
        address, query = _join_parts(written), written.get("query")
    else:
        raw = written.get("raw") if isinstance(written, Mapping) else written
        if not isinstance(raw, str) or not raw.strip():
            raise DefinitionError("has no URL")
        address, _, query = raw.strip().partition("#")[0].partition("?")
        query = (written.get("query") if isinstance(written, Mapping) else None) or query
    start = next(_START.finditer(address))[0]
    return Url(
        start,
        address[len(start) :],
        split_fields(query) if isinstance(query, str) else read_fields(query),
        read_fields(written.get("variable")) if isinstance(written, Mapping) else [],
    )


def _join_parts(url: Mapping[str, Any]) -> str:
    host, path, login = url["host"], url.get("path") or [], url.get("auth")
    text = ".".join(map(as_text, host)) if isinstance(host, list) else as_text(host)
    if isinstance(login, Mapping) and login.get("user"):
        text = f"{as_text(login['user'])}:{as_text(login.get('password'))}@{text}"
    if url.get("protocol"):
        text = f"{as_text(url['protocol']).removesuffix('://')}://{text}"
    if url.get("port"):
        text += f":{as_text(url['port'])}"
    segments = [path.removeprefix("/")] if isinstance(path, str) else path
    return text.strip() + "".join(
        f"/{as_text(s.get('value') if isinstance(s, Mapping) else s)}" for s in segments
    )


def resolve_address(start: str, variables: Variables) -> Address:
    leading = VARIABLE.match(start)
    head = _strip(variables.resolve(leading[0] if leading else ""))
    tail = variables.resolve(start[leading.end() :] if leading else start)
    if head.parts and _ends_the_host(head, tail):
        return _split(head, variables, is_leading=True)._replace(rest=tail)
    address = _split(Template.of([*head.parts, *tail.parts]), variables, is_leading=False)
    return address._replace(prefix=_NOTHING, rest=address.prefix)


def _ends_the_host(head: Template, tail: Template) -> bool:
    """Whether a leading variable is a base URL, rather than the first part of a host."""
    after_scheme = head.partition("://")[1] or head
    if not tail.parts or "/" in after_scheme.literal:
        return True
    first = spell(tail)[0]
    if first == "{" and re.search(r"://.*\w$", head.literal):
        return True  # as in {{base}}{{path}}
    return first == "/" or (head.only_placeholder is not None and first not in ":.-@")


def _split(text: Template, variables: Variables, is_leading: bool) -> Address:
    scheme, rest = text.partition("://")
    if rest is None or "/" in scheme.literal:
        scheme, rest = Template.of(["http"]), text  # as Postman assumes
    authority, path = rest.partition("/")
    authority, query = authority.partition("?")
    prefix = Template.of(
        [
            *(() if query is None else ("?", *query.parts)),
            *(() if path is None else ("/", *path.parts)),
        ]
    )
    login, host = authority.partition("@")
    server = Template.of([*scheme.parts, "://", *(login if host is None else host).parts])
    if is_leading and rest is text and authority.only_placeholder:
        is_secret_host = (value := variables.reveal(authority).literal) and "://" not in value
        server = server if is_secret_host else authority
    origin = _name_origin(server, variables)
    return Address(origin, server, None if host is None else login, prefix, _NOTHING, is_leading)


def _name_origin(server: Template, variables: Variables) -> NamedOrigin:
    label, known = clip(spell(server), 200), variables.reveal(server)
    is_sound = not re.search(r"[@\\#\s]", server.literal)
    if known.placeholders and is_sound:
        return NamedOrigin(spell(server), label)
    if not is_sound or not (key := normalize_origin(known.literal)):
        raise DefinitionError("its URL does not start with an http or https address")
    return NamedOrigin(key, label if server.placeholders else key)


def _strip(text: Template) -> Template:
    """A pasted address often ends in a space or a line break."""
    return text if text.placeholders else Template.of([text.literal.strip()])
