"""Groups the API calls of a recording into operations for the import loop."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

from http_tool_adapters.data.conventions import API_ROOTS, is_state
from http_tool_adapters.data.media import media_type
from http_tool_adapters.data.placeholders import as_literal
from http_tool_adapters.errors import DefinitionError, warn
from http_tool_adapters.sources.given_options import Place
from http_tool_adapters.sources.har.conversion import Call, Conversion
from http_tool_adapters.sources.har.entries import CALL, Entry, list_entries, read_entry
from http_tool_adapters.sources.har.paths import Path, label_path, split_paths
from http_tool_adapters.sources.har.privacy import Private, names_a_secret
from http_tool_adapters.sources.importing import (
    FORMAT_ERRORS,
    Build,
    Importer,
    Loaded,
    Operation,
    skip,
)
from http_tool_adapters.sources.merging import Tool
from http_tool_adapters.sources.samples.draft import Draft, is_safe_request, supplied_places
from http_tool_adapters.sources.samples.graphql_requests import FIELDS, GraphqlRequest, is_graphql
from http_tool_adapters.sources.samples.inference import parse_json
from http_tool_adapters.sources.samples.origins import NamedOrigin, OneOrigin, replace_origin

# A comment, or a string with the name of the argument that it is given to.
_IN_DOCUMENT = re.compile(
    r"#[^\n\r]*+|(?:\b(?P<name>\w++)\s*+:[\s\[]*+)?"
    r'(?P<string>"""(?:\\"""|[^"]|"(?!""))*+(?:""")?|"(?:[^"\\\n]|\\.)*+"?)'
)
_CONSTANT = re.compile(r'"(?:[A-Z_]{0,30}|\d{1,3})"')


def import_har(importer: Importer, examples: bool = False) -> Loaded:
    document = importer.read("har")
    entries, broken = [], []
    for number, written in enumerate(list_entries(document.data), 1):
        try:
            entries.append(read_entry(written))
        except (DefinitionError, *FORMAT_ERRORS) as error:
            # Another library's message might quote a recorded value.
            reason = (
                str(error) if isinstance(error, DefinitionError) else "is not a valid HAR entry"
            )
            broken.append(Operation(f"entry_{number}", "", "", True, skip(reason)))
    private, called = Private(entries), [entry for entry in entries if entry.purpose == CALL]
    origin = OneOrigin(importer, document, (_name_origin(entry) for entry in called))
    builder = _Builder(importer, origin, private, examples)
    groups: dict[tuple[Any, ...], list[Call]] = {}
    for entry, path in zip(called, split_paths(called, private), strict=True):
        for call in _list_calls(entry, path):
            groups.setdefault(_group_key(call), []).append(call)
    # Those that are kept take their names first.
    ordered = sorted(
        groups.values(), key=lambda calls: not origin.takes(_name_origin(calls[0].entry))
    )
    loaded = importer.run(
        [*map(builder.describe, ordered), *broken],
        api=next((calls[0].entry.url.hostname or "" for calls in ordered), ""),
        if_empty=f"the recording holds no API call, {_count_others(entries)}",
    )
    if builder.wanted:
        warn(_ask_for(builder.wanted))
    return loaded


