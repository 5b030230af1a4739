"""JSON values: the one form in which options, arguments and answers are handled."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal, InvalidOperation
from typing import Any

from pydantic_core import PydanticSerializationError, from_json, to_json

# The limit of pydantic's JSON parser, which the YAML reader shares.
MAX_DEPTH = 200
# A number written as text. A hash such as 12e45 is not one.
NUMBER = re.compile(r"[-+]?[0-9]{1,40}(\.[0-9]{0,40}([eE][-+]?[0-9]{1,3})?|[eE][-+][0-9]{1,3})?")
_SURROGATE = re.compile("[\ud800-\udfff]")

Keys = tuple[str, ...]  # the way from a value to one inside it


class ExactNumber(float):
    """A number of an answer that no float equals, with the text that it was sent as."""

    def __init__(self, text: str) -> None:
        self.text = text


def same_number(one: str, other: str) -> bool:
    try:
        return one == other or Decimal(one) == Decimal(other)
    except InvalidOperation:  # an exponent of some twenty digits
        return False


def plain(value: object) -> Any:
    """Copies a value as JSON types alone. Raises ValueError if that cannot be done."""
    try:
        return from_json(to_json(value, fallback=_as_json_type), allow_inf_nan=False)
    except ValueError:
        # The library's message may quote the value, which may be a credential.
        raise ValueError(
            "must be JSON data (no classes or other objects, valid Unicode, finite numbers, "
            f"at most {MAX_DEPTH} levels deep)"
        ) from None


def _as_json_type(value: Any) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    return os.fspath(value)


def dump(value: object) -> str:
    """Writes compact JSON, with no escapes for letters outside ASCII."""
    if type(value) is ExactNumber:
        return value.text
    try:
        return to_json(value, inf_nan_mode="null").decode()
    except PydanticSerializationError:  # half a surrogate pair, which only an escape can hold
        return json.dumps(value, separators=(",", ":"))


def as_text(value: object) -> str:
    """Writes a value for longer text: a string bare, null as nothing, the rest as JSON."""
    if isinstance(value, str):
        return value
    return "" if value is None else dump(value)


def value_at(value: Any, keys: Keys) -> Any:
    for key in keys:
        value = value[key]
    return value


def replace_at(value: Any, keys: Keys, new: Any) -> Any:
    """Gives a copy with `new` at the keys, which need not exist yet."""
    if not keys:
        return new
    holder = value if isinstance(value, dict) else {}
    return holder | {keys[0]: replace_at(holder.get(keys[0]), keys[1:], new)}


def json_type(value: object) -> str:
    return "number" if isinstance(value, float) else JSON_TYPES[type(value)]


JSON_TYPES = {
    str: "string",
    bool: "boolean",
    int: "integer",
    float: "number",
    list: "array",
    dict: "object",
    type(None): "null",
}


def clip(text: str, limit: int) -> str:
    """Cuts a text to the limit, and mends it so that a message can quote it."""
    return mend_surrogates(text if len(text) <= limit else text[: max(limit - 1, 0)] + "…")


def mend_surrogates(text: str) -> str:
    """Replaces each half of a surrogate pair, which JSON can hold and UTF-8 cannot."""
    # Callers go by identity, and `sub` would copy a subclass of str even with nothing to replace.
    return _SURROGATE.sub("?", text) if _SURROGATE.search(text) else text


def counted(number: int, unit: str) -> str:
    return f"{number} {unit}" if number == 1 else f"{number} {unit}s"


def listing(names: Sequence[str], room: int) -> str:
    """Lists as many names as fit, and counts the others."""
    kept = []
    for name in names:
        room -= len(name) + 2
        if room < 0:
            break
        kept.append(name)
    if len(kept) == len(names):
        return ", ".join(kept)
    return f"{', '.join(kept)} and {len(names) - len(kept)} more" if kept else str(len(names))
