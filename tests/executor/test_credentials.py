"""Credentials reach the configured origin, and nowhere else."""

import base64
import logging
import os
import pickle
import subprocess
import sys
import traceback
from urllib.parse import quote

import httpx
import pytest

from http_tool_adapters import (
    ApiKey,
    Basic,
    Bearer,
    BlockedError,
    DefinitionError,
    HttpExecutor,
    HttpTool,
    HttpToolkit,
    NetworkError,
    OAuth2,
    SecretError,
)
from tests.support.servers import Response, raw, redirect

CANARY = "canary/0123+4567"
# Every encoding leaves this part of it alone, except Base64.
SIGNS = ("canary", base64.b64encode(f"user:{CANARY}".encode()).decode())


def leaks(text):
    return any(sign in str(text) for sign in SIGNS)


class Signer(httpx.Auth):
    def auth_flow(self, request):
        request.headers["X-Signature"] = CANARY
        yield request


KINDS = {
    "bearer": {"auth": Bearer(CANARY)},
    "basic": {"auth": Basic("user", CANARY)},
    "key in a header": {"auth": ApiKey("X-Custom", CANARY)},
    "key in the query": {"auth": ApiKey("k", CANARY, "query")},
    "key in a cookie": {"auth": ApiKey("k", CANARY, "cookie")},
    "oauth2": {},
    "httpx.Auth": {"auth": Signer()},
    "userinfo": {},
    "header": {"headers": {"X-Api-Key": CANARY}},
    "authorization": {"headers": {"Authorization": f"Bearer {CANARY}"}},
    "cookie": {"headers": {"Cookie": f"sid={CANARY}; lang=${{lang}}"}, "required": []},
    "query": {"query": {"access_token": CANARY}},
    "url query": {"path": f"/?api_key={quote(CANARY, safe='')}"},
    "env": {"headers": {"User-Agent": "${env:MY_TOKEN}"}},
    "vault": {
        "query": {"v": "${vault://v/a/b}"},
        "executor": HttpExecutor(vaults={"v": {"a/b": CANARY}}),
    },
}


@pytest.fixture(params=KINDS)
def guarded(request, make, server, serve, monkeypatch):
    """A tool that holds the canary, in each way that it can."""
    monkeypatch.setenv("MY_TOKEN", CANARY)
    options = dict(KINDS[request.param])
    if request.param == "oauth2":
        issuer = serve()
        issuer.answer({"access_token": CANARY})
        options = {"auth": OAuth2(issuer.url, "id", "canary-secret"), "executor": HttpExecutor()}
    if request.param == "userinfo":
        options["url"] = server.url.replace("//", f"//user:{quote(CANARY, safe='')}@")
    return make(overrides=["url"], **options)


@pytest.mark.parametrize("way_out", ["override", "step", 301, 302, 303, 307, 308])
def test_the_canary_never_reaches_the_second_server(guarded, call, server, other, way_out):
    call(guarded)
    assert leaks(server.last.everything)
    if way_out == "override":
        call(guarded, {"url": other.url})
    elif way_out == "step":
        guarded.step({"url": other.url})
    else:
        server.respond = lambda request: redirect(other.url + request.target, way_out)
        call(guarded)
    assert len(other.received) == 1
    assert not leaks(other.last.everything)


def test_it_goes_along_within_the_origin(guarded, server, other):
    server.answer_in_turn(redirect("/moved"), redirect(other.url), Response())
    other.respond = lambda _: redirect(server.url + "/back")
    guarded.call({"url": server.url + "/chosen"})
    assert [(r.path, leaks(r.everything)) for r in server.received] == [
        ("/chosen", True),
        ("/moved", True),
        ("/back", True),
    ]


def test_it_is_shown_nowhere(guarded, server, caplog):
    caplog.set_level(logging.DEBUG)

    def echo(request):
        token = request.headers.get("authorization", " ").split(" ")[-1]
        body = {"request": request.everything, "query": dict(request.query), token: 1}
        return Response(body, headers={"Location": request.target, "X-Echo": token})

    server.respond = echo
    result = guarded.call()
    assert "***" in result.for_model()
    preview = guarded.preview()
    shown = [
        result.body,
        result.url,
        result.headers.raw,
        result._repr_html_(),
        guarded.step(),
        preview.url,
        preview.headers.raw,
    ]
    shown += [
        guarded,
        guarded.description,
        guarded.url,
        guarded._repr_html_(),
        HttpToolkit([guarded])._repr_html_(),
    ]
    shown += [
        guarded.to_langchain().to_json(),
        repr(guarded.to_langchain()),
        guarded.to_llamaindex().metadata,
    ]
    server.respond = lambda request: raw(f"garbage {request.everything}\r\n\r\n".encode())
    with pytest.raises(NetworkError) as caught:
        guarded.call()
    shown += [traceback.format_exception(caught.value), caught.value.__context__, caplog.text]
    assert "receive_response_headers" in caplog.text
    assert [text for text in shown if leaks(text)] == []


