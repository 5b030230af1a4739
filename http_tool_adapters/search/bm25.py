"""How well each word describes each tool: BM25 over several texts, with SQLite's stemmer."""

import math
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing

_SATURATION = 1.2
_LENGTH_PENALTY = 0.75


def stem_words(words: Iterable[str]) -> dict[str, str]:
    """The Porter stem of each word, without its accents."""
    distinct = list(dict.fromkeys(words))
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE words USING fts5(word, tokenize=porter, content='')")
        database.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance)")
        database.executemany("INSERT INTO words(rowid, word) VALUES (?, ?)", enumerate(distinct))
        found = dict(database.execute("SELECT doc, term FROM stems WHERE offset = 0"))
    return {word: found.get(number, word) for number, word in enumerate(distinct)}


def word_scores(
    tools: Sequence[Mapping[str, list[str]]], weights: Mapping[str, float]
) -> dict[str, dict[int, float]]:
    """Stem to position to score. Each tool has a list of words for each key of `weights`."""
    stem_of = stem_words(word for texts in tools for text in texts.values() for word in text)
    scores: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    # Each text is ranked by itself: joined, a long description would drown a short, exact title.
    for key, weight in weights.items():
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
