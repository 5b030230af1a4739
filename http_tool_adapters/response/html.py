"""HTML answers as Markdown."""

from collections.abc import Callable

from http_tool_adapters.definition.media import is_page, media_type
from http_tool_adapters.response.answer import Answer


def is_html(answer: Answer) -> bool:
    media = media_type(answer.headers.get("content-type", ""))
    return not answer.is_json and is_page(media)


def to_markdown(html: str, check: Callable[[], object]) -> str | None:
    """None if the page cannot be converted, or once `check`, which is called often, raises."""
    # Imported late: its libraries are an extra, and slow to load.
    from http_tool_adapters.response.markdown import convert

    try:
        return convert(html, check)
    except Exception:  # odd markup makes those libraries raise errors of every kind
        return None
