"""Time per call through a framework's tool: ours, the stock tools, hand-written ones, the floor."""

import asyncio
import json
import os
import ssl
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial
from statistics import median
from typing import Any, NamedTuple

import aiohttp
import httpx
import urllib3
from httpx_aiohttp import AiohttpTransport
from langchain_community.tools.requests.tool import RequestsGetTool
from langchain_community.utilities.requests import TextRequestsWrapper
from langchain_core.tools import StructuredTool
from llama_index.tools.requests import RequestsToolSpec

from benchmarks.measuring import Times, in_rounds, ratio, report, seconds
from http_tool_adapters import Bearer, HttpExecutor, HttpTool

ROUNDS = 11
IN_FLIGHT = 64
TOKEN = "a-token-for-the-benchmark"
HEADERS = {"Authorization": f"Bearer {TOKEN}"}
ARGUMENTS = {"city": "Paris"}
OURS = "http-tool-adapters"
STOCK = "RequestsGetTool"
BY_HAND = "hand-written, shared httpx client"
FLOOR = "floor: urllib3 or aiohttp"
ON_AIOHTTP = "ours on httpx-aiohttp"
GUARDED = "ours with a URL from the model"
OURS_LLAMA = "our FunctionTool"
STOCK_LLAMA = "RequestsToolSpec"
TARGETS = {
    ("HTTPS, sync", STOCK): 0.15,
    ("HTTPS, 64 in flight", STOCK): 0.30,
    ("HTTP, sync", STOCK): 0.80,
    ("HTTP, 64 in flight", STOCK): 1.25,
    ("HTTPS, sync", BY_HAND): 1.05,
    ("HTTPS, 64 in flight", BY_HAND): 0.50,
}


class Contender(NamedTuple):
    call: Callable[[], Any] | None
    acall: Callable[[], Awaitable[Any]] | None


def weather_tool(base: str, executor: HttpExecutor | None = None) -> HttpTool:
    """With a credential, so that masking runs along with every other safeguard."""
    return HttpTool(
        name="weather", url=base + "/weather?city=${city}", auth=Bearer(TOKEN), executor=executor
    )


def _through_langchain(tool: Any, arguments: dict[str, str] = ARGUMENTS) -> Contender:
    # As an agent calls it: a tool call in, a ToolMessage out.
    call = {"type": "tool_call", "id": "1", "name": tool.name, "args": arguments}
    return Contender(partial(tool.invoke, call), partial(tool.ainvoke, call))


def _floor(url: str, manager: urllib3.PoolManager, session: aiohttp.ClientSession) -> Any:
    """As thin a LangChain tool as ours, with no safeguard, on the fastest clients."""

    def fetch(city: str) -> Any:
        response = manager.request("GET", url, fields={"city": city})
        return {"status": response.status, "body": response.json()}

    async def afetch(city: str) -> Any:
        async with session.get(url, params={"city": city}) as response:
            return {"status": response.status, "body": json.loads(await response.read())}

    class Floor(StructuredTool):
        _run, _arun = staticmethod(fetch), staticmethod(afetch)

    schema = {"type": "object", "properties": {"city": {"type": "string"}}}
    return Floor(name="weather", description="x", args_schema=schema, func=fetch, coroutine=afetch)


