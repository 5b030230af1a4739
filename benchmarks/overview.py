"""What a model sees of 100 heavy rows, and how long a 10 MB list takes to show.

    python -m benchmarks.overview FOLDER [--show]

FOLDER holds OpenAPI files. A row is built from each schema that has an identifier and a label,
with the vendor's example values where there are any, and is used if it takes 5 to 20 kB.
"""

import hashlib
import json
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import yaml

from benchmarks.measuring import in_rounds, ratio, report
from http_tool_adapters.reading import Reading, reply_text

ROWS, BUDGET, SMALLEST, LARGEST = 100, 8000, 5_000, 20_000
SCHEMAS_OF_A_VENDOR = 12
# What the check looks for; the library is told none of this.
IDENTIFIERS = ("id", "sid", "uuid", "metadata.name")
LABELS = ("title", "name", "friendly_name", "metadata.name", "description")
WORDS = ("amber", "basalt", "cedar", "delta", "ember", "fjord", "garnet", "harvest", "indigo")


class RowMaker:
    """Values for one file's schemas. Identifiers and names differ from row to row."""

    def __init__(self, spec: dict[str, Any]) -> None:
        self.schemas = spec.get("definitions") or spec.get("components", {}).get("schemas", {})

    def flat(self, schema: Any, hops: int = 0) -> dict[str, Any]:
        if not isinstance(schema, dict) or hops > 8:
            return {}
        merged = dict(schema)
        parts = [self.schemas.get(schema["$ref"].rpartition("/")[2])] if "$ref" in schema else []
        choices = [self.flat(c, hops + 1) for c in schema.get("anyOf") or schema.get("oneOf") or ()]
        parts += sorted(choices, key=lambda c: ("properties" not in c, c.get("type") == "null"))[:1]
        for part in [*parts, *schema.get("allOf", ())]:
            part = self.flat(part, hops + 1)
            members = part.get("properties", {}) | merged.get("properties", {})
            merged = part | merged | ({"properties": members} if members else {})
        return {k: v for k, v in merged.items() if k not in ("$ref", "anyOf", "oneOf", "allOf")}

    def value(self, schema: Any, name: str, row: int, depth: int, items: int) -> Any:
        schema = self.flat(schema)
        kind = schema.get("type")
        kind = kind[0] if isinstance(kind, list) else kind
        if "properties" in schema:
            members = schema["properties"].items() if depth else ()
            return {k: self.value(v, k, row, depth - 1, items) for k, v in members}
        if kind == "array":
            count = items if depth else 0
            return [self.value(schema.get("items"), name, row, depth, items)] * count
        return scalar(schema, kind, name, row)


def scalar(schema: dict[str, Any], kind: str | None, name: str, row: int) -> Any:
    digest = hashlib.sha256(f"{name}{row}".encode()).hexdigest()
    number, lower = int(digest[:8], 16), name.lower()
    if schema.get("enum"):
        return schema["enum"][number % len(schema["enum"])]
    if kind in ("integer", "number", "boolean"):
        return {"integer": number % 10**6, "number": number / 100, "boolean": number % 2 > 0}[kind]
    if lower.endswith(("id", "ids")):
        return digest[: schema.get("minLength") or len(str(schema.get("example", ""))) or 27]
    if lower.endswith(("name", "title", "description")):
        return f"{WORDS[number % 9]}-{WORDS[number // 9 % 9]}-{digest[:5]}-{row}"
    if lower.endswith(("url", "uri", "link", "self")):
        return f"https://api.vendor.example/v1/{name}/{digest[:24]}"
    if schema.get("format") == "date-time":
        return f"2025-{number % 12 + 1:02}-{number % 28 + 1:02}T10:00:00Z"
    return schema.get("example", {} if kind == "object" else f"{name} {WORDS[number % 9]}")


def get(row: Any, name: str) -> Any:
    for key in name.split("."):
        row = row.get(key) if isinstance(row, dict) else None
    return row


