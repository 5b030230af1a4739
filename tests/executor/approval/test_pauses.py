"""An answer counts only for its own question, and resuming a pause repeats no write."""

import asyncio
import itertools
import json
import os

import pytest
from langchain_core.tools import tool as langchain_tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Command, RetryPolicy, interrupt
from llama_index.core.agent.workflow import FunctionAgent
from llama_index.core.llms import ChatMessage
from llama_index.core.workflow import (
    Context,
    HumanResponseEvent,
    InputRequiredEvent,
    StartEvent,
    StopEvent,
    Workflow,
    step,
)
from pydantic import BaseModel

from http_tool_adapters import (
    BlockedError,
    DefinitionError,
    HttpExecutor,
    NetworkError,
    llamaindex_approval,
)
from http_tool_adapters.demo.scripted import scripted_llamaindex_model
from tests.support.pauses import Run, advanced_in, calling, invoke, node_graph
from tests.support.servers import Response, reset

# For each set-up; docs/architecture.md has the command for more.
RUNS = int(os.environ.get("PAUSE_RUNS", "12"))


@pytest.fixture
def post(make, server):
    server.respond = lambda request: Response({"made": request.path})
    return make("/${id}", method="POST", executor=HttpExecutor(approve=interrupt))


def paths(server):
    return [request.path for request in server.received]


def asked(state):
    [pause] = state["__interrupt__"]
    return pause.value["arguments"]["id"] if isinstance(pause.value, dict) else pause.value


@pytest.mark.parametrize(
    ("way", "is_async"),
    [*itertools.product(["create_agent", "ToolNode"], [False, True]), ("FunctionAgent", True)],
)
def test_parallel_writes_approved_and_refused(server, other_process, way, is_async):
    server.respond = lambda request: Response({"made": request.path})
    for seed in range(RUNS):
        server.received.clear()
        run = Run(server.url, way, is_async, seed)
        for turn in range(10):
            if seed % 4 < 2 and turn % 2:
                run = advanced_in(other_process, run)
            else:
                run.advance()
            if run.results is not None:
                break
        ids = [arguments["id"] for _, arguments in run.calls]
        allowed = sorted(f"/{key}" for key in ids if not key.endswith("no"))
        assert sorted(paths(server)) == allowed, seed
        results = [json.loads(text) for text in run.results]
        assert sorted(r["body"]["made"] for r in results if "body" in r) == allowed
        assert sum("not approved" in r.get("error", "") for r in results) == len(ids) - len(allowed)


@pytest.mark.parametrize("durability", ["sync", "async", "exit"])
@pytest.mark.parametrize("is_nested", [False, True])
def test_writes_in_turn_among_a_nodes_own_questions(post, server, durability, is_nested, tmp_path):
    def node(_):
        seen = [post.replace(executor=None).call({"id": "free"}).body, interrupt("first")]
        seen += [post.call({"id": "same"}).body, post.call({"id": "same"}).body]
        with pytest.raises(BlockedError, match="too dear"):
            post.call({"id": "refused"})
        seen += [interrupt("second"), post.call({"id": "last"}).body]
        return {"messages": [json.dumps(seen)]}

    with SqliteSaver.from_conn_string(str(tmp_path / "saved")) as saver:
        graph = node_graph(node_graph(node, None) if is_nested else node, saver)
        state, questions = invoke(graph, {"messages": []}, durability=durability), []
        for answer in ("one", True, True, "no, too dear", "two", True):
            questions.append(asked(state))
            state = invoke(graph, Command(resume=answer), durability=durability)
    assert questions == ["first", "same", "same", "refused", "second", "last"]
    assert paths(server) == ["/free", "/same", "/same", "/last"]
    free, *same, last = [{"made": path} for path in paths(server)]
    assert json.loads(state["messages"][-1].content) == [free, "one", *same, "two", last]


def test_arguments_that_changed_are_asked_about_again(post, server):
    ids = iter(["a", "b", "b"])
    graph = node_graph(lambda _: post.call({"id": next(ids)}) and None, InMemorySaver())
    assert asked(invoke(graph, {"messages": []})) == "a"
    assert (asked(invoke(graph, Command(resume=True))), paths(server)) == ("b", [])
    invoke(graph, Command(resume=True))
    assert paths(server) == ["/b"]


def test_a_write_that_failed_is_not_repeated_either(post, server):
    server.answer_in_turn(reset, Response())
    graph = node_graph(ToolNode([post.to_langchain()]), InMemorySaver())
    state = invoke(graph, calling([("t", {"id": "a"}), ("t", {"id": "b"})]))
    while "__interrupt__" in state:
        state = invoke(graph, Command(resume=True))
    assert sorted(paths(server)) == ["/a", "/b"]
    assert sum("may have arrived" in message.text for message in state["messages"]) == 1


