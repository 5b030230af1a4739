"""Works out how an answer's pages turn, from the call's arguments and its first page.

A guess only names what to try. The next page then bears it out or disproves it.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any
from urllib.parse import unquote

import httpx

from http_tool_adapters.data import paging_conventions as habits
from http_tool_adapters.data.conventions import IDENTIFIERS, preference
from http_tool_adapters.data.paging_conventions import squash
from http_tool_adapters.data.values import Keys
from http_tool_adapters.definition.paging import Guess, path_to
from http_tool_adapters.executor.paging.arguments import Argument, Arguments
from http_tool_adapters.executor.paging.cursors import guess_cursor, has_unknown_cursor
from http_tool_adapters.executor.paging.page import Page
from http_tool_adapters.request.url import Origin
from http_tool_adapters.response.joining import find_value
from http_tool_adapters.response.links import next_link
from http_tool_adapters.response.signs import as_number

_SERIAL = re.compile("[0-9]{1,40}")


def guess_paging(page: Page, arguments: Arguments, has_more: bool) -> Guess | None:
    """Return the first way that applies. `has_more` says that the page is known to be a part."""
    if next_link(page.answer.headers) is not None:
        return Guess("link")
    # An address that is the request's own wants another body, which a cursor or a counter gives.
    if find_address(page) not in (None, page.hop.url):
        return Guess("address")
    if cursor := guess_cursor(page, arguments, has_more):
        return cursor
    if page.rows is None:
        return None
    counter, row = _guess_counter(page, arguments), _guess_row(page, arguments, has_more)
    by_keys = {argument.keys: argument for argument in arguments.every}
    if counter and row:
        # A call goes on as it began. Otherwise a name such as `since_id` may be a mere filter.
        is_counting = any((as_number(a.value) or 0) > 1 for a in arguments.having("page", "offset"))
        if is_counting or not by_keys[row.argument].is_in(habits.LIST_ORDER_ARGUMENTS):
            row = None
    if not (guess := row or counter):
        return _guess_undeclared(page, arguments) if has_more else None
    argument = by_keys.get(guess.argument)
    is_short = len(page.rows) not in (*habits.USUAL_PAGE_SIZES, arguments.asked_size)
    if argument and argument.may_be_opaque and is_short:
        return guess._replace(may_be_opaque=not has_unknown_cursor(page, arguments, True))
    return guess


def find_address(page: Page) -> httpx.URL | None:
    """Return the next address beside the rows, if it stays at the request's origin and path."""
    hop = page.hop
    for text in filter(None, page.signs.addresses()):
        try:
            url = hop.url.join(text)
        except (httpx.InvalidURL, ValueError):
            continue
        if url.scheme not in ("http", "https") or Origin.of(url) != hop.origin:
            continue
        if _is_within(url, hop.plan.url) or _is_within(url, hop.url):
            return url
        if url.query:  # a service behind a proxy may not know its public path
            return hop.url.copy_with(query=url.query)
    return None


def _is_within(url: httpx.URL, base: httpx.URL) -> bool:
    path, start = (u.raw_path.partition(b"?")[0].decode().rstrip("/") for u in (url, base))
    if not f"{path}/".startswith(f"{start}/"):
        return False
    # A server may resolve dots that are escaped, or followed by a parameter.
    return ".." not in re.split(r"[/\\;]", unquote(unquote(path[len(start) :])))


def _guess_row(page: Page, arguments: Arguments, has_more: bool) -> Guess | None:
    """Find an argument for the last row's identifier, which runs the way that the rows do."""
    rows = page.rows or []
    takers = [argument for argument in arguments.having("row", "cursor") if argument.keys]
    if not rows or not takers:
        return None
    fields = rows[-1] if isinstance(rows[-1], dict) else {}
    for field in fields:
        habit = habits.ROW_CURSORS.get(squash(field))
        if habit and (taker := next((a for a in takers if a.is_in(habit)), None)):
            return Guess("row", taker.keys, (field,))
    if any(not m.is_blank and not m.is_address for m in page.signs.pointers()):
        return None  # the service has a cursor of its own, which we could not follow
    if not has_more:  # or else an absent cursor can only be the row's
        blank = {member.name for member in page.signs.members if member.is_blank}
        takers = [a for a in takers if a.role == "row" and a.names[1] not in blank]
        if arguments.having("cursor") and rows is not page.answer.body:
            # The cursor's absence is the end, and a name such as `since_id` is only a filter.
            takers = [a for a in takers if a.is_in(habits.LIST_ORDER_ARGUMENTS)]
    source = _find_identifier(takers[0], rows) if takers else None
    if source is None:
        return None
    numbers = _read_serials(rows, source)
    onward = [argument for argument in takers if not argument.is_in(habits.BACKWARD_ARGUMENTS)]
    back = [argument for argument in takers if argument.is_in(habits.BACKWARD_ARGUMENTS)]
    # `ending_before` goes by the list's order, but `max_id` and `before` may go by the number.
    by_number = [argument for argument in back if not argument.is_in(habits.LIST_ORDER_ARGUMENTS)]
    if by_number and _ascends(numbers[::-1]) and (len(rows) > 1 or not onward):
        return Guess("row", by_number[0].keys, source)
    given = [argument for argument in back if argument.value is not None]
    if given and all(argument.value is None for argument in onward):
        return Guess("row", given[0].keys, source, backward=True)
    is_paged = has_more or arguments.size is not None
    usable = [argument for argument in onward if _takes_identifier(argument, numbers, is_paged)]
    best = min(usable, key=lambda a: (a.value is None, a.role != "row"), default=None)
    return best and Guess("row", best.keys, source)


