"""Reads what an answer says about its pages, beside its rows and in its headers."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import httpx
from pydantic_core import from_json

from http_tool_adapters.data import paging_conventions as habits
from http_tool_adapters.data.conventions import is_record, words
from http_tool_adapters.data.paging_conventions import Habit, squash
from http_tool_adapters.data.values import Keys

AFTER_HEAD: Keys = ("1",)  # where the rows are in a body that `has_head`
_MAX_DEPTH = 8
_MAX_MEMBERS = 40
_RANGE_TOTAL = re.compile(r"(?!bytes)[^/]*/(\d+)")
_ADDRESS = re.compile(r"https?://|[/?]|[\w./-]+\?[^=]+=", re.I)
_FLAG_TEXTS = {"true": True, "yes": True, "y": True, "1": True}
_FLAG_TEXTS |= {"false": False, "no": False, "n": False, "0": False}
_POINTERS = (habits.POINTERS, habits.ENVELOPE_POINTERS)
_TOTALS = (habits.TOTALS, habits.ENVELOPE_TOTALS)
# A header keeps these meanings after a vendor's prefix, as in X-WP-TotalPages.
_AFTER_PREFIX = (
    *_POINTERS, *_TOTALS, habits.MORE_FLAGS, habits.PAGE_COUNTS, habits.PAGE_NUMBERS,
    habits.VAGUE_CURSORS,
)  # fmt: skip


class Member(NamedTuple):
    """A value beside the rows, or a header."""

    name: str  # squashed
    value: Any
    keys: Keys = ()
    header: str = ""
    in_record: bool = False  # such as an order, where "total" and "next" mean other things
    in_next: bool = False  # inside a pointer, as `after` is in `paging.next.after`

    @property
    def spelling(self) -> str:
        return self.keys[-1] if self.keys else self.header

    @property
    def is_onward(self) -> bool:
        """Whether its name does not say that it leads back, or to later changes."""
        said = {word for key in (*self.keys, self.header) for word in words(key)}
        # In a list that begins with the newest, `next_before` leads on.
        return habits.NOT_ONWARD.isdisjoint(said - {"before"} if "next" in said else said)

    @property
    def is_named_pointer(self) -> bool:
        is_named = self.name in habits.POINTERS or self.is_in(habits.ENVELOPE_POINTERS)
        return is_named and self.is_onward

    @property
    def is_pointer(self) -> bool:
        """Whether it is sure to lead to the next page, unless it is blank."""
        return self.is_named_pointer and self.value is not True

    @property
    def is_blank(self) -> bool:
        """Whether it is empty, an object of nulls, or an XML element with only attributes."""
        if not isinstance(self.value, dict):
            return not self.value or self.value in (-1, "-1", "0", "null")
        return not any(
            inner and (key[:1] != "@" or words(key)[-1] in habits.ADDRESS_WORDS)
            for key, inner in self.value.items()
        )

    @property
    def is_address(self) -> bool:
        """Whether its text is an address. A cursor in base64 may begin with a slash too."""
        if not isinstance(self.value, str) or not self.value:
            return False
        is_named = words(self.spelling)[-1] in habits.ADDRESS_WORDS
        return is_named or _ADDRESS.match(self.value) is not None

    def is_in(self, habit: Habit) -> bool:
        return not self.in_record and self.name in habit


class Total(NamedTuple):
    """A count of all the rows."""

    rows: int
    is_exact: bool = True
    may_count_page: bool = False
    is_clear: bool = False  # whether its name says what it counts, as `total_items` does

    def is_sure(self, page_rows: int) -> bool:
        return self.is_exact and self.rows > page_rows and not self.may_count_page


class Signs(NamedTuple):
    """The members of one page that may be about paging."""

    members: list[Member]
    subject: str = ""  # the name of the list, squashed

    @classmethod
    def of(
        cls, body: Any, lists: list[Keys], headers: httpx.Headers | None, is_listing: bool = False
    ) -> "Signs":
        """`is_listing` says that the body is no record, though it may have an id or a name."""
        if lists == [AFTER_HEAD] and has_head(body):
            found = _walk(body[0], [], Member("", None, ("0",)), is_listing)
        else:
            found = _walk(body, lists, Member("", None), is_listing)
        subject = squash(lists[0][-1]) if len(lists) == 1 and lists[0] else ""
        return cls([*found, *_read_headers(headers or httpx.Headers())], subject)

    def flags(self, vague: bool = False) -> list[tuple[Member, bool]]:
        """Return each flag, and whether it says that there is more."""
        flags = []
        for member in self.members:
            if (value := as_flag(member.value)) is None:
                continue
            if member.value is True and member.is_named_pointer:
                flags.append((member, True))
            elif member.name in habits.MORE_FLAGS or (
                vague and member.name in habits.VAGUE_MORE_FLAGS
            ):
                flags.append((member, value))
            elif as_number(member.value) is None and (
                member.is_in(habits.LAST_FLAGS) or (vague and member.is_in(habits.VAGUE_LAST_FLAGS))
            ):
                flags.append((member, not value))
        return flags

    def flag(self, vague: bool = False) -> bool | None:
        said = [more for _, more in self.flags(vague)]
        return any(said) if said else None

    def hints_at_more(self) -> bool:
        """Whether a member that cannot be followed puts the end in doubt."""
        hints = (m for m in self.members if m.is_in(habits.HINTS_OF_MORE) and m.is_onward)
        return any(not m.is_blank and as_flag(m.value) is not False for m in hints)

    def pointers(self) -> list[Member]:
        return [member for member in self.members if member.is_pointer]

    def points_on(self) -> bool | None:
        """Whether a pointer leads on. None if there is not even a blank one."""
        said = [not member.is_blank for member in self.pointers()]
        return True if self.addresses() else any(said) if said else None

    def addresses(self) -> list[str]:
        """Return the addresses that are given as the next page's."""
        found = [m.value for m in self.members if (m.is_pointer or m.in_next) and m.is_address]
        for member in self.link_lists():
            links = member.value if isinstance(member.value, list) else [member.value]
            for link in links[:_MAX_MEMBERS]:
                if isinstance(link, dict) and any(map(_is_next_relation, link.values())):
                    named = (v for k, v in link.items() if words(k)[-1] in habits.ADDRESS_WORDS)
                    found.append(next((v for v in named if isinstance(v, str)), ""))
        return found

    def link_lists(self) -> list[Member]:
        """Return the members that hold links with their relations, as FHIR and Atom give them."""
        lists = (m for m in self.members if isinstance(m.value, list | dict))
        return [member for member in lists if member.name in ("link", "links")]

    def number(self, habit: Habit) -> int | None:
        numbers = (as_number(m.value) for m in self.members if m.is_in(habit) and not m.in_next)
        return next((number for number in numbers if number is not None), None)

    def page_number(self) -> int | None:
        number = self.number(habits.PAGE_NUMBERS)
        is_counted = number is None and self.number(habits.PAGE_COUNTS) is not None
        return self.number(habits.VAGUE_PAGE_NUMBERS) if is_counted else number

    def page_size(self) -> int | None:
        sizes = [member for member in self.members if member.name not in habits.VAGUE_TOTALS]
        return Signs(sizes).number(habits.SIZE_ARGUMENTS)

    def totals(self) -> list[Total]:
        totals = []
        for member in self.members:
            value, is_exact = member.value, member.name not in habits.ESTIMATED_TOTALS
            if isinstance(value, dict) and "currency" not in value:  # {"value": 10, "relation": ..}
                is_exact, value = value.get("relation", "eq") == "eq", value.get("value")
            if (count := as_number(value)) is None:
                continue
            if is_total(member) or self._counts_subject(member, "total"):
                is_clear = bool(member.header) or member.name not in habits.ENVELOPE_TOTALS
                totals.append(Total(count, is_exact, is_clear=is_clear))
            elif member.is_in(habits.VAGUE_TOTALS) or self._counts_subject(member, "count"):
                totals.append(Total(count, may_count_page=True))
        return totals

    def _counts_subject(self, member: Member, word: str) -> bool:
        """Whether it is named after the list, as `total_orders` is beside `orders`."""
        names = (word + self.subject, self.subject + word, self.subject.removesuffix("s") + word)
        return bool(self.subject) and not member.in_record and member.name in names


