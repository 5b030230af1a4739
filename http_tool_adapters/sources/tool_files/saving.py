"""Writes tools in the native form, with a reference in place of each literal credential."""

import json
import os
import shutil
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import httpx

from http_tool_adapters.definition.model import Definition
from http_tool_adapters.definition.options import OPTION_NAMES
from http_tool_adapters.definition.templates.credentials import replace_literals, variable_name
from http_tool_adapters.errors import DefinitionError, warn
from http_tool_adapters.sources.tool_files.entries import VERSION


def write_native_tools(definitions: Iterable[Definition]) -> list[dict[str, Any]]:
    variables: dict[str, str | int] = {}

    def as_reference(definition: Definition, field: str) -> str:
        secret = definition.literals[f"literal:{field}"]
        wanted = f"{_name_owner(definition)}_{field}"
        name, number = wanted, 1
        while variables.setdefault(name, secret) != secret:
            number += 1
            name = f"{wanted}_{number}"
        return f"${{env:{name}}}"

    tools = []
    for definition in definitions:
        options = definition.redacted_options
        name, auth = definition.name, options.get("auth", ())
        if isinstance(auth, httpx.Auth) or "on_refresh" in auth:
            what = "an httpx.Auth" if isinstance(auth, httpx.Auth) else "on_refresh"
            raise DefinitionError(f"{name}: auth: {what} cannot be saved; pass auth= when loading")
        if "transform" in options:
            raise DefinitionError(
                f"{name}: transform: cannot be saved; pass transform= when loading"
            )
        ordered = {key: options[key] for key in OPTION_NAMES if key in options}
        if not ordered.get("secrets"):
            ordered.pop("secrets", None)
        reference = partial(as_reference, definition)
        tools.append(tool := replace_literals(ordered, definition.literals, reference))
        if definition.graphql and "schema" in tool["graphql"]:
            tool["graphql"]["schema"] = definition.graphql.sdl
    if variables:
        warn(f"credentials were left out; set these environment variables: {', '.join(variables)}")
    return tools


def _name_owner(definition: Definition) -> str:
    """How the variables for a tool's credentials start. Those with `secrets` share the API's."""
    if "secrets" not in definition.options:
        return variable_name(definition.name)
    # Without the prefix, a collection that is called GitHub would be sent the user's GITHUB_TOKEN.
    return variable_name(f"http_tools_{definition.options.get('api', '')}")


def _lift_schemas(tools: list[dict[str, Any]]) -> dict[str, str]:
    """Takes the GraphQL schemas out of the tools, and leaves a name in place of each."""
    names: dict[str, str] = {}
    for option in (tool["graphql"] for tool in tools if "schema" in tool.get("graphql", ())):
        option["schema"] = names.setdefault(option["schema"], f"schema_{len(names) + 1}")
    return {name: sdl for sdl, name in names.items()}


def save_file(definitions: Iterable[Definition], path: Path) -> None:
    from http_tool_adapters.sources.yaml_text import dump_yaml  # PyYAML is slow to load

    tools = write_native_tools(definitions)
    schemas = _lift_schemas(tools)
    document = {"version": VERSION, "tools": tools, **({"schemas": schemas} if schemas else {})}
    if path.suffix.lower() == ".json":
        text = json.dumps(document, indent=2, ensure_ascii=False) + "\n"
    else:
        text = dump_yaml(document)
    # Written beside the file and then moved, so that a failure leaves the old one whole.
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        draft.write_text(text, encoding="utf-8")
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
