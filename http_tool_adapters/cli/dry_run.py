"""Prints a request that is not sent, much as it would go over the wire."""

import re

import httpx

from http_tool_adapters.cli.terminal import BLUE, BOLD, one_line, styled
from http_tool_adapters.cli.typed_secrets import Mask

_NOT_TEXT = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\udc80-\udcff]")


def print_request(request: httpx.Request, mask: Mask) -> None:
    print(styled(f"{request.method} {one_line(mask(str(request.url)))}", BOLD))
    for name, value in request.headers.raw:
        print(f"{styled(name.decode(), BLUE)}: {one_line(mask(value.decode(errors='replace')))}")
    if content := request.read():
        # Each part of a multipart body is judged alone, so that its fields stay readable.
        boundary = re.search(r'boundary="?([^";]+)', request.headers.get("content-type", ""))
        marks = rb"(\r\n--" + re.escape(boundary[1].encode()) + rb")" if boundary else None
        parts = re.split(marks, content) if marks else [content]
        body = "".join(_readable(part, has_head=bool(marks)) for part in parts)
        print("\n" + mask(body).rstrip("\n"))


def _readable(part: bytes, has_head: bool) -> str:
    head, gap, content = part.partition(b"\r\n\r\n") if has_head else (b"", b"", part)
    start, text = (
        data.decode(errors="surrogateescape").replace("\r\n", "\n")
        for data in (head + gap, content)
    )
    shown = f"[binary, {len(content)} bytes]" if _NOT_TEXT.search(text) else text
    return _NOT_TEXT.sub("", start) + shown
