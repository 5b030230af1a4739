"""Ranks GraphQL fields, root and nested, by how well the way down to each spells out a query.

They are thousands of short names, for which BM25 says little: `issues` is a common word on GitHub,
and still the best answer to "issues of a repository".
"""

from collections import defaultdict
from collections.abc import Iterable, KeysView, Sequence
from functools import lru_cache
from typing import NamedTuple

from http_tool_adapters.data.names import words
from http_tool_adapters.definition.guide import NestedField
from http_tool_adapters.search.entry import Entry, first_sentence
from http_tool_adapters.search.query import Query, Word
from http_tool_adapters.search.wording import FILLER, SELF, nouns, stem_words, terms

# How much of a word's worth a field gets, by where the word is.
_IN_NAME, _IN_WAY, _IN_TYPE, _IN_ARGUMENTS, _IN_PROSE = 1.0, 0.95, 0.8, 0.7, 0.6
_AS_START, _MIN_START, _MIN_REST = 0.8, 4, 2  # for "star" in `stargazers`, but not in `start`
# For each step of the way, and each word of a name, that the query does not have.
_UNASKED_STEP, _UNASKED_WORD = 0.88, 0.92
_AS_SPELLED = 1.04  # tells `issues` from `issue`
# For a write whose verb opens the query; and for a read when a write is meant, or the reverse.
_ORDERED, _UNMEANT = 1.15, 0.7
_NEARLY_AS_GOOD = 0.86
_MAX_PER_TOOL, _MAX_CONSIDERED = 4, 50

Words = tuple[str, ...]


class NestedMatch(NamedTuple):
    """A field that matches a query."""

    score: float
    coverage: float
    field: NestedField
    named: frozenset[int]  # the query's words that the field itself has, and not its way


class _Field(NamedTuple):
    """A field's words."""

    tool: int
    source: NestedField
    name: Words
    above: tuple[Words, ...]  # the names on the way to it, from the tool's own on

    def texts(self) -> Iterable[tuple[Words, float]]:
        yield self.name, _IN_NAME
        yield _words(self.source.type_name), _IN_TYPE
        yield _words(" ".join(self.source.arguments)), _IN_ARGUMENTS
        yield _prose(self.source.description), _IN_PROSE if self.above else _IN_TYPE


