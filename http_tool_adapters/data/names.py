"""Names that every model provider accepts, and forgiving look-up of our own keys."""

import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import count
from typing import Any

from http_tool_adapters.errors import DefinitionError

MAX_LENGTH = 64
TOOL_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,63}")
ARGUMENT_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,63}")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_NOT_IN_KEY = re.compile(r"[^\w.$\[\]-]+")
_SYMBOLS = str.maketrans({"<": "_lt", ">": "_gt"})


def words(name: str) -> list[str]:
    """Splits a name into lower-case words: `X-RapidAPI-Key` gives x, rapid, api, key."""
    return [word.lower() for word in _WORD.findall(name)]


def valid_name(text: str, pattern: re.Pattern[str], fallback: str) -> str:
    if pattern.fullmatch(text):
        return text
    unaccented = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    name = "_".join(re.findall(r"[A-Za-z0-9]+", unaccented))
    return (name if name[:1].isalpha() else f"{fallback}_{name}".rstrip("_"))[:MAX_LENGTH]


def name_from_address(method: str, url: str) -> str:
    """Makes a name of method, host and path. The user and the query may hold credentials."""
    address = re.sub(r"^\s*\w+://([^/]*@)?", "", re.split("[?#]", url)[0])
    return valid_name(f"{method.lower()} {address}", TOOL_NAME, "call")


def unique_name(name: str, taken: Container[str]) -> str:
    if name not in taken:
        return name
    return next(candidate for candidate in _add_number(name) if candidate not in taken)


def argument_key(name: str, place: str, taken: Container[str]) -> str:
    """Makes a placeholder's key for a field, with `place` before a name that is taken."""
    key = name if name.isalnum() else _NOT_IN_KEY.sub("_", name.translate(_SYMBOLS))
    return unique_name(f"{place}_{key}", taken) if key in taken or key in ("", "$") else key


class UniqueNames:
    """Gives out names as `unique_name` would, without counting from the start for each repeat."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._untried: dict[str, Iterator[str]] = {}

    def take(self, name: str) -> str:
        if name in self._taken:
            untried = self._untried.setdefault(name, _add_number(name))
            name = next(candidate for candidate in untried if candidate not in self._taken)
        self._taken.add(name)
        return name


def _add_number(name: str) -> Iterator[str]:
    return (f"{name[: MAX_LENGTH - len(str(number)) - 1]}_{number}" for number in count(2))


def has_foreign_letters(text: str) -> bool:
    """Whether a name made of it loses letters, and not just their accents."""
    return any(c.isalpha() and not c.isascii() for c in unicodedata.normalize("NFKD", text))


def respell(mapping: Mapping[str, Any], known: Iterable[str]) -> dict[str, Any]:
    """Copies a mapping, with keys that were typed in another letter case spelled as `known`."""
    spellings = {key.lower(): key for key in known}
    respelled: dict[str, Any] = {}
    for typed, value in mapping.items():
        key = spellings.get(str(typed).lower(), str(typed))
        if key in respelled:
            raise DefinitionError(f"{key}: is given twice, in different letter case")
        respelled[key] = value
    return respelled
