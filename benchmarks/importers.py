"""Building all tools of a parsed spec, beside FastMCP: `python -m benchmarks.importers FILE...`.

Each measurement has a process of its own, so that no cache carries over from the round before.
"""

import argparse
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.measuring import in_rounds, ratio, report, seconds, seconds_printed_by

BASE_URL = "http://127.0.0.1:9"
ROUNDS = 5


def _ours() -> Callable[[Any], object]:
    from http_tool_adapters import HttpToolkit

    return lambda spec: [tool.schema for tool in HttpToolkit.from_openapi(spec, BASE_URL)]


def _fastmcp() -> Callable[[Any], object]:
    import httpx2
    from fastmcp import FastMCP

    return partial(FastMCP.from_openapi, client=httpx2.AsyncClient(base_url=BASE_URL))


CONTENDERS = {"ours": _ours, "FastMCP": _fastmcp}


def time_here(contender: str, path: str, warm: bool) -> float:
    """With `warm`, a first build of one path of the spec pays for what is set up only once."""
    build, text = CONTENDERS[contender](), Path(path).read_bytes()
    if warm:
        spec = json.loads(text)
        build(spec | {"paths": dict([next(iter(spec["paths"].items()))])})
    return seconds(partial(build, json.loads(text)))


def time_apart(*arguments: object) -> float:
    script = f"from benchmarks.importers import time_here; print(time_here(*{arguments!r}))"
    return seconds_printed_by(script)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", help="OpenAPI 3 descriptions in JSON")
    for path in parser.parse_args().files:
        for case, warm in (("first build", False), ("after a warm-up", True)):
            times = in_rounds({n: partial(time_apart, n, path, warm) for n in CONTENDERS}, ROUNDS)
            ours, theirs = (median(times[name]) for name in CONTENDERS)
            label = f"{Path(path).name}, {case} ({ours:.2f} s) / FastMCP ({theirs:.2f} s)"
            report(label, ratio(times, "ours", "FastMCP"), 0.33)


if __name__ == "__main__":
    main()
