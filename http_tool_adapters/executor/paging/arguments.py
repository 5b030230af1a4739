"""Finds the arguments of a call that have to do with paging, by their names and schemas."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any, Literal, NamedTuple

from http_tool_adapters.data import paging_conventions as habits
from http_tool_adapters.data.paging_conventions import Habit, squash
from http_tool_adapters.data.schema.json_schema import Schema, allowed_types, branches_of
from http_tool_adapters.data.values import Keys
from http_tool_adapters.definition.argument_places import Places
from http_tool_adapters.definition.schema.parameters import FREE
from http_tool_adapters.request.hop import Hop
from http_tool_adapters.response.signs import as_number

Role = Literal["size", "page", "offset", "cursor", "row"]
TURNING: tuple[Role, ...] = ("page", "offset", "cursor", "row")  # the roles that choose a page
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_PATH_END = re.compile(r"(/\$\{[^}]+\})*(\.\w+|/)?")
_MAX_OFFSET = 10**8
_MAX_DEPTH = 3
_MAX_MEMBERS = 60


class Argument(NamedTuple):
    """A named value of a request."""

    spelling: str  # as the service gets it
    keys: Keys  # an argument's key and the members inside it; none if a call cannot change it
    value: Any = None
    schema: Schema = {}  # noqa: RUF012 (never changed)
    role: Role | None = None

    @property
    def description(self) -> str:
        return str(self.schema.get("description", ""))[:600]

    @property
    def names(self) -> tuple[str, str]:
        """Its whole name and the last part of it: `pagesize` and `size` for `page[size]`."""
        return _split_name(self.spelling)[1:]

    def rank(self, habit: Habit) -> int | None:
        return _rank_name(self.spelling, habit)

    def is_in(self, habit: Habit) -> bool:
        return _rank_name(self.spelling, habit) is not None

    def takes(self, *kinds: str) -> bool:
        allowed = allowed_types(self.schema)
        return not allowed or not set(allowed).isdisjoint(kinds)

    @property
    def is_number(self) -> bool:
        return bool(allowed_types(self.schema)) and not self.takes("string", "object", "array")

    @property
    def may_be_opaque(self) -> bool:
        """Whether nothing rules out that `offset` or `after` takes a cursor."""
        is_named = self.is_in(habits.VAGUE_CURSORS)
        return is_named and self.value is None and not self.is_number

    @property
    def is_switch(self) -> bool:
        """Whether it takes only true and false, or one of a few words."""
        has_words = any(
            as_number(choice) is None for choice in self.schema.get("enum", ()) if choice
        )
        return has_words or not self.takes("string", "integer", "number", "object", "array")

    @property
    def is_time(self) -> bool:
        if re.search("date|time", str(self.schema.get("format"))) or _DATE.match(str(self.value)):
            return True
        overruling = (habits.SAYS_CURSOR, habits.SAYS_PAGING, habits.SAYS_IDENTIFIER)
        return self.says(habits.SAYS_TIME) and not any(map(self.says, overruling))

    def says(self, phrase: re.Pattern[str]) -> bool:
        return _says(self.description, phrase)

    @property
    def lowest(self) -> int | None:
        """The first page or offset, if the schema or the name tells."""
        if self.says(habits.SAYS_FROM_ZERO):
            return 0
        for keyword in ("default", "minimum"):
            if (number := as_number(self.schema.get(keyword))) is not None:
                return number
        return 1 if self.is_in(habits.COUNTED_FROM_ONE) else None

    def with_role(self) -> "Argument":
        if self.is_switch:
            return self
        return self._replace(role=self._guess_counting_role() or self._guess_pointing_role())

    def _guess_counting_role(self) -> Role | None:
        if not self.takes("integer", "number", "string"):
            return None
        if self.value not in (None, "") and as_number(self.value) is None:
            return None
        is_size = self.is_in(habits.SIZE_ARGUMENTS)
        if not self.is_number and not is_size and self.says(habits.SAYS_CURSOR):
            return None
        if self.is_in(habits.PAGE_ARGUMENTS):
            is_clear = "page" in self.names[0] or self.is_number or self.value is not None
            return "page" if is_clear else None
        if self.is_in(habits.OFFSET_ARGUMENTS) and (self.is_number or not self.is_time):
            return "page" if self.says(habits.SAYS_PAGE_NUMBER) else "offset"
        if self.is_in(habits.VAGUE_OFFSET_ARGUMENTS) and not self.is_time:
            is_timestamp = (as_number(self.value) or 0) > _MAX_OFFSET
            is_other = is_size or is_timestamp or self.says(habits.SAYS_IDENTIFIER)
            is_plain = self.is_number or not self.description
            if self.says(habits.SAYS_OFFSET) or (is_plain and not is_other):
                return "offset"
        return "size" if is_size else self._guess_described_role() if self.is_number else None

    def _guess_described_role(self) -> Role | None:
        if self.says(habits.SAYS_SKIPPED):
            return "offset"
        if self.says(habits.SAYS_SIZE):
            return "size"
        return (
            "page" if self.says(habits.SAYS_PAGE_NUMBER) and self.says(habits.SAYS_PAGING) else None
        )

    def _guess_pointing_role(self) -> Role | None:
        is_cursor = self.is_in(habits.CURSOR_ARGUMENTS)
        is_vague = self.is_in(habits.VAGUE_CURSOR_ARGUMENTS)
        is_likely_row = self.is_in(habits.LIKELY_ROW_ARGUMENTS)
        is_described = self.says(habits.SAYS_CURSOR) and self.says(habits.SAYS_PAGING)
        if self.is_time or "sync" in self.names[0]:
            return None
        if self.is_in(habits.AFTER_ROW_ARGUMENTS) or self.is_in(habits.BEFORE_ROW_ARGUMENTS):
            return "row"
        if self.says(habits.SAYS_IDENTIFIER) and (is_likely_row or is_vague or is_cursor):
            return "row"
        if is_likely_row:
            is_opaque = self.says(habits.SAYS_CURSOR) or self.says(habits.SAYS_PAGING)
            return "cursor" if is_opaque else "row"
        is_counter = self.is_in(habits.PAGE_ARGUMENTS) or self.is_in(habits.OFFSET_ARGUMENTS)
        is_opaque = is_counter and len(self.names[1]) > 2 and self.takes("string")
        is_said = is_described or (is_vague and self.says(habits.SAYS_CURSOR))
        is_onward = is_said and not self.is_in(habits.BACKWARD_ARGUMENTS)
        return "cursor" if is_cursor or is_opaque or is_onward else None


class Arguments(NamedTuple):
    """The named values that a call has or could have."""

    every: list[Argument]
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
            for key, spelling in _spellings(places, open_keys, plan.values)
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
        arguments = cls([argument.with_role() for argument in found], (free,) if free else None)
        return arguments._replace(free=arguments._find_holder() or arguments.free)

    def _find_holder(self) -> Keys | None:
        """Return an object such as `pagination`, whose members the tool does not declare."""
        if self.having(*TURNING):
            return None
        beside_size = self.size.keys[:-1] if self.size else None
        for argument in self.every:
            if argument.keys and _is_free(argument.schema, argument.value):
                is_named = argument.rank(habits.PAGING_HOLDERS) == 0 and not self.free
                if argument.keys == beside_size or (is_named and not beside_size):
                    return argument.keys
        return None

    def having(self, *roles: Role) -> list[Argument]:
        return [argument for role in roles for argument in self.every if argument.role == role]

    @property
    def roles(self) -> set[Role]:
        return {argument.role for argument in self.every if argument.role}

    @property
    def size(self) -> Argument | None:
        return min(
            self.having("size"), key=lambda a: a.rank(habits.SIZE_ARGUMENTS) or 0, default=None
        )

    @property
    def asked_size(self) -> int | None:
        return as_number(self.size.value) if self.size else None


# Every call looks at the same few names and descriptions.
@lru_cache(maxsize=4096)
def _split_name(spelling: str) -> tuple[bool, str, str]:
    """Return whether it is a filter's member, as `created[after]` is; its name; its last part."""
    *holders, last = map(squash, re.split(r"[.\[]", spelling))
    is_elsewhere = any(name not in habits.PAGING_HOLDERS for name in holders)
    return is_elsewhere and last not in habits.PLAINLY_PAGING, squash(spelling), last


