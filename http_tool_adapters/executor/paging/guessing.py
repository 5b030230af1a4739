"""Works out how an answer's pages turn, from the call's arguments and its first page.

A guess only names what to try. The next page then bears it out or disproves it.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any
from urllib.parse import unquote

import httpx

from http_tool_adapters.data import conventions as habits
from http_tool_adapters.data.conventions import squash, words
from http_tool_adapters.data.values import as_text
from http_tool_adapters.definition.paging import Guess
from http_tool_adapters.executor.paging.arguments import Argument, Arguments
from http_tool_adapters.executor.paging.page import Page
from http_tool_adapters.request.url import Origin
from http_tool_adapters.response.links import next_link
from http_tool_adapters.response.signs import Member, as_number

_NEXT = re.compile(r"^[\W_]*next[\W_]*", re.I)
_START = re.compile("^(exclusive)?(start|from|after)")


def guess_paging(page: Page, arguments: Arguments, has_more: bool) -> Guess | None:
    """Return the first way that applies. `has_more` says that the page is known to be a part."""
    if next_link(page.answer.headers) is not None:
        return Guess("link")
    if find_address(page) is not None:
        return Guess("address")
    if cursors := _pair_cursors(page, arguments, has_more):
        return _choose_cursor(cursors)
    if page.rows is None:
        return None
    counter, row = _guess_counter(page, arguments), _guess_row(page, arguments, has_more)
    if counter and row:
        # A call that counts must go on counting, and a vague name yields to a clear one.
        argument = next(a for a in arguments.every if a.keys == row.argument)
        is_counting = any(as_number(a.value) for a in arguments.having("page", "offset"))
        is_clear = argument.value is not None or not argument.is_in(habits.LIKELY_ROW_ARGUMENTS)
        return row if is_clear and not is_counting else counter
    return row or counter or (_guess_undeclared(page, arguments) if has_more else None)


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


def find_cursors(page: Page, arguments: Arguments) -> list[Member]:
    """Return the members that may be a cursor, the surest first. An echo is none."""
    sent = {as_text(argument.value) for argument in arguments.every}
    sure, vague = [], []
    for member in page.signs.members:
        value = member.value
        is_blank = member.is_blank and not (value == 0 and member.is_pointer)
        if is_blank or isinstance(value, bool) or not member.is_onward:
            continue
        if member.is_address and ("?" in value or "://" in value):
            continue
        is_next = "next" in words(member.spelling) or member.in_next
        if not is_next and as_text(value) in sent:
            continue
        if member.is_pointer or (member.in_next and member.name not in habits.SIZE_ARGUMENTS):
            sure.append(member)
        elif member.is_in(habits.VAGUE_CURSORS) and not _is_echoed_offset(member, page):
            vague.append(member)
    # What is inside `next` is likelier to be the cursor than all of it is.
    sure.sort(key=lambda member: isinstance(member.value, dict))
    return sure + sorted(vague, key=lambda member: habits.VAGUE_CURSORS.rank(member.name) or 0)


def _is_echoed_offset(member: Member, page: Page) -> bool:
    """A number called "offset" is this page's own, unless a flag shows that it leads on."""
    number = as_number(member.value) if member.name in habits.OFFSET_ARGUMENTS else None
    return number is not None and (number == 1 or not page.signs.flag())


def _pair_cursors(
    page: Page, arguments: Arguments, has_more: bool
) -> list[tuple[Member, Argument]]:
    """Return cursors with the arguments that take them, by the first rule that finds any."""
    cursors = find_cursors(page, arguments)
    takers = [
        argument
        for argument in arguments.every
        if argument.keys and argument.role != "size" and not argument.is_time
        if argument.takes("string", "integer", "number", "object", "array")
        if not argument.is_in(habits.BACKWARD_ARGUMENTS) or argument.value is None
    ]
    others = [m for m in page.signs.members if m not in cursors and _may_be_cursor(m, arguments)]
    rules = (
        ((m, a) for m in cursors for a in takers if _is_namesake(m, a)),
        ((m, a) for m in cursors + others for a in takers if _is_described(m, a, has_more)),
        ((m, a) for m in cursors for a in _suitable(m, takers)),
        ((m, a) for m in cursors[:1] if (a := _undeclared(m, page, arguments))),
    )
    return next((pairs for rule in rules if (pairs := list(rule))), [])


def _choose_cursor(pairs: list[tuple[Member, Argument]]) -> Guess | None:
    member, argument = pairs[0]
    if any(
        other.is_pointer and taker.role == argument.role == "cursor" and _is_namesake(other, taker)
        for other, taker in pairs
        if taker.keys != argument.keys and other.value != member.value
    ):
        return None  # a cursor in two parts: by one of them alone, rows would be skipped
    if not (member.keys or member.header):
        return None
    return Guess("cursor", argument.keys, member.keys, member.header)


