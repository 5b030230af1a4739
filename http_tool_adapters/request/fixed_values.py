"""Puts fixed values into a request, and refuses a caller's names that would compete with them."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any
from urllib.parse import unquote_plus

from http_tool_adapters.data.placeholders import UnfitValueError, Values
from http_tool_adapters.data.schema.json_schema import types_of
from http_tool_adapters.definition.fixed import Fixed, FixedValue
from http_tool_adapters.definition.model import Definition
from http_tool_adapters.errors import ArgumentError, DefinitionError, HttpToolError, SecretError
from http_tool_adapters.request.overrides import argument, header_key, override
from http_tool_adapters.request.styles import Field, percent_encode, render_pairs

_DECODER = json.JSONDecoder(strict=False, parse_int=str)


def resolve_fixed(fixed: Fixed, references: Values) -> Values:
    values = dict(fixed.constants)
    for key in fixed.stand_ins:
        try:
            values[key] = fixed.values[key].resolve(references)
        except ArgumentError as error:
            raise blame_fixed_value(
                fixed.values[key], f"does not suit the argument {error}"
            ) from None
    return values


def blame_fixed_value(value: FixedValue, reason: str) -> HttpToolError:
    """Makes an error for the developer, since no model can correct a fixed value."""
    if not value.references:
        return DefinitionError(f"fixed.{value.target.name}: {reason}")
    sources = " and ".join(str(found) for found in value.references if found.kind != "literal")
    return SecretError(f"fixed.{value.target.name}: the value of {sources or 'it'} {reason}")


def restore_fixed_members(fixed: Fixed | None, values: Values) -> Values:
    """Puts the fixed members back into each object argument that has some."""
    for key, value in fixed.values.items() if fixed else ():
        if (host := value.target.host) and key in values:
            given = values.get(host.key)
            if given is None and "array" not in types_of(host.schema):
                given = {}
            if given is not None:
                member = {value.target.parameter.name: values[key]}
                values = {**values, host.key: _add_member(host.key, given, member)}
    return values


def _add_member(key: str, value: Any, member: dict[str, Any]) -> Any:
    if isinstance(value, list):
        return [_add_member(key, item, member) for item in value]
    if not isinstance(value, dict):  # it would go without the fixed value
        raise UnfitValueError(argument(key), "must be given as an object")
    return value | member


def render_fixed_fields(definition: Definition, values: Values, keys: Iterable[str]) -> list[Field]:
    """Renders the query fields that these fixed values fill with no part left to a caller."""
    own = {key: values[key] for key in (*keys, *(found.key for found in definition.references))}
    sent = restore_fixed_members(definition.fixed, own)
    pairs = [
        pair
        for pair in (*definition.url.query, *definition.query)
        if pair.value
        and any(found.is_argument for found in pair.value.placeholders)
        and all(found.key in sent for found in (*pair.name.placeholders, *pair.value.placeholders))
    ]
    return [field for _, field in render_pairs(pairs, sent, definition.parameters, percent_encode)]


def check_chosen_names(definition: Definition, fixed: Fixed, values: Values) -> None:
    headers = override(definition, values, "headers") or {}
    for key, name in chain(
        _list_field_names(fixed, values),
        _list_member_names(definition, fixed, values),
        (("headers", name) for name in headers),
    ):
        if (reserved := fixed.reserved.field(name)) is not None:
            raise UnfitValueError(argument(key), f"cannot set {reserved}, which is fixed; omit it")
    # Under another Content-Type, a JSON string that holds `&a=b&` would be read as a field.
    if definition.body and "content-type" in map(header_key, headers):
        raise UnfitValueError(argument("headers"), "cannot set Content-Type here; omit it")


def _list_field_names(fixed: Fixed, values: Values) -> Iterator[tuple[str, str]]:
    """Yields (argument key, name) for each field name that a caller's value completes."""
    depth = fixed.reserved.depth
    for field in fixed.open_fields:
        for placeholder in field.name.placeholders:
            if placeholder.is_argument and placeholder.key not in fixed.values:
                yield placeholder.key, field.name.fill(values)
        if depth and (sole := field.value.only_placeholder):
            for name in _list_nested_names(field.name.fill(values), values.get(sole.key), depth):
                yield sole.key, name


def _list_member_names(
    definition: Definition, fixed: Fixed, values: Values
) -> Iterator[tuple[str, str]]:
    """Yields (argument key, name) for each member of an object that is sent as fields."""
    depth, body = fixed.reserved.depth, definition.body
    for key in fixed.open_objects:
        value = values.get(key)
        if definition.parameters[key].file_type is not None:
            continue
        if isinstance(value, str) and body and body.whole and body.whole.key == key:
            value = _parse_leniently(value, body.encoding)
        for members in _list_objects(value):
            for name, member in members.items():
                yield key, name
                yield from ((key, nested) for nested in _list_nested_names(name, member, depth))


def _list_objects(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _list_objects(item)


def _list_nested_names(name: str, value: Any, depth: int) -> Iterator[str]:
    if depth and isinstance(value, dict | list):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield f"{name}[{key}]"
            yield from _list_nested_names(f"{name}[{key}]", member, depth - 1)


def _parse_leniently(text: str, encoding: str) -> list[Any]:
    """Reads a body that the caller wrote as text in every way that a service might."""
    found: list[Any] = []
    if encoding == "form":
        found.append({unquote_plus(f.partition("=")[0]): None for f in re.split("[&;]", text)})
    for document in (text, *text.split("\n")):
        # As lenient as a service may be: the first value counts, whatever follows it.
        with suppress(ValueError):
            try:
                found.append(_DECODER.raw_decode(document.lstrip("\ufeff \t\r\n"))[0])
            except RecursionError:
                raise ArgumentError("the body is nested too deeply") from None
    return found
