"""Resolves `{{name}}`. Only the developer's own values are templates; all else stays text."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from http_tool_adapters.data.names import UniqueNames
from http_tool_adapters.data.placeholders import Placeholder, Template, reference_faults
from http_tool_adapters.data.values import as_text, plain
from http_tool_adapters.definition.templates.credentials import (
    MIN_MASKED_LENGTH,
    names_a_credential,
)
from http_tool_adapters.errors import DefinitionError, SetupError, locating
from http_tool_adapters.sources.documents import MAX_BYTES, is_url, read_file, source_label
from http_tool_adapters.sources.postman.collection import Field, read_fields

Environment = str | os.PathLike[str] | Mapping[str, Any]
# Besides references and the developer's arguments, resolved text has these kinds of placeholder.
UNSET, SECRET = "unset", "secret"
# A name may have variables in it, as in {{url_{{stage}}}}.
VARIABLE = re.compile(r"\{\{((?:[^{}\n]++|\{\{[^{}\n]++\}\})++)\}\}")
_MAX_NESTING = 19  # as in Postman
_MAX_VALUE = 1_000_000


class Variables:
    """The variables of one collection. The first scope that has a name decides its value."""

    def __init__(
        self, given: Mapping[str, Any] | None, environment: Environment | None, collection: Any
    ) -> None:
        fields = [
            f for f in (*read_fields(collection), *_read_environment(environment)) if f.enabled
        ]
        self._values = {field.name: Template.of([field.value]) for field in fields}
        self._given = _read_given(given)
        self._values |= self._given
        self._secret_names = {f.name for f in fields if f.source.get("type") == "secret"}
        # One that is called just "key" is as often the name of a header, or a row's identifier.
        self._secret_names.update(n for n in self._values if names_a_credential(n) and n != "key")
        self._resolved: dict[str, Template] = {}
        self._references: dict[str, str] = {}
        self._keys, self._room = UniqueNames(), MAX_BYTES
        self.secrets: dict[str, str] = {}  # by the key of their placeholder

    def mark_secret(self, credential: str) -> None:
        """What stands in a credential is one wherever else it stands. Call it before `resolve`."""
        for name in VARIABLE.findall(credential):
            value = self._values.get(name)
            if value and name not in self._secret_names and len(value.literal) >= MIN_MASKED_LENGTH:
                self._secret_names.add(name)

    def resolve(self, text: str, within: tuple[str, ...] = ()) -> Template:
        """`within` names the variables whose values are being resolved."""
        parts: list[str | Placeholder] = []
        literal: list[str] = []  # joined once, since a text may have very many variables
        for index, piece in enumerate(VARIABLE.split(text)):
            for part in self._look_up(piece, within).parts if index % 2 else [piece]:
                if isinstance(part, str):
                    literal.append(part)
                else:
                    parts += ["".join(literal), part]
                    literal.clear()
        return Template.of([*parts, "".join(literal)])

    def list_misspelt(self) -> Iterator[tuple[str, str]]:
        """Each given name that was never needed, with another spelling of it that was."""
        needed = {_simplify(name): name for name in self._resolved if name not in self._given}
        for name in self._given:
            if name not in self._resolved and _simplify(name) in needed:
                yield name, needed[_simplify(name)]

    def name_reference(self, reference: Placeholder) -> str:
        """Its name in the `secrets` option, which no secret variable has."""
        if reference.key not in self._references:
            self._references[reference.key] = self._take_key(reference.target)
        return self._references[reference.key]

    def _take_key(self, name: str) -> str:
        return self._keys.take(re.sub(r"\W", "_", name, flags=re.A))

    def reveal(self, text: Template) -> Template:
        """The text with each secret's value in place of its placeholder."""
        return Template.of(
            self.secrets[part.key] if not isinstance(part, str) and part.kind == SECRET else part
            for part in text.parts
        )

    def _look_up(self, name: str, within: tuple[str, ...]) -> Template:
        if "{{" in name:
            name = spell(self.resolve(name, within))
        if name in within or len(within) > _MAX_NESTING:
            raise DefinitionError(f"the variable {{{{{name}}}}} is defined by way of itself")
        if name not in self._resolved:
            self._resolved[name] = self._resolve_value(name, within)
        value = self._resolved[name]
        # A few nested variables can spell gigabytes.
        size = len(value.literal) + 100 * len(value.placeholders)
        if size > _MAX_VALUE:
            raise DefinitionError(f"the variable {{{{{name}}}}} is over {_MAX_VALUE:,} characters")
        self._room -= size
        if self._room < 0:
            raise SetupError(f"is over {MAX_BYTES >> 20} MiB once its variables are filled in")
        return value

    def _resolve_value(self, name: str, within: tuple[str, ...]) -> Template:
        written = self._values.get(name, Template.of([]))
        value = Template.of(
            inner
            for part in written.parts
            for inner in (
                self.resolve(part, (*within, name)).parts if isinstance(part, str) else [part]
            )
        )
        if not value.parts:
            return Template.of([Placeholder(name, UNSET)])
        return Template.of(self._hide(name, value)) if name in self._secret_names else value

    def _hide(self, name: str, value: Template) -> Iterator[str | Placeholder]:
        for part in value.parts:
            # Short text beside another variable is framing, as in "Bearer {{token}}".
            if isinstance(part, str) and (not value.is_mixed or len(part) >= MIN_MASKED_LENGTH):
                key = self._take_key(name)
                self.secrets[key] = part
                yield Placeholder(key, SECRET)
            else:
                yield part


def spell(text: Template) -> str:
    """Resolved text for a message: what is secret or has no value is `{{name}}` again."""
    return "".join(
        f"{{{{{part.key}}}}}"
        if not isinstance(part, str) and part.kind in (UNSET, SECRET)
        else str(part)
        for part in text.parts
    )


def list_unset(text: Template) -> list[str]:
    return [placeholder.key for placeholder in text.placeholders if placeholder.kind == UNSET]


def _simplify(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def _read_given(given: Mapping[str, Any] | None) -> dict[str, Template]:
    if not isinstance(given, Mapping | None):
        raise DefinitionError("variables: must be a mapping of names to values")
    try:
        texts = {name: as_text(value) for name, value in plain(given or {}).items()}
    except ValueError as error:
        raise DefinitionError(f"variables: {error}") from None
    if faults := [f"variables.{n}: {f}" for n in texts for f in reference_faults(texts[n])]:
        raise DefinitionError(*faults)
    return {name: Template.parse(text) for name, text in texts.items()}


def _read_environment(source: Environment | None) -> list[Field]:
    if source is None:
        return []
    if is_url(source):
        # Whoever serves it could change the address that the credentials go to.
        raise DefinitionError("environment: must be a file or a dict, not a URL")
    label = "" if isinstance(source, Mapping) else f": {source_label(source)}"
    with locating(f"environment{label}"):
        data = source if isinstance(source, Mapping) else read_file(Path(source)).data
        data = data.get("environment", data) if isinstance(data, Mapping) else data
        if not isinstance(data, Mapping) or not isinstance(data.get("values"), list):
            raise DefinitionError(
                "is not a Postman environment, which has a list under values; "
                "give plain names and values as variables="
            )
    return read_fields(data["values"])
