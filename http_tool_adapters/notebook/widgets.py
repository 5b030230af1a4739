"""The widgets of `explore()`: they answer the requests of the scripts in `browser/`.

Nothing typed and no result is widget state, so none of it is saved with the notebook.
"""

from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import Any

import anywidget
import traitlets

from http_tool_adapters.agent.agent_tool import AgentTool
from http_tool_adapters.notebook import result_browser
from http_tool_adapters.notebook.form import Form, render_failure
from http_tool_adapters.notebook.pasted_options import render_options
from http_tool_adapters.notebook.result_browser import Reply
from http_tool_adapters.notebook.tool_card import render_tool
from http_tool_adapters.notebook.tool_list import Search, ToolList, render_toolkit
from http_tool_adapters.response.result import HttpResult

# A widget is one module with no address, so it cannot import: the scripts are joined in order.
_SCRIPTS = ("dom", "kernel", "fields", "result", "form", "tool_list", "main")
_BROWSER = files(__package__) / "browser"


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
        catalogue: ToolList | None = None,
        result: HttpResult | None = None,
    ) -> None:
        super().__init__(_opening=opening, layout={"width": "100%", "min_width": "0"})
        self.result, self._result_id = result, ""
        self._card, self._catalogue = card, catalogue
        self._forms = {form.tool.name: form for form in forms}
        self.on_msg(self._answer)

    def __repr__(self) -> str:
        return "<Explorer: needs a running kernel>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """With a card, for viewers that have no kernel."""
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return data | {"text/html": self._card()}, metadata

    def _answer(self, _: object, request: dict[str, Any], buffers: Sequence[memoryview]) -> None:
        try:
            if request["ask"] == "send":
                reply = self._send_form(request, [bytes(buffer) for buffer in buffers])
            else:
                reply = self._look_up(request["ask"], request["with"])
        except (Exception, KeyboardInterrupt) as error:  # Jupyter would hide it in its log
            reply = {"error": f"{type(error).__name__}: {error}"}
        self.send({"id": request["id"], "reply": reply})

    def _send_form(self, request: dict[str, Any], contents: list[bytes]) -> Reply:
        form = self._forms[request["with"]["name"]]
        try:
            self.send({"id": request["id"], "started": True})
            result = form.send(request["with"]["entries"], contents)
        except KeyboardInterrupt:
            return {"html": form.stopped_html()}
        except Exception as error:
            return {"html": render_failure(type(error).__name__, str(error))}
        self.result, self._result_id = result, request["id"]
        return result_browser.opening(result) | {"resultId": request["id"]}

    def _look_up(self, ask: str, given: dict[str, Any]) -> Reply:
        if ask == "find" and self._catalogue:
            return self._catalogue.find(**given)
        if ask == "form":
            return self._forms[given["name"]].describe()
        if ask == "preview":
            return self._forms[given["name"]].preview(given["entries"], given["files"])
        if self.result is None or given.get("resultId", "") != self._result_id:
            return {"error": "Another view of this form has a newer result; send again."}
        if ask == "result":
            return result_browser.opening(self.result)
        if ask == "options":
            return {"html": render_options(self.result, given["path"], given["fields"])}
        return result_browser.page(self.result, given["path"], given["start"])


def explore_tool(tool: AgentTool, context: Any) -> Explorer:
    form = Form(tool, context)
    return Explorer({"form": form.describe()}, lambda: render_tool(tool), [form])


def explore_toolkit(tools: Sequence[AgentTool], search: Search, context: Any) -> Explorer:
    catalogue, forms = ToolList(tools, search), [Form(tool, context) for tool in tools]
    opening = {"catalogue": catalogue.describe()}
    return Explorer(opening, lambda: render_toolkit(tools, {}, room=100_000), forms, catalogue)


def explore_result(result: HttpResult) -> Explorer:
    return Explorer({}, result._repr_html_, result=result)
