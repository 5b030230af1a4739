"""From placeholders, `parameters` and `required` to the list of a tool's arguments."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from jsonschema_rs import Draft202012Validator, Validator
from pydantic_core import from_json

from http_tool_adapters.data.names import ARGUMENT_NAME, unique_name, valid_name
from http_tool_adapters.data.schema.json_schema import (
    Schema,
    branches_of,
    inline_references,
    types_of,
)
from http_tool_adapters.data.values import dump, json_type
from http_tool_adapters.errors import DefinitionError, Fault, collecting

FREE = "free"  # the style of a path, a query or a body that the caller writes whole
STYLES = (
    "form", "simple", "label", "matrix", "spaceDelimited", "pipeDelimited", "tabDelimited",
    "deepObject", "cookie", "json", FREE,
)  # fmt: skip
_OWN_KEYWORDS = ("style", "explode", "alias", "unused", "spread")
_FILE_MEMBERS = {
    "filename": {"type": "string"},
    "content": {"type": "string", "description": "The file as text."},
    "content_base64": {"type": "string", "description": "Or the file in Base64."},
}
_BUILT_IN: dict[str, Schema] = {
    "url": {"type": "string", "description": "Replaces the address: an absolute http(s) URL."},
    "method": {"type": "string", "description": "Replaces the HTTP method."},
    "body": {"type": "string", "description": "Replaces the request body."},
    "headers": {
        "type": "object",
        "description": "Headers to add or replace.",
        "additionalProperties": {"type": "string"},
    },
    "select": {
        "type": "string",
        "description": "A JSONPath to get only part of the answer, such as $.items[40:80], "
        "$.items[*].name or $.items[?(@.id == 7)]. A slice also cuts text: $[5000:].",
    },
}


class Parameter(NamedTuple):
    """One argument: its schema, and how it is spelled in the request."""

    key: str  # as in the placeholder
    name: str  # as the model sees it
    schema: Schema
    required: bool = False
    style: str | None = None
    explode: bool | None = None
    alias: str | None = None
    file_type: str | None = None  # set for a file, and empty if its name is to tell
    is_built_in: bool = False  # an override, or select
    part_type: str = ""  # its Content-Type as a part of a multipart body
    allows_reserved: bool = False
    forbidden: tuple[str, ...] = ()  # members that a spread or free argument cannot set

    @property
    def accepts(self) -> Schema:
        is_body = self.is_built_in and self.key == "body"
        return {"type": ["string", "object", "array"]} if is_body else self.schema


def validator_for(schema: Schema) -> Validator:
    # Without their prose, most arguments of an API have the same few schemas.
    is_described = isinstance(schema.get("description"), str)
    return _build_validator(dump(schema | {"description": ""} if is_described else schema))


@lru_cache(maxsize=1024)
def _build_validator(schema: str) -> Validator:
    # Masked, so that a message neither repeats a huge value nor shows a credential.
    return Draft202012Validator(from_json(schema), offline=True, mask="the value")


def build_parameters(
    options: Mapping[str, Any], placeholders: Collection[str], takes_files: bool
) -> tuple[list[Parameter], list[str]]:
    declared, required = options.get("parameters", {}), options.get("required")
    overrides = list(dict.fromkeys(options.get("overrides", ())))
    built_in = [*overrides, "select"] if options.get("response_select") else overrides
    spread = spread_arguments(options)
    optional = [*paging_arguments(options), *spread]
    keys = dict.fromkeys([*placeholders, *declared])
    unknown = [key for key in required or () if key not in keys]
    faults: list[str] = [Fault("required", f"{key} is not an argument") for key in unknown]
    if spread and ("body" not in options or len(spread) > 1):
        faults.append(f"parameters.{spread[-1]}: spread needs a body, which takes only one")
    parameters = []
    for key in keys:
        with collecting(faults, f"parameters.{key}"):
            if key in built_in:
                option = "overrides" if key in overrides else "response_select"
                raise DefinitionError(f"is also the name of an argument that {option} adds")
            parameter = _parse_parameter(
                key, declared.get(key) or {}, key in placeholders, takes_files
            )
            may_be_left_out = "default" in parameter.schema or key in optional
            needed = not may_be_left_out if required is None else key in required
            parameters.append(parameter._replace(required=True) if needed else parameter)
    if options.get("fixed") and any(parameter.style == FREE for parameter in parameters):
        faults.append("fixed: cannot confine a tool whose path is free; put the value in its url")
    parameters += [Parameter(key, key, _BUILT_IN[key], is_built_in=True) for key in built_in]
    return _give_valid_names(parameters), faults


def paging_arguments(options: Mapping[str, Any]) -> list[str]:
    paginate = given if isinstance(given := options.get("paginate"), Mapping) else {}
    return [paginate[option] for option in ("param", "page", "offset") if option in paginate]


def spread_arguments(options: Mapping[str, Any]) -> list[str]:
    """Lists the object arguments whose members are added to the body's own."""
    declared = options.get("parameters", {}).items()
    return [key for key, schema in declared if isinstance(schema, dict) and schema.get("spread")]