def _may_be_cursor(member: Member, arguments: Arguments) -> bool:
    """Whether a member with an unknown name could be a cursor by its value."""
    value = member.value
    if member.is_blank or not member.is_onward or member.is_address or isinstance(value, bool):
        return False
    is_next = "next" in words(member.spelling)
    is_echo = any(as_text(argument.value) == as_text(value) for argument in arguments.every)
    return is_next or (isinstance(value, str) and not is_echo and as_number(value) not in (0, 1))


def _is_namesake(member: Member, argument: Argument) -> bool:
    """Whether they match as `nextPageToken` and `pageToken` do, or `NextName` and `StartName`."""
    bare = member.name.replace("next", "", 1)
    names = {*argument.names, *(_START.sub("", name) for name in argument.names)} - {""}
    is_header = bool(member.header) and squash(member.header) in names
    if member.in_next and argument.role is None:
        return False
    return is_header or member.name in names or bare in names


def _is_described(member: Member, argument: Argument, has_more: bool) -> bool:
    """Whether names that we do not know are tied by a description, or by being the same."""
    text = argument.description
    is_for_paging = habits.SAYS_PAGING.search(text) or habits.SAYS_CURSOR.search(text)
    if argument.role in ("page", "offset") and "next" not in member.name:
        return False
    if _is_namesake(member, argument) and "sync" not in argument.names[0]:
        is_opaque = has_more and argument.value is None and _is_opaque(member)
        return bool(is_for_paging) or is_opaque or "next" in words(member.spelling)
    spelling = re.escape(member.spelling)
    pattern = rf"\b{spelling}\b" if len(words(member.spelling)) > 1 else rf"[`'\"]{spelling}[`'\"]"
    is_onward = not argument.is_in(habits.BACKWARD_ARGUMENTS)
    return bool(is_for_paging and is_onward and re.search(pattern, text, re.I))


def _is_opaque(member: Member) -> bool:
    text = member.value
    is_word = not isinstance(text, str) or " " in text or (text.isalpha() and len(text) < 12)
    return not is_word and bool(member.keys) and member.name not in habits.INCIDENTALS


def has_unknown_cursor(page: Page, arguments: Arguments) -> bool:
    """Whether the page has a member that could be a cursor, though we cannot place it."""
    if any(isinstance(member.value, str) for member in find_cursors(page, arguments)):
        return True
    unknown = (m for m in page.signs.members if _may_be_cursor(m, arguments) and _is_opaque(m))
    is_expected = bool(arguments.having("cursor"))
    return is_expected and any(as_number(member.value) is None for member in unknown)


def _suitable(member: Member, takers: list[Argument]) -> list[Argument]:
    """Return the arguments that would take a cursor whose name matches none."""
    if as_number(member.value) is not None and member.name in habits.OFFSET_ARGUMENTS:
        return []
    is_number = as_number(member.value) is not None
    forward = [a for a in takers if not a.is_in(habits.BACKWARD_ARGUMENTS)]
    fitting = [a for a in forward if is_number or a.takes("string", "object", "array")]
    named = [a for a in fitting if a.role == "cursor"] + [a for a in fitting if a.role == "row"]
    if not (member.is_pointer or member.in_next):
        return named
    vague = [a for a in fitting if a.is_in(habits.VAGUE_CURSOR_ARGUMENTS) and a.role != "page"]
    pages, offsets = ([a for a in fitting if a.role == role] for role in ("page", "offset"))
    if not is_number:
        return named + vague + pages
    if member.name.endswith(("page", "number")):
        return pages + named
    # Where both count, only the second page's number can be told from an offset.
    return named + (pages + offsets if as_number(member.value) == 2 else offsets + pages) + vague


def _undeclared(member: Member, page: Page, arguments: Arguments) -> Argument | None:
    """Name a member of a free object for a cursor: after an echo, else after the cursor."""
    if arguments.free is None or words(member.spelling)[-1] in habits.ADDRESS_WORDS:
        return None
    own = (
        member.name.removeprefix("ms") if member.header else member.keys[-1] if member.keys else ""
    )
    own = member.keys[-2] if own == "#text" else own
    bare = _NEXT.sub("", own)
    if bare != own and own[:1].islower():
        bare = bare[:1].lower() + bare[1:]
    # AWS sends NextToken back under that very name, and others do not name an argument "token".
    name = habits.ARGUMENT_FOR_CURSOR.get(member.name, own if squash(bare) == "token" else bare)
    if not bare:
        beside = (m for m in page.signs.members if m.keys and m.keys[:-1] == member.keys[:-1])
        echoes = (habits.CURSOR_ARGUMENTS, habits.VAGUE_CURSOR_ARGUMENTS, habits.OFFSET_ARGUMENTS)
        name = next(
            (m.spelling for m in beside if m != member and any(m.name in h for h in echoes)),
            habits.USUAL_PAGE_ARGUMENT if member.value == 2 else name,
        )
    return Argument(name, (*arguments.free, name)) if name else None


