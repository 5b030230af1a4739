"""Agents that pause for a person, advanced one pause at a time from what they saved.

As a program, it advances the runs that it is sent, so that they resume in another process.
"""

import asyncio
import json
import pickle
import random
import sys
import warnings
from collections import defaultdict
from dataclasses import dataclass, field

from langchain.agents import create_agent
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Command, interrupt
from llama_index.core.agent.workflow import FunctionAgent, ToolCallResult
from llama_index.core.memory import ChatMemoryBuffer
from llama_index.core.workflow import Context, HumanResponseEvent, InputRequiredEvent

from http_tool_adapters import HttpExecutor, HttpTool, HttpToolkit, llamaindex_approval
from http_tool_adapters.demo.scripted import scripted_langchain_model, scripted_llamaindex_model
from tests.support.agents import DictStore
from tests.support.ways import run

CONFIG = {"configurable": {"thread_id": "1"}}


@dataclass
class Run:
    """A write's ID ends in its fate: `yes`, `no`, or `free` for one that nobody is asked about."""

    url: str
    way: str
    is_async: bool
    seed: int
    saved: object = None
    questions: dict = field(default_factory=dict)
    results: list | None = None

    @property
    def calls(self):
        chance = random.Random(self.seed)
        fates = ["yes", "no", *chance.choices(["yes", "no", "free"], k=chance.randrange(2))]
        chance.shuffle(fates)
        return [
            (
                "log" if fate == "free" else chance.choice(["post", "delete"]),
                {"id": f"{self.seed}-{n}-{fate}", "rows": [0] * chance.choice([0, 0, 300])},
            )
            for n, fate in enumerate(fates)
        ]

    def kit(self, approve):
        post = HttpTool(
            name="post",
            url=self.url + "/${id}",
            body={"rows": "${rows}"},
            parameters={"rows": {"type": "array"}},
            executor=HttpExecutor(approve=approve),
        )
        others = (
            post.replace(name="delete", method="DELETE"),
            post.replace(name="log", executor=None),
        )
        return HttpToolkit([post, *others])

    def decide(self, question):
        return question["arguments"]["id"].endswith("yes")

    def answers(self):
        """For some of the open questions, in any order."""
        chance = random.Random(self.seed + len(self.questions))
        count = chance.choice([1, len(self.questions), len(self.questions)])
        chosen = chance.sample(sorted(self.questions), min(count, len(self.questions)))
        return {key: self.decide(self.questions.pop(key)) for key in chosen}

    def advance(self):
        if self.way == "FunctionAgent":
            run(self._advance_workflow())
        else:
            self._advance_graph()

    def _advance_graph(self):
        saver, tools = _restored(self.saved), self.kit(interrupt).to_langchain()
        if self.way == "create_agent":
            graph = create_agent(scripted_langchain_model([self.calls]), tools, checkpointer=saver)
            given = {"messages": [("user", "go")]}
        else:
            graph, given = node_graph(ToolNode(tools), saver), calling(self.calls)
        if self.saved:
            is_lone, answers = len(self.questions) == 1, self.answers()
            by_id = not is_lone or self.seed % 2
            given = Command(resume=answers if by_id else answers.popitem()[1])
        state = invoke(graph, given, self.is_async)
        self.questions = {pause.id: pause.value for pause in state.get("__interrupt__", ())}
        self.saved = _plain(saver.storage), _plain(saver.writes), dict(saver.blobs)
        if not self.questions:
            self.results = [m.content for m in state["messages"] if m.type == "tool"]

    async def _advance_workflow(self):
        tools = self.kit(llamaindex_approval).to_llamaindex()
        agent = FunctionAgent(tools=tools, llm=scripted_llamaindex_model([self.calls]))
        if self.saved:
            state, history, results = self.saved
            context, memory = Context.from_dict(agent, json.loads(state)), _memory(history)
            handler, answers = agent.run(ctx=context), self.answers()
            await handler.ctx.store.set("memory", memory)
        else:
            memory, results, answers = _memory([]), [], {}
            handler = agent.run(user_msg="go", memory=memory)
        for key, answer in answers.items():
            handler.ctx.send_event(HumanResponseEvent(id=key, response=answer))
        async for event in handler.stream_events():
            if isinstance(event, ToolCallResult):
                results.append(event.tool_output.content)
            elif isinstance(event, InputRequiredEvent) and event.id in answers:
                handler.ctx.send_event(HumanResponseEvent(id=event.id, response=answers[event.id]))
            elif isinstance(event, InputRequiredEvent):
                self.questions[event.id] = event.question
            if self.questions and self._is_waiting(results):
                self.saved = json.dumps(await settled(handler)), memory.get_all(), results
                await handler.cancel_run()
                return
        self.results = [call.tool_output.content for call in (await handler).tool_calls]

    def _is_waiting(self, results):
        return len(self.questions) + len(results) == len(self.calls)


@dataclass
class ScriptRun(Run):
    """One script, with a store that goes along to the other process."""

    code: str = ""
    store: DictStore = field(default_factory=DictStore)

    @property
    def calls(self):
        return [("run_code", {"code": self.code})]

    def kit(self, approve):
        rows = HttpTool(name="rows", url=self.url + "/rows")
        return HttpToolkit([rows, *super().kit(approve)]).for_agent(code="write", store=self.store)


async def settled(handler):
    """The run's state once no step is running."""
    while await handler.ctx.running_steps():  # noqa: ASYNC110 (there is no event for it)
        await asyncio.sleep(0.001)
    with warnings.catch_warnings(action="ignore"):  # that the agent's memory is left out
        return handler.ctx.to_dict()


def _memory(history):
    return ChatMemoryBuffer.from_defaults(history, tokenizer_fn=str.split)


def node_graph(node, saver):
    graph = StateGraph(MessagesState).add_node("tools", node).add_edge(START, "tools")
    return graph.compile(checkpointer=saver)


def calling(calls):
    listed = [{"name": name, "args": args, "id": str(n)} for n, (name, args) in enumerate(calls)]
    return {"messages": [AIMessage("", tool_calls=listed)]}


def invoke(graph, given, is_async=False, **options):
    options = {"config": CONFIG} | options
    return run(graph.ainvoke(given, **options)) if is_async else graph.invoke(given, **options)


def _plain(value):
    return {k: _plain(v) for k, v in value.items()} if isinstance(value, defaultdict) else value


def _restored(saved):
    saver = InMemorySaver()
    if saved:
        storage, writes, blobs = saved
        saver.storage["1"].update(storage["1"])
        saver.writes.update(writes)
        saver.blobs.update(blobs)
    return saver


def advanced_in(process, given):
    pickle.dump(given, process.stdin)
    process.stdin.flush()
    return pickle.load(process.stdout)


if __name__ == "__main__":
    while sys.stdin.buffer.peek(1):
        received = pickle.load(sys.stdin.buffer)
        received.advance()
        pickle.dump(received, sys.stdout.buffer)
        sys.stdout.flush()
