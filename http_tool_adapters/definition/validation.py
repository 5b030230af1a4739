"""Checks options: data against a TypedDict or a dataclass, and functions by their signatures.

Not with pydantic's TypeAdapter: that shows every value, credentials included, to any installed
pydantic plugin, and its set-up would add tens of milliseconds to a program's first tool.
"""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic_core import CoreSchema, SchemaValidator, ValidationError, core_schema

from http_tool_adapters.errors import DefinitionError, Fault

_SIMPLE: dict[object, CoreSchema] = {
    Any: core_schema.any_schema(),
    str: core_schema.str_schema(),
    bool: core_schema.bool_schema(),
    int: core_schema.int_schema(),
    float: core_schema.float_schema(),
}
_NAMES: dict[object, str] = {str: "a string", Sequence[str]: "a list of strings"}
_MESSAGES = {
    "missing": "is missing",
    "list_type": "must be a list",
    "dict_type": "must be a mapping",
    "string_type": "must be text (in YAML, put it in quotes)",
}


def validate(shape: type, given: dict[str, Any], known_faults: Iterable[str] = ()) -> Any:
    """Gives the members that `shape` declares, converted to their types."""
    faults = list(known_faults)
    try:
        given = _build_validator(shape).validate_python(given)
    except ValidationError as error:
        for fault in error.errors(include_input=False):
            place = ".".join(str(step).rstrip("_") for step in fault["loc"])
            faults.append(Fault(place, _MESSAGES.get(fault["type"], fault["msg"])))
    if faults:
        raise DefinitionError(*faults)
    return given


def takes_two_arguments(function: Any) -> bool:
    try:
        inspect.signature(function).bind(None, None)
    except TypeError:
        return False
    except ValueError:  # some built-in functions have no signature
        pass
    return True


@cache
def _build_validator(shape: type) -> SchemaValidator:
    declared = fields(shape) if is_dataclass(shape) else ()
    required = [field.name for field in declared if field.default is MISSING]
    members = {
        name: core_schema.typed_dict_field(_build_schema(annotation), required=name in required)
        for name, annotation in shape.__annotations__.items()
    }
    return SchemaValidator(core_schema.typed_dict_schema(members))


def _build_schema(annotation: Any) -> CoreSchema:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        inner, refine = arguments
        refined: CoreSchema = refine(_build_schema(inner))
        return refined
    if origin in (Union, UnionType):
        choices = core_schema.union_schema(
            [_build_schema(choice) for choice in arguments if choice is not NoneType],
            custom_error_type="union",  # one fault, not one for each choice
            custom_error_message="must be " + " or ".join(_NAMES.get(c, str(c)) for c in arguments),
        )
        return core_schema.nullable_schema(choices) if NoneType in arguments else choices
    if origin is Literal:
        return core_schema.literal_schema(list(arguments))
    if origin is Sequence:
        return core_schema.list_schema(_build_schema(arguments[0]))
    if origin is Mapping:
        return core_schema.dict_schema()
    # Classes and nested mappings have checks of their own.
    return _SIMPLE.get(annotation) or core_schema.any_schema()
