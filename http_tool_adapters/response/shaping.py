"""Reduces an answer: path, then fields, then select. None of them may hide a failure."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from http_tool_adapters.data.paths.json_path import JsonPath, NothingFoundError, parse_path
from http_tool_adapters.data.placeholders import Template, Values
from http_tool_adapters.definition.shaping import FieldTree, Shaping
from http_tool_adapters.errors import ArgumentError, DefinitionError
from http_tool_adapters.response.answer import Answer, Pick
from http_tool_adapters.response.budget import Cutter
from http_tool_adapters.response.numbers import dump_exactly
from http_tool_adapters.response.places import names_in, nearest

_MAX_SELECT_LENGTH = 300
_MAX_IN_NOTE = 1000
_MAX_NEAREST = 3

# Called every so often during long work, which it ends by raising.
Check = Callable[[], object] | None


def parse_select(shaping: Shaping, values: Values) -> JsonPath | None:
    source = values.get("select") if shaping.select else None
    if not source:
        return None
    if len(source) > _MAX_SELECT_LENGTH:
        raise ArgumentError(f"select: must be at most {_MAX_SELECT_LENGTH} characters")
    try:
        return parse_path(source, trusted=False)
    except DefinitionError as error:
        raise ArgumentError(f"select: {error}") from None


def shaped(answer: Answer, shaping: Shaping, values: Values, check: Check = None) -> Answer:
    whole = answer.body
    if shaping.path and answer.is_json:
        answer = _picked(answer, shaping.path, values, "response_path", check)
    elif shaping.path:
        answer = answer.noting("the answer is not JSON, so response_path was not applied")
    if shaping.fields and answer.ok and answer.is_json:
        before, answer = answer.body, answer._replace(body=_keep(answer.body, shaping.fields))
        if _is_hollow(answer.body) and not _is_hollow(before):
            answer = answer.noting("the answer has none of the response_fields")
    if answer.ok and (select := parse_select(shaping, values)):
        answer = _picked(answer, select, values, "select", check)
    if answer.body is whole:
        return answer
    return answer._replace(text=None).noting(*_dropped_failure(whole, answer))


def _picked(answer: Answer, path: JsonPath, values: Values, option: str, check: Check) -> Answer:
    nothing = f"{option} {path.source} found nothing"
    with suppress(NothingFoundError):
        picked = path.find(answer.body, values, check)
        if answer.ok or picked not in ([], {}, "", None):
            pick = Pick(path.source, path.keys is None)
            found = answer._replace(body=picked, picked_by=(*answer.picked_by, pick))
            is_suspect = picked == [] and _no_match_has_last_name(answer.body, path, values, check)
            hint = _hint(answer, path) if is_suspect else ""
            return found.noting(nothing + hint) if hint else found
    return answer.noting(f"{nothing}, so this is the whole body{_hint(answer, path)}")


def _no_match_has_last_name(body: Any, path: JsonPath, values: Values, check: Check) -> bool:
    """Whether a name left the list empty, as in `items[*].nmae`, though there are items."""
    if path.keys is not None or not isinstance(path.segments[-1], Template):
        return False
    return bool(replace(path, segments=path.segments[:-1]).find(body, values, check))


def _hint(answer: Answer, path: JsonPath) -> str:
    """The paths that a typo may have stood for. A failure's body has none of them."""
    wanted = path.source.strip().removeprefix("$").removeprefix(".")
    names = names_in([answer.body], "[*]" if path.keys is None else "[0]") if answer.ok else []
    if wanted in names:
        return ""
    near = nearest(wanted, names) or nearest(wanted.partition("[")[0], names)
    return f"; nearest: {', '.join(near[:_MAX_NEAREST])}" if near else ""


def _is_hollow(value: Any) -> bool:
    return all(item == {} for item in (value if isinstance(value, list) else [value]))


def _keep(value: Any, fields: FieldTree | None) -> Any:
    if fields is None:
        return value
    if isinstance(value, list):
        return [_keep(item, fields) for item in value]
    if isinstance(value, dict):
        return {name: _keep(value[name], inner) for name, inner in fields.items() if name in value}
    return value


def _dropped_failure(whole: Any, answer: Answer) -> list[str]:
    if not answer.ok:
        return [f"the whole answer was {excerpt(whole)}"]
    kept = [answer.body, *answer.body.values()] if isinstance(answer.body, dict) else [answer.body]
    return [
        note for error, note in reported_errors(whole) if not any(value is error for value in kept)
    ]


def reported_errors(body: Any) -> list[tuple[Any, str]]:
    """Each non-empty top-level `error` or `errors`, with a note that carries it."""
    return [
        (body[key], f"the answer also has {key}: {excerpt(body[key])}")
        for key in ("error", "errors")
        if isinstance(body, dict) and body.get(key)
    ]


def excerpt(body: Any) -> str:
    """As much of a body as a note can carry."""
    return "binary" if isinstance(body, bytes) else dump_exactly(Cutter().fit(body, _MAX_IN_NOTE))
