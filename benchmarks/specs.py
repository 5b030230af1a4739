"""Checks every OpenAPI description in a folder: `python -m benchmarks.specs FOLDER`.

Nothing is sent: requests are compared as previews.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import httpx
from jsonschema import Draft202012Validator, SchemaError

from benchmarks.examples import example
from http_tool_adapters import HttpTool, HttpToolError, HttpToolkit

BASE_URL = "http://127.0.0.1:9"
LOAD_ALONE = """
import sys, time
from http_tool_adapters import HttpToolkit
start = time.perf_counter()
kit = HttpToolkit.from_openapi(sys.argv[1], sys.argv[2])
schemas = [tool.schema for tool in kit]
peak = next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(time.perf_counter() - start, int(peak) / 1000)
"""


def subschemas(schema: Any) -> Iterator[dict[str, Any]]:
    if isinstance(schema, dict):
        yield schema
        inner = [schema.get("items"), schema.get("additionalProperties"), *schema.get("anyOf", ())]
        for child in (*inner, *schema.get("properties", {}).values()):
            yield from subschemas(child)


def size_of(tool: HttpTool) -> int:
    return len(json.dumps(tool.schema)) + len(tool.description)


def schema_faults(tool: HttpTool) -> Iterator[str]:
    schema = tool.schema
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        yield f"invalid schema: {error.message}"
    rules = {
        "tool name": re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,63}", tool.name),
        "argument names": all(
            re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,63}", name) for name in schema["properties"]
        ),
        "an object at the root": schema["type"] == "object",
        "no $ref or allOf": not any(node.keys() & {"$ref", "allOf"} for node in subschemas(schema)),
        "items on arrays": all(
            "items" in node for node in subschemas(schema) if "array" in node.get("type", "")
        ),
        "under 20,000 characters": size_of(tool) < 20_000,
    }
    yield from (f"breaks the rule: {rule}" for rule, holds in rules.items() if not holds)


def wire_form(request: httpx.Request) -> bytes:
    text = f"{request.method} {request.url} {request.headers.raw}".encode() + request.content
    boundary = request.headers.get("content-type", "").partition("boundary=")[2]
    return text.replace(boundary.encode(), b"") if boundary else text


def request_faults(tool: HttpTool, reloaded: HttpTool) -> Iterator[str]:
    if (tool.schema, tool.description) != (reloaded.schema, reloaded.description):
        yield "differs after saving"
    for everything in (False, True):
        arguments = example(tool.schema, everything)
        try:
            if wire_form(tool.preview(arguments)) != wire_form(reloaded.preview(arguments)):
                yield "sends another request after saving"
        except HttpToolError as error:
            yield f"no request: {error}"


def security_faults(path: Path, kit: HttpToolkit[HttpTool]) -> Iterator[str]:
    """Each scheme's credential, alone, must reach its place in every tool that asks for it."""
    for name, scheme in kit.security.items():
        reference = "${env:THE_CREDENTIAL}"
        try:
            with warnings.catch_warnings(record=True, action="always") as caught:
                given = HttpToolkit.from_openapi(path, BASE_URL, credentials={name: reference})
        except HttpToolError as error:
            yield str(error)
            continue
        reached = {tool.name for tool in given if reference in _credential_in(tool, scheme)}
        asking = {tool.name for tool in kit if name in tool.to_dict().get("security", ())}
        is_named = any(name in str(warning.message) for warning in caught)
        if not (reached or is_named) or asking - reached:
            yield f"the credential for {name} misses {sorted(asking - reached) or 'every tool'}"


def _credential_in(tool: HttpTool, scheme: dict[str, Any]) -> str:
    request = tool.preview(example(tool.schema, everything=False))
    if scheme.get("in") == "query":
        return str(request.url.params.get(scheme["name"], ""))
    header = "Cookie" if scheme.get("in") == "cookie" else scheme.get("name", "Authorization")
    return str(request.headers.get(header, ""))


def check(path: Path) -> tuple[int, int]:
    kit = HttpToolkit.from_openapi(path, BASE_URL)
    with tempfile.TemporaryDirectory() as folder:
        kit.save(Path(folder, "saved.yaml"))
        reloaded = HttpToolkit.from_file(Path(folder, "saved.yaml"))
    faults = [f"{name}: skipped: {reason}" for name, reason in kit.skipped.items()]
    faults += security_faults(path, kit)
    for tool in kit:
        faults += [
            f"{tool.name}: {fault}"
            for fault in (*schema_faults(tool), *request_faults(tool, reloaded[tool.name]))
        ]
    alone = subprocess.run(
        [sys.executable, "-c", LOAD_ALONE, path, BASE_URL], capture_output=True, check=True
    )
    load_time, megabytes = map(float, alone.stdout.split())
    largest = max(map(size_of, kit), default=0)
    print(
        f"{path.name:<34}{len(kit):>6}{len(kit.security):>9}{len(faults):>8}{largest:>9}"
        f"{load_time:>8.2f}{megabytes:>6.0f}"
    )
    for fault in faults:
        print(f"    {fault[:200]}")
    return len(kit), len(faults)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    paths = sorted(
        path for path in arguments.folder.iterdir() if path.suffix in (".json", ".yaml", ".yml")
    )
    print(
        f"{'file':<34}{'tools':>6}{'schemes':>9}{'faults':>8}{'largest':>9}{'load s':>8}{'MB':>6}"
    )
    counts = [check(path) for path in paths]
    faults = sum(count[1] for count in counts)
    print(f"{len(paths)} files, {sum(count[0] for count in counts)} tools, {faults} faults")
    sys.exit(faults > 0 or not paths)


if __name__ == "__main__":
    main()
