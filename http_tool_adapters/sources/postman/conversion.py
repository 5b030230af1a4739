"""One request of a collection as the options of an ordinary tool."""

import re
from collections.abc import Container
from functools import partial
from typing import Any
from urllib.parse import quote, unquote, unquote_plus

from http_tool_adapters.data.placeholders import Placeholder, Template, map_texts
from http_tool_adapters.data.schema.json_schema import nullable
from http_tool_adapters.definition.auth import CREDENTIAL_FIELDS
from http_tool_adapters.definition.templates.credentials import names_a_credential
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.sources.given_options import Place
from http_tool_adapters.sources.importing import Importer
from http_tool_adapters.sources.postman.addresses import PATH_VARIABLE, Address, Url
from http_tool_adapters.sources.postman.auth import Auth
from http_tool_adapters.sources.postman.bodies import add_body, convert_members
from http_tool_adapters.sources.postman.collection import Field
from http_tool_adapters.sources.postman.filling import DRAFTED, PostmanDraft, describe, group_fields
from http_tool_adapters.sources.postman.requests import Request
from http_tool_adapters.sources.postman.variables import (
    SECRET,
    VARIABLE,
    Variables,
    list_unset,
    spell,
)
from http_tool_adapters.sources.samples.draft import MANAGED_HEADERS
from http_tool_adapters.sources.samples.graphql_requests import add_graphql
from http_tool_adapters.sources.samples.inference import infer_schema, is_stand_in, read_scalar
from http_tool_adapters.sources.samples.origins import replace_origin, split_base_url

# The import loop knows these by this spelling.
_SPELLINGS = {"content-type": "Content-Type", "cookie": "Cookie"}


