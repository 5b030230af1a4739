"""Tells users apart, so that a handle opens only for the one who got it.

Without `user=`, two things must agree: the credentials of the whole toolkit, and every setting of
the tool that made the answer. So a toolkit may gain or lose other tools, and keep its handles.
"""

import marshal
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta
from enum import Enum
from functools import partial
from numbers import Number
from pathlib import PurePath
from types import FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple
from uuid import UUID
from weakref import finalize

from pydantic_core import to_json

from http_tool_adapters.data.placeholders import Placeholder, Template, reference_faults
from http_tool_adapters.data.values import as_text, dump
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
    | {"max_response_chars"}  # `max_chars` replaces it
)
_PLAIN = str | bytes | Number | Enum | date | timedelta | PurePath | UUID | ModuleType | None
_fingerprints: dict[int, str] = {}  # of living objects, by ID: not all can be hashed
_LookupKey = tuple[str, int]  # a reference, and the ID of its vault
_Lookups = dict[_LookupKey, tuple[Placeholder, Mapping[str, Vault]]]


class User(NamedTuple):
    """Who calls, in digests."""

    name: str
    # Of all that can make an operation's answers differ. Any other name stands for the toolkit.
    settings_of: Callable[[str], str]


class Users:
    """Finds who calls: by `user=`, or else by all that can make an answer differ."""

    def __init__(self, endpoints: Sequence[Endpoint], user: str | None) -> None:
        self._name = None if user is None else _parse_user(user)
        endpoints = sorted(endpoints, key=lambda endpoint: endpoint.definition.name)
        references = [r for e in endpoints for r in e.definition.references]
        references += self._name.placeholders if self._name else ()
        self._of_context = {r.key: r for r in references if r.kind == "context"}
        if self._name is not None:
            self._lookups = _name_lookups(self._name, endpoints)
            return
        self._uses = {e.definition.name: _readable_lookups(e) for e in endpoints}
        self._lookups = {key: own[key] for own in self._uses.values() for key in own}
        self._tools = {e.definition.name: _digest_settings(e) for e in endpoints}
        self._credentials = digest(sorted({c for e in endpoints for c in _list_credentials(e)}))

    def identify(self, context: Any) -> Flow[User]:
        deadline = Deadline(_TIMEOUT)
        values: dict[_LookupKey, object] = {}
        for key, (reference, vaults) in self._lookups.items():
            try:
                values[key] = yield from resolve(reference, vaults, context, deadline)
            except SecretError:
                if self._name is not None:
                    raise
                values[key] = None  # only a call that needs it may complain
        if self._name is None:
            found = sorted({dump([key, value]) for (key, _), value in values.items()})
            return User(digest(self._credentials, found), partial(self._digest_tools, values))
        # Text and the values of references count alike: "ada" is the user that gives "ada".
        parts = [
            [value for (key, _), value in values.items() if key == part.key]
            if isinstance(part, Placeholder)
            else [part]
            for part in self._name.parts
        ]
        return User(digest(parts), lambda _: "")

    def _digest_tools(self, values: Mapping[_LookupKey, object], operation: str) -> str:
        names = [operation] if operation in self._tools else self._tools
        return digest([[self._tools[name], *map(values.get, self._uses[name])] for name in names])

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


def _lookup_key(endpoint: Endpoint, reference: Placeholder) -> _LookupKey:
    return reference.key, id(_vault(endpoint, reference))


def _readable_lookups(endpoint: Endpoint) -> _Lookups:
    """Leaves out those of vault functions, which may be slow, or give a new token each time."""
    return {
        _lookup_key(endpoint, reference): (reference, endpoint.engine.vaults)
        for reference in endpoint.definition.references
        if reference.kind in ("context", "env") or isinstance(_vault(endpoint, reference), Mapping)
    }


def _list_credentials(endpoint: Endpoint) -> list[str]:
    """Lists what sets apart toolkits that were made one for each user, whichever tool has it."""
    definition, network = endpoint.definition, endpoint.engine.network
    vaults = [_vault(endpoint, reference) for reference in definition.references]
    actors = [*filter(callable, vaults), network.transport, network.async_transport]
    return [
        *map(str, definition.literals.values()),
        *map(dump, definition.options.get("fixed", {}).items()),
        *(reference.key for reference in definition.references),
        *(str(network.certificates.get(name)) for name in definition.tls.certs),
        *map(_fingerprint, [*actors, definition.auth.custom]),
    ]


def _digest_settings(endpoint: Endpoint) -> str:
    options = dict(endpoint.definition.options)
    if graphql := options.get("graphql"):  # its schema is a large object, and only describes
        options["graphql"] = {**graphql, "schema": None}
    settings = {name: options[name] for name in sorted(options.keys() - _NO_BEARING_ON_ANSWERS)}
    return digest(to_json(settings, fallback=_fingerprint).decode(), _list_credentials(endpoint))


def _fingerprint(value: Any) -> str:
    """Is equal for values that act alike. An object that we cannot read equals only itself.

    A function counts by its code and what it closes over, so that it is the same in every worker.
    """
    if isinstance(value, _PLAIN):
        return repr(value)
    if isinstance(value, set | frozenset):
        return digest(sorted(map(_fingerprint, value)))
    if isinstance(value, list | tuple | dict):
        return digest([*map(_fingerprint, value.items() if isinstance(value, dict) else value)])
    if isinstance(value, MethodType):  # a new object each time that it is looked up
        return _fingerprint((value.__func__, value.__self__))
    if known := _fingerprints.get(key := id(value)):
        return known
    try:
        finalize(value, _fingerprints.pop, key, None)
    except TypeError:  # nothing would tell when its ID is another object's
        return secrets.token_hex()
    _fingerprints[key] = secrets.token_hex()
    with suppress(ValueError, RecursionError):  # an empty cell, or a list that holds itself
        if isinstance(value, FunctionType):
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            code = marshal.dumps(value.__code__, 2)  # later versions depend on reference counts
            parts = code, cells, value.__defaults__, value.__kwdefaults__
            _fingerprints[key] = _fingerprint(parts)
        elif isinstance(value, partial):
            _fingerprints[key] = _fingerprint((value.func, value.args, value.keywords))
    return _fingerprints[key]
