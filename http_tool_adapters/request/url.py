"""Fills in a URL template. No value can move a boundary between host, path and query."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple
from urllib.parse import quote, unquote_plus

import httpx

from http_tool_adapters.data.placeholders import (
    Placeholder,
    Shown,
    Template,
    UnfitValueError,
    Values,
)
from http_tool_adapters.data.values import as_text
from http_tool_adapters.definition.schema.parameters import FREE
from http_tool_adapters.definition.templates.pairs import Pair
from http_tool_adapters.definition.templates.url_template import UrlTemplate, is_reachable
from http_tool_adapters.errors import ArgumentError, BlockedError
from http_tool_adapters.request.free_address import merge_free_fields, split_free_path
from http_tool_adapters.request.styles import (
    Field,
    Parameters,
    join_fields,
    percent_encode,
    render_inline,
    render_pairs,
    split_fields,
)

_LABEL = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9-]{0,61}[A-Za-z0-9])?")
_LABELS = re.compile(rf"{_LABEL.pattern}(?:\.{_LABEL.pattern})*")
_HOST_AND_PORT = re.compile(r"(?:[\w.-]+|\[[0-9A-Fa-f:.]+])(?::[0-9]{1,5})?")
# A URL whose path and query need no escaping, and whose path has no dot segment.
_READY = re.compile(
    r"(?P<origin>https?://[\w.:-]+)(?P<path>(?:/(?!\.)[\w.~%:@,-]*+)*+)"
    r"(?:\?(?P<query>[\w.~%:@,=&-]*+))?",
    re.ASCII,
)
_MAX_READY = 8000
# Not `%` or `;`, behind which a server could still find a `..`.
_RESERVED_IN_PATH = "/:@!$&'()*+,="
_DEFAULT_PORTS = {"http": 80, "https": 443}


class Origin(NamedTuple):
    """Scheme, host and port."""

    scheme: str
    host: str
    port: int

    @classmethod
    def of(cls, url: httpx.URL) -> "Origin":
        return cls(url.scheme, url.raw_host.decode(), url.port or _DEFAULT_PORTS.get(url.scheme, 0))


class Address(NamedTuple):
    """A URL template, filled in."""

    text: str
    userinfo: str | None
    protected: list[Field]  # query fields that hold a credential or a reference
    added: list[Field]  # the other fields of the `query` option


def render_url(
    url: UrlTemplate,
    values: Values,
    parameters: Parameters,
    query: Sequence[Pair] = (),
    auth_query: Sequence[Pair] = (),
) -> Address:
    last = url.path.parts[-1] if url.path.parts else ""
    if isinstance(last, Placeholder) and _is_free(last, parameters):
        return _render_free_url(url, last, values, parameters, query, auth_query)
    path = url.path.render(values, partial(_escape_segment, parameters))
    fields: list[Field] = []
    protected: list[Field] = []
    added: list[Field] = []
    if url.base:
        start, userinfo, fields = _render_base(url.base, values[url.base.key], has_path=bool(path))
        protected = [] if url.base.is_argument else fields.copy()
    else:
        start = f"{url.scheme}://{url.authority.render(values, partial(_escape_host_part, url))}"
        userinfo = ":".join(part.fill(values) for part in url.userinfo) if url.userinfo else None
    pairs = (*url.query, *query, *auth_query)
    for pair, field in render_pairs(pairs, values, parameters, percent_encode):
        fields.append(field)
        if pair.has_reference or pair in auth_query:
            protected.append(field)
        elif pair in query:
            added.append(field)
    text = f"{start}{path}?{join_fields(fields)}" if fields else start + path
    return Address(text, userinfo, protected, added)


def _is_free(placeholder: Placeholder | None, parameters: Parameters) -> bool:
    parameter = placeholder and parameters.get(placeholder.key)
    return bool(parameter and parameter.style == FREE)


def _render_free_url(
    url: UrlTemplate,
    path: Placeholder,
    values: Values,
    parameters: Parameters,
    query: Sequence[Pair],
    auth_query: Sequence[Pair],
) -> Address:
    """Renders the address without its free parts, as any other, and then adds them."""
    free = [p for p in url.query if _is_free(p.name.only_placeholder, parameters)]
    own = tuple(pair for pair in url.query if pair not in free)
    fixed_part = replace(url, path=Template.of(url.path.parts[:-1]), query=own)
    address = render_url(fixed_part, values, parameters, query, auth_query)
    base, _, own_query = address.text.partition("?")
    rest, written = split_free_path(path, as_text(values[path.key]), base)
    given = free[0].name.placeholders[0] if free else path
    taken = [
        *(unquote_plus(name) for name, _ in split_fields(own_query)),
        *(unquote_plus(pair.name.fill(values)) for pair in (*own, *query)),  # even if left out
        *parameters[given.key].forbidden,
    ]
    members = values.get(given.key) if free else None
    fields = merge_free_fields(given, members if isinstance(members, dict) else {}, written, taken)
    whole_query = "&".join(filter(None, [join_fields(fields), own_query]))
    return address._replace(text=f"{base}{rest}?{whole_query}" if whole_query else base + rest)


def _render_base(
    base: Placeholder, value: Any, has_path: bool
) -> tuple[str, str | None, list[Field]]:
    if isinstance(value, Shown):
        return value, None, []
    url = absolute_url(base, as_text(value))
    if base.is_argument and has_path and re.search("[?#]", value):
        raise UnfitValueError(base, "must be a URL without a query or a fragment")
    start = f"{url.scheme}://{url.netloc.decode()}{url.raw_path.decode().partition('?')[0]}"
    userinfo = f"{url.username}:{url.password}" if url.userinfo else None
    return start.rstrip("/") if has_path else start, userinfo, query_fields(url)


def absolute_url(placeholder: Placeholder, text: str) -> httpx.URL:
    try:
        url = httpx.URL(text.strip())
    except (httpx.InvalidURL, UnicodeError):
        raise UnfitValueError(placeholder, "is not a valid URL") from None
    if placeholder.is_argument and url.scheme not in ("", *_DEFAULT_PORTS):
        raise BlockedError("only http and https addresses can be called")
    if url.scheme not in _DEFAULT_PORTS or not is_reachable(url):
        raise UnfitValueError(placeholder, "must be an absolute http or https URL")
    if placeholder.is_argument and url.userinfo:
        raise UnfitValueError(placeholder, "must be a URL without a user name or password")
    return url


def _escape_host_part(url: UrlTemplate, placeholder: Placeholder, value: Any) -> str:
    text = as_text(value)
    if placeholder == url.whole_host:
        pattern, expected = _HOST_AND_PORT, "a host name"
    else:
        pattern = _LABEL if placeholder.is_argument else _LABELS
        expected = "one DNS label (letters, digits and -)"
    if not pattern.fullmatch(text):
        raise UnfitValueError(placeholder, f"must be {expected}")
    return text


def _escape_segment(parameters: Parameters, placeholder: Placeholder, value: Any) -> str:
    # The developer's own values may span segments, as a webhook's secret path does.
    is_own = placeholder.kind in ("env", "vault")
    safe = "/:@" if is_own else "/" if placeholder.keeps_slashes else ""
    parameter = parameters.get(placeholder.key)
    if parameter and parameter.allows_reserved:
        safe = _RESERVED_IN_PATH
    text = render_inline(value, parameter, lambda item: quote(item, safe=safe))
    if value == "" or {"", ".", ".."} & set((text.strip("/") if is_own else text).split("/")):
        raise UnfitValueError(placeholder, "is part of the path, so it cannot be empty, . or ..")
    return text


def parse_address(address: Address, template: UrlTemplate) -> httpx.URL:
    try:
        url = _parse(address.text)
    except (httpx.InvalidURL, UnicodeError):
        if not template.origin_placeholders or is_reachable("/".join(address.text.split("/")[:3])):
            raise ArgumentError("the arguments make the URL too long") from None
    else:
        if not template.origin_placeholders or is_reachable(url):
            return url
    raise UnfitValueError(template.origin_placeholders[-1], "does not give a valid host and port")


def _parse(text: str) -> httpx.URL:
    """Parses a URL. Most skip httpx's parser, the slowest step in making a request."""
    ready = _READY.fullmatch(text)
    if ready is None or len(text) > _MAX_READY or not _can_set_parts():
        return httpx.URL(text)
    return _set_parts(_parse_origin(ready["origin"]), ready["path"], ready["query"])


