"""How lists and objects are spelled in a query, a form, a path or a header (OpenAPI's styles)."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import quote, unquote, unquote_plus

from http_tool_adapters.data.placeholders import Placeholder, UnfitValueError, Values
from http_tool_adapters.data.values import as_text, dump
from http_tool_adapters.definition.schema.parameters import Parameter
from http_tool_adapters.definition.templates.pairs import Pair

Encode = Callable[[str], str]
Parameters = Mapping[str, Parameter]
Field = tuple[str, str | None]

_DELIMITERS = {"spaceDelimited": " ", "pipeDelimited": "|", "tabDelimited": "\t"}


def percent_encode(text: str) -> str:
    return quote(text, safe="")


def render_pairs(
    pairs: Sequence[Pair], values: Values, parameters: Parameters, encode: Encode
) -> Iterator[tuple[Pair, Field]]:
    for pair in pairs:
        placeholder = pair.value and pair.value.only_placeholder
        parameter = parameters.get(placeholder.key) if placeholder else None
        for name, text in render_pair(pair, pairs, values, parameters, encode):
            if text and parameter and parameter.allows_reserved:
                text = unescape_reserved(text, isinstance(values[parameter.key], dict | list))
            yield pair, (name, text)


def render_pair(
    pair: Pair, siblings: Sequence[Pair], values: Values, parameters: Parameters, encode: Encode
) -> Iterator[Field]:
    """Yields the encoded fields of one pair: none, one or several."""
    if pair.name.is_left_out(values) or (pair.value and pair.value.is_left_out(values)):
        return
    name = pair.name.render(values, lambda _, value: encode(as_text(value)))
    if pair.name.placeholders:
        _check_name(pair.name.placeholders[0], name, pair, siblings, values)
    placeholder = pair.value and pair.value.only_placeholder
    if placeholder and isinstance(values[placeholder.key], dict | list):
        key = placeholder.key
        for field in _spread(placeholder, name, values[key], parameters[key], encode):
            if field[0] != name:
                _check_name(placeholder, field[0], pair, siblings, values)
            yield field
    elif pair.value is None:
        yield name, None
    else:
        yield (
            name,
            pair.value.render(values, lambda p, v: encode(_write_value(v, parameters.get(p.key)))),
        )


def _write_value(value: Any, parameter: Parameter | None) -> str:
    is_json = parameter and parameter.style == "json" and value is not None
    return dump(value) if is_json else as_text(value)


def _check_name(
    placeholder: Placeholder, name: str, own: Pair, pairs: Sequence[Pair], values: Values
) -> None:
    """Refuses a name from a value if it could pass for another of the tool's fields."""
    chosen = unquote_plus(name)
    for pair in pairs:
        name_sent = pair.name.render(values, lambda _, value: percent_encode(as_text(value)))
        other = unquote_plus(name_sent)
        if pair is not own and (chosen == other or chosen.startswith(f"{other}[")):
            raise UnfitValueError(placeholder, f"would set the field {other}, which it may not")


def _spread(
    placeholder: Placeholder,
    name: str,
    value: dict[str, Any] | list[Any],
    parameter: Parameter,
    encode: Encode,
) -> Iterator[Field]:
    style = parameter.style
    explode = style in (None, "form", "cookie") if parameter.explode is None else parameter.explode
    is_nested = isinstance(value, dict) or any(isinstance(item, dict | list) for item in value)
    if style == "json":
        yield name, encode(dump(value))
    elif style == "deepObject" or (style is None and explode and is_nested):
        yield from spread_in_brackets(placeholder, name, value, encode)
    elif not explode and value:
        delimiter = _DELIMITERS.get(style or "")
        if delimiter and any(delimiter in item for item in _list_items(value)):
            raise UnfitValueError(placeholder, f"cannot have {delimiter!r} in an item")
        separator = percent_encode(delimiter) if delimiter else ","
        yield name, separator.join(map(encode, _list_items(value)))
    elif isinstance(value, list):
        yield from ((name, encode(as_text(item))) for item in value if item is not None)
    else:
        yield from spread_members(placeholder, value, encode)


def spread_members(
    placeholder: Placeholder, value: dict[str, Any], encode: Encode
) -> Iterator[Field]:
    """Makes a field of each member of an object."""
    for key, member in value.items():
        is_flat = isinstance(member, list) and not any(isinstance(i, dict | list) for i in member)
        for item in member if is_flat else [member]:
            yield from spread_in_brackets(placeholder, encode(key), item, encode)


def spread_in_brackets(
    placeholder: Placeholder, name: str, value: Any, encode: Encode
) -> Iterator[Field]:
    """Spells nested values as `items[0][price]=p1`, as Stripe, Rails and PHP read them."""
    if not isinstance(value, dict | list):
        if value is not None:
            yield name, encode(as_text(value))
        return
    if not value:
        yield name, ""
    for key, member in value.items() if isinstance(value, dict) else enumerate(value):
        if "[" in str(key) or "]" in str(key):
            raise UnfitValueError(placeholder, "cannot have a square bracket in a key")
        yield from spread_in_brackets(placeholder, f"{name}[{encode(str(key))}]", member, encode)


def join_fields(fields: Iterable[Field]) -> str:
    return "&".join(name if text is None else f"{name}={text}" for name, text in fields)


def split_fields(query: str) -> list[Field]:
    pieces = (piece.partition("=") for piece in query.split("&") if piece)
    return [(name, text if equals else None) for name, equals, text in pieces]


def render_inline(value: Any, parameter: Parameter | None, encode: Encode) -> str:
    """Spells a value for a path segment or a header, in the simple, label or matrix style."""
    if parameter is None or value is None:
        return encode(as_text(value))
    if parameter.style == "json":
        return encode(dump(value))
    name = encode(parameter.alias or parameter.key)
    prefix = {"label": ".", "matrix": f";{name}="}.get(parameter.style or "", "")
    if parameter.explode and isinstance(value, dict):
        entries = [f"{encode(key)}={encode(as_text(item))}" for key, item in value.items()]
        return prefix[:1] + (prefix[:1] or ",").join(entries)
    separator = prefix if parameter.explode and prefix else ","
    if parameter.style in _DELIMITERS:
        separator = encode(_DELIMITERS[parameter.style])
    return prefix + separator.join(map(encode, _list_items(value)))


def _list_items(value: Any) -> list[str]:
    if isinstance(value, dict):
        return [text for key, item in value.items() for text in (key, as_text(item))]
    return [as_text(item) for item in value] if isinstance(value, list) else [as_text(value)]


# Never & ; = + or #, which would end the value or change it, nor brackets, which no query may hold.
_KEPT = "|".join(f"{ord(character):X}" for character in ":/?@!$'()*")
_IN_ITEM = re.compile(f"%(?:{_KEPT}|25(?=[0-9A-Fa-f]{{2}}))")
_IN_WHOLE = re.compile(f"{_IN_ITEM.pattern}|%2C")


def unescape_reserved(encoded: str, has_items: bool) -> str:
    """Takes back the escapes that are not needed. A comma would start another item."""
    return (_IN_ITEM if has_items else _IN_WHOLE).sub(lambda match: unquote(match[0]), encoded)