def _takes_identifier(argument: Argument, numbers: list[int], is_paged: bool) -> bool:
    if argument.is_in(habits.LOWER_BOUND_ARGUMENTS) and numbers and not _ascends(numbers):
        return False  # it would skip the smaller ones that come later
    is_clear = argument.is_in(habits.AFTER_ROW_ARGUMENTS) or argument.description or is_paged
    return bool(is_clear and (numbers or argument.takes("string")))


def _find_identifier(argument: Argument, rows: list[Any]) -> Keys | None:
    """Return where each row has the value that tells it from the others."""
    if not isinstance(rows[-1], dict):
        return () if isinstance(rows[-1], str | int) else None
    places: list[Keys] = [(key,) for key in rows[-1]]
    places += [(key, "id") for key, value in rows[-1].items() if isinstance(value, dict)]
    ranked = [
        (not argument.names[1].endswith(squash(keys[0])), len(keys), rank, keys)
        for keys in places
        if (rank := preference(keys[-1], (*IDENTIFIERS, "name"))) is not None
    ]
    for _, depth, rank, keys in sorted(ranked):
        values = [find_value(row, path_to(keys)) for row in rows]
        if not all(isinstance(v, str | int) for v in values) or len(set(values)) < len(rows):
            continue
        # Another thing's identifier, such as `user_id`, serves only if the rows are in its order.
        numbers = _read_serials(rows, keys)
        if (depth == 1 and rank < 1) or _ascends(numbers) or _ascends(numbers[::-1]):
            return keys
    return None


def _read_serials(rows: list[Any], keys: Keys) -> list[int]:
    """Return the rows' identifiers as numbers, or none unless all are."""
    path = path_to(keys)
    texts = [str(find_value(row, path)) for row in rows]
    return list(map(int, texts)) if all(map(_SERIAL.fullmatch, texts)) else []


def _ascends(numbers: list[int]) -> bool:
    return bool(numbers) and all(a < b for a, b in pairwise(numbers))


def _guess_counter(page: Page, arguments: Arguments) -> Guess | None:
    """Choose a page number or an offset: the one that was sent, else the one that is echoed."""
    echoed = {member.name for member in page.signs.members}
    counters = arguments.having("offset", "page")
    if not counters and arguments.free:
        counters = list(_find_echoed_counters(page, arguments))
    is_shown = bool(page.signs.totals() or page.signs.flag())
    counters = [
        argument
        for argument in counters
        if argument.keys
        # `start` and `from` need support: a page size, or a sign of pages.
        if not _is_vague_offset(argument) or is_shown or arguments.size
    ]
    if not counters:
        return None
    argument = min(
        counters,
        key=lambda a: (
            (as_number(a.value) or 0) <= (a.lowest or 0),
            _is_vague_offset(a),
            echoed.isdisjoint(a.names),
            a.value is None,
        ),
    )
    if argument.role == "offset":
        echoes = [as_number(m.value) for m in page.signs.members if m.name in argument.names]
        count = len(page.rows or ())
        is_from_one = argument.lowest == 1 or (echoes == [1] and count > 1)
        return Guess("offset", argument.keys, first_mark=count + is_from_one)
    is_from_one = argument.lowest == 1 or (
        argument.lowest is None and page.signs.page_number() == 1
    )
    return Guess("page", argument.keys, first_mark=2 if is_from_one else 1)


def _is_vague_offset(argument: Argument) -> bool:
    return argument.is_in(habits.VAGUE_OFFSET_ARGUMENTS)


def _find_echoed_counters(page: Page, arguments: Arguments) -> Iterator[Argument]:
    """Yield members of a free object, named after the page number or offset beside the rows."""
    signs = page.signs
    names = [
        habits.USUAL_PAGE_ARGUMENT
        if member.name in habits.PAGE_NUMBERS and member.name not in habits.ECHOED_AS_SENT
        else member.spelling.lstrip("@")
        for member in signs.members
        if as_number(member.value) is not None and member.keys and not member.in_record
    ]
    if signs.number(habits.VAGUE_PAGE_NUMBERS) is not None and signs.page_number() is not None:
        names = [habits.USUAL_PAGE_ARGUMENT]  # any others describe the request, under other names
    for name in names:
        argument = Argument(name, (*(arguments.free or ()), name)).with_role()
        if argument.role in ("page", "offset"):
            yield argument


def _guess_undeclared(page: Page, arguments: Arguments) -> Guess | None:
    """Try a usual name in a free object, for a page that shows only that there is more."""
    if arguments.free is None or not page.rows or page.signs.points_on():
        return None
    last = page.rows[-1]
    is_counted = page.signs.totals() or page.signs.number(habits.PAGE_COUNTS) is not None
    identifier = last.get("id") if isinstance(last, dict) else None
    if not is_counted and isinstance(identifier, str) and as_number(identifier) is None:
        return Guess("row", (*arguments.free, habits.USUAL_ROW_ARGUMENT), ("id",))
    sizes = [argument.names[1] for argument in arguments.having("size")]
    sizes += [m.name for m in page.signs.members if m.name not in habits.VAGUE_TOTALS]
    partners = filter(None, map(habits.ARGUMENT_BESIDE_SIZE.get, sizes))
    name = next(partners, habits.USUAL_PAGE_ARGUMENT)
    if name == habits.USUAL_PAGE_ARGUMENT or page.signs.number(habits.PAGE_COUNTS) is not None:
        return Guess("page", (*arguments.free, habits.USUAL_PAGE_ARGUMENT), first_mark=1)
    return Guess("offset", (*arguments.free, name), first_mark=len(page.rows))
