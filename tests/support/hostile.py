"""Seeded scripts that try to exhaust the host, and a process that runs them under a memory cap.

`python -m tests.support.hostile FIRST COUNT [STEP]` prints one JSON line of measurements.
"""

import asyncio
import json
import random
import resource
import sys
import time
from contextlib import closing
from itertools import product

from http_tool_adapters import HttpTool, HttpToolError, HttpToolkit
from tests.support.servers import Response, Server

LIMITS = {"memory": 16 * 2**20, "cpu_seconds": 2, "seconds": 20}
_CAP = 2 * 2**30
_LEAVES = [
    '"x" * 1000',
    '"\\x00" * 100_000',
    f'"{"y" * 2000}"',
    'b"x" * 1000',
    "7**4000",
    "7**20000",
    "1 << 20_000_000",
    "[]",
    '"[" + "[]," * 2_000_000 + "[]]"',
    'b"[" + b"{}," * 150_000 + b"{}]"',
    '"ab\\n" * 2_000_000',
    "0",
    'ValueError("e" * 1000)',
    'Decimal("1" * 900)',
]
_LAYERS = ["[a, a]", "(a, a)", '{"l": a, "r": a}', "Box(a, a)", "Pair(a, a)", "deque([a, a])"]
_SHAPES = {
    "doubled": lambda r: f"for _ in range({r.randint(8, 60)}): a = {r.choice(_LAYERS)}",
    "deep": lambda r: f"for _ in range({r.choice([190, 199, 300, 20_000])}): a = [a]",
    "wide": lambda r: f"a = [a] * {r.choice([100, 10_000, 500_000])}",
    "square": lambda r: f"a = [[a] * {r.choice([300, 700, 5000])}] * 700",
    "cyclic": lambda r: "a = [a]\na += [a, a]",
    "bare": lambda r: "",
}
_EXITS = [
    "a",
    "{'v': map(lambda _: a, range(50))}",
    "call('put', {'v': a})",
    "for _ in range(20): call_each('put', [{'v': a}] * 2)",
    "call('put', {a: 1})",
    "call(a)",
    "call('put', {'v': 1}, a)",
    "read_answer(a)",
    "_host(a, a)",
    "unknown(a)",
    "print(a)",
    "raise ValueError(a)",
    "raise ValueError(str(a))",
    "assert not a, a",
    "open(a)",
    "time.sleep(0 if a == 0 else a)",
]
_START = """
import time
from collections import deque, namedtuple
from decimal import Decimal
Pair = namedtuple("Pair", "l r")
class Box:
    def __init__(self, l, r):
        self.l, self.r = l, r
call('put', {'v': 'first'})
"""
_KINDS = list(product(_EXITS, _SHAPES))


def script(seed):
    """Seeds in a row go through every way out with every shape."""
    chance = random.Random(seed)
    way_out, shape = _KINDS[seed % len(_KINDS)]
    return f"{_START}a = {chance.choice(_LEAVES)}\n{_SHAPES[shape](chance)}\n{way_out}"


class _NoStore:
    """Kept answers have a limit of their own, and would add up from script to script."""

    def mget(self, keys):
        return [None] * len(keys)

    def mset(self, pairs):
        pass


def _peak():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


async def _measure(tool, seeds):
    await tool.acall({"code": _START})
    base, stall, faults, worst = _peak(), (0, None), [], None
    for seed in seeds:
        before = _peak()
        task = asyncio.ensure_future(tool.acall({"code": script(seed)}))
        while not task.done():
            # In the process's CPU time, which other programs on the machine do not stretch.
            started = time.process_time()
            await asyncio.wait([task], timeout=0.005)
            stall = max(stall, (time.process_time() - started, seed), key=lambda pair: pair[0])
        error = task.exception()
        told = str(error) if error else task.result().note
        if not isinstance(error, HttpToolError | None) or "put done 200" not in told:
            faults.append([seed, repr(error)[:200]])
        worst = seed if _peak() > before else worst
    return {"grown_mib": _peak() - base, "by_seed": worst, "stall": stall, "faults": faults}


def main(first, count, step=1):
    resource.setrlimit(resource.RLIMIT_DATA, (_CAP, _CAP))
    with closing(Server()) as server:
        server.respond = lambda _: server.received.clear() or Response()
        tool = HttpTool(
            name="put",
            description="Stores a value.",
            url=server.url,
            method="PUT",
            parameters={"v": {"type": ["string", "number", "array", "object"]}},
            body={"v": "${v}"},
        )
        run = HttpToolkit([tool]).for_agent(code="write", code_limits=LIMITS, store=_NoStore())[
            "run_code"
        ]
        print(json.dumps(asyncio.run(_measure(run, range(first, first + count * step, step)))))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
