"""Toolkits as MCP servers, met by the SDK's own client."""

import asyncio
import base64
import json
import os
import socket
import sys
import threading
from contextlib import asynccontextmanager
from importlib.metadata import version

import httpx2
import pytest
import uvicorn
from mcp import Client, MCPError, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.server.transport_security import TransportSecuritySettings

from http_tool_adapters import Bearer, HttpExecutor, HttpToolkit
from tests.support.servers import Response

TOKEN = "s3cr3t-T0KEN-9f8e7d"


def read(result):
    return json.loads(result.content[0].text)


async def check_cancelling(client, server, name):
    """The service sees its connection closed, and the MCP server goes on."""
    asked, left = threading.Event(), threading.Event()

    def wait(connection):
        asked.set()
        connection.recv(1)
        left.set()

    server.answer_in_turn(wait, Response("next"))
    call = asyncio.create_task(client.call_tool(name, {}))
    assert await asyncio.to_thread(asked.wait, 10)
    call.cancel()
    await asyncio.wait([call])
    assert await asyncio.to_thread(left.wait, 10)
    assert read(await client.call_tool(name, {}))["body"] == "next"


async def test_schemas_text_hints_and_errors_are_ours(make, server):
    get = make("/${id}", name="get", parameters={"id": {"type": "integer"}})
    kit = HttpToolkit([get, make(name="wipe", method="DELETE")])
    async with Client(kit.to_mcp()) as client:
        assert [
            (
                t.description,
                t.input_schema,
                t.annotations.read_only_hint,
                t.annotations.destructive_hint,
            )
            for t in (await client.list_tools()).tools
        ] == [(tool.description, tool.schema, tool is get, tool is not get) for tool in kit]
        server.answer({"why": "gone"}, 404)
        result = await client.call_tool("get", {"id": 1})
        expected = (await get.acall({"id": 1})).for_model()
        assert (result.is_error, result.content[0].text) == (False, expected)
        for name, fault in ("get", "id"), ("wipes", "did you mean wipe?"):
            result = await client.call_tool(name)
            assert result.is_error
            assert fault in read(result)["error"]


async def test_images_and_pdfs_are_content(make, server):
    async with Client(HttpToolkit([make()]).for_agent(media=True).to_mcp()) as client:
        server.answer(png := b"\x89PNG\r\n\x1a\n\0\xff", headers={"Content-Type": "image/png"})
        _, image = (await client.call_tool("t")).content
        assert (image.mime_type, base64.b64decode(image.data)) == ("image/png", png)
        server.answer(pdf := b"%PDF-1.7\n\0\xff", headers={"Content-Type": "application/pdf"})
        _, file = (await client.call_tool("t")).content
        assert base64.b64decode(file.resource.blob) == pdf


async def from_a_coroutine(request):
    return {"token": TOKEN}


@pytest.mark.parametrize(
    "context", [{"token": TOKEN}, lambda _: {"token": TOKEN}, from_a_coroutine]
)
async def test_context_is_a_value_or_a_function(make, server, context):
    kit = HttpToolkit([make(auth=Bearer("${context:token}"))])
    async with Client(kit.to_mcp(context)) as client:
        await client.call_tool("t")
    assert server.last.headers["authorization"] == f"Bearer {TOKEN}"


def leak(*_):
    raise RuntimeError(TOKEN)


async def test_the_developers_errors_reach_the_client_without_a_credential(make, caplog):
    executor = HttpExecutor(vaults={"v": leak})
    vaulted = HttpToolkit([make(auth=Bearer("${vault://v/key}"), executor=executor)])
    for mcp, fault in [
        (HttpToolkit([make(auth=Bearer("${context:token}"))]).to_mcp({}), "${context:token}"),
        (vaulted.to_mcp(), "vault"),
        (vaulted.for_agent().to_mcp({"token": TOKEN}), "user:"),
        (vaulted.to_mcp(leak), "context function raised RuntimeError"),
    ]:
        async with Client(mcp) as client:
            result = await client.call_tool("t")
            assert result.is_error
            assert fault in read(result)["error"]
            assert TOKEN not in result.model_dump_json() + caplog.text
            assert (await client.list_tools()).tools


async def test_a_context_function_may_refuse_in_its_own_words(make, server):
    def refuse(request):
        raise MCPError(-32001, "sign in first")

    async with Client(HttpToolkit([make()]).to_mcp(refuse)) as client:
        with pytest.raises(MCPError, match="sign in first"):
            await client.call_tool("t")
    assert server.received == []


