"""Asks an OAuth2 token service for a call's access token, by either grant."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import quote_plus

import httpx

from http_tool_adapters.data.placeholders import UnfitValueError
from http_tool_adapters.definition.model import Tls, TokenClient
from http_tool_adapters.effects import Deadline, Flow, adrive, drive
from http_tool_adapters.errors import RECOVERABLE, NetworkError, SecretError
from http_tool_adapters.executor.auth.background import Background, LoopEndedError
from http_tool_adapters.executor.auth.grants import MIN_REFRESH_TIMEOUT
from http_tool_adapters.executor.auth.tokens import Client, Token, read_token
from http_tool_adapters.executor.retries import Sender
from http_tool_adapters.request.headers import basic_token
from http_tool_adapters.request.hop import USER_AGENT
from http_tool_adapters.request.plan import Plan, explain_unfit_value
from http_tool_adapters.request.url import Origin, parse_address, render_url
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.decoding import decode_response


def obtain_token(
    sender: Sender, plan: Plan, oauth2: TokenClient, refused: Token | None
) -> Flow[Token]:
    service = _TokenService.of(plan, oauth2)
    engine, client, deadline = sender.engine, service.client, sender.deadline
    if client.client_secret:
        sender.redactor.add_secrets([service.login])
    try:
        if oauth2.refresh_token is None:
            fetch = partial(service.fetch_token, sender)
            token = yield from engine.tokens.get(client, fetch, deadline, refused)
        else:
            given = oauth2.refresh_token.fill(plan.values)
            refresh = partial(service.refresh, sender)
            token, newest = yield from engine.grants.get(client, given, refresh, deadline, refused)
            sender.redactor.add_secrets([given, token.exchanged_for, newest])
    except RECOVERABLE as error:
        raise type(error)(f"while getting an OAuth2 token: {error}") from None
    sender.redactor.add_secrets([token.text])
    return token


def choose_token_tls(plan: Plan, origin: Origin) -> Tls:
    """Gives the TLS settings for a token service. At another origin, it shares only the CA."""
    tls = plan.definition.tls
    return tls if origin == plan.origin else Tls(trusted_certs=tls.trusted_certs)


class _TokenService(NamedTuple):
    """A token service and its client, with one call's references filled in."""

    plan: Plan
    oauth2: TokenClient
    url: httpx.URL
    client: Client

    @classmethod
    def of(cls, plan: Plan, oauth2: TokenClient) -> "_TokenService":
        values = plan.values
        try:
            url = parse_address(render_url(oauth2.url, values, {}), oauth2.url)
        except UnfitValueError as unfit:
            raise explain_unfit_value(unfit, plan.definition) from None
        client = Client(
            str(url),
            oauth2.client_id.fill(values),
            oauth2.client_secret.fill(values) if oauth2.client_secret else None,
            oauth2.scope.fill(values),
            tuple((name, value.fill(values)) for name, value in oauth2.params),
            plan.definition.tls.certs,
        )
        return cls(plan, oauth2, url, client)

    @property
    def login(self) -> str:
        # RFC 6749, section 2.3.1: both are form-encoded before they are joined.
        parts = self.client.client_id, self.client.client_secret or ""
        return basic_token(":".join(map(quote_plus, parts)))

    def fetch_token(self, sender: Sender) -> Flow[Token]:
        asked_at = time.monotonic()
        answer = yield from self._post(sender, {"grant_type": "client_credentials"}, safe=True)
        return read_token(answer, asked_at)

    def refresh(
        self, sender: Sender, background: Background, sent: str, rotate: Callable[[str], None]
    ) -> Token:
        """Exchanges a refresh token. It outlasts its call, or the next token would be lost."""
        deadline = Deadline(max(sender.deadline.seconds, MIN_REFRESH_TIMEOUT))
        sender = sender._replace(deadline=deadline, redactor=sender.redactor.copy())
        sender.redactor.add_secrets([sent])
        grant = {"grant_type": "refresh_token", "refresh_token": sent}
        flow = self._post(sender, grant, safe=False)
        network = sender.engine.network
        if background.loop and network.async_transport and not network.transport:
            try:
                answer = background.on_loop(partial(adrive, flow), deadline)
            except LoopEndedError:
                raise NetworkError("the event loop of async_transport has ended") from None
        else:
            answer = drive(flow)
        fields = answer.body if answer.ok and isinstance(answer.body, dict) else {}
        successor = fields.get("refresh_token")
        if successor and isinstance(successor, str) and successor != sent:
            rotate(successor)
        if self.oauth2.on_refresh and (successor or fields.get("access_token")):
            # With the token that stays in use, so that storing the response never loses it.
            response = fields | {"refresh_token": successor or sent}
            _store(background, partial(self.oauth2.on_refresh, response, sender.context), deadline)
        return read_token(answer, deadline.started)._replace(exchanged_for=sent)

    def _post(self, sender: Sender, grant: dict[str, str], safe: bool) -> Flow[Answer]:
        client, origin = self.client, Origin.of(self.url)
        form: dict[str, Any] = grant | ({"scope": client.scope} if client.scope else {})
        for name, value in client.params:
            form.setdefault(name, []).append(value)
        headers = {"Accept": "application/json", "User-Agent": USER_AGENT}
        if client.client_secret is None:
            form["client_id"] = client.client_id
        elif self.oauth2.secret_in_body:
            form |= {"client_id": client.client_id, "client_secret": client.client_secret}
        else:
            headers["Authorization"] = f"Basic {self.login}"
        response = yield from sender.send(
            httpx.Request("POST", self.url, headers=headers, data=form),
            origin,
            trusted=all(part.kind != "context" for part in self.oauth2.url.origin_placeholders),
            tls=choose_token_tls(self.plan, origin),
            safe=safe,
        )
        return decode_response(response)


def _store(background: Background, on_refresh: Callable[[], Any], deadline: Deadline) -> None:
    try:
        return background.invoke(on_refresh, Deadline(deadline.seconds))
    except BaseException as error:
        cause = type(error).__name__
    # Only the name is kept, as for a vault: the text may hold the token.
    raise SecretError(f"on_refresh failed ({cause}); the next call refreshes and runs it again")
