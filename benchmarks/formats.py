"""Keeping and showing CSV and XML, and cutting a deeply nested JSON answer, in CPU time.

    python -m benchmarks.formats [FILE.json ...]

Each file that is given is timed as a nested answer too.
"""

import csv
import gc
import io
import json
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import xmltodict

from benchmarks.measuring import in_rounds, ratio, report
from http_tool_adapters import Bearer, HttpExecutor, HttpTool, HttpToolkit


def _csv(size: int) -> bytes:
    row = '{0},"Customer {0}, Ltd",{1},{2}.50,2024-05-{3:02}T10:00:00Z,user{0}@shop.example\r\n'
    rows = (row.format(n, ("paid", "open")[n % 2], n % 997, n % 28 + 1) for n in range(size // 86))
    return ("id,name,state,total,created,email\r\n" + "".join(rows)).encode()


def _xml(size: int) -> bytes:
    row = (
        "<Contents><Key>logs/{0}.txt</Key><LastModified>2024-05-01T10:00:00Z</LastModified>"
        "<ETag>&#34;{0:032x}&#34;</ETag><Size>{0}</Size><Owner><ID>7</ID></Owner></Contents>"
    )
    rows = "".join(map(row.format, range(size // 194)))
    return f'<ListBucketResult xmlns="urn:s3"><Name>b</Name>{rows}</ListBucketResult>'.encode()


def _nested(depth: int, widths: tuple[int, ...] = (2, 3, 8, 1200)) -> Any:
    """Hundreds of members that are each too large for their share, as an API description has."""
    if not depth:
        return {"type": "string", "description": "Words.", "enum": [1]}
    return {f"member{n}": _nested(depth - 1) for n in range(widths[depth - 1])}


def _tool(content: bytes, content_type: str) -> HttpTool:
    def respond(_: httpx.Request) -> httpx.Response:
        return httpx.Response(200, headers={"Content-Type": content_type}, content=content)

    executor = HttpExecutor(transport=httpx.MockTransport(respond), max_response_bytes=10**8)
    return HttpTool(
        name="t", url="http://127.0.0.1/", auth=Bearer("a-long-token"), executor=executor
    )


def _cpu_seconds(work: Callable[[], object]) -> float:
    gc.collect()
    start = time.process_time()
    work()
    return time.process_time() - start


def _compare(rounds: int, **work: Callable[[], object]) -> dict[str, list[float]]:
    return in_rounds({name: partial(_cpu_seconds, each) for name, each in work.items()}, rounds)


def _time_rows(media: str, write: Callable[[int], bytes], library: str, parse: Any) -> None:
    small, large = write(10**6), write(10**7)
    shows = [HttpToolkit([_tool(each, media)]).for_agent()["t"].call for each in (small, large)]
    if shows[1]().note is None or "Rows 1-" not in shows[1]().note:
        raise SystemExit(f"{media} was not shown as rows")
    times = _compare(5, small=shows[0], large=shows[1], parse=partial(parse, large))
    report(f"  10 MB of {media}: keep and show / {library}", ratio(times, "large", "parse"), 2)
    report(f"  10 MB of {media} / 1 MB", ratio(times, "large", "small"), 12)


def time_nested(name: str, content: bytes) -> None:
    tool = _tool(content, "application/json")
    times = _compare(
        7,
        loads=partial(json.loads, content),
        view=tool.call().for_model,
        call=lambda: tool.call().for_model(),
    )
    what = f"  {name}, {len(content) / 1e6:.1f} MB"
    report(f"{what}: for_model() / json.loads", ratio(times, "view", "loads"), 3)
    report(f"{what}: the call as well / json.loads", ratio(times, "call", "loads"))


def run() -> None:
    print("\nCSV, XML and nested JSON, with a credential to mask, in CPU time")
    _time_rows(
        "text/csv",
        _csv,
        "csv.DictReader",
        lambda content: list(csv.DictReader(io.StringIO(content.decode(), newline=""))),
    )
    _time_rows("text/xml", _xml, "xmltodict.parse", xmltodict.parse)
    time_nested("nested objects", json.dumps(_nested(4)).encode())


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        time_nested(path.name, path.read_bytes())
    if not sys.argv[1:]:
        run()
