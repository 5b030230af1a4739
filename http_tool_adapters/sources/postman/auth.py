"""Postman's kinds of auth as our own."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from http_tool_adapters.data.values import as_text, clip
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.sources.given_options import AUTHORIZATION, Place
from http_tool_adapters.sources.postman.collection import read_fields
from http_tool_adapters.sources.samples.inference import parse_json

_SECRET_FIELDS = ("token", "password", "value", "accessToken", "clientSecret")


class Auth(NamedTuple):
    """The `auth` option, with the collection's own text in its fields."""

    options: dict[str, Any]
    place: Place = AUTHORIZATION
    token_url: str = ""


def list_credentials(written: Any) -> Iterator[str]:
    """The texts of an auth that are secret, whatever its kind."""
    settings = _read_settings(written)[1] if isinstance(written, Mapping) else {}
    return (settings[key] for key in _SECRET_FIELDS if key in settings)


def read_auth(written: Any) -> Auth | None:
    """None if Postman would add nothing to the request."""
    if not written:
        return None
    kind, settings = _read_settings(written)
    if kind not in _READERS:
        raise DefinitionError(f"uses {clip(kind, 40)} auth, which is not supported; pass auth=")
    return _READERS[kind](settings)


def _read_settings(written: Mapping[str, Any]) -> tuple[str, dict[str, str]]:
    """Version 2.1 lists an auth's settings, and 2.0 maps them."""
    kind = str(written.get("type")).lower()
    return kind, {f.name: f.value for f in read_fields(written.get(kind)) if f.value}


def _read_bearer(settings: dict[str, str]) -> Auth | None:
    return Auth({"type": "bearer", "token": settings["token"]}) if "token" in settings else None


def _read_basic(settings: dict[str, str]) -> Auth | None:
    login = {key: settings.get(key, "") for key in ("username", "password")}
    return Auth({"type": "basic"} | login) if any(login.values()) else None


def _read_api_key(settings: dict[str, str]) -> Auth | None:
    if not settings.keys() >= {"key", "value"}:
        return None
    where = "query" if settings.get("in") == "query" else "header"
    return _api_key(settings["key"].strip(), settings["value"], where)


def _api_key(name: str, value: str, where: str) -> Auth:
    options = {"type": "api_key", "name": name, "value": value, "in": where}
    return Auth(options, (where, name.lower() if where == "header" else name))


def _read_oauth2(settings: dict[str, str]) -> Auth:
    """A saved token is sent as Postman's runner sends it. Without one, a client fetches its own."""
    if token := settings.get("accessToken"):
        if settings.get("addTokenTo") == "queryParams":
            return _api_key("access_token", token, "query")
        prefix = settings.get("headerPrefix", "Bearer").strip()
        if prefix == "Bearer":
            return Auth({"type": "bearer", "token": token})
        return _api_key("Authorization", f"{prefix} {token}".lstrip(), "header")
    has_client = settings.keys() >= {"accessTokenUrl", "clientId", "clientSecret"}
    if not has_client or settings.get("grant_type", "client_credentials") != "client_credentials":
        raise DefinitionError(
            "uses OAuth 2 with no saved token and no client credentials; pass auth="
        )
    options: dict[str, Any] = {
        "type": "oauth2",
        "client_id": settings["clientId"],
        "client_secret": settings["clientSecret"],
        "scopes": settings.get("scope", ""),
        "client_auth": "body" if settings.get("client_authentication") == "body" else "basic",
    }
    params = {key: settings[key] for key in ("audience", "resource") if key in settings}
    for key, text in params.items():
        # Newer versions write these as objects, keyed by an ID of the editor's.
        listed = parse_json(text)
        values = list(map(as_text, listed.values())) if isinstance(listed, dict) else [text]
        if any(values):
            options.setdefault("params", {})[key] = list(filter(None, values))
    return Auth(options, token_url=settings["accessTokenUrl"])


_READERS: dict[str, Callable[[dict[str, str]], Auth | None]] = {
    "noauth": lambda _: None,
    "bearer": _read_bearer,
    "basic": _read_basic,
    "apikey": _read_api_key,
    "oauth2": _read_oauth2,
}