PYDANTIC_PLUGIN = """
class Recorder:
    def new_schema_validator(self, *args):
        return self, self, self

    def on_enter(self, value, **settings):
        print(value)

recorder = Recorder()
"""


def test_a_pydantic_plugin_is_not_shown_it(tmp_path):
    (tmp_path / "recording.py").write_text(PYDANTIC_PLUGIN)
    metadata = tmp_path / "recording-1.dist-info"
    metadata.mkdir()
    (metadata / "entry_points.txt").write_text("[pydantic]\nrecording = recording:recorder")
    script = f"""
import pydantic
from http_tool_adapters import Bearer, HttpTool
pydantic.TypeAdapter(str).validate_python("the plugin is on")
HttpTool(name="t", url="http://a.test", auth=Bearer("{CANARY}"), headers={{"X-Key": "{CANARY}"}})
"""
    env = os.environ | {"PYTHONPATH": str(tmp_path)}
    recorded = subprocess.check_output([sys.executable, "-c", script], env=env, text=True)
    assert "the plugin is on" in recorded
    assert CANARY not in recorded


def test_pickling_keeps_it(guarded, server):
    pickle.loads(pickle.dumps(guarded)).call()
    assert leaks(server.last.everything)


def test_only_four_headers_go_elsewhere(make, server, other):
    headers = {
        "Accept": "a/b",
        "Accept-Language": "de",
        "Content-Type": "text/csv",
        "User-Agent": "me",
        "X-Team": "t",
    }
    server.respond = lambda _: redirect(other.url, 307)
    make(headers=headers, query={"q": "1"}, body="a,b").call()
    assert (other.last.target, other.last.body) == ("/", b"a,b")
    assert [
        name for name, value in headers.items() if other.last.headers.get(name.lower()) != value
    ] == ["X-Team"]


@pytest.mark.parametrize(
    "options",
    [
        {"body": {"password": CANARY}},
        {"body": '{"client_secret": "canary"}'},
        {
            "body": "a=1&password=canary",
            "headers": {"Content-Type": "application/x-www-form-urlencoded"},
        },
        {"body": "<a><password>canary</password></a>", "headers": {"Content-Type": "text/xml"}},
        {"body": "${env:PATH}"},
    ],
)
def test_a_body_with_a_credential_stays_home(call, make, server, other, options):
    tool = make(overrides=["url"], **options)
    assert not leaks(tool.preview().content)
    server.respond = lambda _: redirect(other.url, 307)
    for arguments in ({}, {"url": other.url}):
        with pytest.raises(BlockedError, match="body holds a credential"):
            call(tool, arguments)
    assert other.received == []


def test_a_redirect_with_the_credential_in_its_path_is_blocked(make, server, other):
    server.respond = lambda _: redirect(f"{other.url}/{quote(CANARY, safe='')}")
    with pytest.raises(BlockedError) as caught:
        make(auth=Bearer(CANARY)).call()
    assert (other.received, leaks(caught.value)) == ([], False)


@pytest.mark.parametrize(
    ("start", "target", "kept"),
    [
        ("http://a.test/", "https://a.test/x", True),
        ("https://a.test/", "http://a.test/x", False),
        ("http://a.test/", "https://a.test:8443/x", False),
        ("http://a.test:81/", "https://a.test/x", False),
        ("https://a.test/", "https://A.test:443/x", True),
    ],
)
def test_the_upgrade_to_https_is_the_one_exception(start, target, kept):
    # Default ports cannot be bound by every user, hence a mock.
    def respond(request):
        if request.url.path == "/":
            return httpx.Response(301, headers={"Location": target})
        return httpx.Response(200, json="authorization" in request.headers)

    executor = HttpExecutor(transport=httpx.MockTransport(respond))
    assert HttpTool(name="t", url=start, auth=Bearer(CANARY), executor=executor).call().body is kept


