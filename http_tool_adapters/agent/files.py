"""Files by handle: a kept answer goes into a request without passing through the model."""

import mimetypes
from collections.abc import Mapping
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from pydantic_core import from_json

from http_tool_adapters.agent.answers import Answers, Kept
from http_tool_adapters.data.media import media_type
from http_tool_adapters.data.placeholders import Values
from http_tool_adapters.data.rounding import parse_argument
from http_tool_adapters.data.schema.json_schema import types_of
from http_tool_adapters.definition.model import Definition
from http_tool_adapters.definition.schema.file_arguments import (
    Convert,
    File,
    is_base64,
    is_upload,
    map_files,
)
from http_tool_adapters.definition.schema.parameters import Parameter
from http_tool_adapters.effects import Flow
from http_tool_adapters.errors import ArgumentError
from http_tool_adapters.reading import select_file
from http_tool_adapters.reading.arguments import Reading
from http_tool_adapters.reading.subject import choose_subject
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.decoding import file_name
from http_tool_adapters.response.links import next_link
from http_tool_adapters.response.numbers import dump_exactly

FILE_FORMS = '{"content":text} or {"answer":handle}, with optional "filename" and "select"'
_MEMBERS = {"answer", "select", "filename", "content", "content_base64"}
_UNSAFE_IN_NAME = dict.fromkeys([*range(32), 127, *b'"\\/'], "_")


def with_files(arguments: Values, definition: Definition, answers: Answers) -> Flow[Values]:
    """The arguments with a `File` in place of each handle."""
    handles: list[str] = []
    opened: dict[str, Kept] = {}

    def collect(value: Any, _: object) -> Any:
        if "answer" in (form := _read_form(value)):
            handles.append(str(form["answer"]))
        return value

    def convert(value: Any, schema: dict[str, Any]) -> Any:
        if isinstance(value, bytes):
            return File(value)
        form = _read_form(value)
        if not form and is_upload(schema) and _is_plain_text(value, schema):
            return {"content": value}
        if "answer" not in form:
            return form or value
        return _make_file(opened[str(form["answer"])], form, is_upload(schema))

    _convert_files(arguments, definition, collect)
    for handle in handles:
        opened[handle] = yield from answers.open(handle)
    return _convert_files(arguments, definition, convert)


def _convert_files(arguments: Values, definition: Definition, convert: Convert) -> Values:
    mapped = dict(arguments)
    for name, value in arguments.items():
        parameter = definition.signature.by_spelling.get(name)
        if parameter and takes_text_file(definition, parameter):
            mapped[name] = _as_text(convert(value, {}), name)
        elif parameter:
            # Models write nested values as JSON text too, and a handle may be inside.
            is_text = "string" in types_of(parameter.schema) or is_upload(parameter.schema)
            parsed = value if is_text else _parse_if_json(value)
            converted = map_files(parsed, parameter.schema, convert)
            is_unchanged = converted == parsed and not isinstance(converted, File)
            if not is_unchanged and parsed is not value:
                parse_argument(value)  # the text is not passed on, so its numbers are checked here
            mapped[name] = value if is_unchanged else converted
    return mapped


def takes_text_file(definition: Definition, parameter: Parameter) -> bool:
    """Whether the argument is the whole of a body that is sent as text."""
    body = definition.body
    is_whole = body and body.whole and body.whole.key == parameter.key and body.encoding != "json"
    return (
        bool(is_whole)
        and types_of(parameter.schema) == ["string"]
        and not is_base64(parameter.schema)
    )


def _is_plain_text(value: Any, schema: dict[str, Any]) -> bool:
    """Whether it is a file's content, and not the object that the schema asks for, as JSON text."""
    parsed = _parse_if_json(value)
    is_form = isinstance(parsed, dict) and parsed and parsed.keys() <= schema["properties"].keys()
    return isinstance(value, str) and value != "" and not is_form


def _as_text(value: Any, name: str) -> Any:
    try:
        if isinstance(value, File):
            return value.content.decode()
    except UnicodeDecodeError:
        raise ArgumentError(f"{name}: takes text, and that file is not UTF-8 text") from None
    return value["content"] if isinstance(value, dict) and "content" in value else value


def _parse_if_json(value: Any) -> Any:
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        with suppress(ValueError):
            return from_json(value.encode(errors="surrogatepass"))
    return value


def _read_form(value: Any) -> dict[str, Any]:
    """The members of a file as a model writes it; none for any other value."""
    value = _parse_if_json(value)
    if not isinstance(value, Mapping) or not value.keys() <= _MEMBERS:
        return {}
    # Models that must fill in every member leave the unused ones empty.
    form = {key: member for key, member in value.items() if member not in (None, "")}
    is_empty_file = value.get("content") == "" and not form.keys() - {"filename"}
    return form | {"content": ""} if is_empty_file else form


def _make_file(kept: Kept, form: dict[str, Any], needs_name: bool) -> File:
    answer = kept.answer
    if form.keys() & {"content", "content_base64"}:
        raise ArgumentError("a file takes either answer or content, not both")
    if "select" in form and answer.ok:
        return File(_select_bytes(kept, str(form["select"])), str(form.get("filename", "")))
    if reason := why_no_file(answer):
        raise ArgumentError(f"answer: {reason}")
    media = media_type(answer.headers.get("content-type", ""))
    name = str(form.get("filename") or (_name_file(kept, media) if needs_name else ""))
    return File(answer.content or b"", name, media)


def why_no_file(answer: Answer) -> str | None:
    if not answer.ok:
        return f"that is an error (status {answer.status}), not a file"
    # After an image, the next is another image; after a text, it is more of the same.
    goes_on = answer.pages == 1 and answer.text is not None and next_link(answer.headers)
    extent = answer.extent
    is_cut = extent.rest == "some" and (extent.bookmark or extent.reason)
    if answer.status == HTTPStatus.PARTIAL_CONTENT or is_cut or goes_on:
        return "that is only a part of what the service has: cut short, it is not a whole file"
    if answer.content is None:
        return (
            "that was masked, shaped or cut short, so it is not the file as received; "
            'to pass on what you were shown, add "select":"$"'
        )
    return None


def _select_bytes(kept: Kept, select: str) -> bytes:
    value = kept.answer.body
    if select != "$":
        subject, reading, _ = choose_subject(kept.answer, Reading(select))
        value = select_file(subject.body, reading.select)
    if isinstance(value, bytes):
        return value
    return (value if isinstance(value, str) else dump_exactly(value)).encode()


def _name_file(kept: Kept, media: str) -> str:
    """As the service named it, or else as its address ends."""
    given = file_name(kept.answer.headers, kept.answer.url.partition("?")[0])
    name = given.translate(_UNSAFE_IN_NAME) or "file"
    return name if "." in name else name + (mimetypes.guess_extension(media) or "")