class Conversion:
    """Fills a draft, and notes the variables that a host or a credential lacks."""

    def __init__(
        self, request: Request, importer: Importer, variables: Variables, supplied: Container[Place]
    ) -> None:
        self.draft = PostmanDraft(importer, request.method, request.safe, variables)
        self.lacking: list[str] = []
        self._request, self._variables, self._supplied = request, variables, supplied
        self._base_url, self._has_own_auth = importer.base_url, "auth" in importer.options
        self._auth_place: Place | None = None

    def add_auth(self, auth: Auth, token_url: tuple[Url, Address] | None) -> None:
        options = {k: map_texts(v, partial(self._fill_auth, k)) for k, v in auth.options.items()}
        if token_url:
            options["token_url"] = self._fill_token_url(*token_url)
        self.draft.options["auth"], self._auth_place = options, auth.place

    def convert(self, summary: str) -> dict[str, Any]:
        request, draft = self._request, self.draft
        url = self._join(request.address, self._fill_path(request.url))
        self._add_login(request.address.login)
        for group in group_fields(request.url.query, unquote_plus):
            self._add_query(group)
        for group in group_fields(request.headers, str.lower):
            self._add_header(group)
        if request.graphql:
            samples = convert_members(draft, request.graphql.variables, "variable")
            add_graphql(draft, request.graphql, samples)
        elif request.body:
            add_body(draft, request.body)
        return draft.finish(url, summary, request.url.label)

    def _join(self, address: Address, path: Template, base_url: str | None = None) -> str:
        """The URL, moved to the base URL if there is one."""
        path = Template.of([*address.rest.parts, *path.parts])
        base_url = base_url or self._base_url
        source = self._fill_url(
            path if base_url else Template.of([*address.prefix.parts, *path.parts])
        )
        # Nothing that follows the origin may lengthen its host.
        source = source if source[:1] in ("", "/", "?") else f"/{source}"
        if not base_url:
            self.lacking += list_unset(address.server)
            return self.draft.fill(address.server, masks_references=False) + source
        if address.is_leading:
            return base_url.strip().rstrip("/") + source
        return replace_origin(base_url, source)

    def _fill_url(self, text: Template) -> str:
        text = text.partition("#")[0].map_literals(lambda part: re.sub(r"[{}\s]", _quote, part))
        # A secret may span segments, as a webhook's does.
        parts = (p if isinstance(p, str) else _keep_slashes(p) for p in text.parts)
        return self.draft.fill(Template.of(parts))

    def _fill_path(self, url: Url) -> Template:
        values = {field.name: field for field in url.path_values if field.enabled}
        filled: dict[str, Template] = {}
        parts: list[str | Placeholder] = []
        end = 0
        for match in PATH_VARIABLE.finditer(url.path):
            name = match[1] or match[2]
            if name not in filled:
                filled[name] = self._fill_path_value(values.get(name) or Field(name, ""))
            parts += self._variables.resolve(url.path[end : match.start()]).parts
            parts += filled[name].parts
            end = match.end()
        return Template.of([*parts, *self._variables.resolve(url.path[end:]).parts])

    def _fill_path_value(self, field: Field) -> Template:
        value = self._variables.resolve(field.value)
        unset = list_unset(value) if value.only_placeholder else []
        if VARIABLE.search(field.value) and (not unset or self.draft.has_argument(unset[0])):
            return value
        sample = "" if unset else read_scalar(unquote(field.value))
        argument = Template.parse(self.draft.add_sample(field, "path", sample, required=True))
        if unset:
            self.draft.share_argument(unset[0], argument.placeholders[0])
        return Template.of([argument.placeholders[0]._replace(kind=DRAFTED)])

    def _add_login(self, login: Template | None) -> None:
        if login is not None and "auth" not in self.draft.options and not self._has_own_auth:
            username, password = login.map_literals(unquote).partition(":")
            self.draft.options["auth"] = {
                "type": "basic",
                "username": self._fill_credential(username),
                "password": self._fill_credential(password) if password else "",
            }

    def _add_query(self, group: list[Field]) -> None:
        draft, first = self.draft, group[0]
        name = draft.resolve(first.name, is_encoded=True)
        field = first._replace(name=spell(name))
        if self._is_filled(("query", field.name)):
            return
        values = [draft.resolve(each.value, is_encoded=True) for each in group]
        texts = [draft.read_sample(each.value, is_encoded=True) for each in group]
        samples = [read_scalar(text) for text in texts]
        sample = samples if samples[1:] else samples[0]
        is_blank = not any(value.parts for value in values) or any(map(is_stand_in, texts))
        if names_a_credential(field.name) and first.enabled and not is_blank:
            if self._keeps_credential(values):
                draft.query[draft.fill(name)] = [draft.fill(value) for value in values]
        elif is_blank or not first.enabled:
            draft.query[draft.fill(name)] = draft.add_sample(field, "query", sample)
        elif any(VARIABLE.search(each.value) for each in group):
            draft.query[draft.fill(name)] = [draft.fill(value, field) for value in values]
        else:
            schema = nullable(describe(infer_schema(field.name, [sample]), field))
            argument = draft.add_argument(field.name, "query", schema | {"default": sample})
            draft.query[draft.fill(name)] = str(argument)

    def _add_header(self, group: list[Field]) -> None:
        written = self._variables.resolve(group[0].name)
        if written.placeholders:
            raise DefinitionError(f"the name of its header {spell(written)} is not plain text")
        name = _SPELLINGS.get(written.literal.lower(), written.literal)
        # The developer's Content-Type cannot suit every request, and their cookies are added.
        is_merged = name in _SPELLINGS.values() and not self._lacks_values(group)
        is_filled = not is_merged and self._is_filled(("header", name.lower()))
        if is_filled or name.lower() in MANAGED_HEADERS:
            return
        field = group[0]._replace(name=name)
        given = [each for each in group if each.value and not is_stand_in(each.value)]
        values = [self._variables.resolve(each.value) for each in given]
        if not values:
            if not names_a_credential(name) and name != "Content-Type":
                self.draft.headers[name] = self.draft.add_sample(field, "header", field.value)
        elif not names_a_credential(name) or self._keeps_credential(values):
            texts = [self.draft.fill(value, field) for value in values]
            separator = "; " if name == "Cookie" else ", "
            self.draft.headers[name] = (
                texts[-1] if name == "Content-Type" else separator.join(texts)
            )

    def _lacks_values(self, group: list[Field]) -> bool:
        return any(list_unset(self._variables.resolve(field.value)) for field in group)

    def _is_filled(self, place: Place) -> bool:
        """By the developer, or by the request's auth, which in Postman replaces what is there."""
        return place in self._supplied or place == self._auth_place

    def _keeps_credential(self, values: list[Template]) -> bool:
        """One without a value is left out if the developer's auth stands in for it."""
        unset = [name for value in values for name in list_unset(value) if name[0] != "$"]
        if not self._has_own_auth:
            self.lacking += unset
        return not unset

    def _fill_auth(self, key: str, written: str) -> str:
        text = self._variables.resolve(written)
        if key in CREDENTIAL_FIELDS:
            return self._fill_credential(text)
        self.lacking += list_unset(text)
        return self.draft.fill(text, masks_references=False)

    def _fill_credential(self, text: Template) -> str:
        """The compiler hides whatever stands in a credential, so a secret needs no mark there."""
        self.lacking += list_unset(text)
        return self.draft.fill(self._variables.reveal(text), masks_references=False)

    def _fill_token_url(self, url: Url, address: Address) -> str:
        query = "&".join(f"{field.name}={field.value}" for field in url.query)
        path = self._variables.resolve(f"{url.path}?{query}" if query else url.path)
        self.lacking += list_unset(Template.of([*address.rest.parts, *path.parts]))
        # The path of base_url is the API's, and not that of its token service.
        is_moved = self._base_url and not address.is_leading
        return self._join(
            address, path, split_base_url(self._base_url or "")[0] if is_moved else None
        )


def _quote(match: re.Match[str]) -> str:
    return quote(match[0], errors="replace")


def _keep_slashes(placeholder: Placeholder) -> Placeholder:
    return placeholder._replace(keeps_slashes=True) if placeholder.kind == SECRET else placeholder
