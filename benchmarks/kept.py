"""What keeping answers costs: time for a large one, memory for many, and checkpoints."""

import gc
import json
import pickle
from collections.abc import Callable
from functools import partial

import psutil
from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver

from benchmarks.costs import SHAPES
from benchmarks.measuring import in_rounds, ratio, report, seconds
from http_tool_adapters import AgentTool, Bearer, HttpTool, HttpToolkit
from http_tool_adapters.demo.scripted import scripted_langchain_model

STORE_MEBIBYTES = 256


def _tools(url: str) -> HttpToolkit[AgentTool]:
    return HttpToolkit([HttpTool(name="t", url=url, auth=Bearer("a-long-token"))]).for_agent()


def _rows(kilobytes: int) -> bytes:
    rows = [{"id": n, "title": f"Row {n}", "text": f"{n:04} words " * 88} for n in range(kilobytes)]
    return json.dumps(rows).encode()


def run(serve: Callable[[bytes], str]) -> None:
    print("\nKept answers")
    _memory(serve(b"x" * 250_000))  # first, while the store is empty
    lists = {"short rows": json.dumps(SHAPES["long list"](10)).encode(), "1 kB rows": _rows(10_000)}
    for name, content in lists.items():
        _large_answer(name, content, serve(content))
    _checkpoints(serve(_rows(1000)))


def _large_answer(name: str, content: bytes, url: str) -> None:
    tools = _tools(url)

    def reading(**arguments: str) -> float:
        given = {"answer": json.loads(tools["t"].call().for_model())["answer"], **arguments}
        return seconds(partial(tools["read_answer"].call, given))

    work = {
        "loads": partial(seconds, partial(json.loads, content)),
        "fetch, keep and show": partial(seconds, tools["t"].call),
        "sort": partial(reading, sort="-id"),
        "search": partial(reading, search="777"),
    }
    times = in_rounds(work, 7)
    for what, target in (("fetch, keep and show", 2.5), ("sort", 2), ("search", 2)):
        report(f"  10 MB of {name}: {what} / json.loads", ratio(times, what, "loads"), target)


def _memory(url: str) -> None:
    tool, process = _tools(url)["t"], psutil.Process()

    def resident_after(calls: int) -> int:
        for _ in range(calls):
            tool.call()
        gc.collect()
        return process.memory_info().rss

    before = resident_after(1)
    most = max(resident_after(500) for _ in range(20))
    report("  10,000 answers of 250 kB: MiB gained", (most - before) / 2**20, STORE_MEBIBYTES)


def _checkpoints(url: str) -> None:
    saver, model = InMemorySaver(), scripted_langchain_model([("t", {})] * 10)
    agent = create_agent(model, _tools(url).to_langchain(), checkpointer=saver)
    agent.invoke({"messages": [("user", "go")]}, {"configurable": {"thread_id": "1"}})
    stored = [dict(saver.blobs), dict(saver.writes), dict(saver.storage["1"])]
    report("  ten turns of 1 MB answers: MB of checkpoints", len(pickle.dumps(stored)) / 1e6, 1)
