"""Reads an argument's schema for cards and forms: its types, members, choices and limits."""

from typing import Any, NamedTuple

from http_tool_adapters.data.schema.json_schema import Schema, branches_of, types_of
from http_tool_adapters.data.values import clip, dump
from http_tool_adapters.definition.schema.file_arguments import is_base64, is_upload
from http_tool_adapters.notebook.excerpts import write_value

_LIMITS = {
    "minimum": "At least {}.",
    "exclusiveMinimum": "Above {}.",
    "maximum": "At most {}.",
    "exclusiveMaximum": "Below {}.",
    "multipleOf": "A multiple of {}.",
    "minLength": "Length at least {}.",
    "maxLength": "Length at most {}.",
    "minItems": "Items: at least {}.",
    "maxItems": "Items: at most {}.",
    "pattern": "Pattern: {}",
    "format": "Format: {}.",
}
_MAX_TEXT = 300


class Member(NamedTuple):
    """An argument, or a member of one."""

    name: str
    schema: Schema
    required: bool = False

    @property
    def types(self) -> list[str]:
        """The JSON types that it allows. The list is empty if it allows any."""
        if "type" in self.schema:
            return types_of(self.schema)
        of_branches = [branch.types for branch in self.branches]
        names = (name for types in of_branches for name in types)
        return list(dict.fromkeys(names)) if all(of_branches) else []

    @property
    def branches(self) -> list["Member"]:
        return [Member(self.name, _as_object(branch)) for branch in branches_of(self.schema)]

    @property
    def filled(self) -> "Member":
        """The member without its null branch, if that leaves a single branch."""
        others = [branch for branch in self.branches if branch.types != ["null"]]
        if len(others) != 1:
            return self
        own = {key: self.schema[key] for key in self.schema if key not in ("anyOf", "oneOf")}
        return self._replace(schema=own | others[0].filled.schema | _prose(own))

    @property
    def item(self) -> "Member | None":
        items = self.filled.schema.get("items")
        return Member(self.name, items) if items and isinstance(items, dict) else None

    @property
    def members(self) -> list["Member"]:
        schema = {} if self.is_file else self.filled.schema
        required = set(schema.get("required", ()))
        return [
            Member(name, _as_object(inner), name in required)
            for name, inner in schema.get("properties", {}).items()
        ]

    @property
    def is_file(self) -> bool:
        return is_upload(self.filled.schema)

    @property
    def is_base64(self) -> bool:
        return is_base64(self.filled.schema)

    @property
    def choices(self) -> list[Any]:
        schema = self.filled.schema
        return [schema["const"]] if "const" in schema else list(schema.get("enum", ()))

    @property
    def type_name(self) -> str:
        if self.is_file:
            return "file"
        array = f"array of {self.item.type_name}" if self.item else "array"
        return " or ".join(array if name == "array" else name for name in self.types) or "any"

    @property
    def description(self) -> str:
        return clip(str(self.filled.schema.get("description", "")), 2 * _MAX_TEXT)

    @property
    def limits(self) -> list[str]:
        """A sentence for each limit and for the default, then for what its items may be."""
        schema = self.filled.schema
        facts = [text.format(schema[key]) for key, text in _LIMITS.items() if key in schema]
        if "default" in schema:
            facts.append(f"Default: {dump(schema['default'])}.")
        if self.item and (of_item := [*self.item.choices_in_words, *self.item.limits]):
            facts.append(f"Each item: {' '.join(of_item)}")
        return [clip(fact, _MAX_TEXT) for fact in facts]

    @property
    def choices_in_words(self) -> list[str]:
        words = ", ".join(label_choices(self.choices))
        return [f"One of {clip(words, _MAX_TEXT)}."] if words else []


def label_choices(choices: list[Any]) -> list[str]:
    are_texts = all(isinstance(choice, str) and choice.strip() for choice in choices)
    return [write_value(choice, _MAX_TEXT, are_texts) for choice in choices]


def _as_object(schema: Any) -> Schema:
    """Treat the schemas `true` and `false` as empty ones."""
    return schema if isinstance(schema, dict) else {}


def _prose(schema: Schema) -> Schema:
    return {key: schema[key] for key in ("description", "default") if key in schema}
