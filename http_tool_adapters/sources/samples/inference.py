"""The types and descriptions of arguments, worked out from sample values."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any
from urllib.parse import unquote

from http_tool_adapters.data.conventions import may_be_fractional
from http_tool_adapters.data.placeholders import MASK
from http_tool_adapters.data.schema.json_schema import Schema, add_sentence, schema_of_type
from http_tool_adapters.data.values import as_text, clip, dump, json_type, mend_surrogates
from http_tool_adapters.definition.templates.credentials import credentials_in, names_a_credential

ANY: Schema = {"type": ["string", "number", "boolean", "object", "array", "null"]}
MAX_MEMBERS = 200
_MAX_DEPTH = 5
_MAX_SCHEMA = 6000  # characters, for one argument
_MAX_EXAMPLE = 200
_MAX_TEXT_EXAMPLE = 1500
# What generators write where they have no example.
_STAND_INS = {
    "<integer>": "integer", "<long>": "integer", "<number>": "number", "<double>": "number",
    "<float>": "number", "<boolean>": "boolean", "<object>": "object", "<array>": "array",
}  # fmt: skip
_STAND_IN = re.compile(r"<[A-Za-z][\w-]{0,20}>")
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,14}")


def is_stand_in(value: Any) -> bool:
    """Whether it is a type's name in angle brackets, such as `<string>`."""
    return isinstance(value, str) and _STAND_IN.fullmatch(value) is not None


def read_scalar(text: str) -> str | int | bool:
    """The value that text in a URL or a form spells, if that is written back the same."""
    if text in ("true", "false"):
        return text == "true"
    return int(text) if _INTEGER.fullmatch(text) else text


def parse_json(text: Any) -> Any:
    """The object or list that the text holds, else None."""
    if isinstance(text, str) and text.lstrip("\ufeff \t\r\n")[:1] in ("{", "["):
        with suppress(ValueError, RecursionError):
            return json.loads(text.lstrip("\ufeff"), parse_constant=lambda _: None)
    return None


def infer_schema(
    name: str, samples: Sequence[Any], is_data: Callable[[str], bool] = lambda _: False
) -> Schema:
    """A schema that all samples fit. It leaves out the member names for which `is_data` holds."""
    schemas = (_infer(name, samples, is_data, depth) for depth in (_MAX_DEPTH, 2, 1, 0))
    return next(schema for schema in schemas if len(str(schema)) <= _MAX_SCHEMA)


def _infer(name: str, samples: Sequence[Any], is_data: Callable[[str], bool], depth: int) -> Schema:
    types = list(dict.fromkeys(_type_of(name, sample) for sample in samples))
    if types in ([], ["null"]):
        return dict(ANY)
    schema = schema_of_type([t for t in types if t != "integer" or "number" not in types])
    items = [item for sample in samples if isinstance(sample, list) for item in sample]
    if items and depth:
        schema["items"] = _infer(name, items, is_data, depth - 1)
    members = group_members(samples) if depth else {}
    names = list(islice((key for key in members if not is_data(key)), MAX_MEMBERS))
    if names:
        schema["properties"] = {k: _infer(k, members[k], is_data, depth - 1) for k in names}
    return schema


def group_members(samples: Sequence[Any]) -> dict[str, list[Any]]:
    """By name, the values of the members of those samples that are objects."""
    members: dict[str, list[Any]] = {}
    for sample in samples:
        for key, value in sample.items() if isinstance(sample, dict) else ():
            members.setdefault(key, []).append(value)
    return members


def _type_of(name: str, sample: Any) -> str:
    if is_stand_in(sample):
        return _STAND_INS.get(sample, "string")
    kind = json_type(sample)
    return "number" if kind == "integer" and may_be_fractional(name) else kind


class Examples:
    """Puts samples into descriptions, less the credentials in them."""

    def __init__(
        self,
        names_a_secret: Callable[[str], bool] = names_a_credential,
        holds_secret: Callable[[str], bool] = lambda _: False,
    ) -> None:
        self._names_a_secret, self._holds_secret = names_a_secret, holds_secret

    def add(self, schema: Schema, name: str, example: Any) -> Schema:
        shown = self._mask(name, example, _MAX_DEPTH)
        if _says_nothing(shown):
            return schema
        return add_sentence(schema, f"Example: {clip(dump(shown), _MAX_EXAMPLE)}")

    def add_text(self, schema: Schema, text: str) -> Schema:
        """For a whole body, whose example is all that a model learns of its form."""
        shown = clip(self._mask("", text.strip(), 0), _MAX_TEXT_EXAMPLE)
        return schema if shown in ("", MASK) else add_sentence(schema, f"Example: {shown}")

    def _mask(self, name: str, value: Any, depth: int) -> Any:
        if self._names_a_secret(name) or (isinstance(value, dict | list) and not depth):
            return MASK
        if isinstance(value, dict):
            keys = (key for key in islice(value, _MAX_EXAMPLE) if not self._holds_secret(key))
            return {key: self._mask(key, value[key], depth - 1) for key in keys}
        if isinstance(value, list):
            return [self._mask(name, item, depth - 1) for item in value[:3]]
        text = as_text(value)[: 2 * _MAX_TEXT_EXAMPLE]
        if self._holds_secret(text) or self._holds_secret(unquote(text)):
            return MASK
        return _mask_text(text) if isinstance(value, str) else value


def _says_nothing(example: Any) -> bool:
    """Whether it has no value at all, so that it could only repeat the schema."""
    if isinstance(example, dict | list):
        return all(map(_says_nothing, example.values() if isinstance(example, dict) else example))
    return example in (None, "", MASK) or is_stand_in(example)


def _mask_text(text: str) -> str:
    # A URL's first parameter follows a "?", where a form's would follow nothing.
    for credential in filter(None, credentials_in(text.replace("?", "&"))):
        text = text.replace(credential, MASK)
    return mend_surrogates(text)
