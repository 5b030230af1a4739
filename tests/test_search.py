import json

import pytest
from langchain.agents import create_agent
from llama_index.core.agent.workflow import FunctionAgent

from http_tool_adapters import Bearer, HttpTool, HttpToolkit
from http_tool_adapters.demo.description import describe
from http_tool_adapters.demo.scripted import scripted_langchain_model, scripted_llamaindex_model


@pytest.fixture
def kit(server):
    return HttpToolkit.from_openapi(describe(), server.url, auth=Bearer("${context:token}"))


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("remove a coupon", "coupons_delete"),
        ("what is the temperature in Oslo?", "get_weather"),
        ("edit supplier", "suppliers_update"),
        ("searchBooks", "search_books"),
    ],
)
def test_the_best_match_comes_first(kit, query, name):
    assert [tool.name for tool in kit.search(query, limit=1)] == [name]


@pytest.mark.parametrize("query", ["", '"', "NEAR( * ^ :", "zebra\0", "\ud800", "the"])
def test_a_query_is_never_syntax(kit, query):
    assert kit.search(query) == []


@pytest.mark.parametrize("strict", [False, True])
def test_three_tools_cost_under_2000_characters(server, strict):
    tools = (
        HttpToolkit.from_openapi(describe(), server.url, strict=strict).searchable().to_llamaindex()
    )
    assert [tool.metadata.name for tool in tools] == [
        "find_operations",
        "describe_operation",
        "call_operation",
    ]
    assert len(json.dumps([tool.metadata.to_openai_tool() for tool in tools])) < 2000


async def test_an_agent_finds_reads_and_calls_one_operation_among_hundreds(kit, server):
    script = [
        ("find_operations", {"query": "rename a warehouse"}),
        ("describe_operation", {"name": "warehouses_update"}),
        ("call_operation", {"name": "warehouses_update", "arguments": '{"id": 1, "name": "East"}'}),
    ]
    tools, context = kit.searchable(), {"token": "t"}
    agent = create_agent(scripted_langchain_model(script), tools.to_langchain())
    messages = agent.invoke({"messages": [("user", "go")]}, context=context)["messages"]
    results = [message.content for message in messages if message.type == "tool"]
    agent = FunctionAgent(tools=tools.to_llamaindex(context), llm=scripted_llamaindex_model(script))
    assert [c.tool_output.content for c in (await agent.run(user_msg="go")).tool_calls] == results
    found, described, _ = (json.loads(result)["body"] for result in results)
    assert len(kit) > 200
    assert "warehouses_update" in [match["name"] for match in found]
    assert described["parameters"] == kit["warehouses_update"].schema
    sent = [(r.method, r.path, r.json, r.headers["authorization"]) for r in server.received]
    assert sent == [("PATCH", "/warehouses/1", {"name": "East"}, "Bearer t")] * 2


def test_mistakes_come_back_to_the_model(ask, kit):
    tool = kit.searchable()["call_operation"]
    assert "did you mean get_book" in ask(tool, {"name": "get_boo"})["error"]
    assert ask(tool, {"name": "get_book"})["error"] == "id: is required"


def test_text_without_spaces_is_found(kit):
    weather = HttpTool(name="t", description="查询城市天气", url="http://a.test")
    assert HttpToolkit([*kit, weather]).search("天气") == [weather]
