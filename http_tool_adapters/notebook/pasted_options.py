"""The options that keep one place of a result, written to be pasted into a tool."""

import re
from collections.abc import Sequence

from http_tool_adapters.data.placeholders import PLACEHOLDER
from http_tool_adapters.data.values import dump
from http_tool_adapters.notebook import markup
from http_tool_adapters.notebook.body_outline import extend_path
from http_tool_adapters.response.result import HttpResult


def takes_options(result: HttpResult) -> bool:
    """Whether it is an endpoint's success. The tools of an agent give views of their own."""
    return result.ok and type(result) is HttpResult and bool(result.url)


def render_options(result: HttpResult, path: str, fields: Sequence[str]) -> markup.Html:
    # Once pasted, a name of the service's such as ${env:KEY} would be a placeholder.
    if re.search(PLACEHOLDER, path):
        return markup.paragraph(markup.aside("Options cannot hold a name that is like ${this}."))
    fields = [field for field in fields if not re.search(PLACEHOLDER, field)]
    whole_path = _from_whole_body(result, path)
    if whole_path is None:
        advice = "This body is a list of matches. For options, start the path with $[*]."
        return markup.paragraph(markup.aside(advice))
    options = [] if whole_path == "$" else [f"response_path={dump(whole_path)}"]
    if fields:
        options.append(f"response_fields=[{', '.join(map(dump, fields))}]")
    return markup.block(", ".join(options)) if options else markup.Html()


def _from_whole_body(result: HttpResult, path: str) -> str | None:
    """A pasted path takes the place of the tool's own, so it must lead through that one."""
    for earlier in reversed(result._view.picked_by):
        steps = path.removeprefix("$") if path.startswith(("$", "[")) else f".{path}"
        if steps and earlier.is_list_of_matches:
            if not steps.startswith("[*]"):
                return None
            steps = steps.removeprefix("[*]")
        path = extend_path(earlier.source.strip(), steps)
    return path
