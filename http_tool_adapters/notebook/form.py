"""A form for trying a tool in a notebook."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import httpx
import ipywidgets as widgets
from pydantic_core import from_json

from http_tool_adapters import markup
from http_tool_adapters.definition.model import Definition
from http_tool_adapters.definition.schema.json_schema import types_of
from http_tool_adapters.definition.schema.parameters import Parameter
from http_tool_adapters.definition.values import as_text, clip
from http_tool_adapters.errors import HttpToolError
from http_tool_adapters.notebook.display import request_text, type_name
from http_tool_adapters.response.result import HttpResult

Arguments = Mapping[str, Any]
_HALF = {"flex": "1 1 320px", "min_width": "0"}


def explorer(
    definition: Definition,
    preview: Callable[[Arguments], httpx.Request],
    call: Callable[[Arguments], HttpResult],
) -> Any:
    parameters = definition.signature.parameters.values()
    label_width = 8 * min(max((len(p.name) for p in parameters), default=0) + 3, 28)
    inputs = {parameter.name: _input(parameter, label_width) for parameter in parameters}
    request = widgets.HTML(layout=_HALF)
    outcome = widgets.HTML(layout={"margin": "10px 2px 2px"})
    send = widgets.Button(description="Send", button_style="primary", icon="paper-plane")
    send.layout.margin = f"6px 0 0 {label_width + 10}px"  # under the fields

    def arguments() -> Arguments:
        return {name: _value(field) for name, field in inputs.items() if _is_filled(field)}

    def show_preview(_: object = None) -> None:
        try:
            request.value, send.disabled = markup.block(request_text(preview(arguments()))), False
        except HttpToolError as error:
            request.value, send.disabled = markup.block(str(error)), True

    def show_outcome(_: object) -> None:
        send.disabled, outcome.value = True, markup.aside("Sending…")
        try:
            outcome.value = call(arguments())._repr_html_()
        except Exception as error:  # Jupyter would hide it in its log
            outcome.value = markup.card(
                markup.badge(type(error).__name__, good=False), markup.paragraph(str(error))
            )
        finally:
            send.disabled = False

    for field in inputs.values():
        field.observe(show_preview, "value")
    send.on_click(show_outcome)
    show_preview()
    heading = widgets.HTML(
        markup.plain(markup.title(definition.name), markup.paragraph(definition.description))
    )
    form = widgets.VBox([*inputs.values(), send], layout=_HALF)
    return widgets.VBox(
        [heading, widgets.HBox([form, request], layout={"flex_flow": "row wrap"}), outcome]
    )


def _is_filled(field: Any) -> bool:
    return field.value not in (None, "")


def _value(field: Any) -> Any:
    """Other text is enough as it is: the tool coerces "5" to 5, as for a model."""
    if isinstance(field, widgets.Textarea):
        with suppress(ValueError):
            return from_json(field.value)
    return field.value


def _input(parameter: Parameter, label_width: int) -> Any:
    schema, types = parameter.schema, types_of(parameter.schema)
    about = str(schema.get("description", ""))
    common = {
        "description": parameter.name + " *" * parameter.required,
        "tooltip": about,
        "style": {"description_width": f"{label_width}px"},
        "layout": {"width": "95%"},
    }
    choices = schema.get("enum") or (
        [True, False] if set(types) - {"null"} == {"boolean"} else None
    )
    if choices:
        options = [
            ("", None),
            *((as_text(choice), choice) for choice in choices if choice is not None),
        ]
        return widgets.Dropdown(options=options, value=schema.get("default"), **common)
    is_json = not types or bool({"object", "array"} & set(types))
    members = f" with {', '.join(schema['properties'])}" if schema.get("properties") else ""
    hint = type_name(schema) + " as JSON" * is_json + members + f": {about}" * bool(about)
    kind = widgets.Textarea if is_json else widgets.Text
    return kind(value=as_text(schema.get("default")), placeholder=clip(hint, 160), **common)
