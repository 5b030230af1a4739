"""Adds the members of a `spread` argument to a body, after those that its template lists."""

from dataclasses import replace
from typing import Any
from urllib.parse import unquote_plus

from http_tool_adapters.data.placeholders import Placeholder, Template, UnfitValueError, Values
from http_tool_adapters.data.values import dump
from http_tool_adapters.definition.schema.parameters import Parameter
from http_tool_adapters.definition.templates.body_template import Body, PartTemplate
from http_tool_adapters.definition.templates.json_text import Container, Member
from http_tool_adapters.definition.templates.pairs import Pair
from http_tool_adapters.definition.wire_names import ReservedNames
from http_tool_adapters.request.multipart import NOT_IN_PART_NAME
from http_tool_adapters.request.styles import Parameters


def add_extra_members(
    body: Body, values: Values, parameters: Parameters
) -> tuple[Body, Values, Parameters]:
    """Extends the body's template and values, as if it had listed the extra members too."""
    spread = body.spread
    if spread is None:
        return body, values, parameters
    if not (extra := values.get(spread.key)):
        return body, {key: values[key] for key in values if key != spread.key}, parameters
    taken = [*_list_names(body, values), *parameters[spread.key].forbidden]
    _check_names(body, spread, extra, ReservedNames(taken))
    if body.encoding == "form":
        # One exploded object, so that its fields are not each compared with all the others.
        pair = Pair(Template.of(["..."]), Template.of([spread]))
        exploded = parameters[spread.key]._replace(style="form", explode=True)
        body = replace(body, pairs=(*body.pairs, pair))
        return body, values, {**parameters, spread.key: exploded}
    places = {name: Placeholder(f"{spread.key}:{name}", "argument") for name in extra}
    values = {**values, **{place.key: extra[name] for name, place in places.items()}}
    if body.encoding == "json":
        added = [Member("", Template.of([f"{dump(n)}:"]), p, "") for n, p in places.items()]
        root = _find_root(body)._replace(members=(*_find_root(body).members, *added))
        return replace(body, documents=(root,)), values, parameters
    pairs = [Pair(Template.of([name]), Template.of([place])) for name, place in places.items()]
    plain = {place.key: Parameter(place.key, spread.key, {}) for place in places.values()}
    parts = (*body.parts, *map(PartTemplate, pairs))
    return replace(body, parts=parts), values, {**parameters, **plain}


def _find_root(body: Body) -> Container:
    return next(node for node in body.documents if isinstance(node, Container))


def _list_names(body: Body, values: Values) -> list[str]:
    if body.encoding == "json":
        return [member.name.fill(values) for member in _find_root(body).members]
    decode = unquote_plus if body.encoding == "form" else str
    return [pair.name.map_literals(decode).fill(values) for pair in body.pairs]


def _check_names(
    body: Body, spread: Placeholder, extra: dict[str, Any], taken: ReservedNames
) -> None:
    clash = taken.member if body.encoding == "json" else taken.field
    for name in extra:
        if (listed := clash(name)) is not None:
            raise UnfitValueError(spread, f"cannot set {listed}, which is not an extra member")
        if body.encoding == "multipart" and (not name or NOT_IN_PART_NAME.search(name)):
            raise UnfitValueError(spread, "needs names without quotes, \\ or control characters")
