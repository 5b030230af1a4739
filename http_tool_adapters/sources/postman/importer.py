"""Lists the requests of a collection for the import loop."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from http_tool_adapters.data.values import as_text
from http_tool_adapters.definition.templates.credentials import names_a_credential
from http_tool_adapters.errors import DefinitionError, SetupError, warn
from http_tool_adapters.sources.answer_fields import fields_of_example
from http_tool_adapters.sources.importing import (
    FORMAT_ERRORS,
    Build,
    Importer,
    Loaded,
    Operation,
    list_some,
    skip,
)
from http_tool_adapters.sources.merging import Tool
from http_tool_adapters.sources.postman.addresses import Address, Url, read_url, resolve_address
from http_tool_adapters.sources.postman.auth import Auth, list_credentials, read_auth
from http_tool_adapters.sources.postman.collection import (
    Item,
    list_requests,
    open_collection,
    read_description,
    read_headers,
)
from http_tool_adapters.sources.postman.conversion import Conversion
from http_tool_adapters.sources.postman.requests import Request, read_request
from http_tool_adapters.sources.postman.variables import Environment, Variables, list_unset
from http_tool_adapters.sources.samples.draft import supplied_places
from http_tool_adapters.sources.samples.graphql_requests import unwrap_data
from http_tool_adapters.sources.samples.inference import parse_json
from http_tool_adapters.sources.samples.origins import NamedOrigin, OneOrigin


class _Entry(NamedTuple):
    """A request that could be read. Its auth is None where the developer's stands in."""

    item: Item
    request: Request
    auth: Auth | None
    token_url: tuple[Url, Address] | None


def import_postman(
    importer: Importer,
    environment: Environment | None = None,
    variables: Mapping[str, Any] | None = None,
) -> Loaded:
    document = importer.read("postman")
    root = open_collection(document.data)
    reader = _Reader(importer, Variables(variables, environment, root.get("variable")))
    operations = reader.list_operations(list(list_requests(root)))
    reader.origin = OneOrigin(importer, document, reader.origins)
    info = root.get("info")
    title = as_text(info.get("name")).strip() if isinstance(info, Mapping) else ""
    try:
        loaded = importer.run(operations, title, "the collection has no requests")
    finally:  # since any other fault may only follow from this one
        reader.check_variables()
    if reader.scripted:
        warn(f"pre-request scripts are not run, so these go without: {', '.join(reader.scripted)}")
    return loaded


class _Reader:
    """Reads the requests of one collection, and then builds those that are chosen."""

    origin: OneOrigin

    def __init__(self, importer: Importer, variables: Variables) -> None:
        self._importer, self._variables = importer, variables
        self._supplied = supplied_places(importer)
        # The requests that need each variable, and whether for their host.
        self._lacking: dict[tuple[str, bool], list[str]] = {}
        self.origins: list[NamedOrigin] = []
        self.scripted: list[str] = []

    def list_operations(self, items: list[Item]) -> list[Operation]:
        for item in items:
            with suppress(DefinitionError, *FORMAT_ERRORS):  # it is skipped below
                for text in _list_credentials(item):
                    self._variables.mark_secret(text)
        return _tell_apart(list(map(self._read_operation, items)))

    def check_variables(self) -> None:
        # Unnoticed, base_url for baseUrl would leave the requests at the collection's own host.
        for given, meant in self._variables.list_misspelt():
            warn(f"variables: {given} is not used; did you mean {meant}?")
        if self._lacking:
            raise SetupError(
                *(
                    f"{{{{{name}}}}} has no value, and is in "
                    f"{'the host' if is_host else 'a credential'} of {list_some(users)}; "
                    "give it in variables= or environment=, "
                    f"or pass {'base_url=' if is_host else 'auth='}"
                    for (name, is_host), users in self._lacking.items()
                )
            ) from None

    def _read_operation(self, item: Item) -> Operation:
        request = None
        make: Callable[[Build], Tool]
        try:
            request = read_request(item, self._variables)
            self._name_origin(request.address)
            make = partial(self._make, self._read_entry(item, request))
        except SetupError:
            raise
        except DefinitionError as error:
            make = skip(str(error))
        except FORMAT_ERRORS as error:
            make = skip(f"is not valid in its format ({type(error).__name__})")
        if request is None:
            return Operation(item.name, "request", "", True, make, item.folders)
        label = request.url.label
        return Operation(item.name, request.method, label, request.safe, make, item.folders)

    def _read_entry(self, item: Item, request: Request) -> _Entry:
        auth = None if "auth" in self._importer.options else read_auth(item.auth)
        if auth is None or auth.place in self._supplied:
            return _Entry(item, request, None, None)
        if not auth.token_url:
            return _Entry(item, request, auth, None)
        url = read_url(auth.token_url)
        address = resolve_address(url.start, self._variables)
        self._name_origin(address)
        return _Entry(item, request, auth, (url, address))

    def _name_origin(self, address: Address) -> None:
        if not self._lacks_host(address):
            self.origins.append(address.origin)

    def _lacks_host(self, address: Address) -> bool:
        return not self._importer.base_url and bool(list_unset(address.server))

    def _check_origin(self, address: Address, *wording: str) -> None:
        # A host without a value is an error, unless the developer has chosen among the others.
        if not self._lacks_host(address) or (self._importer.origin and self.origins):
            self.origin.check(address.origin, *wording)

    def _make(self, entry: _Entry, build: Build) -> Tool:
        item, request = entry.item, entry.request
        self._check_origin(request.address)
        if entry.token_url:
            self._check_origin(entry.token_url[1], "gets its token from", "; pass auth=")
        conversion = Conversion(request, self._importer, self._variables, self._supplied)
        if entry.auth:
            conversion.add_auth(entry.auth, entry.token_url)
        details = read_description(item.request) or read_description(item.source)
        options = conversion.convert("\n".join(filter(None, [item.name, details])))
        for name in dict.fromkeys(conversion.lacking):
            users = self._lacking.setdefault((name, name in list_unset(request.address.server)), [])
            users.append(repr(item.name or request.url.label))
        if conversion.lacking:
            raise DefinitionError("lacks the value of a variable")
        if item.behavior.get("followRedirects") is False:
            options["follow_redirects"] = False
        answers = map(unwrap_data if request.graphql else lambda a: a, _list_answers(item))
        if returns := next(filter(None, map(fields_of_example, answers)), None):
            options["returns"] = returns
        tool = build(options)
        if item.has_script:
            self.scripted.append(tool.name)
        return tool


def _tell_apart(operations: list[Operation]) -> list[Operation]:
    """Puts the folder's name before a request's, if another folder has one of that name too."""
    folders: dict[str, set[tuple[str, ...]]] = {}
    for each in operations:
        folders.setdefault(each.id, set()).add(tuple(each.tags[-1:]))
    return [
        each._replace(id=" ".join([*each.tags[-1:], each.id]))
        if each.id and len(folders[each.id]) > 1
        else each
        for each in operations
    ]


def _list_credentials(item: Item) -> Iterator[str]:
    yield from list_credentials(item.auth)
    fields = [*read_headers(item.request), *read_url(item.request.get("url")).query]
    yield from (field.value for field in fields if names_a_credential(field.name))


def _list_answers(item: Item) -> Iterator[Any]:
    """The saved answers that are a success in JSON."""
    saved = item.source.get("response")
    for answer in saved if isinstance(saved, list) else ():
        if isinstance(answer, Mapping) and str(answer.get("code") or 200).startswith("2"):
            yield parse_json(answer.get("body"))
