"""Tells users apart, so that a handle opens only for the one who got it."""

import marshal
import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from types import FunctionType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary

from pydantic_core import to_json

from http_tool_adapters.data.placeholders import Placeholder, Template, reference_faults
from http_tool_adapters.data.values import as_text
from http_tool_adapters.effects import Deadline, Flow
from http_tool_adapters.errors import DefinitionError, SecretError
from http_tool_adapters.executor.approval.journal import digest
from http_tool_adapters.executor.auth.references import resolve
from http_tool_adapters.executor.endpoint import Endpoint
from http_tool_adapters.executor.engine import Vault

_TIMEOUT = 30  # seconds, for a vault that gives the user's name
# Every other option counts, so one that is added later tells users apart by default.
_NO_BEARING_ON_ANSWERS = frozenset(
    {"description", "api", "tags", "returns", "strict", "portable", "timeout", "retries"}
)
_fingerprints: WeakKeyDictionary[Any, str] = WeakKeyDictionary()
_Lookups = dict[tuple[str, int], tuple[Placeholder, Mapping[str, Vault]]]  # by reference and vault


class Users:
    """Gives a digest for each user: of `user=`, or else of all that can make an answer differ."""

    def __init__(self, endpoints: Sequence[Endpoint], user: str | None) -> None:
        self._name = None if user is None else _parse_user(user)
        endpoints = sorted(endpoints, key=lambda endpoint: endpoint.definition.name)
        references = [r for e in endpoints for r in e.definition.references]
        references += self._name.placeholders if self._name else ()
        self._of_context = {r.key: r for r in references if r.kind == "context"}
        if self._name is not None:
            self._lookups = _name_lookups(self._name, endpoints)
            return
        uses = [(e, r) for e in endpoints for r in _readable_references(e)]
        self._lookups = {_lookup_key(e, r): (r, e.engine.vaults) for e, r in uses}
        places = {key: place for place, key in enumerate(self._lookups)}
        self._settings = digest(
            [_digest_settings(endpoint) for endpoint in endpoints],
            [places[_lookup_key(e, r)] for e, r in uses],  # which tool uses which value
        )

    def identify(self, context: Any) -> Flow[str]:
        deadline = Deadline(_TIMEOUT)
        values: list[object] = []
        for reference, vaults in self._lookups.values():
            try:
                values.append((yield from resolve(reference, vaults, context, deadline)))
            except SecretError:
                if self._name is not None:
                    raise
                values.append(None)  # only a call that needs it may complain
        if self._name is None:
            return digest(self._settings, values)
        # Text and the values of references count alike: "ada" is the user that gives "ada".
        found = list(zip(self._lookups, values, strict=True))
        return digest(
            [
                [value for (key, _), value in found if key == part.key]
                if isinstance(part, Placeholder)
                else [part]
                for part in self._name.parts
            ]
        )

    def read_context(self, context: Any) -> Flow[dict[str, str]]:
        """Gives the values of the context that the tools refer to, by reference."""
        values = {}
        for key, reference in self._of_context.items():
            with suppress(SecretError):
                found = yield from resolve(reference, {}, context, Deadline(_TIMEOUT))
                values[key] = as_text(found)
        return values

    def check(self, endpoint: Endpoint, context: Any) -> None:
        """Refuses a call whose functions could tell users apart by a context that we cannot."""
        definition = endpoint.definition
        asks_a_function = definition.transform or any(
            callable(_vault(endpoint, reference)) for reference in definition.references
        )
        if self._name is None and context is not None and asks_a_function:
            raise DefinitionError(
                f"user: {definition.name} hands the context to a vault function or a transform, "
                'so say who the user is, such as for_agent(user="${context:user_id}")'
            )


def _name_lookups(name: Template, endpoints: Sequence[Endpoint]) -> _Lookups:
    """Executors may each have a vault of the same name, and then all of them are asked."""
    lookups: _Lookups = {}
    for r in name.placeholders:
        holders = [e for e in endpoints if _vault(e, r) is not None]
        own = {_lookup_key(e, r): (r, e.engine.vaults) for e in holders}
        lookups |= own or {(r.key, 0): (r, {})}
    return lookups


def _parse_user(user: object) -> Template:
    if not isinstance(user, str) or not user.strip():
        raise DefinitionError('user: must be text or a reference, such as "${context:user_id}"')
    name = Template.parse(user)
    if faults := reference_faults(user) + [
        f"{p} would be an argument; write ${{context:{p.key}}}"
        for p in name.placeholders
        if p.is_argument
    ]:
        raise DefinitionError(*(f"user: {fault}" for fault in faults))
    return name


def _vault(endpoint: Endpoint, reference: Placeholder) -> object:
    name = reference.target.removeprefix("//").partition("/")[0]
    return endpoint.engine.vaults.get(name) if reference.kind == "vault" else None


def _lookup_key(endpoint: Endpoint, reference: Placeholder) -> tuple[str, int]:
    return reference.key, id(_vault(endpoint, reference))


def _readable_references(endpoint: Endpoint) -> list[Placeholder]:
    """Leaves out those of vault functions, which may be slow, or give a new token each time."""
    return [
        reference
        for reference in endpoint.definition.references
        if reference.kind in ("context", "env") or isinstance(_vault(endpoint, reference), Mapping)
    ]


def _digest_settings(endpoint: Endpoint) -> str:
    definition, network = endpoint.definition, endpoint.engine.network
    options = dict(definition.options)
    if graphql := options.get("graphql"):  # its schema is a large object, and only describes
        options["graphql"] = {**graphql, "schema": None}
    vaults = (_vault(endpoint, reference) for reference in definition.references)
    settings = [
        {name: options[name] for name in sorted(options.keys() - _NO_BEARING_ON_ANSWERS)},
        [_fingerprint(vault) for vault in vaults if callable(vault)],
        [str(network.certificates.get(name)) for name in definition.tls.certs],
        _fingerprint([network.transport, network.async_transport]),
    ]
    return digest(to_json(settings, fallback=_fingerprint).decode())


def _fingerprint(value: Any) -> str:
    """Is equal for values that act alike. An object that we cannot read equals only itself.

    A function counts by its code and what it closes over, so that it is the same in every worker.
    """
    if isinstance(value, str | bytes | int | float | ModuleType | None):
        return repr(value)
    if isinstance(value, list | tuple | dict):
        return digest([*map(_fingerprint, value.items() if isinstance(value, dict) else value)])
    try:
        if known := _fingerprints.get(value):
            return known
        _fingerprints[value] = secrets.token_hex()
    except TypeError:  # it can be neither hashed nor weakly referred to
        return secrets.token_hex()
    with suppress(ValueError, RecursionError):  # an empty cell, or a list that holds itself
        if isinstance(value, FunctionType):
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            code = marshal.dumps(value.__code__, 2)  # later versions depend on reference counts
            parts = code, cells, value.__defaults__, value.__kwdefaults__
            _fingerprints[value] = _fingerprint(parts)
        elif isinstance(value, partial):
            _fingerprints[value] = _fingerprint((value.func, value.args, value.keywords))
    return _fingerprints[value]
