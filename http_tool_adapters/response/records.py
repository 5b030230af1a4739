"""An answer as bytes that another process can read: a line of JSON, then the body."""

from typing import Any

import httpx
from pydantic_core import from_json

from http_tool_adapters.definition.values import dump
from http_tool_adapters.response.answer import Answer, parse_json
from http_tool_adapters.response.numbers import dump_exactly


def to_record(answer: Answer, extra: Any = None) -> bytes:
    """`extra` is any JSON value to keep with it. Cookies are left out."""
    head = {
        "status": answer.status,
        "headers": [
            [name.decode("latin-1"), value.decode("latin-1")]
            for name, value in answer.headers.raw
            if name.lower() != b"set-cookie"
        ],
        "url": answer.url,
        "notes": answer.notes,
        "kind": "json" if answer.is_json else type(answer.body).__name__,
        "extra": extra,
    }
    return b"\n".join([dump(head).encode(), _content(answer)])


def _content(answer: Answer) -> bytes:
    if isinstance(answer.body, bytes):
        return answer.body
    if not answer.is_json:
        return str(answer.body).encode()
    write = dump_exactly if answer.has_odd_numbers else dump
    return (answer.text or write(answer.body)).encode()


def from_record(record: bytes) -> tuple[Answer, Any]:
    line, _, content = record.partition(b"\n")
    head = from_json(line)
    text = None if head["kind"] == "bytes" else content.decode()
    body, has_odd_numbers = content if text is None else text, False
    if text is not None and head["kind"] == "json":
        body, has_odd_numbers = parse_json(text)
    headers = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in head["headers"]]
    answer = Answer(
        status=head["status"],
        headers=httpx.Headers(headers),
        body=body,
        text=text,
        is_json=head["kind"] == "json",
        notes=tuple(head["notes"]),
        size=len(content),
        has_odd_numbers=has_odd_numbers,
        url=head["url"],
    )
    return answer, head["extra"]
