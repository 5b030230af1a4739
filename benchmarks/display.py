"""How long large things take to display, and what they add to a notebook file.

Run it with `python -m benchmarks.display`. Times are CPU time, the best of three.
"""

import io
import json
import random
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import httpx
from IPython.core.formatters import DisplayFormatter
from PIL import Image

from benchmarks.measuring import report
from http_tool_adapters import HttpExecutor, HttpResult, HttpTool, HttpToolkit

SIZE = 20_000_000
MAX_KILOBYTES = 300


def cpu_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def saved_kilobytes(shown: Any) -> float:
    """Its outputs as a notebook file holds them, and a widget's state, which may be saved too."""
    formatter = DisplayFormatter()
    formatter.ipython_display_formatter.enabled = False  # a widget would display itself instead
    data, _ = formatter.format(shown)
    lines = {kind: str(value).splitlines(keepends=True) for kind, value in data.items()}
    state = shown.get_state() if hasattr(shown, "get_state") else {}
    return len(json.dumps([lines, state], indent=3, ensure_ascii=False).encode()) / 1000


def measure(name: str, make: Callable[[], Any], text: str) -> None:
    allowed = 2 * cpu_seconds(partial(json.loads, text)) + 1
    report(f"{name}: seconds", cpu_seconds(lambda: saved_kilobytes(make())), round(allowed, 2))
    report(f"{name}: kB in the notebook", saved_kilobytes(make()), MAX_KILOBYTES)


def fetched(content: bytes, media: str) -> HttpResult:
    response = httpx.Response(200, content=content, headers={"Content-Type": media})
    executor = HttpExecutor(transport=httpx.MockTransport(lambda _: response))
    return HttpTool(name="get", url="http://service.test", executor=executor).call()


def many(item: Callable[[int], Any]) -> list[Any]:
    """About 20 MB of them."""
    return [item(n) for n in range(SIZE // len(json.dumps(item(100_000)) + ", "))]


def bodies() -> Iterator[tuple[str, Any]]:
    user = {"login": "someone", "admin": False}
    yield "rows", {"items": many(lambda n: {"id": n, "title": f"Row {n}", "user": user})}
    yield "one object of many keys", dict(many(lambda n: (f"key{n}", {"n": n})))
    yield "rows with no key in common", many(lambda n: {f"key{n}": n})
    yield "coordinates", {"shapes": [{"rings": [many(lambda n: [n / 8, n / 4])]}]}
    yield "small numbers", many(lambda n: n % 10)
    yield "one text of markup", "<&>\n" * (SIZE // 5)


def toolkit() -> HttpToolkit:
    return HttpToolkit(
        HttpTool(
            name=f"repos_update_branch_protection_{n}",
            description="Change the protection of a branch. " * 20,
            url="http://service.test/${owner}/${repo}",
            method="PUT",
            tags=[f"tag{n % 40}"],
        )
        for n in range(1000)
    )


def main() -> None:
    for name, body in bodies():
        text = json.dumps(body)
        result = fetched(text.encode(), "application/json")
        measure(f"20 MB, {name}", lambda result=result: result, text)
    file, side = io.BytesIO(), int((SIZE / 3) ** 0.5)
    Image.frombytes("RGB", (side, side), random.Random(0).randbytes(3 * side**2)).save(file, "PNG")
    image = fetched(file.getvalue(), "image/png")
    measure("20 MB, a PNG", lambda: image, "0")
    kit = toolkit()
    measure("1,000 tools", lambda: kit, "0")
    measure("1,000 tools, explore()", kit.explore, "0")


if __name__ == "__main__":
    main()
