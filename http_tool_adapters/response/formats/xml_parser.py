"""Parses XML into JSON values, and settles which elements are lists.

XML does not mark a list, so an element is one wherever another in the same place repeats.
"""

from collections import defaultdict
from typing import Any, NoReturn
from xml.parsers import expat

# An element may become a list and an object, and JSON values are at most 200 levels deep.
MAX_XML_DEPTH = 100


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


def _rename(path: list[Any], name: str, value: Any) -> tuple[str, Any] | None:
    """Drops namespace declarations, and prefixes, except of `xml:lang` beside `lang`."""
    if ":" not in name:
        return None if name == "@xmlns" else (name, value)
    prefix, _, local = name.partition(":")
    if prefix == "@xmlns":
        return None
    if not prefix.startswith("@"):
        return local or name, value
    return name if local in path[-1][1] else f"@{local}", value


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
    nested, nested_in_models = _group_nested(elements), _group_nested(models or [])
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


def _group_nested(elements: list[dict[str, Any]]) -> dict[str, list[Any]]:
    members = defaultdict(list)
    for element in elements:
        for name, value in element.items():
            if type(value) is not str:
                members[name].append(value)
    return members


def _objects(values: list[Any]) -> list[dict[str, Any]]:
    items = (item for value in values for item in (value if type(value) is list else (value,)))
    return [item for item in items if type(item) is dict]
