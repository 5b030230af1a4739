"""The `search` argument: plain text, in any letter case, in values but not in their names."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from typing import Any

from pydantic_core import SchemaValidator, core_schema

from http_tool_adapters.data.conventions import is_link
from http_tool_adapters.data.values import Keys, clip, dump, listing, replace_at
from http_tool_adapters.effects import CheckTime
from http_tool_adapters.response.places import names_in, path_text

_LITERAL = re.compile(r"[-+.\d][-+.\de]*|true|false")
_LONG_TEXT = 150


def search_rows(rows: Iterable[Any], search: str, check_time: CheckTime) -> list[Any]:
    """The rows that hold the text. It is one flat loop, since it may visit a million values."""
    wanted = search.casefold()
    literal = bool(_LITERAL.fullmatch(wanted))
    is_in_ascii = _ascii_search(wanted)
    found = []
    for number, row in enumerate(rows):
        if not number & 1023 and check_time:
            check_time()
        pending = [row]
        for value in pending:
            kind = type(value)
            if kind is str:
                is_long_ascii = len(value) > _LONG_TEXT and value.isascii()
                if is_in_ascii(value) if is_long_ascii else wanted in value.casefold():
                    break
            elif kind is dict:
                pending += value.values()
            elif kind is list:
                pending += value
            elif literal and wanted in (str(value) if kind is int else dump(value)):
                break
        else:
            continue
        found.append(row)
    return found


def _ascii_search(wanted: str) -> Callable[[str], bool]:
    """Pydantic's engine reads a long text many times as fast as its case can be folded."""
    pattern = "(?i)" + "".join(f"\\x{{{ord(character):x}}}" for character in wanted)
    return SchemaValidator(core_schema.str_schema(pattern=pattern)).isinstance_python


def best_match(row: Any, search: str) -> tuple[str, str]:
    """The dotted name and the text of the shallowest match. A link is the last resort."""
    wanted = search.casefold()
    literal = _LITERAL.fullmatch(wanted)
    links = []
    pending = [("", row)]
    for name, value in pending:
        if isinstance(value, dict):
            pending += [(f"{name}.{key}" if name else key, item) for key, item in value.items()]
        elif isinstance(value, list):
            pending += [(name, item) for item in value]
        elif isinstance(value, str) or literal:
            text = value if isinstance(value, str) else dump(value)
            if wanted in text.casefold():
                if not is_link("", text):
                    return name, text
                links.append((name, text))
    return links[0] if links else ("", "")


def offset(text: str, search: str) -> int:
    """Where the first match starts."""
    folded = text.casefold()
    index = max(folded.find(search.casefold()), 0)
    if len(folded) == len(text):
        return index
    # Some letters fold to two, as ß does.
    return bisect_right(range(index + 1), index, key=lambda n: len(text[:n].casefold())) - 1


def passage(text: str, search: str, width: int) -> str:
    """About `width` characters around the first match."""
    width = max(width, min(len(search), 100) + 10)
    if len(text) <= width:
        return text
    start = offset(text, search) - max(width - len(search), 0) // 3
    start = max(min(start, len(text) - width), 0)
    before, after = "…" if start else "", "…" if start + width < len(text) else ""
    return before + text[start : start + width] + after


def find_elsewhere(value: Any, keys: Keys, search: str) -> str:
    """Says where the text is, if it is beside the rows at `keys` or in a name."""
    name, text = best_match(replace_at(value, keys, []), search)
    if name:
        found = f"{clip(name, 60)} has: {passage(text, search, 80)}"
        return f"Only {path_text(keys)} was searched, but {found}"
    wanted = search.casefold()
    names = [n for n in names_in([value], "[0]") if wanted in n.rpartition(".")[2].casefold()]
    return f"Names are not searched, but there is {listing(names, 100)}" if names else ""
