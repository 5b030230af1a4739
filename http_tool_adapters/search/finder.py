"""Ranks a toolkit's tools: exact names first, then by words and by meaning together."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from http_tool_adapters.definition.guide import NestedField
from http_tool_adapters.search.chains import add_sources, best
from http_tool_adapters.search.embeddings import Embedder, Meanings
from http_tool_adapters.search.entry import Entry
from http_tool_adapters.search.exact import ExactNames
from http_tool_adapters.search.identifiers import Identifiers
from http_tool_adapters.search.index import WordIndex, WordMatches
from http_tool_adapters.search.query import MAX_LENGTH, Query

# What the best match by words adds to its similarity, in standard deviations: if it has none of
# the query's words, and if it has them all.
_WORDS_IF_UNSURE, _WORDS_IF_SURE = 1.0, 4.0
_SCALE = 0.25  # makes the ratio of two fused scores mean about what that of two BM25 scores does
_PRIOR_POWER = 0.4
# A match is weak below this share of the best score: if the best has none, or all, of the words.
_WEAK_IF_UNSURE, _WEAK_IF_SURE = 0.4, 0.8
_MIN_COVERAGE = 0.15
_OTHER_METHOD = 0.7  # how sure a match is whose method is not the one that the query implies
_SURE, _NEAR_TIE, _MAX_IF_SURE = 0.99, 0.93, 4
_INDEXES_KEPT = 8
_RETRIEVED = 5


class Match(NamedTuple):
    """A tool that was found, and how to ask it for the nested field that matched, if one did."""

    entry: Entry
    usage: str = ""
    is_exact: bool = False


class Finder:
    """A toolkit's search. Each part is built on first use, which may take seconds."""

    def __init__(self, entries: Callable[[], Sequence[Entry]], embedder: Embedder | None) -> None:
        self._make_entries, self._embedder = entries, embedder

    @cached_property
    def entries(self) -> Sequence[Entry]:
        return self._make_entries()

    @cached_property
    def exact(self) -> ExactNames:
        return ExactNames(self.entries)

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex(self.entries, self._identifiers.returned)

    @cached_property
    def _identifiers(self) -> Identifiers:
        return Identifiers(self.entries)

    @cached_property
    def _meanings(self) -> Meanings | None:
        return Meanings(self.entries, self._embedder) if self._embedder and self.entries else None

    def rank(self, text: str, limit: int) -> list[str]:
        """Names, the best first, with those of the tools that give the identifiers they need."""
        exact, query = self.exact.look_up(text), self._index.parse(text)
        scores = self._score(text, query, by_meaning=not exact).scores
        scores |= dict.fromkeys(exact, max(scores.values(), default=0) + 1)
        scores = add_sources(self._identifiers, scores, query.has_name)
        ranked = dict.fromkeys([*exact, *best(scores, limit)])
        return [self.entries[position].name for position in ranked][: max(limit, 0)]

    def find(self, text: str, limit: int) -> list[Match]:
        """Only what is worth a model's reading: the surer the best match, the fewer the others."""
        exact = self.exact.look_up(text)
        # A name that is a plain word, such as "search", may be meant as that word.
        if exact and not (text.strip().isalpha() and text.islower()):
            return [Match(self.entries[position], is_exact=True) for position in exact[:limit]]
        query = self._index.parse(text)
        found = self._score(text, query, by_meaning=not exact)
        strong = self._leave_out_weak(found, query, limit)
        usages = {p: _write_usage(found.fields.get(p, ()), p == strong[0]) for p in strong}
        shown = dict.fromkeys([*exact, *strong])
        return [Match(self.entries[p], usages.get(p, ""), p in exact) for p in shown][:limit]

    def _leave_out_weak(self, found: WordMatches, query: Query, limit: int) -> list[int]:
        index, (scores, coverage, _) = self._index, found
        ranked = best({p: scores[p] for p in coverage if coverage[p]}, limit)
        if not ranked or max(coverage.values()) < _MIN_COVERAGE:
            return []
        if any(index.names_api(p, query) for p in ranked):
            ranked = [p for p in ranked if index.names_api(p, query) or coverage[p] >= _SURE]
        top = ranked[0]
        is_as_ordered = not query.methods or index.has_method(top, query) or top in found.fields
        sureness = coverage[top] * (1 if is_as_ordered else _OTHER_METHOD)
        least = scores[top] * _blend(_WEAK_IF_UNSURE, _WEAK_IF_SURE, sureness)
        if sureness < _SURE or not index.is_on_topic(top, query):
            return [p for p in ranked if scores[p] >= least]
        # Beside "create an issue", one that creates an issue's attachment must be a near tie.
        near_tie = scores[top] * _NEAR_TIE
        return [
            p for p in ranked if scores[p] >= (least if index.is_on_topic(p, query) else near_tie)
        ][:_MAX_IF_SURE]

    def _score(self, text: str, query: Query, by_meaning: bool) -> WordMatches:
        """The matches by words, fused with those by meaning if there is a model."""
        index, meanings = self._index, self._meanings
        found = index.match(query)
        text = text.strip()[:MAX_LENGTH]
        if not (by_meaning and meanings and text and (similar := meanings.compare(text))):
            return found
        worth = sum(
            _blend(_WORDS_IF_UNSURE, _WORDS_IF_SURE, found.coverage.get(top, 0)) / found.scores[top]
            for top in best(found.scores, 1)
        )
        related = {p for p in similar if similar[p] >= 0}
        scores = {
            p: math.exp(_SCALE * (similar.get(p, 0) + worth * found.scores.get(p, 0)))
            * index.prior(p, query) ** _PRIOR_POWER
            for p in related | found.scores.keys()
        }
        coverage = {p: max(found.coverage.get(p, 0), _MIN_COVERAGE) for p in related}
        return WordMatches(scores, found.coverage | coverage, found.fields)

    def among_offered(self) -> Callable[[str, Mapping[str, str]], list[str]]:
        """A search among a framework's tools, by name and description: fewer than ours, or more."""

        @lru_cache(_INDEXES_KEPT)
        def finder_of(offered: tuple[tuple[str, str], ...]) -> Finder:
            own = {entry.name: entry for entry in self.entries}
            entries = [own.get(name) or Entry(name, about, {}) for name, about in offered]
            return Finder(entries.copy, self._embedder)

        return lambda query, offered: finder_of(tuple(offered.items())).rank(query, _RETRIEVED)


def _write_usage(fields: Sequence[NestedField], is_best: bool) -> str:
    """Only the best tool's first field that has fields of its own is given in detail."""
    detailed = next((field for field in fields if field.type_name or not field.way), None)
    shown = fields if is_best else fields[:1]
    text = " | ".join(filter(None, (field.usage(is_best and field is detailed) for field in shown)))
    return text and f"selection: {text}"


def _blend(if_unsure: float, if_sure: float, coverage: float) -> float:
    return if_unsure + (if_sure - if_unsure) * coverage**2
