"""Recognises listings that have no list: those with no rows, and XML with only one."""

from typing import Any

from http_tool_adapters.data.conventions import (
    FEED_DETAILS,
    XML_ERROR_NAMES,
    XML_PROTOCOL_NAMES,
    XML_ROW_NAMES,
    XML_ROW_PLACES,
    is_identifier,
    is_summary,
)
from http_tool_adapters.data.paging_conventions import (
    LAST_FLAGS,
    MORE_FLAGS,
    OUTCOMES,
    POINTERS,
    TOTALS,
    squash,
)
from http_tool_adapters.data.values import replace_at
from http_tool_adapters.response.main_list import find_main_rows, walk_parts
from http_tool_adapters.response.places import field

_MAX_ENVELOPES = 6
_OWN_NAMES = ("id", "name", "title")
_PLURAL_ENDINGS = ("s", "list", "set")
_NOTHING = ("0", "false")


def list_xml_rows(document: Any) -> Any:
    """Makes a list of a row that came alone. Returns the same object if there seems to be none."""
    for keys in XML_ROW_PLACES:
        if type(holder := field(document, keys[:-1])) is dict:
            if type(row := holder.get(keys[-1])) is dict:
                return replace_at(document, keys, [row])
            if row is None and "title" in holder:
                others = find_main_rows(document)
                if not others or others[-1] in FEED_DETAILS:
                    return replace_at(document, keys, [])
    return _list_lone_row(document, "", 0) or document


def _list_lone_row(element: Any, name: str, depth: int) -> dict[str, Any] | None:
    """Returns the element with its rows as a list, or None if it has no rows that are known."""
    if not isinstance(element, dict) or depth > _MAX_ENVELOPES:
        return None
    children = {key: value for key, value in element.items() if value and _is_content(key)}
    for key, value in children.items() if depth else ():
        if _names_a_row(name, key, value):
            return element if type(value) is list else element | {key: [value]}
    nested = {key: value for key, value in children.items() if type(value) is not str}
    plain = [key for key in children if key not in nested]
    for key, value in nested.items():
        is_lone = depth and len(nested) == 1 and _is_lone_record(key, value, plain)
        inner = _list_lone_row(value, key, depth + 1)
        # An order with an ID of its own is the row, and its lines are details.
        if is_lone and (not inner or {"id", "key", f"{squash(key)}id"} & set(map(squash, value))):
            return element | {key: [value]}
        if inner:
            return element if inner is value else element | {key: inner}
    return None


def _is_content(name: str) -> bool:
    """Whether a member of an XML element is an element that may be or hold a row."""
    return not name.startswith(("@", "#")) and squash(name) not in XML_PROTOCOL_NAMES


def _names_a_row(parent: str, name: str, value: Any) -> bool:
    """Whether the names alone tell, as in `<Buckets><Bucket>`, `<UserList><User>` or `<item>`."""
    one = squash(name)
    plurals = (one + "s", one + "es", one[:-1] + "ies", one + "list", one + "set")
    return squash(parent).endswith(plurals) or (one in XML_ROW_NAMES and type(value) is not str)


def _is_lone_record(name: str, value: Any, siblings: list[str]) -> bool:
    """Whether an element is the one record of a listing, by itself and the plain ones beside it."""
    if type(value) is not dict or squash(name) in XML_ERROR_NAMES or _is_empty_envelope(value):
        return False
    if len(value) == 1 and squash(name).endswith(("result", "response")):
        return False  # It wraps a plain value.
    holds_rows = any(type(v) is list and dict in map(type, v) for v in value.values())
    if holds_rows or str not in map(type, value.values()):
        return False
    if any(squash(sibling) in MORE_FLAGS for sibling in siblings):
        return True
    if any(squash(sibling) in _OWN_NAMES for sibling in siblings):
        return False  # The parent is the record, and this is a detail of it.
    return all(map(is_summary, siblings)) or any(map(is_identifier, value))


def is_empty_listing(body: Any, is_xml: bool) -> bool:
    """Whether a body says "no rows", as `{}`, `{"items": null, "total": 0}` and `<items/>` do."""
    if not isinstance(body, dict):
        return not body or body in _NOTHING
    if any(key in OUTCOMES and (v is False or v == "false") for key, v in body.items()):
        return False
    if is_xml and _is_empty_envelope(body):
        return True
    return all(
        is_empty_listing(member, is_xml)
        for key, member in body.items()
        if not (key.startswith("@") or (is_xml and squash(key) in XML_PROTOCOL_NAMES))
    )


def _is_empty_envelope(element: dict[str, Any]) -> bool:
    """Whether an element has only plain children, and those tell of a page with no rows."""
    children = {squash(key): value for key, value in element.items() if _is_content(key)}
    if any(isinstance(value, dict | list) for value in children.values()):
        return False
    has_place = any(v is None and name.endswith(_PLURAL_ENDINGS) for name, v in children.items())
    return any(
        (name in MORE_FLAGS and (has_place or value == "false"))
        or (name in LAST_FLAGS and value == "true")
        or (has_place and name in POINTERS)
        or (has_place and value == "0" and (name in TOTALS or name in ("total", "count")))
        for name, value in children.items()
    )


def find_xml_errors(document: Any) -> list[Any]:
    """Returns what the elements around the rows report as errors, such as a SOAP fault."""
    return [
        part
        for keys, part in walk_parts(document)
        if part and part not in _NOTHING and not XML_ERROR_NAMES.isdisjoint(map(squash, keys))
    ]
