"""Finds a cursor beside the rows or in a header, and the argument that takes it."""

import re
from collections.abc import Iterator
from itertools import chain

from http_tool_adapters.data import paging_conventions as habits
from http_tool_adapters.data.conventions import words
from http_tool_adapters.data.paging_conventions import squash
from http_tool_adapters.data.values import as_text
from http_tool_adapters.definition.paging import Guess
from http_tool_adapters.executor.paging.arguments import Argument, Arguments
from http_tool_adapters.executor.paging.page import Page
from http_tool_adapters.response.signs import Member, as_number

Pair = tuple[Member, Argument]
_NEXT = re.compile(r"^[\W_]*next[\W_]*", re.I)
_START = re.compile("^(exclusive)?(start|from|after)")


def guess_cursor(page: Page, arguments: Arguments, has_more: bool) -> Guess | None:
    """Pair a cursor with the argument that takes it, by the first rule that finds any."""
    sure, vague, others = _find_cursors(page, arguments)
    settable = [a for a in arguments.every if a.keys and a.role != "size" and not a.is_switch]
    takers = [a for a in settable if not a.is_time and "sync" not in a.names[0]]
    # A time is a filter, unless the answer itself names the next one.
    named = [
        (m, a) for m in sure + others for a in settable if _says_next(m) and _is_namesake(m, a)
    ]
    if _is_compound(named):
        return None
    # A namesake may be a mere echo, such as a session's ID, so a counter is the surer way.
    is_sought = has_more and not arguments.having("page", "offset")
    opaque_first = sorted(sure, key=lambda member: as_number(member.value) is not None)
    pairs = chain(
        _match(sure, takers),
        named,
        _match(vague, takers),
        ((m, a) for m in others for a in takers if _is_tied(m, a, is_sought)),
        ((m, a) for m in opaque_first + vague if (a := _name_free_argument(m, page, arguments))),
    )
    return next((Guess("cursor", a.keys, m.keys, m.header) for m, a in pairs), None)


def _match(cursors: list[Member], takers: list[Argument]) -> Iterator[Pair]:
    yield from ((m, a) for m in cursors for a in takers if _is_namesake(m, a))
    yield from ((m, a) for m in cursors for a in takers if _is_mentioned(m, a))
    yield from ((m, a) for m in cursors for a in _suitable(m, takers))


def _is_compound(pairs: list[Pair]) -> bool:
    """Whether the cursor has several parts. By one of them alone, rows would be skipped."""
    parts = [(m, a) for m, a in pairs if not m.in_next and a.role not in ("page", "offset")]
    return len({a.keys for _, a in parts}) > 1 and len({as_text(m.value) for m, _ in parts}) > 1


def has_unknown_cursor(page: Page, arguments: Arguments, is_expected: bool) -> bool:
    """Whether a member could be a cursor, though no argument was found for it."""
    sure, vague, others = _find_cursors(page, arguments)
    for member in others:
        is_named = not habits.ABOUT_PAGES.isdisjoint(words(member.spelling))
        if (is_expected or is_named) and _is_opaque(member):
            return True
        if arguments.roles and _says_next(member) and member.name not in habits.INCIDENTALS:
            return True
    return any(isinstance(member.value, str | dict) for member in sure + vague)


def find_namesake(page: Page, arguments: Arguments) -> Pair | None:
    """Find an opaque member named as an argument that was left out: a cursor, or its default."""
    unset = [a for a in arguments.every if a.keys and a.value is None and not a.is_time]
    unset = [a for a in unset if a.schema.keys().isdisjoint(("default", "enum"))]
    opaque = filter(_is_opaque, _find_cursors(page, arguments)[-1])
    return next(((m, a) for m in opaque for a in unset if _is_namesake(m, a)), None)


def _find_cursors(page: Page, arguments: Arguments) -> tuple[list[Member], ...]:
    """Return the members that are sure to be cursors, those named like one, and all others."""
    sent = {as_text(argument.value) for argument in arguments.every}
    has_ended = page.signs.points_on() is False  # so any other cursor is this page's own
    sure, vague, others = [], [], []
    for member in page.signs.members:
        if not _may_lead_on(member) or (as_text(member.value) in sent and not _says_next(member)):
            continue
        holder = squash(member.keys[-2]).removesuffix("s") if member.keys[1:] else ""
        is_inner = member.name in habits.INNER_CURSORS
        if member.is_pointer or (member.in_next and (is_inner or _names_a_place(member.name))):
            sure.append(member)
        elif has_ended or member.in_record or _is_echoed_offset(member, page):
            continue
        elif member.name in habits.VAGUE_CURSORS or (is_inner and holder in habits.VAGUE_CURSORS):
            vague.append(member)
        else:
            others.append(member)
    vague.sort(key=lambda member: habits.VAGUE_CURSORS.rank(member.name) or 0)
    # An object is the cursor only if nothing inside it is, not even a blank one.
    blank = [m for m in page.signs.members if m.is_blank and m.name in habits.VAGUE_CURSORS]
    holders = {member.keys[:-1] for member in sure + vague + blank}
    return *([m for m in ms if not m.keys or m.keys not in holders] for ms in (sure, vague)), others


def _may_lead_on(member: Member) -> bool:
    value = member.value
    if isinstance(value, bool) or not member.is_onward or not (member.keys or member.header):
        return False
    if member.is_address and ("?" in value or "://" in value):
        return False
    return not member.is_blank or (value == 0 and member.is_pointer)


