"""Finds the arguments of a call that have to do with paging, by their names and schemas."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, Literal, NamedTuple

from http_tool_adapters.data import conventions as habits
from http_tool_adapters.data.conventions import Habit, squash
from http_tool_adapters.data.schema.json_schema import Schema, allowed_types, branches_of
from http_tool_adapters.data.values import Keys
from http_tool_adapters.definition.argument_places import Places
from http_tool_adapters.definition.schema.parameters import FREE
from http_tool_adapters.request.hop import Hop
from http_tool_adapters.response.signs import as_number

Role = Literal["size", "page", "offset", "cursor", "row"]
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_MAX_DEPTH = 3
_MAX_MEMBERS = 60


class Argument(NamedTuple):
    """A named value of a request."""

    spelling: str  # as the service gets it
    keys: Keys  # an argument's key and the members inside it; none if a call cannot change it
    value: Any = None
    schema: Schema = {}  # noqa: RUF012 (never changed)

    @property
    def description(self) -> str:
        return str(self.schema.get("description", ""))[:600]

    @property
    def names(self) -> tuple[str, str]:
        """Its whole name and the last part of it: `pagesize` and `size` for `page[size]`."""
        return squash(self.spelling), squash(re.split(r"[.\[]", self.spelling)[-1])

    def rank(self, habit: Habit) -> int | None:
        whole, last = self.names
        # A filter's member, such as `created[after]`, has nothing to do with pages.
        holders = re.split(r"[.\[]", self.spelling)[:-1]
        is_filter = any(squash(holder) not in habits.PAGING_HOLDERS for holder in holders)
        rank = habit.rank(whole)
        return rank if rank is not None or is_filter else habit.rank(last)

    def is_in(self, habit: Habit) -> bool:
        return self.rank(habit) is not None

    def takes(self, *kinds: str) -> bool:
        allowed = allowed_types(self.schema)
        return not allowed or not set(allowed).isdisjoint(kinds)

    @property
    def is_time(self) -> bool:
        if "date" in str(self.schema.get("format")) or "time" in str(self.schema.get("format")):
            return True
        if habits.SAYS_CURSOR.search(text := self.description) or habits.SAYS_PAGING.search(text):
            return False
        return bool(habits.SAYS_TIME.search(text) or _DATE.match(str(self.value)))

    @property
    def lowest(self) -> int | None:
        """The first page or offset, if the schema tells."""
        if habits.SAYS_FROM_ZERO.search(self.description):
            return 0
        said = (as_number(self.schema.get(word)) for word in ("default", "minimum"))
        return next(
            (n for n in said if n is not None), int(self.is_in(habits.COUNTED_FROM_ONE)) or None
        )

    @property
    def role(self) -> Role | None:
        if not self.takes("string", "integer", "number", "object", "array"):
            return None
        return self._counting_role() or self._pointing_role()

    def _counting_role(self) -> Role | None:
        text, is_number = (
            self.description,
            allowed_types(self.schema)[:1] in (["integer"], ["number"]),
        )
        is_opaque = not is_number and habits.SAYS_CURSOR.search(text)
        if not self.takes("integer", "number", "string") or is_opaque:
            return None
        if self.value not in (None, "") and as_number(self.value) is None:
            return None
        if self.is_in(habits.PAGE_ARGUMENTS):
            is_vague = len(self.names[1]) < len("page") and not is_number and self.value is None
            return None if is_vague else "page"
        if self.is_in(habits.OFFSET_ARGUMENTS) and not (self.is_time and not is_number):
            return "page" if habits.SAYS_PAGE_NUMBER.search(text) else "offset"
        if self.is_in(habits.VAGUE_OFFSET_ARGUMENTS) and not self.is_time:
            is_size = self.is_in(habits.SIZE_ARGUMENTS) and not habits.SAYS_OFFSET.search(text)
            is_count = is_number or not self.schema or habits.SAYS_OFFSET.search(text)
            is_small = (as_number(self.value) or 0) < 10**8  # or else it is a timestamp
            if is_count and is_small and not is_size and not habits.SAYS_IDENTIFIER.search(text):
                return "offset"
        return "size" if self.is_in(habits.SIZE_ARGUMENTS) else None

    def _pointing_role(self) -> Role | None:
        text = self.description
        is_vague = self.is_in(habits.VAGUE_CURSOR_ARGUMENTS) and self.names[1] != "token"
        is_time = self.is_time and not habits.SAYS_IDENTIFIER.search(text)
        if is_time or _DATE.match(str(self.value)):
            return None
        if self.is_in(habits.AFTER_ROW_ARGUMENTS) or self.is_in(habits.BEFORE_ROW_ARGUMENTS):
            return "row"
        is_likely, is_cursor = (
            self.is_in(habits.LIKELY_ROW_ARGUMENTS),
            self.is_in(habits.CURSOR_ARGUMENTS),
        )
        if habits.SAYS_IDENTIFIER.search(text) and (is_likely or is_vague or is_cursor):
            return "row"
        if is_likely and not habits.SAYS_CURSOR.search(text):
            return "row"
        if is_cursor or (is_likely and self.value is not None):
            return "cursor"
        is_counter = self.is_in(habits.PAGE_ARGUMENTS) or self.is_in(habits.OFFSET_ARGUMENTS)
        is_described = habits.SAYS_CURSOR.search(text) and habits.SAYS_PAGING.search(text)
        is_onward = not self.is_in(habits.BACKWARD_ARGUMENTS) and "sync" not in self.names[0]
        is_opaque = (is_counter and self.takes("string")) or (
            is_vague and habits.SAYS_CURSOR.search(text)
        )
        return "cursor" if is_onward and (is_described or is_opaque) else None


class Arguments(NamedTuple):
    """The named values that a call has or could have."""

    every: list[Argument]
    by_role: dict[Role, list[Argument]]
    free: Keys | None  # an object that takes members of any name

    @classmethod
    def of(cls, hop: Hop) -> "Arguments":
        plan, definition = hop.plan, hop.plan.definition
        places = Places.from_parts(
            definition.parameters,
            definition.url,
            definition.query,
            definition.headers,
            definition.body,
        )
        hidden = definition.credential_keys | definition.identity_keys
        usable = {k: p for k, p in definition.signature.parameters.items() if k not in hidden}
        if not hop.keeps_body:  # a job's result, say: new arguments would submit the job again
            usable = {}
        open_keys = [p.key for p in places.open_objects() if p.key in usable]
        open_keys += [key for key, p in usable.items() if p.style == FREE and key not in open_keys]
        found = [
            argument
            for key, spelling in _spellings(places, open_keys)
            if key in usable
            for argument in _expand(spelling, (key,), plan.values.get(key), usable[key].schema)
        ]
        free_keys = [key for key in open_keys if _is_free(usable[key].schema)]
        # Where both a query and a body are free, paging goes with what the call has set.
        free = max(free_keys, key=lambda key: isinstance(plan.values.get(key), dict), default=None)
        known = {argument.spelling for argument in found}
        own = {name for name, _ in plan.protected_query}
        found += [
            Argument(name, (free, name) if free and name not in own else (), value)
            for name, value in hop.url.params.items()
            if name not in known
        ]
        by_role: dict[Role, list[Argument]] = {}
        for argument in found:
            if role := argument.role:
                by_role.setdefault(role, []).append(argument)
        return cls(found, by_role, (free,) if free else None)

    def having(self, *roles: Role) -> list[Argument]:
        return [argument for role in roles for argument in self.by_role.get(role, ())]

    @property
    def size(self) -> Argument | None:
        return min(
            self.having("size"), key=lambda a: a.rank(habits.SIZE_ARGUMENTS) or 0, default=None
        )


def _spellings(places: Places, open_keys: list[str]) -> Iterator[tuple[str, str]]:
    """Yield each argument's key with its name in the request, which an open object lacks."""
    yield from ((key, "") for key in open_keys)
    for field in places.fields:
        sole = field.value.only_placeholder
        if not sole or field.name.placeholders:
            continue
        # In a path, `page` is likelier to name a wiki's page, unless the path says so itself.
        if field.place != "path" or f"/page/{sole}" in str(places.url.path):
            yield sole.key, field.name.literal


def _expand(spelling: str, keys: Keys, value: Any, schema: Any) -> Iterator[Argument]:
    """Yield an argument, and the members that it has or that its schema declares."""
    schema = schema if isinstance(schema, dict) else {}
    if spelling:
        yield Argument(spelling, keys, value, schema)
    given = value if isinstance(value, Mapping) else {}
    declared = _properties(schema)
    if len(keys) < _MAX_DEPTH:
        for name in islice({**declared, **given}, _MAX_MEMBERS):
            inner = f"{spelling}[{name}]" if spelling else name
            yield from _expand(inner, (*keys, name), given.get(name), declared.get(name))


def _properties(schema: Schema) -> dict[str, Any]:
    parts = [part for part in (schema, *branches_of(schema)) if isinstance(part, dict)]
    return {name: inner for part in parts for name, inner in part.get("properties", {}).items()}


def _is_free(schema: Schema) -> bool:
    types = allowed_types(schema)
    is_closed = schema.get("additionalProperties") is False or _properties(schema)
    return "object" in types and not is_closed
