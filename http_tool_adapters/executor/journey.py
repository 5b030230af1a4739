"""From a plan to the reply that ends it: credentials at home, and redirects followed."""

from dataclasses import dataclass
from urllib.parse import unquote_plus

import httpx

from http_tool_adapters.definition.model import SAFE_METHODS, Definition
from http_tool_adapters.definition.template import Values
from http_tool_adapters.definition.values import as_text
from http_tool_adapters.errors import BlockedError, NetworkError
from http_tool_adapters.executor.effects import Flow
from http_tool_adapters.executor.signing import access_token, side_tls, with_custom_auth
from http_tool_adapters.executor.tls import VERIFIED
from http_tool_adapters.executor.wire import Wire
from http_tool_adapters.request.hop import REDIRECTS, Hop, build_request, redirected
from http_tool_adapters.request.plan import Plan
from http_tool_adapters.request.url import Origin
from http_tool_adapters.response.answer import Reply

MAX_REDIRECTS = 10


@dataclass(slots=True, repr=False)
class Journey:
    wire: Wire
    definition: Definition
    values: Values
    plan: Plan
    hop: Hop  # the latest

    def __post_init__(self) -> None:
        definition, values = self.definition, self.values
        secret_keys = (definition.credential_keys - definition.identity_keys) & values.keys()
        self.wire.redactor.add_secrets(
            [*self.plan.secrets, *(as_text(values[key]) for key in secret_keys)]
        )
        if query := self.plan.protected_query:
            self.wire.redactor.add_query(
                (unquote_plus(name), unquote_plus(text)) for name, text in query if text
            )
        if definition.trusts_own_origin:
            self.wire.configured_host = self.plan.home.host
        if definition.references:
            self.wire.redactor.add_stand_ins(
                {
                    as_text(values[key]).rstrip("/"): text
                    for key, text in definition.stand_ins.items()
                },
                {unquote_plus(name): text or "" for name, text in self.plan.shown.protected},
            )

    def fetch(self) -> Flow[Reply]:
        for _ in range(MAX_REDIRECTS + 1):
            reply = yield from (self._at_home() if self.hop.at_home else self._abroad())
            follows = reply.status in REDIRECTS and self.definition.follow_redirects
            if not follows or "location" not in reply.headers:
                return reply
            self.hop = redirected(self.plan, self.hop, reply.status, reply.headers["location"])
            self._keep_credentials_home()
        raise NetworkError(f"the service redirected more than {MAX_REDIRECTS} times")

    def _keep_credentials_home(self) -> None:
        address = str(self.hop.url)
        if not self.hop.at_home and self.wire.redactor.mask_address(address) != address:
            raise BlockedError(
                "the service redirected to another origin with a credential in the address"
            )

    def _abroad(self) -> Flow[Reply]:
        request = build_request(self.plan, self.hop)
        return self.wire.send(
            request, self.hop.origin, trusted=False, tls=VERIFIED, safe=self._is_safe()
        )

    def _at_home(self) -> Flow[Reply]:
        auth = self.definition.auth
        if auth.custom:
            return (
                yield from with_custom_auth(
                    self.wire, auth.custom, build_request(self.plan, self.hop), self._send_signed
                )
            )
        if auth.oauth2 is None or "authorization" in self.plan.headers:
            return (yield from self._send_home(build_request(self.plan, self.hop)))
        token = None
        for _ in range(2):  # a 401 means that the token was revoked early: renew it once
            token = yield from access_token(
                self.wire, self.definition, auth.oauth2, self.values, self.plan.home, token
            )
            reply = yield from self._send_home(build_request(self.plan, self.hop, token.text))
            if reply.status != 401:
                break
        return reply

    def _send_home(self, request: httpx.Request) -> Flow[Reply]:
        definition = self.definition
        return self.wire.send(
            request,
            self.hop.origin,
            trusted=definition.trusts_own_origin,
            tls=definition.tls,
            safe=self._is_safe(),
        )

    def _send_signed(self, request: httpx.Request) -> Flow[Reply]:
        origin = Origin.of(request.url)
        if origin == self.hop.origin:
            return self._send_home(request)
        # An auth class is the developer's code, and may call its own token service.
        tls = side_tls(self.definition, origin, self.plan.home)
        return self.wire.send(request, origin, trusted=True, tls=tls, safe=True)

    def _is_safe(self) -> bool:
        return self.plan.safe or (not self.hop.keeps_body and self.hop.method in SAFE_METHODS)

    def shown_url(self) -> str:
        """The latest address, with references unresolved and credentials masked."""
        if self.hop.url is not self.plan.configured_url:
            return self.wire.redactor.conceal_url(self.hop.url)
        return self.plan.shown.text
