"""The `fixed` option: arguments that the developer gives, and that no caller can.

A fixed argument leaves the signature but keeps its placeholders, so its value is escaped for each
place as the argument's would be.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from http_tool_adapters.data.placeholders import (
    Placeholder,
    Shown,
    Template,
    Values,
    argument_keys,
    placeholders_in,
)
from http_tool_adapters.data.values import as_text
from http_tool_adapters.definition.argument_places import Field, Places
from http_tool_adapters.definition.fixed_names import Target, comparable, drop_member
from http_tool_adapters.definition.options import did_you_mean
from http_tool_adapters.definition.schema.parameters import Parameter, paging_arguments
from http_tool_adapters.definition.schema.signature import Signature
from http_tool_adapters.definition.templates.credentials import mask_literals
from http_tool_adapters.definition.wire_names import ReservedNames
from http_tool_adapters.errors import ArgumentError, DefinitionError, Fault

_IN_HEADERS = ("headers", "auth", "api_keys")


class FixedValue(NamedTuple):
    """The value of one argument, or of one member of an object argument."""

    target: Target
    source: Any  # JSON data whose strings are templates
    references: tuple[Placeholder, ...]
    signature: Signature  # of this one argument

    def resolve(self, references: Values) -> Any:
        """Fills in the references and checks the value. An ArgumentError never quotes it."""
        key = self.target.parameter.key
        return self.signature.bind({key: _fill(self.source, references)}).get(key)


@dataclass(frozen=True, slots=True, repr=False)
class Fixed:
    """A tool's fixed values, and what could collide with them."""

    values: Mapping[str, FixedValue]  # by key
    constants: Values  # those that hold no reference, checked
    stand_ins: Mapping[str, Shown]  # what people and models see of the others
    early: Values  # the constants that are needed before the request is built, or after it
    reserved: ReservedNames
    open_fields: tuple[Field, ...]  # in which a caller has a say
    open_objects: tuple[str, ...]

    def sources(self, placeholders: Sequence[Placeholder]) -> Sequence[Placeholder]:
        """Replaces each fixed placeholder with the references that its value holds."""
        return [
            source
            for found in placeholders
            for source in (
                self.values[found.key].references if found.key in self.values else [found]
            )
        ]

    def hides_any(self, placeholders: Sequence[Placeholder]) -> bool:
        """Whether a reference reaches one of these places by way of a fixed value."""
        targets = (self.values[key].target for key in self.stand_ins)
        keys = {(target.host or target.parameter).key for target in targets}
        return any(placeholder.key in keys for placeholder in placeholders)

    def list_remaining(self, parameters: Sequence[Parameter]) -> list[Parameter]:
        """Lists the parameters that a caller still gives, without the fixed ones and members."""
        left = {p.key: p for p in parameters if p.key not in self.values}
        for target in (value.target for value in self.values.values()):
            if target.host and (host := left.get(target.host.key)):
                schema = drop_member(host.schema, target.parameter.name)
                left[host.key] = host._replace(schema=schema)
        return list(left.values())


def compile_fixed(
    options: Mapping[str, Any],
    places: Places,
    targets: Sequence[Target],
    parameters: Sequence[Parameter],
    literals: Values,
) -> Fixed:
    """Checks `fixed` in the redacted options. `literals` holds the credentials taken out."""
    given, final = options["fixed"], {parameter.key: parameter for parameter in parameters}
    faults = list(_check_names(given, places, targets))
    if faults:
        raise DefinitionError(*faults)
    values: dict[str, FixedValue] = {}
    constants, stand_ins = {}, {}
    for target in sorted(targets, key=lambda target: target.closeness):
        key, source = target.parameter.key, given[target.name]
        fault = partial(Fault, f"fixed.{target.name}")
        if closer := values.get(key):
            if closer.target.closeness == target.closeness and closer.source != source:
                faults.append(fault(f"{closer.target.name} fixes {key} as well"))
            continue
        references = tuple(placeholders_in(source))
        signature = Signature([final.get(key, target.parameter)])
        values[key] = FixedValue(target, source, references, signature)
        if references:
            stand_ins[key] = Shown(as_text(mask_literals(source, literals)))
        try:
            if not references:
                constants[key] = values[key].resolve({})
            elif all(reference.key in literals for reference in references):
                values[key].resolve(literals)
        except ArgumentError as error:
            faults.append(fault(f"does not suit the argument {error}"))
    early = argument_keys([options.get("method"), options.get("response_path")]).keys()
    faults += [
        Fault(f"fixed.{key}", "is in the method or response_path, so it cannot hold a reference")
        for key in early & stand_ins.keys()
    ]
    faults += [
        Fault(f"fixed.{key}", "is a file, so it cannot hold a reference")
        for key in stand_ins
        if key in final and final[key].file_type is not None
    ]
    names = {name for target in targets for name in (target.name, *target.wire_names)}
    faults += _find_ways_around(options, places, values, set(map(comparable, names)))
    if faults:
        raise DefinitionError(*dict.fromkeys(faults))
    return Fixed(
        values,
        constants,
        stand_ins,
        early={key: constants[key] for key in early & constants.keys()},
        reserved=ReservedNames(sorted(names)),
        open_fields=tuple(
            field
            for field in places.fields
            if _list_arguments(field.name, field.value) - values.keys()
        ),
        open_objects=tuple(p.key for p in places.open_objects() if p.key not in values),
    )


def _check_names(given: Values, places: Places, targets: Sequence[Target]) -> Iterator[str]:
    found = {target.name for target in targets}
    for name, source in given.items():
        fault = partial(Fault, f"fixed.{name}")
        if name not in found:
            yield fault(f"is not an argument{did_you_mean(name, places.parameters)}")
        if source is None:
            yield fault("has no value")
        for placeholder in placeholders_in(source):
            if placeholder.is_argument:
                yield fault(f"can hold a reference, but no argument such as {placeholder}")


def _find_ways_around(
    options: Mapping[str, Any], places: Places, values: Mapping[str, FixedValue], names: set[str]
) -> Iterator[str]:
    """Reports other options of the tool by which a caller could replace a fixed value."""
    exposed = {
        "url": True,
        "body": True,  # even a value in the path may have a twin there
        "headers": any(key in values for key in argument_keys(list(map(options.get, _IN_HEADERS)))),
        "method": any(key in values for key in argument_keys(options.get("method"))),
    }
    for override in options.get("overrides", ()):
        if exposed[override]:
            yield Fault("overrides", f"{override} could replace a fixed value; leave it out")
    if (base := places.url.base) and base.is_argument and base.key not in values:
        why = f"the model writes the address ({base}), so it could replace a fixed value"
        yield Fault("url", why)
    for name in paging_arguments(options):
        if any(name in value.signature.by_spelling for value in values.values()):
            yield Fault("paginate", f"{name} is fixed, so it cannot turn pages")
    for field in places.fields:
        keys = _list_arguments(field.value)
        is_reserved = not field.name.placeholders and comparable(field.name.literal) in names
        if is_reserved and keys and keys.isdisjoint(values):
            yield f"fixed: {min(keys)} also fills the field {field.name.literal}; fix it too"


def _list_arguments(*templates: Template) -> set[str]:
    return {p.key for template in templates for p in template.placeholders if p.is_argument}


def _fill(source: Any, references: Values) -> Any:
    if isinstance(source, dict):
        return {key: _fill(member, references) for key, member in source.items()}
    if isinstance(source, list):
        return [_fill(item, references) for item in source]
    if not isinstance(source, str):
        return source
    template = Template.parse(source)
    sole = template.only_placeholder
    return references[sole.key] if sole else template.fill(references)
