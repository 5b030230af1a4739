"""The gateway's HTTP function and the API Call module."""

import base64
import json

import pytest

from http_tool_adapters import (
    Bearer,
    DefinitionError,
    HttpExecutor,
    HttpTool,
    HttpToolkit,
    NetworkError,
)
from tests.support.servers import Response, redirect

TEXT = {"type": "string"}


def gateway(options, **top):
    return {
        "name": "f",
        "description": "Does it",
        "backend": {"kind": "Http", "options": options},
    } | top


def test_gateway_defaults(server):
    tool = HttpTool.from_dict(
        gateway(
            {"url": server.url + "/${a}?b=${b}"},
            parameters={"a": TEXT, "b": TEXT | {"default": "x"}},
        )
    )
    assert (tool.schema["required"], tool.to_dict()["timeout"], tool.description) == (
        ["a", "b"],
        10,
        "Does it",
    )
    server.answer_in_turn(redirect("/on", 307), Response())
    tool.call({"a": "1", "b": "2"})
    assert [(r.method, r.target) for r in server.received] == [("POST", "/1?b=2"), ("POST", "/on")]


def test_gateway_options(server):
    options = {
        "url": server.url + "/find?q=${q}",
        "method": "GET",
        "headers": {"Authorization": "Bearer ${vault://local/shop}", "X-Q": "${q}"},
        "timeout": 2500,
        "followRedirect": False,
        "response_at": "a.b",
        "response_path": "c",
    }
    executor = HttpExecutor(vaults={"local": {"shop": "s"}})
    tool = HttpTool.from_dict(
        gateway(options, strict=True, parameters={"q": TEXT}), executor=executor
    )
    server.answer({"a": {"b": 1}, "c": 2}, 302, {"Location": "/on"})
    result = tool.call({"q": "a&b"})
    assert (result.status, result.body, tool.to_dict()["timeout"]) == (302, 1, 2.5)
    assert (server.last.query, server.last.headers["authorization"]) == ([("q", "a&b")], "Bearer s")


@pytest.mark.parametrize(
    "body",
    [
        '{"title": "${title}", "priority": "${priority}"}',
        {"title": "${title}", "priority": "${priority}"},
    ],
)
def test_gateway_optional_member_is_left_out(ask, server, body):
    parameters = {"title": TEXT, "priority": TEXT | {"enum": ["low", "high"]}}
    options = {"url": server.url, "headers": {"Content-Type": "application/json"}, "body": body}
    ask(
        HttpTool.from_dict(gateway(options, parameters=parameters, required=["title"])),
        {"title": 'a "b"'},
    )
    assert server.last.json == {"title": 'a "b"'}


@pytest.mark.parametrize("dotted", [False, True])
def test_gateway_tls_counts_only_when_enabled(serve, authority, dotted):
    service = serve(tls=authority.server_context())

    def tool(enabled):
        tls = {"enabled": enabled, "trusted_certs": ["ca"], "certs": [], "loose": False}
        options = {f"tls.{key}": value for key, value in tls.items()} if dotted else {"tls": tls}
        executor = HttpExecutor(certificates={"ca": authority.path})
        return HttpTool.from_dict(gateway({"url": service.url} | options), executor=executor)

    assert tool(True).call().ok
    with pytest.raises(NetworkError):
        tool(False).call()


def test_gateway_unused_parameter_stays_even_when_saved(server):
    with pytest.warns(UserWarning, match="unit is unused"):
        tool = HttpTool.from_dict(gateway({"url": server.url}, parameters={"unit": TEXT}))
    assert (
        tool.schema["properties"]
        == HttpTool.from_dict(tool.to_dict()).schema["properties"]
        == {"unit": TEXT}
    )


