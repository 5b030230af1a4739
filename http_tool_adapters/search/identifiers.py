"""Which operations give the identifiers that another needs, going by paths and field names.

A kind of thing is a singular noun: `/people/{id}`, `person_id` and `people[].id` name one kind.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from http_tool_adapters.search.entry import PLACEHOLDER, Entry
from http_tool_adapters.search.wording import IDENTIFIERS, SEARCHING, SELF, nouns

# How surely an operation gives a kind of thing, by what says so.
_SEARCHES = 1.0
_LISTS = 0.9
_IN_PATH = 0.6
_IN_ANSWER = 0.4
_PER_FURTHER_NEED = 0.7
_MAX_SOURCES = 30
_MAX_NEEDS = 8
_MIN_TELLING_FIELDS = 2

_Route = tuple[str, ...]  # a path's nouns, with "" for each variable


class Source(NamedTuple):
    """An operation that gives an identifier."""

    position: int
    strength: float
    is_search: bool


class Search(NamedTuple):
    """How many operations take what a search finds, and the one that reads it."""

    uses: int
    reader: int | None


class _Need(NamedTuple):
    """An identifier: the kinds of thing that it may name, and the path that leads up to it."""

    kinds: frozenset[str]
    collection: _Route | None = None


class Identifiers:
    """For each operation, the sources of each identifier that it takes."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.returned = _kinds_in_answers(entries)
        self._needs: list[list[_Need]] = []
        self._listings: dict[_Route | None, Source] = {}
        givers: dict[str, list[Source]] = defaultdict(list)
        for position, entry in enumerate(entries):
            route = _route(entry)
            needs = [*_path_needs(entry, route), *_other_needs(entry, route)]
            self._needs.append(needs[:_MAX_NEEDS])
            is_search = not SEARCHING.isdisjoint(nouns(" ".join([entry.name, *route[-2:]])))
            if entry.method == "GET":
                self._listings.setdefault(route, Source(position, _LISTS, is_search))
            if entry.method == "GET" or (is_search and entry.method in ("POST", "QUERY")):
                gives = dict.fromkeys(self.returned[position], _IN_ANSWER)
                for kind, strength in (gives | _gives(entry, route, is_search)).items():
                    givers[kind].append(Source(position, strength, is_search))
        self._kinds = [{kind for need in needs for kind in need.kinds} for needs in self._needs]
        self._givers = {
            kind: sorted(sources, key=lambda source: -source.strength)[:_MAX_SOURCES]
            for kind, sources in givers.items()
        }
        self.searches = self._find_searches(entries)

    def _find_searches(self, entries: Sequence[Entry]) -> dict[int, Search]:
        """The searches, by position. One that finds several kinds counts for the most used."""
        uses = Counter(kind for kinds in self._kinds for kind in sorted(kinds))
        readers = {_kind_read_by(entries[p]): p for p in reversed(range(len(entries)))}
        return {
            source.position: Search(count, readers.get(kind))
            for kind, count in reversed(uses.most_common())
            for source in self._givers.get(kind, ())
            if source.strength == _SEARCHES
        }

    def sources(self, position: int) -> Iterator[list[Source]]:
        """The sources of each identifier that a tool needs. A repeated one is stronger last."""
        for need in self._needs[position]:
            found = [source for kind in need.kinds for source in self._givers.get(kind, ())]
            if need.collection in self._listings:
                found.append(self._listings[need.collection])
            yield [
                source._replace(strength=source.strength * self._ease(source.position, position))
                for source in sorted(found)
                if source.position != position
                and need.kinds.isdisjoint(self._kinds[source.position])
            ]

    def _ease(self, source: int, user: int) -> float:
        """A factor that shrinks with each identifier that only the source needs."""
        further = sum(need.kinds.isdisjoint(self._kinds[user]) for need in self._needs[source])
        return _PER_FURTHER_NEED**further


def _route(entry: Entry) -> _Route:
    return tuple(
        "" if PLACEHOLDER.search(segment) else " ".join(nouns(segment)) or segment
        for segment in entry.segments
    )


def _path_needs(entry: Entry, route: _Route) -> Iterator[_Need]:
    for place, segment in enumerate(entry.segments):
        for name in PLACEHOLDER.findall(segment):
            kinds = frozenset({_kind(name), *route[:place][-1:]} - {""})
            if kinds and name in entry.arguments and not entry.choices(name):
                yield _Need(kinds, route[:place])


def _other_needs(entry: Entry, route: _Route) -> Iterator[_Need]:
    in_path, required = entry.path_arguments, entry.schema.get("required", ())
    for name, schema in entry.arguments.items():
        if name in in_path or (entry.is_read and name not in required):
            continue
        said = nouns(name)
        if said and IDENTIFIERS.issuperset(said):
            # A bare `ids` is about whatever the operation is about.
            about = nouns(" ".join([entry.name, *entry.choices("type")]))
            yield _Need(frozenset({*route[-1:], *about} - {""}))
        elif name in required:
            described = nouns(str(schema.get("description", ""))[:60])
            if not IDENTIFIERS.isdisjoint([*said[-1:], *described, *schema.get("properties", ())]):
                yield _Need(frozenset({_kind(name)}))


def _kind(name: str) -> str:
    return " ".join(word for word in nouns(name) if word not in IDENTIFIERS)


def _gives(entry: Entry, route: _Route, is_search: bool) -> dict[str, float]:
    """The kinds of thing in an operation's answer, and how surely."""
    fields = (field.split(".") for field in entry.returns)
    in_answer = [_kind(step) for *path, last in fields if last in IDENTIFIERS for step in path]
    last_variable = max((place for place, noun in enumerate(route) if not noun), default=-1)
    ending = [noun for noun in route[last_variable + 1 :] if noun not in SEARCHING][-2:]
    selectors = ["type", *entry.schema.get("required", ())]
    chosen = [_kind(choice) for name in selectors for choice in entry.choices(name)]
    gives = dict.fromkeys([*in_answer, *" ".join(ending[-1:]).split()], _IN_ANSWER)
    gives |= dict.fromkeys([*ending, *chosen], _IN_PATH)
    if is_search:
        # A search's path says what it finds, unless it finds several kinds.
        is_general = set(nouns(entry.name)).isdisjoint(" ".join(ending[-1:]).split())
        gives |= dict.fromkeys(ending[-1:], _SEARCHES)
        gives |= dict.fromkeys([*chosen, *in_answer] if is_general else (), _SEARCHES)
    if not SELF.isdisjoint(ending[-1:]):
        gives["user"] = _LISTS
    gives.pop("", None)
    return gives


def _kinds_in_answers(entries: Sequence[Entry]) -> list[set[str]]:
    """The kinds of thing in each answer, known by fields that only one kind's reader returns."""
    answers = [_objects(entry) for entry in entries]
    owners: dict[str, set[str]] = defaultdict(set)
    for entry, objects in zip(entries, answers, strict=True):
        if kind := _kind_read_by(entry):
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


def _kind_read_by(entry: Entry) -> str:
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
