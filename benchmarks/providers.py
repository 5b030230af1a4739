"""Puts every tool through the providers' converters: `python -m benchmarks.providers FOLDER`.

Nothing is sent. The exit status is 1 if a portable tool has a fault.
"""

import argparse
import json
import logging
import re
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

from jsonschema_rs import Draft202012Validator

from benchmarks.converters import NOWHERE, Converted, converters
from benchmarks.examples import example
from http_tool_adapters import HttpTool, HttpToolError, HttpToolkit

Schema = dict[str, Any]
Place = tuple[str, ...]
Ways = dict[str, Callable[[Any], Converted]]
# The form, what was checked, the tool and its faults.
Check = tuple[str, str, str, list[str]]
ITEM = "[]"
FORMS = {
    "default": {},
    "portable": {"portable": True},
    "portable, strict": {"portable": True, "strict": True},
}


def places(schema: Any, place: Place = ()) -> Iterator[tuple[Place, Schema]]:
    """Each part of a schema. A branch beside null is taken for the whole."""
    if not isinstance(schema, dict):
        return
    branches = [b for b in schema.get("anyOf", ()) if b != {"type": "null"}]
    if len(branches) == 1:
        schema, branches = branches[0] | schema, []
    yield place, schema
    for branch in branches:
        yield from (part for part in places(branch, place) if part[0] != place)
    yield from places(schema.get("items"), (*place, ITEM))
    for name, member in schema.get("properties", {}).items():
        yield from places(member, (*place, name))


def conversion_faults(tool: Any, name: str, convert: Callable[[Any], Converted]) -> Iterator[str]:
    try:
        description, schema = convert(tool)
    except Exception as error:
        yield f"raises {type(error).__name__}"
        return
    if description != tool.description:
        yield "the description changed"
    arrived = dict(places(schema))
    for place, part in places(tool.schema):
        if place in arrived:
            faults = _changes(part, arrived[place], name, is_root=not place)
        else:
            is_named = name.startswith("Ollama") and _is_named(place, arrived)
            faults = [] if is_named else ["is lost"]
        yield from (f"{'.'.join(place)} {fault}" for fault in faults)


def _changes(part: Schema, arrived: Schema, name: str, is_root: bool) -> Iterator[str]:
    if name.startswith("Gemini") and "additionalProperties" in arrived:
        yield "has additionalProperties, which the service refuses"
    if is_root:
        return
    # Anthropic's SDK leaves out the type beside an enum.
    kind = arrived.get("type", part.get("type") if "enum" in arrived else None)
    if str(kind).lower() != str(part.get("type")).lower() or arrived.get("enum") != part.get(
        "enum"
    ):
        yield "has another type"
    description = arrived.get("description")
    # LangChain makes one up for a member named title.
    if description != part.get("description") and not str(description).startswith("title is "):
        yield "has another description"


def _is_named(place: Place, arrived: dict[Place, Schema]) -> bool:
    """Whether the description of something around the place names it."""
    name = next(step for step in reversed(place) if step != ITEM)
    around = (arrived.get(place[:end], {}).get("description", "") for end in range(len(place)))
    return any(f"{name}: " in text or f"{name}?: " in text for text in around)


def lost_members(full: HttpTool, portable: HttpTool) -> Iterator[str]:
    shown = dict(places(portable.schema))
    for place, _ in places(full.schema):
        if place not in shown and place[-1] != ITEM and not _is_named(place, shown):
            yield f"{'.'.join(place)} is not shown"


def as_asked(value: Any, form: Schema, strict: bool) -> Any:
    """A value of the full schema, as a model that follows the portable one would write it."""
    form = form | form.get("anyOf", [{}])[0]
    if "JSON text of: " in form.get("description", ""):
        return json.dumps(value)
    if isinstance(value, list):
        return [as_asked(item, form["items"], strict) for item in value]
    if not isinstance(value, dict):
        return value
    members = {name: as_asked(value[name], form["properties"][name], strict) for name in value}
    return dict.fromkeys(form["properties"] if strict else ()) | members


def request_faults(full: HttpTool, portable: HttpTool, strict: bool) -> Iterator[str]:
    for everything in (False, True):
        arguments = example(full.schema, everything)
        try:
            expected = _request(full, arguments)
        except HttpToolError:
            yield "no example"
            continue
        written = as_asked(arguments, portable.schema, strict)
        if not Draft202012Validator(portable.schema).is_valid(written):
            yield "the example does not fit"
        try:
            if _request(portable, written) != expected:
                yield "another request"
        except HttpToolError as error:
            yield f"the example is refused: {error}"


def _request(tool: HttpTool, arguments: Any) -> str:
    request = tool.preview(arguments)
    text = f"{request.method} {request.url} {request.headers.raw} {request.read()!r}"
    boundary = re.search(r"boundary=(\w+)", request.headers.get("content-type", ""))
    return text.replace(boundary[1], "") if boundary else text


def checks(kit: Collection[HttpTool], ways: Ways, code: str | None = None) -> Iterator[Check]:
    for form, options in FORMS.items():
        strict = "strict" in options
        # Ollama's client drops anyOf, and with it the type of whatever may be null.
        suited = {name: way for name, way in ways.items() if not (strict and "Ollama" in name)}
        tools = [tool.replace(**options) for tool in kit]
        for full, tool in zip(kit, tools, strict=True):
            for name, convert in suited.items():
                yield form, name, tool.name, list(conversion_faults(tool, name, convert))
            if options:
                yield form, "every member shown", tool.name, list(lost_members(full, tool))
                yield form, "the same request", tool.name, list(request_faults(full, tool, strict))
    # Those that differ from the portable tool, as by the ways to give a file.
    handed = HttpToolkit(kit).for_agent(searchable=False)
    changed = [
        handed[tool.name]
        for tool in kit
        if handed[tool.name].schema != tool.replace(portable=True).schema
    ]
    yield from _agent_checks("handed on", changed, ways)
    own = HttpToolkit(kit).for_agent(code=code, searchable=True)
    yield from _agent_checks("for_agent's own", own, ways)


def _agent_checks(form: str, tools: Iterable[Any], ways: Ways) -> Iterator[Check]:
    for tool in tools:
        for name, convert in ways.items():
            yield form, name, tool.name, list(conversion_faults(tool, name, convert))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    logging.disable(logging.WARNING)
    ways, tried, failed, sizes = converters(), Counter(), Counter(), Counter()
    for path in sorted(parser.parse_args().folder.iterdir()):
        if path.suffix not in (".json", ".yaml", ".yml"):
            continue
        kit = HttpToolkit.from_openapi(path, NOWHERE)
        for form, check, tool, faults in checks(kit, ways, code="write"):
            tried[form, check] += 1
            failed[form, check] += bool(faults)
            if faults and form != "default":
                print(f"{path.name}, {tool} ({form}; {check}): {faults[0]}")
        for form, options in FORMS.items():
            sizes[form] += sum(len(json.dumps(tool.replace(**options).schema)) for tool in kit)
    for (form, check), count in tried.items():
        print(f"{form:18} {check:32} {failed[form, check]:5} of {count} tools have a fault")
    print("Characters of schema:", dict(sizes))
    return int(any(count for (form, _), count in failed.items() if form != "default"))


if __name__ == "__main__":
    sys.exit(main())
