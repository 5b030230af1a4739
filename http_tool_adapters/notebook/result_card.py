"""How a result looks in a notebook. It needs no kernel, and stays small whatever the body."""

import httpx

from http_tool_adapters.data.values import clip, value_at
from http_tool_adapters.notebook import markup
from http_tool_adapters.notebook.body_outline import Place, find_places, render_outline
from http_tool_adapters.notebook.excerpts import has_rows, render_table, render_text
from http_tool_adapters.notebook.images import render_image
from http_tool_adapters.notebook.pasted_options import render_options, takes_options
from http_tool_adapters.response.main_list import find_main_list
from http_tool_adapters.response.places import path_text
from http_tool_adapters.response.result import HttpResult, readable_body

_REST = ".explore() pages through all of it, and .body holds it."
_MAX_FIELDS_TO_PASTE = 30


def render_result(result: HttpResult) -> str:
    body, places = readable_body(result), places_of(result)
    image = render_image(result, is_saved=True)
    if isinstance(result.body, str):
        size = markup.count(len(body), "character")
    else:
        size = markup.byte_size(places[0].size) if places else ""
    whole = markup.fold(f"Body ({size})", render_text(body, _REST)) if size and not image else ""
    main = main_place(places)
    return markup.card(
        overview(result, places, image),
        _table_fold(main) if main else "",
        _options_fold(result, main or places[0]) if places and takes_options(result) else "",
        whole,
    )


def places_of(result: HttpResult) -> list[Place]:
    return find_places([readable_body(result)]) if isinstance(result.body, dict | list) else []


def main_place(places: list[Place]) -> Place | None:
    """Return the place of the body's main list, if that makes a table."""
    body = places[0].values[0] if places else None
    keys = find_main_list(body)
    rows = None if keys is None else value_at(body, keys)
    return next((p for p in places if p.values[0] is rows), None) if has_rows(rows) else None


def overview(result: HttpResult, places: list[Place], image: markup.Html) -> markup.Html:
    """The status, and the outline or the image beside what the model reads."""
    for_model = result.for_model()
    status = f"{result.status} {httpx.codes.get_reason_phrase(result.status)}"
    return markup.join(
        markup.heading(
            markup.badge(status, good=result.ok),
            markup.code(clip(result.url, 500)),
            markup.aside(f"{result.elapsed * 1000:.0f} ms" if result.elapsed else ""),
        ),
        markup.paragraph(clip(result.note or "", 2000)),
        markup.columns(
            markup.fold("Outline", render_outline(places), is_open=True) if places else "",
            markup.fold("Image", image, is_open=True) if image else "",
            markup.fold(
                f"What the model reads ({markup.count(len(for_model), 'character')})",
                render_text(for_model, ".for_model() gives all of it."),
                is_open=True,
            ),
        ),
    )


def _table_fold(place: Place) -> markup.Html:
    [items] = place.values
    table, shown = render_table(items, 0)
    cut = f"The first {shown:,} rows. {_REST}" if shown < len(items) else ""
    label = f"Table of {place.path} ({markup.count(len(items), 'row')})"
    return markup.fold(label, table, markup.aside(cut), is_open=True)


def _options_fold(result: HttpResult, place: Place) -> markup.Html:
    holder = place.inner[0] if place.inner and place.inner[0].key is None else place
    fields = [path_text([inner.key]) for inner in holder.inner if inner.key]
    options = render_options(result, place.path, fields[:_MAX_FIELDS_TO_PASTE])
    advice = "Take out the fields that the model does not need. Any path of the outline works too."
    if len(fields) > _MAX_FIELDS_TO_PASTE:
        advice = f"These are the first {_MAX_FIELDS_TO_PASTE} fields. {advice}"
    return options and markup.fold("Options to paste", options, markup.aside(advice))
