"""Writes the options that make a tool give one place of a result, and lists the fields to pick.

Pasted options replace the tool's own, so they must also keep all that those did.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from http_tool_adapters.data.paths.json_path import JsonPath, parse_path
from http_tool_adapters.data.paths.syntax import Several
from http_tool_adapters.data.placeholders import PLACEHOLDER
from http_tool_adapters.data.values import Keys, dump
from http_tool_adapters.definition.shaping import FieldTree, fixed_keys
from http_tool_adapters.notebook import markup
from http_tool_adapters.notebook.body_outline import extend_path
from http_tool_adapters.notebook.content import Content
from http_tool_adapters.response.budget import measure
from http_tool_adapters.response.main_list import is_map
from http_tool_adapters.response.places import path_text
from http_tool_adapters.response.result import HttpResult

_MAX_FIELDS = 5000
_MAX_VALUES_VISITED = 200_000
_KEYS_LEFT_OUT = "With fields picked, the records are a list, without their keys."
_BUDGET_LIFTED = "Without max_response_chars=None, the tool stops reading once its budget is full."


class _NoOptionsError(Exception):
    """No options give what is shown. The message says why."""


def takes_options(content: Content) -> bool:
    """Whether it is an endpoint's data. The tools of an agent give views of their own."""
    result = content.result
    return content.has_structure and result.ok and type(result) is HttpResult and bool(result.url)


def list_fields(values: Sequence[Any], max_depth: int = 20) -> list[str]:
    """List the values' fields as `response_fields` takes them, which looks through lists."""
    root: dict[str, Any] = {}
    pending, found = [(value, root, 0) for value in values], 0
    for value, names, depth in islice(pending, _MAX_VALUES_VISITED):
        if isinstance(value, list):
            room = max(_MAX_VALUES_VISITED - len(pending), 0)
            pending += [(item, names, depth) for item in value[:room]]
        elif isinstance(value, dict) and depth < max_depth:
            for name, member in islice(value.items(), _MAX_FIELDS):
                if name not in names and found < _MAX_FIELDS and _can_be_named(name):
                    names[name], found = {}, found + 1
                if name in names and isinstance(member, dict | list):
                    pending.append((member, names[name], depth + 1))
    return [path_text(keys) for keys, _ in _walk(root)]


def _can_be_named(name: Any) -> bool:
    # Once pasted, a name of the service's such as ${env:KEY} would be a placeholder.
    is_text = isinstance(name, str) and name != ""
    return is_text and "[*]" not in name and not re.search(PLACEHOLDER, name)


def _walk(tree: FieldTree | None, above: Keys = ()) -> Iterator[tuple[Keys, FieldTree | None]]:
    for name, inner in (tree or {}).items():
        yield (*above, name), inner
        yield from _walk(inner, (*above, name))


def render_options(content: Content, path: str, value: Any, picked: Sequence[str]) -> markup.Html:
    """Render the options that give `value`, which is at `path`, with only the picked fields."""
    drops_keys = bool(picked) and is_map(value)
    try:
        options = _write_options(content, f"{path}[*]" if drops_keys else path, picked)
    except _NoOptionsError as error:
        return markup.remark(str(error))
    text = ", ".join(f"{name}={written}" for name, written in options.items())
    return markup.join(
        text and markup.block(text),
        markup.remark(_KEYS_LEFT_OUT * drops_keys),
        markup.remark(_BUDGET_LIFTED * ("max_response_chars" in options)),
    )


def _write_options(content: Content, path: str, picked: Sequence[str]) -> dict[str, str]:
    if re.search(PLACEHOLDER, path):
        raise _NoOptionsError("Options cannot hold a name that is like ${this}.")
    view, options = content.result._view, {}
    if content.format:
        options["response_format"] = dump("csv" if content.format == "tsv" else content.format)
    if content.paginate:
        options["paginate"] = repr(content.paginate)
        # Half, since the pages take more room one by one than they do joined.
        if view.budget and measure(content.data, view.budget) > view.budget // 2:
            options["max_response_chars"] = "None"
    whole_path = _lead_through_picks(content.result, path)
    if whole_path != "$" or view.path:
        options["response_path"] = "None" if whole_path == "$" else dump(whole_path)
    fields = _narrow_fields(_find_kept_fields(content, path), picked)
    if fields or view.fields:
        options["response_fields"] = f"[{', '.join(map(dump, fields))}]" if fields else "None"
    return options


def _lead_through_picks(result: HttpResult, path: str) -> str:
    """Return a path in the result's body as one in the whole answer."""
    for earlier in reversed(result._view.picked_by):
        steps = path.removeprefix("$") if path.startswith(("$", "[")) else f".{path}"
        if steps and earlier.is_list_of_matches:
            if not steps.startswith("[*]"):
                raise _NoOptionsError(
                    "This body is a list of matches. For options, start the path with $[*]."
                )
            steps = steps.removeprefix("[*]")
        path = extend_path(earlier.source.strip(), steps)
    return path


def _find_kept_fields(content: Content, path: str) -> FieldTree | None:
    """Return what the tool's own `response_fields` kept of the values at a path; None for all."""
    view = content.result._view
    if isinstance(content.result.body, str | bytes):  # they were not applied
        return None
    kept, picks = view.fields, [pick.source for pick in view.picked_by]
    # They are applied after response_path, and before a model's select.
    for select in picks[1:] if picks[:1] == [view.path] else picks:
        kept = _descend(kept, parse_path(select, trusted=False), None)
    return _descend(kept, parse_path(path, trusted=False), content.data)


def _descend(kept: FieldTree | None, path: JsonPath, body: Any) -> FieldTree | None:
    for depth, segment in enumerate(path.segments):
        if kept is None:
            break
        if not isinstance(segment, Several):
            kept = kept.get(segment.literal, kept)  # an index is no field
        elif segment.descends or (body and _has_object(path, depth, body)):
            raise _NoOptionsError(
                "As an option, this path would also match what the tool's response_fields "
                "leave out. Name each member on the way, or remove those first."
            )
    return kept


def _has_object(path: JsonPath, depth: int, body: Any) -> bool:
    """Whether a path's first segments lead to an object, so that the next picks among members."""
    way = replace(path, segments=path.segments[:depth])
    found = way.find(body, {})
    return any(isinstance(holder, dict) for holder in (found if way.keys is None else [found]))


def _narrow_fields(kept: FieldTree | None, picked: Sequence[str]) -> list[str]:
    """Return the picked fields, or all if none is, with only what the tool kept inside each."""
    fields: list[Keys] = []
    for keys in [tuple(fixed_keys(field) or ()) for field in picked] or [()]:
        inside = kept
        for key in keys:
            inside = inside and inside.get(key)
        fields += [way for way, inner in _walk(inside, keys) if inner is None] or [keys]
    return [path_text(keys) for keys in dict.fromkeys(fields) if keys]
