"""Both frameworks, with their real agents and their real OpenAI clients."""

import asyncio
import inspect
import json
from dataclasses import dataclass

import pytest
from langchain.agents import create_agent
from langchain_core.tools import StructuredTool
from langchain_core.tracers.run_collector import RunCollectorCallbackHandler
from langchain_openai import ChatOpenAI
from langchain_tests.integration_tests import ToolsIntegrationTests
from langchain_tests.unit_tests import ToolsUnitTests
from llama_index.core.agent.workflow import CodeActAgent, FunctionAgent
from llama_index.core.llms import ChatMessage
from llama_index.core.llms.mock import MockFunctionCallingLLM
from llama_index.core.tools import FunctionTool
from llama_index.core.tools.calling import call_tool
from llama_index.llms.openai import OpenAI

from http_tool_adapters import Bearer, HttpTool, HttpToolkit, SecretError
from http_tool_adapters.demo import __main__ as demo
from http_tool_adapters.demo.scripted import scripted_langchain_model, scripted_llamaindex_model
from tests.support.servers import Response
from tests.support.ways import run, tool_call


class StandardTool:
    @pytest.fixture(autouse=True)
    def _tool(self, make):
        self.structured = make("/?city=${city}").to_langchain()

    @property
    def tool_constructor(self):
        return self.structured

    @property
    def tool_invoke_params_example(self):
        return {"city": "Paris"}


class TestLangChainUnit(StandardTool, ToolsUnitTests):
    pass


class TestLangChainIntegration(StandardTool, ToolsIntegrationTests):
    pass


def test_both_show_the_same_schema(make):
    for tool in (make(), make("/${id}", description="x" * 2000, strict=True)):
        structured, function = tool.to_langchain(), tool.to_llamaindex()
        assert isinstance(structured, StructuredTool)
        assert isinstance(function, FunctionTool)
        assert structured.args == tool.schema["properties"]
        assert list(function.metadata.fn_schema.model_fields) == list(structured.args)
        shown = function.metadata.to_openai_tool()["function"]
        assert shown == {"name": "t", "description": tool.description, "parameters": tool.schema}


def test_the_program_gets_the_whole_body_beside_the_models_view(make, server):
    server.answer(list(range(1000)), headers={"Set-Cookie": "a=1", "X-A": "b"})
    tool = make(max_response_chars=100)
    message, output = tool.to_langchain().invoke(tool_call(tool, {})), tool.to_llamaindex()()
    assert message.content == output.content == tool.call().for_model()
    assert tool.to_langchain().invoke({}) == json.loads(message.content)
    assert message.artifact == output.raw_output
    assert (message.artifact["status"], message.artifact["body"]) == (200, list(range(1000)))
    assert message.artifact["headers"].keys() == {"content-length", "content-type", "x-a"}


def test_an_artifact_without_the_body_is_json(make, server):
    server.answer(b"\xff\x00", headers={"Content-Type": "image/png"})
    tool = make()
    [structured] = HttpToolkit([tool]).to_langchain(artifact=False)
    message = structured.invoke(tool_call(tool, {}))
    whole = tool.to_langchain().invoke(tool_call(tool, {}))
    assert (message.content, whole.artifact.pop("body")) == (whole.content, b"\xff\x00")
    assert json.loads(message.model_dump_json())["artifact"] == whole.artifact
    assert structured.invoke(tool_call(tool, {"wrong": 1})).artifact is None


def test_langchain_is_told_what_is_safe_and_the_tags(make):
    read, write = make(tags=["issues"]).to_langchain(), make(method="POST").to_langchain()
    assert (read.metadata, read.tags) == ({"safe": True, "tags": ["issues"]}, ["issues"])
    assert (write.metadata, write.tags) == ({"safe": False, "tags": []}, [])


async def test_an_agent_that_writes_code_sees_real_arguments(make, server):
    tool = make(
        "/${city}?from=${from}&unit=${unit}",
        name="get-weather",
        description="The forecast.",
        parameters={"from": {"type": "integer", "description": "First day.", "default": 0}},
    ).to_llamaindex()
    prompts, results = [], []

    def respond(messages, **_):
        prompts.append(messages[0].content)
        code = "<execute>get_weather('Oslo', 2, unit='C')</execute>"
        return ChatMessage(role="assistant", content="done" if results else code)

    def execute(code: str):
        results.append(eval(code, {tool.real_fn.__name__: tool.real_fn}))

    llm = MockFunctionCallingLLM(response_generator=respond, is_chat_model=True)
    await CodeActAgent(execute, tools=[tool], llm=llm, streaming=False).run(user_msg="go")
    assert "def get_weather(city: str, from_: int = None, *, unit: str) -> dict:" in prompts[0]
    assert "The forecast.\ncity: string\nfrom_: integer (First day. default 0)" in prompts[0]
    assert results[0]["status"] == 200
    assert inspect.iscoroutinefunction(tool.async_fn)
    await tool.async_fn("Oslo", from_=2, unit="C")
    assert [(r.path, r.query) for r in server.received] == [
        ("/Oslo", [("from", "2"), ("unit", "C")])
    ] * 2
    with pytest.raises(TypeError, match="two values for city"):
        tool.fn("Oslo", city="Bergen")


