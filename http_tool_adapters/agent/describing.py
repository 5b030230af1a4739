"""What `describe_operation` gives: one operation in full, or a type that a guide knows."""

from collections.abc import Iterator
from typing import Any

from http_tool_adapters.agent.catalogue import look_up
from http_tool_adapters.agent.files import FILE_FORMS, takes_text_file
from http_tool_adapters.agent.shown_result import ShownResult
from http_tool_adapters.agent.signatures import Detail, write_argument
from http_tool_adapters.data.schema.json_schema import Schema, add_sentence
from http_tool_adapters.data.values import clip, dump
from http_tool_adapters.definition.model import Definition
from http_tool_adapters.definition.schema.file_arguments import is_base64, is_upload
from http_tool_adapters.definition.schema.signature import Signature
from http_tool_adapters.search.finder import Finder

_BY_HANDLE = {
    "answer": {"type": "string", "description": "Or the handle of an answer that is the file."},
    "select": {"type": "string", "description": "With answer: the path of the file in it."},
}
_FULL = Detail(depth=4, choices=10_000, members=10_000)
_SHORTER = (
    _FULL,
    Detail(depth=3, choices=60, members=40),
    Detail(depth=2, choices=60, members=40),
    Detail(depth=1, choices=60),
    Detail(depth=1, plain_text=True),
)
_REST = 'read_answer with select="parameters.properties.NAME" gives one in full'
_MORE = 'more arguments: read_answer with select="arguments" and search or start'


def describe_type(name: str, finder: Finder) -> str:
    """For a name that no operation has. If no type has it either, the error offers the nearest."""
    # The tools of one schema know the same types.
    guides = {e.guide.schema: e.guide for e in finder.entries if e.guide}.values()
    # Two APIs may each have a type of that name.
    if texts := dict.fromkeys(filter(None, (guide.describe_type(name) for guide in guides))):
        return "\n".join(texts)
    known = {type_name for guide in guides for type_name in guide.type_names()} - {name}
    names = [*(entry.name for entry in finder.entries), *sorted(known)]
    return look_up(name, dict.fromkeys(names, ""), "use find_operations")


def describe_operation(definition: Definition) -> dict[str, Any]:
    schema = signature_with_files(definition, portable=False).schema()
    returns = {"returns": definition.options["returns"]} if "returns" in definition.options else {}
    about = {"name": definition.name, "description": definition.description}
    # Where a type has the operation's name, there is no other way to ask for it.
    namesake = definition.guide and definition.guide.describe_type(definition.name)
    return about | {"parameters": schema} | returns | ({"type": namesake} if namesake else {})


def list_arguments(definition: Definition, detail: Detail = _FULL) -> list[str]:
    """A line for each argument. The required come first, then those with choices."""
    parameters = sorted(
        definition.signature.parameters.values(),
        key=lambda p: (not p.required, '"enum"' not in dump(p.schema)),
    )
    return [write_argument(p.name, p.schema, p.required, detail) for p in parameters]


def shorten(definition: Definition, handle: str | None, room: int) -> ShownResult:
    """Names, types and choices, of an operation whose whole description is kept under `handle`."""
    for body, note in _shorter_forms(definition, room):
        text = dump({"status": 200, "body": body, "note": note, "answer": handle})
        if len(text) <= room:
            break
    return ShownResult(200, body, note=note, text=text, handle=handle, media=None)


def _shorter_forms(definition: Definition, room: int) -> Iterator[tuple[dict[str, Any], str]]:
    about = {"description": clip(definition.description, room // 8)}
    for detail in _SHORTER:
        lines = list_arguments(definition, detail)
        yield about | {"arguments": lines}, _REST
    for count in reversed(range(min(len(lines), room // 4))):
        yield about | {"arguments": lines[:count]}, f"{len(lines) - count} {_MORE}. {_REST}"
    yield {}, "It is long; use read_answer"


def signature_with_files(definition: Definition, portable: bool) -> Signature:
    """The operation's arguments, saying where a file can be given by its handle."""
    parameters = [
        p._replace(
            schema=_offer_file(p.schema)
            if takes_text_file(definition, p)
            else _offer_handles(p.schema)
        )
        for p in definition.signature.parameters.values()
    ]
    return Signature(parameters, portable and definition.options.get("strict", False), portable)


def _offer_handles(schema: Any) -> Any:
    if isinstance(schema, list):
        return list(map(_offer_handles, schema))
    if not isinstance(schema, dict):
        return schema
    if is_upload(schema):
        return schema | {"properties": schema["properties"] | _BY_HANDLE}
    if is_base64(schema):
        return _offer_file(schema)
    inner = {
        key: _offer_handles(schema[key]) for key in schema.keys() & {"items", "anyOf", "oneOf"}
    }
    if "properties" in schema:
        inner["properties"] = {k: _offer_handles(v) for k, v in schema["properties"].items()}
    return schema | inner


def _offer_file(schema: Schema) -> Schema:
    return add_sentence(schema, f"Or give {FILE_FORMS}, and it is encoded for you.")
