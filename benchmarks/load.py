"""Under load: the cost at ten times the concurrency, and a long run with failures."""

import asyncio
import gc
import random
from collections import Counter
from functools import partial

import psutil

from benchmarks.calls import ARGUMENTS, time_async, weather_tool
from benchmarks.measuring import in_rounds, ratio, report
from http_tool_adapters import HttpExecutor, HttpTool, NetworkError

SOAK_CALLS, SOAK_BATCHES, SOAK_WORKERS = 100_000, 10, 50


def scaling(base: str) -> None:
    call = {"type": "tool_call", "id": "1", "name": "weather", "args": ARGUMENTS}
    process, most_open = psutil.Process(), 0
    with asyncio.Runner() as runner, HttpExecutor() as executor:
        acall = partial(weather_tool(base, executor).to_langchain().ainvoke, call)
        times = in_rounds(
            {str(n): partial(time_async, runner, acall, n, 2560) for n in (64, 640)}, 7
        )
    with asyncio.Runner() as runner, HttpExecutor() as executor:
        tool = weather_tool(base, executor).to_langchain()
        runner.run(asyncio.sleep(0))
        before = process.num_fds()

        async def counted() -> object:
            nonlocal most_open
            most_open = max(most_open, process.num_fds() - before)
            return await tool.ainvoke(call)

        time_async(runner, counted, 640, 2560)
    print("\nFrom 64 to 640 in flight, HTTPS")
    report("  cost per call at 640 / at 64", ratio(times, "640", "64"), 1.25)
    report("  most connections open at 640", most_open, 100)


async def _one_call(tool: HttpTool, number: int, patience: float) -> str:
    path = {0: "hang-up", 1: "slow"}.get(number % 20, "weather")
    task = asyncio.create_task(tool.acall({"path": path, "city": str(number)}))
    if path == "slow":
        # Anywhere from connecting to the middle of the body, which takes many seconds.
        await asyncio.sleep(patience)
        task.cancel()
    try:
        result = await task
    except asyncio.CancelledError:
        return "cancelled"
    except NetworkError:
        return "failed on purpose" if path == "hang-up" else "lost"
    return "right" if result.body["city"] == str(number) else "crossed"


async def _soak(tool: HttpTool) -> None:
    outcomes, process, chance = Counter[str](), psutil.Process(), random.Random(0)
    megabytes, descriptors = [], []
    size = SOAK_CALLS // SOAK_BATCHES

    async def worker(numbers: range) -> None:
        for number in numbers:
            outcomes[await _one_call(tool, number, chance.uniform(0, 0.2))] += 1

    for start in range(0, SOAK_CALLS, size):
        share = size // SOAK_WORKERS
        await asyncio.gather(
            *(worker(range(first, first + share)) for first in range(start, start + size, share))
        )
        gc.collect()
        megabytes.append(round(process.memory_info().rss / 1e6))
        descriptors.append(process.num_fds())
    print(f"\n{SOAK_CALLS:,} calls, HTTPS: {dict(outcomes)}")
    print(f"  resident MB after each tenth: {megabytes}\n  file descriptors: {descriptors}")
    failing = SOAK_CALLS // 20
    expected = {
        "right": SOAK_CALLS - 2 * failing,
        "failed on purpose": failing,
        "cancelled": failing,
    }
    if outcomes != expected:
        raise SystemExit(f"answers were lost or crossed: expected {expected}")
    if megabytes[-1] > megabytes[0] + 5 or max(descriptors) > descriptors[0] + SOAK_WORKERS:
        raise SystemExit("memory or file descriptors grew")


def soak(base: str) -> None:
    asyncio.run(_soak(weather_tool(base).replace(url=base + "/${path}?city=${city}")))
