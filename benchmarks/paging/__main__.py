"""`python -m benchmarks.paging FOLDER`. Nothing is sent: the services are httpx transports."""

import argparse
import json
import re
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import httpx
import yaml

from benchmarks.examples import example
from benchmarks.paging.service import CAP, ROWS, Service, Spec, find, locate_rows
from http_tool_adapters import HttpExecutor, HttpTool, HttpToolkit

BASE_URL = "http://127.0.0.1:9"
COLUMNS = ("paged GETs", "read whole", "part, noted", "part, silent", "first page silent")
TARGET = 0.95


def list_services(spec: Spec, labels: list[dict[str, Any]]) -> Iterator[tuple[str, list[Service]]]:
    """Yield each labelled GET's path, with a service that gives nulls and one that omits them."""
    for path, item in spec.document["paths"].items():
        operation = item.get("get", {})
        given = [*item.get("parameters", ()), *operation.get("parameters", ())]
        names = {spec.resolve(parameter)["name"] for parameter in given}
        for label in labels:
            if operation and names >= set(label["has"]) and fnmatch(path, label.get("path", "*")):
                envelope = spec.fill(spec.answer_of(operation))
                if (keys := locate_rows(label, envelope)) is not None:
                    yield path, [Service(label, envelope, keys, omits) for omits in (False, True)]
                    break


def judge(tool: HttpTool, service: Service) -> tuple[str, bool, int]:
    """Return how reading every page went, whether one page has a note, and the requests wasted."""
    executor = HttpExecutor(transport=httpx.MockTransport(service))
    kit = HttpToolkit([tool.replace(executor=executor)]).for_agent(searchable=True)
    call = {"name": tool.name, "arguments": example(tool.schema, everything=False)}
    reply = json.loads(kit["call_operation"].call(call | {"pages": 50}).for_model())
    wasted = service.requests - -(-ROWS // CAP)
    is_noted = "More pages" in reply.get("note", "")
    is_whole = find(kit.answer(reply["answer"]).body, service.keys) == service.rows
    first = json.loads(kit["call_operation"].call(call).for_model())
    outcome = "part, noted" if is_noted else "read whole" if is_whole else "part, silent"
    return outcome, "More pages" in first.get("note", ""), wasted


def measure(file: Path, labels: list[dict[str, Any]]) -> tuple[Counter[str], int]:
    text = file.read_text(encoding="utf-8")
    document = json.loads(text) if file.suffix == ".json" else yaml.load(text, yaml.CSafeLoader)
    counts, most_wasted = Counter[str](), 0
    services = dict(list_services(Spec(document), labels))
    kit = HttpToolkit.from_openapi(file, BASE_URL, include=[f"GET {path}" for path in services])
    tools = {tool.to_dict()["url"].removeprefix(BASE_URL).partition("?")[0]: tool for tool in kit}
    by_shape = {shape_of(url): tool for url, tool in tools.items()}
    for path, pair in services.items():
        outcomes, notes, wasted = zip(
            *(judge(by_shape[shape_of(path)], s) for s in pair), strict=True
        )
        outcome = max(outcomes, key=COLUMNS.index)
        counts.update(["paged GETs", outcome, *([] if all(notes) else ["first page silent"])])
        most_wasted = max(most_wasted, *wasted)
        if outcome != "read whole" or not all(notes):
            print(f"  {outcome}: {file.name} {path}", file=sys.stderr)
    return counts, most_wasted


def shape_of(path: str) -> str:
    return re.sub(r"\$?\{[^}]*\}", "*", path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--labels", type=Path, default=Path(__file__).with_name("labels.yaml"))
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    total, most_wasted = Counter[str](), 0
    print("| Spec |", " | ".join(COLUMNS), "|\n| --- |", "---: | " * len(COLUMNS))
    for name, labels in yaml.safe_load(options.labels.read_text()).items():
        if (options.folder / name).exists():
            counts, wasted = measure(options.folder / name, labels)
            total, most_wasted = total + counts, max(most_wasted, wasted)
            print(f"| {name} |", " | ".join(str(counts[column]) for column in COLUMNS), "|")
    if not total:
        raise SystemExit(f"No file of {options.folder} has labels in {options.labels}")
    share = total["read whole"] / total["paged GETs"]
    print("| All |", " | ".join(str(total[column]) for column in COLUMNS), "|")
    print(f"\n{share:.1%} read whole; at most {most_wasted} requests wasted on one")
    if share < TARGET or total["part, silent"] or total["first page silent"]:
        raise SystemExit(f"The target is {TARGET:.0%}, and no part without a note")


if __name__ == "__main__":
    main()
