"""`call_safe_operation`, which a client may allow without asking."""

import json

import pytest
from langchain_core.utils.function_calling import convert_to_openai_tool
from mcp import Client

from http_tool_adapters import DefinitionError, HttpToolkit
from http_tool_adapters.demo.description import describe
from tests.support.agents import Agent


@pytest.mark.parametrize(
    ("options", "arguments", "is_sent"),
    [
        ({}, {}, True),
        ({"body": "q", "safe": True}, {}, True),
        ({"overrides": ["method"]}, {}, True),
        ({"method": "DELETE"}, {}, False),
        ({"safe": False}, {}, False),
        ({"overrides": ["method"]}, {"method": "delete"}, False),
        ({"body": "q", "safe": True, "overrides": ["body"]}, {"body": "mutation"}, False),
    ],
)
def test_only_a_safe_call_is_sent(make, server, options, arguments, is_sent):
    agent = Agent(make(**options), safe_calls=True)
    for given in (arguments, json.dumps(arguments)):
        reply = agent.call_safe_operation(name="t", arguments=given)
        assert ("use call_operation" in reply.get("error", "")) is not is_sent
    assert len(server.received) == 2 * is_sent
    assert agent.call("t", arguments)["status"] == 200


def test_it_reads_as_call_operation_does(make, server):
    server.answer([{"n": 1}, {"n": 2}])
    agent = Agent(make(), safe_calls=True)
    assert agent.call_safe_operation(name="t", sort="-n", limit=1)["body"] == [{"n": 2}]
    assert "no operation" in agent.call_safe_operation(name="absent")["error"]


async def test_it_is_marked_read_only_and_is_opt_in(server):
    shop = HttpToolkit.from_openapi(describe(), server.url)
    kit = shop.for_agent(safe_calls=True, code="write")
    async with Client(kit.to_mcp()) as client:
        hints = {t.name: t.annotations.read_only_hint for t in (await client.list_tools()).tools}
    assert (hints["call_safe_operation"], hints["call_operation"]) == (True, False)
    assert set(kit.interrupt_on()) == {"call_operation", "run_code"}
    definitions = [convert_to_openai_tool(tool)["function"] for tool in kit.to_langchain()]
    assert len(json.dumps(definitions, separators=(",", ":"))) <= 4000
    assert "call_safe_operation" not in shop.for_agent()
    with pytest.raises(DefinitionError, match="safe_calls"):
        shop.for_agent(safe_calls="yes")
