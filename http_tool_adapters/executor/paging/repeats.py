"""Recognises rows and pages that were read before. It keeps digests, which can be stored."""

from hashlib import blake2b
from itertools import islice
from typing import Any, NamedTuple

from http_tool_adapters.data.paging_conventions import ROW_IDENTIFIERS, squash
from http_tool_adapters.data.values import dump
from http_tool_adapters.definition.paging import Tally

_MAX_STORED = 1000  # rows, each with up to two digests
_MAX_MEMBERS = 40


class Comparison(NamedTuple):
    """A page's rows beside those read before."""

    fresh: list[Any]  # without those that came before, identifier and all
    same_as: int | None = None  # the number of a page with the very same rows
    is_known: bool = False  # whether it adds nothing
    notes: tuple[str, ...] = ()


class Memory:
    """The rows of the pages that were taken."""

    def __init__(self, tally: Tally) -> None:
        self._pages = list(tally.page_digests)
        self._numbers = {whole: n for n, whole in enumerate(self._pages, 1)}
        self._rows = dict.fromkeys(tally.row_digests)
        self._last, self._has_twins = tally.last_row, False
        self._knows_part = tally.largest > _MAX_STORED  # of a page before the bookmark

    def add(self, rows: list[Any], each: bool, is_last: bool) -> None:
        """Remember a page, and if `each`, its rows: of a call's last, as many as are stored."""
        self._pages.append(whole := digest(rows))
        self._numbers.setdefault(whole, len(self._pages))
        if each and rows:
            rows = rows[-_MAX_STORED:] if is_last else rows
            digests = dict.fromkeys(map(digest, rows))
            self._has_twins |= len(digests) < len(rows)
            self._rows |= digests | dict.fromkeys(filter(None, map(_identity, rows)))
            self._last = "" if self._has_twins else digest(rows[-1])

    def store(self, tally: Tally) -> Tally:
        latest = tuple(islice(reversed(self._rows), 2 * _MAX_STORED))[::-1]
        return tally._replace(
            page_digests=tuple(self._pages), row_digests=latest, last_row=self._last
        )

    def compare(self, rows: list[Any], may_overlap: bool) -> Comparison:
        """`may_overlap` says that the first row may be the last one of the page before."""
        if not rows:
            return Comparison(rows)
        if same_as := self._numbers.get(digest(rows)):
            return Comparison(rows, same_as, is_known=True)
        if not self._rows:
            return Comparison(rows)
        notes = []
        if may_overlap and digest(rows[0]) == self._last:
            if not _identity(rows[0]):  # it could also be a second row that is just like it
                notes.append(
                    "a page began with the last row of the one before, which is given once"
                )
            rows = rows[1:]
        identities = list(map(_identity, rows))
        is_known = [digest(row) in self._rows for row in rows]
        # Rows without an identifier may be alike without being the same.
        is_repeat = [known and bool(i) for known, i in zip(is_known, identities, strict=True)]
        is_unique = len(set(identities)) == len(rows)
        namesakes = sum(i in self._rows for i in identities) if is_unique else sum(is_repeat)
        adds_nothing = all(is_repeat) or (all(is_known) and bool(self._last) and may_overlap)
        adds_nothing |= self._knows_part and (namesakes > 0 or any(is_repeat))
        if rows and (adds_nothing or namesakes == len(rows) > 1):
            return Comparison(rows, is_known=True)
        if any(is_repeat):
            notes.append("rows that came on two pages are given once; the list may have changed")
        if namesakes > sum(is_repeat):
            notes.append("some rows have the identifier of one on an earlier page")
        fresh = [row for row, repeat in zip(rows, is_repeat, strict=True) if not repeat]
        return Comparison(fresh, notes=tuple(notes))


def _identity(row: Any) -> str:
    keys = islice(row, _MAX_MEMBERS) if isinstance(row, dict) else ()
    key = next((key for key in keys if squash(key) in ROW_IDENTIFIERS), None)
    return "" if key is None or row[key] is None else digest(["identifier", row[key]])


def digest(value: Any) -> str:
    return blake2b(dump(value).encode(), digest_size=8).hexdigest()
