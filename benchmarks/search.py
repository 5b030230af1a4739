"""How often a plain-language query finds its operation: `python -m benchmarks.search FOLDER`.

The folder holds the specs that search_queries.yaml names.
"""

import argparse
from pathlib import Path
from typing import Any

import yaml

from http_tool_adapters import HttpToolkit

TOP = 5


def is_found(kit: HttpToolkit, case: dict[str, Any]) -> bool:
    # An imported tool's description ends with its method and path.
    found = {tool.description.rpartition("\n")[2] for tool in kit.search(case["query"], TOP)}
    return not found.isdisjoint(case["right"])


def main() -> None:
    sets = yaml.safe_load(Path(__file__).with_name("search_queries.yaml").read_bytes())
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=list(sets), default=list(sets))
    arguments = parser.parse_args()
    for name in arguments.only:
        for file, cases in sets[name].items():
            kit = HttpToolkit.from_openapi(arguments.folder / file)
            misses = [case["query"] for case in cases if not is_found(kit, case)]
            hits = len(cases) - len(misses)
            print(f"{name}, {file} ({len(kit)} tools): {hits} of {len(cases)} in the top {TOP}")
            for query in misses:
                print(f"    missed: {query}")


if __name__ == "__main__":
    main()
