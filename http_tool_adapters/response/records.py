"""An answer as bytes that another process can read: a line of JSON, then the body."""

from typing import Any

import httpx
from pydantic_core import from_json

from http_tool_adapters.data.values import dump
from http_tool_adapters.response.answer import Answer, Pick, Response
from http_tool_adapters.response.decoding import decode_response
from http_tool_adapters.response.extent import Extent
from http_tool_adapters.response.formats.json_parser import parse_json
from http_tool_adapters.response.numbers import convert_exact_numbers


def to_record(answer: Answer, extra: Any = None) -> bytes:
    """Writes an answer, less its cookies. `extra` is any JSON value to keep with it."""
    kind, content = _encode_body(answer)
    if kind == "json" and answer.has_odd_numbers:  # NaN is written as null
        answer = answer.noting(*convert_exact_numbers(answer.body)[1])
    head = {
        "status": answer.status,
        "headers": [
            [name.decode("latin-1"), value.decode("latin-1")]
            for name, value in answer.headers.raw
            if name.lower() != b"set-cookie"
        ],
        "url": answer.url,
        "notes": answer.notes,
        "pages": answer.pages,
        "failed": answer.failed,
        "extent": answer.extent,
        "picked_by": answer.picked_by,
        "kind": kind,
        "format": answer.format,
        "is_plain_json": answer.is_json and not answer.has_odd_numbers,
        "is_parsed": answer.is_json and answer.text is None,
        "extra": extra,
    }
    return b"\n".join([dump(head).encode(), content])


def _encode_body(answer: Answer) -> tuple[str, bytes]:
    if answer.content is not None:
        return "received", answer.content
    if isinstance(answer.body, bytes):
        return "bytes", answer.body
    if isinstance(answer.body, str) and not answer.is_json:
        return "text", answer.body.encode()
    return "json", answer.dump_body().encode()


def extra_of(record: bytes) -> Any:
    return _read_head(record)["extra"]


def status_of(record: bytes) -> int:
    return int(_read_head(record)["status"])


def from_record(record: bytes) -> Answer:
    line, _, content = record.partition(b"\n")
    head = from_json(line)
    status, kind = head["status"], head["kind"]
    fields = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in head["headers"]]
    headers = httpx.Headers(fields)
    sent_as, is_plain = head.get("format", ""), head["is_plain_json"]
    if kind == "received":
        wanted = sent_as if head.get("is_parsed") else None
        answer = decode_response(Response(status, headers, content), "", wanted, is_plain)
    elif kind == "json":
        body, has_odd_numbers = parse_json(text := content.decode(), is_plain)
        answer = Answer(status, headers, body, None if sent_as else text, True, has_odd_numbers)
    elif kind == "text":
        answer = Answer(status, headers, text := content.decode(), text)
    else:
        answer = Answer(status, headers, content, None)
    return answer._replace(
        notes=tuple(head["notes"]),
        size=len(content),
        format=sent_as,
        url=head["url"],
        picked_by=tuple(Pick(*pick) for pick in head["picked_by"]),
        pages=head["pages"],
        failed=head.get("failed", False),
        extent=_read_extent(head),
    )


def _read_extent(head: dict[str, Any]) -> Extent:
    if "extent" in head:
        return Extent.from_json(head["extent"])
    # An earlier version wrote the record, and a store or a checkpoint has outlived it.
    return Extent("some" if head["is_part"] or head["next_page"] is not None else "none")


def _read_head(record: bytes) -> Any:
    """Reads a record's first line, without the cost of reading the body."""
    return from_json(record[: record.index(b"\n")])
