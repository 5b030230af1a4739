"""Building blocks for notebook display. Text is escaped unless it is already `Html`.

Styles are inline, since notebook viewers strip style sheets, and take their colours from the
page or are translucent, so that light and dark themes both read well.
"""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import zip_longest

from pydantic_core import to_json

_LINE = "1px solid rgba(128,128,128,.35)"
_TINT = "rgba(128,128,128,.1)"
_MONO = "font-family:var(--jp-code-font-family,monospace);font-size:12px"
# Behind a transparent image, whose drawing may be black or white, whatever the theme.
BACKDROP = "#c8c8c8"
_CHEQUERS = (
    f"background-color:{BACKDROP};background-size:16px 16px;"
    f"background-image:repeating-conic-gradient({BACKDROP} 0 25%,#b8b8b8 0 50%)"
)
# Without these classes, Jupyter would typeset the text between two dollar signs as mathematics.
_NO_MATH = "tex2jax_ignore mathjax_ignore"
# A notebook file holds each line as a string of its own, indented.
_BYTES_PER_LINE = 12


class Html(str):
    """Text that is already escaped."""

    __slots__ = ()


def join(*children: str) -> Html:
    return Html("".join(c if isinstance(c, Html) else escape(c, quote=False) for c in children))


def _tag(name: str, style: str, *children: str, attributes: str = "") -> Html:
    attributes += f" style='{style}'" if style else ""
    return Html(f"<{name}{attributes}>{join(*children)}</{name}>")


def saved_size(text: str) -> int:
    """Count the bytes that a text adds to a notebook file."""
    return len(to_json(join(text))) + _BYTES_PER_LINE * text.count("\n")


def take_within(pieces: Iterable[Html], room: int) -> Iterator[Html]:
    """Yield the first pieces, up to `room` bytes of a notebook file."""
    for piece in pieces:
        room -= saved_size(piece)
        if room < 0:
            return
        yield piece


def cut_to_fit(text: str, room: int) -> str:
    """Return the start of a text, up to `room` bytes of a notebook file."""
    text = text[:room]
    while saved_size(text) > room:
        text = text[: len(text) * 4 // 5]
    return text


def count(number: int, unit: str) -> str:
    return f"{number:,} {unit}" if number == 1 else f"{number:,} {unit}s"


def byte_size(size: int) -> str:
    if size < 1000:
        return f"{size} B"
    return f"{size / 1e3:.1f} kB" if size < 999_950 else f"{size / 1e6:.1f} MB"


def plain(*children: str) -> Html:
    style = "line-height:1.5;font-size:13px;width:100%;min-width:0"
    return _tag("div", style, *children, attributes=f" class='{_NO_MATH}'")


def card(*children: str) -> Html:
    return plain(_tag("div", f"border:{_LINE};border-radius:6px;padding:10px 14px", *children))


def heading(*children: str) -> Html:
    style = "display:flex;flex-wrap:wrap;gap:4px 10px;align-items:baseline;overflow-wrap:anywhere"
    # The spaces part them where a viewer strips the gap.
    return _tag("div", style, *(join(child, " ") for child in children))


def title(text: str) -> Html:
    return _tag("b", "font-size:15px", text)


def strong(text: str) -> Html:
    return _tag("b", "", text)


def badge(text: str, good: bool) -> Html:
    colour = "rgba(46,160,67,.28)" if good else "rgba(240,110,50,.32)"
    style = f"background-color:{colour};border-radius:4px;padding:1px 7px;font-size:12px"
    return _tag("b", style, text)


def aside(text: str) -> Html:
    return _tag("span", "opacity:.75", text)


def paragraph(*children: str) -> Html:
    style = "margin:6px 0;white-space:pre-wrap;overflow-wrap:anywhere"
    return _tag("div", style, *children) if any(children) else Html()


def remark(text: str) -> Html:
    return paragraph(aside(text)) if text else Html()


def code(text: str) -> Html:
    return _tag("span", f"{_MONO};overflow-wrap:anywhere", text)


def path(text: str) -> Html:
    """Mark a path, which a click selects in a card and opens in a widget."""
    return _tag("b", "user-select:all", text, attributes=" data-path")


def block(*children: str) -> Html:
    style = (
        f"{_MONO};background-color:{_TINT};color:inherit;margin:6px 0 0;padding:8px 10px;"
        "border-radius:4px;white-space:pre-wrap;overflow-wrap:anywhere;max-height:260px;"
        "word-break:normal;overflow:auto;line-height:1.45"
    )
    # A parser drops a line break that directly follows <pre>.
    return _tag("pre", style, _tag("span", "", *children))


def image(media: str, encoded: str) -> Html:
    source = escape(f"data:{media};base64,{encoded}")
    style = f"max-width:100%;max-height:420px;margin:6px 0;{_CHEQUERS}"
    return Html(f"<img src='{source}' alt='The image in the answer' style='{style}'>")


def fold(summary: str, *children: str, is_open: bool = False) -> Html:
    style = "flex:1 1 280px;min-width:0;margin-top:6px"
    return _details(style, summary, join(*children), is_open)


def _details(style: str, summary: str, inside: Html, is_open: bool) -> Html:
    label = _tag("summary", "cursor:pointer;display:list-item", summary)
    return _tag("details", style, label, inside, attributes=" open" if is_open else "")


def columns(*children: str) -> Html:
    return _tag("div", "display:flex;flex-wrap:wrap;gap:0 16px", *children)


def tree(root: Html) -> Html:
    style = f"{_MONO};margin-top:6px;max-height:276px;overflow:auto;overflow-wrap:anywhere"
    return _tag("div", style, root)


def branch(label: Html, children: Iterable[Html], is_open: bool) -> Html:
    return _details("", label, _tag("div", "margin-left:14px", *children), is_open)


def leaf(*children: str) -> Html:
    return _tag("div", "margin-left:13px", *children)


def row(cells: Iterable[str]) -> Html:
    return _tag("tr", "", *(_tag("td", "text-align:left", cell) for cell in cells))


def table(header: Sequence[str], rows: Iterable[Html], widths: Sequence[str] = ()) -> Html:
    """Make a table that scrolls within a fixed height, under a header that stays in view.

    Given the `widths` of its first columns, it breaks words rather than grow wider than the page.
    """
    sticky = "text-align:left;position:sticky;top:0;background:var(--jp-layout-color0,Canvas)"
    names = (
        _tag("th", f"{sticky};box-sizing:border-box;width:{width}", name)
        for name, width in zip_longest(header, widths, fillvalue="auto")
    )
    head = _tag("thead", "", _tag("tr", "", *names))
    layout = "fixed;overflow-wrap:anywhere" if widths else "auto"
    style = f"border-collapse:collapse;width:100%;table-layout:{layout};margin:0;color:inherit"
    grid = _tag("table", style, head, _tag("tbody", "", *rows))
    return _tag("div", "max-height:360px;overflow:auto;margin:6px 0", grid)


def unbroken(text: str) -> Html:
    return _tag("span", "white-space:pre", text)


def wrapped(text: str) -> Html:
    """Let a long text in a cell take several lines of a readable width."""
    return _tag("div", "min-width:9em;overflow-wrap:anywhere", text)
