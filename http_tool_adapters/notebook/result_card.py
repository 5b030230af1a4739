"""Renders a result's card. It needs no kernel, and stays small whatever the body."""

import httpx

from http_tool_adapters.data.values import clip
from http_tool_adapters.notebook import markup
from http_tool_adapters.notebook.body_outline import render_outline
from http_tool_adapters.notebook.content import Content, read_content
from http_tool_adapters.notebook.excerpts import render_table, render_text
from http_tool_adapters.notebook.images import render_image
from http_tool_adapters.notebook.pasted_options import list_fields, render_options, takes_options
from http_tool_adapters.response.main_list import is_map
from http_tool_adapters.response.result import HttpResult

_REST = ".explore() pages through all of it, and .body holds it."
_MAX_FIELDS_TO_PASTE = 30
# In characters. Parsing more XML or CSV than this would hold up the display for seconds.
_MAX_PARSED = 2_000_000


def render_result(result: HttpResult) -> str:
    is_too_long = isinstance(result.body, str | bytes) and len(result.body) > _MAX_PARSED
    content = read_content(result, may_parse=not is_too_long)
    is_data = isinstance(result.body, dict | list)
    return markup.card(
        render_overview(content, render_image(result, is_saved=True), shows_text=True),
        _render_rows(content),
        markup.remark(".explore() shows its rows." * bool(is_too_long and result._view.format)),
        _render_options(content) if takes_options(content) else "",
        markup.fold("Body (as JSON)", render_text(content.data, _REST)) if is_data else "",
    )


def render_status(result: HttpResult) -> markup.Html:
    status = f"{result.status} {httpx.codes.get_reason_phrase(result.status)}"
    return markup.join(
        markup.heading(
            markup.badge(f"{status} · failed" if result._failed else status, good=result.ok),
            markup.code(clip(result.url, 500)),
            markup.aside(f"{result.elapsed * 1000:.0f} ms" if result.elapsed else ""),
        ),
        markup.paragraph(clip(result.note or "", 2000)),
    )


def render_overview(content: Content, image: markup.Html, shows_text: bool) -> markup.Html:
    """Render the status, then the text, outline or image, and what the model reads."""
    result, body, parts = content.result, content.result.body, []
    is_text = isinstance(body, str) and body != "" and not image
    if is_text and shows_text:
        label = f"Body ({markup.count(len(body), 'character')})"
        parts.append(markup.fold(label, render_text(body, _REST), is_open=True))
    if content.has_structure:
        parts.append(markup.fold("Outline", render_outline(content.data), is_open=True))
    if image:
        parts.append(markup.fold("Image", image, is_open=True))
    text = result.for_model()
    for_model = markup.fold(
        f"What the model reads ({markup.count(len(text), 'character')})",
        render_text(text, ".for_model() gives all of it."),
        is_open=not is_text,  # a text is escaped there, and hard to read
    )
    notes = [note for note in content.notes if note not in (result.note or "")]
    return markup.join(
        render_status(result),
        markup.paragraph(clip("; ".join(notes), 2000)),
        markup.columns(*parts, "" if is_text else for_model),
        for_model if is_text else "",
    )


def _render_rows(content: Content) -> str:
    if not (rows := content.find_rows(content.main)):
        return ""
    table, shown = render_table(rows, 0)
    cut = f"The first {shown:,} rows. {_REST}" if shown < len(rows) else ""
    label = f"Table of {clip(content.main_path, 200)} ({markup.count(len(rows), 'row')})"
    return markup.fold(label, table, markup.aside(cut), is_open=True)


def _render_options(content: Content) -> str:
    has_rows = bool(content.find_rows(content.main))
    path, value = (content.main_path, content.main) if has_rows else ("$", content.data)
    fields = [] if is_map(value) else list_fields([value], max_depth=1)
    fields = [field for field in fields if len(field) <= 100]
    options = render_options(content, path, value, fields[:_MAX_FIELDS_TO_PASTE])
    advice = "Take out the fields that the model does not need. .explore() offers any other path."
    if len(fields) > _MAX_FIELDS_TO_PASTE:
        advice = f"These are the first {_MAX_FIELDS_TO_PASTE} fields. {advice}"
    return options and markup.fold("Options to paste", options, markup.aside(advice))
