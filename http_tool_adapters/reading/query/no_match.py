"""Keeps a search in the wrong place from passing for no match."""

from typing import Any

from http_tool_adapters.data.values import Keys, clip, replace_at
from http_tool_adapters.reading.query.searching import best_match, passage
from http_tool_adapters.reading.shown import Note, Shown, View, listing
from http_tool_adapters.response.places import names_in, path_text


def with_near_miss(view: View, value: Any, keys: Keys, search: str) -> View:
    """The view of the rows at `keys`, which says where else the text is if none of them has it."""

    def show(room: int) -> Shown:
        shown = view(room)
        fact = "" if shown.total else _elsewhere(value, keys, search)
        return shown._replace(notes=(*shown.notes, Note(fact))) if fact else shown

    return show


def _elsewhere(value: Any, keys: Keys, search: str) -> str:
    name, text = best_match(replace_at(value, keys, []), search)
    if name:
        found = f"{clip(name, 60)} has: {passage(text, search, 80)}"
        return f"Only {path_text(keys)} was searched, but {found}"
    wanted = search.casefold()
    names = [n for n in names_in([value], "[0]") if wanted in n.rpartition(".")[2].casefold()]
    return f"Names are not searched, but there is {listing(names, 100)}" if names else ""
