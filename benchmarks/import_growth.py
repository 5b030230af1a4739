"""How the time to import a source grows: `python -m benchmarks.import_growth`.

Each source is large in one dimension. It is imported at a usual size and at ten times that, in CPU
time, so a ratio near 10 is linear and one near 100 is quadratic.
"""

import gc
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.measuring import in_rounds, ratio, report
from http_tool_adapters import HttpToolkit
from tests.support.samples import auth, collection, entry, item, raw, recording

AT_MOST = 15
AT_MOST_FOR_REQUESTS = 12
TEXT = {"type": "string"}


def _with_body(schema: Any, **schemas: Any) -> dict[str, Any]:
    body = {"content": {"application/json": {"schema": {"properties": {"value": schema}}}}}
    paths = {"/x": {"post": {"requestBody": body}}}
    return {"openapi": "3.1.0", "paths": paths, "components": {"schemas": schemas}}


def _ref(name: str) -> dict[str, str]:
    return {"$ref": f"#/components/schemas/{name}"}


def diamonds(depth: int) -> dict[str, Any]:
    schemas: dict[str, Any] = {f"L{depth}": {"properties": {"last": TEXT}}}
    for n in range(depth):
        schemas[f"L{n}"] = {"allOf": [_ref(f"a{n}"), _ref(f"b{n}")]}
        for side in (f"a{n}", f"b{n}"):
            schemas[side] = {"allOf": [_ref(f"L{n + 1}")], "properties": {side: TEXT}}
    return _with_body(_ref("L0"), **schemas)


def equal_ids(count: int) -> dict[str, Any]:
    paths = {f"/{n}": {"get": {"operationId": "same"}} for n in range(count)}
    return {"openapi": "3.1.0", "paths": paths}


def parts(count: int) -> dict[str, Any]:
    each = [
        {"properties": {f"m{n}": TEXT, "shared": {"maxLength": n}}, "required": [f"m{n}"]}
        for n in range(count)
    ]
    return _with_body({"allOf": each})


def enum_values(count: int) -> dict[str, Any]:
    values = [f"v{n}" for n in range(count)]
    return _with_body({"allOf": [{"enum": values}, {"enum": values[::-1]}]})


def anchors(count: int) -> dict[str, Any]:
    schemas = {f"S{n}": TEXT | {"$anchor": f"a{n}"} for n in range(count)}
    return _with_body(
        {"properties": {f"m{n}": {"$ref": f"#a{n}"} for n in range(count)}}, **schemas
    )


def yaml_merges(folder: str, count: int) -> Path:
    lines = ["openapi: 3.1.0", "paths: {/x: {get: {}}}", "x-bases:"]
    lines += [f"- &b{n} {{k{n}: 1}}" for n in range(count)]
    lines.append(f"x-merged: {{<<: [{', '.join(f'*b{n}' for n in range(count))}]}}")
    path = Path(folder, f"{count}.yaml")
    path.write_text("\n".join(lines))
    return path


def postman_requests(count: int) -> dict[str, Any]:
    """All of one name, each with a variable of its own."""
    body = raw({"text": "x", "to": {"shop": "{{shop}}", "n": 1}})
    items = [
        item("same", f"{{{{base}}}}/{{{{v{n}}}}}/:id?limit={n}", "POST", body=body)
        for n in range(count)
    ]
    folders = [{"name": str(n), "item": items[n : n + 10]} for n in range(0, count, 10)]
    variables = {f"v{n}": f"part{n}" for n in range(count)}
    return collection(*folders, variables=variables, auth=auth("bearer", token="t-0123456789"))


def recorded_calls(count: int, calls_a_tool: int) -> dict[str, Any]:
    """Each has a token and a person of its own, which must be looked for in all the others."""

    def call(n: int) -> Any:
        kind = "".join("abcdefghij"[int(digit)] for digit in str(n // calls_a_tool))
        answer = {"id": n, "login": f"user-{n}", "token": f"{n:020}", "rows": [{"id": n}] * 5}
        return entry(f"http://a.example/{kind}/items/{n}?q={n}", "POST", {"text": "x"}, answer)

    return recording(*map(call, range(count)))


def _cpu_seconds(source: Any) -> float:
    gc.collect()
    start = time.process_time()
    kit = HttpToolkit.load(source, base_url="http://127.0.0.1:9")
    if kit.skipped:
        sys.exit(f"an operation was skipped: {kit.skipped}")
    return time.process_time() - start


def run() -> bool:
    """Whether every dimension is within the target."""
    with tempfile.TemporaryDirectory() as folder:
        dimensions: dict[str, tuple[Callable[[int], Any], int]] = {
            "levels of allOf diamonds": (diamonds, 18),
            "operations with one ID": (equal_ids, 400),
            "allOf parts": (parts, 1000),
            "enum values": (enum_values, 5000),
            "anchors": (anchors, 500),
            "YAML merges": (partial(yaml_merges, folder), 2000),
        }
        requests: dict[str, tuple[Callable[[int], Any], int]] = {
            "requests of a collection": (postman_requests, 200),
            "recorded calls, two a tool": (partial(recorded_calls, calls_a_tool=2), 300),
            "recorded calls of one tool": (partial(recorded_calls, calls_a_tool=10**9), 300),
        }
        verdicts = [_measure(name, *each, AT_MOST) for name, each in dimensions.items()]
        verdicts += [_measure(n, *each, AT_MOST_FOR_REQUESTS) for n, each in requests.items()]
    return all(verdicts)


def _measure(name: str, make: Callable[[int], Any], usual: int, at_most: int) -> bool:
    sizes = {"usual": usual, "large": usual * 10}
    times = in_rounds({k: partial(_cpu_seconds, make(n)) for k, n in sizes.items()}, 3)
    growth = ratio(times, "large", "usual")
    report(f"{usual * 10:,} {name} ({min(times['large']):.2f} s) / {usual:,}", growth, at_most)
    return growth <= at_most


if __name__ == "__main__":
    sys.exit(not run())
