"""Reads a result's body as data, whatever its format, and finds the rows to show as a table."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from http_tool_adapters.data.values import value_at
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.formats import as_data, parse_body
from http_tool_adapters.response.formats.tables import name_columns
from http_tool_adapters.response.main_list import Members, find_main_rows, is_map, unwrap_nodes
from http_tool_adapters.response.places import path_text
from http_tool_adapters.response.result import HttpResult, readable_body

_ROWS_SAMPLED = 50


class Content(NamedTuple):
    """A result, with its body as `response_path` would see it given a `response_format`."""

    result: HttpResult
    data: Any
    format: str = ""  # what the data was parsed from, unless that was JSON
    notes: tuple[str, ...] = ()  # from parsing
    main_path: str = "$"
    main: Any = None  # what holds the main rows, if there are any
    paginate: Any = None  # the option that gives as many pages, if a form has read on

    @property
    def has_structure(self) -> bool:
        return isinstance(self.data, dict | list)

    def find_rows(self, value: Any) -> Sequence[Any]:
        """Return the rows of a value in the data, or none if it makes no table."""
        if isinstance(value, list):
            has_objects = any(type(row) is dict and row for row in value[:_ROWS_SAMPLED])
            return unwrap_nodes(value) if has_objects else []
        if is_map(value):
            return Members(value)
        named, tables = name_columns(value)
        if [len(place) for place in tables] == [1]:
            return list(named[tables[0][0]])
        # XML cannot mark a list of one.
        return [value] if value is self.main and isinstance(value, dict) else []


def read_content(result: HttpResult, may_parse: bool = True) -> Content:
    body, view = result.body, result._view
    is_text = isinstance(body, str | bytes)
    # A single line of JSON Lines was taken for JSON, and is left so.
    is_one_line = view.format == "jsonl" and isinstance(body, dict)
    kind = view.format if result.ok and may_parse and not is_one_line else ""
    answer = Answer(result.status, result.headers, body, None, not is_text, format=kind)
    answer = parse_body(answer)._replace(picked_by=view.picked_by)
    data = answer.body if is_text and answer.is_json else readable_body(result)
    content = Content(result, data, kind if answer.is_json else "", answer.notes)
    if not content.has_structure:
        return content
    listed, tables = name_columns(as_data(answer).body)
    keys: Any = tables[0][:-1] if len(tables) == 1 else find_main_rows(listed)
    if keys is None:
        return content
    return content._replace(main_path=path_text(keys), main=value_at(data, keys))
