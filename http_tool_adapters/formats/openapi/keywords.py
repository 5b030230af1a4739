"""One level of a vendor's schema, as sound JSON Schema. A keyword that is not sound is dropped."""

import html
import math
import re
from functools import lru_cache
from typing import Any

from http_tool_adapters.definition.parameters import validator_for
from http_tool_adapters.definition.schemas import Schema, types_of, with_inferred_type
from http_tool_adapters.definition.values import JSON_TYPES, as_text, clip, dump, json_type, plain

_TYPES = {name: name for name in JSON_TYPES.values()} | {"file": "string"}
_COUNTS = ("minLength", "maxLength", "minItems", "maxItems")
_TAG = re.compile(r"</?(?:p|br|a|b|i|em|strong|code|ul|ol|li|span|div|pre|h\d)\b[^<>]*>")
_LINK = re.compile(r"\[([^\[\]]*)]\([^()\s]*\)")
# Read differently by different engines, or wrapped in slashes as in JavaScript source.
_DOUBTFUL_PATTERN = re.compile(r"\[\[|--|&&|~~|\|\||^/.*/[a-z]*$")
_MAX_PROSE = 2000


def prose(text: Any) -> str:
    """A description without the markup that would only cost tokens."""
    if not isinstance(text, str):
        return ""
    text = text[:_MAX_PROSE].encode(errors="replace").decode()
    return " ".join(html.unescape(_LINK.sub(r"\1", _TAG.sub("", text))).split())


def remarks(schema: Schema) -> str:
    """What is told rather than enforced. A default is the service's to apply, so it is not sent."""
    told = ["Deprecated."] if schema.get("deprecated") is True else []
    if schema.get("default") is not None:
        told.append(f"Default: {clip(dump(schema['default']), 80)}.")
    return " ".join(told)


def sound_keywords(schema: Schema) -> Schema:
    """All but the description and the keywords that hold further schemas."""
    declared = [str(name).lower() if name else "null" for name in types_of(schema)]
    types = list(dict.fromkeys(_TYPES[name] for name in declared if name in _TYPES))
    sound: Schema = {"type": types[0] if len(types) == 1 else types} if types else {}
    if choices := _choices(schema, types):
        sound["enum"] = choices
    hints = {
        key: schema[key] for key in ("properties", "additionalProperties", "items") if key in schema
    }
    sound = {
        key: value for key, value in with_inferred_type(sound | hints).items() if key not in hints
    }
    if _is_file(schema, declared):
        sound |= {"type": sound.get("type", "string"), "format": "binary"}
    elif isinstance(schema.get("format"), str) and types_of(sound)[:1] == ["string"]:
        sound["format"] = schema["format"][:40]
    if isinstance(schema.get("pattern"), str) and _is_sound_pattern(schema["pattern"]):
        sound["pattern"] = schema["pattern"]
    sound |= {
        key: schema[key] for key in _COUNTS if type(schema.get(key)) is int and schema[key] >= 0
    }
    return sound | _bounds(schema)


def _is_file(schema: Schema, declared: list[str]) -> bool:
    is_octets = (
        schema.get("contentMediaType") == "application/octet-stream"
        and "contentEncoding" not in schema
    )
    return "file" in declared or schema.get("format") == "binary" or is_octets


def _choices(schema: Schema, types: list[str]) -> list[Any]:
    given = [schema["const"]] if "const" in schema else schema.get("enum")
    choices = plain(given) if isinstance(given, list) else []
    if set(types) - {"null"} == {"string"}:
        choices = [choice if choice is None else as_text(choice) for choice in choices]
    fitting = [
        c
        for c in choices
        if not types
        or c is None
        or json_type(c) in types
        or ("number" in types and json_type(c) == "integer")
    ]
    return list({dump(choice): choice for choice in fitting}.values())


def _bounds(schema: Schema) -> Schema:
    bounds = {}
    for inclusive, exclusive in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        if _is_number(schema.get(inclusive)):
            # Before OpenAPI 3.1, the exclusive keyword was a flag on the inclusive one.
            bounds[exclusive if schema.get(exclusive) is True else inclusive] = schema[inclusive]
        if _is_number(schema.get(exclusive)):
            bounds[exclusive] = schema[exclusive]
    return bounds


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
