"""What a model reads about the API: the matches of a search, and one operation in full."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any, TypeVar

from http_tool_adapters.agent.agent_tool import AgentTool
from http_tool_adapters.agent.files import FILE_FORMS, takes_text_file
from http_tool_adapters.agent.signatures import signature_of
from http_tool_adapters.data.schema.json_schema import Schema, with_sentence
from http_tool_adapters.data.values import clip, dump
from http_tool_adapters.definition.model import Definition
from http_tool_adapters.definition.options import did_you_mean
from http_tool_adapters.definition.schema.file_arguments import is_base64, is_upload
from http_tool_adapters.definition.schema.signature import Signature
from http_tool_adapters.errors import ArgumentError

T = TypeVar("T")

MATCHES = 8
MAX_FOUND = 3000
# The characters that each match may take: the best are the likeliest to be called at once.
_ROOMS = (650, 420, 380, *[100] * (MATCHES - 3))
_MAX_ABOUT = 160
_MAX_ACTIONS = 4
_LEGEND = {
    "…": "describe_operation gives what … leaves out.",
    ":file": f"A file is {FILE_FORMS}; it is encoded for you.",
}
_BY_HANDLE = {
    "answer": {"type": "string", "description": "Or the handle of an answer that is the file."},
    "select": {"type": "string", "description": "With answer: the path of the file in it."},
}


def about(definitions: Sequence[Definition]) -> str:
    """What the API is: its title or its host, and the commonest tags."""
    hosts = (d.url.authority.literal for d in definitions if not d.url.authority.placeholders)
    titles = _commonest(d.options.get("api") for d in definitions) or _commonest(hosts)
    tags = _commonest(tag for d in definitions for tag in d.options.get("tags", ()))
    name = clip(", ".join(titles), _MAX_ABOUT // 2) or "the API"
    topics = clip(", ".join(tags), _MAX_ABOUT - len(name))
    return f"{name} ({topics})" if topics else name


def _commonest(names: Iterable[str | None]) -> list[str]:
    return [name for name, _ in Counter(filter(None, names)).most_common(8)]


def matches(search: Callable[[str, int], Sequence[AgentTool]], query: str) -> list[str]:
    """The best names. Models list several actions in one query, and each gets its share."""
    actions = [action for action in re.split(r"[,;]", query) if " " in action.strip()]
    queries = actions[:_MAX_ACTIONS] if len(actions) > 1 else [query]
    rankings = [search(each, MATCHES) for each in queries]
    in_turn = (tool for rank in zip_longest(*rankings) for tool in rank if tool)
    current_first = sorted(
        in_turn, key=lambda tool: tool.name != query and tool.description.startswith("Deprecated")
    )
    return list(dict.fromkeys(tool.name for tool in current_first))[:MATCHES]


def found(definitions: Sequence[Definition], room: int) -> tuple[list[str], str | None]:
    """The signatures that fit, and a note on how to read them."""
    if not definitions:
        return [], "Nothing matches; try other words."
    lines: list[str] = []
    for definition, own_room in zip(definitions, _ROOMS, strict=False):
        longer = [*lines, signature_of(definition, min(own_room, room // 2))]
        if len(dump({"status": 200, "body": longer, "note": _legend(longer)})) > room:
            break
        lines = longer
    return lines, _legend(lines) or None


def _legend(lines: list[str]) -> str:
    return " ".join(text for sign, text in _LEGEND.items() if any(sign in line for line in lines))


def look_up(name: object, operations: Mapping[str, T], advice: str) -> T:
    if not isinstance(name, str) or name not in operations:
        hint = did_you_mean(str(name), operations) or f"; {advice}"
        raise ArgumentError(f"name: there is no operation {clip(str(name), 80)!r}{hint}")
    return operations[name]


def described(definition: Definition) -> dict[str, Any]:
    schema = signature_with_files(definition, portable=False).schema()
    returns = {"returns": definition.options["returns"]} if "returns" in definition.options else {}
    about_it = {"name": definition.name, "description": definition.description}
    return about_it | {"parameters": schema} | returns


def signature_with_files(definition: Definition, portable: bool) -> Signature:
    """The operation's arguments, saying where a file can be given by its handle."""
    parameters = [
        p._replace(
            schema=_as_file(p.schema) if takes_text_file(definition, p) else _with_files(p.schema)
        )
        for p in definition.signature.parameters.values()
    ]
    return Signature(parameters, portable and definition.options.get("strict", False), portable)


def _with_files(schema: Any) -> Any:
    if isinstance(schema, list):
        return list(map(_with_files, schema))
    if not isinstance(schema, dict):
        return schema
    if is_upload(schema):
        return schema | {"properties": schema["properties"] | _BY_HANDLE}
    if is_base64(schema):
        return _as_file(schema)
    inner = {key: _with_files(schema[key]) for key in schema.keys() & {"items", "anyOf", "oneOf"}}
    if "properties" in schema:
        inner["properties"] = {k: _with_files(v) for k, v in schema["properties"].items()}
    return schema | inner


def _as_file(schema: Schema) -> Schema:
    return with_sentence(schema, f"Or give {FILE_FORMS}, and it is encoded for you.")
