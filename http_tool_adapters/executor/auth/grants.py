"""OAuth2 refresh tokens, which a service may replace at each use and refuse from then on.

Invariants:
- A grant has at most one refresh under way, and that sends its newest refresh token.
- A token and its successors lead to the same grant, whichever of them a reference gives.
- A grant is never dropped while it may hold the only copy of a token.
"""

import hashlib
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from http_tool_adapters.effects import Deadline, Flow, Wait, shared_future
from http_tool_adapters.errors import DeadlineError, HttpToolError
from http_tool_adapters.executor.auth.background import Background, CallersLoop
from http_tool_adapters.executor.auth.tokens import Client, Token

MIN_REFRESH_TIMEOUT = 30
_MAX_SPARE_GRANTS = 10_000
_MAX_KEPT = 32  # of a grant's access tokens, and of its refresh tokens besides the first
# Sends a refresh token, reports its successor at once, and gives the access token.
Refresh = Callable[[Background, str, Callable[[str], None]], Token]


class _UnderWay(NamedTuple):
    """A refresh that calls wait for."""

    client: Client
    outcome: Future[Token | Exception]


@dataclass(slots=True, repr=False, eq=False)
class _Grant:
    """One user's consent to one client. Tools that differ in scope share it."""

    first_key: bytes
    newest: str
    later_keys: OrderedDict[bytes, None] = field(default_factory=OrderedDict)
    access: dict[Client, Token] = field(default_factory=dict)
    under_way: _UnderWay | None = None
    is_only_copy: bool = False  # no reference has given `newest` yet


class Grants:
    """An executor's refresh tokens, and the access tokens that they were exchanged for."""

    def __init__(self) -> None:
        self._by_key: dict[bytes, _Grant] = {}
        self._spare: OrderedDict[_Grant, None] = OrderedDict()  # those that may be dropped
        self._lock = threading.Lock()

    def get(
        self,
        client: Client,
        given: str,
        refresh: Refresh,
        deadline: Deadline,
        refused: Token | None,
    ) -> Flow[tuple[Token, str]]:
        """Gives an access token and the newest refresh token, and refreshes if need be."""
        background = Background((yield CallersLoop()))
        while True:
            deadline.left()
            with self._lock:
                grant = self._find(client, given)
                token = grant.access.get(client)
                if token and token is not refused and time.monotonic() < token.renew_at:
                    if not grant.under_way:
                        self._note_use(grant)
                        return token, grant.newest
                else:
                    grant.access.pop(client, None)
                under_way = grant.under_way or self._start(grant, client, refresh, background)
            outcome = yield Wait(under_way.outcome, deadline)
            if under_way.client != client:
                continue
            if isinstance(outcome, Token):
                return outcome, grant.newest
            raise type(outcome)(*outcome.args) if isinstance(outcome, HttpToolError) else outcome

    def finish_refreshes(self) -> Flow[None]:
        """Waits for the refreshes under way, before the transport that carries them is closed."""
        deadline = Deadline(MIN_REFRESH_TIMEOUT)
        with self._lock:
            under_way = [grant.under_way for grant in self._by_key.values() if grant.under_way]
        with suppress(DeadlineError):
            for refresh in under_way:
                yield Wait(refresh.outcome, deadline)

    def after_fork(self) -> None:
        """Forgets the parent's refreshes and its lock, whose threads do not exist in a child."""
        self._lock = threading.Lock()
        for grant in self._by_key.values():
            grant.under_way = None

    def _find(self, client: Client, given: str) -> _Grant:
        key = _hash_token(client, given)
        grant = self._by_key.get(key) or self._by_key.setdefault(key, _Grant(key, given))
        if key in grant.later_keys:
            grant.later_keys.move_to_end(key)
        if given == grant.newest:
            grant.is_only_copy = False
        return grant

    def _start(
        self, grant: _Grant, client: Client, refresh: Refresh, background: Background
    ) -> _UnderWay:
        under_way = _UnderWay(client, shared_future())

        def work() -> None:
            outcome: Token | Exception
            try:
                outcome = refresh(
                    background, grant.newest, lambda new: self._rotate(grant, client, new)
                )
            except Exception as error:
                outcome = error
            with self._lock:
                if isinstance(outcome, Token):
                    grant.access[client] = outcome
                    if len(grant.access) > _MAX_KEPT:
                        del grant.access[next(iter(grant.access))]
                grant.under_way = None
                self._note_use(grant)
            under_way.outcome.set_result(outcome)

        background.start(work)
        grant.under_way = under_way
        self._spare.pop(grant, None)
        return under_way

    def _rotate(self, grant: _Grant, client: Client, successor: str) -> None:
        key = _hash_token(client, successor)
        with self._lock:
            grant.newest, grant.is_only_copy = successor, True
            self._by_key[key], grant.later_keys[key] = grant, None
            if len(grant.later_keys) > _MAX_KEPT:
                self._by_key.pop(grant.later_keys.popitem(last=False)[0], None)

    def _note_use(self, grant: _Grant) -> None:
        """Notes the grant's use, and drops the least used of those that a reference can restore."""
        if grant.is_only_copy:
            return
        self._spare[grant] = None
        self._spare.move_to_end(grant)
        if len(self._spare) > _MAX_SPARE_GRANTS:
            dropped, _ = self._spare.popitem(last=False)
            for key in (dropped.first_key, *dropped.later_keys):
                self._by_key.pop(key, None)


def _hash_token(client: Client, refresh_token: str) -> bytes:
    return hashlib.sha256(
        ascii((client.token_url, client.client_id, refresh_token)).encode()
    ).digest()
