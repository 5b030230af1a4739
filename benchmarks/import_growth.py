"""How the time to import a spec grows: `python -m benchmarks.import_growth`.

Each spec is large in one dimension. It is imported at a usual size and at ten times that, in CPU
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

AT_MOST = 15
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


def _cpu_seconds(source: Any) -> float:
    gc.collect()
    start = time.process_time()
    kit = HttpToolkit.from_openapi(source, "http://127.0.0.1:9")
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
        growths = []
        for name, (make, usual) in dimensions.items():
            sizes = {"usual": usual, "large": usual * 10}
            times = in_rounds({k: partial(_cpu_seconds, make(n)) for k, n in sizes.items()}, 3)
            growths.append(ratio(times, "large", "usual"))
            what = f"{usual * 10:,} {name} ({min(times['large']):.2f} s) / {usual:,}"
            report(what, growths[-1], AT_MOST)
    return max(growths) <= AT_MOST


if __name__ == "__main__":
    sys.exit(not run())
