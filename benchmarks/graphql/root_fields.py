"""Checks the tool of every root field: `python -m benchmarks.graphql.root_fields FOLDER`.

Each default request is validated against the schema, and each portable tool is put through the
providers' converters. Nothing is sent. The exit status is 1 if there is a fault.
"""

import argparse
import json
import logging
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import graphql
from graphql.execution import get_variable_values

from benchmarks.converters import NOWHERE, converters
from benchmarks.examples import example
from benchmarks.providers import Check, checks
from http_tool_adapters import HttpTool, HttpToolkit


def build_schema(path: Path) -> graphql.GraphQLSchema:
    """With graphql-core alone."""
    text = path.read_text(encoding="utf-8")
    if path.suffix != ".json":
        return graphql.build_schema(text, assume_valid=True, assume_valid_sdl=True)
    result = json.loads(text)
    return graphql.build_client_schema(result.get("data", result), assume_valid=True)


def request_faults(schema: graphql.GraphQLSchema, tool: HttpTool, everything: bool) -> list[str]:
    sent = json.loads(tool.preview(example(tool.schema, everything)).content)
    document = graphql.parse(sent["query"])
    [operation] = document.definitions
    faults = graphql.validate(schema, document)
    if everything:  # an example cannot know the values of an enum that was cut for size
        return [error.message for error in faults]
    values = get_variable_values(schema, operation.variable_definitions or (), sent["variables"])
    return [error.message for error in faults + (values if isinstance(values, list) else [])]


def all_checks(path: Path) -> Iterator[Check]:
    schema, kit = build_schema(path), HttpToolkit.from_graphql(NOWHERE, schema=path)
    for root in filter(None, (schema.query_type, schema.mutation_type)):
        for name in root.fields:
            yield "import", "is a tool", name, [] if name in kit else [kit.skipped.get(name, "")]
    plain = kit.replace(selections=False)  # an example cannot make a selection up
    for tool in plain:
        yield "request", "with required arguments", tool.name, request_faults(schema, tool, False)
        yield "request", "with every argument", tool.name, request_faults(schema, tool, True)
    ways = converters()
    yield from (check for check in checks(kit, ways) if check[1] != "the same request")
    yield from (check for check in checks(plain, {}) if check[1] == "the same request")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="*", help="a glob for the schemas' file names")
    given = parser.parse_args()
    logging.disable(logging.WARNING)
    tried, failed = Counter(), Counter()
    for path in sorted(given.folder.glob(given.only)):
        for form, check, tool, faults in all_checks(path):
            if form != "default":
                tried[form, check] += 1
                failed[form, check] += bool(faults)
                if faults:
                    print(f"{path.name}, {tool} ({form}; {check}): {faults[0]}")
    for (form, check), count in tried.items():
        print(f"{form:18} {check:32} {failed[form, check]:5} of {count} tools have a fault")
    return int(any(failed.values()))


if __name__ == "__main__":
    sys.exit(main())
