"""The little that the command needs to know of an argument's JSON Schema."""

import re
from typing import Any

Schema = dict[str, Any]


def alternatives(schema: Any) -> list[Schema]:
    """The schema and the branches of its unions."""
    if not isinstance(schema, dict):
        return []
    branches = [*schema.get("anyOf", ()), *schema.get("oneOf", ()), *schema.get("allOf", ())]
    return [schema, *(inner for branch in branches for inner in alternatives(branch))]


def types(schema: Schema) -> list[str]:
    """Empty if it takes anything."""
    declared = (branch.get("type", []) for branch in alternatives(schema))
    names = (name for kind in declared for name in ([kind] if isinstance(kind, str) else kind))
    return [name for name in dict.fromkeys(names) if name != "null"]


def members(schema: Schema) -> dict[str, Schema]:
    return {
        name: member if isinstance(member, dict) else {}
        for branch in alternatives(schema)
        for name, member in branch.get("properties", {}).items()
    }


def items(schema: Schema) -> Schema:
    found = (branch.get("items") for branch in alternatives(schema))
    return next((item for item in found if isinstance(item, dict)), {})


def is_upload(schema: Schema) -> bool:
    return "content_base64" in members(schema)


def is_base64(schema: Schema) -> bool:
    words = (
        str(branch.get(key, ""))
        for branch in alternatives(schema)
        for key in ("format", "contentEncoding", "description")
    )
    says_so = any(re.search(r"(?i)^byte$|base[ -]?64", text) for text in words)
    return says_so and "string" in types(schema) and "enum" not in schema
