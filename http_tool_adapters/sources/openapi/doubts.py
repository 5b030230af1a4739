"""Warnings about an import that worked, but hardly as the developer meant it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from http_tool_adapters.data.names import has_foreign_letters
from http_tool_adapters.definition.options import did_you_mean
from http_tool_adapters.definition.schema.parameters import paging_arguments
from http_tool_adapters.sources.openapi.choice import Choice
from http_tool_adapters.sources.openapi.operations import Operation
from http_tool_adapters.sources.openapi.spec import SIGN_IN, Spec

_MAX_EXAMPLES = 3


def about_choice(
    spec: Spec, choice: Choice, operations: Mapping[str, Operation], any_chosen: bool
) -> Iterator[str]:
    labels = [label for name, each in operations.items() for label in (name, *each.labels)]
    if not operations:
        remedy = f"; if it shows them only after signing in, {SIGN_IN}" if spec.origin else ""
        yield f"the spec has no operations under paths, so there are no tools{remedy}"
    elif idle := choice.idle_globs(labels):
        yield f'no operation matches {idle}; a glob is for an ID, a tag or "METHOD /path"'
    elif not any_chosen:
        yield "include, exclude and read_only leave no operation"


def about_names(ids: Mapping[str, str]) -> Iterator[str]:
    """`ids` holds each tool's operation ID, by the tool's name."""
    if lost := [f"{ids[name]!r} is {name}" for name in ids if has_foreign_letters(ids[name])]:
        yield (
            f"a tool's name can hold only Latin letters, so {_some(lost)}; "
            "give better names with tool.replace(name=)"
        )


def about_credentials(unused: Sequence[str]) -> Iterator[str]:
    if unused:
        yield f"credentials: no operation asks for {_some(unused)}; to send it anyway, pass auth="


def about_authorization(names: Sequence[str]) -> Iterator[str]:
    if names:
        yield (
            f"an Authorization header is required by {_some(names)}, "
            "and a model cannot give one; pass auth="
        )


def about_arguments(options: Mapping[str, Any], known: Collection[str]) -> Iterator[str]:
    named = {"parameters": options.get("parameters", ()), "paginate": paging_arguments(options)}
    for option, names in named.items():
        for name in (name for name in names if name not in known):
            yield f"{option}: no operation has the argument {name}{did_you_mean(name, known)}"


def _some(items: Sequence[str]) -> str:
    more = f" and {len(items) - _MAX_EXAMPLES} more" if items[_MAX_EXAMPLES:] else ""
    return ", ".join(items[:_MAX_EXAMPLES]) + more
