"""A request's body, first as the collection has it and then as a template with arguments."""

import json
import re
import secrets
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from http_tool_adapters.data.media import FORM, JSON, MULTIPART, is_json, media_type
from http_tool_adapters.data.placeholders import Template, as_literal, map_texts
from http_tool_adapters.data.values import as_text, clip, dump
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.sources.postman.collection import COMMENT, Field, read_fields, split_fields
from http_tool_adapters.sources.postman.filling import PostmanDraft, describe, group_fields
from http_tool_adapters.sources.postman.variables import UNSET, VARIABLE
from http_tool_adapters.sources.samples.draft import FILE
from http_tool_adapters.sources.samples.inference import ANY, MAX_MEMBERS, Examples, read_scalar

_LANGUAGES = {
    "json": JSON, "xml": "application/xml", "html": "text/html",
    "javascript": "application/javascript",
}  # fmt: skip
# Postman's JSON may have variables outside strings, and comments, which often leave a last comma.
_JSON_PIECE = re.compile(
    rf'"(?:[^"\\]++|\\.)*+"?|{VARIABLE.pattern}'
    rf"|(?P<blank>{COMMENT}|,(?=(?:\s|{COMMENT})*+[]}}]))",
    re.S,
)
_BARE = secrets.token_hex(16)  # a key that no collection can have
NOT_JSON: Any = object()


class Bare(str):
    """A variable that stands in JSON without quotes."""

    __slots__ = ()


class Body(NamedTuple):
    """`content` is a JSON value, a list of fields or text, as `kind` says."""

    kind: str  # json, form, multipart, text, file or graphql
    content: Any
    content_type: str  # what Postman sends unless a header says otherwise


def read_body(written: Any, declared_type: str) -> Body | None:
    if isinstance(written, str):
        written = {"mode": "raw", "raw": written}
    if not isinstance(written, Mapping) or written.get("disabled") or not written.get("mode"):
        return None
    mode = str(written["mode"]).lower()
    content = written.get(mode)
    if mode in ("urlencoded", "formdata"):
        fields = split_fields(content) if isinstance(content, str) else read_fields(content)
        form = Body("form", fields, FORM)
        return (
            (form if mode == "urlencoded" else Body("multipart", fields, MULTIPART))
            if fields
            else None
        )
    if mode == "raw":
        language = ((written.get("options") or {}).get("raw") or {}).get("language")
        implied = _LANGUAGES.get(str(language).lower(), "text/plain")
        return _read_raw(as_text(content), implied, media_type(declared_type or implied))
    if mode in ("file", "graphql"):
        return Body(mode, content or {}, JSON if mode == "graphql" else "")
    if mode == "none":
        return None
    raise DefinitionError(f"its body is of an unknown mode, {clip(mode, 40)!r}")


def _read_raw(text: str, implied: str, media: str) -> Body | None:
    if not text.strip():
        return None
    if media == "application/graphql":
        return Body("graphql", {"query": text}, JSON)
    if media == FORM:
        is_form = "=" in text and not text.lstrip().startswith(("{", "[", "<"))
        fields = [field._replace(source={"encoded": True}) for field in split_fields(text.strip())]
        return Body("form", fields, FORM) if is_form else Body("text", text, implied)
    value = parse_json_template(text)
    if isinstance(value, dict | list) and not re.search("ndjson|jsonl", media):
        return Body("json", value, implied)
    is_one_value = value is not NOT_JSON and is_json(media)
    return Body("json", value, implied) if is_one_value else Body("text", text, implied)


def parse_json_template(text: str) -> Any:
    """The value, with a `Bare` for each variable outside a string; or NOT_JSON."""

    def as_json(piece: re.Match[str]) -> str:
        if piece["blank"]:
            return " "
        return piece[0] if piece[0][0] == '"' else json.dumps({_BARE: piece[0]})

    try:
        return json.loads(
            _JSON_PIECE.sub(as_json, text.removeprefix("\ufeff")),
            object_hook=lambda members: Bare(members[_BARE]) if _BARE in members else members,
            parse_constant=lambda _: None,
            strict=False,
        )
    except (ValueError, RecursionError):
        return NOT_JSON


