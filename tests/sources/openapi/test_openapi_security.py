"""`credentials=` places each credential as the spec's security schemes say."""

import httpx
import pytest

from http_tool_adapters import ApiKey, Basic, Bearer, DefinitionError, HttpToolkit, OAuth2
from tests.support.servers import Response
from tests.support.specs import parameter

SCHEMES = {
    "header": {"type": "apiKey", "in": "header", "name": "X-App"},
    "query": {"type": "apiKey", "in": "query", "name": "app"},
    "cookie": {"type": "apiKey", "in": "cookie", "name": "lang"},
    "basic": {"type": "http", "scheme": "Basic"},
    "bearer": {"type": "http", "scheme": "bearer"},
    "other": {"type": "http", "scheme": "Token"},
    "digest": {"type": "http", "scheme": "digest"},
    "oauth": {"type": "oauth2", "flows": {"clientCredentials": {"tokenUrl": "/token"}}},
    "oidc": {"type": "openIdConnect", "openIdConnectUrl": "/.well-known/openid-configuration"},
    "mtls": {"type": "mutualTLS"},
}
CLIENT = {"client_id": "me", "client_secret": "hunter22"}


def needs(*choices):
    return [{name: ["read"] for name in choice.split()} for choice in choices]


@pytest.fixture
def load(server):
    def load(security, credentials=None, schemes=SCHEMES, operation=None, **options):
        root = {
            "openapi": "3.1.0",
            "paths": {"/x": {"get": operation or {}}, "/open": {"get": {"security": []}}},
            "components": {"securitySchemes": schemes},
            "security": security,
        }
        return HttpToolkit.from_openapi(root, server.url, credentials=credentials, **options)

    return load


def sent(request):
    headers = [request.headers.get(name) for name in ("authorization", "x-app", "cookie")]
    return [*filter(None, headers), *(f"?{name}={value}" for name, value in request.query)]


@pytest.mark.parametrize(
    ("scheme", "value", "expected"),
    [
        ("header", "k", "k"),
        ("query", "k", "?app=k"),
        ("cookie", "k", "lang=k"),
        ("basic", "a:b", "Basic YTpi"),
        ("basic", ("a", "b"), "Basic YTpi"),
        ("basic", Basic("a", "b"), "Basic YTpi"),
        ("basic", {"username": "a", "password": "b"}, "Basic YTpi"),
        ("basic", "${context:k}", "Basic YTpi"),
        ("basic", httpx.BasicAuth("a", "b"), "Basic YTpi"),
        ("bearer", "${context:k}", "Bearer a:b"),
        ("other", "k", "Token k"),
        ("oauth", "k", "Bearer k"),
        ("oidc", "k", "Bearer k"),
    ],
)
def test_each_kind_of_scheme(load, server, scheme, value, expected):
    kit = load(needs(scheme), {scheme: value})
    for tool in kit:
        tool.call(context={"k": "a:b"})
    assert (list(map(sent, server.received)), kit.security) == ([[expected], []], SCHEMES)


@pytest.mark.parametrize(
    ("security", "given", "options", "expected"),
    [
        (needs("bearer", "query"), "query", {}, ["?app=query"]),
        (needs("bearer", "query"), "query bearer", {}, ["Bearer bearer"]),
        (needs("", "query"), "query", {}, ["?app=query"]),
        (needs("header query"), "query", {}, []),
        (needs("header query"), "query", {"headers": {"x-app": "own"}}, ["own", "?app=query"]),
        (needs("bearer query"), "query", {"auth": Bearer("own")}, ["Bearer own", "?app=query"]),
        (needs("query"), "query", {"auth": ApiKey("app", "own", "query")}, ["?app=query"]),
        (needs("bearer other", "query"), "bearer other query", {}, ["?app=query"]),
        (None, "query", {}, ["?app=query"]),
        ([], "query", {}, ["?app=query"]),
    ],
)
def test_the_first_choice_that_can_be_met(load, server, security, given, options, expected):
    load(security, {name: name for name in given.split()}, **options)["get_x"].call()
    assert sent(server.last) == expected


