"""Finds the loader for a source of any kind, and the arguments to call it with."""

from collections.abc import Mapping
from typing import Any

from http_tool_adapters.errors import DefinitionError, NoServerError
from http_tool_adapters.sources.documents import Downloader, Source, is_url, read_document
from http_tool_adapters.sources.kinds import KINDS, kind_of, name_unsupported

_OWN_ARGUMENTS = dict.fromkeys(name for kind in KINDS.values() for name in kind.arguments)
_NOT_FROM_A_URL = "a tool file can name your secrets, so it is never read from a URL"
_UNKNOWN = (
    "is no OpenAPI description, Postman collection, HAR recording, GraphQL schema or tool file"
)
_ADDRESS_HINT = (
    '; for a GraphQL endpoint pass kind="graphql", and for an API with no description '
    'kind="base_url"'
)


def choose_loader(
    source: Source, kind: str | None, options: Mapping[str, Any], download: Downloader
) -> tuple[str, Any, dict[str, Any]]:
    """Gives the kind and its loader's arguments. A source that is read here is not read again."""
    if kind is None:
        source, kind = _detect(source, download)
    elif (kind := str(kind).lower()) not in KINDS:
        raise DefinitionError(f"kind: must be one of {', '.join(KINDS)}")
    given = {k: v for k, v in options.items() if v is not None or k not in _OWN_ARGUMENTS}
    title, _, own = KINDS[kind]
    if foreign := [name for name in given if name in _OWN_ARGUMENTS and name not in own]:
        raise DefinitionError(*(f"{name}= is not for {title}" for name in foreign))
    if kind == "tools" and is_url(source):
        raise DefinitionError(_NOT_FROM_A_URL)
    if kind == "graphql" and not is_address(source):
        if "base_url" not in given:
            raise NoServerError("a GraphQL schema names no endpoint; pass base_url=")
        return kind, given.pop("base_url"), given | {"schema": source}
    if kind == "graphql" and "base_url" in given:
        raise DefinitionError('with kind="graphql" the URL is the endpoint, so leave out base_url=')
    return kind, source, given


def is_address(source: Any) -> bool:
    """Whether it is a URL, or starts with a reference that stands for one."""
    return is_url(source) or (isinstance(source, str) and source.startswith("${"))


def _detect(source: Source, download: Downloader) -> tuple[Source, str]:
    hint = _ADDRESS_HINT if is_address(source) else ""
    try:
        document = read_document(source, download)
    except DefinitionError as error:
        raise DefinitionError(f"{error}{hint}") from None
    kind = kind_of(document.data)
    if kind == "tools" and document.origin:
        raise DefinitionError(f"looks like a tool file; {_NOT_FROM_A_URL}{hint}")
    if kind == "tools":
        raise DefinitionError(
            'is a tool file, which can name your secrets; if you trust it, pass kind="tools"'
        )
    if kind is None:
        raise DefinitionError(name_unsupported(document.data) or _UNKNOWN + hint)
    return document, kind
