"""Interleaved rounds, and the lines that report them."""

import gc
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from statistics import median

Times = dict[str, list[float]]


def seconds(work: Callable[[], object]) -> float:
    gc.collect()
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def seconds_printed_by(script: str) -> float:
    """Runs it in a new process."""
    # An installed package has bytecode; the untimed first round writes that of this checkout.
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    return float(subprocess.check_output([sys.executable, "-c", script], env=env))


def in_rounds(contenders: Mapping[str, Callable[[], float]], rounds: int) -> Times:
    """Each contender times itself once a round, after one round to warm up. The order rotates."""
    names = list(contenders)
    times: Times = {name: [] for name in names}
    for number in range(rounds + 1):
        for name in names[number % len(names) :] + names[: number % len(names)]:
            times[name].append(contenders[name]())
    return {name: measured[1:] for name, measured in times.items()}


def ratio(times: Times, ours: str, theirs: str) -> float:
    """The median of each round's ratio: a slow moment disturbs it less than one of medians."""
    return median(a / b for a, b in zip(times[ours], times[theirs], strict=True))


def report(what: str, value: float, at_most: float | None = None) -> None:
    verdict = (
        ""
        if at_most is None
        else f"  (at most {at_most:g}: {'met' if value <= at_most else 'MISSED'})"
    )
    print(f"{what:<68}{value:>9.2f}{verdict}", flush=True)
