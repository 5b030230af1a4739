"""A service that pages as a label says, in answers that are built from an operation's schema."""

import base64
import copy
from typing import Any

import httpx

ROWS, CAP = 23, 5  # it gives no more than CAP rows a page, whatever is asked
_MAX_DEPTH = 3
_FILLERS = {"integer": 7, "number": 7.5, "boolean": False, "string": "text"}


class Spec:
    """An OpenAPI description, read without the project's importer."""

    def __init__(self, document: dict[str, Any]) -> None:
        self.document = document

    def resolve(self, node: Any) -> dict[str, Any]:
        """Follow references, merge `allOf`, and take the first of alternatives."""
        while "$ref" in node:
            target = self.document
            for key in node["$ref"].split("/")[1:]:
                target = target[key.replace("~1", "/")]
            node = target
        choices = [c for c in node.get("oneOf", node.get("anyOf", ())) if c.get("type") != "null"]
        merged = dict(node)
        for part in map(self.resolve, [*node.get("allOf", ()), *choices[:1]]):
            properties = merged.get("properties", {}) | part.get("properties", {})
            merged = part | merged | ({"properties": properties} if properties else {})
        return merged

    def answer_of(self, operation: dict[str, Any]) -> dict[str, Any]:
        answers = operation.get("responses", {})
        answer = self.resolve(answers.get("200") or answers.get(200) or {})
        media = answer.get("content", {}).get("application/json", answer)
        return self.resolve(media.get("schema", {}))

    def fill(self, schema: Any, depth: int = 0) -> Any:
        """Build a value with every member that the schema declares."""
        schema = self.resolve(schema)
        kind = schema.get("type", "object" if "properties" in schema else "string")
        kind = next(k for k in [*kind, "string"] if k != "null") if isinstance(kind, list) else kind
        if kind == "array":
            return [self.fill(schema.get("items", {}), depth + 1)] if depth < _MAX_DEPTH else []
        if kind == "object":
            members = schema.get("properties", {}) if depth < _MAX_DEPTH else {}
            return {name: self.fill(member, depth + 1) for name, member in members.items()}
        example = (schema.get("enum") or [schema.get("example")])[0]
        return example if isinstance(example, str | int | float) else _FILLERS.get(kind)


def find(value: Any, keys: list[str]) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def place(holder: dict[str, Any], keys: list[str], value: Any) -> None:
    for key in keys[:-1]:
        if not isinstance(holder.get(key), dict):
            holder[key] = {}
        holder = holder[key]
    holder[keys[-1]] = value


def locate_rows(label: dict[str, Any], envelope: Any) -> list[str] | None:
    """Return the keys to the label's rows, if the answer has a list there."""
    keys = list(filter(None, label["rows"].split(".")))
    if keys == ["*"]:
        members = envelope.items() if isinstance(envelope, dict) else ()
        keys = [name for name, member in members if isinstance(member, list)]
    return keys if isinstance(find(envelope, keys), list) else None


class Service:
    """With `omits`, it leaves out a member that has no value; otherwise it gives null."""

    def __init__(self, label: dict[str, Any], envelope: Any, keys: list[str], omits: bool) -> None:
        self.label, self.envelope, self.keys, self.omits = label, envelope, keys, omits
        self.ids = [self._identifier(n) for n in range(ROWS)]
        self.rows = [self._row(find(envelope, keys), name) for name in self.ids]
        self.requests = 0

    def _identifier(self, number: int) -> str:
        number = ROWS - number if self.label["takes"] == "before" else number
        kinds = {"numbers": str(10**17 + 13 * number), "times": f"2024-01-01T00:{number:02}:00Z"}
        return kinds.get(self.label.get("ids", ""), f"r{number * 7919 % 101:x}z")

    def _row(self, samples: list[Any], identifier: str) -> Any:
        row = copy.deepcopy(samples[0]) if samples and isinstance(samples[0], dict) else {}
        place(row, self.label.get("id", "id").split("."), identifier)
        return row

    def _mark(self, start: int) -> str:
        """Return the value of the argument that asks for the rows from `start`."""
        match self.label["takes"]:
            case "token":
                return base64.b64encode(f"from row {start}".encode()).decode()
            case "position":
                return str(10**15 + start)
            case "page":
                return str(start // CAP + 1)
            case "offset":
                return str(start)
        return self.ids[start - 1] if 0 < start <= ROWS else ""

    def __call__(self, request: httpx.Request) -> httpx.Response:
        self.requests += 1
        given = request.url.params.get(self.label["argument"])
        starts = (n for n in range(ROWS + 2 * CAP) if self._mark(n) == given)
        if (start := next(starts, None) if given else 0) is None:
            return httpx.Response(400, json={"error": f"{self.label['argument']} is not valid"})
        rows = self.rows[start : start + CAP]
        body, headers = copy.deepcopy(self.envelope) if self.keys else rows, {}
        facts = self._facts(request.url, start, len(rows))
        for name, fact in self.label.get("gives", {}).items():
            *way, last = keys = name.split(".")
            if name.startswith("header "):
                headers |= {name.split()[1]: str(facts[fact])} if facts[fact] else {}
            elif isinstance(holder := find(body, way), dict) and last in holder:
                place(body, keys, facts[fact])
                if facts[fact] is None and self.omits:
                    del holder[last]
        if self.keys:
            place(body, self.keys, rows)
        return httpx.Response(200, json=body, headers=headers)

    def _facts(self, url: httpx.URL, start: int, count: int) -> dict[str, Any]:
        end = start + count
        more, mark = end < ROWS, self._mark(end)
        address = url.copy_set_param(self.label["argument"], mark).raw_path.decode()
        onward = {"token": mark, "address": address, "link": f'<{address}>; rel="next"'}
        onward["remaining"] = ROWS - end
        return {name: value if more else None for name, value in onward.items()} | {
            "more": more, "total": ROWS, "count": count, "size": CAP, "offset": start, "end": end,
            "page": start // CAP + 1, "page_from_0": start // CAP, "position": mark,
            "path": url.path, "blank": None,
        }  # fmt: skip
