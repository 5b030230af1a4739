"""When a service could take one field's name for another's."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

# Where a name may end for a service: `a[b]` and `a.b` set part of `a`, and C stops at NUL.
_BOUNDARY = re.compile(r"[\[.=;\x00]")
# PHP reads these as an underscore, and CGI does so with the hyphen.
_AS_UNDERSCORE = str.maketrans(" .[-", "____", "]")
_MAX_LEVELS = 16


class ReservedNames:
    """Names that no value may choose, in any letter case or other spelling."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact = {_fold_case(name): name for name in names}
        self._fields = {_fold(name): name for name in self._exact.values()}
        self.depth = max((name.count("[") for name in self._exact.values()), default=0)
        self._parents = {
            _fold(parent): name for name in self._exact.values() for parent in _list_parents(name)
        }

    def member(self, chosen: str) -> str | None:
        """Finds the reserved name that a JSON member of this name would set."""
        return self._exact.get(_fold_case(chosen))

    def field(self, chosen: str) -> str | None:
        """Finds the reserved name that a query or form field would set, or set part of."""
        spellings = map(_fold, [chosen, *_list_parents(chosen)])
        found = (self._fields[spelling] for spelling in spellings if spelling in self._fields)
        return next(found, self._parents.get(_fold(chosen)))


def _fold_case(name: str) -> str:
    return name.upper().casefold()  # .NET and Java compare capitals, where a dotless i is an I


def _fold(name: str) -> str:
    return _fold_case(name).strip().strip("[]").translate(_AS_UNDERSCORE)


def _list_parents(name: str) -> Iterator[str]:
    return (name[: end.start()] for end in islice(_BOUNDARY.finditer(name, 1), _MAX_LEVELS))
