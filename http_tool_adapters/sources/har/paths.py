"""Finds the identifiers in recorded paths, so that calls of one shape become one tool."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from http_tool_adapters.data.conventions import (
    API_ROOTS,
    API_WORDS,
    PEOPLE,
    holds_owners,
    holds_things,
    is_record,
)
from http_tool_adapters.data.names import UniqueNames, words
from http_tool_adapters.sources.har.entries import Entry
from http_tool_adapters.sources.har.privacy import Private, looks_random

# An identifier may have the API's own text around it: Users('ann'), @ann, 7.json, 7:cancel.
_SEGMENT = re.compile(
    r"(?P<before>[A-Za-z_]{1,40}\('?|[@~])?(?P<core>.*?)"
    r"(?P<after>'?\)|\.(?:json|xml|csv|pdf|txt|php|aspx)|:[A-Za-z]{1,40})?",
    re.S,
)
_WORDS = re.compile(r"[$_.]?[A-Za-z][A-Za-z0-9_.-]{0,60}")
_VERSION = re.compile(r"[vV]\d{1,2}(?:[._]\d{1,2})*(?:(?:alpha|beta|p)\d*)*")
_BARE_VERSION = re.compile(r"\d{1,2}(?:\.\d{1,2})?|\d{4}-\d\d(?:-\d\d)?")
_BY = re.compile(r"by[-_A-Z]")  # as in /users/by-name/ann
_FILE = re.compile(r"\.(?:png|jpe?g|gif|svg|pdf|txt|zip|docx?|xlsx?|pptx?|md)$", re.I)


class Segment(NamedTuple):
    """The API's own text, or an identifier with any such text around it."""

    before: str
    value: str | None = None
    after: str = ""

    @property
    def shape(self) -> tuple[str, bool, str]:
        return self.before, self.value is not None, self.after


Path = tuple[Segment, ...]


def split_paths(entries: Sequence[Entry], private: Private) -> list[Path]:
    """Each entry's path. What one call shows to be an identifier is one in the other calls too."""
    paths = [_split_path(entry, private) for entry in entries]
    steps = [(_word(holder), each) for path in paths for holder, each in pairwise(path)]
    known = {(holder, each.value) for holder, each in steps if holder and each.value}
    # Words that vary between reads of like records are identifiers.
    alike: dict[tuple[object, ...], set[str]] = {}
    for entry, path in zip(entries, paths, strict=True):
        if entry.method == "GET" and isinstance(entry.answer, dict) and is_record(entry.answer):
            shapes, fields = tuple(segment.shape for segment in path), frozenset(entry.answer)
            for index, (holder, each) in enumerate(pairwise(path)):
                if holds_things(_word(holder)) and _word(each) not in API_WORDS:
                    key = _word(holder), entry.origin, fields, shapes[:index], shapes[index + 2 :]
                    alike.setdefault(key, set()).add(_word(each))
    known |= {(str(key[0]), w) for key, seen in alike.items() if len(seen) > 1 for w in seen if w}
    return [
        tuple(
            _as_identifier(each.before) if (_word(holder), _word(each)) in known else each
            for holder, each in pairwise([Segment(""), *path])
        )
        for path in paths
    ]


def _split_path(entry: Entry, private: Private) -> list[Segment]:
    segments = [Segment("")]
    # What follows a semicolon is a parameter, as in ;jsessionid=
    texts = [unquote(text.partition(";")[0]) for text in (entry.url.path or "/").split("/")[1:]]
    for text, following in pairwise([*texts, ""]):
        found = _as_identifier(text)
        if not found.value or found.value.lower() in API_WORDS or _BY.match(text):
            is_named = False
        else:
            is_named = (
                bool(found.before)
                or _is_identifier(found, segments[-1], private)
                or _stands_for_someone(text, _word(segments[-1]), following, entry)
            )
        segments.append(found if is_named else Segment(text))
    return segments[1:]


def _word(segment: Segment) -> str:
    return segment.before if segment.value is None else ""


def _as_identifier(text: str) -> Segment:
    match = _SEGMENT.fullmatch(text)
    assert match  # every part of the pattern may be empty
    return Segment(match["before"] or "", match["core"], match["after"] or "")


def _is_identifier(segment: Segment, previous: Segment, private: Private) -> bool:
    """Judges a segment by its looks, and by where else the recording has it."""
    text, holder = segment.value or "", _word(previous)
    follows_root = previous == Segment("") or holder.lower() in API_ROOTS
    if _VERSION.fullmatch(text) or (follows_root and _BARE_VERSION.fullmatch(text)):
        return False
    if not _WORDS.fullmatch(text) or looks_random(text) or private.holds_secret(text):
        return True
    if any(map(private.is_person, [text, *re.split("[._:-]", text + segment.after)])):
        return True
    has_digits = any(map(str.isdigit, text))
    if holds_things(holder):
        return has_digits or private.is_value(text) or bool(_FILE.search(text + segment.after))
    # As the second name in /repos/ann/diary, or a tenant's in /acme2/orders.
    follows_person = private.is_person(previous.value or "") and not holds_things(text)
    return private.is_value(text) and (has_digits or follows_person)


def _stands_for_someone(text: str, holder: str, following: str, entry: Entry) -> bool:
    """Judges a plain word by its neighbours, for a name that the recording has nowhere else."""
    if _VERSION.fullmatch(text) or text.lower() in PEOPLE:
        return False
    if holder.lower() in PEOPLE or _BY.match(holder):
        # A POST often ends in a verb, as /users/invite does; and /users/roles gives a list.
        is_listing = holds_things(text) and isinstance(entry.answer, list)
        return bool(following) or not (entry.method == "POST" or is_listing)
    return holds_owners(holder) and not holds_things(text) and holds_things(following)


def name_identifiers(path: Path) -> dict[int, str]:
    """By the segment's index, the name of each identifier: `order_id` for what follows /orders."""
    names = UniqueNames()
    return {
        index: names.take(_name_after(segment.before.strip("@~") or _word(previous)))
        for index, (previous, segment) in enumerate(pairwise([Segment(""), *path]))
        if segment.value is not None
    }


def label_path(path: Path) -> str:
    names = name_identifiers(path)
    return "".join(
        f"/{s.before}{{{names[index]}}}{s.after}" if index in names else f"/{s.before}"
        for index, s in enumerate(path)
    )


def _name_after(holder: str) -> str:
    if _VERSION.fullmatch(holder) or _BARE_VERSION.fullmatch(holder):
        return "id"
    noun = re.sub(r"(?<=[^aeiou])ies$", "y", "_".join(words(holder)).removeprefix("by_"))
    noun = re.sub(r"(?<=ss|sh|ch)es$|(?<=x)es$|(?<![su])s$", "", noun)
    return f"{noun}_id" if noun and noun not in API_ROOTS else "id"
