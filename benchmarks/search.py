"""How often a plain-language query finds its operation: `python -m benchmarks.search FOLDER`.

The folder holds the specs that search_queries.yaml names. `--speed FILE` also times the queries,
in CPU time, over that spec of the folder.
"""

import argparse
import re
import time
from pathlib import Path
from statistics import median
from typing import Any

import yaml

from benchmarks.measuring import report
from http_tool_adapters import HttpTool, HttpToolkit

TOP = 5


def addresses(tools: list[HttpTool]) -> set[str]:
    # An imported tool's description ends with its method and path.
    return {tool.description.rpartition("\n")[2] for tool in tools}


def is_found(kit: HttpToolkit, case: dict[str, Any]) -> bool:
    return not addresses(kit.search(case["query"], TOP)).isdisjoint(case["right"])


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
    sets = yaml.safe_load(Path(__file__).with_name("search_queries.yaml").read_bytes())
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=list(sets), default=list(sets))
    parser.add_argument("--speed", metavar="FILE")
    arguments = parser.parse_args()
    for name in arguments.only:
        for file, cases in sets[name].items():
            kit = HttpToolkit.from_openapi(arguments.folder / file)
            misses = [case["query"] for case in cases if not is_found(kit, case)]
            hits = len(cases) - len(misses)
            print(f"{name}, {file} ({len(kit)} tools): {hits} of {len(cases)} in the top {TOP}")
            for query in misses:
                print(f"    missed: {query}")
    if arguments.speed:
        queries = [case["query"] for cases in sets["tuning"].values() for case in cases]
        report_speed(arguments.folder / arguments.speed, queries)


if __name__ == "__main__":
    main()