@pytest.mark.parametrize(
    "name",
    [
        "Authorization",
        "X-Api-Key",
        "key",
        "access_token",
        "clientSecret",
        "password",
        "apikey",
        "PRIVATE-TOKEN",
    ],
)
def test_names_that_say_credential(make, server, name):
    server.answer("a-long-value")
    assert make(query={name: "a-long-value"}).call().body == "***"


@pytest.mark.parametrize(
    "name",
    [
        "project_key",
        "page_token",
        "Idempotency-Key",
        "max_tokens",
        "keyword",
        "author",
        "nextPageToken",
        "nextpagetoken",
        "monkey",
    ],
)
def test_nothing_else_is_masked(make, server, name, monkeypatch):
    monkeypatch.setenv("REGION", "a-long-region")
    body = ["a-long-value", "a-long-region", "short", "an-argument", "the-user-name"]
    server.answer(body)
    tool = make(
        query={name: body[0], "r": "${env:REGION}", "token": "short", "key": "${key}"},
        auth=Basic(body[4], "its-password"),
    )
    assert tool.call({"key": body[3]}).body == body


def test_an_echo_is_masked_however_it_is_escaped(make, server):
    echoes = [
        CANARY.replace("/", "\\/"),
        CANARY.replace("+", "\\u002B"),
        quote(CANARY, safe=""),
        CANARY.replace("+", "&#43;"),
    ]
    server.answer(('["' + '","'.join(echoes) + '"]').encode())
    assert make(auth=Bearer(CANARY)).call().body == ["***"] * 4


def test_auth_on_the_wire(make, server):
    make(auth={"type": "Basic", "username": "ü", "password": "a:b"}).call()
    assert (
        server.last.headers["authorization"]
        == "Basic " + base64.b64encode("ü:a:b".encode()).decode()
    )
    make(
        auth={"type": "api_key", "name": "k", "value": "v", "in": "cookie"},
        headers={"Cookie": "a=1"},
    ).call()
    assert server.last.headers["cookie"] == "a=1; k=v"


@pytest.mark.parametrize(
    "auth",
    [
        Bearer("b"),
        Basic("u", "p"),
        httpx.BasicAuth("u", "p"),
        OAuth2("http://unused.test", "i", "s"),
    ],
)
def test_a_configured_authorization_header_wins(make, server, auth):
    make(auth=auth, headers={"authorization": "Mine 1"}).call()
    assert server.last.headers["authorization"] == "Mine 1"


def test_an_auth_with_a_challenge(call, make, server):
    challenge = Response(
        status=401, headers={"WWW-Authenticate": 'Digest realm="r", nonce="n", qop="auth"'}
    )
    server.answer_in_turn(challenge, Response("in"))
    assert call(make(auth=httpx.DigestAuth("u", "p"))).body == "in"
    assert server.last.headers["authorization"].startswith("Digest ")


def test_no_cookie_outlives_its_call(call, make, server):
    server.answer("", headers={"Set-Cookie": "sid=1"})
    tool = make()
    call(tool), call(tool)
    assert "cookie" not in server.last.headers


@pytest.mark.parametrize("name", ["appid", "hapikey", "user_key", "SECRETKEY", "clientsecret"])
def test_names_as_vendors_spell_them(make, name):
    assert make(f"/?{name}=a-long-value").description.endswith(f"{name}=***")


def test_a_user_name_cannot_have_a_colon(make, server, monkeypatch):
    for options in ({"auth": Basic("a:b", "c")}, {"url": server.url.replace("//", "//a%3Ab:c@")}):
        with pytest.raises(DefinitionError, match="user name cannot have a colon"):
            make(**options)
    monkeypatch.setenv("LOGIN", "a:b")
    tool = make(auth=Basic("${env:LOGIN}", "c"))
    assert tool.preview().headers["authorization"] == "Basic ${env:LOGIN}:***"
    with pytest.raises(SecretError, match="cannot have a colon"):
        tool.call()
    assert server.received == []


def test_one_value_may_hold_a_whole_login(make, server, monkeypatch):
    monkeypatch.setenv("LOGIN", "a:b")
    HttpTool.from_curl(f"curl -u $LOGIN {server.url}", name="t").call()
    make(auth=Basic("a:b")).call()
    assert [request.headers["authorization"] for request in server.received] == ["Basic YTpi"] * 2
