"""`show`: a tool's description and arguments."""

import json
from argparse import Namespace
from collections.abc import Iterator

from http_tool_adapters import HttpToolkit
from http_tool_adapters.cli.json_text import print_json
from http_tool_adapters.cli.schemas import Schema, is_upload, items, members, types
from http_tool_adapters.cli.source import tool_named
from http_tool_adapters.cli.terminal import BOLD, DIM, one_line, styled, wrapped

_FACTS = ("enum", "const", "default", "format", "minimum", "maximum", "pattern")


def show_tool(kit: HttpToolkit, options: Namespace) -> int:
    tool = tool_named(kit, options.tool)
    if options.json:
        whole = {"name": tool.name, "description": tool.description, "schema": tool.schema}
        print_json(json.dumps(whole, ensure_ascii=False, separators=(",", ":")))
        return 0
    print(styled(tool.name, BOLD), "(read-only)" if tool.safe else "(may write)")
    print(tool.method, one_line(tool.url), end="\n\n")
    print(wrapped(tool.description), end="\n\n")
    lines = list(_argument_lines(tool.schema, "", "  "))
    print("Arguments:" if lines else "No arguments.", *lines, sep="\n")
    return 0


def _argument_lines(schema: Schema, prefix: str, indent: str) -> Iterator[str]:
    for name, member in members(schema).items():
        facts = [_kind(member)]
        if name in schema.get("required", ()):
            facts.append("required")
        facts += _facts(member) or _facts(items(member))
        label, about = one_line(prefix + name), one_line(", ".join(facts))
        yield f"{indent}{styled(label, BOLD)}  {styled(about, DIM)}"
        if description := member.get("description"):
            yield wrapped(one_line(str(description)), indent + "    ")
        inner, step = (items(member), "[].") if items(member) else (member, ".")
        if not is_upload(inner):
            yield from _argument_lines(inner, prefix + name + step, indent + "  ")


def _kind(schema: Schema) -> str:
    if is_upload(schema):
        return "file (@path)"
    kinds = [f"list of {_kind(items(schema))}" if t == "array" else t for t in types(schema)]
    return " or ".join(kinds) or "any"


def _facts(schema: Schema) -> list[str]:
    return [
        f"{'one of' if key == 'enum' else key} {json.dumps(schema[key], ensure_ascii=False)}"
        for key in _FACTS
        if key in schema
    ]
