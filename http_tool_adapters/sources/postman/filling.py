"""Turns a collection's text into template source, and what has no value into arguments."""

from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import unquote_plus

from http_tool_adapters.data.placeholders import Placeholder, Template
from http_tool_adapters.data.schema.json_schema import Schema
from http_tool_adapters.sources.importing import Importer
from http_tool_adapters.sources.postman.collection import Field
from http_tool_adapters.sources.postman.variables import SECRET, UNSET, VARIABLE, Variables
from http_tool_adapters.sources.samples.draft import Draft
from http_tool_adapters.sources.samples.inference import ANY, Examples, infer_schema, read_scalar

DRAFTED = "drafted"  # the kind of a placeholder whose argument the draft has already
_TEXT: Schema = {"type": "string"}


class PostmanDraft(Draft):
    """A draft in which each variable without a value is one argument, wherever it stands."""

    def __init__(self, importer: Importer, method: str, safe: bool, variables: Variables) -> None:
        super().__init__(importer, method, safe)
        self.variables = variables
        self._by_variable: dict[str, Placeholder] = {}
        self._reserved = importer.reserved

    def fill(
        self,
        text: Template,
        field: Field | None = None,
        schema: Schema = _TEXT,
        masks_references: bool = True,
    ) -> str:
        """`field` is where the text stands, and `schema` that of a variable which is all of it."""
        parts: list[str | Placeholder] = []
        for part in text.parts:
            if isinstance(part, str) or part.kind == DRAFTED:
                parts.append(part)
            elif part.kind == SECRET:
                self.secrets[part.key] = str(Template.of([self.variables.secrets[part.key]]))
                parts.append(part._replace(key=f"{SECRET}:{part.key}"))
            elif part.kind == UNSET or part.is_argument:
                argument = self._add_variable(part, None if text.is_mixed else field, schema)
                if field is None or field.enabled:
                    self.required[argument.key] = None
                parts.append(argument._replace(keeps_slashes=part.keeps_slashes))
            else:
                if masks_references:
                    self.secrets[self.variables.name_reference(part)] = str(part)
                parts.append(part)
        return str(Template.of(parts))

    def fill_json(self, variable: Template, field: Field) -> str:
        """For a variable that stands for a JSON value of any type."""
        source, key = self.fill(variable, field, ANY), variable.placeholders[0].key
        if variable.placeholders[0].kind == SECRET:
            number = read_scalar(self.variables.secrets[key])
            self.secrets[key] = number if type(number) is int else self.secrets[key]
        return source

    def resolve(self, text: str, is_encoded: bool) -> Template:
        """Postman leaves a query's percent signs and plus signs as they are, also in a variable."""
        resolved = self.variables.resolve(text)
        return resolved.map_literals(unquote_plus) if is_encoded else resolved

    def read_sample(self, text: str, is_encoded: bool) -> str:
        """Text with a variable is no sample: the value might be a secret."""
        return "" if VARIABLE.search(text) else self.resolve(text, is_encoded).literal

    def add_sample(
        self, field: Field, place: str, sample: Any, required: bool = False, **keywords: Any
    ) -> str:
        """An argument of the sample's type. The sample is described, and never sent."""
        schema = describe(infer_schema(field.name, [sample]), field) | keywords
        schema = Examples().add(schema, field.name, sample)
        return str(self.add_argument(field.name, place, schema, required))

    def share_argument(self, variable: str, argument: Placeholder) -> None:
        """Lets an argument that has another name stand for the variable from now on."""
        self._by_variable.setdefault(variable, argument)
        self.parameters[argument.key].setdefault("alias", variable)

    def has_argument(self, variable: str) -> bool:
        return variable in self._by_variable

    def _add_variable(
        self, variable: Placeholder, field: Field | None, schema: Schema
    ) -> Placeholder:
        name = variable.key
        if variable.is_argument and name in self._reserved:
            return variable
        # Postman gives a dynamic variable such as {{$guid}} a new value in each place.
        argument = None if name.startswith("$") else self._by_variable.get(name)
        if argument is None:
            argument = self._by_variable[name] = self.add_argument(name, "variable", _TEXT)
        declared = self.parameters[argument.key]
        if schema is not _TEXT:
            declared |= schema
        if field and "description" not in declared:
            is_renamed = field.name not in ("", name)
            if text := field.description or (f"Sent as {field.name}." if is_renamed else ""):
                declared["description"] = text
            if is_renamed:
                declared.setdefault("alias", field.name)
        return argument


def describe(schema: Schema, field: Field) -> Schema:
    return schema | {"description": field.description} if field.description else schema


def group_fields(
    fields: Iterable[Field], spelling: Callable[[str], str] = str
) -> list[list[Field]]:
    """The fields of each name. Disabled ones count only where none of that name is enabled."""
    groups: dict[str, list[Field]] = {}
    for field in fields:
        groups.setdefault(spelling(field.name), []).append(field)
    return [[field for field in group if field.enabled] or group[:1] for group in groups.values()]
