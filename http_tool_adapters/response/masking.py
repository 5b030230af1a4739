"""Keeps a call's credentials out of whatever comes back from it."""

import re
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import unquote_plus

import httpx

from http_tool_adapters.definition.credentials import MIN_MASKED_LENGTH
from http_tool_adapters.definition.template import MASK
from http_tool_adapters.definition.values import dump
from http_tool_adapters.response.answer import Answer

_ALPHANUMERIC_RUN = re.compile(r"[A-Za-z0-9]+")
_SCHEME_OR_COOKIE_NAME = re.compile(r"^[A-Za-z-]+ +|(?:^|;\s*)[^\s;=]+=(?=[^=])")
_QUERY_FIELD = re.compile(r"(?<=[?&])([^=&#]*)=[^&#]*")
_NAMED_ESCAPES = {
    "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;",
    " ": "+", "\n": "\\n", "\t": "\\t",
}  # fmt: skip


class Redactor:
    def __init__(self) -> None:
        # Each secret, with its longest run of the characters that no encoder changes.
        self._secrets: dict[str, str] = {}
        self._references: dict[str, str] = {}
        self._query_fields: dict[str, str] = {}

    def __bool__(self) -> bool:
        return bool(self._secrets or self._references or self._query_fields)

    def add_secrets(self, secrets: Iterable[str]) -> None:
        for secret in secrets:
            # A service may echo "Bearer abc" or "sid=abc; a=b" in part.
            for part in {secret.strip(), *_SCHEME_OR_COOKIE_NAME.split(secret.strip())}:
                if len(part) >= MIN_MASKED_LENGTH and part not in self._secrets:
                    self._secrets[part] = max(_ALPHANUMERIC_RUN.findall(part), key=len, default="")

    def add_stand_ins(self, by_value: Mapping[str, str], by_query_name: Mapping[str, str]) -> None:
        """What addresses and errors show in place of resolved references."""
        self._references |= {
            text: shown for text, shown in by_value.items() if len(text) >= MIN_MASKED_LENGTH
        }
        self._query_fields |= by_query_name

    def _pattern_for(self, text: str) -> re.Pattern[str] | None:
        """Matches the secrets that may be in the text. Almost always there are none."""
        suspects = [secret for secret, run in self._secrets.items() if run in text]
        if not suspects:
            return None
        return re.compile("|".join(map(_however_escaped, sorted(suspects, key=len, reverse=True))))

    def mask(self, text: str) -> str:
        pattern = self._pattern_for(text)
        return pattern.sub(MASK, text) if pattern else text

    def conceal(self, text: str) -> str:
        """For addresses and errors, which hide references as well as credentials."""
        for value in sorted(self._references, key=len, reverse=True):
            text = text.replace(value, self._references[value])
        return self.mask(text)

    def conceal_url(self, url: httpx.URL) -> str:
        def conceal_field(match: re.Match[str]) -> str:
            shown = self._query_fields.get(unquote_plus(match[1]))
            return match[0] if shown is None else f"{match[1]}={shown}"

        return self.conceal(_QUERY_FIELD.sub(conceal_field, str(url)))

    def mask_answer(self, answer: Answer) -> None:
        if not self._secrets:
            return
        raw_headers = answer.headers.raw
        if self._pattern_for(b"\n".join(map(b":".join, raw_headers)).decode("latin-1")):
            answer.headers = httpx.Headers(
                [(self._mask_bytes(k), self._mask_bytes(v)) for k, v in raw_headers]
            )
        if isinstance(answer.body, bytes):
            answer.body = self._mask_bytes(answer.body)
        elif pattern := self._pattern_for(
            dump(answer.body) if answer.text is None else answer.text
        ):
            answer.text = answer.text and pattern.sub(MASK, answer.text)
            answer.body = _mask_value(answer.body, pattern) if answer.is_json else answer.text

    def _mask_bytes(self, data: bytes) -> bytes:
        return self.mask(data.decode("utf-8", "surrogateescape")).encode("utf-8", "surrogateescape")


def _however_escaped(secret: str) -> str:
    """A pattern for the secret as it is, or as JSON, a URL or HTML would write it."""

    def spellings(char: str) -> str:
        if char.isascii() and char.isalnum():
            return char
        escapes = [
            "".join(f"%(?:25)?{byte:02x}" for byte in char.encode()),
            "".join(rf"\\{{1,2}}u{unit}" for unit in char.encode("utf-16-be").hex(" ", 2).split()),
            f"&#0*{ord(char)};|&#x0*{ord(char):x};",
            re.escape(_NAMED_ESCAPES.get(char, char)),
            re.escape(char.encode().decode("latin-1")),  # WSGI servers read headers as Latin-1
        ]
        return rf"(?:(?i:{'|'.join(escapes)})|\\{{0,3}}{re.escape(char)})"

    return "".join(map(spellings, secret))


def _mask_value(value: Any, pattern: re.Pattern[str]) -> Any:
    if isinstance(value, str):
        return pattern.sub(MASK, value)
    if isinstance(value, list):
        return [_mask_value(item, pattern) for item in value]
    if isinstance(value, dict):
        return {
            pattern.sub(MASK, key): _mask_value(member, pattern) for key, member in value.items()
        }
    return str(MASK) if type(value) is int and pattern.search(str(value)) else value