@lru_cache(maxsize=16_384)
def _rank_name(spelling: str, habit: Habit) -> int | None:
    is_filter, whole, last = _split_name(spelling)
    rank = habit.rank(whole)
    return rank if rank is not None or is_filter else habit.rank(last)


@lru_cache(maxsize=4096)
def _says(description: str, phrase: re.Pattern[str]) -> bool:
    return phrase.search(description) is not None


def name_argument(hop: Hop, keys: Keys) -> str:
    """Return an argument's name as a caller writes it, with a dot before each member."""
    return ".".join([hop.plan.definition.signature.parameters[keys[0]].name, *keys[1:]])


def _spellings(
    places: Places, open_keys: list[str], values: Mapping[str, Any]
) -> Iterator[tuple[str, str]]:
    """Yield each argument's key with its name in the request, which an open object lacks."""
    yield from ((key, "") for key in open_keys)
    for field in places.fields:
        sole = field.value.only_placeholder
        if not sole or field.name.placeholders:
            continue
        name, path = field.name.literal, str(places.url.path)
        if field.place != "path" or _counts_in_path(path, str(sole), name, values.get(sole.key)):
            yield sole.key, name


def _counts_in_path(path: str, placeholder: str, name: str, value: Any) -> bool:
    """Whether a part of the path counts pages, as in `/news/${page}`, and names no one page."""
    before, _, after = path.partition(placeholder)
    if before.endswith("/page/"):
        return True
    is_named = squash(name) in habits.PLAINLY_PAGING or squash(name) == habits.USUAL_PAGE_ARGUMENT
    is_last = _PATH_END.fullmatch(after) is not None
    return is_named and is_last and as_number(value) is not None and not before.endswith("/pages/")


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


def _is_free(schema: Schema, value: Any = None) -> bool:
    is_object = isinstance(value, dict) or "object" in allowed_types(schema)
    return is_object and schema.get("additionalProperties") is not False and not _properties(schema)
