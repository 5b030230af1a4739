"""The recorded calls of one method and path shape as the options of an ordinary tool."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

from http_tool_adapters.data.media import charset_of, is_charset, is_json, is_text, media_type
from http_tool_adapters.data.placeholders import Placeholder, Template, as_literal
from http_tool_adapters.data.schema.json_schema import Schema
from http_tool_adapters.definition.templates.header_templates import TOKEN
from http_tool_adapters.sources.answer_fields import fields_of_example
from http_tool_adapters.sources.given_options import Place
from http_tool_adapters.sources.har.entries import Body, Entry, File, group_values
from http_tool_adapters.sources.har.paths import Path, name_identifiers
from http_tool_adapters.sources.har.privacy import Private, looks_random, names_a_secret
from http_tool_adapters.sources.samples.draft import FILE, MANAGED_HEADERS, Draft
from http_tool_adapters.sources.samples.graphql_requests import (
    FIELDS,
    GraphqlRequest,
    add_graphql,
    unwrap_data,
)
from http_tool_adapters.sources.samples.inference import (
    ANY,
    MAX_MEMBERS,
    Examples,
    group_members,
    infer_schema,
    read_scalar,
)

# What a browser or a tracing library adds, and no API asks of its callers.
_INCIDENTAL_HEADER = re.compile(
    r":.*|sec-.*|accept.*|content-(type|encoding)|if-.*|cache-control|pragma|origin|referer|dnt|te"
    r"|user-agent|priority|range|purpose|keep-alive|upgrade-insecure-requests|proxy-connection"
    r"|x-requested-with|x-client-data|trace(parent|state)|baggage|.*-trace(-id)?|x-b3-.*"
    r"|.*(request|correlation)-id|x-datadog-.*|newrelic|alt-used|last-event-id"
)
_MEDIA_TYPE = r"[a-z*]+/[a-z\d*][a-z\d.+*-]{0,80}"
_ACCEPT = re.compile(rf" *{_MEDIA_TYPE}(?: *; *(?:q|v|version)=[\d.]{{1,8}})* *", re.I)
_CACHE_BUSTER = "_"  # jQuery's


class Call(NamedTuple):
    """A recorded API call. A batch of GraphQL operations is one call for each."""

    entry: Entry
    path: Path
    graphql: GraphqlRequest | None = None


class Conversion:
    """Fills a draft with names and types, and notes what the developer has yet to supply."""

    def __init__(
        self, draft: Draft, private: Private, supplied: Container[Place], examples: bool
    ) -> None:
        self._draft, self._private = draft, private
        self._supplied = supplied
        self._examples = Examples(names_a_secret, private.holds_secret) if examples else None
        self.wanted: dict[Place, str] = {}  # the name of each, as it was written

    def convert(self, calls: Sequence[Call]) -> str:
        """Returns the template of the path."""
        entries, graphql = [call.entry for call in calls], calls[0].graphql
        path = self._add_path([call.path for call in calls])
        self._add_query(entries, FIELDS if graphql else ())
        for entry in entries:
            self._add_headers(entry)
        answers = [entry.answer for entry in entries if entry.ok]
        if graphql:
            samples = group_members([call.graphql.variables for call in calls if call.graphql])
            variables = self._add_members(samples, "variable")
            kept = {name: None for name in samples if as_literal(name) in variables}
            add_graphql(self._draft, graphql._replace(variables=kept), variables)
            answers = list(map(unwrap_data, answers))
        elif bodies := [entry.body for entry in entries if entry.body]:
            self._add_body(bodies, is_optional=len(bodies) < len(entries))
        found = (fields_of_example(self._private.drop_data_keys(answer)) for answer in answers[:20])
        self._draft.options["returns"] = max(filter(None, found), key=len, default=None)
        return path

    def _add_path(self, paths: Sequence[Path]) -> str:
        parts: list[str | Placeholder] = []
        names = name_identifiers(paths[0])
        for index, segment in enumerate(paths[0]):
            parts.append("/" + quote(segment.before, safe="$@()',:", errors="replace"))
            if index in names:
                samples = [read_scalar(path[index].value or "") for path in paths]
                is_number = all(type(sample) is int for sample in samples)
                schema = {"type": "integer" if is_number else "string"}
                schema = self._describe(schema, names[index], samples)
                parts += [
                    self._draft.add_argument(names[index], "path", schema, True),
                    segment.after,
                ]
        return str(Template.of(parts))

    def _add_query(self, entries: Sequence[Entry], left_out: Container[str]) -> None:
        for name, samples in group_members([group_values(e.query) for e in entries]).items():
            texts = list(map(str, _flatten(samples)))
            if name in (_CACHE_BUSTER, "") or name in left_out or self._is_data(name, texts):
                continue
            if self._private.is_credential(name, texts):
                self._want("query", name)
            elif ("query", name) not in self._supplied:
                schema = self._describe(_infer_field(name, samples), name, samples)
                argument = self._draft.add_argument(name, "query", schema)
                self._draft.query[as_literal(name)] = str(argument)

    def _is_data(self, name: str, values: list[Any]) -> bool:
        """A field that has a value has a name, however odd, as Jira's customfield_10010 is."""
        has_value = any(value != "" for value in values)
        return self._private.is_private(name) if has_value else self._private.is_data(name)

    def _add_headers(self, entry: Entry) -> None:
        for name, value in entry.headers.items():
            if (
                name == "accept"
                and value != "*/*"
                and all(map(_ACCEPT.fullmatch, value.split(",")))
            ):
                self._keep_header("Accept", value)
            elif name == "x-requested-with" and value.lower() in ("xmlhttprequest", "fetch"):
                self._keep_header("X-Requested-With", value)
            elif name in MANAGED_HEADERS or _INCIDENTAL_HEADER.fullmatch(name):
                continue
            elif TOKEN.fullmatch(name) and not looks_random(name):
                self._want("header", entry.spellings.get(name, name))
        if "@" in entry.url.netloc:
            self._want("header", "Authorization")

    def _keep_header(self, name: str, value: str) -> None:
        if not self._private.holds_secret(value):
            self._draft.headers.setdefault(name, value)

    def _want(self, where: str, name: str) -> None:
        place = where, name.lower() if where == "header" else name
        if place not in self._supplied:
            # HTTP/2 writes all names in lower case.
            self.wanted.setdefault(place, name.title() if place == ("header", name) else name)

    def _add_body(self, bodies: Sequence[Body], is_optional: bool) -> None:
        draft = self._draft
        kind = Counter(body.kind for body in bodies).most_common(1)[0][0]
        content_type = self._clean_type(next(b.content_type for b in bodies if b.kind == kind))
        samples = [body.content for body in bodies if body.kind == kind]
        members = group_members(samples)
        has_members = all(isinstance(sample, dict) for sample in samples) and (
            kind != "json" or not any(map(self._private.is_data, members))
        )
        if has_members and len(members) <= MAX_MEMBERS:
            draft.options["body"] = self._add_members(members, "body", is_form=kind != "json")
            draft.options["omit_empty_body"] = is_optional or None
        else:
            schema = self._describe_whole(kind, samples, media_type(content_type))
            draft.options["body"] = str(
                draft.add_argument("body", "request", schema, not is_optional)
            )
        if content_type:
            draft.headers["Content-Type"] = content_type

    def _describe_whole(self, kind: str, samples: list[Any], media: str) -> Schema:
        if kind == "multipart" or media.startswith("multipart/"):
            return {"type": "object", "description": "The form's fields, by name."}
        if kind != "text":
            return self._describe(infer_schema("body", samples, self._private.is_data), "", samples)
        if not is_text(media or "text/"):
            return FILE
        schema = ANY if is_json(media) else {"type": "string"}
        return self._examples.add_text(schema, samples[0]) if self._examples else schema

    def _add_members(
        self, members: dict[str, list[Any]], place: str, is_form: bool = False
    ) -> dict[str, Any]:
        template = {}
        for name, samples in members.items():
            items = _flatten(samples)
            if self._is_data(name, items):
                continue
            if any(isinstance(item, File) for item in items):
                schema = {"type": "array", "items": FILE} if len(items) > len(samples) else FILE
            elif is_form:
                schema = self._describe(_infer_field(name, samples), name, samples)
            else:
                schema = infer_schema(name, samples, self._private.is_data)
                schema = self._describe(schema, name, samples)
            template[as_literal(name)] = str(self._draft.add_argument(name, place, schema))
        return template

    def _describe(self, schema: Schema, name: str, samples: Sequence[Any]) -> Schema:
        example = next((sample for sample in samples if sample not in ("", None)), None)
        return self._examples.add(schema, name, example) if self._examples else schema

    def _clean_type(self, content_type: str) -> str:
        """Less its boundary and other parameters, which are recorded values."""
        media, charset = media_type(content_type), charset_of(content_type, "")
        if not re.fullmatch(_MEDIA_TYPE, media) or self._private.holds_secret(media):
            return ""
        return f"{media}; charset={charset}" if charset and is_charset(charset) else media


def _infer_field(name: str, samples: list[Any]) -> Schema:
    """A field of a query or a form is text on the wire, so text fits wherever types differ."""
    schema = infer_schema(name, [item for item in _flatten(samples) if item != ""] or [""])
    schema = schema if isinstance(schema["type"], str) else {"type": "string"}
    is_list = any(isinstance(sample, list) for sample in samples)
    return {"type": "array", "items": schema} if is_list else schema


def _flatten(samples: list[Any]) -> list[Any]:
    return [item for each in samples for item in (each if isinstance(each, list) else [each])]
