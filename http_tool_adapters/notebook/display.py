"""How a tool and a toolkit look in a notebook."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import httpx

from http_tool_adapters import markup
from http_tool_adapters.adapters.agent_tool import AgentTool
from http_tool_adapters.definition.model import SAFE_METHODS, Definition
from http_tool_adapters.definition.schema.json_schema import branches_of, types_of
from http_tool_adapters.definition.templates.credentials import masked
from http_tool_adapters.definition.values import as_text, clip, dump

_MAX_ROWS = 2000
_ROWS_IN_VIEW = 12
_MAX_TEXT = 5000


def tool_html(definition: Definition) -> str:
    rows = [
        (
            markup.code(p.name),
            type_name(p.schema),
            "required" if p.required else "optional",
            _about(p.schema),
        )
        for p in definition.signature.parameters.values()
    ]
    return markup.card(
        markup.heading(markup.title(definition.name), _method_badge(str(definition.method))),
        markup.paragraph(definition.description),
        markup.table(("Argument", "Type", "Use", "Description"), rows)
        if rows
        else markup.aside("No arguments"),
        markup.fold("Request template", markup.block(_template_text(definition)), is_open=True),
    )


def toolkit_html(tools: Sequence[AgentTool], skipped: Mapping[str, str]) -> str:
    rows = [
        (
            markup.code(tool.name),
            getattr(tool, "method", ""),
            clip(tool.description.partition("\n")[0], 120),
        )
        for tool in tools[:_MAX_ROWS]
    ]
    hints = [f"the first {len(rows):,} are listed"] if len(tools) > len(rows) else []
    if len(tools) > _ROWS_IN_VIEW:
        hints.append("find one with .search(query)")
    reasons = markup.table(("Name", "Reason"), list(skipped.items())[:_MAX_ROWS])
    return markup.card(
        markup.heading(
            markup.title(f"{len(tools):,} tool{'s' * (len(tools) != 1)}"),
            markup.aside("; ".join(hints)),
        ),
        markup.table(("Name", "Method", "Description"), rows),
        markup.fold(f"{len(skipped):,} skipped", reasons) if skipped else "",
    )


def request_text(request: httpx.Request) -> str:
    headers = [f"{name.decode()}: {value.decode()}" for name, value in request.headers.raw]
    return _message(
        f"{request.method} {request.url}", headers, request.content.decode(errors="replace")
    )


def _template_text(definition: Definition) -> str:
    options = masked(dict(definition.redacted_options), definition.literals)
    lines = [f"  ?{name}={as_text(value)}" for name, value in options.get("query", {}).items()]
    lines += [f"{name}: {as_text(value)}" for name, value in options.get("headers", {}).items()]
    if auth := options.get("auth"):
        fields = auth if isinstance(auth, dict) else {"type": type(auth).__name__}
        lines.append(
            "auth: "
            + ", ".join(f"{key} {as_text(value)}" for key, value in fields.items() if value)
        )
    body = options.get("body", "")
    text = body if isinstance(body, str) else json.dumps(body, indent=2, ensure_ascii=False)
    return _message(f"{definition.method} {options['url']}", lines, text)


def _message(start: str, headers: list[str], body: str) -> str:
    return clip("\n".join([start, *headers, "", body]).rstrip(), _MAX_TEXT)


def _method_badge(method: str) -> markup.Html:
    return markup.badge(method, good=method in SAFE_METHODS)


def type_name(schema: Any) -> str:
    names = (
        types_of(schema) or [type_name(branch) for branch in branches_of(schema)]
        if isinstance(schema, dict)
        else []
    )
    return " or ".join(dict.fromkeys(names)) or "any"


def _about(schema: Mapping[str, Any]) -> str:
    facts = [str(schema.get("description", ""))]
    if "enum" in schema:
        facts.append(f"One of {clip(', '.join(map(as_text, schema['enum'])), 300)}.")
    if "default" in schema:
        facts.append(f"Default: {dump(schema['default'])}.")
    return " ".join(facts).strip()
