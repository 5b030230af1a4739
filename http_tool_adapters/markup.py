"""Building blocks for notebook display. Text is escaped unless it is already `Html`.

Styles are inline, since notebook viewers strip style sheets, and take their colours from the
page or are translucent, so that light and dark themes both read well.
"""

from collections.abc import Iterable, Sequence
from html import escape

_LINE = "1px solid rgba(128,128,128,.35)"
_TINT = "rgba(128,128,128,.1)"
_MONO = "font-family:var(--jp-code-font-family,monospace);font-size:12px"
# Without these classes, Jupyter would typeset the text between two dollar signs as mathematics.
_NO_MATH = "tex2jax_ignore mathjax_ignore"


class Html(str):
    """Text that is already escaped."""


def _tag(name: str, style: str, *children: str, attributes: str = "") -> Html:
    inside = "".join(child if isinstance(child, Html) else escape(child) for child in children)
    attributes += f' style="{style}"' if style else ""
    return Html(f"<{name}{attributes}>{inside}</{name}>")


def plain(*children: str) -> Html:
    return _tag(
        "div", "line-height:1.5;font-size:13px", *children, attributes=f' class="{_NO_MATH}"'
    )


def card(*children: str) -> Html:
    return plain(_tag("div", f"border:{_LINE};border-radius:6px;padding:10px 14px", *children))


def heading(*children: str) -> Html:
    return _tag("div", "display:flex;flex-wrap:wrap;gap:4px 10px;align-items:baseline", *children)


def title(text: str) -> Html:
    return _tag("b", "font-size:15px", text)


def badge(text: str, good: bool) -> Html:
    colour = "rgba(46,160,67,.28)" if good else "rgba(240,110,50,.32)"
    return _tag("b", f"background:{colour};border-radius:4px;padding:1px 7px;font-size:12px", text)


def aside(text: str) -> Html:
    return _tag("span", "opacity:.75", text)


def paragraph(text: str) -> Html:
    return _tag("div", "margin:6px 0;white-space:pre-wrap", text) if text else Html()


def code(text: str) -> Html:
    return _tag(
        "code", f"{_MONO};background:none;color:inherit;padding:0;overflow-wrap:anywhere", text
    )


def block(text: str) -> Html:
    style = (
        f"{_MONO};background:{_TINT};color:inherit;margin:6px 0 0;padding:8px 10px;"
        "border-radius:4px;white-space:pre-wrap;overflow-wrap:anywhere;max-height:260px;"
        "word-break:normal;overflow:auto;line-height:1.45"
    )
    return _tag("pre", style, text)


def fold(summary: str, *children: str, is_open: bool = False) -> Html:
    label = _tag("summary", "cursor:pointer;display:list-item", summary)
    return _tag(
        "details",
        "flex:1 1 280px;min-width:0;margin-top:6px",
        label,
        *children,
        attributes=" open" if is_open else "",
    )


def columns(*children: str) -> Html:
    return _tag("div", "display:flex;flex-wrap:wrap;gap:0 16px", *children)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Html:
    """It scrolls within a fixed height, under a header that stays in view."""
    sticky = "text-align:left;position:sticky;top:0;background:var(--jp-layout-color0,Canvas)"
    head = _tag("thead", "", _tag("tr", "", *(_tag("th", sticky, name) for name in header)))
    body = (_tag("tr", "", *(_tag("td", "text-align:left", cell) for cell in row)) for row in rows)
    style = "border-collapse:collapse;width:100%;table-layout:auto;margin:0;color:inherit"
    return _tag(
        "div",
        "max-height:360px;overflow:auto;margin:6px 0",
        _tag("table", style, head, _tag("tbody", "", *body)),
    )