@asynccontextmanager
async def over_http(mcp):
    """Gives a function that connects as a user."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        web = uvicorn.Server(uvicorn.Config(mcp.streamable_http_app(), log_config=None, ws="none"))
        serving = asyncio.create_task(web.serve([listener]))

        @asynccontextmanager
        async def connect(token, mode):
            async with (
                httpx2.AsyncClient(headers={"X-Token": token}, verify=False) as http,
                Client(streamable_http_client(url, http_client=http), mode=mode) as client,
            ):
                yield client

        try:
            yield connect
        finally:
            web.should_exit = True
            await serving


async def test_over_http_users_share_no_token_and_no_answer(make, server):
    kit = HttpToolkit(
        [make("/${who}", auth=Bearer("${context:token}")), make(name="slow")]
    ).for_agent()
    mcp = kit.to_mcp(lambda call: {"token": call.request.headers["x-token"]})
    server.respond = lambda request: Response({"of": request.path})
    async with (
        over_http(mcp) as connect,
        connect("token-of-ada", "auto") as ada,
        connect("token-of-bob", "legacy") as bob,
    ):
        users = [("ada", ada), ("bob", bob)] * 3
        results = await asyncio.gather(*(c.call_tool("t", {"who": who}) for who, c in users))
        assert sorted((r.path, r.headers["authorization"]) for r in server.received) == sorted(
            (f"/{who}", f"Bearer token-of-{who}") for who, _ in users
        )
        handle = {"answer": read(results[0])["answer"]}
        assert read(await ada.call_tool("read_answer", handle))["body"] == {"of": "/ada"}
        foreign = await bob.call_tool("read_answer", handle)
        assert foreign.is_error
        assert "/ada" not in foreign.content[0].text
        for client in ada, bob:
            await check_cancelling(client, server, "slow")


@pytest.mark.parametrize(("host", "status"), [("tools.example.com", 200), ("other.test", 421)])
async def test_under_a_real_host_name(make, host, status):
    hosts = TransportSecuritySettings(allowed_hosts=["tools.example.com", "tools.example.com:*"])
    mcp = HttpToolkit([make()]).to_mcp()
    app = mcp.streamable_http_app(transport_security=hosts, json_response=True)
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    hello["clientInfo"] = {"name": "test", "version": "1"}
    async with (
        app.router.lifespan_context(app),
        httpx2.AsyncClient(transport=httpx2.ASGITransport(app)) as client,
    ):
        message = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
        answer = await client.post(f"https://{host}/mcp", json=message)
    assert answer.status_code == status
    if status == 200:
        assert answer.json()["result"]["serverInfo"]["version"] == version("http-tool-adapters")


async def test_serve_speaks_only_the_protocol_on_stdout(server, tmp_path):
    upload = {"multipart/form-data": {"schema": {"properties": {"file": {"format": "binary"}}}}}
    paths = {
        "/ping": {"get": {"operationId": "ping"}},
        "/up": {"post": {"operationId": "upload", "requestBody": {"content": upload}}},
    }
    spec = tmp_path / "spec.json"
    spec.write_text(json.dumps({"openapi": "3.0.3", "paths": paths}))
    words = ["-m", "http_tool_adapters", "serve", str(spec), "--base-url", server.url]
    words += ["--bearer", "${env:KEY}", "--exclude", "nothing", "--code", "read"]
    command = StdioServerParameters(
        command=sys.executable, args=words, env={**os.environ, "KEY": TOKEN}
    )
    unreadable = []

    async def note(message):
        if isinstance(message, Exception):
            unreadable.append(message)

    with (tmp_path / "log").open("w") as log:
        async with Client(stdio_client(command, log), message_handler=note) as client:
            listed = [tool.name for tool in (await client.list_tools()).tools]
            assert listed == ["ping", "upload", "read_answer", "run_code"]
            printed = await client.call_tool("run_code", {"code": "print(call('ping'))"})
            assert "'ok': True" in read(printed)["body"]
            assert server.last.headers["authorization"] == f"Bearer {TOKEN}"
            await client.call_tool("upload", {"file": f"@{spec}"})
            assert not any(b"openapi" in request.body for request in server.received)
            await check_cancelling(client, server, "ping")
    assert unreadable == []
    [warning] = (tmp_path / "log").read_text().splitlines()
    assert warning.startswith("http-tools: warning: ")
