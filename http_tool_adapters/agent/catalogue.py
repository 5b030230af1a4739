"""What a model reads when it looks for operations: the APIs, their groups, and matches."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import takewhile, zip_longest
from typing import Any, NamedTuple, TypeVar

from http_tool_adapters.agent.files import FILE_FORMS
from http_tool_adapters.agent.signatures import signature_of
from http_tool_adapters.data.values import clip, dump
from http_tool_adapters.definition.model import Definition
from http_tool_adapters.definition.options import did_you_mean
from http_tool_adapters.errors import ArgumentError
from http_tool_adapters.response.result import HttpResult
from http_tool_adapters.search.entry import PLACEHOLDER, Entry, name_api, split_path
from http_tool_adapters.search.finder import Finder, Match

T = TypeVar("T")

MAX_REPLY = 3000
_MAX_QUERIES = 12
_MAX_MATCHES = 8
_MAX_OF_A_PATH = 5
# But not the comma of 1,000, or one between brackets.
_SEPARATOR = re.compile(r"[;\n]|(?:(?<!\d),|,(?!\d))(?![^()]{0,80}\))")
_NAME_OR_ADDRESS = re.compile(r"(?:[A-Z]+ +(?=/))?\S+")
# The characters in which a signature gives details, and those in which it gives optional names.
_EXACT_ROOM, _BEST_ROOM, _SECOND_ROOM, _OTHER_ROOM = (600, 900), (320, 600), (0, 170), (0, 90)
_MAX_ABOUT = 170
_MAX_APIS = 6
_TRY_AGAIN = "Try other words; an empty query lists the groups"
_FILE = f"A file is {FILE_FORMS}"


class Found(NamedTuple):
    """One query of a search, and one of its matches or None if it has none."""

    query: str
    match: Match | None
    rank: int

    @property
    def is_first(self) -> bool:
        """A path's operations are all as good as its first, unless there are very many."""
        return self.rank < (_MAX_OF_A_PATH if self.match and self.match.is_exact else 1)


def introduce_apis(definitions: Sequence[Definition]) -> str:
    """Such as `30 operations of Billing (invoices, refunds) and 2 of Weather`."""
    tags: dict[str, Counter[str]] = defaultdict(Counter)
    for definition in definitions:
        tags[name_api(definition)].update(definition.options.get("tags", ()))
    apis = Counter(map(name_api, definitions)).most_common(_MAX_APIS)
    room = _MAX_ABOUT // max(len(apis), 1)
    parts: list[str] = []
    for api, count in apis:
        name = clip(api, max(room // 2, 30)) or ("other APIs" if apis[1:] else "the API")
        topics = _join_within([tag for tag, _ in tags[api].most_common(6)], room - len(name) - 20)
        part = f"{count} of {name}" if parts else f"{count} operation{'s' * (count > 1)} of {name}"
        parts.append(f"{part} ({topics})" if topics else part)
    others = len(definitions) - sum(count for _, count in apis)
    return ", ".join([*parts, f"{others} more"] if others else parts) or "0 operations"


def list_groups(entries: Sequence[Entry], room: int) -> HttpResult:
    """A line for each API, with its groups and their sizes, the largest first."""
    apis: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        apis[entry.api or "Operations"].append(entry)
    lines = []
    for api, own in apis.items():
        start = f"{clip(api, 60)} ({len(own)}): "
        groups = [f"{clip(name, 60)} {size}" for name, size in _count_groups(own).most_common()]
        lines.append(start + _join_within(groups, (room - 40) // len(apis) - len(start) - 5, "…"))
    return _fit_reply(lines, [], room)


def _count_groups(entries: Sequence[Entry]) -> Counter[str]:
    """By tag, or else by the first part of the path that tells operations apart."""
    paths = [
        [part for part in split_path(e.written_path or e.url) if not PLACEHOLDER.search(part)]
        for e in entries
    ]
    shared = len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*paths, strict=False))))
    return Counter(
        group
        for entry, path in zip(entries, paths, strict=True)
        for group in entry.tags or path[shared:][:1] or path[-1:] or [entry.name]
    )


def _join_within(items: Sequence[str], room: int, ending: str = "", separator: str = ", ") -> str:
    text = separator.join(items)
    return text if len(text) <= room else text[: max(room, 0)].rpartition(separator)[0] + ending


