"""How the time of `select`, the budget and paging grows with the answer."""

import json
from collections.abc import Callable
from functools import partial

import httpx

from benchmarks.measuring import in_rounds, ratio, report, seconds
from http_tool_adapters import HttpExecutor, HttpTool

USUAL_ROWS = 5_000


def _jobs(count: int) -> dict[str, Callable[[], object]]:
    rows = {f"row-{n}": {"id": n, "price": n % 100, "name": f"Item {n}"} for n in range(count)}
    listing, wide = _tool({"items": list(rows.values()), "total": count}), _tool(rows)
    select = {"select": "$.items[?(@.price > 90 && @.name != 'x')].id"}
    return {
        "a call with a filter in select": partial(listing.call, select),
        "the budget, long list": listing.call().for_model,
        "the budget, wide object": wide.call().for_model,
        "paging by offset, 25 rows a page": _paged_tool(list(rows.values())).call,
    }


def _tool(body: object) -> HttpTool:
    content = json.dumps(body).encode()
    transport = httpx.MockTransport(lambda _: httpx.Response(200, content=content))
    executor = HttpExecutor(transport=transport)
    return HttpTool(name="t", url="http://127.0.0.1/", response_select=True, executor=executor)


def _paged_tool(rows: list[object]) -> HttpTool:
    def respond(request: httpx.Request) -> httpx.Response:
        start = int(request.url.params.get("offset", 0))
        return httpx.Response(200, json={"items": rows[start : start + 25]})

    return HttpTool(
        name="t",
        url="http://127.0.0.1/?offset=${offset}",
        required=[],
        paginate={"auto": True, "max_pages": len(rows)},
        max_response_chars=None,
        executor=HttpExecutor(transport=httpx.MockTransport(respond)),
    )


def run() -> None:
    print(f"\nTime for {USUAL_ROWS * 10:,} rows / time for {USUAL_ROWS:,}, from memory")
    usual, large = _jobs(USUAL_ROWS), _jobs(USUAL_ROWS * 10)
    for name in usual:
        contenders = {
            "usual": partial(seconds, usual[name]),
            "large": partial(seconds, large[name]),
        }
        report(f"  {name}", ratio(in_rounds(contenders, 9), "large", "usual"), 12)
