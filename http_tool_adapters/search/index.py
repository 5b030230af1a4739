"""Scores tools by the words of a query: BM25 over each of several texts, times a prior."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from http_tool_adapters.definition.guide import NestedField
from http_tool_adapters.search.chains import Scores
from http_tool_adapters.search.entry import PLACEHOLDER, Entry, first_sentence, split_path
from http_tool_adapters.search.nested import NestedIndex
from http_tool_adapters.search.query import Query, Vocabulary, parse_query
from http_tool_adapters.search.wording import IDENTIFIERS, LISTING, is_plural, stem_words, terms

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
_SATURATION, _LENGTH_PENALTY = 1.2, 0.75  # BM25's k1 and b
_METHOD_BOOST = 1.5
# A dozen paths below /customers match whatever it does, and it is the likeliest to be meant.
_DEPTH_PENALTY = 0.3
# For a tool that lists, when a list is asked for, and for one that reads one thing, when that is.
_NUMBER_BOOST = 1.3
_ADDRESS_OF = re.compile(r"(.+?)_?(?:path|name)", re.IGNORECASE)
_DEPRECATED = 0.8
_BESIDE_NESTED = 0.6  # the weight of BM25 for a GraphQL tool, whose name says more
_UNKNOWN_WORTH = 3.0  # of a word that only nested fields may have: about that of a rare one


class WordMatches(NamedTuple):
    """What a query's words found, by the positions of the tools."""

    scores: dict[int, float]
    # The share of the query's subjects that each tool has. One with none of them is absent.
    coverage: dict[int, float]
    fields: dict[int, list[NestedField]]  # the nested fields that earned a tool its score


class WordIndex:
    """Plain data that no search changes, so any thread or process can use it."""

    def __init__(self, entries: Sequence[Entry], kinds: Sequence[set[str]]) -> None:
        """`kinds` has the kinds of thing in each tool's answer."""
        texts, self._nested = list(map(_texts, entries, kinds)), NestedIndex(entries)
        api_words = {api: terms(api) for api in {entry.api for entry in entries}}
        self._apis = [api_words[entry.api] for entry in entries]
        if len(api_words) > 1:  # or else its name would match every tool
            for words, text in zip(self._apis, texts, strict=True):
                text["tags"] += words
        self._scores = _score_stems(texts)
        self._priors: list[float] = [
            max(len(text["path"]), 1) ** -_DEPTH_PENALTY * _DEPRECATED**entry.is_deprecated
            for entry, text in zip(entries, texts, strict=True)
        ]
        self._methods = [{e.method, "GET"} if e.is_read else {e.method} for e in entries]
        self._is_deprecated = [entry.is_deprecated for entry in entries]
        self._gives_one = list(map(_gives_one, entries))
        uses = Counter(word for text in texts for word in text["title"])
        stem_of = stem_words(uses)
        self._vocabulary = Vocabulary(self._scores.keys() | self._nested.stems, uses, stem_of)
        self._topics = [set(map(stem_of.get, text["subject"][-1:])) for text in texts]

    def parse(self, text: str) -> Query:
        return parse_query(text, self._vocabulary)

    def prior(self, position: int, query: Query) -> float:
        """How likely a tool is to be meant, whatever its words."""
        prior = self._priors[position] * (_METHOD_BOOST if self.has_method(position, query) else 1)
        return prior * _NUMBER_BOOST if query.wants_one == self._gives_one[position] else prior

    def has_method(self, position: int, query: Query) -> bool:
        return not query.methods.isdisjoint(self._methods[position])

    def names_api(self, position: int, query: Query) -> bool:
        """Whether the query has every word of the name of the tool's API."""
        return bool(self._apis[position]) and set(query.said).issuperset(self._apis[position])

    def is_on_topic(self, position: int, query: Query) -> bool:
        """Whether the query has the last word of the tool's path."""
        return any(self._topics[position] & word.keys() for word in query.words)

    def match(self, query: Query) -> WordMatches:
        sums: dict[int, float] = defaultdict(float)
        covered: dict[int, float] = defaultdict(float)
        for word in query.words:
            for position, score in self._score_word(word).items():
                sums[position] += score
                if word in query.subjects:
                    covered[position] += 1 / len(query.subjects)
        scores = {
            position: sums[position] * self.prior(position, query) for position in sorted(sums)
        }
        found = WordMatches(scores, {p: covered[p] for p in scores if p in covered}, {})
        return self._with_nested(found, sums, query) if self._nested.stems else found

    def _with_nested(self, found: WordMatches, sums: Scores, query: Query) -> WordMatches:
        """A field that has all of a query's words is as good as a tool could be."""
        worths = [
            max(self._score_word(word).values(), default=_UNKNOWN_WORTH * (word in query.subjects))
            for word in query.words
        ]
        every = self._nested.match(query, worths)
        boost = _METHOD_BOOST if query.methods else 1  # as for a tool whose method is implied
        for position, prior in self._nested.priors(query).items():
            score = _BESIDE_NESTED * sums.get(position, 0)
            if matches := every.get(position):
                score, found.coverage[position] = max(score, matches[0].score), matches[0].coverage
                found.fields[position] = [match.field for match in matches]
            if score:
                prior *= _DEPRECATED ** self._is_deprecated[position]
                found.scores[position] = score * prior * boost
        return found

    def _score_word(self, spellings: Mapping[str, float]) -> Scores:
        """Each tool's score for the word, or for the synonym that suits it best."""
        found: dict[int, float] = {}
        for stem, weight in spellings.items():
            for position, score in self._scores.get(stem, {}).items():
                if weight * score > found.get(position, 0):
                    found[position] = weight * score
        return found