@pytest.mark.parametrize("order", [1, -1])
def test_the_answer_to_another_tools_question_approves_nothing(post, server, order):
    @langchain_tool
    def confirm() -> str:
        """Asks a person."""
        return str(interrupt("other"))

    graph = node_graph(ToolNode([confirm, post.to_langchain()]), InMemorySaver())
    state = invoke(graph, calling([("confirm", {}), ("t", {"id": "a"})][::order]))
    for _ in range(4):
        if "__interrupt__" in state:
            state = invoke(graph, Command(resume=asked(state) == "other"))
    assert ("not approved" in str(state["messages"]), paths(server)) == (True, [])


@pytest.mark.parametrize("is_async", [False, True])
def test_without_a_checkpointer_only_a_lone_call_may_pause(post, server, is_async):
    graph = node_graph(node_graph(ToolNode([post.to_langchain()]), False), InMemorySaver())
    with pytest.raises(DefinitionError, match="one Send for each call"):
        invoke(graph, calling([("t", {"id": "a"}), ("t", {"id": "b"})]), is_async)
    config = {"configurable": {"thread_id": "2"}}
    assert asked(invoke(graph, calling([("t", {"id": "c"})]), is_async, config=config)) == "c"
    invoke(graph, Command(resume=True), is_async, config=config)
    assert paths(server) == ["/c"]


def approving(event):
    return [HumanResponseEvent(id=event.id, response=True)]


async def answer_all(handler, events_for):
    questions = []
    async for event in handler.stream_events():
        if isinstance(event, InputRequiredEvent):
            questions.append(event.question["arguments"]["id"])
            for answer in events_for(event):
                handler.ctx.send_event(answer)
    return questions, await handler


async def test_llamaindex_waits_for_its_own_id_and_takes_it_once(post, server):
    def events_for(event):
        right = {"id": event.id, "response": event.question["arguments"]["id"] == "a"}
        wrong = {"response": True}, {"id": "other", "response": True}
        return [HumanResponseEvent(**fields) for fields in (*wrong, right, right)]

    tool = post.replace(executor=HttpExecutor(approve=llamaindex_approval))
    llm = scripted_llamaindex_model([[("t", {"id": "a"}), ("t", {"id": "b"})]])
    handler = FunctionAgent(tools=[tool.to_llamaindex()], llm=llm).run(user_msg="go")
    questions, outcome = await asyncio.wait_for(answer_all(handler, events_for), 30)
    assert (sorted(questions), paths(server)) == (["a", "b"], ["/a"])
    assert len(outcome.tool_calls) == 2


@pytest.mark.filterwarnings("ignore:Skipping serialization")
async def test_the_same_call_in_a_later_run_is_a_new_question(post, server):
    tool = post.replace(executor=HttpExecutor(approve=llamaindex_approval))
    llm = scripted_llamaindex_model([("t", {"id": "a"})])
    agent = FunctionAgent(tools=[tool.to_llamaindex()], llm=llm)
    context = Context(agent)
    for _ in range(2):
        handler = agent.run(user_msg="go", ctx=context, chat_history=[ChatMessage("hello")])
        await asyncio.wait_for(answer_all(handler, approving), 30)
    assert paths(server) == ["/a", "/a"]


class TypedState(BaseModel):
    count: int = 0


@pytest.mark.parametrize("kind", [Context, Context[TypedState]])
async def test_a_workflow_step_with_several_writes(post, server, kind):
    tool = post.replace(executor=HttpExecutor(approve=llamaindex_approval))

    class Writes(Workflow):
        @step
        async def write(self, ctx: kind, event: StartEvent) -> StopEvent:
            made = [tool.replace(executor=None).call({"id": "free"})]
            made += [await tool.acall({"id": key}) for key in "aab"]
            return StopEvent([result.body["made"] for result in made])

    questions, made = await answer_all(Writes().run(), approving)
    assert questions == ["a", "a", "b"]
    assert made == paths(server) == ["/free", "/a", "/a", "/b"]


async def test_llamaindex_approval_outside_a_run(post):
    with pytest.raises(DefinitionError, match="inside a LlamaIndex agent"):
        await post.replace(executor=HttpExecutor(approve=llamaindex_approval)).acall({"id": "a"})


@pytest.mark.parametrize("policy", [None, RetryPolicy(0, jitter=False, retry_on=NetworkError)])
def test_a_resumed_node_that_fails_tries_only_the_failed_write_again(post, server, policy):
    def node(state):
        post.replace(executor=None).call({"id": "free"})
        post.call({"id": "a"})

    server.answer_in_turn(Response(), reset, Response())
    graph = StateGraph(MessagesState).add_node(node, retry_policy=policy).add_edge(START, "node")
    graph = graph.compile(InMemorySaver())
    assert asked(invoke(graph, {"messages": []})) == "a"
    if policy is None:
        with pytest.raises(NetworkError):
            invoke(graph, Command(resume=True))
    assert "__interrupt__" not in invoke(graph, policy and Command(resume=True))
    assert paths(server) == ["/free", "/a", "/a"]
