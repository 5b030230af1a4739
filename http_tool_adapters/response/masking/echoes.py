"""Finds echoes of secrets, and gives values without them.

Each `mask_` function returns the very object that it was given if that holds no echo,
so `is` tells whether anything changed.
"""

import operator
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple, Self

import httpx

from http_tool_adapters.data.placeholders import MASK
from http_tool_adapters.data.values import dump
from http_tool_adapters.definition.templates.credentials import MIN_MASKED_LENGTH
from http_tool_adapters.response.masking.escapes import Span, find_in_readings, has_escaped_letter

_ALPHANUMERIC_RUN = re.compile(r"[A-Za-z0-9]+")
_WINDOW = 32_768
_LONGEST_SPELLING = 64  # of a character, on average over one echo


class Secret(NamedTuple):
    """A text to hide."""

    text: str  # with a space for each plus, since forms write one for the other
    runs: list[str]  # its longest runs of letters and digits, which encoders leave alone

    @classmethod
    def of(cls, text: str) -> Self:
        runs = sorted(_ALPHANUMERIC_RUN.findall(text), key=len, reverse=True)
        return cls(text.replace("+", " "), runs[:4])


Secrets = Collection[Secret]


def find_echoes(text: str, secrets: Secrets) -> list[Span]:
    """Finds the secrets, however escaped. The spans may overlap, and are in no order."""
    if len(text) <= _WINDOW or not secrets:
        return _search_window(text, secrets)
    # Windows confine unescaping to the surroundings of a likely echo, and bound its memory.
    overlap = _LONGEST_SPELLING * max(len(secret.text) for secret in secrets)
    step = max(_WINDOW, 8 * overlap)
    return [
        (offset + start, offset + end)
        for offset in range(0, len(text), step)
        for start, end in _search_window(text[offset : offset + step + overlap], secrets)
    ]


def _search_window(text: str, secrets: Secrets) -> list[Span]:
    if len(text) < MIN_MASKED_LENGTH or not secrets:
        return []
    if not has_escaped_letter(text):
        secrets = [secret for secret in secrets if all(map(text.__contains__, secret.runs))]
    return find_in_readings(text, partial(_find_occurrences, secrets)) if secrets else []


def _find_occurrences(secrets: Secrets, text: str) -> Iterator[Span]:
    text = text.replace("+", " ")
    for secret in secrets:
        end = 0
        while (start := text.find(secret.text, end)) >= 0:
            end = start + len(secret.text)
            yield start, end


def mask_spans(text: str, spans: Iterable[Span]) -> str:
    """Puts a mask in place of each span. Spans that overlap share one."""
    kept, position = [], 0
    for start, end in sorted(spans):
        if start >= position:
            kept.append(text[position:start])
        position = max(position, end)
    return MASK.join([*kept, text[position:]]) if kept else text


def mask_text(text: str, secrets: Secrets) -> str:
    spans = find_echoes(text, secrets)
    return mask_spans(text, spans) if spans else text


def mask_bytes(data: bytes, secrets: Secrets) -> bytes:
    text = data.decode("utf-8", "surrogateescape")
    masked = mask_text(text, secrets)
    return data if masked is text else masked.encode("utf-8", "surrogateescape")


def mask_headers(headers: httpx.Headers, secrets: Secrets) -> httpx.Headers:
    fields = headers.raw
    block = b"\n".join(map(b":".join, fields))
    if mask_bytes(block, secrets) is block:
        return headers
    return httpx.Headers([(mask_bytes(k, secrets), mask_bytes(v, secrets)) for k, v in fields])


def mask_json(value: Any, secrets: Secrets) -> Any:
    if isinstance(value, str):
        return mask_text(value, secrets)
    if isinstance(value, list):
        items = [mask_json(item, secrets) for item in value]
        return value if _are_same(items, value) else items
    if isinstance(value, dict):
        names = [mask_text(name, secrets) for name in value]
        members = [mask_json(member, secrets) for member in value.values()]
        if not _are_same(names, value):
            return dict(zip(_number_repeats(names, value), members, strict=True))
        is_same = _are_same(members, value.values())
        return value if is_same else dict(zip(names, members, strict=True))
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return str(MASK) if is_number and find_echoes(dump(value), secrets) else value


def _are_same(masked: list[Any], given: Iterable[Any]) -> bool:
    return all(map(operator.is_, masked, given))


def _number_repeats(masked_names: list[str], members: dict[str, Any]) -> Iterator[str]:
    """Numbers a masked name that another member has, so that no member is lost."""
    taken, uses = set(members), Counter[str]()
    for masked, given in zip(masked_names, members, strict=True):
        name = masked
        while masked is not given and name in taken:
            uses[masked] += 1
            name = f"{masked} ({uses[masked] + 1})"
        taken.add(name)
        yield name
