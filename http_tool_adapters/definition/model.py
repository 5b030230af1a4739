"""A compiled tool. Every format ends as one of these, so there is one request builder."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import httpx

from http_tool_adapters.data.placeholders import Placeholder, Shown, Template, Values
from http_tool_adapters.definition.auth import OnRefresh
from http_tool_adapters.definition.fixed import Fixed
from http_tool_adapters.definition.graphql.operation import Operation
from http_tool_adapters.definition.guide import Guide
from http_tool_adapters.definition.options import Transform
from http_tool_adapters.definition.paging import Paging
from http_tool_adapters.definition.poll_option import Polling
from http_tool_adapters.definition.schema.file_arguments import encode_file, map_argument_files
from http_tool_adapters.definition.schema.parameters import Parameter
from http_tool_adapters.definition.schema.signature import Signature
from http_tool_adapters.definition.shaping import Shaping
from http_tool_adapters.definition.templates.body_template import Body
from http_tool_adapters.definition.templates.credentials import mask_literals
from http_tool_adapters.definition.templates.header_templates import Headers
from http_tool_adapters.definition.templates.pairs import Pair
from http_tool_adapters.definition.templates.url_template import UrlTemplate

SAFE_METHODS = frozenset({"GET", "HEAD", "OPTIONS"})


class Tls(NamedTuple):
    """The `tls` option."""

    loose: bool = False
    trust_all: bool = False
    certs: tuple[str, ...] = ()
    trusted_certs: tuple[str, ...] = ()
    key: str = ""


class TokenClient(NamedTuple):
    """How to get an OAuth2 token."""

    url: UrlTemplate
    client_id: Template
    client_secret: Template | None
    scope: Template
    secret_in_body: bool
    params: tuple[tuple[str, Template], ...]
    refresh_token: Template | None
    on_refresh: OnRefresh | None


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
    """All that is known of a tool before it is called."""

    options: Mapping[str, Any]  # as given, literal credentials and all
    redacted_options: Mapping[str, Any]
    name: str
    description: str
    signature: Signature  # what a caller gives
    parameters: Mapping[str, Parameter]  # by key, the fixed ones too
    fixed: Fixed | None

    method: Template
    url: UrlTemplate
    query: tuple[Pair, ...]
    headers: Headers
    omit_headers: tuple[str, ...]
    body: Body | None
    auth: Authentication
    overrides: frozenset[str]
    safe: bool | None

    references: tuple[Placeholder, ...]
    literals: Mapping[str, str | int]
    credential_keys: frozenset[str]
    identity_keys: frozenset[str]
    secret_arguments: frozenset[str]  # the keys of those that stand where a credential goes
    stand_ins: Mapping[str, Shown]  # what people and models see of each reference

    has_secret_address: bool  # its host or path holds a reference or a credential
    trusts_own_origin: bool  # no model or user had a say in it
    needs_allow_hosts: bool
    tls: Tls
    timeout: float
    follow_redirects: bool
    max_redirects: int
    auto_referer: bool
    retries: int
    shaping: Shaping
    paging: Paging | None
    polling: Polling | None
    max_events: int | None  # None unless answers are read as streams
    transform: Transform | None
    graphql: Operation | None

    @property
    def shown_url(self) -> str:
        """The URL template, with literal credentials masked."""
        return str(mask_literals(self.redacted_options["url"], self.literals))

    @property
    def guide(self) -> Guide | None:
        return self.graphql.guide if self.graphql else None

    @property
    def takes_selection(self) -> bool:
        return self.graphql is not None and self.graphql.takes_selection

    @property
    def reads_context(self) -> bool:
        if self.transform is not None:
            return True
        if self.auth.oauth2 and self.auth.oauth2.on_refresh:
            return True
        return any(placeholder.kind in ("context", "vault") for placeholder in self.references)

    @property
    def is_always_safe(self) -> bool:
        """Whether no arguments can make a call that changes something."""
        if self.safe is False or self.overrides & {"method", "body"}:
            return False
        return str(self.method) in SAFE_METHODS or bool(self.safe and "url" not in self.overrides)

    def bind(self, arguments: Values | None) -> Values:
        values = self.signature.bind(map_argument_files(arguments, self.signature, encode_file))
        if self.graphql:
            self.graphql.check(values)
        if self.fixed:
            values.update(self.fixed.early)
        if self.paging and self.paging.counts and not self.paging.guess:
            [counter] = self.paging.argument
            values.setdefault(counter, self.signature.coerce_value(counter, self.paging.first))
        return values
