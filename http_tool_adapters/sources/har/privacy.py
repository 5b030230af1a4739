"""Tells an API's own words from the values of the person who was recorded.

Values hide where names are expected: in a path, as an object's keys, in a query without `=`. What
they look like says much, and the rest is learnt from where else the recording has them.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from http_tool_adapters.data.conventions import is_state, names_a_person
from http_tool_adapters.data.names import words
from http_tool_adapters.data.values import as_text
from http_tool_adapters.definition.templates.credentials import (
    MIN_MASKED_LENGTH,
    names_a_credential,
)
from http_tool_adapters.definition.templates.secret_parts import is_preference, secret_parts
from http_tool_adapters.sources.har.entries import Entry

_MAX_NAME = 64
_MAX_VALUE = 200
# Beside what is a credential anywhere: what signs a request, or ties it to a session.
_SESSION_WORDS = frozenset({
    "csrf", "csrfmiddlewaretoken", "xsrf", "session", "sessionid", "sessid", "phpsessid",
    "jsessionid", "sig", "signature", "nonce", "otp", "bearer",
})  # fmt: skip
# User names that are also words of most APIs.
_ROLES = frozenset({"admin", "api", "app", "me", "root", "self", "system", "test", "user"})
_NAME = re.compile(r"[@$_]*+[^\W\d][\w$\[\]().,: -]*")
_COMMON_WORD = re.compile(r"[a-z]{1,12}")
_TOKEN = re.compile(r"eyJ[\w-]{8}|(?<![\w+/=-])(?=[\w+/=-]{24})(?:[^\W\d]*+\d++){4}[\w+=-]*+")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)


def names_a_secret(name: str) -> bool:
    return names_a_credential(name) or not _SESSION_WORDS.isdisjoint(words(name))


def looks_random(text: str) -> bool:
    """Whether it is made of scraps, as a generated identifier is, rather than of words."""
    pieces = words(text)
    numbers = [piece for piece in pieces if piece.isdigit()]
    return (
        any(len(piece) > (3 if piece.isdigit() else 24) for piece in pieces)
        or len(numbers) > 2
        or (len(pieces) > 3 and sum(map(len, pieces)) < 2.5 * len(pieces))
    )


class Private:
    """What one recording holds that must not be kept."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._secrets: set[str] = set()
        self._endings: set[str] = set()  # of the secrets, to find one inside other text
        self._people: set[str] = set()
        self._values: set[str] = set()
        for entry in entries:
            for name, value in _list_cookies(entry):
                if not is_preference(name, value) and not _COMMON_WORD.fullmatch(value):
                    self._add_secret(value)
            for name, value in _list_values(entry):
                self._learn(name, value)

    def _learn(self, name: str, value: str) -> None:
        if names_a_secret(name) and not _COMMON_WORD.fullmatch(value if name == "key" else ""):
            self._add_secret(value)
        if len(value) > _MAX_VALUE or (folded := value.casefold()) in _ROLES:
            return
        if names_a_person(name) or ("name" in words(name) and " " in value and value.istitle()):
            self._people.update((folded, folded.partition("@")[0]))
        if not is_state(name):
            self._values.add(folded)

    def _add_secret(self, credential: str) -> None:
        for part in secret_parts(credential[: 100 * _MAX_VALUE]):
            if len(part) >= MIN_MASKED_LENGTH:
                self._endings.add(part[-MIN_MASKED_LENGTH:])
            if len(part) >= MIN_MASKED_LENGTH // (1 if part.isalpha() else 2):
                self._secrets.add(part)

    def is_secret(self, text: str) -> bool:
        """Whether it is a recorded cookie or token, and too long to be the same by chance."""
        return len(text) >= 2 * MIN_MASKED_LENGTH and text in self._secrets

    def holds_secret(self, text: str) -> bool:
        """Whether the text has a recorded cookie or token in it, or what looks like one."""
        size = MIN_MASKED_LENGTH
        return (
            text in self._secrets
            or _TOKEN.search(_UUID.sub("", text)) is not None
            or any(text[start : start + size] in self._endings for start in range(len(text)))
        )

    def is_data(self, name: str) -> bool:
        """Whether what stands as the name of a field is really a value, as a map's keys are."""
        return (
            len(name) > _MAX_NAME
            or not _NAME.fullmatch(name)
            or looks_random(name)
            or self.is_person(name)
            or self.holds_secret(name)
        )

    def is_person(self, text: str) -> bool:
        return text.casefold() in self._people and text.casefold() not in _ROLES

    def is_value(self, text: str) -> bool:
        """Whether the recording has it as the value of some field."""
        return text.casefold() in self._values

    def drop_data_keys(self, value: Any, depth: int = 4) -> Any:
        """An answer's outline: one item of each list, and only those keys that are names."""
        if isinstance(value, list) and depth:
            return [self.drop_data_keys(item, depth - 1) for item in value[:1]]
        if not isinstance(value, dict) or not depth or _is_map(value):
            return None
        names = (key for key in value if not self.is_data(key))
        return {key: self.drop_data_keys(value[key], depth - 1) for key in names}

    def mask(self, value: Any, depth: int = 5) -> Any:
        """An example with `***` for each secret in it."""
        if isinstance(value, dict) and depth:
            return {
                key: "***" if names_a_secret(key) else self.mask(member, depth - 1)
                for key, member in value.items()
                if not self.holds_secret(key)
            }
        if isinstance(value, list) and depth:
            return [self.mask(item, depth - 1) for item in value[:3]]
        text = as_text(value)
        is_secret = self.holds_secret(text) or self.holds_secret(unquote(text))
        return "***" if is_secret or isinstance(value, dict | list) else value


def _is_map(members: dict[str, Any]) -> bool:
    """Whether it holds records under their own names or identifiers."""
    return any(isinstance(row, dict) and key in row.values() for key, row in members.items())


def _list_cookies(entry: Entry) -> Iterator[tuple[str, str]]:
    yield from entry.cookies
    for line in (entry.headers.get("cookie", ""), entry.answer_headers.get("set-cookie", "")):
        for name, _, value in (cookie.strip().partition("=") for cookie in re.split("[;\n]", line)):
            if name.lower() not in ("path", "domain", "expires", "max-age", "samesite"):
                yield name, value.strip('"')


def _list_values(entry: Entry) -> Iterator[tuple[str, str]]:
    """Each named value of a request and its answer, but for cookies."""
    for headers in (entry.headers, entry.answer_headers):
        named = (name for name in headers if "cookie" not in name and "authenticate" not in name)
        yield from ((name, headers[name]) for name in named if names_a_secret(name))
    yield from entry.query
    # A sign-in often ends in a redirect with the token after the #.
    yield from parse_qsl(urlsplit(f"?{entry.url.fragment}").query)
    yield "password", unquote(entry.url.netloc.rpartition("@")[0].partition(":")[2])
    pending = [("", entry.answer), ("", entry.body and entry.body.content)]
    while pending:
        name, value = pending.pop()
        if isinstance(value, dict):
            pending += value.items()
        elif isinstance(value, list):
            pending += ((name, item) for item in value)
        elif isinstance(value, str) or type(value) is int:
            yield name, str(value)