def join_queries(given: Mapping[str, Any]) -> dict[str, Any]:
    """Models also give several queries as a list."""
    query = given.get("query")
    is_list = isinstance(query, list) and all(isinstance(each, str) for each in query)
    return {**given, "query": "\n".join(given["query"])} if is_list else dict(given)


def search_each(finder: Finder, text: str) -> tuple[list[Found], list[str]]:
    """The best match of each query, in their order, then the lesser ones; and notes."""
    queries = _split_queries(finder, text)
    notes = [f"Only the first {_MAX_QUERIES} queries were searched"] * (len(queries) > _MAX_QUERIES)
    queries = queries[:_MAX_QUERIES]
    rankings = [
        [Found(query, match, rank) for rank, match in enumerate(matches)] or [Found(query, None, 0)]
        for query in queries
        for matches in [finder.find(query, max(_MAX_MATCHES // len(queries), 2))]
    ]
    distinct: dict[object, Found] = {}
    for found in (found for same_rank in zip_longest(*rankings) for found in same_rank if found):
        key = (found.match.entry.name, found.match.usage) if found.match else found.query
        distinct.setdefault(key, found)
    if not all(found.match for found in distinct.values()):
        notes.append(_TRY_AGAIN)
    return list(distinct.values()), notes


def _split_queries(finder: Finder, text: str) -> list[str]:
    queries: list[str] = []
    for piece in _SEPARATOR.split(text):
        # Names and paths may have just spaces between them. Plain words are a sentence, though.
        names = _NAME_OR_ADDRESS.findall(piece)
        are_names = len(names) <= _MAX_QUERIES and not all(map(_is_plain_word, names))
        queries += names if are_names and all(map(finder.exact.look_up, names)) else [piece.strip()]
    return list(dict.fromkeys(filter(None, queries))) or [text.strip()]


def _is_plain_word(text: str) -> bool:
    return text.isalpha() and text[1:].islower()


def show_matches(
    finder: Finder, text: str, definitions: Mapping[str, Definition], room: int
) -> HttpResult:
    """The reply of `find_operations`, in at most `room` characters."""
    if text.strip() in ("", "*"):
        return list_groups(finder.entries, room)
    found, notes = search_each(finder, text)
    firsts = sum(each.is_first for each in found)
    share = max(room * 5 // 6 - 40, 0) // firsts
    lines = [_write_line(each, definitions, share, firsts) for each in found]
    bests = (line for line, each in zip(lines, found, strict=True) if each.is_first)
    if any(re.search(r":\[?file\b", line) for line in bests):
        notes.append(_FILE)
    return _fit_reply(lines, notes, room)


def say_no_match(query: str) -> str:
    return f"{clip(query, 60)}: no match"


def _write_line(
    found: Found, definitions: Mapping[str, Definition], share: int, firsts: int
) -> str:
    query, match, rank = found
    if match is None:
        return say_no_match(query)
    if found.is_first:
        room, most = _EXACT_ROOM if match.is_exact and firsts == 1 else _BEST_ROOM
    else:
        room, most = _SECOND_ROOM if rank == 1 else _OTHER_ROOM
    # Half a selection is of no use, so one that does not fit is left out.
    usage = match.usage and " | " + (
        _join_within(match.usage.split(" | "), most, separator=" | ") or clip(match.usage, most)
    )
    most = min(most, share - len(usage))
    asked = "" if match.is_exact or usage else query
    return signature_of(definitions[match.entry.name], min(room, most), most, asked) + usage


def _fit_reply(lines: list[str], notes: list[str], room: int) -> HttpResult:
    """Lesser lines go first. Only a line that is too long by itself is cut."""

    def excess() -> int:
        return len(dump({"status": 200, "body": lines, "note": ". ".join(notes)})) - room

    while excess() > 0 and lines[1:]:
        lines, notes = lines[:-1], list(dict.fromkeys([*notes, "Some did not fit"]))
    if excess() > 0:
        notes = []
        lines = [clip(line, len(line) - max(excess(), 0)) for line in lines]
    return HttpResult(200, lines, note=". ".join(notes) or None)


def look_up(name: object, operations: Mapping[str, T], advice: str) -> T:
    if not isinstance(name, str) or name not in operations:
        hint = did_you_mean(str(name), operations) or f"; {advice}"
        raise ArgumentError(f"name: there is no operation {clip(str(name), 80)!r}{hint}")
    return operations[name]
