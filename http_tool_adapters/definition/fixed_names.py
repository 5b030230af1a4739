"""Which arguments a name in `fixed` stands for."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from http_tool_adapters.data.schema.json_schema import Schema, branches_of
from http_tool_adapters.definition.argument_places import Places
from http_tool_adapters.definition.schema.parameters import Parameter

# How closely a name fits an argument. Where two names fit one argument, the closer one counts.
_EXACT, _OTHER_SPELLING, _TWIN = range(3)


class Target(NamedTuple):
    """An argument, or a listed member of one, that a name stands for."""

    name: str  # as in `fixed`
    closeness: int
    parameter: Parameter
    wire_names: frozenset[str]
    host: Parameter | None = None  # the object that it is a member of


def comparable(name: str) -> str:
    return name.casefold().removesuffix("[]")


def find_targets(places: Places, names: Iterable[str]) -> list[Target]:
    """Finds the arguments with these names, and others sent under the same wire name."""
    wire_names = places.wire_names()
    candidates = [
        Target("", _TWIN, parameter, frozenset(wire_names[key]))
        for key, parameter in places.parameters.items()
    ]
    candidates += [
        Target("", _TWIN, Parameter(f"{host.key}:{name}", name, schema), frozenset({name}), host)
        for host in places.open_objects()
        for name, schema in dict(_list_members(host.schema)).items()
    ]
    targets = []
    for name in names:
        named = [found for found in candidates if comparable(name) in _list_spellings(found)]
        on_wire = {comparable(wire) for found in named for wire in found.wire_names}
        for found in candidates:
            if name in (found.parameter.key, found.parameter.name):
                targets.append(found._replace(name=name, closeness=_EXACT))
            elif comparable(name) in _list_spellings(found):
                targets.append(found._replace(name=name, closeness=_OTHER_SPELLING))
            elif not on_wire.isdisjoint(map(comparable, found.wire_names)):
                targets.append(found._replace(name=name))
    return targets


def _list_spellings(target: Target) -> set[str]:
    parameter = target.parameter
    names = (parameter.key, parameter.name, parameter.alias, *target.wire_names)
    return {comparable(name) for name in names if name}


def _list_members(schema: Any) -> Iterator[tuple[str, Schema]]:
    if isinstance(schema, dict):
        for inner in (schema.get("items"), *branches_of(schema)):
            yield from _list_members(inner)
        for name, member in schema.get("properties", {}).items():
            yield name, member if isinstance(member, dict) else {}


def drop_member(schema: Any, name: str) -> Any:
    """Removes a member from the schema of an object, or of a list of objects."""
    if not isinstance(schema, dict):
        return schema
    less = dict(schema)
    if "properties" in less:
        less["properties"] = {k: v for k, v in less["properties"].items() if k != name}
    if "required" in less:
        less["required"] = [key for key in less["required"] if key != name]
    if "items" in less:
        less["items"] = drop_member(less["items"], name)
    if "oneOf" in less and "anyOf" not in less:  # the member may be what told them apart
        less["anyOf"] = less.pop("oneOf")
    for keyword in less.keys() & {"anyOf", "oneOf"}:
        less[keyword] = [drop_member(branch, name) for branch in less[keyword]]
    return less
