"""A tool's arguments: the schema that a model sees, and the check of what it sends."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from jsonschema_rs import ValidationError

from http_tool_adapters.data.rounding import TOO_MANY_DIGITS
from http_tool_adapters.data.schema.coercion import coerce
from http_tool_adapters.data.schema.json_schema import Schema, allowed_types, allows_null
from http_tool_adapters.data.schema.strict import strict_form
from http_tool_adapters.data.values import JSON_TYPES, clip, dump, plain, same_number
from http_tool_adapters.definition.schema.parameters import Parameter, validator_for
from http_tool_adapters.definition.schema.portable import LEFT_OUT, from_portable, portable_form
from http_tool_adapters.errors import ArgumentError, DefinitionError

_MAX_FAULTS = 8
_MAX_FAULT_LENGTH = 400
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?")


class Signature:
    """The parameters of one tool."""

    def __init__(
        self, parameters: Sequence[Parameter], strict: bool = False, portable: bool = False
    ) -> None:
        self.parameters = {parameter.key: parameter for parameter in parameters}
        self.by_spelling = {p.alias: p for p in parameters if p.alias} | self.parameters
        self.by_spelling |= {parameter.name: parameter for parameter in parameters}
        self._strict, self.portable = strict, portable
        self._required = [parameter for parameter in parameters if parameter.required]
        try:
            self._validators = {p.key: validator_for(p.accepts) for p in parameters}
        except ValueError:
            raise DefinitionError(*filter(None, map(_check_schema, parameters))) from None
        given = {parameter.key: parameter.schema.get("default") for parameter in parameters}
        self._defaults = {k: self.coerce_value(k, v) for k, v in given.items() if v is not None}
        if faults := self._check_values(self._defaults):
            raise DefinitionError(*(f"parameters: the default of {fault}" for fault in faults))
        for key, coerced in self._defaults.items():
            self.parameters[key].schema["default"] = coerced

    def __reduce__(self) -> tuple[Any, ...]:
        return Signature, (list(self.parameters.values()), self._strict, self.portable)

    def schema(self) -> Schema:
        """Builds a new copy each time, since frameworks change the schemas that they are given."""
        schema = {
            "type": "object",
            "properties": {p.name: p.schema for p in self.parameters.values()},
            "required": [parameter.name for parameter in self._required],
            "additionalProperties": False,
        }
        if self.portable:
            return portable_form(schema, self._strict)
        return dict(plain(strict_form(schema) if self._strict else schema))

    def bind(self, arguments: Mapping[str, Any] | None) -> dict[str, Any]:
        """Checks the arguments and gives them by placeholder key, less those not to be sent."""
        if arguments is not None and not isinstance(arguments, Mapping):
            raise ArgumentError("the arguments must be an object of names and values")
        given, faults = self._match_names(arguments or {})
        if self.portable:
            given = self._read_portable(given)
        values = self._defaults | {
            key: self.coerce_value(key, value) for key, value in given.items()
        }
        missing = [f"{p.name}: is required" for p in self._required if p.key not in values]
        if faults := [*faults, *missing, *self._check_values(values)]:
            raise ArgumentError("; ".join(faults[:_MAX_FAULTS]))
        return values

    def _match_names(self, arguments: Mapping[str, Any]) -> tuple[dict[str, Any], list[str]]:
        given, faults = {}, []
        for spelling, value in arguments.items():
            parameter = self.by_spelling.get(spelling)
            if parameter is None:
                known = ", ".join(p.name for p in self.parameters.values()) or "no arguments"
                fault = f"{ascii(spelling)[:80]} is an unknown argument; this tool takes {known}"
                faults.append(clip(fault, _MAX_FAULT_LENGTH))
            elif parameter.key in given:
                faults.append(f"{parameter.name}: is given twice, in two spellings")
            elif value is not None or self._sends_null(parameter):
                try:
                    given[parameter.key] = plain(value)
                except ValueError as error:
                    raise ArgumentError(f"{parameter.name}: {error}") from None
        return given, faults

    def _read_portable(self, given: dict[str, Any]) -> dict[str, Any]:
        values = {
            key: from_portable(given[key], parameter.schema, not parameter.required, self._strict)
            for key, parameter in self.parameters.items()
            if key in given
        }
        return {key: value for key, value in values.items() if value is not LEFT_OUT}

    def _sends_null(self, parameter: Parameter) -> bool:
        return (parameter.required or not self._strict) and allows_null(parameter.schema)

    def coerce_value(self, key: str, value: Any) -> Any:
        # A valid value stays as it is, unless it is 5.0 for an integer or in the strict form.
        strict = self._strict and not self.portable
        if not (strict or isinstance(value, float)) and self._validators[key].is_valid(value):
            return value
        return coerce(value, self.parameters[key].accepts, strict)

    def _check_values(self, values: dict[str, Any]) -> list[str]:
        faults = []
        for key, value in values.items():
            if not self._validators[key].is_valid(value):
                errors = islice(self._validators[key].iter_errors(value), _MAX_FAULTS)
                faults += [_describe_value_fault(self.parameters[key], error) for error in errors]
        return faults[:_MAX_FAULTS]


def _describe_value_fault(parameter: Parameter, error: ValidationError) -> str:
    place = ".".join([parameter.name, *map(str, error.instance_path)])
    choices = getattr(error.kind, "options", None)  # the library's text lists only three
    message = f"must be one of {dump(choices)}" if choices else error.message
    is_nested = bool(error.instance_path)
    types = getattr(error.kind, "types", ()) if is_nested else allowed_types(parameter.schema)
    if not choices and "number" in types and "string" not in types and _would_round(error.instance):
        message = TOO_MANY_DIGITS
    return clip(f"{place}: {message}", _MAX_FAULT_LENGTH)


def _would_round(value: Any) -> bool:
    is_number = isinstance(value, str) and _NUMBER.fullmatch(value) is not None
    return is_number and not same_number(value, repr(float(value)))


def _check_schema(parameter: Parameter) -> str | None:
    try:
        validator_for(parameter.schema)
    except ValueError as error:
        steps = getattr(error, "instance_path", ())
        place, reason = "".join(f".{step}" for step in steps), str(error).partition("\n")[0]
        if steps and steps[-1] == "type":
            reason = f"the types are {', '.join(JSON_TYPES.values())}"
        return f"parameters.{parameter.key}{place}: is not valid JSON Schema ({reason})"
    return None
