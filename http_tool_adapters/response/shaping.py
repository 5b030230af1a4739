"""Reduces an answer: path, then fields, then select. None of them may hide a failure."""

from contextlib import suppress
from typing import Any

from http_tool_adapters.data.paging_conventions import SUCCESS_CODE
from http_tool_adapters.data.paths.json_path import JsonPath, NothingFoundError, parse_path
from http_tool_adapters.data.placeholders import Values
from http_tool_adapters.definition.shaping import FieldTree, Shaping
from http_tool_adapters.effects import CheckTime
from http_tool_adapters.errors import ArgumentError, DefinitionError
from http_tool_adapters.response.answer import Answer, Pick
from http_tool_adapters.response.budget import Cutter
from http_tool_adapters.response.hints import Search, suggest_paths
from http_tool_adapters.response.numbers import dump_exactly

_MAX_SELECT_LENGTH = 300
_MAX_IN_NOTE = 1000


def parse_select(shaping: Shaping, values: Values) -> JsonPath | None:
    source = values.get("select") if shaping.select else None
    if not source:
        return None
    if len(source) > _MAX_SELECT_LENGTH:
        raise ArgumentError(f"select: must be at most {_MAX_SELECT_LENGTH} characters")
    return parse_model_path(source)


def parse_model_path(source: str) -> JsonPath:
    try:
        return parse_path(source, trusted=False)
    except DefinitionError as error:
        raise ArgumentError(
            f"select: {error}; write a path such as items[0].name or items[?(@.size > 3)]"
        ) from None


def shape_answer(
    answer: Answer, shaping: Shaping, values: Values, check: CheckTime = None
) -> Answer:
    whole = answer.body
    if shaping.path and answer.is_json:
        answer = _apply_path(answer, shaping.path, values, "response_path", check)
    elif shaping.path:
        answer = answer.noting("the answer is not JSON, so response_path was not applied")
    if shaping.fields and answer.ok and answer.is_json:
        before = answer.body
        answer = answer._replace(body=_keep_fields(before, shaping.fields))
        if _is_hollow(answer.body) and not _is_hollow(before):
            answer = answer.noting("the answer has none of the response_fields")
    if answer.ok and (select := parse_select(shaping, values)):
        answer = _apply_path(answer, select, values, "select", check)
    if answer.body is whole:
        return answer
    return answer._replace(text=None).noting(*_quote_dropped_failure(whole, answer))


def _apply_path(
    answer: Answer, path: JsonPath, values: Values, option: str, check: CheckTime
) -> Answer:
    nothing = f"{option} {path.source} found nothing"
    with suppress(NothingFoundError):
        picked = path.find(answer.body, values, check)
        if answer.ok or picked not in ([], {}, "", None):
            pick = Pick(path.source, path.keys is None)
            found = answer._replace(body=picked, picked_by=(*answer.picked_by, pick))
            search = Search(path, answer.body, values, check)
            try:
                found = found.noting(*search.check_filters()) if option == "select" else found
                if picked == []:
                    search.check_names()
            except ArgumentError as fault:
                return found.noting(f"{nothing}; {fault}" if picked == [] else f"{option}: {fault}")
            return found
    # A failure's body has none of the usual names.
    hint = f"; {suggest_paths(path.source, answer.body)}" if answer.ok else ""
    return answer.noting(f"{nothing}, so this is the whole body{hint}")


def _is_hollow(value: Any) -> bool:
    return all(item == {} for item in (value if isinstance(value, list) else [value]))


def _keep_fields(value: Any, fields: FieldTree | None) -> Any:
    if fields is None:
        return value
    if isinstance(value, list):
        return [_keep_fields(item, fields) for item in value]
    if isinstance(value, dict):
        return {
            name: _keep_fields(value[name], inner)
            for name, inner in fields.items()
            if name in value
        }
    return value


def _quote_dropped_failure(whole: Any, answer: Answer) -> list[str]:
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
        if not (isinstance(body[key], dict) and body[key].get("code") == SUCCESS_CODE)
    ]


def excerpt(body: Any) -> str:
    """As much of a body as a note can carry."""
    return "binary" if isinstance(body, bytes) else dump_exactly(Cutter().fit(body, _MAX_IN_NOTE))
