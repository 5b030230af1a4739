"""The options `auth` and `api_keys`, as what they add to a request."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import httpx

from http_tool_adapters.data.placeholders import Template, argument_keys
from http_tool_adapters.definition.model import Authentication, TokenClient
from http_tool_adapters.definition.templates.header_templates import (
    Headers,
    check_headers,
    parse_headers,
)
from http_tool_adapters.definition.templates.pairs import query_pairs
from http_tool_adapters.definition.templates.url_template import parse_url
from http_tool_adapters.errors import DefinitionError, locating


def add_api_keys(auth: Authentication, keys: list[Mapping[str, Any]]) -> Authentication:
    for key in map(parse_auth, keys):
        fields, cookies = auth.headers.fields, auth.headers.cookies
        headers = Headers(fields + key.headers.fields, cookies + key.headers.cookies)
        auth = replace(auth, headers=headers, query=auth.query + key.query)
    return auth


def parse_auth(auth: Mapping[str, Any] | httpx.Auth) -> Authentication:
    if isinstance(auth, httpx.Auth):
        return Authentication(custom=auth)
    if auth["type"] == "basic":
        return Authentication(
            basic=(Template.parse(auth["username"]), Template.parse(auth["password"]))
        )
    if auth["type"] == "oauth2":
        return Authentication(oauth2=_parse_token_client(auth))
    if auth["type"] == "bearer":
        return Authentication(parse_headers({"Authorization": f"Bearer {auth['token']}"}))
    if auth["in"] == "query":
        return Authentication(query=query_pairs({auth["name"]: auth["value"]}))
    check_headers({auth["name"]: ""})
    if auth["in"] == "cookie":
        return Authentication(parse_headers({"Cookie": f"{auth['name']}={auth['value']}"}))
    return Authentication(parse_headers({auth["name"]: auth["value"]}))


def _parse_token_client(auth: Mapping[str, Any]) -> TokenClient:
    with locating("token_url"):
        if argument_keys(auth["token_url"]):
            raise DefinitionError("receives the client secret, so it cannot hold an argument")
        url = parse_url(auth["token_url"])
    scope = auth["scopes"] if isinstance(auth["scopes"], str) else " ".join(auth["scopes"])
    return TokenClient(
        url,
        client_id=Template.parse(auth["client_id"]),
        client_secret=Template.parse(auth["client_secret"]) if "client_secret" in auth else None,
        scope=Template.parse(scope),
        params=tuple(
            (name, Template.parse(text))
            for name, value in auth.get("params", {}).items()
            for text in ([value] if isinstance(value, str) else value)
        ),
        refresh_token=Template.parse(auth["refresh_token"]) if "refresh_token" in auth else None,
        on_refresh=auth.get("on_refresh"),
        secret_in_body=auth["client_auth"] == "body",
    )
