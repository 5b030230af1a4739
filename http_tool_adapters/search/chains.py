"""Adds to a ranking the operations that must be called first, to get an identifier."""

from collections.abc import Iterator, Mapping

from http_tool_adapters.search.identifiers import Identifiers, Source

Scores = Mapping[int, float]

_FOLLOWED_MATCHES = 5
# Of a match's score, for the two best sources of each identifier that it needs.
_SHARES = (0.75, 0.6)
# Whoever gives a name has no identifier yet, and a search turns the one into the other.
_SHARES_FOR_A_NAME = (0.95, 0.75)
_SEARCH_FIT, _SEARCH_FIT_FOR_A_NAME = 0.8, 1.5
# Of the best score, for the likeliest searches and for the operations that read what they find.
_SEARCH_SHARES = (0.7, 0.66, 0.63)
_READER_SHARE = 0.75
_USE_WEIGHT = 0.3
_JUST_BELOW = 0.999


def best(scores: Scores, limit: int) -> list[int]:
    """The positions with the highest scores. Of equals, the earlier comes first."""
    return sorted(sorted(scores), key=scores.__getitem__, reverse=True)[: max(limit, 0)]


def add_sources(identifiers: Identifiers, matches: Scores, has_name: bool) -> dict[int, float]:
    """The matches, and the operations that give the identifiers which they need."""
    offers = [*_score_sources(identifiers, matches, has_name)]
    offers += _score_searches(identifiers, matches) if has_name else ()
    return {**matches, **{p: score for p, score in sorted(offers) if score > matches.get(p, 0)}}


def _score_sources(
    identifiers: Identifiers, matches: Scores, has_name: bool
) -> Iterator[tuple[int, float]]:
    """Scores each source of an identifier a little below the match that needs it."""
    followed = best(matches, _FOLLOWED_MATCHES)
    shares = _SHARES_FOR_A_NAME if has_name else _SHARES
    for match in followed:
        for sources in identifiers.sources(match):
            fits = {
                source.position: _fit(
                    source, matches.get(source.position, 0) / matches[match], has_name
                )
                for source in sources
            }
            for rank, position in enumerate(best(fits, len(shares))):
                score = matches[match] * shares[rank] * min(fits[position], 1)
                # The caller may have the identifiers, so only the surest step passes a match.
                may_pass = has_name or (match, rank) == (followed[0], 0)
                ceiling = score if may_pass else matches[followed[-1]] * _JUST_BELOW
                yield position, min(score, ceiling)


def _fit(source: Source, relevance: float, has_name: bool) -> float:
    search_fit = _SEARCH_FIT_FOR_A_NAME if has_name else _SEARCH_FIT
    return source.strength * (1 + min(relevance, 1)) * (search_fit if source.is_search else 1)


def _score_searches(identifiers: Identifiers, matches: Scores) -> Iterator[tuple[int, float]]:
    """A query seldom says what kind of thing it names, so the main searches are all offered."""
    top = max(matches.values(), default=1)
    searches = identifiers.searches
    fits = {p: (1 + matches.get(p, 0) / top) * searches[p].uses ** _USE_WEIGHT for p in searches}
    for position, share in zip(best(fits, len(_SEARCH_SHARES)), _SEARCH_SHARES, strict=False):
        yield position, top * share
        if (reader := searches[position].reader) is not None:
            yield reader, top * share * _READER_SHARE
