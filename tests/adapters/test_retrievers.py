"""Our search as each framework's tool retriever."""

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware.tool_search import ToolSearchMiddleware
from langchain_core.tools import StructuredTool
from llama_index.core.agent.workflow import FunctionAgent

from http_tool_adapters import Bearer, HttpToolkit
from http_tool_adapters.demo.scripted import scripted_langchain_model, scripted_llamaindex_model

ABOUT = {
    "list_issues": "List the issues of a project.",
    "close_issue": "Close an issue.",
    "weather": "The forecast for a city.",
    "the": "A name that search would take for filler.",
}


@pytest.fixture
def kit(make):
    return HttpToolkit(
        make(f"/{name}", name=name, description=about, auth=Bearer("${context:token}"))
        for name, about in ABOUT.items()
    )


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.filterwarnings("ignore::langchain_core._api.LangChainBetaWarning")
async def test_langchain_finds_a_tool_and_calls_it(kit, server, is_async):
    tools = kit.to_langchain()
    search = ToolSearchMiddleware(retriever=kit.to_langchain_retriever(), searchable_tools=tools)
    script = [(search.search_tool_name, {"query": "forecast"}), ("weather", {})]
    agent = create_agent(scripted_langchain_model(script), tools, middleware=[search])
    question, context = {"messages": [("user", "go")]}, {"token": "secret-token"}
    run = agent.ainvoke if is_async else agent.invoke
    state = run(question, context=context)
    found, called = [
        m for m in (await state if is_async else state)["messages"] if m.type == "tool"
    ]
    assert (found.artifact, called.status) == (["weather"], "success")
    assert [request.path for request in server.received] == ["/weather"]


def test_langchain_gets_only_tools_that_it_offered(kit):
    own = StructuredTool.from_function(lambda: "", name="reopen", description="Reopen an issue.")
    offered = [kit["list_issues"].to_langchain(), own]
    retriever = kit.to_langchain_retriever()
    hits = retriever.retrieve("close or reopen an issue", offered, None)
    assert [id(hit.tool) for hit in hits] == [id(own), id(offered[0])]
    assert retriever.retrieve("issue", [], None) == []


async def test_llamaindex_calls_a_tool_that_the_question_did_not_find(kit, server):
    retriever = kit.to_llamaindex_retriever({"token": "secret-token"})
    llm = scripted_llamaindex_model([("weather", {}), ("the", {})])
    agent = FunctionAgent(tool_retriever=retriever, llm=llm)
    assert [tool.metadata.name for tool in await agent.get_tools("forecast")] == ["weather"]
    await agent.run(user_msg="forecast")
    assert [(r.path, r.headers["authorization"]) for r in server.received] == [
        ("/weather", "Bearer secret-token"),
        ("/the", "Bearer secret-token"),
    ]


def test_an_exact_name_comes_first(kit):
    retriever = kit.to_llamaindex_retriever()
    assert [retriever.retrieve(name)[0].metadata.name for name in ABOUT] == list(ABOUT)
