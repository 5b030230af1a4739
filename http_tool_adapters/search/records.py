"""Tells what kind of thing an object in an answer is, by its fields: `cast[]` may hold people."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from http_tool_adapters.search.entry import PLACEHOLDER, Entry
from http_tool_adapters.search.wording import nouns

_MIN_TELLING_FIELDS = 2


def kinds_in_answers(entries: Sequence[Entry]) -> list[set[str]]:
    """For each entry. What a kind looks like is learned from the operation that reads one."""
    answers = [_objects(entry) for entry in entries]
    owners: dict[str, set[str]] = defaultdict(set)
    for entry, objects in zip(entries, answers, strict=True):
        if kind := kind_read_by(entry):
            for field in objects.get("", ()):
                owners[field].add(kind)
    telling = {field: min(kinds) for field, kinds in owners.items() if len(kinds) == 1}
    return [
        {
            kind
            for fields in objects.values()
            for kind, count in Counter(filter(None, map(telling.get, fields))).most_common(1)
            if count >= _MIN_TELLING_FIELDS
        }
        for objects in answers
    ]


def kind_read_by(entry: Entry) -> str:
    """`GET /people/{id}` reads a person."""
    is_variable = [bool(PLACEHOLDER.search(segment)) for segment in entry.segments[-2:]]
    reads_one = entry.method == "GET" and is_variable == [False, True]
    return " ".join(nouns(entry.segments[-2])) if reads_one else ""


def _objects(entry: Entry) -> dict[str, list[str]]:
    """The fields of each object in the answer, by its path."""
    objects = defaultdict(list)
    for name in entry.returns:
        path, _, field = name.rpartition(".")
        objects[path].append(field)
    return objects
