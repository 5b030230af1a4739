"""Tells users apart, so that a handle opens only for the one who got it."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any
from weakref import WeakKeyDictionary

import httpx

from http_tool_adapters.data.placeholders import Placeholder, Template, reference_faults
from http_tool_adapters.data.values import dump
from http_tool_adapters.effects import Deadline, Flow
from http_tool_adapters.errors import DefinitionError, SecretError
from http_tool_adapters.executor.approval.journal import digest
from http_tool_adapters.executor.auth.references import resolve
from http_tool_adapters.executor.endpoint import Endpoint

_PATIENCE = 30  # seconds, for a vault that gives the user's name
_auth_ids: WeakKeyDictionary[httpx.Auth, str] = WeakKeyDictionary()


class Users:
    """Gives a digest for each user: of `user=`, or else of the credentials that are theirs."""

    def __init__(self, endpoints: Sequence[Endpoint], user: str | None) -> None:
        self._name = None if user is None else _parsed(user)
        self._vaults = {name: v for e in endpoints for name, v in e.engine.vaults.items()}
        self._references = sorted({r for e in endpoints for r in _personal_references(e)})
        self._literals = digest(sorted({text for e in endpoints for text in _literals(e)}))

    def identify(self, context: Any) -> Flow[str]:
        deadline = Deadline(_PATIENCE)
        if self._name is not None:
            values = {}
            for reference in self._name.placeholders:
                values[reference.key] = yield from resolve(
                    reference, self._vaults, context, deadline
                )
            return digest(
                [values[p.key] if isinstance(p, Placeholder) else p for p in self._name.parts]
            )
        found: list[object] = []
        for reference in self._references:
            try:
                found.append((yield from resolve(reference, self._vaults, context, deadline)))
            except SecretError:  # only a call that needs it may complain
                found.append(None)
        return digest(self._literals, found)

    def check(self, endpoint: Endpoint, context: Any) -> None:
        """A function that is handed the context may tell users apart in ways that we cannot."""
        definition = endpoint.definition
        asks_a_function = definition.transform or any(
            callable(_vault(endpoint, reference)) for reference in definition.references
        )
        if self._name is None and context is not None and asks_a_function:
            raise DefinitionError(
                f"user: {definition.name} hands the context to a vault function or a transform, "
                'so say who the user is, such as for_agent(user="${context:user_id}")'
            )


def _parsed(user: object) -> Template:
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


def _personal_references(endpoint: Endpoint) -> list[Placeholder]:
    return [
        reference
        for reference in endpoint.definition.references
        if reference.kind == "context" or isinstance(_vault(endpoint, reference), Mapping)
    ]


def _literals(endpoint: Endpoint) -> list[str]:
    """What sets apart toolkits that were made one for each user."""
    definition = endpoint.definition
    literals = list(map(str, definition.literals.values()))
    literals += map(dump, definition.options.get("fixed", {}).items())
    literals += [reference.key for reference in definition.references]  # as in vault://v/ada
    literals += definition.tls.certs
    if auth := definition.auth.custom:
        literals.append(_auth_ids.setdefault(auth, secrets.token_hex()))
    return literals