async def _contenders(base: str, stack: AsyncExitStack) -> dict[str, Contender]:
    url, trust = base + "/weather", ssl.create_default_context(cafile=os.environ["SSL_CERT_FILE"])
    client = stack.enter_context(httpx.Client(headers=HEADERS))
    async_client = await stack.enter_async_context(httpx.AsyncClient(headers=HEADERS))
    manager = stack.enter_context(urllib3.PoolManager(headers=HEADERS, ssl_context=trust))
    session = await stack.enter_async_context(aiohttp.ClientSession(headers=HEADERS))
    on_aiohttp = await stack.enter_async_context(HttpExecutor(async_transport=AiohttpTransport()))

    def by_hand(city: str) -> Any:
        response = client.get(url, params={"city": city})
        return {"status": response.status_code, "body": response.json()}

    async def by_hand_async(city: str) -> Any:
        response = await async_client.get(url, params={"city": city})
        return {"status": response.status_code, "body": response.json()}

    # The guard checks only addresses that a model or a service chose, by a look-up on each call.
    by_name = url.replace("127.0.0.1", "localhost") + "?city=Paris"
    guard = stack.enter_context(HttpExecutor(allow_hosts=["127.0.0.1", "::1"]))
    guarded = HttpTool(name="fetch", url="${url}", executor=guard)
    stock = RequestsGetTool(
        requests_wrapper=TextRequestsWrapper(headers=HEADERS), allow_dangerous_requests=True
    )
    ours_llama = weather_tool(base).to_llamaindex()
    stock_llama = RequestsToolSpec({"127.0.0.1": HEADERS}).to_tool_list()[0]
    stock_arguments = {"url_template": url, "query_params": ARGUMENTS}
    return {
        OURS: _through_langchain(weather_tool(base).to_langchain()),
        STOCK: _through_langchain(stock, {"url": url + "?city=Paris"}),
        BY_HAND: _through_langchain(
            StructuredTool.from_function(by_hand, by_hand_async, description="x")
        ),
        FLOOR: _through_langchain(_floor(url, manager, session)),
        GUARDED: _through_langchain(guarded.to_langchain(), {"url": by_name}),
        ON_AIOHTTP: _through_langchain(weather_tool(base, on_aiohttp).to_langchain())._replace(
            call=None
        ),
        OURS_LLAMA: Contender(
            partial(ours_llama.call, **ARGUMENTS), partial(ours_llama.acall, **ARGUMENTS)
        ),
        STOCK_LLAMA: Contender(
            partial(stock_llama.call, **stock_arguments),
            partial(stock_llama.acall, **stock_arguments),
        ),
    }


def _check(outcome: Any) -> None:
    if "Paris" not in outcome.content or "18.5" not in outcome.content:
        raise RuntimeError(f"a contender gave a wrong answer: {outcome!r}")


def time_sync(call: Callable[[], Any], calls: int) -> float:
    call()  # a connection may have expired while the others had their turn
    return seconds(lambda: [_check(call()) for _ in range(calls)]) / calls


def time_async(
    runner: asyncio.Runner, acall: Callable[[], Awaitable[Any]], in_flight: int, calls: int
) -> float:
    async def worker(turns: int) -> None:
        for _ in range(turns):
            _check(await acall())

    async def all_workers(turns: int) -> None:
        await asyncio.gather(*(worker(turns) for _ in range(in_flight)))

    runner.run(all_workers(1))  # as in time_sync
    return seconds(lambda: runner.run(all_workers(calls // in_flight))) / calls


def run(urls: dict[str, str]) -> dict[str, Times]:
    cases = {}
    for scheme in ("https", "http"):
        with asyncio.Runner() as runner:
            stack = AsyncExitStack()
            contenders = runner.run(_contenders(urls[scheme], stack))
            in_turn = {
                name: partial(time_sync, c.call, 150) for name, c in contenders.items() if c.call
            }
            at_once = {
                name: partial(time_async, runner, c.acall, IN_FLIGHT, 10 * IN_FLIGHT)
                for name, c in contenders.items()
                if c.acall
            }
            cases[f"{scheme.upper()}, sync"] = in_rounds(in_turn, ROUNDS)
            cases[f"{scheme.upper()}, {IN_FLIGHT} in flight"] = in_rounds(at_once, ROUNDS)
            runner.run(stack.aclose())
    for case, times in cases.items():
        print(f"\n{case}: ours takes {median(times[OURS]) * 1e6:.0f} µs a call")
        pairs = [
            (OURS, STOCK),
            (OURS, BY_HAND),
            (OURS, FLOOR),
            (ON_AIOHTTP, FLOOR),
            (GUARDED, OURS),
            (OURS_LLAMA, STOCK_LLAMA),
        ]
        for ours, theirs in pairs:
            if ours in times:
                report(
                    f"  {ours} / {theirs}", ratio(times, ours, theirs), TARGETS.get((case, theirs))
                )
    return cases