class _Builder:
    """Makes the tools of one recording."""

    def __init__(
        self, importer: Importer, origin: OneOrigin, private: Private, examples: bool
    ) -> None:
        self._importer, self._origin, self._private = importer, origin, private
        self._examples, self._supplied = examples, supplied_places(importer)
        self.wanted: dict[Place, str] = {}

    def describe(self, calls: list[Call]) -> Operation:
        entry, path, graphql = calls[0]
        names = {name for call in calls for name in (*call.entry.headers, *dict(call.entry.query))}
        safe = graphql.is_query() if graphql else is_safe_request(entry.method, names)
        title = graphql.title if graphql and not self._private.is_data(graphql.title) else ""
        make = partial(self._make, calls, title, safe)
        method = "POST" if graphql else entry.method
        return Operation(title, method, label_path(path), safe, make, _find_tags(path))

    def _make(self, calls: list[Call], title: str, safe: bool, build: Build) -> Tool:
        entry, path, graphql = calls[0]
        self._origin.check(_name_origin(entry))
        if graphql:
            calls[0] = calls[0]._replace(graphql=self._clean_document(graphql))
        draft = Draft(self._importer, entry.method, safe)
        conversion = Conversion(draft, self._private, self._supplied, self._examples)
        template = conversion.convert(calls)
        url = replace_origin(self._importer.base_url or as_literal(entry.origin or ""), template)
        secrets = [name for name in conversion.wanted.values() if names_a_secret(name)]
        draft.options["security"] = [" and ".join(secrets)] if secrets else None
        summary = title and f"The GraphQL operation {title}"
        tool = build(draft.finish(url, summary, label_path(path)))
        self.wanted |= conversion.wanted
        return tool

    def _clean_document(self, request: GraphqlRequest) -> GraphqlRequest:
        """A document is kept as it is, so it must hold no recorded value."""
        if not request.document:
            raise DefinitionError("is a persisted GraphQL query, whose document is not recorded")

        def check(piece: re.Match[str]) -> str:
            name, text = piece["name"] or "", piece["string"]
            if text is None:
                return ""
            if names_a_secret(name) or self._private.holds_secret(text):
                raise DefinitionError("its GraphQL document has a credential written into it")
            if not (self._examples or is_state(name) or _CONSTANT.fullmatch(text)):
                raise DefinitionError(
                    "its GraphQL document has recorded text written into it; "
                    "to keep that, pass examples=True"
                )
            return piece[0]

        return request._replace(document=_IN_DOCUMENT.sub(check, request.document))


def _list_calls(entry: Entry, path: Path) -> Iterator[Call]:
    body = entry.body
    if body is None:
        payload: Any = {name: value for name, value in entry.query if name in FIELDS}
    else:
        is_document = media_type(body.content_type) == "application/graphql"
        payload = {"query": body.content} if is_document else body.content
    batch = payload if isinstance(payload, list) else [payload]
    requests = [_read_graphql(each, entry.url.path) for each in batch]
    for request in requests if requests and all(requests) else [None]:
        yield Call(entry, path, request)


def _read_graphql(payload: Any, path: str) -> GraphqlRequest | None:
    if not isinstance(payload, dict) or not payload.keys() <= FIELDS:
        return None
    document, name = payload.get("query"), payload.get("operationName")
    is_persisted = document is None and "persistedQuery" in str(payload.get("extensions"))
    if not is_persisted and not (isinstance(document, str) and is_graphql(document, path)):
        return None
    samples = parse_json(payload.get("variables")) or payload.get("variables")
    return GraphqlRequest(
        document or "",
        name if name and isinstance(name, str) else None,
        samples if isinstance(samples, dict) else {},
    )


def _group_key(call: Call) -> tuple[Any, ...]:
    operation = call.graphql[:2] if call.graphql else call.entry.method
    return call.entry.origin, operation, *(segment.shape for segment in call.path)


def _name_origin(entry: Entry) -> NamedOrigin:
    return NamedOrigin(entry.origin or "", entry.origin or "")


def _find_tags(path: Path) -> list[str]:
    """The first word of the path that is not its root or its version."""
    words = (segment.before for segment in path if segment.value is None)
    return [w for w in words if w.lower() not in API_ROOTS and not re.match(r"v?\d|$", w)][:1]


def _count_others(entries: list[Entry]) -> str:
    counts = Counter(entry.purpose for entry in entries)
    listed = ", ".join(f"{count} {purpose}{'s' * (count > 1)}" for purpose, count in counts.items())
    return f"only {listed}; record while the page loads its data" if listed else "and no entries"


def _ask_for(wanted: dict[Place, str]) -> str:
    asks = [
        f"{what} {', '.join(names)} ({remedy})"
        for where, what, remedy in (
            ("header", "the headers", "in auth= or headers="),
            ("query", "the query parameters", "in auth= or query="),
        )
        if (names := [name for place, name in wanted.items() if place[0] == where])
    ]
    return f"recorded values are not kept; supply those that the API needs of {' and '.join(asks)}"
