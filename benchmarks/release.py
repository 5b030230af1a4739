"""Time per call beside the first release, which is installed from this repository's history.

Two versions of one package cannot share a process, so each runs in its own, and they take turns.
"""

import asyncio
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks.measuring import in_rounds, ratio, report

RELEASE = "5eb7e4d"
ROOT = Path(__file__).parents[1]
ROUNDS = 61


def run(urls: dict[str, str]) -> None:
    from benchmarks.calls import IN_FLIGHT

    print(f"\nOur time as a share of {RELEASE}'s")
    with tempfile.TemporaryDirectory() as folder:
        install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--no-deps"]
        source = f"git+{ROOT.as_uri()}@{RELEASE}"
        subprocess.run([*install, "--target", folder, source], check=True)
        with _worker(ROOT) as ours, _worker(Path(folder)) as theirs:
            for scheme in ("https", "http"):
                for case, in_flight in (("sync", 0), (f"{IN_FLIGHT} in flight", IN_FLIGHT)):
                    order = f"{urls[scheme]} {in_flight}"
                    workers = {"ours": ours, "theirs": theirs}
                    contenders = {name: partial(_ask, w, order) for name, w in workers.items()}
                    share = ratio(in_rounds(contenders, ROUNDS), "ours", "theirs")
                    report(f"  {scheme.upper()}, {case}", share, 1.05)


@contextmanager
def _worker(package_folder: Path) -> Iterator[subprocess.Popen[str]]:
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(package_folder), str(ROOT)])}
    command = [sys.executable, "-P", "-m", __name__]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=env, text=True, **pipes) as worker:
        if not Path(worker.stdout.readline()).is_relative_to(package_folder):
            raise RuntimeError("a worker imported the wrong version")
        yield worker


def _ask(worker: subprocess.Popen[str], order: str) -> float:
    print(order, file=worker.stdin, flush=True)
    return float(worker.stdout.readline())


def _work() -> None:
    import http_tool_adapters
    from benchmarks.calls import _through_langchain, time_async, time_sync, weather_tool

    print(http_tool_adapters.__file__, flush=True)
    with asyncio.Runner() as runner:
        for url, count in map(str.split, sys.stdin):
            call, acall = _through_langchain(weather_tool(url).to_langchain())
            if in_flight := int(count):
                print(time_async(runner, acall, in_flight, 5 * in_flight), flush=True)
            else:
                print(time_sync(call, 150), flush=True)


if __name__ == "__main__":
    _work()
