"""The options of a tool, declared once: for editors, for files and for checking."""

import difflib
import math
import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import fields
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypedDict

import httpx
from pydantic_core import CoreSchema, PydanticCustomError, core_schema

from http_tool_adapters.data.names import respell
from http_tool_adapters.data.values import plain
from http_tool_adapters.definition import auth
from http_tool_adapters.definition.validation import takes_two_arguments, validate
from http_tool_adapters.errors import DefinitionError, Fault, httpx2_hint, locating

OVERRIDES = ("url", "method", "body", "headers")
# Room for the status, an empty body and a few words of a note.
MIN_BUDGET = 50
# A parsed event takes many times its bytes, so max_response_bytes alone would bound too little.
DEFAULT_MAX_EVENTS = 10_000
_ONE_YEAR = 365 * 24 * 3600
if TYPE_CHECKING:
    FilePath = str | os.PathLike[str]
    ApiKeysOption = Sequence[auth.AuthOptions | auth.ApiKey] | None
else:
    FilePath = str  # by the time that options are checked
    ApiKeysOption = Any  # each is checked as an `auth`

_AnyCase = partial(
    core_schema.no_info_before_validator_function,
    lambda value: value.lower() if isinstance(value, str) else value,
)


def _within(least: float, most: float = math.inf) -> Callable[[CoreSchema], CoreSchema]:
    def check(given: object, as_number: Callable[[object], float]) -> float:
        number = as_number(None if isinstance(given, bool) else given)
        if not least <= number <= most:
            limit = f"at most {most}" if number > most else f"at least {least}"
            raise PydanticCustomError("range", "must be {limit}", {"limit": limit})
        return number

    return partial(core_schema.no_info_wrap_validator_function, check)


# From an HttpResult and the call's context to a body.
Transform = Callable[[Any, Any], Any]


class TlsOptions(TypedDict, total=False):
    """The keys of `tls`."""

    loose: bool
    trust_all: bool
    certs: Sequence[FilePath]
    key: FilePath
    trusted_certs: Sequence[FilePath]


class PaginateOptions(TypedDict, total=False):
    """The keys of `paginate`."""

    auto: bool
    optional: bool
    items: str
    max_pages: Annotated[int, _within(1)]
    next: str
    cursor: str
    header: str
    more: str
    param: str
    page: str
    offset: str


DefaultHeader = Literal["accept", "accept-encoding", "content-type", "user-agent"]


class PollOptions(TypedDict, total=False):
    """The keys of `poll`."""

    status: str
    done: Sequence[Any]
    url: str
    every: Annotated[float, _within(0.001, _ONE_YEAR)]


class StreamOptions(TypedDict, total=False):
    """The keys of `stream`."""

    max_events: Annotated[int, _within(1)]


class GraphQLOptions(TypedDict, total=False):
    """The keys of `graphql`: a root field with its schema, or a fixed document."""

    query: str
    mutation: str
    schema: Any
    max_depth: Annotated[int, _within(1, 100)]
    document: str
    operation_name: str


AuthOption = auth.AuthOptions | auth.Auth | httpx.Auth | None


class CallOptions(TypedDict, total=False):
    """The options that make sense for every operation of an API."""

    query: Mapping[str, Any] | None
    parameters: Mapping[str, Any] | None
    fixed: Mapping[str, Any] | None
    strict: bool
    portable: bool
    max_arguments: Annotated[int, _within(1)] | None
    tls: TlsOptions | None
    timeout: Annotated[float, _within(0.001, _ONE_YEAR)]
    follow_redirects: bool
    max_redirects: Annotated[int, _within(0)]
    auto_referer: bool
    omit_headers: Sequence[Annotated[DefaultHeader, _AnyCase]] | None
    safe: bool | None
    overrides: Sequence[Annotated[Literal["url", "method", "body", "headers"], _AnyCase]] | None
    response_format: Annotated[Literal["auto", "json", "xml", "csv", "jsonl"], _AnyCase] | None
    response_path: str | None
    response_fields: Sequence[str] | None
    response_headers: Sequence[str] | None
    response_select: bool
    html_to_markdown: bool
    max_response_chars: Annotated[int, _within(MIN_BUDGET)] | None
    retries: Annotated[int, _within(0)]
    paginate: PaginateOptions | bool | None
    poll: PollOptions | bool | None
    stream: StreamOptions | bool | None
    transform: Transform | None
    selections: bool | None
    api: str | None
    tags: Sequence[str] | None


class Identity(TypedDict):
    """The options that every tool needs."""

    name: str
    url: str


class EndpointOptions(TypedDict, total=False):
    """The options that describe one endpoint."""

    description: str | None
    method: str | None
    headers: Mapping[str, Any] | None
    body: Any
    omit_empty_body: bool
    graphql: GraphQLOptions | None
    required: Sequence[str] | None
    auth: AuthOption
    api_keys: ApiKeysOption
    secrets: Mapping[str, str | int] | None
    security: Sequence[str] | None
    operation_id: str | None
    returns: Sequence[str] | None


class DefinitionOptions(EndpointOptions, CallOptions, total=False):
    """Every option, each of which may be absent."""

    name: str
    url: str


OPTION_NAMES = tuple(Identity.__annotations__ | DefinitionOptions.__annotations__)
DEFAULTS: dict[str, Any] = {
    "timeout": 30,
    "follow_redirects": True,
    "max_redirects": 10,
    "retries": 0,
    "max_response_chars": 20_000,
}


