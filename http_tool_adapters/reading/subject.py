"""Chooses what a reading acts on: the lines of an XML or CSV file, or its rows."""

from contextlib import suppress
from typing import NamedTuple

from http_tool_adapters.data.values import listing
from http_tool_adapters.effects import CheckTime
from http_tool_adapters.errors import ArgumentError
from http_tool_adapters.reading.arguments import Reading
from http_tool_adapters.reading.query.select import AS_TEXT, apply_select, is_range
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.formats import as_data, is_empty_listing, parse_body
from http_tool_adapters.response.formats.tables import name_columns
from http_tool_adapters.response.main_list import find_main_list, locate_rows
from http_tool_adapters.response.places import path_text

_LONGEST_LINES = 1000  # on average. Services send XML as one line, which nobody reads by line.


class Subject(NamedTuple):
    """An answer with the body to read, and the reading as it applies to that."""

    answer: Answer
    reading: Reading
    has_both: bool = False  # whether the answer can be read both as lines and as rows


def choose_subject(answer: Answer, reading: Reading, check_time: CheckTime = None) -> Subject:
    if answer.body == "":
        return Subject(answer, reading)
    select, is_xml = (reading.select or "").strip(), answer.format == "xml"
    text = answer.body if answer.format and answer.ok and isinstance(answer.body, str) else ""
    if text and (select.startswith(AS_TEXT) or (is_xml and is_range(select))):
        return Subject(answer, reading._replace(select=select.removeprefix(AS_TEXT) or None), True)
    lines = text.count("\n", 0, len(text.rstrip()))
    has_lines = bool(text) and (not is_xml or (lines > 1 and len(text) < lines * _LONGEST_LINES))
    if has_lines and reading.picks_rows and not reading.needs_rows:
        return Subject(answer.noting("These are lines; add select=$ for rows"), reading, True)
    data = as_data(answer)
    if is_xml and select and (literal := parse_body(answer)).body is not data.body:
        # An element that came alone was taken for a list of one, which the path may not expect.
        for candidate in (data, literal):
            with suppress(ArgumentError):
                apply_select(candidate.body, select, check_time)
                return Subject(candidate, reading)
    if is_xml and reading.picks_rows and not select and is_empty_listing(data.body, is_xml):
        return Subject(data._replace(body=[]), reading)
    body, tables = name_columns(data.body)
    if len(tables) > 1 and reading.picks_rows and not select:
        paths = listing(list(map(path_text, tables)), 150)
        data = data.noting(f"It has {len(tables)} tables; for their rows, select one of {paths}")
    stated = tables[0] if len(tables) == 1 else answer.extent.rows_at
    if stated and reading.picks_rows and not select:
        place = locate_rows(body, stated)
        if place and place != find_main_list(body):
            reading = reading._replace(select=path_text(place))
    return Subject(data._replace(body=body), reading, has_lines and data.is_json)
