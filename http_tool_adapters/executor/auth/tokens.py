"""OAuth2 access tokens, fetched once however many calls wait for them."""

import re
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, NamedTuple

from http_tool_adapters.effects import Deadline, Flow, Wait, shared_future
from http_tool_adapters.errors import DeadlineError, HttpToolError, NetworkError, SecretError
from http_tool_adapters.response.answer import Answer

_MAX_CLIENTS = 10_000
_MAX_MARGIN = 30.0
_TOKEN_TEXT = re.compile(r"[!-~]+")
# The standard types that need a proof of possession, or give no access. Services make up other
# names for bearer tokens, such as Apigee's "BearerToken" and Slack's "bot".
_NOT_BEARER = frozenset({"dpop", "pop", "mac", "n_a"})
_ERROR_CODES = (
    "invalid_request", "invalid_client", "invalid_grant", "unauthorized_client",
    "unsupported_grant_type", "invalid_scope", "access_denied",
)  # fmt: skip


class Client(NamedTuple):
    """Resolved credentials: users who differ in any of these never share a token."""

    token_url: str
    client_id: str
    client_secret: str | None
    scope: str
    params: tuple[tuple[str, str], ...]
    certs: tuple[str, ...]


class Token(NamedTuple):
    """An access token, and the monotonic time from which it is no longer used."""

    text: str
    renew_at: float
    exchanged_for: str = ""  # the refresh token, if one was sent


@dataclass(slots=True)
class _Fetch:
    """One request for a token, which other calls may wait for."""

    # None if it was cancelled or ran out of time, which need not befall those who wait.
    outcome: Future[Token | HttpToolError | None]
    thread: int
    # Its own call may never report: a transport can block, and an event loop can be stopped.
    deadline: Deadline
    is_given_up: bool = False


class _WaitFor(NamedTuple):
    """The effect that waits for another call's fetch."""

    fetch: _Fetch
    deadline: Deadline

    def run(self) -> Any:
        if self.fetch.thread == threading.get_ident() and not self.fetch.outcome.done():
            return None  # the fetch is a task of the event loop that this sync call holds up
        return Wait(self.fetch.outcome, self.deadline).run()

    async def arun(self) -> Any:
        return await Wait(self.fetch.outcome, self.deadline).arun()


class Tokens:
    """An executor's latest fetch for each client."""

    def __init__(self) -> None:
        self._fetches: OrderedDict[Client, _Fetch] = OrderedDict()
        self._lock = threading.Lock()

    def get(
        self,
        client: Client,
        request: Callable[[], Flow[Token]],
        deadline: Deadline,
        refused: Token | None,
    ) -> Flow[Token]:
        given_up = None
        while True:
            fetch, is_mine = self._claim(client, refused, given_up, deadline)
            if is_mine:
                return (yield from _fetch_for_all(request, fetch))
            outcome = yield from _await_outcome(fetch, deadline)
            if isinstance(outcome, HttpToolError):
                raise type(outcome)(*outcome.args)
            if isinstance(outcome, Token):
                return outcome
            given_up = fetch

    def _claim(
        self, client: Client, refused: Token | None, given_up: _Fetch | None, deadline: Deadline
    ) -> tuple[_Fetch, bool]:
        """Gives the fetch to rely on, and whether this call must make it."""
        with self._lock:
            fetch = self._fetches.get(client)
            is_mine = fetch is None or fetch is given_up or _is_spent(fetch, refused)
            if fetch is None or is_mine:
                fetch = _Fetch(shared_future(), threading.get_ident(), deadline)
                self._fetches[client] = fetch
            self._fetches.move_to_end(client)
            if len(self._fetches) > _MAX_CLIENTS:
                self._fetches.popitem(last=False)
            return fetch, is_mine


def _await_outcome(fetch: _Fetch, deadline: Deadline) -> Flow[Token | HttpToolError | None]:
    """Waits until the fetch ends, or its timeout or this call's passes."""
    if not fetch.outcome.done():
        try:
            sooner = min(deadline, fetch.deadline, key=lambda d: d.started + d.seconds)
            yield _WaitFor(fetch, sooner)
        except DeadlineError:
            fetch.is_given_up = True
    deadline.left()
    return fetch.outcome.result() if fetch.outcome.done() else None


def _fetch_for_all(request: Callable[[], Flow[Token]], fetch: _Fetch) -> Flow[Token]:
    outcome: Token | HttpToolError | None = None
    try:
        outcome = token = yield from request()
    except HttpToolError as error:
        outcome = None if isinstance(error, DeadlineError) else type(error)(*error.args)
        raise
    finally:
        fetch.outcome.set_result(outcome)
    return token


def _is_spent(fetch: _Fetch, refused: Token | None) -> bool:
    if not fetch.outcome.done():
        return fetch.is_given_up
    token = fetch.outcome.result()
    return not isinstance(token, Token) or token is refused or time.monotonic() >= token.renew_at


def read_token(answer: Answer, asked_at: float) -> Token:
    fields = answer.body if isinstance(answer.body, dict) else {}
    if answer.status >= 500 or answer.status == 429:
        raise NetworkError(f"the OAuth2 token service answered {answer.status}")
    text = fields.get("access_token")
    if not answer.ok or not isinstance(text, str) or not _TOKEN_TEXT.fullmatch(text):
        # Only the standard's own codes are repeated: a description may quote the secret.
        code = f", {fields['error']}" if fields.get("error") in _ERROR_CODES else ""
        raise SecretError(f"the OAuth2 token service gave no token (status {answer.status}{code})")
    if (kind := str(fields.get("token_type")).strip()).lower() in _NOT_BEARER:
        raise SecretError(
            f"the OAuth2 token service gave a token of type {kind}, and only Bearer tokens can be "
            "sent; set the client up for those, or give an httpx.Auth that sends this type"
        )
    try:
        lifetime = float(fields["expires_in"])
    except (KeyError, TypeError, ValueError, OverflowError):
        return Token(text, float("inf"))
    return Token(text, asked_at + lifetime - min(lifetime / 10, _MAX_MARGIN))
