"""Ranks tools for a plain-language query."""

import math
import re
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing

from http_tool_adapters.search.entry import Entry
from http_tool_adapters.search.wording import FILLER, likely_methods, synonyms, terms

# Each is ranked by itself: in one table, a long description would drown a short, exact title.
_WEIGHTS = {"titles": 1.0, "paths": 1.0, "prose": 0.4, "arguments": 0.25}
_SYNONYM_WEIGHT = 0.7
_METHOD_BOOST = 1.5
# A dozen paths below /customers match whatever it does, and it is the likeliest to be meant.
_DEPTH_PENALTY = 0.3
_MAX_QUERY_WORDS = 64


class Index:
    """SQLite's BM25 with stemming. It is kept as bytes, which any thread or process can open."""

    def __init__(self, tools: Sequence[Entry]) -> None:
        self._methods = [tool.method for tool in tools]
        texts = [_texts(tool) for tool in tools]
        self._priors = [max(len(text["paths"]), 1) ** -_DEPTH_PENALTY for text in texts]
        with closing(sqlite3.connect(":memory:")) as database:
            for table in _WEIGHTS:
                database.execute(
                    f"CREATE VIRTUAL TABLE {table} USING fts5(text, tokenize=porter, content='')"
                )
                database.executemany(
                    f"INSERT INTO {table}(rowid, text) VALUES (?, ?)",
                    enumerate(" ".join(text[table]) for text in texts),
                )
            database.commit()
            self._image = database.serialize()

    def search(self, query: str, limit: int) -> list[int]:
        """Positions among the entries, the best first."""
        said = list(dict.fromkeys(terms(query[:2000])))[:_MAX_QUERY_WORDS]
        scores: dict[int, float] = defaultdict(float)
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(self._image)
            for word in said:
                for number, score in _best_matches(database, word).items():
                    scores[number] += score * self._priors[number]
        methods = likely_methods(said)
        for number in scores:
            if self._methods[number] in methods:
                scores[number] *= _METHOD_BOOST
        ranked = sorted(scores, key=lambda number: (-scores[number], number))
        return ranked[: max(limit, 0)]


def _best_matches(database: sqlite3.Connection, word: str) -> dict[int, float]:
    """Each tool's score for the word, or for the synonym that suits it best."""
    spellings = dict.fromkeys(synonyms(word), _SYNONYM_WEIGHT) | {word: 1.0}
    best: dict[int, float] = defaultdict(float)
    for spelling in spellings.keys() - FILLER:
        for number, score in _matches(database, spelling).items():
            # The root makes several words of the query count for more than one rare word.
            best[number] = max(best[number], spellings[spelling] * math.sqrt(score))
    return best


def _matches(database: sqlite3.Connection, word: str) -> dict[int, float]:
    scores: dict[int, float] = defaultdict(float)
    for table, weight in _WEIGHTS.items():
        # Quoted, so that no word is taken for FTS5 syntax.
        for number, rank in database.execute(f"SELECT rowid, rank FROM {table}(?)", (f'"{word}"',)):
            scores[number] -= weight * rank
    return scores


def _texts(tool: Entry) -> dict[str, list[str]]:
    summary = re.split(r"\n|\. ", tool.description, maxsplit=1)[0][:120]
    path = re.sub(r"^\w+://[^/]*|\$[{<][^}>]*.|\?.*", "", tool.url)
    arguments = (
        f"{name} {str(schema.get('description', ''))[:200]} {schema.get('enum', [])[:20]}"
        for name, schema in tool.schema["properties"].items()
    )
    return {
        "titles": list(dict.fromkeys(terms(f"{tool.name} {tool.operation_id} {summary} {path}"))),
        "paths": list(dict.fromkeys(terms(path))),
        "prose": terms(tool.description),
        "arguments": terms(" ".join(arguments)),
    }
