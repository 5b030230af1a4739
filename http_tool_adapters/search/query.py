"""What a plain-language query asks for."""

import re
from collections import Counter
from collections.abc import Container, Mapping
from itertools import pairwise
from typing import NamedTuple

from http_tool_adapters.search.wording import (
    COMMON_VERBS,
    FILLER,
    add_implied_words,
    methods_of_sentence,
    methods_of_verb,
    simplify_verb,
    stem_words,
    synonyms,
    terms,
    wants_one,
)

MAX_LENGTH = 2000
_MAX_WORDS = 64
_SYNONYM_WEIGHT = 0.7
_MIN_HALF_WORD = 3
_MAX_COMPLETIONS = 4
_CLAUSE_END = re.compile(r"[,;.?]\s|\b(?:and|then)\b")
# In quotes, or with a capital letter inside a sentence.
_NAME = re.compile(r"(?<!\w)['\"\u2018\u201c]\w+|(?<=[\w,] )[A-Z]\w+")

Word = dict[str, float]  # the stems that may stand for it, with their weights


class Query(NamedTuple):
    """A query's words, and what else they tell."""

    words: list[Word]
    subjects: list[Word]  # those that say what it is about, unlike "get" or "delete"
    methods: frozenset[str]
    wants_one: bool | None  # whether it reads one thing or a list, if it tells
    has_name: bool
    said: list[str]  # the first of `words` as they were typed; the others are only implied


class Vocabulary(NamedTuple):
    """An API's words: the stems of them all, and those of its titles with their uses and stems."""

    stems: Container[str]
    uses: Counter[str]
    stem_of: Mapping[str, str]

    def complete(self, half: str, stem: str) -> Word:
        """The words of titles that start so, unless it is one itself. The commonest weighs most."""
        if len(half) < _MIN_HALF_WORD or stem in self.stem_of.values():
            return {}
        uses: Counter[str] = Counter()
        for word in self.uses:
            if word.startswith(half):
                uses[self.stem_of[word]] += self.uses[word]
        commonest = uses.most_common(_MAX_COMPLETIONS)
        weight = _SYNONYM_WEIGHT if stem in self.stems else 1
        return {whole: weight * (count / commonest[0][1]) ** 0.5 for whole, count in commonest}


def parse_query(text: str, vocabulary: Vocabulary) -> Query:
    text = simplify_verb(text[:MAX_LENGTH])
    said = list(dict.fromkeys(terms(add_implied_words(text))))[:_MAX_WORDS]
    clauses = [terms(clause) for clause in _CLAUSE_END.split(text)]
    openings = {word for clause in clauses for word in [w for w in clause if w not in FILLER][:1]}
    # Further on, a verb such as "show" or "link" is more often a noun.
    as_nouns = {word for clause in clauses for word in clause if methods_of_verb(word)} - openings
    spellings = {word: {word: 1.0} if word in as_nouns - FILLER else _spell(word) for word in said}
    stem_of = stem_words(spelling for word in spellings.values() for spelling in word)
    words = {w: {stem_of[s]: weight for s, weight in spellings[w].items()} for w in said}
    names = terms(" ".join(_NAME.findall(text)))
    for word in said:
        if list(spellings[word]) == [word] and word not in names:
            words[word] = vocabulary.complete(word, stem_of[word]) | words[word]
    # Two words in a row that the API never uses are likely a name too.
    unknown = (bool(w) and not any(stem in vocabulary.stems for stem in w) for w in words.values())
    # A later clause starts with its verb, if it has one.
    later = (method for clause in clauses[1:] if clause for method in methods_of_verb(clause[0]))
    subjects = [words[w] for w in said if w not in FILLER and w not in COMMON_VERBS & openings]
    return Query(
        words=list(words.values()),
        subjects=subjects or list(filter(None, words.values())),
        methods=frozenset([*methods_of_sentence(said), *later]),
        wants_one=wants_one(clauses[0]),
        has_name=bool(names) or any(map(all, pairwise(unknown))),
        said=list(dict.fromkeys(terms(text)))[: len(said)],
    )


def _spell(word: str) -> Word:
    own = {} if word in FILLER else {word: 1.0}
    return dict.fromkeys(synonyms(word), _SYNONYM_WEIGHT) | own
