"""What keeping answers costs: time for a large one, memory for many, and checkpoints."""

import gc
import json
import pickle
import random
from collections.abc import Callable
from functools import partial

import psutil
from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver

from benchmarks.costs import SHAPES, answering
from benchmarks.measuring import in_rounds, ratio, report, seconds
from http_tool_adapters import AgentTool, Bearer, HttpExecutor, HttpTool, HttpToolkit
from http_tool_adapters.demo.scripted import scripted_langchain_model

STORE_MEBIBYTES = 256


def _tools(url: str, executor: HttpExecutor | None = None) -> HttpToolkit[AgentTool]:
    tool = HttpTool(name="t", url=url, auth=Bearer("a-long-token"), executor=executor)
    return HttpToolkit([tool]).for_agent()


def _rows(kilobytes: int) -> bytes:
    rows = [{"id": n, "title": f"Row {n}", "text": f"{n:04} words " * 88} for n in range(kilobytes)]
    return json.dumps(rows).encode()


def _heavy_rows(count: int) -> bytes:
    """5 kB each: nested, full of links, and with some prose."""

    def person(n: int) -> dict[str, object]:
        links = {f"{k}_url": f"https://api.example.com/users/user{n}/{k}" for k in "abcdefghijkl"}
        return {"id": n, "login": f"user{n}", **links}

    rows = [
        {
            "id": 10**9 + n,
            "title": f"Report number {n} is slow to open",
            "state": "open" if n % 3 else "closed",
            "score": n % 1000 / 100,
            "people": {role: person(n % 50) for role in ("author", "assignee", "reviewer")},
            "labels": [{"id": k, "name": f"label {k}"} for k in range(n % 4)],
            "body": f"It has taken {n} seconds to open since version 1.2 came out. " * 42,
        }
        for n in range(count)
    ]
    return json.dumps(rows).encode()


def run(serve: Callable[[bytes], str]) -> None:
    print("\nKept answers")
    # First, while the store is empty. Uneven sizes leave gaps in the heap, as real ones do.
    _memory([serve(b"x" * kilobytes * 1000) for kilobytes in (70, 110, 190, 310, 570)])
    lists = {
        "short rows": json.dumps(SHAPES["long list"](10)).encode(),
        "heavy rows": _heavy_rows(2000),
        "1 kB texts": _rows(10_000),
    }
    for name, content in lists.items():
        _large_answer(name, content, serve(content))
    _checkpoints("1,000 rows of 1 kB", serve(_rows(1000)))
    _checkpoints("100 rows of 5 kB", serve(_heavy_rows(100)))


def _large_answer(name: str, content: bytes, url: str) -> None:
    tools = _tools(url)

    def reading(**arguments: str) -> float:
        given = {"answer": json.loads(tools["t"].call().for_model())["answer"], **arguments}
        return seconds(partial(tools["read_answer"].call, given))

    work = {
        "loads": partial(seconds, partial(json.loads, content)),
        "fetch, keep and show": partial(seconds, tools["t"].call),
        "keep and show": partial(seconds, _tools(url, answering(content))["t"].call),
        "sort": partial(reading, sort="-id"),
        "search": partial(reading, search="777"),
    }
    times = in_rounds(work, 7)
    targets = {"keep and show": 2.5, "fetch, keep and show": 2.5, "sort": 2, "search": 2}
    for what, target in targets.items():
        report(f"  10 MB of {name}: {what} / json.loads", ratio(times, what, "loads"), target)


def _memory(urls: list[str]) -> None:
    tools, process, rng = [_tools(url)["t"] for url in urls], psutil.Process(), random.Random(1)

    def resident_after(calls: int) -> int:
        for tool in rng.choices(tools, k=calls):
            tool.call()
        gc.collect()
        return process.memory_info().rss

    before = resident_after(1)
    most = max(resident_after(500) for _ in range(20))
    report("  10,000 answers of 70 to 570 kB: MiB gained", (most - before) / 2**20, STORE_MEBIBYTES)


def _checkpoints(name: str, url: str) -> None:
    saver, model = InMemorySaver(), scripted_langchain_model([("t", {})] * 10)
    agent = create_agent(model, _tools(url).to_langchain(), checkpointer=saver)
    agent.invoke({"messages": [("user", "go")]}, {"configurable": {"thread_id": "1"}})
    stored = [dict(saver.blobs), dict(saver.writes), dict(saver.storage["1"])]
    report(f"  ten turns of {name}: MB of checkpoints", len(pickle.dumps(stored)) / 1e6, 1)