def heavy_lists(spec: dict[str, Any]) -> Iterator[tuple[str, list[Any], list[str]]]:
    """A schema's name, its rows, and the names of their identifier and label."""
    maker = RowMaker(spec)
    for name, schema in maker.schemas.items():
        light = maker.value(schema, name, 0, 2, 0)
        wanted = [
            next((n for n in names if get(light, n)), None) for names in (IDENTIFIERS, LABELS)
        ]
        if None in wanted:
            continue
        for depth, items in ((2, 1), (3, 1), (4, 1), (4, 3), (5, 5), (5, 10)):
            size = len(json.dumps(maker.value(schema, name, 0, depth, items), default=str))
            if SMALLEST <= size <= LARGEST:
                rows = [maker.value(schema, name, row, depth, items) for row in range(ROWS)]
                yield name, json.loads(json.dumps(rows, default=str)), wanted
            if size >= SMALLEST:
                break


def reply(body: Any, **reading: Any) -> str:
    options = {"handle": "k3v9x2mq7c4d", "headers": {}, "notes": (), "more_pages": None}
    return reply_text(200, body, Reading(**reading), BUDGET, **options)


def named_rows(text: str, rows: list[Any], wanted: list[str]) -> int:
    """How many rows show both their identifier and their label in full."""
    shown = json.loads(text)["body"]["data"]
    if isinstance(shown, dict):
        shown = [dict(zip(shown["columns"], row, strict=True)) for row in shown["rows"]]
    pairs = zip(shown, rows, strict=False)
    return sum(all(seen.get(name) == get(row, name) for name in wanted) for seen, row in pairs)


def coverage(folder: Path, show: bool) -> list[Any]:
    """Prints a line for each vendor, and gives the last rows that it made."""
    rows: list[Any] = []
    print(f"{'file':<20}{'lists':>6}{'with all rows named':>21}{'longest short question':>24}")
    for path in sorted([*folder.glob("*.json"), *folder.glob("*.yaml")]):
        text = path.read_text()
        spec = json.loads(text) if path.suffix == ".json" else yaml.load(text, yaml.CSafeLoader)
        complete, lengths = [], []
        for _, (name, rows, wanted) in zip(
            range(SCHEMAS_OF_A_VENDOR), heavy_lists(spec), strict=False
        ):
            body = {"data": rows, "has_more": False}
            overview = reply(body)
            complete.append(named_rows(overview, rows, wanted) == ROWS)
            questions = (
                {"sort": f"-{wanted[1]}", "limit": 1},
                {"limit": 1},
                {"search": get(rows[41], wanted[1])},
            )
            answers = [reply(body, **question) for question in questions]
            lengths += map(len, answers)
            if show or not complete[-1]:
                print(f"{name}: {overview[:300]} … {overview[-500:]}\n{answers[0]}\n")
        if complete:
            print(f"{path.name:<20}{len(complete):>6}{sum(complete):>21}{max(lengths):>24}")
    return rows


def speed(what: str, rows: list[Any], field: str) -> None:
    text = json.dumps(rows)
    text = json.dumps(rows * (10_000_000 // len(text) + 1))
    body = json.loads(text)

    def timed(work: Callable[[], object]) -> Callable[[], float]:
        def run() -> float:
            start = time.process_time()
            work()
            return time.process_time() - start

        return run

    works = {
        "json.loads": lambda: json.loads(text),
        "show": lambda: reply(body),
        "sort": lambda: reply(body, sort=f"-{field}"),
        "search": lambda: reply(body, search="cedar-ember"),
    }
    times = in_rounds({name: timed(work) for name, work in works.items()}, 3)
    for name in ("show", "sort", "search"):
        report(f"{name} 10 MB of {what}, over json.loads", ratio(times, name, "json.loads"))


def main() -> None:
    heavy = coverage(Path(sys.argv[1]), "--show" in sys.argv)
    if heavy:
        speed("heavy rows", heavy, next(name for name in (*LABELS, "id") if get(heavy[0], name)))
    names = [scalar({}, "string", "name", row) for row in range(1000)]
    light = [
        {"id": n, "name": name, "size": n * 37 % 1009, "open": True} for n, name in enumerate(names)
    ]
    speed("light rows", light, "size")


if __name__ == "__main__":
    main()
