"""How many of a task's operations a search finds: `python -m benchmarks.restbench FOLDER`.

The folder holds NAME_oas.json and NAME_queries.json for each API of RestBench, whose authors
labelled the operations that each query needs (Song et al., Yifan-Song793/RestGPT at d990128, MIT).
The ranking was tuned on the first, third, fifth... query of each file; the rest are held out.
"""

import argparse
import json
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.search import add_embeddings_option, addresses, load
from http_tool_adapters import HttpToolkit

TOP = 10
HALVES = {"tuning": slice(0, None, 2), "held out": slice(1, None, 2), "all": slice(None)}


def recall(kit: HttpToolkit, case: dict[str, Any]) -> float:
    needed = {step.strip() for step in case["solution"]}
    return len(needed & addresses(kit.search(case["query"], TOP))) / len(needed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    add_embeddings_option(parser)
    given = parser.parse_args()
    folder = given.folder
    recalls = {}
    for file in sorted(folder.glob("*_queries.json")):
        api = file.name.removesuffix("_queries.json")
        kit = load(folder / f"{api}_oas.json", given.embeddings)
        recalls[api] = [recall(kit, case) for case in json.loads(file.read_bytes())]
    if not recalls:
        parser.error(f"{folder} has no NAME_queries.json")
    for half, part in HALVES.items():
        each = ", ".join(f"{api} {mean(values[part]):.2f}" for api, values in recalls.items())
        joined = [value for values in recalls.values() for value in values[part]]
        print(f"{half}, {len(joined)} queries: recall at {TOP} is {mean(joined):.2f} ({each})")


if __name__ == "__main__":
    main()
