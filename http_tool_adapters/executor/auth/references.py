"""Looks up the values of `${env:}`, `${vault://}` and `${context:}` for one call."""

import os
from collections.abc import Mapping
from functools import partial
from typing import Any

from http_tool_adapters.data.placeholders import Placeholder
from http_tool_adapters.data.values import plain
from http_tool_adapters.definition.model import Definition
from http_tool_adapters.effects import Deadline, Flow, Invoke
from http_tool_adapters.errors import DeadlineError, DefinitionError, SecretError
from http_tool_adapters.executor.approval.journal import is_pause
from http_tool_adapters.executor.engine import Vault


def resolve_references(
    definition: Definition, vaults: Mapping[str, Vault], context: Any, deadline: Deadline
) -> Flow[dict[str, Any]]:
    values: dict[str, Any] = dict(definition.literals)
    for placeholder in definition.references:
        if placeholder.kind != "literal":
            values[placeholder.key] = yield from resolve(placeholder, vaults, context, deadline)
    return values


def resolve(
    reference: Placeholder, vaults: Mapping[str, Vault], context: Any, deadline: Deadline
) -> Flow[str | int | float]:
    name = reference.target
    if reference.kind == "env":
        return _check_value(reference, os.environ.get(name), "set that environment variable")
    if reference.kind == "context":
        found = context.get(name) if isinstance(context, Mapping) else getattr(context, name, None)
        return _check_value(reference, found, "pass it in context=")
    found = yield from _ask_vault(reference, vaults, context, deadline)
    return _check_value(reference, found, "the vault has nothing at that path")


def _ask_vault(
    placeholder: Placeholder, vaults: Mapping[str, Vault], context: Any, deadline: Deadline
) -> Flow[Any]:
    name, _, path = placeholder.key.removeprefix("vault://").partition("/")
    if name not in vaults:
        raise SecretError(
            f"{placeholder} has no value; pass HttpExecutor(vaults={{{name!r}: ...}})"
        )
    vault = vaults[name]
    try:
        if isinstance(vault, Mapping):
            return vault.get(path)
        return (yield Invoke(partial(vault, path, context), deadline))
    except (DeadlineError, DefinitionError):
        raise
    except Exception as error:
        if is_pause(error):
            raise
        cause = type(error).__name__
    # Only the name is kept: the vault's own text may hold a secret, and a model may read ours.
    raise SecretError(f"the vault failed to give {placeholder} ({cause})")


def _check_value(placeholder: Placeholder, value: Any, remedy: str) -> str | int | float:
    if hasattr(value, "get_secret_value"):
        value = value.get_secret_value()
    try:
        value = plain(value)
    except ValueError:
        value = []
    if isinstance(value, str):
        value = value.strip("\r\n")  # as read from a file
    if value is None or (isinstance(value, str) and not value.strip()):
        raise SecretError(f"{placeholder} has no value; {remedy}")
    if not isinstance(value, str | int | float):
        raise SecretError(f"the value of {placeholder} must be text or a number")
    return value
