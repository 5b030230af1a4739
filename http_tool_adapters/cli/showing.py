"""`list` and `show`: tables in a terminal, and lines of tab-separated fields in a pipe."""

import json
import re
import sys
from argparse import Namespace
from collections.abc import Iterator

from http_tool_adapters import HttpTool, HttpToolkit
from http_tool_adapters.cli.arguments import schema_items, schema_members, schema_types
from http_tool_adapters.cli.messages import say
from http_tool_adapters.cli.source import find_tool
from http_tool_adapters.cli.terminal import (
    BOLD,
    DIM,
    is_terminal,
    one_line,
    print_json,
    shorten,
    style_text,
    width,
    wrap_text,
)
from http_tool_adapters.data.schema.json_schema import Schema
from http_tool_adapters.definition.schema.file_arguments import is_upload

_MATCHES = 10
_MIN_SUMMARY = 10
_FACTS = ("enum", "const", "default", "format", "minimum", "maximum", "pattern")


def show_tool(kit: HttpToolkit, options: Namespace) -> int:
    tool = find_tool(kit, options.tool)
    if options.json:
        whole = {"name": tool.name, "description": tool.description, "schema": tool.schema}
        print_json(json.dumps(whole, ensure_ascii=False, separators=(",", ":")))
        return 0
    print(style_text(tool.name, BOLD), "(read-only)" if tool.safe else "(may write)")
    print(tool.method, one_line(tool.url), end="\n\n")
    print(wrap_text(tool.description), end="\n\n")
    lines = list(_describe_arguments(tool.schema, "", "  "))
    print("Arguments:" if lines else "No arguments.", *lines, sep="\n")
    return 0


def _describe_arguments(schema: Schema, prefix: str, indent: str) -> Iterator[str]:
    for name, member in schema_members(schema).items():
        facts = [_describe_type(member)]
        if name in schema.get("required", ()):
            facts.append("required")
        facts += _list_facts(member) or _list_facts(schema_items(member))
        label, about = one_line(prefix + name), one_line(", ".join(facts))
        yield f"{indent}{style_text(label, BOLD)}  {style_text(about, DIM)}"
        if description := member.get("description"):
            yield wrap_text(one_line(str(description)), indent + "    ")
        inner, step = (schema_items(member), "[].") if schema_items(member) else (member, ".")
        if not is_upload(inner):
            yield from _describe_arguments(inner, prefix + name + step, indent + "  ")


def _describe_type(schema: Schema) -> str:
    if is_upload(schema):
        return "file (@path)"
    kinds = [
        f"list of {_describe_type(schema_items(schema))}" if t == "array" else t
        for t in schema_types(schema)
    ]
    return " or ".join(kinds) or "any"


def _list_facts(schema: Schema) -> list[str]:
    return [
        f"{'one of' if key == 'enum' else key} {json.dumps(schema[key], ensure_ascii=False)}"
        for key in _FACTS
        if key in schema
    ]


def list_tools(kit: HttpToolkit, options: Namespace) -> int:
    tools = kit.search(" ".join(options.query), _MATCHES) if options.query else list(kit)
    if not tools:
        say(f"no tool matches; try other words, or leave them out to list all {len(kit)}")
    elif is_terminal(sys.stdout):
        _print_table(tools)
    else:
        for tool in tools:
            print(tool.name, tool.method, one_line(tool.url), _summarise(tool), sep="\t")
    return 0


def _print_table(tools: list[HttpTool]) -> None:
    """Prints a line for each tool. A name is never cut, since it is what one types next."""
    names = min(max(len(tool.name) for tool in tools), width() * 2 // 5)
    methods = max(len(tool.method) for tool in tools)
    for tool in tools:
        name, method = tool.name.ljust(names), tool.method.ljust(methods)
        room = max(width() - len(name) - len(method) - 4, _MIN_SUMMARY)
        summary = shorten(_summarise(tool), room)
        print(style_text(name, BOLD), style_text(method, DIM), summary, sep="  ")


def _summarise(tool: HttpTool) -> str:
    return one_line(re.split(r"\n|(?<=[a-z]{2}\.) (?=[A-Z])", tool.description.strip())[0])
