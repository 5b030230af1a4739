"""What a plain-language query asks for."""

import re
from collections.abc import Container
from itertools import pairwise
from typing import NamedTuple

from http_tool_adapters.search.bm25 import stems
from http_tool_adapters.search.wording import FILLER, likely_methods, rephrased, synonyms, terms

_MAX_LENGTH = 2000
_MAX_WORDS = 64
_SYNONYM_WEIGHT = 0.7
_CLAUSE_END = re.compile(r"[,;.?]\s|\b(?:and|then)\b")
# In quotes, or with a capital letter inside a sentence.
_NAME = re.compile(r"(?<!\w)['\"\u2018\u201c]\w|(?<=[\w,] )[A-Z]\w")


class Query(NamedTuple):
    """Each word is the stems that may stand for it, with their weights."""

    words: list[dict[str, float]]
    methods: frozenset[str]
    has_name: bool


def parse_query(text: str, known_stems: Container[str]) -> Query:
    text = text[:_MAX_LENGTH]
    said = list(dict.fromkeys(terms(rephrased(text))))[:_MAX_WORDS]
    clauses = [terms(clause) for clause in _CLAUSE_END.split(text)]
    openings = {word for clause in clauses for word in [w for w in clause if w not in FILLER][:1]}
    # Further on, a verb such as "show" or "link" is more often a noun.
    as_nouns = {word for clause in clauses for word in clause if likely_methods([word])} - openings
    spellings = [{word: 1.0} if word in as_nouns - FILLER else _spellings(word) for word in said]
    stem_of = stems(spelling for word in spellings for spelling in word)
    words = [{stem_of[spelling]: word[spelling] for spelling in word} for word in spellings]
    # Two words in a row that the API never uses are likely a name too.
    unknown = (bool(word) and not any(stem in known_stems for stem in word) for word in words)
    # A later clause starts with its verb, if it has one.
    verbs = (clause[:1] for clause in clauses[1:])
    return Query(
        words=words,
        methods=frozenset(likely_methods(said)).union(*map(likely_methods, verbs)),
        has_name=bool(_NAME.search(text)) or any(map(all, pairwise(unknown))),
    )


def _spellings(word: str) -> dict[str, float]:
    own = {} if word in FILLER else {word: 1.0}
    return dict.fromkeys(synonyms(word), _SYNONYM_WEIGHT) | own