def _score_stems(tools: Sequence[Mapping[str, list[str]]]) -> dict[str, dict[int, float]]:
    """The BM25 score of each stem, for each tool that has it."""
    stem_of = stem_words(word for texts in tools for text in texts.values() for word in text)
    scores: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    # Each text is ranked by itself: joined, a long description would drown a short, exact title.
    for key, weight in _WEIGHTS.items():
        counts = [Counter(map(stem_of.__getitem__, texts[key])) for texts in tools]
        holders = Counter(stem for count in counts for stem in count)
        rarity = {stem: math.log((len(tools) + 1) / (n + 0.5)) for stem, n in holders.items()}
        mean_length = sum(len(texts[key]) for texts in tools) / max(len(tools), 1) or 1
        for position, count in enumerate(counts):
            length = 1 - _LENGTH_PENALTY + _LENGTH_PENALTY * count.total() / mean_length
            for stem, times in count.items():
                share = times * (_SATURATION + 1) / (times + _SATURATION * length)
                scores[stem][position] += weight * rarity[stem] * share
    # The root makes several words of a query count for more than one rare word.
    return {
        stem: {position: math.sqrt(score) for position, score in found.items()}
        for stem, found in scores.items()
    }


def _gives_one(entry: Entry) -> bool:
    """Whether it reads one thing, as `/people/{id}` and `/me` do, and not a list."""
    last = "".join(entry.segments[-1:]).removesuffix(".json")
    is_list = is_plural(last.lower()) or last.lower() in LISTING
    return bool(PLACEHOLDER.search(last)) or not (is_list or "".join(entry.returns[:1])[:2] == "[]")


def _texts(entry: Entry, kinds: set[str]) -> dict[str, list[str]]:
    # The base is left out, or the ranking would depend on where the API is served.
    path = PLACEHOLDER.sub("", " ".join(entry.segments[-len(split_path(entry.written_path)) :]))
    arguments = (
        f"{name} {str(schema.get('description', ''))[:200]} {' '.join(entry.choices(name))}"
        for name, schema in entry.arguments.items()
        if not (entry.guide and name == "selection")  # it would repeat the nested fields
    )
    # A read is known by the fields that it returns, and a write by those that it sets.
    settable = [] if entry.is_read else entry.arguments.keys() - entry.path_arguments
    effects = (text for name in settable for text in (name, *entry.choices(name)))
    answer = _distinct_terms(entry.returns if entry.is_read else ())
    summary = first_sentence(entry.description)
    return {
        "title": _distinct_terms([entry.name, entry.operation_id, summary, path]),
        "path": _distinct_terms([path]),
        "subject": _distinct_terms([*_last_variable(entry), *path.split()[-1:]]),
        "prose": terms(entry.description),
        "arguments": terms(" ".join(arguments)),
        "effects": _distinct_terms(effects),
        "answer": [word for word in answer if word not in IDENTIFIERS],
        "kinds": _distinct_terms(kinds if entry.is_read else ()),
        "tags": _distinct_terms(entry.tags),
    }


def _last_variable(entry: Entry) -> list[str]:
    """`/raw/{filepath}` is about a file, though only its variable says so."""
    names = PLACEHOLDER.findall("".join(entry.segments[-1:]))
    return [found[1] for name in names if (found := _ADDRESS_OF.fullmatch(name))]


def _distinct_terms(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(terms(" ".join(texts))))
