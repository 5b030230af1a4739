"""One level of a vendor's schema, as sound JSON Schema. A keyword that is not sound is dropped."""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from http_tool_adapters.data.media import BINARY
from http_tool_adapters.data.schema.json_schema import Schema, infer_type, schema_of_type, types_of
from http_tool_adapters.data.values import JSON_TYPES, as_text, clip, dump, json_type, plain
from http_tool_adapters.definition.schema.parameters import validator_for

_TYPES = {name: name for name in JSON_TYPES.values()} | {"file": "string"}
_HINTS = ("properties", "additionalProperties", "items")
_EXCLUSIVE = {"minimum": "exclusiveMinimum", "maximum": "exclusiveMaximum"}
# Read differently by different engines, or wrapped in slashes as in JavaScript source.
_DOUBTFUL_PATTERN = re.compile(r"\[\[|--|&&|~~|\|\||^/.*/[a-z]*$")
_NUMBER = re.compile(r"[-+]?[0-9]{1,100}(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
ENCODED_FORMATS = {"byte": "byte", "base64": "byte", "base64url": "base64url"}


def write_remarks(schema: Schema) -> str:
    """Words what a model is told and we do not enforce: deprecation and the service's default."""
    told = ["Deprecated."] if schema.get("deprecated") is True else []
    if schema.get("default") is not None:
        told.append(f"Default: {clip(dump(schema['default']), 80)}.")
    return " ".join(told)


def keep_sound_keywords(schema: Schema) -> Schema:
    """Keeps the valid keywords, but for the description and those that hold further schemas."""
    declared = [str(name).lower() if name else "null" for name in types_of(schema)]
    types = list({_TYPES[name]: None for name in declared if name in _TYPES})
    sound = schema_of_type(types)
    if ("enum" in schema or "const" in schema) and (choices := _list_choices(schema, types)):
        sound["enum"] = choices
    if not types:
        hints = {key: schema[key] for key in schema.keys() & _HINTS}
        types = types_of(infer_type(sound | hints))
        sound = schema_of_type(types) | sound
    if (encoding := _find_text_encoding(schema)) and (not types or "string" in types):
        sound |= {"type": sound.get("type", "string"), "format": encoding}
    elif "file" in declared or _is_binary(schema):
        sound |= {"type": sound.get("type", "string"), "format": "binary"}
    elif isinstance(schema.get("format"), str) and types[:1] == ["string"]:
        sound["format"] = schema["format"][:40]
    for key in filter(_CONSTRAINTS.__contains__, schema):
        value = schema[key] if key == "pattern" else _parse_number(schema[key])
        if _CONSTRAINTS[key](value):
            # Before OpenAPI 3.1, the exclusive keyword was a flag on the inclusive one.
            is_exclusive = key in _EXCLUSIVE and parse_flag(schema.get(_EXCLUSIVE[key]))
            sound[_EXCLUSIVE[key] if is_exclusive else key] = value
    return sound


def parse_flag(value: Any) -> bool | None:
    """Reads true or false, also if written as text. Gives None if it is neither."""
    return _FLAGS.get(str(value).lower()) if isinstance(value, str | int) else None


def _parse_number(value: Any) -> Any:
    """Reads a number that was written as text, and leaves any other value as it is."""
    if isinstance(value, str) and _NUMBER.fullmatch(value := value.strip()):
        return int(value) if value.lstrip("+-").isdecimal() else float(value)
    return value


def _find_text_encoding(schema: Schema) -> str | None:
    """Finds the format by which bytes are written as text, in any version's words."""
    said = (str(schema[key]).lower() for key in ("contentEncoding", "format") if key in schema)
    return next(filter(None, map(ENCODED_FORMATS.get, said)), None)


def _is_binary(schema: Schema) -> bool:
    is_octets = schema.get("contentMediaType") == BINARY and "contentEncoding" not in schema
    return is_octets or schema.get("format") == "binary"


def _list_choices(schema: Schema, types: list[str]) -> list[Any]:
    given = [schema["const"]] if "const" in schema else schema.get("enum")
    choices = plain(given) if isinstance(given, list) else []
    if set(types) - {"null"} == {"string"}:
        choices = [choice if choice is None else as_text(choice) for choice in choices]
    allowed = [*types, "null", "integer"] if "number" in types else [*types, "null"]
    fitting = [choice for choice in choices if not types or json_type(choice) in allowed]
    return list({dump(choice): choice for choice in fitting}.values())


def _is_count(value: Any) -> bool:
    return type(value) is int and value >= 0


def _is_number(value: Any) -> bool:
    return type(value) is int or (type(value) is float and math.isfinite(value))


@lru_cache(maxsize=1024)
def _is_sound_pattern(pattern: str) -> bool:
    if len(pattern) > 300 or _DOUBTFUL_PATTERN.search(pattern):
        return False
    try:
        validator_for({"pattern": re.compile(pattern).pattern})
    except (ValueError, re.error, OverflowError):
        return False
    return True


_CONSTRAINTS: dict[str, Callable[[Any], bool]] = {
    "pattern": lambda value: isinstance(value, str) and _is_sound_pattern(value),
    **dict.fromkeys(("minLength", "maxLength", "minItems", "maxItems"), _is_count),
    **dict.fromkeys((*_EXCLUSIVE, *_EXCLUSIVE.values()), _is_number),
}
