"""What a large answer, the import, and building tools cost."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

import httpx
from langchain_core.tools import StructuredTool

from benchmarks.measuring import in_rounds, ratio, report, seconds, seconds_printed_by
from http_tool_adapters import Bearer, HttpExecutor, HttpTool

SHAPES: dict[str, Callable[[int], Any]] = {
    "long list": lambda mb: {
        "items": [
            {
                "id": 10**18 + n,  # as long as a snowflake ID
                "name": f"Item number {n}",
                "price": n / 100,
                "tags": ["a", "b"],
                "active": True,
            }
            for n in range(mb * 9_000)
        ],
        "total": 1,
    },
    "wide object": lambda mb: {f"key-{n:012}": f"value {n:020}" for n in range(mb * 20_000)},
    "one string": lambda mb: {"text": "Ten chars " * mb * 100_000},
}


def answering(content: bytes) -> HttpExecutor:
    headers = {"Content-Type": "application/json"}
    transport = httpx.MockTransport(lambda _: httpx.Response(200, headers=headers, content=content))
    return HttpExecutor(transport=transport)


def large_answers(serve: Callable[[bytes], str]) -> None:
    print("\nA 20 MB answer from nginx, to the model's view")
    for shape, make in SHAPES.items():
        small, large = (json.dumps(make(megabytes)).encode() for megabytes in (2, 20))
        tools = [
            HttpTool(name="t", url=serve(content), auth=Bearer("a-long-token"))
            for content in (small, large)
        ]
        call = {"type": "tool_call", "id": "1", "name": "t", "args": {}}
        in_memory = tools[1].replace(executor=answering(large))
        work = {
            "in memory": lambda tool=in_memory: tool.call().for_model(),
            "loads": partial(json.loads, large),
            "loads small": partial(json.loads, small),
            "cut": tools[1].call().for_model,
            "cut small": tools[0].call().for_model,
            "small": lambda tool=tools[0]: tool.call().for_model(),
            "large": lambda tool=tools[1]: tool.call().for_model(),
            "message": partial(tools[1].to_langchain().invoke, call),
        }
        times = in_rounds({name: partial(seconds, job) for name, job in work.items()}, 7)
        report(f"  {shape}: call and for_model / json.loads", ratio(times, "large", "loads"), 2)
        report(f"  {shape}: without the transfer", ratio(times, "in memory", "loads"), 2)
        report(f"  {shape}: as a ToolMessage / json.loads", ratio(times, "message", "loads"))
        report(f"  {shape}: 20 MB / 2 MB", ratio(times, "large", "small"))
        report(f"  {shape}: 20 MB / 2 MB for json.loads", ratio(times, "loads", "loads small"))
        report(f"  {shape}: 20 MB / 2 MB for the budget alone", ratio(times, "cut", "cut small"))


def importing() -> None:
    def time_of(statement: str) -> float:
        script = f"from time import perf_counter as now; t = now(); {statement}; print(now() - t)"
        return seconds_printed_by(script)

    statements = {
        "ours": "import http_tool_adapters",
        "base": "import httpx; from pydantic import BaseModel",
    }
    times = in_rounds(
        {name: partial(time_of, statement) for name, statement in statements.items()}, 15
    )
    print()
    report("import / import of httpx and BaseModel", ratio(times, "ours", "base"), 1.5)


def _tool(number: int) -> HttpTool:
    return HttpTool(
        name=f"weather_{number}",
        description="Current weather for a city",
        url=f"https://a.test/{number}/weather?city=${{city}}&days=${{days}}",
        parameters={"days": {"type": "integer", "default": 1}},
        auth=Bearer("${env:TOKEN}"),
        response_path="current.temp",
    )


def _from_function(number: int) -> StructuredTool:
    def weather(city: str, days: int = 1) -> str:
        """Current weather for a city"""
        return city * days

    return StructuredTool.from_function(weather, name=f"weather_{number}")


def building() -> None:
    builders: dict[str, Callable[[int], object]] = {
        "LangChain": lambda number: _tool(number).to_langchain(),
        "LlamaIndex": lambda number: _tool(number).to_llamaindex(),
        "from_function": _from_function,
    }

    def time_of(build: Callable[[int], object], count: int) -> float:
        return seconds(lambda: [build(number) for number in range(count)])

    for count in (100, 1000):
        times = in_rounds(
            {name: partial(time_of, build, count) for name, build in builders.items()}, 5
        )
        for framework in ("LangChain", "LlamaIndex"):
            report(
                f"building {count} tools for {framework} / from_function",
                ratio(times, framework, "from_function"),
                1,
            )
