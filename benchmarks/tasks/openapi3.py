"""Gitea's Swagger 2.0 as OpenAPI 3, for FastMCP, which reads only that. Forms are left out."""

import json
from typing import Any

_OF_PARAMETER = ("name", "in", "description", "required")


def as_openapi3(swagger: str) -> dict[str, Any]:
    for old, new in (("definitions", "components/schemas"), ("responses", "components/responses")):
        swagger = swagger.replace(f'"#/{old}/', f'"#/{new}/')
    spec = json.loads(swagger)
    return {
        "openapi": "3.0.3",
        "info": spec["info"],
        "paths": {
            path: {method: _operation(operation) for method, operation in item.items()}
            for path, item in spec["paths"].items()
        },
        "components": {"schemas": spec["definitions"], "responses": _responses(spec["responses"])},
    }


def _operation(old: dict[str, Any]) -> dict[str, Any]:
    new = {key: old[key] for key in old.keys() & {"operationId", "summary", "description", "tags"}}
    new |= {"parameters": [], "responses": _responses(old["responses"])}
    for parameter in old.get("parameters", ()):
        if parameter["in"] == "body":
            new["requestBody"] = _content(parameter)
        elif parameter["in"] != "formData":
            own = {key: value for key, value in parameter.items() if key in _OF_PARAMETER}
            schema = {key: value for key, value in parameter.items() if key not in own}
            new["parameters"].append(own | {"schema": schema})
    return new


def _responses(responses: dict[str, Any]) -> dict[str, Any]:
    return {key: _response(old) for key, old in responses.items()}


def _response(old: dict[str, Any]) -> dict[str, Any]:
    if "/schemas/" in old.get("$ref", ""):  # a few name a schema where a response belongs
        old = {"schema": old}
    return old if "$ref" in old else {"description": old.get("description", ""), **_content(old)}


def _content(old: dict[str, Any]) -> dict[str, Any]:
    if old.get("schema", {"type": "file"}).get("type") == "file":
        return {}
    return {"content": {"application/json": {"schema": old["schema"]}}}
