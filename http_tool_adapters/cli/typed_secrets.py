"""Masks credentials that were typed as arguments, such as `password=...`.

To the library an argument is a model's text, which it shows as it is.
"""

import html
import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any
from urllib.parse import quote, quote_plus

from http_tool_adapters import DefinitionError, HttpTool

Mask = Callable[[str], str]
_SHORT = 8  # a shorter value turns up inside other words by chance
_LONG = 10_000  # beyond any key; each character costs a group in the pattern


def mask_for(arguments: dict[str, Any]) -> Mask:
    secrets = sorted(set(_secrets(arguments, "")), key=len, reverse=True)
    if not secrets:
        return str
    pattern = re.compile("|".join(map(_however_escaped, secrets)))
    return lambda text: pattern.sub("***", text)


def _secrets(value: Any, name: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _secrets(member, key)
    elif isinstance(value, list):
        for item in value:
            yield from _secrets(item, name)
    elif type(value) in (str, int) and str(value).strip() and _names_a_credential(name):
        yield str(value).strip()


@cache
def _names_a_credential(name: str) -> bool:
    """The library's own rule: whether it masks a configured value of this name."""
    try:
        probe = HttpTool(name="probe", url="http://probe.invalid", body={name: "visible"})
    except DefinitionError:
        return False
    return b'"visible"' not in probe.preview().read()


def _however_escaped(secret: str) -> str:
    pattern = "".join(map(_spellings, secret[:_LONG]))
    if len(secret) > _LONG:
        return pattern + r'[^"&]*'
    return rf"(?<![A-Za-z0-9]){pattern}(?![A-Za-z0-9])" if len(secret) < _SHORT else pattern


@cache
def _spellings(character: str) -> str:
    """In a URL, a form, JSON and XML."""
    data = character.encode(errors="replace")
    forms = {character, quote(data, safe=""), quote_plus(data), html.escape(character)}
    forms |= {json.dumps(character)[1:-1], "&apos;" if character == "'" else character}
    return f"(?:{'|'.join(map(re.escape, sorted(forms, key=len, reverse=True)))})"