class NestedIndex:
    """No search changes it, so any thread can use it."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._fields: list[_Field] = []
        self._about: dict[int, Words] = {}
        for position, entry in enumerate(entries):
            for field in entry.guide.nested_fields() if entry.guide else ():
                *above, name = map(_words, (*entry.segments, *field.way))
                self._fields.append(_Field(position, field, name, tuple(above)))
                self._about.setdefault(position, _prose(entry.description))
        self._writes = {f.tool: f.name for f in self._fields if not entries[f.tool].is_read}
        self._nouns = {field.source.holder.lower() for field in self._fields}
        texts = [list(field.texts()) for field in self._fields]
        lists = {said for text in texts for said, _ in text} | {*self._about.values()}
        lists |= {_words(field.source.holder) for field in self._fields}
        self._stem_of = stem_words(word for said in lists for word in said) if texts else {}
        self._strengths: dict[str, dict[int, float]] = defaultdict(dict)
        for number, text in enumerate(texts):
            for said, strength in reversed(text):  # the strongest is written last
                for word in said:
                    self._strengths[self._stem_of[word]][number] = strength

    def __reduce__(self) -> tuple[object, ...]:
        return NestedIndex, (self._entries,)  # its fields hold parts of a schema

    @property
    def stems(self) -> KeysView[str]:
        return self._strengths.keys()

    def priors(self, query: Query) -> dict[int, float]:
        """For each tool, by whether the query orders a write. "Issue comments" does not."""
        opening = next((index for index, word in enumerate(query.said) if word not in FILLER), None)
        said, stems = ("", {}) if opening is None else (query.said[opening], query.words[opening])
        ordered = {t for t, name in self._writes.items() if self._stems(name[:1]) & stems.keys()}
        is_noun = said in self._nouns or nouns(said) != [said]
        is_order = not is_noun and "GET" not in query.methods and (ordered or query.methods)
        return {
            tool: _UNMEANT
            if bool(is_order) != (tool in self._writes)
            else _ORDERED ** (tool in ordered)
            for tool in self._about
        }

    def match(self, query: Query, worths: Sequence[float]) -> dict[int, list[NestedMatch]]:
        """Each tool's best fields. `worths` has what each word of the query can score at most."""
        # A verb such as "list" is in most descriptions, so it counts only in a tool's own name.
        is_verb = [
            (word not in query.subjects or index >= len(query.said)) and not SELF & word.keys()
            for index, word in enumerate(query.words)
        ]
        asked = [
            {} if v else self._with_longer(w) for w, v in zip(query.words, is_verb, strict=True)
        ]
        verbs = {index: word for index, word in enumerate(query.words) if is_verb[index]}
        every = frozenset(stem for word in asked for stem in word)
        subjects = [index for index, word in enumerate(query.words) if word in query.subjects]
        by_tool: dict[int, list[NestedMatch]] = defaultdict(list)
        ways: dict[tuple[object, ...], tuple[list[float], float]] = {}
        for number, own in sorted(self._find(asked).items()):
            field = self._fields[number]
            if (key := (field.tool, field.above, field.source.holder)) not in ways:
                ways[key] = self._match_way(field, asked, every)
            above, factor = ways[key]
            named = frozenset(i for i in subjects if own.get(i, 0) > above[i])
            if any(above[i] < _IN_TYPE for i in named):  # or else its way says as much
                best = [max(own.get(index, 0), strength) for index, strength in enumerate(above)]
                unasked = self._stems(field.name) - every
                for index in () if field.above else verbs:
                    best[index] = max((verbs[index].get(stem, 0) for stem in unasked), default=0)
                    unasked -= verbs[index].keys()
                spelled = sum(word in query.said for word in field.name) / max(len(field.name), 1)
                factor *= _UNASKED_WORD ** len(unasked) * _AS_SPELLED**spelled
                score = factor * sum(a * b for a, b in zip(best, worths, strict=True))
                coverage = sum(best[i] > 0 for i in subjects) / len(subjects)
                by_tool[field.tool].append(NestedMatch(score, coverage, field.source, named))
        return {tool: _choose(found) for tool, found in by_tool.items()}

    def _find(self, asked: list[Word]) -> dict[int, dict[int, float]]:
        """For each field, how strongly it has each of the words itself."""
        found: dict[int, dict[int, float]] = defaultdict(dict)
        for index, word in enumerate(asked):
            for stem, weight in word.items():
                for number, strength in self._strengths.get(stem, {}).items():
                    found[number][index] = max(weight * strength, found[number].get(index, 0))
        return found

    def _match_way(
        self, field: _Field, asked: list[Word], every: frozenset[str]
    ) -> tuple[list[float], float]:
        """How strongly the way above a field has each word, and what its other words cost."""
        steps, holder = (
            list(map(self._stems, field.above)),
            self._stems(_words(field.source.holder)),
        )
        about = self._stems(self._about[field.tool]) if steps else set()
        stems = dict.fromkeys(about, _IN_PROSE) | dict.fromkeys(holder, _IN_TYPE)
        stems |= {stem: _IN_WAY for step in steps for stem in step}
        strengths = [
            max((weight * stems.get(stem, 0) for stem, weight in word.items()), default=0.0)
            for word in asked
        ]
        # "My" asks for `viewer` by its description.
        is_described = not every.isdisjoint(about - holder)
        unasked = sum(step.isdisjoint(every) for step in steps[is_described:])
        extra = sum(len(step - every) for step in steps if not step.isdisjoint(every))
        return strengths, _UNASKED_STEP**unasked * _UNASKED_WORD**extra

    def _with_longer(self, word: Word) -> Word:
        starts = tuple(stem for stem in word if word[stem] == 1 and len(stem) >= _MIN_START)
        longer = (stem for stem in self._strengths if stem[:-_MIN_REST].startswith(starts))
        return dict.fromkeys(longer, _AS_START) | word

    def _stems(self, said: Words) -> set[str]:
        return {self._stem_of.get(word, word) for word in said}


def _choose(matches: list[NestedMatch]) -> list[NestedMatch]:
    """The best, then those that have a word which it lacks, or are nearly as good."""
    best, *others = sorted(matches, key=lambda match: -match.score)[:_MAX_CONSIDERED]
    chosen, named = [best], set(best.named)
    for match in others:
        if not match.named <= named and match.field.way[:-1] == best.field.way[:-1]:
            chosen.append(match)
            named |= match.named
    close = (match for match in others if match.score >= _NEARLY_AS_GOOD * best.score)
    return [*chosen, *(match for match in close if match not in chosen)][:_MAX_PER_TOOL]


@lru_cache(maxsize=8192)
def _words(name: str) -> Words:
    return tuple(word for word in words(name) if word not in FILLER)


@lru_cache(maxsize=1024)
def _prose(description: str) -> Words:
    return tuple(word for word in terms(first_sentence(description)) if word not in FILLER)