def test_llamaindex_calls_with_one_argument(make, server):
    function = make("/${v}").to_llamaindex()
    call_tool(function, {"v": "a"}), function("b"), function.fn(v="c")
    assert [request.path for request in server.received] == ["/a", "/b", "/c"]


def test_service_errors_are_returned_and_developer_errors_raised(ask, dead_url):
    assert "could not connect" in ask(HttpTool(name="t", url=dead_url))["error"]
    with pytest.raises(SecretError):
        ask(HttpTool(name="t", url=dead_url, auth=Bearer("${env:NOT_SET_ANYWHERE}")))


async def test_agents_go_on_after_errors(make, dead_url):
    tools = [make("/${v}"), HttpTool(name="dead", url=dead_url)]
    script = [("t", {"wrong": 1}), ("dead", {}), ("t", {"v": 1})]
    agent = create_agent(scripted_langchain_model(script), [tool.to_langchain() for tool in tools])
    messages = (await agent.ainvoke({"messages": [("user", "go")]}))["messages"]
    assert [message.status for message in messages if message.type == "tool"] == [
        "error",
        "error",
        "success",
    ]
    agent = FunctionAgent(
        tools=[tool.to_llamaindex() for tool in tools], llm=scripted_llamaindex_model(script)
    )
    assert [c.tool_output.is_error for c in (await agent.run(user_msg="go")).tool_calls] == [
        True,
        True,
        False,
    ]


def chat_api(request):
    """A scripted stand-in for the chat API: one tool call, then a closing word."""
    message = {"role": "assistant", "content": "done"}
    if request.json["messages"][-1]["role"] != "tool":
        function = {"name": "t", "arguments": '{"city": "東京", "days": null}'}
        message = {
            "role": "assistant",
            "tool_calls": [{"id": "c", "type": "function", "function": function}],
        }
    choice = {"index": 0, "message": message, "finish_reason": "stop"}
    return Response(
        {"id": "1", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice]},
        headers={"Connection": "close"},
    )


@pytest.mark.parametrize("strict", [False, True])
async def test_schema_and_result_over_the_wire(make, server, other, strict):
    other.respond = chat_api
    server.answer({"sky": "晴"})
    tool = make(
        "/?city=${city}&days=${days}",
        parameters={"days": {"type": "integer"}},
        required=["city"],
        strict=strict,
    )
    model = ChatOpenAI(model="gpt-4o", base_url=other.url, api_key="none").bind_tools(
        [tool.to_langchain()], strict=strict
    )
    reply = model.invoke("go")
    model.invoke([("user", "go"), reply, tool.to_langchain().invoke(reply.tool_calls[0])])
    llm = OpenAI(model="gpt-4o", api_base=other.url, api_key="none", strict=strict)
    await FunctionAgent(tools=[tool.to_llamaindex()], llm=llm, streaming=False).run(user_msg="go")
    function = {
        "name": "t",
        "description": tool.description,
        "parameters": tool.schema,
        "strict": strict,
    }
    assert [request.json["tools"] for request in other.received] == [
        [{"type": "function", "function": function}]
    ] * 4
    results = [request.json["messages"][-1]["content"] for request in other.received[1::2]]
    assert results == ['{"status":200,"body":{"sky":"晴"}}'] * 2
    assert [request.query for request in server.received] == [[("city", "東京")]] * 2


@dataclass
class Session:
    token: str


async def test_200_users_each_send_only_their_own_token(make, server):
    tool = make("/${user}", auth=Bearer("${context:token}"))
    shared = tool.to_langchain()

    async def through_langgraph(user):
        agent = create_agent(
            scripted_langchain_model([("t", {"user": user})]), [shared], context_schema=Session
        )
        await agent.ainvoke({"messages": [("user", "go")]}, context=Session(f"token-{user}"))

    async def through_langchain(user):
        await tool.to_langchain({"token": f"token-{user}"}).ainvoke({"user": user})

    async def through_llamaindex(user):
        await tool.to_llamaindex({"token": f"token-{user}"}).acall(user=user)

    for way in (through_langgraph, through_langchain, through_llamaindex):
        server.received.clear()
        await asyncio.gather(*map(way, range(200)))
        sent = sorted(
            (request.path, request.headers["authorization"]) for request in server.received
        )
        assert sent == sorted((f"/{user}", f"Bearer token-{user}") for user in range(200))


def test_a_trace_holds_no_context(make, server):
    server.respond = lambda request: Response(request.everything)
    tool, collector = make(auth=Bearer("${context:token}")), RunCollectorCallbackHandler()
    structured = tool.to_langchain({"token": "canary-token"})
    structured.invoke(tool_call(tool, {}), {"callbacks": [collector]})
    trace = f"{vars(collector.traced_runs[0])} {structured!r} {structured.model_dump()}"
    assert ("Bearer ***" in trace, "canary" in trace) == (True, False)


def test_the_demo_runs_both_agents(capsys, monkeypatch):
    monkeypatch.setattr("sys.argv", ["demo"])
    monkeypatch.setattr(asyncio, "run", run)
    demo.main()
    printed = capsys.readouterr().out
    assert "scripted" in printed
    assert [
        printed.count(text)
        for text in ('-> {"status":200', '-> {"error"', '"price":30', "3 alerts_create done")
    ] == [6, 2, 2, 4]