def has_head(body: Any) -> bool:
    """Whether the body is a pair, of an object that counts the rows and of their list."""
    match body:
        case [dict(head), list() | None]:
            return any(is_total(Member(squash(key), None)) for key in islice(head, _MAX_MEMBERS))
    return False


def is_total(member: Member) -> bool:
    is_named = member.name in habits.TOTALS or member.name in habits.ESTIMATED_TOTALS
    return is_named or member.is_in(habits.ENVELOPE_TOTALS)


def is_sign(name: str) -> bool:
    """Whether a member of this squashed name is about pages, or comes with every answer."""
    more = (habits.LAST_FLAGS, habits.VAGUE_TOTALS, habits.SIZE_ARGUMENTS, habits.INCIDENTALS)
    return name in habits.ABOUT_PAGES or any(name in habit for habit in (*_AFTER_PREFIX, *more))


def is_total_header(name: str) -> bool:
    return is_total(Member(_header_name(name), None))


def as_flag(value: Any) -> bool | None:
    if isinstance(value, str):
        return _FLAG_TEXTS.get(value.lower())
    return bool(value) if isinstance(value, int) and value in (0, 1) else None


def as_number(value: Any) -> int | None:
    is_digits = isinstance(value, str) and re.fullmatch("[0-9]{1,18}", value)
    return int(value) if is_digits or type(value) is int else None


