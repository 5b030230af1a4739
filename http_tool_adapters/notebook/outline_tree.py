"""An outline as a tree that folds, with each place's path, type and size."""

from http_tool_adapters.data.values import JSON_TYPES, clip, dump
from http_tool_adapters.notebook import markup
from http_tool_adapters.notebook.outline import Place

_ROOM = 100_000
_OPEN_PLACES = 30
_EXAMPLE_LENGTH = 40


def outline_tree(places: list[Place]) -> markup.Html:
    count = len(places)
    while markup.saved_size(tree := _node(places[0], count, 1)) > _ROOM:
        count = count * 3 // 4
    return markup.tree(tree)


def _node(place: Place, count: int, holders: int) -> markup.Html:
    """Of the places inside, only those among the first `count` of the outline are shown."""
    label = markup.joined(markup.path(place.path), " ", markup.aside(_facts(place, holders)))
    shown = [inner for inner in place.inner if inner.rank < count]
    objects = len(place.of_type(dict))
    children = [_node(inner, count, objects) for inner in shown]
    if place.unlisted or len(shown) < len(place.inner) or _is_closed(place):
        children.append(markup.leaf(markup.aside("… and more, not outlined here")))
    if not children:
        return markup.leaf(label)
    is_open = place.rank == 0 or (bool(shown) and shown[-1].rank < _OPEN_PLACES)
    return markup.branch(label, children, is_open)


def _is_closed(place: Place) -> bool:
    return not place.is_divided and (any(place.of_type(dict)) or any(place.of_type(list)))


def _facts(place: Place, holders: int) -> str:
    kinds = " or ".join(sorted({JSON_TYPES.get(kind, "number") for kind in place.types}))
    first, count = place.values[0], len(place.values)
    if count == 1 and isinstance(first, list):
        kinds += f" of {len(first):,}"
    facts = [kinds, markup.byte_size(place.size)]
    if place.key is not None and count < holders:
        facts.append(f"in {count:,} of {holders:,}")
    if not isinstance(first, dict | list):
        example = first[:_EXAMPLE_LENGTH] if isinstance(first, str) else first
        facts.append(clip(dump(example), _EXAMPLE_LENGTH))
    return " · ".join(facts)
