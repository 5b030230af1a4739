"""A compiled tool. Every format ends as one of these, so there is one request builder."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import httpx

from http_tool_adapters.definition.body import Body
from http_tool_adapters.definition.headers import Headers
from http_tool_adapters.definition.pairs import Pair
from http_tool_adapters.definition.shaping import Paging, Shaping
from http_tool_adapters.definition.signature import Signature
from http_tool_adapters.definition.template import Hole, Shown, Template
from http_tool_adapters.definition.url import UrlTemplate

SAFE_METHODS = frozenset({"GET", "HEAD", "OPTIONS"})


class Tls(NamedTuple):
    loose: bool = False
    trust_all: bool = False
    certs: tuple[str, ...] = ()
    trusted_certs: tuple[str, ...] = ()


class TokenClient(NamedTuple):
    url: UrlTemplate
    client_id: Template
    client_secret: Template
    scope: Template
    secret_in_body: bool


@dataclass(frozen=True, slots=True)
class Authentication:
    """An `auth` option, as what it adds to a request."""

    headers: Headers = Headers()  # noqa: RUF009 (frozen)
    query: tuple[Pair, ...] = ()
    basic: tuple[Template, Template] | None = None
    oauth2: TokenClient | None = None
    custom: httpx.Auth | None = None


@dataclass(frozen=True, slots=True, repr=False, eq=False)
class Definition:
    options: Mapping[str, Any]  # as given, literal credentials and all
    sealed_options: Mapping[str, Any]
    name: str
    description: str
    signature: Signature

    method: Template
    url: UrlTemplate
    query: tuple[Pair, ...]
    headers: Headers
    body: Body | None
    auth: Authentication
    overrides: frozenset[str]
    safe: bool | None

    references: tuple[Hole, ...]
    literals: Mapping[str, str | int]
    credential_keys: frozenset[str]
    identity_keys: frozenset[str]
    stand_ins: Mapping[str, Shown]  # what people and models see of each reference

    has_secret_address: bool  # its host or path holds a reference or a credential
    trusts_own_origin: bool  # no model or user had a say in it
    needs_allow_hosts: bool
    tls: Tls
    timeout: float
    follow_redirects: bool
    retries: int
    shaping: Shaping
    paging: Paging | None

    @property
    def reads_context(self) -> bool:
        return any(hole.kind in ("context", "vault") for hole in self.references)
