"""A collection's variables and auth, and the one origin that they go to."""

import json
import warnings
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from http_tool_adapters import ApiKey, ArgumentError, Bearer, DefinitionError, HttpToolkit
from tests.support.samples import auth, collection, environment, item, raw, url_parts
from tests.support.servers import Response

SECRET = "s3cret-0123456789"


def test_the_first_scope_that_has_a_variable_wins(one, server, tmp_path):
    values = environment(a="env", b="env", d="", e="env")
    values["values"][-1]["enabled"] = False
    (path := tmp_path / "env.json").write_text(json.dumps(values), encoding="utf-8-sig")
    own = dict.fromkeys("abcde", "own") | {"f_own": "deep"}
    request = item("t", "{{base}}/{{a}}/{{b}}/{{c}}/{{d}}/{{e}}/{{f_{{c}}}}")
    one(request, own=own, environment=path, variables={"a": 1}).call({"d": "model"})
    assert server.last.path == "/1/env/own/model/own/deep"


def test_a_variable_without_a_value_is_one_argument(one, server):
    url = url_parts(
        "{{base}}", ":id", query=[{"key": "roomId", "value": "{{room}}"}], id="{{user}}"
    )
    body = raw({"room": "{{room}}", "by": "{{user}}", "a": "{{$guid}}", "b": "{{$guid}}"})
    tool = one(item("t", url, "POST", body=body))
    assert tool.schema["required"] == ["id", "room", "guid", "variable_guid"]
    tool.call({"id": "u", "roomId": "r", "guid": "1", "variable_guid": "2"})
    assert server.last.target == "/u?roomId=r"
    assert server.last.json == {"room": "r", "by": "u", "a": "1", "b": "2"}


@pytest.mark.parametrize(
    "source",
    [{"environment": environment(["shop"], shop=SECRET)}, {"variables": {"shop": "${env:SHOP}"}}],
)
def test_a_secret_is_sent_wherever_it_stands_and_masked(
    load, server, tmp_path, monkeypatch, source
):
    monkeypatch.setenv("SHOP", SECRET)
    monkeypatch.setenv("HTTP_TOOLS_SHOP_SHOP", SECRET)
    body = raw({"in": {"shop": "at {{shop}}"}})
    request = item("t", "{{base}}/{{shop}}?s={{shop}}", "POST", {"X-Shop": "{{shop}}"}, body=body)
    kit = load(request, **source)
    with warnings.catch_warnings(action="ignore"):
        kit.save(path := tmp_path / "tools.yaml")
    server.answer({"echo": SECRET})
    for tool in (kit["t"], HttpToolkit.from_file(path)["t"]):
        result, preview = tool.call(), tool.preview()
        assert server.last.everything.count(SECRET) == 4
        shown = [result.for_model(), result.url, tool.url, tool.description, tool.schema]
        assert SECRET not in f"{shown} {preview.url} {preview.content} {path.read_text()}"


def test_what_stands_in_a_credential_is_secret_elsewhere_too(load):
    signed = item("a", "{{base}}/", auth=auth("bearer", token="{{pass_phrase_1}}"))
    kit = load(signed, item("b", "{{base}}/{{pass_phrase_1}}"), own={"pass_phrase_1": SECRET})
    assert SECRET not in kit["b"].url


def test_a_secret_number_stays_a_number(one, server):
    request = item("t", "{{base}}/", "POST", body=raw('{"n": {{n}}}'))
    one(request, environment=environment(["n"], n="1234")).call()
    assert server.last.json == {"n": 1234}