def check_options(
    given: Mapping[str, Any], required: Sequence[str] = ("name", "url")
) -> tuple[dict[str, Any], list[str]]:
    """Gives a private copy of the options that are sound, and the faults of the others."""
    options: dict[str, Any] = {}
    faults: list[str] = [Fault(k, "is missing or empty") for k in required if not given.get(k)]
    faults += unknown_keys((key for key in given if key not in _OF_AN_EXECUTOR), OPTION_NAMES)
    faults += [
        f"{key}: is not a known key; pass executor=HttpExecutor({key}=...)"
        for key in given
        if key in _OF_AN_EXECUTOR
    ]
    for key, value in given.items():
        if key not in OPTION_NAMES or (key in required and not value):
            continue
        if value is None and key != "max_response_chars":
            continue
        try:
            options[key] = _check_option(key, value)
        except DefinitionError as error:
            faults += error._faults
        except ValueError as error:
            faults.append(Fault(key, str(error)))
    return options, faults


def _check_option(key: str, value: Any) -> Any:
    if key in _SWITCHES and isinstance(value, bool):
        return value
    if key in _OWN_CHECKS:
        with locating(key):
            return _OWN_CHECKS[key](value)
    return validate(DefinitionOptions, {key: plain(value)})[key]


def _check_transform(given: Any) -> Any:
    if not takes_two_arguments(given):
        raise DefinitionError("must be a function of (result, context)")
    return given


def _copy_auth(value: Any) -> Any:
    """Copies an `auth` as JSON data, except for its `on_refresh` function."""
    if hint := httpx2_hint(value):
        raise ValueError(f"must be an httpx.Auth{hint}")
    value = auth.as_mapping(value) if isinstance(value, auth.Auth) else value
    if isinstance(value, Mapping) and "on_refresh" in value:
        return plain({**value, "on_refresh": None}) | {"on_refresh": value["on_refresh"]}
    return plain(value)


def _check_auth(given: Any) -> dict[str, Any] | httpx.Auth:
    if isinstance(given, httpx.Auth):
        return given
    if not isinstance(given := _copy_auth(given), dict):
        raise DefinitionError("must be a mapping, or a Bearer, Basic, ApiKey or OAuth2")
    given = respell(given, ["type"])
    kind = auth.KINDS.get(str(given.pop("type", None)).lower())
    if kind is None:
        raise DefinitionError(f"type: must be one of {', '.join(auth.KINDS)}")
    attributes = {field.name.rstrip("_"): field.name for field in fields(kind)}
    given = respell(given, attributes)
    for key in given.keys() & {"in", "client_auth"}:
        given[key] = str(given[key]).lower()
    faults = unknown_keys(given, attributes)
    faults += [f"{key}: is empty" for key in given if given[key] == "" and key not in _MAY_BE_EMPTY]
    known = {attributes[key]: value for key, value in given.items() if key in attributes}
    faults += auth.check_oauth2(given) if kind is auth.OAuth2 else ()
    return dict(_copy_auth(kind(**validate(kind, known, faults))))


def _check_api_keys(given: Any) -> list[Any]:
    if not isinstance(given, list | tuple):
        raise ValueError("must be a list of ApiKey")
    keys = list(map(_check_auth, given))
    if not all(isinstance(key, dict) and key["type"] == "api_key" for key in keys):
        raise ValueError("can hold only ApiKey; give any other kind as auth")
    return keys


def _check_graphql(given: Any) -> dict[str, Any]:
    """Checks `graphql` without copying its schema, which is large and shared by many tools."""
    shared = {}
    if isinstance(given, Mapping):
        respelled = respell(given, GraphQLOptions.__annotations__)
        given = {key: value for key, value in respelled.items() if value is not None}
        shared = {"schema": given.pop("schema")} if "schema" in given else {}
    return dict(_check_mapping(GraphQLOptions, given)) | shared


def _check_mapping(shape: Any, given: Any, expected: str = "a mapping") -> Any:
    if not isinstance(given := plain(given), dict):
        raise DefinitionError(f"must be {expected}")
    given = respell(given, shape.__annotations__)
    return validate(shape, given, unknown_keys(given, shape.__annotations__))


_MAY_BE_EMPTY = ("username", "password", "scopes")
_SWITCHES = {"paginate": PaginateOptions, "poll": PollOptions, "stream": StreamOptions}
_OWN_CHECKS: dict[str, Callable[[Any], Any]] = {
    "auth": _check_auth,
    "api_keys": _check_api_keys,
    "graphql": _check_graphql,
    "tls": partial(_check_mapping, TlsOptions),
    "transform": _check_transform,
    **{
        key: partial(_check_mapping, shape, expected="true, false or a mapping")
        for key, shape in _SWITCHES.items()
    },
}
_OF_AN_EXECUTOR = ("approve", "on_call", "vaults", "allow_hosts", "rate_limit", "max_in_flight")
_AS_IN_HTTPX = {"params": "query", "json": "body", "data": "body", "verify": "tls"}


def unknown_keys(given: Iterable[str], known: Collection[str]) -> list[str]:
    return [
        f"{key}: is not a known key{did_you_mean(_AS_IN_HTTPX.get(key, key), known)}"
        for key in given
        if key not in known
    ]


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(typed[:100], list(known), n=1)
    return f"; did you mean {close[0]}?" if close else ""