def _says_next(member: Member) -> bool:
    return member.in_next or "next" in words(member.spelling)


def _names_a_place(name: str) -> bool:
    kinds = (habits.CURSOR_ARGUMENTS, habits.VAGUE_CURSOR_ARGUMENTS, habits.OFFSET_ARGUMENTS)
    return any(name in h for h in (*kinds, habits.AFTER_ROW_ARGUMENTS, habits.ECHOED_OFFSETS))


def _is_echoed_offset(member: Member, page: Page) -> bool:
    """A number called "offset" is this page's own, unless a flag shows that it leads on."""
    number = as_number(member.value) if member.name in habits.OFFSET_ARGUMENTS else None
    return number is not None and (number == 1 or not page.signs.flag())


def _is_opaque(member: Member) -> bool:
    text = member.value
    if not isinstance(text, str) or not member.keys or member.is_address or " " in text:
        return False
    is_word = (text.isalpha() or text.isdigit()) and len(text) < 12
    return not is_word and member.name not in habits.INCIDENTALS


def _is_namesake(member: Member, argument: Argument) -> bool:
    """Whether they match as `nextPageToken` and `pageToken` do, or `NextName` and `StartName`."""
    if member.in_next and argument.role is None and not argument.is_in(habits.ECHOED_OFFSETS):
        return False
    names = {*argument.names, *(_START.sub("", name) for name in argument.names)} - {""}
    own = {member.name, member.name.replace("next", "", 1), squash(member.header)}
    return not names.isdisjoint(own)


def _is_for_paging(argument: Argument) -> bool:
    text = argument.description
    is_said = habits.SAYS_PAGING.search(text) or habits.SAYS_CURSOR.search(text)
    return bool(is_said) and not argument.is_in(habits.BACKWARD_ARGUMENTS)


def _is_mentioned(member: Member, argument: Argument) -> bool:
    """Whether the argument's description names the member as where its value comes from."""
    if argument.role in ("page", "offset") or not _is_for_paging(argument):
        return False
    name = re.escape(member.spelling)
    pattern = rf"\b{name}\b" if len(words(member.spelling)) > 1 else rf"[`'\"]{name}[`'\"]"
    return re.search(pattern, argument.description, re.I) is not None


def _is_tied(member: Member, argument: Argument, is_sought: bool) -> bool:
    """Whether names that we do not know belong together, by a description or by being the same."""
    if is_sought and argument.is_in(habits.ECHOED_OFFSETS) and member.name in argument.names:
        return True
    is_count = argument.role in ("page", "offset") and not _is_opaque(member)
    if is_count or argument.is_in(habits.BACKWARD_ARGUMENTS) or not isinstance(member.value, str):
        return False
    if not _is_namesake(member, argument):
        return _is_mentioned(member, argument)
    is_likely = argument.role == "cursor" or _is_for_paging(argument)
    is_hinted = is_sought or words(member.spelling)[-1] in habits.CURSOR_WORDS
    return is_likely or (is_hinted and argument.value is None and _is_opaque(member))


def _suitable(member: Member, takers: list[Argument]) -> list[Argument]:
    """Return the arguments that would take a cursor whose name matches none."""
    number = as_number(member.value)
    if number is not None and member.name in habits.OFFSET_ARGUMENTS and not member.in_next:
        return []
    fitting = [
        argument
        for argument in takers
        if not argument.is_in(habits.BACKWARD_ARGUMENTS)
        if number is not None or argument.takes("string", "object", "array")
    ]
    cursors, rows, pages, offsets = (
        [a for a in fitting if a.role == role] for role in ("cursor", "row", "page", "offset")
    )
    vague = [a for a in fitting if a.is_in(habits.VAGUE_CURSOR_ARGUMENTS) and a.role != "page"]
    if not (member.is_pointer or member.in_next):
        return cursors + rows
    if number is None:
        return cursors + rows + vague + pages
    if member.name.endswith(("page", "number")):
        return pages + cursors
    if member.name.endswith(("offset", "start", "index")):
        return offsets + cursors + vague
    # Where both count, only the second page's number can be told from an offset.
    return cursors + rows + (pages + offsets if number == 2 else offsets + vague + pages)


def _name_free_argument(member: Member, page: Page, arguments: Arguments) -> Argument | None:
    """Name a member of a free object for a cursor: after the cursor, else after an echo."""
    if arguments.free is None or words(member.spelling)[-1] in habits.ADDRESS_WORDS:
        return None
    own = next((key for key in reversed(member.keys) if key != "#text"), "")
    if member.header:  # less its vendor's prefix
        parts = member.header.split("-")
        tails = ("_".join(parts[start:]) for start in range(len(parts)))
        own = next((tail for tail in tails if squash(tail) == member.name), member.name)
    name = _NEXT.sub("", own)
    if name != own and own[0].islower():
        name = name[:1].lower() + name[1:]
    if not name:
        beside = (m for m in page.signs.members if m.keys and m.keys[:-1] == member.keys[:-1])
        echoes = (m.spelling for m in beside if not _says_next(m) and _names_a_place(m.name))
        name = next(echoes, habits.USUAL_PAGE_ARGUMENT if member.value == 2 else "")
    elif member.name in habits.ARGUMENT_FOR_CURSOR:
        name = ""
    name = name or habits.ARGUMENT_FOR_CURSOR.get(member.name) or own
    return Argument(name, (*arguments.free, name))
