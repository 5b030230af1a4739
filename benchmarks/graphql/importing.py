"""Times an import and a first search: `python -m benchmarks.graphql.importing SCHEMA`.

Each round runs in a new process, and counts CPU time after the libraries are imported. It also
measures the largest tool of a schema whose input types refer to one another.
"""

import argparse
import json
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.measuring import in_rounds, ratio, report, seconds_printed_by
from http_tool_adapters import HttpToolkit

NOWHERE = "http://127.0.0.1:9/graphql"
_SCRIPT = """
import json, time, graphql
from http_tool_adapters import HttpToolkit
path, start = {path!r}, time.process_time()
{work}
print(time.process_time() - start)
"""
_THEIRS = {
    ".json": "graphql.build_client_schema(json.load(open(path)), assume_valid=True)",
    ".graphql": "graphql.build_schema(open(path).read(), assume_valid=True, assume_valid_sdl=True)",
}
_OURS = f"""
tools = HttpToolkit.from_graphql({NOWHERE!r}, schema=path).for_agent(searchable=True)
assert tools["find_operations"].call({{"query": "issues of a repository"}}).body
"""


def recursive_schema(tables: int, columns: int) -> str:
    """As Hasura and Prisma write filters: each table's refers to itself and to all others."""
    own = " ".join(f"column{n}: Comparison" for n in range(columns))
    others = " ".join(f"table{n}: Filter{n}" for n in range(tables))
    filters = (
        f"input Filter{n} {{ and: [Filter{n}!] or: [Filter{n}!] not: Filter{n} {own} {others} }}"
        for n in range(tables)
    )
    roots = " ".join(f"table{n}(where: Filter{n}, limit: Int): [Int]" for n in range(tables))
    comparison = "input Comparison { eq: String gt: String lt: String in: [String!] }"
    return "\n".join([f"type Query {{ {roots} }}", comparison, *filters])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("schema", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    given = parser.parse_args()
    works = {"graphql-core": _THEIRS[given.schema.suffix], "ours": _OURS}
    scripts = {name: _SCRIPT.format(path=str(given.schema), work=works[name]) for name in works}
    times = in_rounds({n: partial(seconds_printed_by, scripts[n]) for n in scripts}, given.rounds)
    report("graphql-core's build, in seconds", median(times["graphql-core"]))
    report("Import and first search, in seconds", median(times["ours"]))
    report("Import and first search, times the build", ratio(times, "ours", "graphql-core"), 2)
    for options in ({}, {"portable": True}, {"portable": True, "strict": True}):
        kit = HttpToolkit.from_graphql(NOWHERE, schema=recursive_schema(30, 20), **options)
        assert len(kit) == 30, kit.skipped
        largest = max(len(json.dumps(tool.schema) + tool.description) for tool in kit)
        report(f"Largest tool of recursive filters, {[*options] or 'default'}", largest, 20_000)


if __name__ == "__main__":
    main()
