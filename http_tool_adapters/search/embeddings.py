"""Compares a query with tools by meaning, through the user's embedding model."""

import inspect
import logging
import math
import threading
from array import array
from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean, pstdev
from typing import Any, Protocol, runtime_checkable

from http_tool_adapters.data.names import words
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.search.entry import Entry

Vector = Sequence[float]

_BATCH = 64
_MAX_PROSE = 160
# If no tool's cosine reaches this, the usual models mean that the query is about something else.
_MIN_SIMILARITY = 0.2
_TINY = 1e-6
_log = logging.getLogger("http_tool_adapters")


@runtime_checkable
class _LangChainEmbeddings(Protocol):
    def embed_documents(self, texts: list[str]) -> Sequence[Vector]: ...

    def embed_query(self, text: str) -> Vector: ...


@runtime_checkable
class _LlamaIndexEmbedding(Protocol):
    def get_text_embedding_batch(self, texts: list[str]) -> Sequence[Vector]: ...

    def get_query_embedding(self, query: str) -> Vector: ...


Embeddings = _LangChainEmbeddings | _LlamaIndexEmbedding | Callable[[list[str]], Any]


class Embedder:
    """A user's model, and the vectors that it gave. Toolkits made from one another share it."""

    def __init__(self, model: Embeddings) -> None:
        self._embed_texts: Callable[[list[str]], Sequence[Vector]]
        self._embed_query: Callable[[str], Vector]
        if isinstance(model, type):
            raise DefinitionError(f"embeddings: give an object, as in {model.__name__}(...)")
        if isinstance(model, _LangChainEmbeddings):
            self._embed_texts, self._embed_query = model.embed_documents, model.embed_query
        elif isinstance(model, _LlamaIndexEmbedding):
            self._embed_texts = model.get_text_embedding_batch
            self._embed_query = model.get_query_embedding
        elif callable(model) and not inspect.iscoroutinefunction(model):
            self._embed_texts, self._embed_query = model, partial(_embed_one, model)
        else:
            raise DefinitionError(
                "embeddings: must be a LangChain Embeddings object, a LlamaIndex BaseEmbedding "
                "object, or a function (not async) from a list of texts to their vectors"
            )
        self._vectors: dict[str, Vector] = {}
        self._lock = threading.Lock()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())

    def embed_tools(self, texts: Sequence[str]) -> list[Vector]:
        """Batches that succeed are kept, so a search after a failure goes on where it stopped."""
        with self._lock:
            missing = [text for text in dict.fromkeys(texts) if text not in self._vectors]
            for start in range(0, len(missing), _BATCH):
                batch = missing[start : start + _BATCH]
                vectors = map(_normalise, self._embed_texts(batch))
                self._vectors |= dict(zip(batch, vectors, strict=True))
            return [self._vectors[text] for text in texts]

    def embed_query(self, text: str) -> Vector:
        return _normalise(self._embed_query(text))


class Meanings:
    """The vectors of one list of tools."""

    def __init__(self, entries: Sequence[Entry], embedder: Embedder) -> None:
        self._texts, self._embedder = list(map(_text_of, entries)), embedder
        self._spreads: list[float] = []

    def compare(self, query: str) -> dict[int, float]:
        """Each tool's similarity in standard deviations above the mean; none if none stands out."""
        try:
            vectors = self._embedder.embed_tools(self._texts)
            asked = self._embedder.embed_query(query)
            cosines = [_cosine(asked, vector) for vector in vectors]
        except Exception as error:  # its text is left out, as it may hold the model's API key
            _log.warning("the embedder failed (%s), so search goes by words", type(error).__name__)
            return {}
        if max(cosines) < _MIN_SIMILARITY or (cosines[1:] and pstdev(cosines) < _TINY):
            return {}
        if not self._spreads:
            centre = list(map(fmean, zip(*vectors, strict=True)))
            self._spreads = [math.dist(vector, centre) + _TINY for vector in vectors]
        # One API's tools have much in common, so each counts by how it differs from their centre.
        mean = fmean(cosines)
        gains = [(c - mean) / spread for c, spread in zip(cosines, self._spreads, strict=True)]
        unit = pstdev(gains) + _TINY
        return {position: gain / unit for position, gain in enumerate(gains)}


def _text_of(entry: Entry) -> str:
    """Short, since more text blurs a small model. A prefix does not change it."""
    name = entry.operation_id or entry.name
    return f"{' '.join(words(name)) or name}. {' '.join(entry.prose[:_MAX_PROSE].split())}"


def _embed_one(embed: Callable[[list[str]], Sequence[Vector]], text: str) -> Vector:
    return embed([text])[0]


def _normalise(vector: Vector) -> Vector:
    length = math.hypot(*vector)
    if not math.isfinite(length):
        raise ValueError("a vector is not finite")
    # A last coordinate gives a vector of zeros a length, at right angles to all the others.
    return array("f", [*(x / (length or 1) for x in vector), not length])


def _cosine(query: Vector, tool: Vector) -> float:
    """By `math.dist`, the only product of vectors that Python 3.11 does in C."""
    return 0 if query[-1] else 1 - math.dist(query, tool) ** 2 / 2
