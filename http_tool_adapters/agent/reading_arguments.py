"""The optional arguments by which a model reads an answer."""

from typing import Any

from http_tool_adapters.agent.local_tool import parameter
from http_tool_adapters.agent.pages import MAX_PAGES
from http_tool_adapters.data.placeholders import Values
from http_tool_adapters.definition.schema.signature import Signature
from http_tool_adapters.errors import ArgumentError
from http_tool_adapters.reading import Reading, check_reading

DESCRIBED = [
    parameter("pages", "integer", f"Join up to this many (max {MAX_PAGES}); safe on any list."),
    parameter("select", "string", "A JSONPath, such as items[?(@.n > 3)] or items[0].body."),
    parameter("search", "string", "Only the rows or lines holding this text."),
    parameter("group", "string", "Count rows by this field (* for all); totals each of fields."),
    parameter("sort", "string", "A field; -field for descending."),
    parameter("start", "integer", "First row or line, from 1; negative counts from the end."),
    parameter("limit", "integer", "How many to show; total gives the count."),
    parameter(
        "fields", "array", 'Such as user.name; ["*"] for whole rows.', items={"type": "string"}
    ),
]
# They are described once, since every character of a definition is read on every turn.
BARE = [
    p._replace(schema={key: value for key, value in p.schema.items() if key != "description"})
    for p in DESCRIBED
]
_NAMES = {p.name for p in DESCRIBED}


def tidied(given: Values) -> Values:
    """Models that must fill in every argument give an empty value for one that they leave out."""
    tidy = {k: v for k, v in given.items() if k not in _NAMES or v not in (None, "", [], 0)}
    fields = tidy.get("fields")
    if isinstance(fields, str) and not fields.lstrip().startswith("["):
        tidy["fields"] = [name.strip() for name in fields.split(",")]
    return tidy


def reading_of(values: Values) -> tuple[int | None, Reading]:
    """The number of pages, and the rest. What is wrong for any answer is refused here."""
    given: dict[str, Any] = {key: values.get(key) or None for key in Reading._fields}
    given["fields"] = tuple(filter(None, given["fields"] or ())) or None
    reading = Reading(**given)
    check_reading(reading)
    return checked_pages(values.get("pages")), reading


def refuse_reading(signature: Signature, given: Values) -> Values:
    """For an operation that is a tool of its own. It checks its other arguments itself."""
    ours = [name for name in given if name in _NAMES and name not in signature.by_spelling]
    if ours:
        raise ArgumentError(
            f"{ours[0]!r} is an unknown argument; call without it, then give "
            f"{' and '.join(ours)} to read_answer, with the answer's handle"
        )
    return given


def checked_pages(pages: Any) -> int | None:
    if pages and (type(pages) is not int or not 1 <= pages <= MAX_PAGES):
        raise ArgumentError(f"pages: must be a whole number from 1 to {MAX_PAGES}")
    return pages or None
