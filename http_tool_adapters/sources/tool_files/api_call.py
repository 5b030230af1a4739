"""The API Call module: `{url, method, headers, body, authType, authValue, ...}`."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from http_tool_adapters.data.names import name_from_address, respell
from http_tool_adapters.data.placeholders import PLACEHOLDER, as_literal, placeholders_in
from http_tool_adapters.definition.auth import Bearer, parse_basic
from http_tool_adapters.definition.options import OVERRIDES, unknown_keys
from http_tool_adapters.definition.templates.header_templates import header_value
from http_tool_adapters.errors import warn

_SHARED = ("name", "url", "method", "description", "headers", "body")
_RENAMED = {"responseJsonPath": "response_path", "timeoutSeconds": "timeout"}
_OWN = ("authType", "authValue", *_RENAMED)


def is_api_call(data: Mapping[str, Any], in_native_form: bool) -> bool:
    """Tells this format by a key of its own, or else by what a native tool never has.

    A mistake in a native tool must not be taken for this format, which turns on every override.
    """
    given = respell(data, (*_SHARED, *_OWN))
    if given.keys() & _OWN:
        return True
    headers = given.get("headers")
    has_json_text = isinstance(headers, str) and headers.lstrip()[:1] in ("{", "")
    is_unlike_native = has_json_text or "name" not in given
    return is_unlike_native and not in_native_form and given.keys() <= set(_SHARED)


def from_api_call(data: Mapping[str, Any], faults: list[str], has_auth: bool) -> dict[str, Any]:
    given = respell(data, (*_SHARED, *_OWN))
    faults += unknown_keys(given, (*_SHARED, *_OWN))
    # A field that was left blank in the designer is exported as empty text.
    given = {key: value for key, value in given.items() if value is not None and str(value).strip()}
    options = {key: given[key] for key in _SHARED if key in given}
    options |= {new: given[old] for old, new in _RENAMED.items() if old in given}
    may_be_native = not data.keys() - _SHARED and (has_auth or placeholders_in(given))
    if may_be_native and "name" not in given:
        warn(
            "a tool without a name is read as an API Call module, where the model may replace "
            "the url, method, body and headers; to prevent that, add the key name"
        )
    method = options.setdefault("method", "")
    options.setdefault("name", name_from_address(str(method), str(options.get("url", ""))))
    options["overrides"] = list(OVERRIDES)
    if isinstance(options.get("headers"), str):
        options["headers"] = _parse_headers(options["headers"], options["name"])
    kind, value = str(given.get("authType", "NONE")).strip().upper(), given.get("authValue")
    if kind not in ("NONE", "BEARER", "BASIC"):
        faults.append("authType: must be NONE, BEARER or BASIC")
    elif kind != "NONE" and value is not None:
        text = _escape_arguments(str(value))
        options["auth"] = parse_basic(text) if kind == "BASIC" else Bearer(text)
    elif kind != "NONE" and not has_auth and not _has_authorization(options.get("headers")):
        faults.append(
            f"authValue: is needed with {kind}, and exports leave it out; pass auth= when loading"
        )
    return options


def _escape_arguments(secret: str) -> str:
    """Keeps only references as placeholders: in a password, `$<x>` is there by chance."""
    return re.sub(PLACEHOLDER, lambda m: m[0] if ":" in m[0] else as_literal(m[0]), secret)


def _has_authorization(headers: Any) -> bool:
    return isinstance(headers, Mapping) and bool(header_value(headers, "authorization"))


def _parse_headers(text: str, name: str) -> dict[str, Any] | None:
    with suppress(ValueError, RecursionError):
        if isinstance(headers := json.loads(text), dict):
            return headers
    warn(f"{name}: headers is not a valid JSON object, so no headers are sent")
    return None
