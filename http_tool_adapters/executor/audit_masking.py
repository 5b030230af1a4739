"""Keeps credentials out of an `on_call` event, those among the arguments too."""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote, quote_plus

from http_tool_adapters.data.placeholders import MASK, map_texts
from http_tool_adapters.data.values import as_text, plain
from http_tool_adapters.definition.model import Definition
from http_tool_adapters.definition.templates.credentials import (
    MIN_MASKED_LENGTH,
    credentials_in,
    names_a_credential,
)
from http_tool_adapters.response.masking import Redactor

# An error may quote only the start of a long value.
_START_LENGTH = 16


class EventMask:
    """Hides the call's credentials, and each argument or member whose name or place says so."""

    def __init__(
        self, definition: Definition, arguments: Mapping[Any, Any], known: Redactor | None
    ) -> None:
        self._definition = definition
        self._found: set[str] = set()
        self._arguments = {
            str(name): self._mask_argument(str(name), _as_data(value))
            for name, value in arguments.items()
        }
        self._redactor = known.copy() if known else Redactor()
        literals = definition.literals.keys() - definition.identity_keys
        self._redactor.add_secrets([*self._found, *(str(definition.literals[k]) for k in literals)])
        self._remnants = [
            re.compile(p) for secret in self._found for p in _build_remnant_patterns(secret)
        ]

    def show_arguments(self) -> dict[str, Any]:
        return dict(map_texts(self._arguments, self._redactor.mask))

    def mask_text(self, text: str) -> str:
        text = self._redactor.mask(text)
        for remnant in self._remnants:
            text = remnant.sub(MASK, text)
        return text

    def _mask_argument(self, name: str, value: Any) -> Any:
        definition = self._definition
        parameter = definition.signature.by_spelling.get(name)
        if parameter and (
            parameter.key in definition.secret_arguments
            or parameter.schema.get("format") == "password"
        ):
            return self._hide(value)
        if name in definition.overrides and isinstance(value, str):
            for secret in filter(None, credentials_in(value)):
                value = value.replace(secret, self._hide(secret))
        return self._mask_member(name, value)

    def _mask_member(self, name: str, value: Any) -> Any:
        if names_a_credential(name):
            return self._hide(value)
        if isinstance(value, dict):
            return {key: self._mask_member(key, member) for key, member in value.items()}
        return [self._mask_member("", item) for item in value] if isinstance(value, list) else value

    def _hide(self, value: Any) -> str:
        if isinstance(value, dict | list):
            for member in value.values() if isinstance(value, dict) else value:
                self._hide(member)
        elif value not in (None, ""):
            self._found.add(as_text(value))
        return MASK


def _as_data(value: object) -> Any:
    if isinstance(value, bytes | bytearray):
        return f"<{len(value)} bytes>"
    try:
        return plain(value)
    except ValueError:
        return f"<{type(value).__name__}>"


def _build_remnant_patterns(secret: str) -> Iterator[str]:
    """Matches what a Redactor does not find: a short secret, and a long one cut short."""
    for spelling in {secret, quote(secret, safe=""), quote_plus(secret)}:
        if len(secret) < MIN_MASKED_LENGTH:
            yield rf"(?<!\w){re.escape(spelling)}(?!\w)"
        elif len(spelling) > _START_LENGTH:
            yield rf"{re.escape(spelling[:_START_LENGTH])}[^\s\"&]*"
