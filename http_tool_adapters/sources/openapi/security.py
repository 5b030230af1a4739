"""Places the developer's credentials as the spec's security requirements say."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from http_tool_adapters.data.values import clip, plain
from http_tool_adapters.definition.options import did_you_mean
from http_tool_adapters.errors import DefinitionError, SetupError, locating
from http_tool_adapters.sources.given_options import AUTHORIZATION, Place, place_of
from http_tool_adapters.sources.openapi.operations import SpecOperation
from http_tool_adapters.sources.openapi.schemes import (
    CERTIFICATE,
    Credential,
    complete_credential,
    parse_credential,
    scheme_place,
)
from http_tool_adapters.sources.openapi.spec import Spec
from http_tool_adapters.sources.prose import prose

_MAX_ALTERNATIVES = 10
_MAX_NAMES = 100

# Schemes that go together, each with its scopes.
_Requirement = Mapping[str, Any]


class Placed(NamedTuple):
    """What one operation gets: options, and the places that they fill."""

    options: dict[str, Any]
    places: set[Place]


def read_schemes(spec: Spec) -> dict[str, Any]:
    """Copies each security scheme, by name. One that cannot be read is empty."""
    components = spec.root.get("components")
    declared = spec.root.get("securityDefinitions") or (
        components.get("securitySchemes") if isinstance(components, Mapping) else None
    )
    schemes: dict[str, Any] = {}
    for name, scheme in declared.items() if isinstance(declared, Mapping) else ():
        schemes[str(name)] = {}
        with suppress(DefinitionError, ValueError):
            schemes[str(name)] = plain(spec.follow(scheme))
    return schemes


class Security:
    """The schemes of one spec, and the credentials that were given for them."""

    def __init__(
        self,
        spec: Spec,
        given: Mapping[str, Any] | None,
        options: Mapping[str, Any],
        supplied: Iterable[Place],
        operations: Collection[SpecOperation],
    ) -> None:
        """`options` are the developer's others, and `supplied` the places that they fill."""
        self.schemes, self._root = read_schemes(spec), spec.root
        self._auth_place = place_of(options["auth"]) if "auth" in options else None
        self._filled = {*supplied, self._auth_place}
        if options.get("tls", {}).get("certs"):
            self._filled.add(CERTIFICATE)
        if not isinstance(given, Mapping | None):
            raise SetupError("credentials: must be a mapping from scheme name to value")
        self._given = {
            name: self._parse_credential(name, value) for name, value in (given or {}).items()
        }
        self._by_default = self._list_never_required(operations)
        has_room = self._by_default and None in map(self._list_choices, operations)
        self.unused = [] if has_room else self._by_default

    def _parse_credential(self, name: str, value: Any) -> Credential:
        if name not in self.schemes:
            hint = did_you_mean(str(name), self.schemes) or (
                f"; it has {', '.join(self.schemes)}" if self.schemes else "; pass auth= instead"
            )
            raise SetupError(f"credentials: {name}: the spec has no such scheme{hint}")
        with locating(f"credentials: {name}", SetupError):
            return parse_credential(self.schemes[name], value)

    def _list_never_required(self, operations: Iterable[SpecOperation]) -> list[str]:
        """Lists the given schemes that the spec defines and then forgets to ask for."""
        unseen = dict.fromkeys(self._given)
        for operation in operations if unseen else ():
            for name in (name for choice in self._list_choices(operation) or () for name in choice):
                unseen.pop(name, None)
        return list(unseen)

    def place(self, operation: SpecOperation, server: str) -> Placed:
        choices = self._list_choices(operation)
        if choices is None:  # the spec says nothing of this operation
            choices = [{name: None} for name in self._by_default]
        met = [choice for choice in choices if choice and all(map(self._is_met, choice))]
        usable = [choice for choice in met if choice.keys() & self._given.keys()]
        for choice in usable:
            if not self._find_clash(choice):
                return self._place_choice(choice, server)
        if usable:
            raise DefinitionError(f"needs {self._find_clash(usable[0])} in one and the same place")
        wanted = [clip(prose(" and ".join(choice)), _MAX_NAMES) for choice in choices if choice]
        is_lacking = wanted and not met and self._auth_place is None
        return Placed({"security": wanted[:_MAX_ALTERNATIVES]} if is_lacking else {}, set())

    def _list_choices(self, operation: SpecOperation) -> list[_Requirement] | None:
        given = operation.fields.get("security")
        if given is None:
            given = self._root.get("security") or None  # here, an empty list exempts nothing
        if given is None:
            return None
        return [
            {str(name): scopes for name, scopes in choice.items()}
            for choice in (given if isinstance(given, list) else [given])
            if isinstance(choice, Mapping)
        ]

    def _is_met(self, name: str) -> bool:
        return name in self._given or scheme_place(self.schemes.get(name, {})) in self._filled

    def _find_clash(self, choice: _Requirement) -> str:
        """Names two of the schemes whose different credentials would replace one another."""
        first_at: dict[Place, str] = {}
        for name in filter(self._given.__contains__, choice):
            other = first_at.setdefault(place_of(self._given[name]), name)
            if self._given[other] != self._given[name]:
                return f"{other} and {name}"
        return ""

    def _place_choice(self, choice: _Requirement, server: str) -> Placed:
        by_place = {}
        for name in filter(self._given.__contains__, choice):
            with locating(f"credentials: {name}", SetupError):
                credential = complete_credential(
                    self._given[name], self.schemes[name], choice[name], server
                )
            by_place[place_of(credential)] = credential
        places = set(by_place)
        options: dict[str, Any] = {}
        # The developer's own `auth` stays, unless a credential needs its place.
        for place in (AUTHORIZATION, self._auth_place or next(iter(by_place))):
            if place in by_place:
                options["auth"] = by_place.pop(place)
                break
        if by_place:
            options["api_keys"] = list(by_place.values())
        return Placed(options, places)
