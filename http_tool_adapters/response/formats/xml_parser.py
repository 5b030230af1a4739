"""Parses XML into JSON values, and settles which elements are lists.

XML does not mark a list, so an element is one wherever another in the same place repeats.
"""

from collections import defaultdict
from typing import Any, NoReturn
from xml.parsers import expat

from http_tool_adapters.data.conventions import XML_ROW_NAMES, is_identifier, is_summary, words

# An element may become a list and an object, and JSON values are at most 200 levels deep.
MAX_XML_DEPTH = 100
_MAX_ENVELOPES = 6


def parse_xml(text: str) -> dict[str, Any]:
    """Raises ValueError for what is malformed, too deep, or declares entities."""
    import xmltodict

    text = text.lstrip()
    _check_document(text)
    document: dict[str, Any] = xmltodict.parse(text, postprocessor=_rename)
    _unify([document], None)
    return document


def _check_document(text: str) -> None:
    """Stops at the first fault, before anything is built. xmltodict has no limit on depth."""
    depth = 0

    def enter(name: str, attributes: object) -> None:
        nonlocal depth
        depth += 1
        if depth > MAX_XML_DEPTH:
            raise ValueError(f"it is over {MAX_XML_DEPTH} levels deep")

    def leave(name: str) -> None:
        nonlocal depth
        depth -= 1

    def refuse_entity(*_: object) -> NoReturn:
        raise ValueError("it has entities, which are never expanded")

    def refuse_default(element: str, name: str, kind: str, default: str | None, _: int) -> None:
        if default:  # It would be copied into every element, as an entity would.
            raise ValueError("its DTD has default attributes, which are never expanded")

    parser = expat.ParserCreate("utf-8")
    parser.StartElementHandler, parser.EndElementHandler = enter, leave
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    parser.AttlistDeclHandler = refuse_default
    try:
        parser.Parse(text.encode(), True)
    except expat.ExpatError as error:
        raise ValueError(str(error)) from None


def _rename(_: object, name: str, value: Any) -> tuple[str, Any] | None:
    """Drops namespace prefixes and their declarations."""
    if ":" not in name:
        return None if name == "@xmlns" else (name, value)
    prefix, _, local = name.partition(":")
    mark = "@" if prefix.startswith("@") else ""
    return None if prefix == "@xmlns" else (mark + local if local else name, value)


def unify_lists(document: Any, like: Any = None) -> Any:
    """A copy in which whatever is a list in one place, here or in `like`, is a list in all."""
    copy = _copy(document)
    _unify(_objects([copy]), _objects([like]))
    return copy


def _copy(value: Any) -> Any:
    if type(value) is dict:
        return {k: v if type(v) is str else _copy(v) for k, v in value.items()}
    return list(map(_copy, value)) if type(value) is list else value


def _unify(elements: list[dict[str, Any]], models: list[dict[str, Any]] | None) -> None:
    """Changes the `elements`, which all have the same path, in place."""
    nested, nested_in_models = _nested_members(elements), _nested_members(models or [])
    lists = {
        name
        for members in (nested, nested_in_models)
        for name, values in members.items()
        if list in set(map(type, values))
    }
    for element in elements if lists else ():
        for name in lists.intersection(element):
            if type(element[name]) is not list:
                element[name] = [] if element[name] is None else [element[name]]
    for name, values in nested.items():
        _unify(_objects(values), _objects(nested_in_models.get(name, [])))


def _nested_members(elements: list[dict[str, Any]]) -> dict[str, list[Any]]:
    members = defaultdict(list)
    for element in elements:
        for name, value in element.items():
            if type(value) is not str:
                members[name].append(value)
    return members


def _objects(values: list[Any]) -> list[dict[str, Any]]:
    items = (item for value in values for item in (value if type(value) is list else (value,)))
    return [item for item in items if type(item) is dict]


def list_lone_row(element: Any, name: str = "", depth: int = 0) -> Any:
    """Makes a list of a row that came alone. Returns the same object if there seems to be none."""
    if not isinstance(element, dict) or depth > _MAX_ENVELOPES:
        return element
    children = {key: value for key, value in element.items() if key[0] not in "@#" and value}
    for key, value in children.items() if depth else ():
        if _names_a_row(name, key, value):
            return element if type(value) is list else element | {key: [value]}
    nested = [key for key, value in children.items() if type(value) is not str]
    for key in nested:
        if (inner := list_lone_row(children[key], key, depth + 1)) is not children[key]:
            return element | {key: inner}
    plain = [key for key in children if key not in nested]
    if depth and len(nested) == 1 and _is_lone_record(children[nested[0]], plain):
        return element | {nested[0]: [children[nested[0]]]}
    return element


def _names_a_row(parent: str, name: str, value: Any) -> bool:
    """As in `<Buckets><Bucket>`, `<entries><entry>`, `<UserList><User>` or `<item>`."""
    one, many = "".join(words(name)), "".join(words(parent))
    plurals = (one + "s", one + "es", one[:-1] + "ies", one + "list", one + "set")
    return many.endswith(plurals) or (one in XML_ROW_NAMES and type(value) is not str)


def _is_about_rows(name: str) -> bool:
    return is_summary(name) and not _names_its_parent(name)


def _names_its_parent(name: str) -> bool:
    return "_".join(words(name)) in ("id", "name", "title")


def _is_lone_record(value: Any, siblings: list[str]) -> bool:
    """Whether an element is the one record of a listing, by itself and the plain ones beside it."""
    if type(value) is not dict or not any(type(member) is str for member in value.values()):
        return False
    if any(_objects([member]) for member in value.values() if type(member) is list):
        return False  # It holds the rows.
    if all(map(_is_about_rows, siblings)):
        return True
    return any(map(is_identifier, value)) and not any(map(_names_its_parent, siblings))
