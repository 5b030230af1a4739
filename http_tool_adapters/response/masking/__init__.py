"""Keeps a call's credentials out of whatever comes back from it."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from urllib.parse import unquote_plus

import httpx

from http_tool_adapters.definition.templates.credentials import (
    MIN_MASKED_LENGTH,
    names_a_credential,
)
from http_tool_adapters.definition.templates.secret_parts import secret_parts
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.charsets import decode_text
from http_tool_adapters.response.masking.echoes import (
    Secret,
    Secrets,
    find_echoes,
    mask_bytes,
    mask_headers,
    mask_json,
    mask_spans,
    mask_text,
)
from http_tool_adapters.response.masking.escapes import Span, find_in_readings

_QUERY_FIELD = re.compile(r"(?<=[?&])([^=?&#]*+)=[^&#]*")
# A look-ahead, because a value may be an address with fields of its own.
_FIELD = re.compile(r"(?<=[?&;])(?=([^=?&;#]++)=([^&;#]{1,7}+)(?![^&;#]))")
_DISTINCTIVE_LENGTH = 5


class Redactor:
    """Collects the credentials and references of one call, and hides them."""

    def __init__(self) -> None:
        self._secrets: dict[str, Secret] = {}
        self._short_secrets: set[str] = set()
        self._short_query_keys: set[tuple[str, str]] = set()
        self._references: dict[str, str] = {}
        self._query_fields: dict[str, str] = {}

    def __bool__(self) -> bool:
        return bool(self._secrets or self._references or self._query_fields)

    def copy(self) -> "Redactor":
        """Gives a redactor with the same secrets, to which others can be added separately."""
        copied = Redactor()
        vars(copied).update({name: part.copy() for name, part in vars(self).items()})
        return copied

    @property
    def secrets(self) -> Secrets:
        return self._secrets.values()

    def add_secrets(self, credentials: Iterable[str]) -> None:
        for credential in credentials:
            for part in secret_parts(credential):
                if len(part) < MIN_MASKED_LENGTH:
                    self._short_secrets.add(part)
                elif part not in self._secrets:
                    self._secrets[part] = Secret.of(part)

    def add_query(self, fields: Iterable[tuple[str, str]]) -> None:
        """Notes which of the secrets so far are sent in the query, and under what names."""
        self._short_query_keys.update(field for field in fields if field[1] in self._short_secrets)

    def add_stand_ins(self, by_value: Mapping[str, str], by_query_name: Mapping[str, str]) -> None:
        """Notes what addresses and errors show in place of resolved references."""
        self._references |= {
            text: shown for text, shown in by_value.items() if len(text) >= MIN_MASKED_LENGTH
        }
        self._query_fields |= by_query_name

    def mask(self, text: str) -> str:
        return mask_text(text, self.secrets)

    def mask_address(self, address: str) -> str:
        """Masks an address, in which short credentials can be told from other text too."""
        short = _find_short_keys(address, self._short_secrets, self._short_query_keys)
        return mask_spans(address, [*short, *find_echoes(address, self.secrets)])

    def conceal(self, text: str) -> str:
        """Hides references as well as credentials, for an address or an error."""
        for value in sorted(self._references, key=len, reverse=True):
            text = text.replace(value, self._references[value])
        return self.mask_address(text)

    def conceal_url(self, url: httpx.URL) -> str:
        def conceal_field(match: re.Match[str]) -> str:
            shown = self._query_fields.get(unquote_plus(match[1]))
            return match[0] if shown is None else f"{match[1]}={shown}"

        return self.conceal(_QUERY_FIELD.sub(conceal_field, str(url)))


def mask_answer(answer: Answer, secrets: Secrets) -> Answer:
    """Masks an answer's echoes. The answer, or a part, that held none is the same object."""
    if not secrets:
        return answer
    headers, body, text = mask_headers(answer.headers, secrets), answer.body, answer.text
    if isinstance(body, bytes):
        body = mask_bytes(body, secrets)
    # One search of the text spares nearly every answer the walk through its values.
    elif echoes := find_echoes(answer.dump_body() if text is None else text, secrets):
        text = text and mask_spans(text, echoes)
        body = text if body is answer.text else mask_json(body, secrets)
    # Parsing drops comments and title lines, which are still in the bytes as received.
    if answer.format and text is None and (content := answer.content):
        sent = decode_text(content, answer.headers.get("content-type", ""))[0]
        if find_echoes(sent, secrets):
            answer = answer._replace(received=None)
    if headers is answer.headers and body is answer.body and text is answer.text:
        return answer
    return answer._replace(headers=headers, body=body, text=text)


def _find_short_keys(
    address: str, secrets: Collection[str], query_keys: Collection[tuple[str, str]]
) -> list[Span]:
    """Finds credentials so short that only their place in an address tells them from chance.

    `query_keys` are the names and values of those sent in the query, which servers copy.
    """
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