@pytest.mark.parametrize(
    ("written", "remedy"),
    [
        (item("t", "{{gone}}/a"), "base_url"),
        (item("t", "https://{{gone}}.example/a"), "base_url"),
        (item("t", "{{base}}/a", auth=auth("bearer", token="{{gone}}")), "auth"),
        (item("t", "{{base}}/a", headers={"Authorization": "Bearer {{gone}}"}), "auth"),
        (item("t", "{{base}}/a", headers={"X-Api-Key": "{{gone}}"}), "auth"),
        (item("t", "{{base}}/a?api_key={{gone}}"), "auth"),
    ],
)
def test_a_host_or_a_credential_needs_its_value(load, one, server, written, remedy):
    with pytest.raises(
        DefinitionError, match=rf"\{{\{{gone}}}} has no value.*, or pass {remedy}=$"
    ):
        load(written, own={"gone": ""})
    assert len(load(written, item("good", "{{base}}/"), exclude=["t"])) == 1
    tool = one(written, **{remedy: server.url if remedy == "base_url" else Bearer(SECRET)})
    tool.call()
    assert (server.last.target, tool.schema["properties"]) == ("/a", {})
    assert server.last.headers.get("authorization") in (None, f"Bearer {SECRET}")


def test_the_developer_can_make_a_credential_an_argument(one, server):
    one(item("t", "{{base}}/reset?token={{t}}"), variables={"t": "${code}"}).call({"code": "c"})
    assert server.last.query == [("token", "c")]


def test_auth_is_inherited_masked_and_saved_as_references(load, server, tmp_path):
    folder = {
        "name": "f",
        "auth": auth("apikey", key="X-Key", value=SECRET),
        "item": [item("key", "{{base}}/"), item("none", "{{base}}/", auth={"type": "noauth"})],
    }
    top = item("top", "{{base}}/", headers={"Authorization": "old"}, auth={"type": "inherit"})
    kit = load(folder, top, auth_of_all=auth("bearer", token="{{t}}"), own={"t": SECRET})
    server.answer({"echo": SECRET})
    assert [tool.call().body["echo"] for tool in kit] == ["***", SECRET, "***"]
    sent = [
        (each.headers.get("x-key"), each.headers.get("authorization")) for each in server.received
    ]
    assert sent == [(SECRET, None), (None, None), (None, f"Bearer {SECRET}")]
    with pytest.warns(UserWarning, match="HTTP_TOOLS_SHOP_VALUE, HTTP_TOOLS_SHOP_TOKEN"):
        kit.save(tmp_path / "tools.yaml")
    assert SECRET not in (tmp_path / "tools.yaml").read_text()


@pytest.mark.parametrize("kind", ["digest", "oauth1", "awsv4", "ntlm", "oauth2"])
def test_a_kind_that_we_lack_skips_unless_auth_is_given(load, one, server, kind):
    written = item("t", "{{base}}/", auth=auth(kind, username="ann"))
    assert "pass auth=" in load(written).skipped["t"]
    one(written, auth=ApiKey("X-Key", "k")).call()
    assert server.last.headers["x-key"] == "k"


def client(token_url):
    settings = {"accessTokenUrl": token_url, "clientId": "c", "clientSecret": "{{secret}}"}
    return auth("oauth2", grant_type="client_credentials", scope="read", **settings)


@pytest.mark.parametrize("token_url", ["{{root}}/token", "https://api.example/token"])
def test_a_token_url_moves_with_its_origin(load, server, token_url):
    server.answer_in_turn(Response({"access_token": "t-1"}), Response({}))
    written = item("t", "{{root}}/a", auth=client(token_url))
    load(written, own={"root": "https://api.example", "secret": SECRET}, base_url=server.url)[
        "t"
    ].call()
    first, second = server.received
    assert (first.path, dict(first.form)["scope"]) == ("/token", "read")
    assert second.headers["authorization"] == "Bearer t-1"


def test_a_token_url_is_an_origin(load, server, other):
    written, own = item("t", "{{base}}/a", auth=client(f"{other.url}/token")), {"secret": SECRET}
    with pytest.raises(DefinitionError, match="several origins"):
        load(written, own=own)
    assert (
        "gets its token from another origin"
        in load(written, own=own, origin=server.url).skipped["t"]
    )
    assert len(load(written, own=own, auth=Bearer("t"))) == 1


