"""The tools of a collection or a recording work wherever any other tool does."""

import pickle

import pytest
from mcp import Client

from http_tool_adapters import Bearer, BlockedError, HttpExecutor, HttpToolkit
from tests.support.samples import collection, entry, item, raw, recording

TOKEN = "t0ken-0123456789"
BODY = {"shop": "north", "qty": 1, "note": None}
SOURCES = {
    "postman": collection(item("add", "{{base}}/orders/:order_id", "POST", body=raw(BODY))),
    "har": recording(entry("https://app.example/orders/7", "POST", BODY)),
}
GIVEN = {"order_id": "3", "qty": 2}


@pytest.fixture(params=SOURCES)
def load(request, server, monkeypatch):
    monkeypatch.setenv("TOKEN", TOKEN)
    server.answer({"echo": TOKEN})
    common = {"base_url": server.url, "auth": Bearer("${env:TOKEN}"), "fixed": {"shop": "south"}}
    return lambda **options: HttpToolkit.load(SOURCES[request.param], **common | options)


def check(server, shown):
    assert (server.last.path, server.last.json) == ("/orders/3", {"shop": "south", "qty": 2})
    assert server.last.headers["authorization"] == f"Bearer {TOKEN}"
    assert "***" in str(shown)
    assert TOKEN not in str(shown)


@pytest.mark.parametrize("form", [{}, {"portable": True}, {"strict": True}])
def test_both_frameworks(load, server, form):
    kit = load(**form)
    check(server, kit.to_langchain()[0].invoke(GIVEN))
    check(server, kit.to_llamaindex()[0].call(**GIVEN).content)


async def test_mcp(load, server):
    [tool] = kit = load()
    async with Client(kit.to_mcp()) as client:
        result = await client.call_tool(tool.name, GIVEN)
    check(server, result.content[0].text)


def test_saving_and_pickling(load, server, tmp_path):
    load().save(tmp_path / "tools.yaml")
    for [tool] in (
        HttpToolkit.from_file(tmp_path / "tools.yaml"),
        pickle.loads(pickle.dumps(load())),
    ):
        check(server, tool.call(GIVEN).for_model())


def test_approval(load, server):
    [tool] = load(executor=HttpExecutor(approve=lambda *_: False))
    with pytest.raises(BlockedError):
        tool.call(GIVEN)
    assert server.received == []
