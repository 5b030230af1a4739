"""Renders a tool's card."""

import json
from collections.abc import Iterator
from itertools import chain
from operator import attrgetter

from http_tool_adapters.agent.agent_tool import AgentTool
from http_tool_adapters.data.values import as_text, clip
from http_tool_adapters.definition.model import Definition
from http_tool_adapters.definition.schema.signature import Signature
from http_tool_adapters.definition.templates.credentials import mask_literals
from http_tool_adapters.notebook import markup
from http_tool_adapters.notebook.members import Member

_MAX_TEXT = 5000
_ROOM = 150_000


def definition_of(tool: AgentTool) -> Definition | None:
    """Return a tool's definition, or None if it is not an endpoint."""
    return getattr(tool, "_definition", None)


def method_of(tool: AgentTool) -> str:
    """Return a tool's method, unless it has none or takes it as an argument."""
    method = getattr(tool, "method", "")
    return "" if "${" in method else method


def arguments_of(tool: AgentTool) -> list[Member]:
    """Return the arguments as declared, since a strict or portable `schema` says less."""
    signature: Signature = attrgetter("signature")(definition_of(tool) or tool)
    return [Member(p.name, p.schema, p.required) for p in signature.parameters.values()]


def render_tool(tool: AgentTool) -> str:
    definition = definition_of(tool)
    template = definition and markup.block(_write_template(definition))
    return markup.card(
        render_heading(tool),
        _render_arguments(arguments_of(tool)),
        markup.fold("Request template", template, is_open=True) if template else "",
    )


def render_heading(tool: AgentTool) -> markup.Html:
    label = method_of(tool) if tool.safe else f"{method_of(tool)} · write".lstrip(" ·")
    return markup.join(
        markup.heading(
            markup.title(tool.name),
            markup.badge(label, good=tool.safe) if label else "",
            markup.aside(clip(", ".join(tool.tags), 200)),
        ),
        markup.paragraph(clip(tool.description, _MAX_TEXT)),
    )


def _render_arguments(arguments: list[Member]) -> markup.Html:
    if not arguments:
        return markup.aside("No arguments")
    pending = (row for argument in arguments for row in _rows(argument, argument.name))
    # The mark after the last row is reached only if they all fit.
    rows = list(markup.take_within(chain(pending, [markup.Html()]), _ROOM))
    is_cut = rows[-1:] != [""]
    return markup.join(
        markup.table(("Name", "Type", "Use", "About"), rows, ("27%", "21%", "5.2em")),
        markup.aside("Cut here; .schema has the rest.") if is_cut else "",
    )


def _rows(member: Member, name: str) -> Iterator[markup.Html]:
    about = " ".join([member.description, *member.choices_in_words, *member.limits]).strip()
    use = "required" if member.required else "optional"
    yield markup.row((markup.strong(name), member.type_name, use, about))
    yield from _inner_rows(member, name)


def _inner_rows(member: Member, name: str) -> Iterator[markup.Html]:
    for inner in member.members:
        yield from _rows(inner, f"{name}.{inner.name}")
    if member.item:
        yield from _inner_rows(member.item, f"{name}[]")
    for number, branch in enumerate(member.filled.branches, 1):
        yield from _inner_rows(branch, f"{name} (form {number})")


def _write_template(definition: Definition) -> str:
    options = mask_literals(dict(definition.redacted_options), definition.literals)
    lines = [f"  ?{name}={as_text(value)}" for name, value in options.get("query", {}).items()]
    lines += [f"{name}: {as_text(value)}" for name, value in options.get("headers", {}).items()]
    if auth := options.get("auth"):
        fields = auth if isinstance(auth, dict) else {"type": type(auth).__name__}
        lines.append(
            "auth: "
            + ", ".join(f"{key} {as_text(value)}" for key, value in fields.items() if value)
        )
    if fixed := options.get("fixed"):
        lines.append(f"fixed: {', '.join(fixed)}")
    body = options.get("body", "")
    text = body if isinstance(body, str) else json.dumps(body, indent=2, ensure_ascii=False)
    return write_message(f"{definition.method} {options['url']}", lines, text)


def write_message(start: str, headers: list[str], body: str) -> str:
    return clip("\n".join([start, *headers, "", body]).rstrip(), _MAX_TEXT)
