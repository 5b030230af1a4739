"""Finds the identifiers in recorded paths, so that calls of one shape become one tool."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote

from http_tool_adapters.data.conventions import API_ROOTS, holds_things
from http_tool_adapters.data.names import words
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
_MAX_SEGMENTS = 100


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
    """Each entry's path. What one call shows to be an identifier is one in calls like it too."""
    paths = [_split_path(entry.url.path, private) for entry in entries]
    alike: dict[tuple[object, ...], list[tuple[int, int]]] = {}
    for number, (entry, path) in enumerate(zip(entries, paths, strict=True)):
        shapes, outline = [segment.shape for segment in path], _outline(entry.answer)
        for index in range(1, len(path) if outline else 0):
            if path[index - 1].value is None and holds_things(path[index - 1].before):
                key = (
                    entry.origin,
                    entry.method,
                    outline,
                    *shapes[:index],
                    "",
                    *shapes[index + 1 :],
                )
                alike.setdefault(key, []).append((number, index))
    for places in alike.values():
        if len({paths[number][index] for number, index in places}) > 1:
            for number, index in places:
                segment = paths[number][index]
                if segment.value is None and segment.before not in ("me", "self", "current"):
                    paths[number][index] = _as_identifier(segment.before)
    return list(map(tuple, paths))


def _outline(answer: object) -> frozenset[str] | None:
    """The names in one record. Those of a list or of a bare `{"ok": true}` prove nothing."""
    is_record = isinstance(answer, dict) and not any(isinstance(v, list) for v in answer.values())
    return frozenset(answer) if is_record and isinstance(answer, dict) and len(answer) > 1 else None


def _split_path(path: str, private: Private) -> list[Segment]:
    segments: list[Segment] = []
    for written in (path or "/").split("/")[1:]:
        text = unquote(written.partition(";")[0])  # as in ;jsessionid=
        previous = segments[-1] if segments else None
        candidate = _as_identifier(text)
        is_named = bool(text) and (
            bool(candidate.before) or _is_identifier(candidate.value or "", previous, private)
        )
        segments.append(candidate if is_named and candidate.value else Segment(text))
    return segments


def _as_identifier(text: str) -> Segment:
    match = _SEGMENT.fullmatch(text)
    assert match  # every part of the pattern may be empty
    return Segment(match["before"] or "", match["core"], match["after"] or "")


def _is_identifier(text: str, previous: Segment | None, private: Private) -> bool:
    holder = previous.before if previous and previous.value is None else ""
    if _VERSION.fullmatch(text):
        return False
    if _BARE_VERSION.fullmatch(text) and (previous is None or holder.lower() in API_ROOTS):
        return False
    if not _WORDS.fullmatch(text) or looks_random(text):
        return True
    if private.is_person(text) or private.holds_secret(text):
        return True
    has_digits = any(word.isdigit() for word in words(text))
    if holder and holds_things(holder):
        return has_digits or private.is_value(text)
    # As the second name in /repos/ann/notes, or a tenant's in /acme/orders.
    follows_one = previous is not None and previous.value is not None
    return private.is_value(text) and (has_digits or (follows_one and not holds_things(text)))


def name_identifier(previous: Segment | None, segment: Segment) -> str:
    """`order_id` for what follows /orders."""
    holder = segment.before if words(segment.before) else ""
    if (
        not holder
        and previous
        and previous.value is None
        and not _VERSION.fullmatch(previous.before)
    ):
        holder = previous.before
    noun = re.sub(r"(?<=[^aeiou])ies$", "y", "_".join(words(holder)))
    noun = re.sub(r"(?<=ss|sh|ch)es$|(?<=x)es$|(?<![su])s$", "", noun)
    return f"{noun}_id" if noun and noun not in API_ROOTS else "id"
