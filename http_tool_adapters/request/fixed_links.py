"""Keeps fixed values in an address that the service chose, which may echo a caller's text."""

from urllib.parse import unquote, unquote_plus

import httpx

from http_tool_adapters.data.values import as_text
from http_tool_adapters.definition.wire_names import ReservedNames
from http_tool_adapters.request.plan import Plan
from http_tool_adapters.request.url import decoded, query_fields, with_query


def with_fixed_query(plan: Plan, url: httpx.URL) -> httpx.URL:
    if not plan.fixed_query:
        return url
    names = ReservedNames(unquote_plus(name) for name, _ in plan.fixed_query)
    fields = query_fields(url)
    rivals = [field for field in fields if names.field(unquote_plus(field[0])) is not None]
    if list(map(decoded, rivals)) == list(map(decoded, plan.fixed_query)):
        return url  # as it was written, since it may be signed
    dropped = set(rivals)
    return with_query(url, [field for field in fields if field not in dropped] + plan.fixed_query)


def swaps_a_segment(plan: Plan, url: httpx.URL) -> bool:
    """Whether the path is the configured one, but for segments that hold fixed values."""
    keys = plan.definition.fixed.values if plan.definition.fixed else ()
    fixed = {as_text(plan.values[key]).casefold() for key in keys}
    ours, theirs = _segments(plan.configured_url), _segments(url)
    differing = {own for own, other in zip(ours, theirs, strict=False) if own != other}
    return len(ours) == len(theirs) and bool(differing) and differing <= fixed


def _segments(url: httpx.URL) -> list[str]:
    path = url.raw_path.decode().partition("?")[0]
    return [unquote(segment).casefold() for segment in path.strip("/").split("/")]
