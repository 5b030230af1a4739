"""Which parts of a credential are secret by themselves, since a service may echo just one."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from http_tool_adapters.data.names import words

_ONE_PIECE = re.compile(r"[\w./+~-]*+=*", re.ASCII)
_SCHEME = re.compile(r"[A-Za-z][\w-]* +")
_COOKIE = re.compile(r"(?:^|;)\s*+([^\s;=]++)=(?!=)([^;]+)")
_AUTH_PARAMETER = re.compile(r'(?:^|[,\s])([\w-]++)\s*+=(?!=)\s*+("[^"]*+"|[^,\s]+)')
_TIME_ZONE = re.compile(r"(?:Africa|America|Asia|Atlantic|Australia|Europe|Pacific)/[A-Za-z_/-]+")
# Any name may be a session's, so a value is secret unless the last word of its name is listed.
_PREFERENCES = frozenset({
    "city", "color", "colour", "consent", "country", "currency", "font", "format", "lang",
    "language", "layout", "locale", "mode", "order", "region", "scheme", "sort", "tab", "theme",
    "timezone", "tz", "units", "version", "view", "zone",
})  # fmt: skip
_PUBLIC_PARAMETERS = frozenset({
    "algorithm", "callback", "created", "email", "expires", "headers", "method", "nc", "qop",
    "realm", "timestamp", "ts", "uri", "user", "username", "version",
})  # fmt: skip


def is_preference(cookie_name: str, value: str = "") -> bool:
    return _ends_in(cookie_name, _PREFERENCES) or _TIME_ZONE.fullmatch(value) is not None


def _ends_in(name: str, endings: frozenset[str]) -> bool:
    return not endings.isdisjoint(words(name)[-1:])


def secret_parts(credential: str) -> set[str]:
    """Lists a credential and its secret core, as in `Bearer K`, `Token token=K` or `sid="K"`."""
    whole = credential.strip()
    if _ONE_PIECE.fullmatch(whole):
        return {whole}
    parts = {whole, *(part.strip().strip("\"'") for part in _split_credential(whole))}
    parts |= set(map(unquote, parts))
    # WSGI servers read headers as Latin-1.
    return parts | {part.encode(errors="replace").decode("latin-1") for part in parts}


def _split_credential(credential: str) -> Iterator[str]:
    if scheme := _SCHEME.match(credential):
        credential = credential[scheme.end() :]
    yield credential
    for name, value in _COOKIE.findall(credential):
        is_public = scheme and _ends_in(name, _PUBLIC_PARAMETERS)
        if not is_public and not is_preference(name, value):
            yield value
    if scheme or ";" not in credential:
        for name, value in _AUTH_PARAMETER.findall(credential):
            if not _ends_in(name, _PUBLIC_PARAMETERS) and not is_preference(name, value):
                yield value
