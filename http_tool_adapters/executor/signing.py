"""The kinds of auth that need the network: OAuth2, and any httpx.Auth."""

import re
import time
from collections.abc import AsyncGenerator, Callable, Generator
from urllib.parse import quote_plus

import httpx

from http_tool_adapters.definition.model import Definition, Tls, TokenClient
from http_tool_adapters.definition.template import MASK, UnfitValueError, Values
from http_tool_adapters.errors import RECOVERABLE
from http_tool_adapters.executor.effects import Deadline, Flow
from http_tool_adapters.executor.tokens import Client, Token, read_token
from http_tool_adapters.executor.wire import Wire
from http_tool_adapters.request.headers import basic_token
from http_tool_adapters.request.hop import USER_AGENT
from http_tool_adapters.request.plan import explain
from http_tool_adapters.request.url import Origin, parse_address, render_url
from http_tool_adapters.response.answer import Reply, read_answer

_FRAMING_NAME = re.compile(r"host|user-agent|accept.*|content-.*|.*date|.*timestamp|.*version")


def access_token(
    wire: Wire,
    definition: Definition,
    oauth2: TokenClient,
    values: Values,
    home: Origin,
    refused: Token | None,
) -> Flow[Token]:
    try:
        url = parse_address(render_url(oauth2.url, values, {}), oauth2.url)
    except UnfitValueError as unfit:
        raise explain(unfit, definition) from None
    client_id, secret = oauth2.client_id.fill(values), oauth2.client_secret.fill(values)
    scope = oauth2.scope.fill(values)
    client = Client(str(url), client_id, secret, scope, definition.tls.certs)
    # RFC 6749, section 2.3.1: both are form-encoded before they are joined.
    login = basic_token(f"{quote_plus(client_id)}:{quote_plus(secret)}")
    wire.redactor.add_secrets([login])

    def fetch() -> Flow[Token]:
        form = {"grant_type": "client_credentials"} | ({"scope": scope} if scope else {})
        headers = {"Accept": "application/json", "User-Agent": USER_AGENT}
        if oauth2.secret_in_body:
            form |= {"client_id": client_id, "client_secret": secret}
        else:
            headers["Authorization"] = f"Basic {login}"
        origin, asked_at = Origin.of(url), time.monotonic()
        reply = yield from wire.send(
            httpx.Request("POST", url, headers=headers, data=form),
            origin,
            trusted=all(hole.kind != "context" for hole in oauth2.url.origin_holes),
            tls=side_tls(definition, origin, home),
            safe=True,
        )
        return read_token(read_answer(reply), asked_at)

    try:
        token = yield from wire.engine.tokens.get(client, fetch, wire.deadline, refused)
    except RECOVERABLE as error:
        raise type(error)(f"while getting an OAuth2 token: {error}") from None
    wire.redactor.add_secrets([token.text])
    return token


def side_tls(definition: Definition, origin: Origin, home: Origin) -> Tls:
    """A token service that the developer named may share the tool's CA, but nothing else."""
    return definition.tls if origin == home else Tls(trusted_certs=definition.tls.trusted_certs)


def with_custom_auth(
    wire: Wire,
    auth: httpx.Auth,
    request: httpx.Request,
    send: Callable[[httpx.Request], Flow[Reply]],
) -> Flow[Reply]:
    unsigned = {*request.headers.multi_items(), *request.url.params.multi_items()}
    configured, origin = request.headers.get("authorization"), Origin.of(request.url)
    steps = _AuthSteps(auth, request, wire.deadline)
    signed = yield steps
    while True:
        added = {*signed.headers.multi_items(), *signed.url.params.multi_items()} - unsigned
        # Whatever an auth class adds is a credential, but for the framing of a request of its own.
        wire.redactor.add_secrets(
            value for name, value in added if not _FRAMING_NAME.fullmatch(name)
        )
        wire.redactor.add_stand_ins(
            {}, {name: MASK for name, _ in added if name in signed.url.params}
        )
        if configured is not None and Origin.of(signed.url) == origin:
            signed.headers["authorization"] = configured
        signed.read()
        reply = yield from send(signed)
        headers = [
            (name, value)
            for name, value in reply.headers.raw
            if name.lower() != b"content-encoding"
        ]
        steps.response = httpx.Response(
            reply.status, headers=headers, content=reply.content, request=signed
        )
        signed = yield steps
        if signed is None:
            return reply


class _AuthSteps:
    """The effect that asks an httpx.Auth for its next request; None once it has no more."""

    def __init__(self, auth: httpx.Auth, request: httpx.Request, deadline: Deadline) -> None:
        self._deadline = deadline
        self._auth, self._request = auth, request
        self._steps: Generator[httpx.Request, httpx.Response, None]
        self._async_steps: AsyncGenerator[httpx.Request, httpx.Response]
        self.response: httpx.Response | None = None

    def run(self) -> httpx.Request | None:
        if self.response is None:
            self._steps = self._auth.sync_auth_flow(self._request)
            return next(self._steps)
        try:
            return self._steps.send(self.response)
        except StopIteration:
            return None

    async def arun(self) -> httpx.Request | None:
        return await self._deadline.bound(self._next)

    async def _next(self) -> httpx.Request | None:
        if self.response is None:
            self._async_steps = self._auth.async_auth_flow(self._request)
            return await anext(self._async_steps)
        try:
            return await self._async_steps.asend(self.response)
        except StopAsyncIteration:
            return None
