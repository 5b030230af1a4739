"""Ranks tools for a plain-language query, with those that give the identifiers they need."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from http_tool_adapters.search.bm25 import word_scores
from http_tool_adapters.search.chains import Scores, best, searches_for_a_name, sources_of_matches
from http_tool_adapters.search.entry import PLACEHOLDER, Entry
from http_tool_adapters.search.identifiers import Identifiers
from http_tool_adapters.search.query import Query, parse_query
from http_tool_adapters.search.records import kinds_in_answers
from http_tool_adapters.search.wording import IDENTIFIERS, terms

_WEIGHTS = {
    "title": 1.0,
    "path": 1.0,
    "subject": 0.3,
    "prose": 0.4,
    "arguments": 0.25,
    "effects": 0.5,
    "answer": 0.3,
    "kinds": 0.3,
    "tags": 0.1,
}
_METHOD_BOOST = 1.5
# A dozen paths below /customers match whatever it does, and it is the likeliest to be meant.
_DEPTH_PENALTY = 0.3


class Index:
    """Plain data that no search changes, so any thread or process can use it."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        kinds = kinds_in_answers(entries)
        texts = list(map(_texts, entries, kinds))
        self._scores = word_scores(texts, _WEIGHTS)
        self._priors = [max(len(text["path"]), 1) ** -_DEPTH_PENALTY for text in texts]
        self._methods = [entry.method for entry in entries]
        self._identifiers = Identifiers(entries, kinds)
        self._names = (
            {e.operation_id.casefold(): p for p, e in enumerate(entries) if e.operation_id}
            | {e.name.casefold(): p for p, e in enumerate(entries)}
            | {e.name: p for p, e in enumerate(entries)}
        )

    def search(self, text: str, limit: int) -> list[int]:
        """Positions among the entries, the best first."""
        query = parse_query(text, self._scores)
        matches = self._matches(query)
        name = text.strip()
        if (exact := self._names.get(name, self._names.get(name.casefold()))) is not None:
            matches[exact] = max(matches.values(), default=0) + 1
        offers = [
            *sources_of_matches(self._identifiers, matches, query.has_name),
            *(searches_for_a_name(self._identifiers, matches) if query.has_name else ()),
        ]
        raised = {p: score for p, score in sorted(offers) if score > matches.get(p, 0)}
        return best(matches | raised, limit)

    def _matches(self, query: Query) -> dict[int, float]:
        sums: dict[int, float] = defaultdict(float)
        for word in query.words:
            for position, score in self._word(word).items():
                sums[position] += score
        boosts = dict.fromkeys(query.methods, _METHOD_BOOST)
        return {p: sums[p] * self._priors[p] * boosts.get(self._methods[p], 1) for p in sums}

    def _word(self, spellings: Mapping[str, float]) -> Scores:
        """Each tool's score for the word, or for the synonym that suits it best."""
        if list(spellings.values()) == [1]:
            return self._scores.get(min(spellings), {})
        found: dict[int, float] = {}
        for stem, weight in spellings.items():
            for position, score in self._scores.get(stem, {}).items():
                if weight * score > found.get(position, 0):
                    found[position] = weight * score
        return found


def _texts(entry: Entry, kinds: set[str]) -> dict[str, list[str]]:
    summary = re.split(r"\n|\. ", entry.description, maxsplit=1)[0][:120]
    path = PLACEHOLDER.sub("", " ".join(entry.segments))
    arguments = (
        f"{name} {str(schema.get('description', ''))[:200]} {' '.join(entry.choices(name))}"
        for name, schema in entry.arguments.items()
    )
    # A read is known by the fields that it returns, and a write by those that it sets.
    settable = [] if entry.is_read else entry.arguments.keys() - entry.path_arguments
    effects = (text for name in settable for text in (name, *entry.choices(name)))
    answer = _distinct(entry.returns if entry.is_read else ())
    return {
        "title": _distinct([entry.name, entry.operation_id, summary, path]),
        "path": _distinct([path]),
        "subject": _distinct(path.split()[-1:]),
        "prose": terms(entry.description),
        "arguments": terms(" ".join(arguments)),
        "effects": _distinct(effects),
        "answer": [word for word in answer if word not in IDENTIFIERS],
        "kinds": _distinct(kinds if entry.is_read else ()),
        "tags": _distinct(entry.tags),
    }


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(terms(" ".join(texts))))
