"""Sends a request with its auth. OAuth2 and an httpx.Auth may need further requests."""

import re
from collections.abc import AsyncGenerator, Generator

import httpx

from http_tool_adapters.data.placeholders import MASK
from http_tool_adapters.definition.model import Definition, TokenClient
from http_tool_adapters.effects import Deadline, Flow
from http_tool_adapters.executor.auth.oauth2 import choose_token_tls, obtain_token
from http_tool_adapters.executor.retries import Sender
from http_tool_adapters.request.hop import Hop, build_request
from http_tool_adapters.request.url import Origin
from http_tool_adapters.response.answer import Response

_FRAMING_NAME = re.compile(r"host|user-agent|accept.*|content-.*|.*date|.*timestamp|.*version")


def send_with_auth(sender: Sender, hop: Hop) -> Flow[Response]:
    """Sends a request to the configured origin."""
    auth = hop.plan.definition.auth
    if auth.custom:
        return _send_with_custom_auth(sender, hop, auth.custom)
    if auth.oauth2 and "authorization" not in hop.plan.headers:
        return _send_with_token(sender, hop, auth.oauth2)
    return _send(sender, hop, build_request(hop))


def _send(sender: Sender, hop: Hop, request: httpx.Request) -> Flow[Response]:
    definition = hop.plan.definition
    trusted = definition.trusts_own_origin
    return sender.send(request, hop.origin, trusted=trusted, tls=definition.tls, safe=hop.is_safe)


def _send_with_token(sender: Sender, hop: Hop, oauth2: TokenClient) -> Flow[Response]:
    token = None
    for _ in range(2):  # a 401 means that the token was revoked early: renew it once
        token = yield from obtain_token(sender, hop.plan, oauth2, token)
        response = yield from _send(sender, hop, build_request(hop, token.text))
        if response.status != 401:
            break
    return response


def _send_with_custom_auth(sender: Sender, hop: Hop, auth: httpx.Auth) -> Flow[Response]:
    request = build_request(hop)
    unsigned = {*request.headers.multi_items(), *request.url.params.multi_items()}
    configured = request.headers.get("authorization")
    steps = _AuthSteps(auth, request, sender.deadline)
    signed = yield steps
    while True:
        added = {*signed.headers.multi_items(), *signed.url.params.multi_items()} - unsigned
        # Whatever an auth class adds is a credential, but for the framing of a request of its own.
        sender.redactor.add_secrets(
            value for name, value in added if not _FRAMING_NAME.fullmatch(name)
        )
        sender.redactor.add_stand_ins(
            {}, {name: MASK for name, _ in added if name in signed.url.params}
        )
        signed.read()
        if (origin := Origin.of(signed.url)) == hop.origin:
            if configured is not None:
                signed.headers["authorization"] = configured
            response = yield from _send(sender, hop, signed)
        else:  # an auth class is the developer's code, and may call its own token service
            tls = choose_token_tls(hop.plan, origin)
            response = yield from sender.send(signed, origin, trusted=True, tls=tls, safe=True)
        headers = [
            (name, value)
            for name, value in response.headers.raw
            if name.lower() != b"content-encoding"
        ]
        steps.response = httpx.Response(
            response.status, headers=headers, content=response.content, request=signed
        )
        signed = yield steps
        if signed is None:
            return response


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


def note_missing_credentials(definition: Definition, status: int) -> list[str]:
    """Gives the note for a 401 to an imported tool that was never given credentials."""
    wanted = definition.options.get("security")
    if status != 401 or not wanted or definition.credential_keys or "auth" in definition.options:
        return []
    return [
        f"this tool was given no credentials, and the API asks for {', or '.join(wanted)}; "
        "no argument can supply them, so tell the user"
    ]
