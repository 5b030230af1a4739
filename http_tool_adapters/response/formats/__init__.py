"""Offers XML, CSV, JSON Lines and column tables as JSON values.

A new format needs a parser here, its media type in `data/media.py` and its
extension in `response/decoding.py`.
"""

from typing import Any, NamedTuple

from http_tool_adapters.data.values import value_at
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.charsets import decode_text
from http_tool_adapters.response.formats.csv_parser import parse_csv
from http_tool_adapters.response.formats.json_parser import parse_json, parse_json_lines
from http_tool_adapters.response.formats.listings import is_empty_listing, list_xml_rows
from http_tool_adapters.response.formats.tables import name_columns
from http_tool_adapters.response.formats.xml_parser import parse_xml, unify_lists
from http_tool_adapters.response.main_list import Members, find_main_rows, locate_rows, unwrap_nodes

__all__ = ["as_data", "is_empty_listing", "parse_body", "rows_of", "unify_lists"]

_NAMES = {"json": "JSON", "jsonl": "JSON Lines", "csv": "CSV", "tsv": "TSV", "xml": "XML"}


class _Parsed(NamedTuple):
    """What a text holds. If it could not be parsed, only the notes are set."""

    notes: tuple[str, ...] = ()
    value: Any = None
    is_data: bool = False
    has_odd_numbers: bool = False


def as_data(answer: Answer, like: Answer | None = None) -> Answer:
    """Returns a successful answer in one of these formats with data for its body; others as is.

    `like` is an earlier page as data. In XML, what is a list there is a list here too.
    """
    if like and not answer.format and not answer.is_json:
        answer = answer._replace(format=like.format, parsed={})
    if not (answer.format and answer.ok):
        return answer
    data = parse_body(answer)
    if data.format != "xml" or not data.is_json or data.picked_by:
        return data
    body = unify_lists(data.body, like.body) if like else list_xml_rows(data.body)
    return data if body is data.body else data._replace(body=body)


def rows_of(answer: Answer) -> list[Any] | None:
    """Returns the rows of an answer in any format and envelope, or None if it is no listing."""
    body, tables = name_columns(as_data(answer).body)
    place = locate_rows(body, tables[0] if len(tables) == 1 else answer.extent.rows_at)
    if place is not None:
        rows = value_at(body, place)
        return list(rows) if answer.format else unwrap_nodes(rows)
    if (place := find_main_rows(body)) is not None:
        return list(Members(value_at(body, place)))
    return [] if is_empty_listing(body, answer.format == "xml") else None


def parse_body(answer: Answer) -> Answer:
    """Returns the answer with its body parsed by its format, or with a note on why it is not."""
    # One line of JSON Lines was taken for JSON, and is still a list of one.
    is_one_line = answer.format == "jsonl" and answer.text is not None
    source = answer.body if answer.text is None else answer.text
    if not answer.format or (answer.is_json and not is_one_line):
        return answer
    if not source and answer.format in ("xml", "json"):  # The others then have no rows.
        return answer
    cache = {} if answer.parsed is None else answer.parsed
    if (answer.format, source) not in cache:
        cache[answer.format, source] = _parse(source, answer.format)
    notes, value, is_data, has_odd_numbers = cache[answer.format, source]
    answer = answer.noting(*(note for note in notes if note not in answer.notes))
    if not is_data:
        return answer
    return answer._replace(body=value, text=None, is_json=True, has_odd_numbers=has_odd_numbers)


def _parse(source: str | bytes, kind: str) -> _Parsed:
    notes: tuple[str, ...] = ()
    if isinstance(source, bytes):
        source, notes = decode_text(source, "text/xml" if kind == "xml" else "text/plain")
    try:
        if "\0" in source:
            raise ValueError("it has NUL characters")
        if kind == "xml":
            return _Parsed(notes, parse_xml(source), True)
        if kind in ("csv", "tsv"):
            rows, doubts = parse_csv(source, is_tsv=kind == "tsv")
            return _Parsed((*notes, *doubts), rows, True)
        value, has_odd_numbers = parse_json(source) if kind == "json" else parse_json_lines(source)
        return _Parsed(notes, value, True, has_odd_numbers)
    except ValueError as error:
        return _Parsed((f"it could not be read as {_NAMES[kind]} ({error}), so it stays as sent",))
