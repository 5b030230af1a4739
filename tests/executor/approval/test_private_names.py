"""If a framework changes a private name that we use, no write is sent."""

import dataclasses
import sys

import pytest
from langchain_core.tools import BaseTool
from langgraph._internal import _scratchpad
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Command, interrupt
from llama_index.core.workflow import StartEvent, StopEvent, Workflow, step
from workflows.runtime.types import results

from http_tool_adapters import DefinitionError, HttpExecutor, HttpToolkit, llamaindex_approval
from http_tool_adapters.adapters.langchain import HttpStructuredTool
from http_tool_adapters.executor.approval import langgraph as journals
from tests.support.pauses import calling, invoke, node_graph


def rename_in_langgraph(monkeypatch, text):
    modules = [m for name, m in sys.modules.items() if name.startswith("langgraph.")]
    places = [(m, k) for m in modules for k, v in vars(m).items() if type(v) is str and v == text]
    assert places
    for module, name in places:
        monkeypatch.setattr(module, name, f"{text}_renamed")


def check_only_reads_are_sent(make, server, approve, package):
    for executor in HttpExecutor(approve=approve), None:
        with pytest.raises(DefinitionError, match=f"nothing was sent.*{package}"):
            make(method="POST", executor=executor).call()
    make().call()
    assert [request.method for request in server.received] == ["GET"]


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        *(f"__pregel_{name}" for name in ("read", "call", "send", "scratchpad", "task_id", "push")),
        *("__interrupt__", "__resume__", "__error__"),
    ],
)
def test_a_renamed_setting_of_langgraph(make, server, monkeypatch, text, is_async):
    rename_in_langgraph(monkeypatch, text)
    graph = node_graph(
        lambda _: check_only_reads_are_sent(make, server, interrupt, "langgraph"), InMemorySaver()
    )
    invoke(graph, {"messages": []}, is_async)
    assert server.received


@pytest.mark.parametrize(
    "name",
    [
        *("resume", "get_null_resume", "interrupt_counter"),
        *("put_writes", "checkpoint_pending_writes", "checkpointer"),
    ],
)
def test_a_lost_attribute_of_langgraph(make, server, name):
    def node(_, config):
        settings = config["configurable"]
        loop = settings["__pregel_call"].keywords["schedule_task"].__self__
        is_of_scratchpad = name in {
            f.name for f in dataclasses.fields(_scratchpad.PregelScratchpad)
        }
        owner = settings["__pregel_scratchpad"] if is_of_scratchpad else loop
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(type(owner), name, property(), raising=False)  # reading it now fails
            check_only_reads_are_sent(make, server, interrupt, "langgraph")

    invoke(node_graph(node, InMemorySaver()), {"messages": []})
    assert server.received


def test_a_script_may_still_read(make, server, monkeypatch):
    rename_in_langgraph(monkeypatch, "__pregel_read")
    run_code = HttpToolkit([make(), make(name="post", body="x")]).for_agent(code="write")[
        "run_code"
    ]

    def node(_):
        assert run_code.call({"code": "call('t')"}).body == {"ok": True}
        run_code.call({"code": "try:\n  call('post')\nexcept Exception:\n  pass"})

    with pytest.raises(DefinitionError, match="nothing was sent"):
        invoke(node_graph(node, InMemorySaver()), {"messages": []})
    assert [request.method for request in server.received] == ["GET"]


def test_parallel_calls_are_noticed_where_langgraph_does_not_name_them(make, server, monkeypatch):
    monkeypatch.setattr(journals, "_tool_call_id", lambda: None)  # as before LangGraph 1.3
    tool = make("/${id}", method="POST", executor=HttpExecutor(approve=interrupt))
    graph = node_graph(node_graph(ToolNode([tool.to_langchain()]), False), InMemorySaver())
    with pytest.raises(DefinitionError, match="one Send for each call"):
        invoke(graph, calling([("t", {"id": "a"}), ("t", {"id": "b"})]))
    assert server.received == []


def test_a_node_with_a_timeout_has_its_journal(make, server):
    async def node(_):
        await make("/free", method="POST").acall()
        await make("/asked", method="POST", executor=HttpExecutor(approve=interrupt)).acall()

    graph = StateGraph(MessagesState).add_node(node, timeout=60).add_edge(START, "node")
    graph = graph.compile(InMemorySaver())
    for given in {"messages": []}, Command(resume=True):
        invoke(graph, given, is_async=True)
    assert [request.path for request in server.received] == ["/free", "/asked"]


@pytest.mark.parametrize(
    "lose",
    [
        lambda patch: patch.delitem(sys.modules, results.__name__),
        *(
            lambda patch, name=name: patch.delattr(results, name)
            for name in (
                "StepWorkerStateContextVar",
                "WaitingForEvent",
                "AddWaiter",
                "DeleteWaiter",
            )
        ),
        *(
            lambda patch, place=place: patch.setattr(*place, property(), raising=False)
            for place in [
                (results.StepWorkerState, "work_item_id"),
                (results.StepWorkerState, "collected_waiters"),
                (results.Returns, "return_values"),
            ]
        ),
    ],
)
async def test_a_lost_name_of_the_workflows(make, server, lose):
    class Writes(Workflow):
        @step
        async def write(self, event: StartEvent) -> StopEvent:
            with pytest.MonkeyPatch.context() as patch:
                lose(patch)
                check_only_reads_are_sent(make, server, llamaindex_approval, "workflows")
            return StopEvent()

    await Writes().run()
    assert server.received


def test_outside_a_workflow_its_names_do_not_matter(make, monkeypatch):
    monkeypatch.delattr(results, "StepWorkerStateContextVar")
    assert make(method="POST").call().ok


async def test_langchain_no_longer_asks_how_to_pass_arguments(make, server, monkeypatch):
    monkeypatch.setattr(HttpStructuredTool, "_to_args_and_kwargs", BaseTool._to_args_and_kwargs)
    tool = make("/${config}").to_langchain()
    with pytest.raises(DefinitionError, match="_to_args_and_kwargs"):
        tool.invoke({"config": "a"})
    with pytest.raises(DefinitionError, match="_to_args_and_kwargs"):
        await tool.ainvoke({"config": "a"})
    assert server.received == []