def _guess_row(page: Page, arguments: Arguments, has_more: bool) -> Guess | None:
    """Find an argument for the last row's identifier, which runs the way that the rows do."""
    rows = page.rows or [None]
    fields = rows[-1] if isinstance(rows[-1], dict) else {}
    own_cursor = next((key for key in fields if squash(key) in habits.ROW_CURSORS), None)
    takers = arguments.having("row", "cursor") if own_cursor else arguments.having("row")
    takers = [argument for argument in takers if argument.keys]
    onward = [argument for argument in takers if not argument.is_in(habits.BACKWARD_ARGUMENTS)]
    back = [argument for argument in takers if argument.is_in(habits.BACKWARD_ARGUMENTS)]
    if not takers or not page.rows:
        return None
    field = own_cursor or _identifying_field(takers[0], fields)
    values = [row.get(field) if isinstance(row, dict) else row for row in rows]
    if not isinstance(values[-1], str | int):
        return None
    source = (field,) if field else ()
    numbers = [n for value in values if (n := _as_serial(value)) is not None]
    descends = len(numbers) > 1 and all(a > b for a, b in pairwise(numbers))
    # `starting_after` goes by the list's order; `max_id` and `before` may go by the number.
    by_number = [a for a in back if a.rank(habits.BEFORE_ROW_ARGUMENTS) != 0]
    given = [argument for argument in back if argument.value is not None]
    if by_number and (descends or (not onward and len(rows) == 1)):
        return Guess("row", by_number[0].keys, source)
    if given and not any(argument.value is not None for argument in onward):
        return Guess("row", given[0].keys, source, backward=True)
    onward = [a for a in onward if numbers or a.takes("string")]
    if not onward or not (
        has_more or arguments.size or onward[0].description or not _is_vague(onward[0])
    ):
        return None
    return Guess("row", min(onward, key=lambda a: (a.value is None, _is_vague(a))).keys, source)


def _is_vague(argument: Argument) -> bool:
    return not argument.is_in(habits.AFTER_ROW_ARGUMENTS)


def _as_serial(value: Any) -> int | None:
    is_digits = isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 40
    return int(value) if is_digits else as_number(value)


def _identifying_field(argument: Argument, row: dict[str, Any]) -> str | None:
    ranked = [
        (not argument.names[1].endswith(squash(key)), rank, key)
        for key, value in row.items()
        if isinstance(value, str | int)
        if (rank := habits.preference(key, (*habits.IDENTIFIERS, "name"))) is not None
    ]
    return min(ranked)[2] if ranked else None


def _guess_counter(page: Page, arguments: Arguments) -> Guess | None:
    """Choose a page number or an offset: the one that was sent, else the one that is echoed."""
    echoed = {member.name for member in page.signs.members}
    counters = arguments.having("offset", "page")
    if not counters and arguments.free:
        counters = list(_echoed_counters(page, arguments))
    is_sized = arguments.size is not None or page.signs.totals() or page.signs.flag()
    counters = [a for a in counters if a.keys and (is_sized or not _is_vague_offset(a))]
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
        argument.lowest is None and page.signs.number(habits.PAGE_NUMBERS) == 1
    )
    return Guess("page", argument.keys, first_mark=2 if is_from_one else 1)


def _is_vague_offset(argument: Argument) -> bool:
    return argument.is_in(habits.VAGUE_OFFSET_ARGUMENTS)


def _echoed_counters(page: Page, arguments: Arguments) -> Iterator[Argument]:
    """Yield members of a free object, named after the page number or offset beside the rows."""
    for member in page.signs.members:
        if as_number(member.value) is None or not member.keys or member.in_record:
            continue
        name = member.spelling.lstrip("@")
        if member.name in habits.PAGE_NUMBERS and member.name not in habits.ECHOED_AS_SENT:
            name = habits.USUAL_PAGE_ARGUMENT
        argument = Argument(name, (*(arguments.free or ()), name))
        if argument.role in ("page", "offset"):
            yield argument


def _guess_undeclared(page: Page, arguments: Arguments) -> Guess | None:
    """Try a usual name in a free object, for a page that shows only that there is more."""
    if arguments.free is None or not page.rows or page.signs.points_on():
        return None
    last = page.rows[-1]
    is_counted = page.signs.totals() or page.signs.number(habits.PAGE_COUNTS) is not None
    if not is_counted and isinstance(last, dict) and "id" in last:
        return Guess("row", (*arguments.free, habits.USUAL_ROW_ARGUMENT), ("id",))
    sizes = [*(a.names[0] for a in arguments.having("size")), *(m.name for m in page.signs.members)]
    partners = filter(None, map(habits.ARGUMENT_BESIDE_SIZE.get, sizes))
    name = next(partners, habits.USUAL_PAGE_ARGUMENT)
    if name == habits.USUAL_PAGE_ARGUMENT or page.signs.number(habits.PAGE_COUNTS) is not None:
        return Guess("page", (*arguments.free, habits.USUAL_PAGE_ARGUMENT), first_mark=1)
    return Guess("offset", (*arguments.free, name), first_mark=len(page.rows))
