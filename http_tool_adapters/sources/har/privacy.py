"""Tells an API's own words from the values of the person who was recorded.

Values hide where names are expected: in a path, as an object's keys, in a query without `=`. What
they look like says much, and the rest is learnt from where else the recording has them.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from urllib.parse import parse_qsl, unquote

from http_tool_adapters.data.conventions import (
    LABELS,
    holds_things,
    is_identifier,
    names_a_person,
    preference,
)
from http_tool_adapters.data.names import words
from http_tool_adapters.data.paging_conventions import squash
from http_tool_adapters.definition.templates.credentials import (
    MIN_MASKED_LENGTH,
    names_a_credential,
)
from http_tool_adapters.definition.templates.secret_parts import is_preference, secret_parts
from http_tool_adapters.sources.har.entries import Entry

_MAX_NAME = 64
_MAX_VALUE = 200
_MIN_SECRET = 4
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
_NO_WORD = re.compile(r"\d{4}|[^aeiouy]{7}|.{25}")
_EMAIL = re.compile(r"\w@\w[\w-]*\.\w")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)


def names_a_secret(name: str) -> bool:
    spelled = [word for word in words(name) if word != "id"]
    return names_a_credential(name) or not _SESSION_WORDS.isdisjoint(spelled[-1:])


def looks_random(text: str) -> bool:
    """Whether it is made of scraps, as a generated identifier is, rather than of words."""
    pieces = words(text)
    scraps = [piece for piece in pieces if len(piece) == 1 or not re.search("[aeiouy]", piece)]
    return any(map(_NO_WORD.search, pieces)) or (len(scraps) > 3 and 2 * len(scraps) >= len(pieces))


class Private:
    """What one recording holds that must not be kept."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._secrets: set[str] = set()
        # By how they end, the lengths of the secrets: to find any of them in one pass over a text.
        self._lengths: dict[str, set[int]] = {}
        self._people: set[str] = set()
        self._values: set[str] = set()
        for entry in entries:
            for name, value in _list_cookies(entry):
                if not is_preference(name, value) and not _COMMON_WORD.fullmatch(value):
                    self._add_secret(value)
                self._learn(name, value)
            for name, value in _list_values(entry):
                self._learn(name, value)

    def _learn(self, name: str, value: str) -> None:
        # Most members that are called just "key" name a setting or a row.
        if names_a_secret(name) and (name.lower() != "key" or looks_random(value)):
            self._add_secret(value)
        if len(value) > _MAX_VALUE or (folded := value.casefold()) in _ROLES:
            return
        if names_a_person(name):
            self._people.update((folded, folded.partition("@")[0]))
        elif "name" in words(name) and " " in value and value.istitle():
            self._people.add(folded)
        if is_identifier(name) or holds_things(name) or preference(name, LABELS) is not None:
            self._values.add(squash(value))  # Ann Lee is also ann-lee and AnnLee

    def _add_secret(self, credential: str) -> None:
        for part in secret_parts(credential[: 100 * _MAX_VALUE]):
            # A password such as "password" must not take the field of that name with it.
            if len(part) >= _MIN_SECRET and not (part.isalpha() and _is_ordinary(part)):
                self._secrets.add(part)
                self._lengths.setdefault(part[-MIN_MASKED_LENGTH:], set()).add(len(part))

    def holds_secret(self, text: str) -> bool:
        """Whether the text has a recorded cookie or token in it, or what looks like one."""
        if text in self._secrets or _TOKEN.search(_UUID.sub("", text)):
            return True
        return any(
            text[max(end - length, 0) : end] in self._secrets
            for end in range(MIN_MASKED_LENGTH, len(text) + 1)
            for length in self._lengths.get(text[end - MIN_MASKED_LENGTH : end], ())
        )

    def is_credential(self, name: str, values: Sequence[str]) -> bool:
        """Whether a query parameter is for the developer to supply, rather than an argument."""
        if names_a_credential(name) and name.lower() != "key":
            return True
        length = MIN_MASKED_LENGTH * (1 if names_a_secret(name) else 2)
        return all(len(value) >= length and value in self._secrets for value in values)

    def is_data(self, name: str) -> bool:
        """Whether what stands as the name of a field is really a value, as a map's keys are."""
        return not _NAME.fullmatch(name) or looks_random(name) or self.is_private(name)

    def is_private(self, name: str) -> bool:
        is_opaque = len(name) > _MAX_NAME or _UUID.search(name) or _EMAIL.search(name)
        return bool(is_opaque) or self.is_person(name) or self.holds_secret(name)

    def is_person(self, text: str) -> bool:
        return text.casefold() in self._people and text.casefold() not in _ROLES

    def is_value(self, text: str) -> bool:
        """Whether the recording has it as what identifies or labels something."""
        return squash(text) in self._values

    def drop_data_keys(self, value: Any, depth: int = 4) -> Any:
        """An answer's outline: one item of each list, and only those keys that are names."""
        if isinstance(value, list) and depth:
            return [self.drop_data_keys(item, depth - 1) for item in value[:1]]
        if not isinstance(value, dict) or not depth or _is_map(value):
            return None
        names = (key for key in value if not self.is_data(key))
        return {key: self.drop_data_keys(value[key], depth - 1) for key in names}


def _is_ordinary(word: str) -> bool:
    return len(word) < MIN_MASKED_LENGTH or word.lower() in ("password", "undefined")


def _is_map(members: dict[str, Any]) -> bool:
    """Whether it holds records under their own names or identifiers."""
    rows = {key: row for key, row in members.items() if isinstance(row, dict)}
    are_alike = len(rows) == len(members) > 1 and len(set(map(frozenset, rows.values()))) == 1
    return are_alike or any(key in row.values() for key, row in rows.items())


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
        yield from (
            (name, headers[name]) for name in named if names_a_secret(name) or name.startswith("x-")
        )
    yield from entry.query
    # A sign-in often ends in a redirect with the token after the #.
    yield from parse_qsl(entry.url.fragment)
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