def _set_parts(origin: httpx.URL, path: str, query: str | None) -> httpx.URL:
    url = httpx.URL(origin)
    # A private name: a property test compares the outcome with httpx's own.
    url._uri_reference = url._uri_reference._replace(path=path, query=query)
    return url


@cache
def _can_set_parts() -> bool:
    """Tells whether the private name still works. If not, only speed is lost."""
    try:
        url = _set_parts(httpx.URL("http://a"), "/b", "c")
    except (AttributeError, TypeError, ValueError):
        return False
    return (str(url), url.raw_path) == ("http://a/b?c", b"/b?c")


_parse_origin = lru_cache(maxsize=256)(httpx.URL)


def query_fields(url: httpx.URL) -> list[Field]:
    return split_fields(url.query.decode())


def decode_field(field: Field) -> Field:
    return unquote_plus(field[0]), field[1] and unquote_plus(field[1])


def replace_query(url: httpx.URL, fields: Sequence[Field]) -> httpx.URL:
    try:
        return url.copy_with(query=join_fields(fields).encode() or None)
    except httpx.InvalidURL:
        raise BlockedError("the address is too long") from None


def add_missing_fields(url: httpx.URL, fields: Sequence[Field]) -> httpx.URL:
    present = query_fields(url)
    names = {unquote_plus(name) for name, _ in present}
    missing = [field for field in fields if unquote_plus(field[0]) not in names]
    return replace_query(url, present + missing) if missing else url