def test_several_origins_need_a_choice(load, server, other):
    items = item("a", "{{base}}/a"), item("b", "HTTPS://ann:pw@B.example:443/b")
    for options in ({}, {"base_url": other.url}):
        with pytest.raises(
            DefinitionError, match=r"several origins.*https://b.example \(1\).*origin="
        ):
            load(*items, **options)
    kit = load(*items, origin="https://b.example/", base_url=other.url)
    assert kit.skipped == {"a": f"goes to another origin, {server.url}"}
    kit["b"].call()
    assert (other.last.path, other.last.headers["authorization"]) == ("/b", "Basic YW5uOnB3")
    with pytest.warns(UserWarning, match="no request goes there"):
        assert len(load(*items, origin="https://c.example")) == 0


@pytest.mark.parametrize(
    ("url", "base_path", "sent"),
    [
        ("{{root}}/a", "/mock", "/mock/a"),
        ("{{slash}}a", "/mock/", "/mock/a"),
        ("{{unset}}/a", "", "/a"),
        ("https://api.example/v1/a", "", "/v1/a"),
        ("https://api.example/v1/a", "/v1", "/v1/a"),
        ("https://api.example/v1/a", "/mock", "/mock/v1/a"),
        ("{{scheme}}://{{host}}:8443/v1/a", "", "/v1/a"),
        ("{{host}}:8443/v1/a", "", "/v1/a"),
    ],
)
def test_base_url(one, server, url, base_path, sent):
    root = "https://api.example/v1"
    own = {"root": root, "slash": f"{root}/", "scheme": "https", "host": "api.example"}
    one(item("t", url), own=own, base_url=server.url + base_path).call()
    assert server.last.path == sent


@pytest.mark.parametrize("kind", ["reference", "secret"])
def test_an_address_that_is_not_shown(one, server, monkeypatch, kind):
    monkeypatch.setenv("ROOT", root := f"{server.url}/v1")
    source = {
        "reference": {"variables": {"root": "${env:ROOT}"}},
        "secret": {"environment": environment(["root"], root=root), "origin": server.url},
    }
    tool = one(item("t", "{{root}}/a"), **source[kind])
    assert server.url not in f"{tool.url} {tool.call().url}"
    assert server.last.path == "/v1/a"


@pytest.mark.parametrize("url", ["{{host}}0", "{{base}}{{digit}}"])
def test_what_follows_a_base_url_cannot_lengthen_its_host(one, server, url):
    values = environment(["host"], host=f"127.0.0.1:{server.port}")
    tool = one(item("t", url), environment=values, origin=server.url)
    tool.call(dict.fromkeys(tool.schema["required"], "0"))
    assert server.last.path == "/0"


def test_a_remote_collection_needs_leave_to_name_another_origin(server, other):
    server.answer(collection(item("t", f"{other.url}/a")))
    with pytest.raises(DefinitionError, match="not where it came from"):
        HttpToolkit.from_postman(server.url, auth=Bearer(SECRET))
    assert len(HttpToolkit.from_postman(server.url, origin=other.url, auth=Bearer(SECRET))) == 1
    assert SECRET not in "".join(sent.everything for sent in server.received)
    server.answer(collection(item("t", f"{server.url}/a")))
    assert len(HttpToolkit.from_postman(server.url)) == 1


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"environment": {"a": "1"}}, "environment: is not a Postman environment.*variables="),
        ({"environment": "missing.json"}, "environment: missing.json: cannot be read"),
        ({"environment": "http://127.0.0.1:9/e.json"}, "not a URL"),
        ({"variables": {"a": "${nev:A}"}}, "variables.a: .*unknown reference"),
        ({"variables": ["a"]}, "variables: must be a mapping"),
        ({"origin": "api"}, "origin: must be one that the requests name"),
    ],
)
def test_the_developers_faults(load, options, fault):
    with pytest.raises(DefinitionError, match=fault):
        load(item("t", "{{base}}/"), **options)


