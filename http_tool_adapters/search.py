"""Ranks tools for a plain-language query."""

import re
import sqlite3
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from typing import Generic, TypeVar

from http_tool_adapters.definition.names import words
from http_tool_adapters.tool import AgentTool

T = TypeVar("T", bound=AgentTool)

# What people say for each method, where a spec may use any one of these words.
_VERBS = {
    "GET": "get list read fetch retrieve show view see find look",
    "POST": "create add new make",
    "PUT": "update change edit modify set replace",
    "PATCH": "update change edit modify",
    "DELETE": "delete remove erase",
}
_FILLER = frozenset({
    "a", "an", "and", "are", "as", "at", "be", "by", "can", "do", "for", "from", "how", "i", "in",
    "is", "it", "its", "me", "my", "of", "on", "or", "our", "please", "that", "the", "their",
    "this", "to", "we", "what", "which", "with",
})  # fmt: skip
_MAX_QUERY_WORDS = 64


def _terms(text: str) -> str:
    """The words of a text, with those of camelCase names apart as well as joined."""
    tokens = re.findall(r"[^\W_]+", text)
    return " ".join(
        " ".join(dict.fromkeys([token.lower(), *words(token)])) if token.isascii() else token
        for token in tokens
    )


class Index(Generic[T]):
    """SQLite's BM25 with stemming. It is kept as bytes, which any thread or process can open."""

    def __init__(self, tools: Sequence[T]) -> None:
        self._tools = tools
        with closing(sqlite3.connect(":memory:")) as database:
            for table in _TABLES:
                database.execute(
                    f"CREATE VIRTUAL TABLE {table} USING fts5(text, tokenize=porter, content='')"
                )
            for number, tool in enumerate(tools):
                for table, text in zip(_TABLES, _texts(tool), strict=True):
                    database.execute(
                        f"INSERT INTO {table}(rowid, text) VALUES (?, ?)", (number, _terms(text))
                    )
            database.commit()
            self._image = database.serialize()

    def search(self, query: str, limit: int) -> list[T]:
        terms = [
            term for term in dict.fromkeys(_terms(query[:2000]).split()) if term not in _FILLER
        ]
        # Quoted, so that no word is taken for FTS5 syntax.
        expression = " OR ".join(f'"{term}"' for term in terms[:_MAX_QUERY_WORDS])
        scores: Counter[int] = Counter()
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(self._image)
            for table, weight in _TABLES.items() if terms else ():
                for number, rank in database.execute(
                    f"SELECT rowid, rank FROM {table}(?)", (expression,)
                ):
                    scores[number] -= weight * rank
        return [self._tools[number] for number, _ in scores.most_common(max(limit, 0))]


# Each is ranked by itself: in one table, a long description would drown a short, exact title.
_TABLES = {"titles": 1.0, "prose": 0.5}


def _texts(tool: AgentTool) -> tuple[str, str]:
    summary = re.split(r"\n|\. ", tool.description, maxsplit=1)[0][:120]
    path = re.sub(r"^\w+://[^/]*|\$\{[^}]*\}|\?.*", "", getattr(tool, "url", ""))
    title = " ".join(dict.fromkeys(_terms(f"{tool.name} {summary} {path}").split()))
    verbs = _VERBS.get(getattr(tool, "method", ""), "")
    return f"{title} {verbs}", f"{tool.description} {' '.join(tool.schema['properties'])}"
