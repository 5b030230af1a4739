"""Names that every model provider accepts, and forgiving look-up of our own keys."""

import re
import unicodedata
from collections.abc import Container, Iterable, Mapping
from typing import Any

from http_tool_adapters.errors import DefinitionError

MAX_LENGTH = 64
TOOL_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,63}")
ARGUMENT_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,63}")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


def words(name: str) -> list[str]:
    """`X-RapidAPI-Key` gives x, rapid, api, key."""
    return [word.lower() for word in _WORD.findall(name)]


def valid_name(text: str, pattern: re.Pattern[str], fallback: str) -> str:
    if pattern.fullmatch(text):
        return text
    unaccented = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    name = "_".join(re.findall(r"[A-Za-z0-9]+", unaccented))
    return (name if name[:1].isalpha() else f"{fallback}_{name}".rstrip("_"))[:MAX_LENGTH]


def name_from_address(method: str, url: str) -> str:
    """Made of method, host and path: the user and the query may hold credentials."""
    address = re.sub(r"^\s*\w+://([^/]*@)?", "", re.split("[?#]", url)[0])
    return valid_name(f"{method.lower()} {address}", TOOL_NAME, "call")


def unique_name(name: str, taken: Container[str]) -> str:
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name[: MAX_LENGTH - len(str(number)) - 1]}_{number}"
    return candidate


def respell(mapping: Mapping[str, Any], known: Iterable[str]) -> dict[str, Any]:
    """The mapping with keys that were typed in another letter case spelled as in `known`."""
    spellings = {key.lower(): key for key in known}
    respelled: dict[str, Any] = {}
    for typed, value in mapping.items():
        key = spellings.get(str(typed).lower(), str(typed))
        if key in respelled:
            raise DefinitionError(f"{key}: is given twice, in different letter case")
        respelled[key] = value
    return respelled
