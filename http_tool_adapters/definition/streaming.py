"""The `stream` option."""

from collections.abc import Mapping

from http_tool_adapters.errors import DefinitionError

# A parsed event takes many times its bytes, so max_response_bytes alone would bound too little.
DEFAULT_MAX_EVENTS = 10_000


def parse_max_events(given: Mapping[str, int] | bool, has_pages: bool) -> int | None:
    """None if answers are not read as streams."""
    if given is False:
        return None
    if has_pages:
        raise DefinitionError("cannot be combined with paginate")
    return DEFAULT_MAX_EVENTS if given is True else given.get("max_events", DEFAULT_MAX_EVENTS)