def _parse_parameter(key: str, declared: Any, is_used: bool, takes_files: bool) -> Parameter:
    if not isinstance(declared, dict):
        raise DefinitionError('must be a JSON Schema, such as {"type": "integer"}')
    if not is_used and True not in (declared.get("unused"), declared.get("spread")):
        raise DefinitionError(f"is declared, but there is no ${{{key}}} in the request")
    schema = dict(declared)
    style, explode, alias, _, spread = [schema.pop(keyword, None) for keyword in _OWN_KEYWORDS]
    if style is not None and style not in STYLES:
        raise DefinitionError(f"style must be one of {', '.join(STYLES)}")
    if not isinstance(explode, bool | None) or not isinstance(alias, str | None):
        raise DefinitionError("explode must be true or false, and alias must be text")
    if not isinstance(allows_reserved := schema.pop("allowReserved", False), bool):
        raise DefinitionError("allowReserved must be true or false")
    forbidden = _list_forbidden(schema.pop("forbidden", [])) if spread or style == FREE else ()
    schema = inline_references({"type": "object"} | schema if spread else schema)
    if spread and (is_used or "object" not in types_of(schema)):
        raise DefinitionError("with spread, it must be an object that no placeholder uses")
    if "type" not in schema and not schema.keys() & {"anyOf", "oneOf"}:
        schema = {"type": _infer_type(schema)} | schema
    file_type, part_type = None, str(schema.get("contentMediaType", ""))
    if takes_files and not part_type.isprintable():
        raise DefinitionError("contentMediaType has a line break or another control character")
    if takes_files and _is_binary(schema):
        file_type, schema = part_type, _build_file_schema(schema)
    return Parameter(
        key,
        key,
        schema,
        False,
        style,
        explode,
        alias,
        file_type,
        part_type=part_type,
        allows_reserved=allows_reserved,
        forbidden=forbidden,
    )


def _list_forbidden(names: Any) -> tuple[str, ...]:
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise DefinitionError("forbidden must be a list of names")
    return tuple(names)


def _infer_type(schema: Schema) -> str:
    if schema.get("default") is not None:
        return json_type(schema["default"])
    return "number" if schema.keys() & {"minimum", "maximum", "multipleOf"} else "string"


def _is_binary(schema: Any) -> bool:
    if not isinstance(schema, dict):
        return False
    inner = [schema.get("items"), *(branches_of(schema) if "type" not in schema else ())]
    return schema.get("format") == "binary" or any(map(_is_binary, inner))


def _build_file_schema(schema: Schema) -> Schema:
    described = {key: schema[key] for key in ("description",) if key in schema}
    if "array" in types_of(schema):
        return {"type": "array", "items": _build_file_schema({})} | described
    if "type" not in schema and branches_of(schema):
        return _build_file_schema(next(filter(_is_binary, branches_of(schema)), {})) | described
    file: Schema = {"type": "object", "properties": _FILE_MEMBERS, "additionalProperties": False}
    return file | described


def _give_valid_names(parameters: list[Parameter]) -> list[Parameter]:
    taken = {parameter.key for parameter in parameters}
    named = []
    for parameter in parameters:
        if not ARGUMENT_NAME.fullmatch(parameter.key):
            name = unique_name(valid_name(parameter.key, ARGUMENT_NAME, "arg"), taken)
            taken.add(name)
            parameter = parameter._replace(name=name)
        named.append(parameter)
    return named