def test_several_at_once_are_masked_and_saved_as_references(
    load, server, other, tmp_path, monkeypatch
):
    given = {name: f"canary-of-{name}" for name in ("bearer", "header", "query", "cookie")}
    kit = load(needs(" ".join(given)), given, operation={"parameters": [parameter("app")]})
    tool = kit["get_x"]
    server.answer(list(given.values()))
    preview = tool.preview()
    shown = [tool.call().for_model(), repr(tool), preview.url, preview.headers.raw]
    assert (server.last.everything.count("canary"), tool.schema["properties"]) == (4, {})
    with pytest.warns(UserWarning, match="GET_X_TOKEN, GET_X_VALUE, GET_X_VALUE_2, GET_X_VALUE_3"):
        kit.save(tmp_path / "kit.yaml")
    assert "canary" not in f"{shown} {(tmp_path / 'kit.yaml').read_text()}"
    for name, value in zip(("TOKEN", "VALUE", "VALUE_2", "VALUE_3"), given.values(), strict=True):
        monkeypatch.setenv(f"GET_X_{name}", value)
    server.answer("", 302, {"Location": other.url})
    HttpToolkit.from_file(tmp_path / "kit.yaml")["get_x"].call()
    assert sent(server.last) == sent(server.received[0])
    assert "canary" not in other.last.everything


@pytest.mark.parametrize(
    ("value", "form"),
    [
        (CLIENT, {"grant_type": "client_credentials", "scope": "read"}),
        (OAuth2("", **CLIENT, scopes="all"), {"grant_type": "client_credentials", "scope": "all"}),
        (CLIENT | {"refresh_token": "r"}, {"grant_type": "refresh_token", "refresh_token": "r"}),
    ],
)
def test_a_token_url_at_the_origin(load, server, value, form):
    server.answer_in_turn(Response({"access_token": "fresh"}), Response({}))
    load(needs("oauth"), {"oauth": value})["get_x"].call()
    asked, called = server.received
    assert (asked.path, dict(asked.form), sent(called)) == ("/token", form, ["Bearer fresh"])


def test_a_token_url_elsewhere_must_be_given(load, server, other):
    schemes = {"oauth": {"type": "oauth2", "flow": "application", "tokenUrl": other.url}}
    with pytest.raises(DefinitionError, match=r"credentials: oauth: .* give it as token_url"):
        load(needs("oauth"), {"oauth": CLIENT}, schemes)
    other.answer({"access_token": "fresh"})
    load(needs("oauth"), {"oauth": OAuth2(other.url, **CLIENT)}, schemes)["get_x"].call()
    assert sent(server.last) == ["Bearer fresh"]


@pytest.mark.parametrize(
    ("credentials", "fault"),
    [
        ({"Bearer": "k"}, "Bearer: the spec has no such scheme; did you mean bearer"),
        ({"bearer": None}, "bearer: must be text"),
        ({"bearer": ""}, "bearer: is empty"),
        ({"bearer": "${token}"}, "bearer: holds an argument"),
        ({"bearer": "${envy:K}"}, "bearer: .* unknown reference"),
        ({"digest": "a:b"}, "digest: .* httpx.DigestAuth"),
        ({"mtls": "k"}, "mtls: .* pass tls="),
        ({"oidc": CLIENT}, "oidc: .* give token_url"),
        ({"oauth": {"client_secret": "s"}}, "oauth: client_id"),
        ("k", "must be a mapping"),
    ],
)
def test_a_credential_that_cannot_serve_is_named(load, credentials, fault):
    with pytest.raises(DefinitionError, match=f"credentials: {fault}"):
        load(needs("oidc"), credentials)


def test_a_credential_that_no_operation_asks_for_is_named(load):
    with pytest.warns(UserWarning, match="no operation asks for basic"):
        load(needs("bearer"), {"basic": "a:b"})


def test_two_schemes_for_one_header_are_named(load):
    kit = load(needs("bearer other"), {"bearer": "a", "other": "b"})
    assert "bearer and other" in kit.skipped["get_x"]


def test_a_401_names_the_missing_credentials(load, server, tmp_path):
    kit, path = load(needs("header query", "bearer")), tmp_path / "kit.yaml"
    kit.save(path)
    assert kit["get_x"].call().note is None
    server.answer({}, 401)
    for each in (kit, HttpToolkit.from_file(path)):
        assert "asks for header and query, or bearer;" in each["get_x"].call().for_model()
    for each in (
        HttpToolkit.from_file(path, auth=Bearer("k")),
        load(needs("bearer"), {"bearer": "k"}),
    ):
        assert each["get_x"].call().note is None


@pytest.mark.parametrize("keys", ["k", [Bearer("k")], [{"type": "api_key", "name": "k"}]])
def test_api_keys_are_checked(make, keys):
    with pytest.raises(DefinitionError, match="api_keys: "):
        make(api_keys=keys)
