"""One security scheme and the value given for it, as an `auth` option."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urljoin

import httpx

from http_tool_adapters.data.names import respell
from http_tool_adapters.data.placeholders import argument_keys, as_literal, placeholders_in
from http_tool_adapters.definition.auth import ApiKey, Auth, Basic, Bearer, as_mapping, parse_basic
from http_tool_adapters.definition.compiler import compile_definition
from http_tool_adapters.definition.templates.header_templates import TOKEN
from http_tool_adapters.errors import DefinitionError, strip_place
from http_tool_adapters.sources.documents import origin_of
from http_tool_adapters.sources.given_options import AUTHORIZATION, Place

Credential = dict[str, Any] | httpx.Auth
Scheme = Mapping[str, Any]

CERTIFICATE: Place = ("tls", "certs")
_TOKEN_KINDS = ("oauth2", "openidconnect")
_WEB_ADDRESS = re.compile(r"https?://[^/@\\]+(/.*)?", re.I)
_ANY_ADDRESS = "https://example.invalid"


def scheme_place(scheme: Scheme) -> Place:
    if _read_kind(scheme) == "apikey":
        where, name = str(scheme.get("in")).lower(), str(scheme.get("name"))
        return where, name.lower() if where == "header" else name
    return CERTIFICATE if _read_kind(scheme) == "mutualtls" else AUTHORIZATION


def _read_kind(scheme: Scheme) -> str:
    """Gives the scheme's type in lower case, or for `http` the name of the scheme."""
    kind = str(scheme.get("type", "")).lower()
    return str(scheme.get("scheme", "")).lower() if kind == "http" else kind


def parse_credential(scheme: Scheme, value: Any) -> Credential:
    """Makes a checked `auth` of the value. An OAuth2 client may still lack its URL and scopes."""
    if isinstance(value, httpx.Auth):
        return value
    if isinstance(value, str):
        value = _parse_text(scheme, value)
    elif _read_kind(scheme) == "basic" and isinstance(value, tuple | list) and len(value) == 2:
        value = Basic(*value)
    if isinstance(value, Auth):
        value = as_mapping(value)
    if not isinstance(value, Mapping):
        raise DefinitionError("must be text, or an auth such as Basic or OAuth2")
    implied = "oauth2" if _read_kind(scheme) in _TOKEN_KINDS else _read_kind(scheme)
    given = {"type": implied} | respell(value, ["type", "token_url"])
    if str(given["type"]).lower() == "oauth2" and not given.get("token_url"):
        return _check_auth(given | {"token_url": _ANY_ADDRESS}) | {"token_url": ""}
    return _check_auth(given)


def _parse_text(scheme: Scheme, text: str) -> Auth:
    kind = _read_kind(scheme)
    if not text.strip():
        raise DefinitionError("is empty")
    if kind == "basic":
        return parse_basic(text)
    if kind == "bearer" or kind in _TOKEN_KINDS:
        return Bearer(text)
    if kind == "apikey":
        where: Any = str(scheme.get("in")).lower()
        name = str(scheme.get("name") or "")
        if where == "query" or (where in ("header", "cookie") and TOKEN.fullmatch(name)):
            return ApiKey(as_literal(name), text, where)
        raise DefinitionError("the spec gives it no valid name and place; give an ApiKey")
    if kind == "mutualtls":
        raise DefinitionError('is a client certificate; pass tls={"certs": [...]} instead')
    if kind == "digest":
        raise DefinitionError("answers a challenge; give httpx.DigestAuth(username, password)")
    if str(scheme.get("type")).lower() == "http" and TOKEN.fullmatch(kind):
        return ApiKey("Authorization", f"{scheme['scheme']} {text}")
    raise DefinitionError("is of no type that text can serve; give an auth such as ApiKey")


def _check_auth(auth: dict[str, Any]) -> dict[str, Any]:
    if argument_keys(auth):
        raise DefinitionError("holds an argument; write a reference, such as ${env:NAME}")
    try:
        definition = compile_definition({"name": "api", "url": _ANY_ADDRESS, "auth": auth})
    except DefinitionError as error:
        raise DefinitionError(*strip_place("auth", error._faults)) from None
    return dict(definition.options["auth"])


def complete_credential(
    credential: Credential, scheme: Scheme, scopes: Any, server: str
) -> Credential:
    """Gives an OAuth2 client the token URL and the scopes that it lacks, from the spec."""
    if not isinstance(credential, dict) or credential["type"] != "oauth2":
        return credential
    refreshes = bool(credential.get("refresh_token"))
    filled = {"token_url": credential["token_url"] or _find_token_url(scheme, refreshes, server)}
    # A refresh token has its scopes already.
    if not refreshes and not credential["scopes"] and isinstance(scopes, list):
        filled["scopes"] = [as_literal(str(scope)) for scope in scopes]
    return credential | filled


def _find_token_url(scheme: Scheme, refreshes: bool, server: str) -> str:
    flows = scheme.get("flows")
    flows = flows if isinstance(flows, dict) else {"": scheme}  # in Swagger 2.0, it is its one flow
    best = "authorizationCode" if refreshes else "clientCredentials"
    keys = ("refreshUrl", "tokenUrl") if refreshes else ("tokenUrl",)
    offered = [
        str(flow[key])
        for flow in (flows.get(best), *flows.values())
        for key in keys
        if isinstance(flow, dict) and flow.get(key)
    ]
    if not offered:
        raise DefinitionError("the spec names no token URL; give token_url, or a ready token")
    # The origin of a server that holds a reference or an argument is not known yet.
    origin = None if placeholders_in(server) else origin_of(server)
    url = urljoin(server, offered[0]) if origin else offered[0]
    if origin is None or origin_of(url) != origin or not _WEB_ADDRESS.fullmatch(url):
        raise DefinitionError(
            f"the spec's token URL, {offered[0]}, is not at the API's origin; "
            "give it as token_url to accept it"
        )
    return as_literal(url)
