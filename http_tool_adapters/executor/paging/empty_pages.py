"""Tells a later page that is merely empty from a failure that was sent with status 200."""

from collections.abc import Mapping
from http import HTTPStatus
from itertools import islice
from typing import Any

from http_tool_adapters.data.paging_conventions import OUTCOMES, squash
from http_tool_adapters.definition.paging import Paging
from http_tool_adapters.executor.paging.page import Page
from http_tool_adapters.executor.paging.repeats import digest
from http_tool_adapters.response.joining import keys_of
from http_tool_adapters.response.shaping import reported_errors
from http_tool_adapters.response.signs import is_sign

_MAX_MEMBERS = 40


def describe_envelope(body: Any) -> dict[str, str]:
    """Return digests of a page's names, and of the values that say whether the call worked."""
    members = islice(body.items(), _MAX_MEMBERS) if isinstance(body, dict) else ()
    return {
        digest(key): digest(value)
        if isinstance(value, str | int) and squash(key) in OUTCOMES
        else ""
        for key, value in members
    }


def is_empty(page: Page, paging: Paging, first: Mapping[str, str]) -> bool:
    """Whether a page without rows looks like the first, whose envelope is given, in all else."""
    answer, body = page.answer, page.answer.body
    if answer.status == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
        return paging.counts
    has_no_lines = body == "" and answer.format in ("csv", "tsv", "jsonl")
    if answer.status == HTTPStatus.NO_CONTENT or (answer.ok and has_no_lines):
        return True
    if page.rows is not None and not paging.auto:
        return True
    if not (answer.ok and answer.is_json) or reported_errors(body):
        return False
    if any(said and said != first.get(name) for name, said in describe_envelope(body).items()):
        return False
    return page.rows is not None or _omits_list(body, paging, first)


def _omits_list(body: Any, paging: Paging, first: Mapping[str, str]) -> bool:
    """Whether the list is null, or is left out with nothing unknown in its place."""
    value = body
    for key in keys_of(paging.items) if paging.items else ("",):
        if not isinstance(value, dict):
            break
        if key not in value:
            return all(
                v is None or is_sign(squash(k)) or digest(k) in first for k, v in body.items()
            )
        value = value[key]
    return value is None or value == {}
