"""Finds credentials in an address that are too short to search for in any text.

They turn up by chance, so their place must show that they are the credential.
"""

import re
from collections.abc import Collection, Iterator

from http_tool_adapters.definition.templates.credentials import names_a_credential
from http_tool_adapters.response.escapes import Span, find_in_readings

# A look-ahead, because a value may be an address with fields of its own.
_FIELD = re.compile(r"(?<=[?&;])(?=([^=?&;#]++)=([^&;#]{1,7}+)(?![^&;#]))")
_DISTINCTIVE_LENGTH = 5


def find_short_keys(
    address: str, secrets: Collection[str], query_keys: Collection[tuple[str, str]]
) -> list[Span]:
    """`query_keys` are the names and values of those sent in the query, which servers copy."""
    distinctive = {key for _, key in query_keys if len(key) >= _DISTINCTIVE_LENGTH} - {"false"}
    # A word or a number may well be a part of an innocent host or path.
    unlike_words = [key for key in distinctive if not key.isalpha() and not key.isdigit()]

    def find(reading: str) -> Iterator[Span]:
        for field in _FIELD.finditer(reading):
            name, value = field.groups()
            is_named = value in secrets and names_a_credential(name)
            if is_named or value in distinctive or (name, value) in query_keys:
                yield field.span(2)
        for key in unlike_words:
            alone = rf"(?<![A-Za-z0-9]){re.escape(key)}(?![A-Za-z0-9])"
            yield from (match.span() for match in re.finditer(alone, reading))

    return find_in_readings(address, find) if secrets else []
