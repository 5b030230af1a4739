"""What a model or a previous step may replace. Override text is never a template."""

from collections.abc import Mapping
from typing import Any

from http_tool_adapters.data.media import JSON
from http_tool_adapters.data.placeholders import Placeholder, UnfitValueError, Values
from http_tool_adapters.data.values import as_text, dump
from http_tool_adapters.definition.model import SAFE_METHODS, Definition
from http_tool_adapters.definition.templates.header_templates import (
    COMPUTED,
    CONTROL_CHARACTER,
    TOKEN,
)
from http_tool_adapters.request.body import Content, encode_text
from http_tool_adapters.request.headers import HeaderField, HeaderFields

# These would send the request elsewhere, frame it differently or change its method.
_NEVER_OVERRIDDEN = COMPUTED | frozenset({
    "host", "connection", "proxy-connection", "keep-alive", "te", "trailer", "upgrade", "expect",
    "content-encoding", "accept-encoding", "x-http-method", "x-http-method-override",
    "x-method-override", "forwarded", "x-forwarded-host", "x-original-url", "x-rewrite-url",
})  # fmt: skip
_NOT_FROM_A_MODEL = frozenset({"authorization", "proxy-authorization", "cookie"})
# TRACE echoes the credentials, and CONNECT opens a tunnel.
_NEVER_CHOSEN = frozenset({"TRACE", "TRACK", "CONNECT"})


def override(definition: Definition, values: Values, name: str) -> Any:
    """Gives an override's value, or None. Models send "" for a part that they leave alone."""
    value = values.get(name) if name in definition.overrides else None
    empties_the_body = name == "body" and definition.body is not None
    return None if value == "" and not empties_the_body else value


def argument(name: str) -> Placeholder:
    return Placeholder(name, "argument")


def choose_method(definition: Definition, values: Values) -> str:
    if (chosen := override(definition, values, "method")) is not None:
        return _check_method(argument("method"), chosen)
    return definition.method.render(values, _check_method)


def _check_method(placeholder: Placeholder, value: Any) -> str:
    method = as_text(value).strip()
    if not TOKEN.fullmatch(method) or method.upper() in _NEVER_CHOSEN:
        raise UnfitValueError(placeholder, "must be an HTTP method such as GET or POST")
    return method.upper()


def is_safe(definition: Definition, values: Values, method: str) -> bool:
    """Whether the call changes nothing. `safe=True` vouches only for the call as configured."""
    if override(definition, values, "body") is not None or definition.safe is False:
        return False
    if method in SAFE_METHODS:
        return True
    as_configured = method == definition.method.fill(values).upper()
    return bool(definition.safe and as_configured and override(definition, values, "url") is None)


def read_body_override(body: Any) -> Content:
    if not isinstance(body, str):
        return Content(dump(body).encode(), JSON, type_is_fixed=True)
    return encode_text(body)


def read_header_overrides(
    headers: Mapping[str, str], from_model: bool
) -> tuple[HeaderFields, list[str]]:
    """Gives the headers that may be sent, and the names of those that may not."""
    fields, ignored = {}, []
    for name, value in headers.items():
        if not TOKEN.fullmatch(name) or CONTROL_CHARACTER.search(value):
            raise UnfitValueError(
                argument("headers"), "must be header names, and values without line breaks"
            )
        key = header_key(name)
        if key in _NEVER_OVERRIDDEN or (from_model and key in _NOT_FROM_A_MODEL):
            ignored.append(name)
        else:
            fields[name.lower()] = HeaderField(name, value.strip(" \t"))
    return fields, ignored


def header_key(name: str) -> str:
    """Folds a header's name, as CGI and WSGI servers cannot tell X_Api_Key from X-Api-Key."""
    return name.lower().replace("_", "-")