PIECES = [
    "${env:CANARY}", "$<env:CANARY>", "${secret:token}", "${literal:TOKEN}", "${$}", "$", "{", "}",
    "{env:CANARY}", "%24%7Benv:CANARY%7D", "\\u0024{env:CANARY}", "{{dollar}}", "{{token}}",
    "{{ref}}", "{{base}}", "{{OTHER}}", "{{unset}}", "@", ":", "/", "?", "#", "\\", '"', "a", ".",
]  # fmt: skip
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("".join)


@settings(max_examples=40)
@given(a=texts, b=texts)
def test_no_text_becomes_a_reference_or_moves_a_credential(server, other, monkeypatch, a, b):
    monkeypatch.setenv("CANARY", "canary-value")
    monkeypatch.setenv("REF", SECRET)
    server.answer({"access_token": "t"})
    pair = [{"key": a, "value": b}]
    requests = [
        item(a, "{{base}}" + b, description=b),
        item("host", f"{a}{b}/x"),
        item("path", url_parts("{{base}}", a, ":id", id=b)),
        item("query", url_parts("{{base}}", query=pair)),
        item("header", "{{base}}/", headers={"X-A": a, "Cookie": b}),
        item("name", "{{base}}/", a, headers={b: "1"}),
        item("json", "{{base}}/", "POST", body=raw({a: b, "k": [a, "{{dollar}}"]})),
        item("bare", "{{base}}/", "POST", body=raw('{"k": {{value}}}')),
        item("text", "{{base}}/", "POST", body=raw(a + b, "text")),
        item("form", "{{base}}/", "POST", body={"mode": "urlencoded", "urlencoded": pair}),
        item("parts", "{{base}}/", "POST", body={"mode": "formdata", "formdata": pair}),
        item("key", "{{base}}/", auth=auth("apikey", key=a, value=b, **{"in": "query"})),
        item("login", "{{base}}/", auth=auth("basic", username=a, password=b)),
        item("client", "{{base}}/", auth=client(a + b)),
    ]
    own = {"base": server.url, "OTHER": other.url, "dollar": "$", "value": json.dumps({a: b})}
    given_values = {"token": SECRET, "secret": SECRET, "ref": "${env:REF}"}
    for request in requests:
        with warnings.catch_warnings(action="ignore"):
            try:
                kit = HttpToolkit.from_postman(
                    collection(request, variables=own), variables=given_values, origin=server.url
                )
            except DefinitionError as error:
                assert "has no value" in str(error)  # noqa: PT017
                continue
            saved = [tool.to_dict() for tool in kit]
        assert SECRET not in f"{saved} {kit.skipped}"
        for tool in kit:
            with suppress(ArgumentError):
                tool.call(dict.fromkeys(tool.schema["required"], "1"))
    assert server.received
    assert not any("canary-value" in sent.everything for sent in server.received)
    assert other.received == []
    server.received.clear()


def test_a_saved_credential_is_one_variable_which_the_collection_cannot_choose(
    server, tmp_path, monkeypatch
):
    requests = [item(name, server.url) for name in ("Forge", "Issues", "Teams")]
    source = collection(*requests, auth=auth("bearer", token=SECRET), info={"name": "Forge"})
    with pytest.warns(UserWarning, match="variables: HTTP_TOOLS_FORGE_TOKEN$"):
        HttpToolkit.from_postman(source).amend("Teams", timeout=5).save(path := tmp_path / "t.yaml")
    monkeypatch.setenv("FORGE_TOKEN", "meant for another service")
    monkeypatch.setenv("HTTP_TOOLS_FORGE_TOKEN", SECRET)
    for tool in HttpToolkit.from_file(path):
        tool.call()
    assert [each.headers["authorization"] for each in server.received] == [f"Bearer {SECRET}"] * 3


def test_a_variable_in_another_spelling_is_pointed_out(load):
    with pytest.warns(UserWarning, match="variables") as caught:
        load(item("t", "{{base}}/{{shopId}}"), variables={"shop_id": "1", "spare": "2"})
    assert [str(each.message) for each in caught] == [
        "variables: shop_id is not used; did you mean shopId?"
    ]
