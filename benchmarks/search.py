"""How often a plain-language query finds its operation: `python -m benchmarks.search FOLDER`.

The folder holds the specs that search_queries.yaml and search_requests.yaml name. `--embeddings
FILE` also searches by meaning, with a local model whose vectors are kept in that file; it needs
the dependency group `embeddings`. `--speed FILE` also times the queries, in CPU time, over that
spec of the folder.
"""

import argparse
import re
import time
from functools import cache
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any

import yaml

from benchmarks.measuring import report
from http_tool_adapters import HttpTool, HttpToolkit

# Each file of labelled queries, and how many results may be looked through.
TOPS = {"search_queries.yaml": 5, "search_requests.yaml": 8}
HALVES = ["tuning", "held_out"]


def addresses(tools: list[HttpTool]) -> set[str]:
    # An imported tool's description ends with its method and path.
    return {tool.description.rpartition("\n")[2] for tool in tools}


def add_embeddings_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--embeddings", type=Path, metavar="FILE")


@cache
def load(spec: Path, vectors: Path | None) -> HttpToolkit:
    kit = HttpToolkit.from_openapi(spec, base_url="http://api.test")
    if vectors is None:
        return kit
    from benchmarks.minilm import MiniLM

    return kit.with_search(embeddings=MiniLM(vectors))


def report_hits(title: str, cases: list[tuple[HttpToolkit, dict[str, Any]]], top: int) -> None:
    finders = {kit: kit.for_agent()["find_operations"] for kit, _ in cases}
    ranked = shown = characters = 0
    for kit, case in cases:
        ranked += not addresses(kit.search(case["query"], top)).isdisjoint(case["right"])
        reply = finders[kit].call({"query": case["query"]})
        names = [line.partition("(")[0] for line in reply.body]
        shown += not addresses([kit[n] for n in names if n in kit]).isdisjoint(case["right"])
        characters += len(reply.for_model())
    print(
        f"{title}, of {len(cases)}: {ranked} in the top {top}; "
        f"{shown} in find_operations' reply, of {characters // len(cases)} characters on average"
    )


def report_speed(spec: Path, queries: list[str]) -> None:
    kit = HttpToolkit.from_openapi(spec, base_url="http://api.test")

    def milliseconds(query: str) -> float:
        start = time.process_time()
        kit.search(query, 10)
        return (time.process_time() - start) * 1000

    report(f"{spec.name} ({len(kit)} tools): first search, with the index, ms", milliseconds(""))
    # The tools' own names are the harder queries, as each of their words matches many.
    names = [" ".join(re.findall("[A-Z]?[a-z]+", tool.name)) for tool in list(kit)[::10]]
    times = [median(milliseconds(query) for _ in range(3)) for query in queries + names]
    report(f"median of {len(times)} queries, ms", median(times), at_most=10)
    report("slowest, ms", max(times), at_most=10)


def main() -> None:
    files = {name: yaml.safe_load(Path(__file__).with_name(name).read_bytes()) for name in TOPS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=HALVES, default=HALVES)
    parser.add_argument("--speed", metavar="FILE")
    add_embeddings_option(parser)
    given = parser.parse_args()
    for name, half in product(files, given.only):
        cases = [
            (load(given.folder / spec, given.embeddings), case)
            for spec, own in files[name][half].items()
            for case in own
        ]
        report_hits(f"{name}, {half}", cases, TOPS[name])
    if given.speed:
        tuning = files["search_queries.yaml"]["tuning"]
        queries = [case["query"] for cases in tuning.values() for case in cases]
        report_speed(given.folder / given.speed, queries)


if __name__ == "__main__":
    main()
