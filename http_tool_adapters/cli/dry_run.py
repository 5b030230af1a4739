"""Prints a request that is not sent, with the credentials that were typed as arguments masked.

The library shows an argument such as `password=...` as it is, taking it for a model's text.
"""

import html
import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any
from urllib.parse import quote, quote_plus

import httpx

from http_tool_adapters.cli.terminal import BLUE, BOLD, one_line, style_text
from http_tool_adapters.definition.templates.credentials import (
    MIN_MASKED_LENGTH,
    names_a_credential,
)

Mask = Callable[[str], str]
_LONG = 10_000  # beyond any key; each character costs a group in the pattern
_NOT_TEXT = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\udc80-\udcff]")


def print_request(request: httpx.Request, mask: Mask) -> None:
    print(style_text(f"{request.method} {one_line(mask(str(request.url)))}", BOLD))
    for name, value in request.headers.raw:
        shown = one_line(mask(value.decode(errors="replace")))
        print(f"{style_text(name.decode(), BLUE)}: {shown}")
    if content := request.read():
        # Each part of a multipart body is judged alone, so that its fields stay readable.
        boundary = re.search(r'boundary="?([^";]+)', request.headers.get("content-type", ""))
        marks = rb"(\r\n--" + re.escape(boundary[1].encode()) + rb")" if boundary else None
        parts = re.split(marks, content) if marks else [content]
        body = "".join(_decode_part(part, has_head=bool(marks)) for part in parts)
        print("\n" + mask(body).rstrip("\n"))


def _decode_part(part: bytes, has_head: bool) -> str:
    head, gap, content = part.partition(b"\r\n\r\n") if has_head else (b"", b"", part)
    start, text = (
        data.decode(errors="surrogateescape").replace("\r\n", "\n")
        for data in (head + gap, content)
    )
    shown = f"[binary, {len(content)} bytes]" if _NOT_TEXT.search(text) else text
    return _NOT_TEXT.sub("", start) + shown


def build_mask(arguments: dict[str, Any]) -> Mask:
    secrets = sorted(set(_find_secrets(arguments, "")), key=len, reverse=True)
    if not secrets:
        return str
    pattern = re.compile("|".join(map(_match_any_escaping, secrets)))
    return lambda text: pattern.sub("***", text)


def _find_secrets(value: Any, name: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _find_secrets(member, key)
    elif isinstance(value, list):
        for item in value:
            yield from _find_secrets(item, name)
    elif type(value) in (str, int) and str(value).strip() and names_a_credential(name):
        yield str(value).strip()


def _match_any_escaping(secret: str) -> str:
    pattern = "".join(map(_match_character, secret[:_LONG]))
    if len(secret) > _LONG:
        return pattern + r'[^"&]*'
    is_short = len(secret) < MIN_MASKED_LENGTH  # so it turns up inside other words by chance
    return rf"(?<![A-Za-z0-9]){pattern}(?![A-Za-z0-9])" if is_short else pattern


@cache
def _match_character(character: str) -> str:
    """Gives a pattern for the character as a URL, a form, JSON or XML would write it."""
    data = character.encode(errors="replace")
    forms = {character, quote(data, safe=""), quote_plus(data), html.escape(character)}
    forms |= {json.dumps(character)[1:-1], "&apos;" if character == "'" else character}
    return f"(?:{'|'.join(map(re.escape, sorted(forms, key=len, reverse=True)))})"
