import asyncio
import base64
import itertools
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from http_tool_adapters import DeadlineError, HttpExecutor, NetworkError, OAuth2, SecretError
from tests.support.servers import Response, eventually, redirect, silence


@pytest.fixture
def issuer(serve):
    issuer, numbers = serve(), itertools.count(1)
    issuer.respond = lambda _: Response({"access_token": f"t{next(numbers)}", "expires_in": 3600})
    return issuer


@pytest.fixture
def tool(make, issuer):
    return make(auth=OAuth2(issuer.url, "id", "s&cret", ["read", "write"]), executor=HttpExecutor())


def tokens(server):
    return [request.headers["authorization"].removeprefix("Bearer ") for request in server.received]


def test_the_token_request_and_its_reuse(call, tool, issuer, server):
    call(tool), call(tool)
    assert issuer.last.form == [("grant_type", "client_credentials"), ("scope", "read write")]
    assert (
        issuer.last.headers["authorization"] == "Basic " + base64.b64encode(b"id:s%26cret").decode()
    )
    assert tokens(server) == ["t1", "t1"]


@pytest.mark.parametrize("kind", ["DPoP", "dpop", "mac", "PoP", "N_A"])
def test_a_token_of_another_type_is_not_sent_as_bearer(call, tool, issuer, server, kind):
    issuer.answer({"access_token": "t", "token_type": kind})
    with pytest.raises(SecretError, match=f"of type {kind}"):
        call(tool)
    assert server.received == []


@pytest.mark.parametrize("kind", ["bearer", "BearerToken", "bot", "", None])
def test_other_names_for_a_bearer_token(tool, issuer, server, kind):
    issuer.answer({"access_token": "t", "token_type": kind})
    tool.call()
    assert tokens(server) == ["t"]


def test_the_secret_in_the_body(tool, issuer):
    tool.replace(auth=OAuth2(issuer.url, "id", "s", client_auth="body")).call()
    assert dict(issuer.last.form) == {
        "grant_type": "client_credentials",
        "client_id": "id",
        "client_secret": "s",
    }
    assert "authorization" not in issuer.last.headers


async def test_one_fetch_for_many_threads_and_tasks(tool, issuer, server):
    issue = issuer.respond
    issuer.respond = lambda request: time.sleep(0.1) or issue(request)
    with ThreadPoolExecutor(10) as pool:
        in_threads = [asyncio.wrap_future(pool.submit(tool.call)) for _ in range(10)]
        await asyncio.gather(*in_threads, *(tool.acall() for _ in range(40)))
    assert (len(issuer.received), tokens(server)) == (1, ["t1"] * 50)


async def test_a_waiter_takes_over_from_a_cancelled_fetch(tool, issuer):
    issuer.answer_in_turn(silence, Response({"access_token": "t"}))
    first, second = asyncio.create_task(tool.acall()), asyncio.create_task(tool.acall())
    assert await asyncio.to_thread(eventually, lambda: issuer.received)
    first.cancel()
    assert (await second).ok


async def test_a_sync_call_in_the_loop_does_not_wait_for_the_loops_own_fetch(tool, issuer):
    fetching = asyncio.create_task(tool.acall())
    await asyncio.sleep(0)
    assert tool.replace(timeout=2).call().ok
    assert (await fetching).ok


def test_it_is_renewed_before_it_expires(call, tool, server, monkeypatch):
    call(tool)
    now = time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: now() + 3590)
    call(tool)
    assert tokens(server) == ["t1", "t2"]


def test_it_is_renewed_once_on_a_401(call, tool, server):
    server.answer("no", 401)
    assert (call(tool).status, tokens(server)) == (401, ["t1", "t2"])


def test_users_never_share_a_token(tool, issuer, server):
    tool = tool.replace(auth=OAuth2(issuer.url, "id", "${context:secret}"))
    for secret in "aba":
        tool.call(context={"secret": secret})
    assert tokens(server) == ["t1", "t2", "t1"]


@pytest.mark.parametrize(
    ("response", "error", "text"),
    [
        (
            Response({"error": "invalid_client", "error_description": "s&cret"}, 401),
            SecretError,
            "401, invalid_client",
        ),
        (Response({"token": "t"}), SecretError, "gave no token"),
        (redirect("/elsewhere", 307), SecretError, "307"),
        (Response(status=503), NetworkError, "503"),
    ],
)
def test_a_refusal_is_not_remembered(call, tool, issuer, server, response, error, text):
    issuer.answer_in_turn(response, Response({"access_token": "t"}))
    with pytest.raises(error, match=text) as caught:
        call(tool)
    assert "s&cret" not in str(caught.value)
    assert (call(tool).ok, tokens(server)) == (True, ["t"])


def test_an_unreachable_token_service_is_named(tool, dead_url):
    with pytest.raises(NetworkError, match="while getting an OAuth2 token"):
        tool.replace(auth=OAuth2(dead_url, "id", "secret")).call()


async def test_once_a_call_has_waited_in_vain_later_ones_fetch_afresh(call, tool, issuer):
    issuer.answer_in_turn(silence, Response({"access_token": "t"}))
    patient = asyncio.create_task(tool.replace(timeout=60).acall())
    assert await asyncio.to_thread(eventually, lambda: issuer.received)
    with pytest.raises(DeadlineError, match=r"OAuth2 token.* 0\.1 seconds"):
        await asyncio.to_thread(call, tool.replace(timeout=0.1))
    assert (await asyncio.to_thread(call, tool.replace(timeout=5))).ok
    patient.cancel()
    await asyncio.wait([patient])


def test_a_fetch_in_a_stopped_loop_is_awaited_only_until_its_timeout(call, tool, issuer):
    issuer.answer_in_turn(silence, Response({"access_token": "t"}))
    loop = asyncio.new_event_loop()
    stuck = loop.create_task(tool.replace(timeout=1).acall())
    assert loop.run_until_complete(asyncio.to_thread(eventually, lambda: issuer.received))
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(call, tool.replace(timeout=10)).result().ok
    with pytest.raises(DeadlineError):
        loop.run_until_complete(stuck)
    loop.close()


def test_an_assertion_among_the_params_is_not_saved(make, server):
    params = {"audience": "shop", "client_assertion": "signed-0123456789"}
    auth = OAuth2(token_url=server.url, client_id="c", client_secret="s", params=params)
    with pytest.warns(UserWarning, match="T_CLIENT_ASSERTION"):
        saved = make(auth=auth).to_dict()["auth"]["params"]
    assert saved == {"audience": "shop", "client_assertion": "${env:T_CLIENT_ASSERTION}"}
