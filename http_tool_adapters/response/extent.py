"""Whether an answer is all that the service has, and if not, how to go on."""

from typing import Any, NamedTuple

from http_tool_adapters.data.values import Keys
from http_tool_adapters.definition.paging import Bookmark, Guess, Rest, Step, Tally


class Extent(NamedTuple):
    """How much of a listing an answer holds. Only a call that may read pages looks into it."""

    rest: Rest = "none"
    bookmark: Bookmark | None = None  # set if more pages can be asked for
    reason: str = ""  # what went wrong, if that is why reading stopped
    has_earlier: bool = False  # whether rows come before these
    has_errors: bool = False  # whether any page reported errors, even if shaping drops them
    rows_at: Keys | None = None  # where the rows were, before any shaping
    size_argument: str = ""
    next_argument: str = ""  # what asks for the next page, such as `page=3`
    is_cut: bool = False  # whether it is a stream that was not read to its end

    @property
    def is_whole(self) -> bool:
        return self.rest == "none" and not self.has_earlier

    @classmethod
    def from_json(cls, value: list[Any]) -> "Extent":
        """Rebuild an extent that was written as JSON, in which its tuples are lists."""
        extent = cls(*_as_tuples(value))
        if value[1] is None:
            return extent
        step, tally, guess, backward = value[1]
        guess = guess and Guess(*_as_tuples(guess))
        bookmark = Bookmark(Step(*step), Tally(*_as_tuples(tally)), guess, backward)
        return extent._replace(bookmark=bookmark)


def _as_tuples(fields: list[Any]) -> list[Any]:
    return [tuple(field) if isinstance(field, list) else field for field in fields]