def add_body(draft: PostmanDraft, body: Body) -> None:
    declared = draft.headers.get("Content-Type", "")
    content_type = declared or body.content_type
    if body.kind == "json":
        draft.options["body"] = _convert_json(draft, body.content)
    elif body.kind == "text":
        draft.options["body"] = _convert_text(draft, body.content, media_type(content_type))
    elif body.kind == "file":
        draft.options["body"] = str(draft.add_argument("body", "request", FILE, required=True))
    else:
        groups = group_fields(body.content)
        draft.options["body"] = dict(_convert_field(draft, group) for group in groups)
        draft.options["omit_empty_body"] = True
        # A header left over from another mode would choose another encoding.
        if not media_type(declared).startswith(FORM if body.kind == "form" else "multipart/"):
            content_type = body.content_type
    if content_type:
        draft.headers["Content-Type"] = content_type


def _convert_text(draft: PostmanDraft, text: str, media: str) -> str:
    if VARIABLE.search(text):
        return draft.fill(draft.variables.resolve(text))
    schema = Examples().add_text(ANY if is_json(media) else {"type": "string"}, text)
    return str(draft.add_argument("body", "request", schema, required=True))


def _convert_field(draft: PostmanDraft, group: list[Field]) -> tuple[str, Any]:
    first = group[0]
    is_encoded = "encoded" in first.source
    name = draft.resolve(first.name, is_encoded)
    field = first._replace(name=name.literal)
    part_type = as_text(first.source.get("contentType"))
    typed: dict[str, Any] = {"contentMediaType": part_type} if part_type else {}
    if first.source.get("type") == "file":
        sources = first.source.get("src")
        is_list = group[1:] or (isinstance(sources, list) and sources[1:])
        schema = ({"type": "array", "items": FILE} if is_list else FILE) | typed
        return draft.fill(name), str(
            draft.add_argument(field.name, "body", describe(schema, field))
        )
    if first.enabled and any(VARIABLE.search(each.value) for each in group):
        texts = [draft.fill(draft.resolve(each.value, is_encoded), field) for each in group]
        return draft.fill(name), texts if texts[1:] else texts[0]
    samples = [read_scalar(draft.read_sample(each.value, is_encoded)) for each in group]
    sample = samples if samples[1:] else samples[0]
    return draft.fill(name), draft.add_sample(field, "body", sample, **typed)


def _convert_json(draft: PostmanDraft, value: Any) -> Any:
    if isinstance(value, dict) and (len(value) <= MAX_MEMBERS or any(_list_variables(value))):
        return convert_members(draft, value)
    if not any(_list_variables(value)):
        return draft.add_sample(Field("body", ""), "request", value, required=True)
    converted = _convert_value(draft, "body", "request", value)
    is_whole = isinstance(converted, str) and Template.parse(converted).only_placeholder
    return converted if is_whole or isinstance(converted, dict | list) else dump(converted)


def convert_members(
    draft: PostmanDraft, members: Mapping[str, Any], place: str = "body"
) -> dict[str, Any]:
    converted = {}
    for key, value in members.items():
        name = draft.variables.resolve(key)
        converted[draft.fill(name)] = _convert_value(draft, name.literal or "value", place, value)
    return converted


def _convert_value(draft: PostmanDraft, name: str, place: str, value: Any) -> Any:
    """One argument, unless a variable is inside it: then each of its parts is converted."""
    field, variables = Field(name, ""), list(_list_variables(value))
    if not variables:
        return draft.add_sample(field, place, value)
    if isinstance(value, dict):
        return convert_members(draft, value, name)
    if isinstance(value, list):
        resolved = (draft.variables.resolve(text).only_placeholder for text in variables)
        if all(found and found.kind == UNSET for found in resolved):
            # As one argument, the list can be of any length.
            sample = map_texts(value, lambda text: None if isinstance(text, Bare) else text)
            return draft.add_sample(field, place, sample, required=True)
        return [_convert_value(draft, name, place, item) for item in value]
    text = draft.variables.resolve(value)
    if not isinstance(value, Bare):
        return draft.fill(text, field)
    return _convert_bare(draft, text, field)


def _convert_bare(draft: PostmanDraft, text: Template, field: Field) -> Any:
    """The variable's value is JSON text here."""
    if text.only_placeholder:
        return draft.fill_json(text, field)
    value = NOT_JSON if text.placeholders else parse_json_template(text.literal)
    if value is NOT_JSON and text.literal.lstrip()[:1] in ("{", "[", '"'):
        raise DefinitionError(f"the variable that stands for {field.name} does not hold plain JSON")
    return draft.fill(text, field) if value is NOT_JSON else map_texts(value, as_literal)


def _list_variables(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield from (match[0] for match in VARIABLE.finditer(value))
    elif isinstance(value, dict | list):
        for part in (*value, *value.values()) if isinstance(value, dict) else value:
            yield from _list_variables(part)
