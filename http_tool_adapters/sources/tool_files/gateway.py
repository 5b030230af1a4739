"""The gateway's HTTP function: `{name, parameters, backend: {kind: Http, options}}`."""

from collections.abc import Mapping
from typing import Any

from http_tool_adapters.data.names import respell
from http_tool_adapters.data.placeholders import argument_keys
from http_tool_adapters.definition.options import TlsOptions, unknown_keys
from http_tool_adapters.errors import DefinitionError, warn

_KEPT = ("name", "description", "strict", "parameters", "required")
_BOOKKEEPING = ("id", "tags", "metadata", "_loc")  # in exports, and no part of a request
_TLS_KEYS = ("enabled", *TlsOptions.__annotations__)
_SAME_OPTIONS = ("url", "method", "body", "headers", "response_path")
_OTHER_OPTIONS = ("timeout", "followRedirect", "response_at", "tls")
_OPTIONS = (*_SAME_OPTIONS, *_OTHER_OPTIONS, *(f"tls.{key}" for key in _TLS_KEYS))
_DEFAULT_MILLISECONDS = 10_000


def is_gateway(data: Mapping[str, Any]) -> bool:
    return any(str(key).lower() == "backend" for key in data)


def from_gateway(data: Mapping[str, Any], faults: list[str]) -> dict[str, Any]:
    data = _read_section(data, "", (*_KEPT, *_BOOKKEEPING, "backend"), faults)
    backend = _read_section(data["backend"], "backend.", ("kind", "options"), faults)
    if str(backend.get("kind")).lower() != "http":
        raise DefinitionError(f"backend.kind: {backend.get('kind')!r} is not supported, only Http")
    given = _read_section(backend.get("options"), "backend.options.", _OPTIONS, faults)
    options = {key: data[key] for key in _KEPT if key in data}
    options |= {key: given[key] for key in _SAME_OPTIONS if given.get(key) not in (None, "")}
    options.setdefault("method", "POST")
    options["timeout"] = _to_seconds(given.get("timeout"))
    options["follow_redirects"] = given.get("followRedirect")
    if given.get("response_at"):
        options["response_path"] = given["response_at"]
    tls = _read_section(given.get("tls") or {}, "backend.options.tls.", _TLS_KEYS, faults)
    tls |= {key: given[f"tls.{key}"] for key in _TLS_KEYS if f"tls.{key}" in given}
    enabled = str(tls.pop("enabled", None)).lower()
    if enabled == "true":
        options["tls"] = tls
    elif enabled not in ("false", "none"):
        faults.append("backend.options.tls.enabled: must be true or false")
    if isinstance(options.get("parameters"), Mapping):
        _keep_every_parameter(options)
    return options


def _read_section(
    given: Any, place: str, known: tuple[str, ...], faults: list[str]
) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        raise DefinitionError(f"{place.rstrip('.')}: must be a mapping")
    section = respell(given, known)
    faults += [place + fault for fault in unknown_keys(section, known)]
    return {key: value for key, value in section.items() if key in known}


def _to_seconds(milliseconds: Any) -> Any:
    try:
        return float(str(_DEFAULT_MILLISECONDS if milliseconds is None else milliseconds)) / 1000
    except ValueError:
        return milliseconds  # refused with the other faults


def _keep_every_parameter(options: dict[str, Any]) -> None:
    used = argument_keys([options.get(key) for key in _SAME_OPTIONS])
    parameters = options["parameters"] = dict(options["parameters"])
    if options.get("required") is None:
        options["required"] = list(parameters | used)
    for key, schema in parameters.items():
        if key not in used and isinstance(schema, Mapping):
            warn(f"{options.get('name')}: the parameter {key} is unused, so it is never sent")
            parameters[key] = {**schema, "unused": True}
