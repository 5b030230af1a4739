"""Reduces an answer: path, then fields, then select. None of them may hide a failure."""

from typing import Any

from http_tool_adapters.definition.media import media_type
from http_tool_adapters.definition.path import NothingFoundError, Path, parse_path
from http_tool_adapters.definition.shaping import FieldTree, Shaping
from http_tool_adapters.definition.template import Values
from http_tool_adapters.definition.values import dump
from http_tool_adapters.errors import ArgumentError, DefinitionError
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.budget import Cutter

_MAX_SELECT_LENGTH = 300
_MAX_ERROR_IN_NOTE = 1000


def parse_select(shaping: Shaping, values: Values) -> Path | None:
    source = values.get("select") if shaping.select else None
    if not source:
        return None
    if len(source) > _MAX_SELECT_LENGTH:
        raise ArgumentError(f"select: must be at most {_MAX_SELECT_LENGTH} characters")
    try:
        return parse_path(source, trusted=False)
    except DefinitionError as error:
        raise ArgumentError(f"select: {error}") from None


def shape(answer: Answer, shaping: Shaping, select: Path | None, values: Values) -> None:
    whole = answer.body
    if shaping.path:
        _pick(answer, shaping.path, values, "response_path")
    if shaping.fields and answer.ok and answer.is_json:
        answer.body = _keep(answer.body, shaping.fields)
    if select and answer.ok:
        _pick(answer, select, values, "select")
    if answer.body is not whole:
        answer.text = None
        answer.notes += _dropped_errors(whole, answer.body)


def _pick(answer: Answer, path: Path, values: Values, option: str) -> None:
    if not answer.is_json:
        answer.notes.append(f"the answer is not JSON, so {option} was not applied")
        return
    try:
        picked = path.find(answer.body, values)
        if not answer.ok and picked in ([], None):
            raise NothingFoundError
        answer.body = picked
    except NothingFoundError:
        answer.notes.append(f"{option} {path.source} found nothing, so this is the whole body")


def _keep(value: Any, fields: FieldTree | None) -> Any:
    if fields is None:
        return value
    if isinstance(value, list):
        return [_keep(item, fields) for item in value]
    if isinstance(value, dict):
        return {name: _keep(value[name], inner) for name, inner in fields.items() if name in value}
    return value


def _dropped_errors(whole: Any, shaped: Any) -> list[str]:
    kept = [shaped, *shaped.values()] if isinstance(shaped, dict) else [shaped]
    return [
        note for error, note in reported_errors(whole) if not any(value is error for value in kept)
    ]


def reported_errors(body: Any) -> list[tuple[Any, str]]:
    """Each non-empty top-level `error` or `errors`, with a note that carries it."""
    return [
        (
            body[key],
            f"the answer also has {key}: {dump(Cutter().fit(body[key], _MAX_ERROR_IN_NOTE))}",
        )
        for key in ("error", "errors")
        if isinstance(body, dict) and body.get(key)
    ]


def is_html(answer: Answer) -> bool:
    media = media_type(answer.headers.get("content-type", ""))
    return not answer.is_json and media in ("text/html", "application/xhtml+xml")


def to_markdown(html: str) -> str | None:
    """None if the page cannot be converted."""
    from bs4 import ParserRejectedMarkup
    from markdownify import markdownify

    try:
        # The wrapper keeps Beautiful Soup from warning about text that looks like a URL or XML.
        return str(
            markdownify(f"<html>{html}", heading_style="ATX", escape_underscores=False)
        ).strip()
    except (RecursionError, ParserRejectedMarkup):
        return None
