"""OAuth2 access tokens, fetched once however many calls wait for them."""

import re
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple

from http_tool_adapters.errors import DeadlineError, HttpToolError, NetworkError, SecretError
from http_tool_adapters.executor.effects import Deadline, Flow, Wait, shared_future
from http_tool_adapters.response.answer import Answer

_MAX_CLIENTS = 10_000
_MAX_MARGIN = 30.0
_TOKEN_TEXT = re.compile(r"[!-~]+")
_ERROR_CODES = (
    "invalid_request", "invalid_client", "invalid_grant", "unauthorized_client",
    "unsupported_grant_type", "invalid_scope", "access_denied",
)  # fmt: skip


class Client(NamedTuple):
    """Resolved credentials: users who differ in any of these never share a token."""

    token_url: str
    client_id: str
    client_secret: str
    scope: str
    certs: tuple[str, ...]


class Token(NamedTuple):
    text: str
    renew_at: float


class Tokens:
    def __init__(self) -> None:
        # A fetch that ends with no token for the others to use gives None or an error.
        self._fetches: OrderedDict[Client, Future[Token | HttpToolError | None]] = OrderedDict()
        self._lock = threading.Lock()

    def get(
        self,
        client: Client,
        fetch: Callable[[], Flow[Token]],
        deadline: Deadline,
        refused: Token | None,
    ) -> Flow[Token]:
        while True:
            future, is_mine = self._claim(client, refused)
            if is_mine:
                return (yield from self._fetch_for_all(fetch, future))
            outcome = future.result() if future.done() else (yield Wait(future, deadline))
            if isinstance(outcome, HttpToolError):
                raise type(outcome)(*outcome.args)
            if isinstance(outcome, Token):
                return outcome

    def _claim(
        self, client: Client, refused: Token | None
    ) -> tuple[Future[Token | HttpToolError | None], bool]:
        with self._lock:
            future = self._fetches.get(client)
            is_mine = future is None or (future.done() and not _is_usable(future.result(), refused))
            if future is None or is_mine:
                future = self._fetches[client] = shared_future()
            self._fetches.move_to_end(client)
            if len(self._fetches) > _MAX_CLIENTS:
                self._fetches.popitem(last=False)
            return future, is_mine

    @staticmethod
    def _fetch_for_all(
        fetch: Callable[[], Flow[Token]], future: Future[Token | HttpToolError | None]
    ) -> Flow[Token]:
        outcome: Token | HttpToolError | None = None
        try:
            outcome = token = yield from fetch()
        except HttpToolError as error:
            # A deadline, like a cancellation, is this call's own: the next waiter takes over.
            outcome = None if isinstance(error, DeadlineError) else type(error)(*error.args)
            raise
        finally:
            future.set_result(outcome)
        return token


def _is_usable(outcome: object, refused: Token | None) -> bool:
    return (
        isinstance(outcome, Token)
        and outcome is not refused
        and time.monotonic() < outcome.renew_at
    )


def read_token(answer: Answer, asked_at: float) -> Token:
    fields = answer.body if isinstance(answer.body, dict) else {}
    if answer.status >= 500 or answer.status == 429:
        raise NetworkError(f"the OAuth2 token service answered {answer.status}")
    text = fields.get("access_token")
    if not answer.ok or not isinstance(text, str) or not _TOKEN_TEXT.fullmatch(text):
        # Only the standard's own codes are repeated: a description may quote the secret.
        code = f", {fields['error']}" if fields.get("error") in _ERROR_CODES else ""
        raise SecretError(f"the OAuth2 token service gave no token (status {answer.status}{code})")
    try:
        lifetime = float(fields["expires_in"])
    except (KeyError, TypeError, ValueError, OverflowError):
        return Token(text, float("inf"))
    return Token(text, asked_at + lifetime - min(lifetime / 10, _MAX_MARGIN))
