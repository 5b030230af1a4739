"""References, and which literal values count as credentials."""

import traceback
from dataclasses import dataclass

import pytest
from pydantic import SecretStr

from http_tool_adapters import (
    Bearer,
    BlockedError,
    DefinitionError,
    HttpExecutor,
    HttpTool,
    SecretError,
)
from tests.support.servers import Response, redirect

CANARY = "canary/0123+4567"


def test_references_are_read_at_call_time_and_shown_unresolved(call, server, monkeypatch):
    tool = HttpTool(name="t", url="${env:API_URL}/users/${id}?k=${env:K}", auth=Bearer("${env:T}"))
    assert list(tool.schema["properties"]) == ["id"]
    with pytest.raises(SecretError, match=r"\$\{env:API_URL\} has no value"):
        call(tool, {"id": 1})
    for name, value in {"API_URL": server.url + "/v1/", "K": "a&b", "T": "from-a-file \n"}.items():
        monkeypatch.setenv(name, value)
    shown = "${env:API_URL}/users/1?k=${env:K}"
    assert call(tool, {"id": 1}).url == shown
    assert (server.last.target, server.last.headers["authorization"]) == (
        "/v1/users/1?k=a%26b",
        "Bearer from-a-file",
    )
    preview = tool.preview({"id": 1})
    assert (str(preview.url), preview.headers["authorization"]) == (shown, "Bearer ${env:T}")
    server.answer_in_turn(redirect("/v1/moved"), Response())
    assert call(tool, {"id": 1}).url == "${env:API_URL}/moved?k=${env:K}"


@dataclass
class User:
    token: SecretStr
    id: int = 7


def test_context_and_vault_functions(call, make, server):
    executor = HttpExecutor(vaults={"v": lambda path, context: f"{path}-{context.id}"})
    tool = make(
        "/${context:id}",
        headers={"A": "${context:token}", "B": "${vault://v/x/y}"},
        executor=executor,
    )
    call(tool, context=User(SecretStr("t")))
    assert (server.last.path, server.last.headers["a"], server.last.headers["b"]) == (
        "/7",
        "t",
        "x/y-7",
    )
    with pytest.raises(SecretError, match="context:id"):
        call(tool)


async def test_an_async_vault(make, server):
    async def vault(path, context):
        return path

    tool = make(headers={"A": "${vault://v/x}"}, executor=HttpExecutor(vaults={"v": vault}))
    await tool.acall()
    assert server.last.headers["a"] == "x"
    with pytest.raises(DefinitionError, match="only in async calls"):
        tool.call()


@pytest.mark.parametrize(
    "vaults", [{}, {"v": {}}, {"v": lambda *_: int(CANARY)}, {"v": {"x": f"{CANARY}\nmore"}}]
)
def test_a_failing_vault_is_named_without_its_secret(call, make, server, vaults):
    with pytest.raises(SecretError, match="vault://v/x") as caught:
        call(make(auth=Bearer("${vault://v/x}"), executor=HttpExecutor(vaults=vaults)))
    assert "canary" not in str(traceback.format_exception(caught.value))
    assert server.received == []


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        ({"password": 918273645}, None),
        ({"credentials": {"user": "bob", "pass": "918273645"}}, None),
        ('{"password": 918273645}', None),
        ('{"api_key": ["918273645"]}', None),
        ('{"password": "918273645"}', "text/plain"),
        ("user=a&password=918273645", None),
        ("<l><password>918273645</password></l>", None),
        ('<l password="918273645"/>', "text/xml"),
        ("<l><password><![CDATA[918273645]]></password></l>", "text/xml"),
    ],
)
def test_a_credential_is_found_however_the_body_is_written(make, server, other, body, content_type):
    tool = make(body=body, headers={"Content-Type": content_type}, overrides=["url"])
    with pytest.raises(BlockedError):
        tool.call({"url": other.url})
    with pytest.warns(UserWarning, match="left out"):
        assert "918273645" not in f"{tool.to_dict()} {tool.preview().content}"
    tool.call()
    if isinstance(body, dict):
        assert server.last.json == body
    else:
        assert server.last.body.decode().replace("]]>918273645<![CDATA[", "918273645") == body


def test_a_scheme_or_a_prefix_is_no_credential(make):
    options = {
        "headers": {"Authorization": "Client-ID ${env:K}"},
        "body": {"key": "customer/${id}"},
    }
    assert make(**options).to_dict().items() >= options.items()


def test_a_credential_cannot_be_a_default(make):
    with pytest.raises(DefinitionError, match="would read its default"):
        make(auth=Bearer("${token}"), parameters={"token": {"default": CANARY}})