@pytest.mark.parametrize(
    ("data", "fault"),
    [
        ({"name": "f", "backend": {"kind": "Wasm", "options": {}}}, r"backend\.kind: 'Wasm'"),
        (gateway({"url": "http://a.test", "retry": 1}), r"backend\.options\.retry"),
        (gateway({}), "url: is missing"),
        ({"url": "http://a.test", "method": "", "authType": "NONE"}, "method: is missing or empty"),
        ({"url": " ", "method": "GET"}, "url: is missing or empty"),
        ({"timeoutSeconds": 5}, "(?s)url: is missing.*method: is missing"),
        ({"url": "http://a.test", "method": "GET", "authType": "BEARER"}, "pass auth="),
        ({"url": "http://a.test", "method": "GET", "authType": "DIGEST"}, "authType: must be"),
    ],
)
def test_faults(data, fault):
    with pytest.raises(DefinitionError, match=fault):
        HttpTool.from_dict(data)


def test_api_call_module(ask, server):
    server.answer({"choices": [{"message": {"content": "hi"}}]})
    tool = HttpTool.from_dict(
        {
            "url": server.url + "/chat",
            "method": "post",
            "description": "Chats.",
            "headers": '{"Content-Type": "application/json"}',
            "body": '{"a":  1}',
            "authType": "BASIC",
            "authValue": "me:pass:word",
            "responseJsonPath": "$.choices[0].message.content",
            "timeoutSeconds": "5",
        }
    )
    assert tool.name == f"post_127_0_0_1_{server.port}_chat"
    assert tool.description == f"Chats.\nPOST {server.url}/chat (the call needs no arguments)"
    assert (list(tool.schema["properties"]), tool.schema["required"]) == (
        ["url", "method", "body", "headers"],
        [],
    )
    assert (ask(tool), tool.step("text")) == ({"status": 200, "body": "hi"}, "HTTP 200\nhi")
    assert server.last.body == b'{"a":  1}'
    assert (
        server.last.headers["authorization"]
        == "Basic " + base64.b64encode(b"me:pass:word").decode()
    )


def test_api_call_export_with_blank_fields(server):
    blanks = dict.fromkeys(
        ["description", "headers", "body", "authValue", "responseJsonPath", "timeoutSeconds"], ""
    )
    tool = HttpTool.from_dict(
        {"url": server.url, "method": "GET", "authType": "bearer"} | blanks,
        auth=Bearer("t"),
        name="mine",
    )
    assert (tool.name, tool.call().body) == ("mine", {"ok": True})
    assert (server.last.body, server.last.headers["authorization"]) == (b"", "Bearer t")


def test_api_call_headers_that_are_not_json_are_left_out(server):
    with pytest.warns(UserWarning, match="not a valid JSON object"):
        HttpTool.from_dict({"url": server.url, "method": "GET", "headers": "{X-A: 1"}).call()
    assert "x-a" not in server.last.headers


def test_a_forgotten_name_is_warned_of():
    with pytest.warns(UserWarning, match="add the key name"):
        HttpTool.from_dict({"url": "http://a.test/${id}", "method": "GET"})


def test_a_password_is_plain_text(server):
    login = "bob:Xy$<Zq9>k2"
    module = {"url": server.url, "method": "GET", "authType": "BASIC", "authValue": login}
    HttpTool.from_dict(module).call()
    assert base64.b64decode(server.last.headers["authorization"][6:]).decode() == login


def test_modules_at_one_address_get_their_own_names(tmp_path):
    modules = [{"url": f"http://a.test/x?v={n}", "method": "GET"} for n in (1, 2)]
    faulty = [modules[0] | {"authType": "BEARER", "headers": 5}, {"name": "a", "Name": "b"}]
    (tmp_path / "t.json").write_text(json.dumps(modules + faulty))
    kit = HttpToolkit.from_file(tmp_path / "t.json", skip_invalid=True)
    assert [tool.name for tool in kit] == ["get_a_test_x", "get_a_test_x_2"]
    assert list(kit.skipped) == ["tool 3", "a"]


@pytest.mark.parametrize("form", ["{}", "version: 1\ntools:\n{}"])
def test_a_typo_in_native_headers_does_not_turn_on_overrides(tmp_path, form):
    tool = "- name: t\n  url: http://a.test\n  method: GET\n  headers:\n    X-Team:blue"
    (tmp_path / "t.yaml").write_text(form.format(tool))
    with pytest.raises(DefinitionError, match="headers: must be a mapping"):
        HttpToolkit.from_file(tmp_path / "t.yaml")