def _is_next_relation(value: Any) -> bool:
    return isinstance(value, str) and squash(value) in ("next", "nextpage")


def _walk(value: Any, ways: list[Keys], holder: Member, is_listing: bool) -> Iterator[Member]:
    """Yield the members of the objects on the ways to the rows, and of those about pages."""
    if not isinstance(value, dict) or len(holder.keys) == _MAX_DEPTH or () in ways:
        return
    in_next = holder.in_next or holder.is_pointer
    is_own_record = (is_record(value) and not is_listing and not in_next) or "currency" in value
    for key, child in islice(value.items(), _MAX_MEMBERS):
        keys, in_record = (*holder.keys, key), holder.in_record or is_own_record
        onward = [way[1:] for way in ways if way[0] == key]
        member = Member(squash(key), child, keys, "", in_record, in_next)
        if isinstance(child, dict) and "#text" in child:  # an XML element with attributes
            yield member._replace(value=child["#text"], keys=(*keys, "#text"))
        elif () not in onward:
            yield member
        if onward:
            yield from _walk(child, onward, Member("", None, keys), is_listing)
        elif not habits.ABOUT_PAGES.isdisjoint(words(key)):
            yield from _walk(child, [], member, is_listing)
        elif isinstance(child, dict) and not in_record and not is_record(child) and ways:
            inside = _walk(child, [], member, is_listing)
            yield from (inner for inner in inside if _counts_from_afar(inner, len(keys)))


def _counts_from_afar(member: Member, depth: int) -> bool:
    """In an object of unknown purpose, only a sign of more counts, or an object about pages."""
    if any(not habits.ABOUT_PAGES.isdisjoint(words(key)) for key in member.keys[depth:-1]):
        return True
    is_sure = member.name in habits.POINTERS or member.name in habits.MORE_FLAGS
    return is_sure and not member.is_blank and as_flag(member.value) is not False


def _read_headers(headers: httpx.Headers) -> Iterator[Member]:
    for header, value in headers.items():
        name = _header_name(header)
        if header == "content-range" and (match := _RANGE_TOTAL.fullmatch(value)):
            yield Member("total", match[1], header=header)
        elif name in habits.ABOUT_PAGES and value.startswith("{"):  # X-Pagination: {"HasNext":..}
            with suppress(ValueError):
                inside = islice(from_json(value).items(), _MAX_MEMBERS)
                yield from (Member(squash(key), member) for key, member in inside)
        elif name and header != "link":
            yield Member(name, value, header=header)


def _header_name(header: str) -> str:
    parts = header.lower().removeprefix("x-").split("-")
    if not habits.NOT_ABOUT_PAGES.isdisjoint(parts):
        return ""
    tails = [squash("".join(parts[start:])) for start in range(min(len(parts), 3))]
    return next((t for t in tails if any(t in habit for habit in _AFTER_PREFIX)), tails[0])
