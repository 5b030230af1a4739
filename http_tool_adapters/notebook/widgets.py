"""The widget of `explore()`, which answers the requests of the scripts in `browser/`.

Nothing typed and no result is widget state, so none of it is saved with the notebook.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from importlib.resources import files
from typing import Any, NamedTuple
from uuid import uuid4

import anywidget
import traitlets
from IPython.display import display

from http_tool_adapters.agent.agent_tool import AgentTool
from http_tool_adapters.data.values import clip
from http_tool_adapters.notebook import markup
from http_tool_adapters.notebook.calls import Pages, call
from http_tool_adapters.notebook.content import Content, read_content
from http_tool_adapters.notebook.form import Form
from http_tool_adapters.notebook.result_browser import Reply, open_result, pick_fields, read_page
from http_tool_adapters.notebook.result_card import render_status
from http_tool_adapters.notebook.tool_card import render_tool
from http_tool_adapters.notebook.tool_list import Search, ToolList, render_toolkit
from http_tool_adapters.response.result import HttpResult

# A widget is one module with no address, so it cannot import: the scripts are joined in order.
_SCRIPTS = (
    "dom", "keyboard", "kernel", "controls", "fields", "options", "result", "form", "tool_list",
    "main",
)  # fmt: skip
_BROWSER = files(__package__) / "browser"
_RUN_THE_CELL = "Run this cell to explore it live."
# Hides the output after a card, with its "Loading widget...", until a live widget is in it.
_HIDE_DEAD_WIDGET = (
    ".jp-OutputArea-child:has(.hta-card) + .jp-OutputArea-child:not(:has(.hta)) {display:none}"
)
_MAY_HAVE_ARRIVED = " The write may have arrived; check before you send it again."


class _Shown(NamedTuple):
    """A form's latest result. `id` tells it from an earlier one that another view still shows."""

    id: str
    content: Content
    pages: Pages | None = None


class Explorer(anywidget.AnyWidget):
    """A form, a toolkit's list or a result. `result` is the latest one that it showed."""

    _esm = "\n".join((_BROWSER / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    _css = (_BROWSER / "style.css").read_text("utf-8")
    _opening = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        opening: Reply,
        card: Callable[[], str],
        forms: Sequence[Form] = (),
        tools: ToolList | None = None,
        result: HttpResult | None = None,
    ) -> None:
        own_id, layout = uuid4().hex, {"width": "100%", "min_width": "0"}
        super().__init__(model_id=own_id, _opening=opening | {"id": own_id}, layout=layout)
        self.result, self._card, self._tools = result, card, tools
        self._forms = {form.tool.name: form for form in forms}
        self._shown = {"": _Shown("", read_content(result))} if result else {}  # by form
        self.on_msg(self._answer)

    def __repr__(self) -> str:
        return "<Explorer: needs a running kernel>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """Add a card, for viewers that have no kernel."""
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return data | {"text/html": _render_stand_in(self.model_id, self._card())}, metadata

    def _ipython_display_(self) -> None:
        """Display the card and the widget as two outputs, of which the page shows one.

        Of both in one output, JupyterLab would show the widget even when that is only an error.
        """
        data, metadata = self._repr_mimebundle_()
        display({"text/html": data.pop("text/html"), "text/plain": repr(self)}, raw=True)
        display(data | {"text/plain": ""}, metadata=metadata, raw=True)

    def _answer(self, _: object, request: dict[str, Any], buffers: Sequence[memoryview]) -> None:
        ask, given, chosen = request["ask"], request["with"], list(map(bytes, buffers))
        try:
            if ask == "send":
                reply = self._send_form(request["id"], given["name"], given["entries"], chosen)
            elif ask == "preview":
                reply = self._forms[given["name"]].preview(given["entries"], chosen)
            else:
                reply = self._look_up(ask, given)
        except (Exception, KeyboardInterrupt) as error:  # Jupyter would hide it in its log
            reply = {"error": f"{type(error).__name__}: {error}".removesuffix(": ")}
        self.send({"id": request["id"], "reply": reply})

    def _send_form(self, request_id: str, name: str, entries: Any, chosen: list[bytes]) -> Reply:
        form = self._forms[name]
        try:
            self.send({"id": request_id, "started": True})
            content, pages = call(form.tool, form.read_arguments(entries, chosen), form.context)
        except KeyboardInterrupt:
            advice = "" if form.tool.safe else _MAY_HAVE_ARRIVED
            return _report_failure("Stopped", f"The kernel was interrupted.{advice}")
        except Exception as error:
            return _report_failure(type(error).__name__, str(error))
        return self._show(name, _Shown(request_id, content, pages))

    def _show(self, name: str, shown: _Shown) -> Reply:
        self._shown[name], self.result = shown, shown.content.result
        start = markup.block(clip(self.result.for_model(), 300))
        return open_result(shown.content) | {
            "source": {"name": name, "resultId": shown.id},
            "brief": markup.plain(render_status(self.result), start),
            "pages": shown.pages and shown.pages.describe(),
        }

    def _look_up(self, ask: str, given: dict[str, Any]) -> Reply:
        if ask == "find" and self._tools:
            return self._tools.find(**given)
        name = given.get("name", "")
        if ask == "form":
            return self._forms[name].describe()
        if ask == "type":
            return self._forms[name].describe_type(given["type"])
        shown = self._shown[name]
        if given.get("resultId", "") != shown.id:
            return {"error": "Another view of this form has a newer result; send again."}
        if ask == "page":
            return read_page(shown.content, given["path"], given["start"])
        if ask == "options":
            return pick_fields(shown.content, given["path"], given["fields"])
        if ask == "readOn" and shown.pages:
            shown = _Shown(shown.id, *shown.pages.read_on(given["toTheEnd"]))
        return self._show(name, shown)


def _render_stand_in(widget_id: str, card: str) -> str:
    """Render the card that stands for a widget. Once that is live, it hides the card."""
    inside = f"<style>{_HIDE_DEAD_WIDGET}</style>{card}{markup.plain(markup.remark(_RUN_THE_CELL))}"
    return f"<div class='hta-card hta-card-{widget_id}' style='width:100%'>{inside}</div>"


def _report_failure(label: str, message: str) -> Reply:
    return {"html": markup.plain(markup.badge(label, good=False), markup.paragraph(message))}


def explore_tool(tool: AgentTool, context: Any) -> Explorer:
    form = Form(tool, context)
    return Explorer({"form": form.describe()}, lambda: render_tool(tool), [form])


def explore_toolkit(tools: Sequence[AgentTool], search: Search, context: Any) -> Explorer:
    # Filters and further rows repeat the search, which may ask an embedding model.
    listed, forms = ToolList(tools, lru_cache(1)(search)), [Form(tool, context) for tool in tools]
    opening = {"tools": listed.describe()}
    return Explorer(opening, lambda: render_toolkit(tools, {}, room=100_000), forms, listed)


def explore_result(result: HttpResult) -> Explorer:
    return Explorer({}, result._repr_html_, result=result)
