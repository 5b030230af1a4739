"""Fills in configured headers. No value can add a header or a cookie."""

import base64
import re
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import unquote

from http_tool_adapters.data.placeholders import Placeholder, Shown, UnfitValueError, Values
from http_tool_adapters.data.values import as_text
from http_tool_adapters.definition.model import Definition
from http_tool_adapters.definition.schema.parameters import Parameter
from http_tool_adapters.definition.templates.header_templates import CONTROL_CHARACTER, TOKEN
from http_tool_adapters.definition.templates.pairs import Pair
from http_tool_adapters.request.styles import Parameters, render_inline

# Some servers also split cookies at commas and spaces, and a quote can swallow the next one.
_COOKIE_SYNTAX = re.compile(r'[;"\\]|[,\s][^,\s=]*+\s*+=')
_UNFIT_FOR_COOKIE = 'goes into a cookie, so it cannot have ; " \\ or a second name='


class HeaderField(NamedTuple):
    """One header, filled in."""

    name: str
    value: str
    protected: bool = False  # holds a credential or a reference


HeaderFields = dict[str, HeaderField]  # by lower-case name


def render_headers(definition: Definition, values: Values) -> HeaderFields:
    escape = partial(_escape_value, definition.parameters)
    fields: HeaderFields = {}
    for name, template in definition.auth.headers.fields:
        if all(values.get(placeholder.key) is not None for placeholder in template.placeholders):
            value = template.render(values, escape).strip(" \t")
            fields[name.lower()] = HeaderField(name, value, True)
    for name, template in definition.headers.fields:
        if not template.is_left_out(values):
            value = template.render(values, escape).strip(" \t")
            fields[name.lower()] = HeaderField(name, value, template.has_reference)
    pairs = (*definition.headers.cookies, *definition.auth.headers.cookies)
    cookies = [
        text for p in pairs for text in _render_cookies(p, pairs, values, definition.parameters)
    ]
    if cookies:
        protected = bool(definition.auth.headers.cookies) or any(p.has_reference for p in pairs)
        fields["cookie"] = HeaderField("Cookie", "; ".join(cookies), protected)
    return fields


def _escape_value(parameters: Parameters, placeholder: Placeholder, value: Any) -> str:
    text = render_inline(value, parameters.get(placeholder.key), str)
    if not placeholder.is_argument:
        text = text.strip()
    if CONTROL_CHARACTER.search(text):
        fault = "have a line break or a control character"
    elif text != text.strip(" \t"):
        fault = "start or end with a space"
    else:
        return text
    raise UnfitValueError(placeholder, f"goes into a header, so it cannot {fault}")


def _render_cookies(
    pair: Pair, siblings: Sequence[Pair], values: Values, parameters: Parameters
) -> list[str]:
    def escape(placeholder: Placeholder, value: Any) -> str:
        text = _escape_value(parameters, placeholder, value)
        # A reference alone is a whole Cookie header, and may hold several.
        is_part = placeholder.is_argument or (placeholder.kind == "context" and pair.value)
        if is_part and _COOKIE_SYNTAX.search(text):
            raise UnfitValueError(placeholder, _UNFIT_FOR_COOKIE)
        return text

    if pair.value is None:
        return [] if pair.name.is_left_out(values) else [pair.name.render(values, escape)]
    if pair.value.is_left_out(values):
        return []
    name, placeholder = pair.name.render(values, escape), pair.value.only_placeholder
    if placeholder is None or not _explodes(parameters.get(placeholder.key)):
        return [f"{name}={pair.value.render(values, escape)}"]
    value = values[placeholder.key]
    if isinstance(value, dict):
        taken = {other.name.fill(values).lower() for other in siblings if other is not pair}
        if any(not TOKEN.fullmatch(key) or unquote(key).lower() in taken for key in value):
            raise UnfitValueError(placeholder, "has a key that cannot be the name of its cookie")
        cookies = list(value.items())
    else:
        cookies = [(name, item) for item in (value if isinstance(value, list) else [value])]
    return [f"{k}={escape(placeholder, as_text(v))}" for k, v in cookies if v is not None]


def _explodes(parameter: Parameter | None) -> bool:
    """Whether each item or member of the argument is sent as a cookie of its own."""
    if parameter is None or parameter.style not in (None, "form", "cookie"):
        return False
    return parameter.style == "cookie" if parameter.explode is None else parameter.explode


def basic_login(definition: Definition, values: Values) -> str | None:
    """Renders `user:password` for Basic auth, if the tool has it."""
    if definition.auth.basic is None:
        return None
    username, password = definition.auth.basic
    for placeholder in username.placeholders:
        value = values.get(placeholder.key)
        # Without a password, a reference may hold both parts, as in `curl -u $LOGIN`.
        is_name = placeholder.is_argument or (password.parts and not isinstance(value, Shown))
        if is_name and ":" in str(value):
            raise UnfitValueError(placeholder, "is a user name, so it cannot have a colon")
    name = username.fill(values)
    return name if ":" in name and not password.parts else f"{name}:{password.fill(values)}"


def basic_token(login: str) -> str:
    return base64.b64encode(login.encode()).decode()
