"""A URL template, split into the places that have their own escaping rules."""

import re
from dataclasses import dataclass
from functools import lru_cache

import httpx

from http_tool_adapters.data.placeholders import Placeholder, Template
from http_tool_adapters.definition.templates.pairs import Pair, pairs_from_text
from http_tool_adapters.errors import DefinitionError

_EMPTY = Template.of([])
_HOST = re.compile(r"[\w.-]+|[0-9a-f:.]+")


@dataclass(frozen=True, slots=True)
class UrlTemplate:
    """Either `base` is set, and stands for a whole URL, or `scheme` and `authority` are."""

    path: Template
    query: tuple[Pair, ...]
    base: Placeholder | None = None
    scheme: str = ""
    authority: Template = _EMPTY
    userinfo: tuple[Template, Template] | None = None

    @property
    def origin_placeholders(self) -> tuple[Placeholder, ...]:
        return (self.base,) if self.base else self.authority.placeholders

    @property
    def whole_host(self) -> Placeholder | None:
        """The placeholder that decides the host by itself, if there is one."""
        return self.base or self.authority.partition(":")[0].only_placeholder


def parse_url(source: str) -> UrlTemplate:
    source = source.strip()
    if re.search(r"[\x00-\x1f\x7f]", source):
        raise DefinitionError("has a line break or another control character")
    sent, fragment = Template.parse(source).partition("#")
    if fragment and fragment.placeholders:
        raise DefinitionError("has a placeholder after #, which is never sent")
    address, query = sent.partition("?")
    pairs = pairs_from_text(query) if query else ()
    if address.placeholders and address.parts[0] == address.placeholders[0]:
        path = Template.of(address.parts[1:])
        if str(path).startswith(":"):
            raise DefinitionError("a placeholder at the start stands for scheme, host and port")
        if path.parts and not str(path).startswith("/"):
            path = Template.of(["/", *path.parts])
        return UrlTemplate(path, pairs, base=address.placeholders[0])
    return _parse_absolute(address, pairs)


def _parse_absolute(address: Template, query: tuple[Pair, ...]) -> UrlTemplate:
    scheme, rest = address.partition("://")
    if rest is None or str(scheme).lower() not in ("http", "https"):
        raise DefinitionError("must start with http:// or https://")
    authority, path = rest.partition("/")
    login, host = authority.partition("@")
    userinfo = None
    if host is not None:
        username, password = login.partition(":")
        userinfo, authority = (username, password or _EMPTY), host
    if any(placeholder.keeps_slashes for placeholder in authority.placeholders):
        raise DefinitionError("needs a / between the host and ${+...}")
    sample = "".join(part if isinstance(part, str) else "1" for part in authority.parts)
    if not _is_reachable_cached(f"http://{sample}"):
        raise DefinitionError("has no valid host and port")
    path = _EMPTY if path is None else Template.of(["/", *path.parts])
    return UrlTemplate(path, query, None, scheme.literal.lower(), authority, userinfo)


def is_reachable(address: str | httpx.URL) -> bool:
    """Whether the URL has a host and port that a socket could be opened to."""
    try:
        url = address if isinstance(address, httpx.URL) else httpx.URL(address)
        valid_port = url.port is None or 0 < url.port < 65536
        return bool(url.host and valid_port and _HOST.fullmatch(url.raw_host.decode().lower()))
    except (httpx.InvalidURL, UnicodeError):
        return False


_is_reachable_cached = lru_cache(maxsize=256)(is_reachable)  # the tools of one API share a host
