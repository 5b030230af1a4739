"""The refresh token grant, against a server that locks out a user whose token is used twice."""

import asyncio
import pickle
import threading

import httpx
import pytest
from langgraph.prebuilt import ToolNode

from http_tool_adapters import (
    DeadlineError,
    DefinitionError,
    HttpExecutor,
    HttpTool,
    HttpToolkit,
    NetworkError,
    OAuth2,
    SecretError,
)
from http_tool_adapters.executor.auth import grants
from tests.support.issuer import SECRET, Issuer
from tests.support.pauses import calling, invoke, node_graph
from tests.support.servers import Response, eventually, reset
from tests.support.ways import run


@pytest.fixture
def issuer(other, server):
    return Issuer(other, server)


@pytest.fixture
def executor():
    return HttpExecutor()


@pytest.fixture
def whoami(make, issuer, executor):
    def whoami(on_refresh=None, scopes=(), **options):
        auth = OAuth2(
            issuer.url, "app", SECRET, scopes, refresh_token="${context:rt}", on_refresh=on_refresh
        )
        return make(**{"auth": auth, "executor": executor} | options)

    return whoami


@pytest.fixture
def ann(issuer):
    return {"rt": issuer.log_in("ann")}


def store(response, context):
    context["rt"] = response["refresh_token"]


async def store_async(response, context):
    await asyncio.sleep(0)
    store(response, context)


def is_stored(issuer, context):
    return not issuer.refresh_tokens[context["rt"]].is_spent


def can_refresh(issuer, tool, context):
    issuer.access_tokens.clear()
    return tool.call(context=context).ok and not issuer.locked_out


async def test_300_users_keep_their_own_tokens(whoami, issuer):
    """Every other user stores successors; the references of the rest keep the first token."""

    async def call_twice(n):
        in_thread = asyncio.to_thread(tool.call, None, users[n])
        results = await asyncio.gather(in_thread, tool.acall(None, users[n]))
        assert [result.body for result in results] == [{"user": f"u{n}"}] * 2

    tool = whoami(lambda response, context: context["n"] % 2 and store(response, context))
    users = [{"rt": issuer.log_in(f"u{n}"), "n": n} for n in range(300)]
    for first in range(0, 300, 10):
        await asyncio.gather(*map(call_twice, range(first, first + 10)))
    assert len(issuer.server.received) == 300
    issuer.access_tokens.clear()
    await asyncio.gather(*map(call_twice, range(0, 300, 15)))
    assert (len(issuer.server.received), issuer.locked_out) == (320, set())


def test_through_the_frameworks(ask, whoami, issuer, ann):
    assert ask(whoami(store), context=ann)["body"] == {"user": "ann"}
    assert is_stored(issuer, ann)


def test_any_token_of_a_user_leads_to_the_newest(whoami, issuer, ann):
    tool, snapshots = whoami(store), []
    for _ in range(3):
        snapshots.append(dict(ann))
        assert can_refresh(issuer, tool, ann)
    assert all(can_refresh(issuer, tool, stale) for stale in snapshots)


async def test_tools_with_other_scopes_take_turns_with_one_token(whoami, issuer, ann):
    tools = [whoami(scopes=scope) for scope in ("read", "write")] * 3
    assert all(result.ok for result in await asyncio.gather(*(t.acall(None, ann) for t in tools)))
    assert sorted(dict(sent.form)["scope"] for sent in issuer.server.received) == ["read", "write"]


@pytest.mark.parametrize("on_refresh", [store, store_async])
async def test_a_refresh_outlives_a_cancelled_call(whoami, issuer, ann, on_refresh):
    tool = whoami(on_refresh)
    issuer.may_answer.clear()
    first, second = (asyncio.create_task(tool.acall(None, ann)) for _ in range(2))
    await asyncio.to_thread(issuer.has_rotated.wait, 5)
    first.cancel()
    await asyncio.wait([first])
    issuer.may_answer.set()
    assert (await second).ok
    assert (is_stored(issuer, ann), len(issuer.server.received)) == (True, 1)


@pytest.mark.parametrize("on_refresh", [store, store_async])
def test_a_refresh_outlives_its_event_loop(whoami, issuer, ann, on_refresh):
    async def leave_in_mid_refresh():
        task = asyncio.create_task(tool.acall(None, ann))
        await asyncio.to_thread(issuer.has_rotated.wait, 5)
        return task

    tool = whoami(on_refresh)
    issuer.may_answer.clear()
    assert run(leave_in_mid_refresh()).cancelled()
    issuer.may_answer.set()
    assert eventually(lambda: is_stored(issuer, ann))
    assert can_refresh(issuer, tool, ann)


def test_an_async_hook_runs_in_the_callers_loop_and_again_if_that_ends(whoami, issuer, ann):
    loops, has_begun = [], threading.Event()

    async def slow_store(response, context):
        loops.append(asyncio.get_running_loop())
        has_begun.set()
        await asyncio.sleep(10 if len(loops) == 1 else 0)
        store(response, context)

    async def leave_in_mid_store():
        task = asyncio.create_task(whoami(slow_store).acall(None, ann))
        await asyncio.to_thread(has_begun.wait, 5)
        return task.get_loop()

    assert run(leave_in_mid_store()) is loops[0]
    assert eventually(lambda: is_stored(issuer, ann))


def test_a_refresh_outlives_a_timeout_and_a_closed_executor(whoami, issuer, ann, executor):
    issuer.may_answer.clear()
    with pytest.raises(DeadlineError, match="OAuth2 token"):
        whoami(timeout=0.05).call(context=ann)
    executor.close()
    issuer.may_answer.set()
    assert whoami().call(context=ann).ok
    executor.close()
    assert can_refresh(issuer, whoami(), ann)


async def test_a_custom_transport_carries_the_refresh_and_is_closed_after_it(whoami, issuer, ann):
    class Recording(httpx.AsyncHTTPTransport):
        async def handle_async_request(self, request):
            paths.append(request.url.path)
            return await super().handle_async_request(request)

    paths = []
    issuer.may_answer.clear()
    async with HttpExecutor(async_transport=Recording()) as executor:
        task = asyncio.create_task(whoami(store, executor=executor).acall(None, ann))
        await asyncio.to_thread(issuer.has_rotated.wait, 5)
        task.cancel()
        asyncio.get_running_loop().call_later(0.02, issuer.may_answer.set)
    assert (paths, is_stored(issuer, ann)) == (["/token"], True)


def test_other_users_never_evict_the_only_copy_of_a_token(whoami, issuer, ann, monkeypatch):
    monkeypatch.setattr(grants, "_MAX_SPARE_GRANTS", 1)
    whoami().call(context=ann)
    others = [{"rt": issuer.log_in(name)} for name in "abc"]
    for user in [*others, *others]:
        whoami(store).call(context=user)
    assert len(issuer.server.received) == 4
    assert whoami(store).call(context=others[0]).ok
    assert len(issuer.server.received) == 5  # dropped, since its reference had the newest token
    assert can_refresh(issuer, whoami(), ann)


def test_a_failing_hook_is_an_error_and_is_tried_again(call, whoami, issuer, ann):
    def broken(response, context):
        raise OSError(response["refresh_token"])

    with pytest.raises(SecretError, match=r"on_refresh failed \(OSError\)") as caught:
        call(whoami(broken), context=ann)
    assert caught.value.__context__ is None
    assert call(whoami(store), context=ann).ok
    assert is_stored(issuer, ann)


def test_a_refresh_that_may_have_arrived_is_not_retried(whoami, issuer, ann):
    issuer.server.answer_in_turn(reset)
    with pytest.raises(NetworkError, match="OAuth2 token"):
        whoami(retries=3).call(context=ann)
    assert len(issuer.server.received) == 1


def test_a_refused_token_is_the_developers_error(call, whoami):
    with pytest.raises(SecretError, match="invalid_grant"):
        call(whoami(), context={"rt": "revoked"})


def test_a_token_that_is_not_rotated_stays_in_use(whoami, issuer, server):
    issuer.server.answer({"access_token": "a", "expires_in": 0})
    server.answer("fine")
    user = {"rt": "lasting"}
    whoami(store).call(context=user), whoami(store).call(context=user)
    assert [dict(sent.form)["refresh_token"] for sent in issuer.server.received] == ["lasting"] * 2


def test_successors_are_masked(call, whoami, issuer, server, ann):
    server.respond = lambda _: Response([*issuer.refresh_tokens, *issuer.access_tokens])
    for _ in range(2):
        assert call(whoami(), context=ann).body == ["***"] * 3


@pytest.mark.parametrize("is_async", [False, True])
def test_the_hook_gets_langgraphs_context(make, issuer, ann, executor, is_async):
    auth = OAuth2(issuer.url, "public", refresh_token=ann["rt"], on_refresh=store)
    graph = node_graph(ToolNode([make(auth=auth, executor=executor).to_langchain()]), None)
    invoke(graph, calling([("t", {})]), is_async, context=ann)
    assert is_stored(issuer, ann)
    assert "authorization" not in issuer.server.last.headers


def test_params_are_sent_and_keep_tokens_apart(make, other, executor):
    other.answer({"access_token": "a"})
    params = {"audience": "${context:api}", "resource": ["x&y", "z"]}
    tool = make(auth=OAuth2(other.url, "id", "secret", params=params), executor=executor)
    for api in "aba":
        tool.call(context={"api": api})
    assert [sent.form[1:] for sent in other.received] == [
        [("audience", api), ("resource", "x&y"), ("resource", "z")] for api in "ab"
    ]


def test_a_saved_file_holds_no_token_and_works(make, issuer, ann, tmp_path, monkeypatch):
    params = {"audience": "api", "api_key": "a-literal-key"}
    tool = make(auth=OAuth2(issuer.url, "public", params=params, refresh_token=ann["rt"]))
    with pytest.warns(UserWarning, match="T_REFRESH_TOKEN"):
        HttpToolkit([tool]).save(tmp_path / "t.yaml")
    shown = (tmp_path / "t.yaml").read_text() + tool._repr_html_()
    assert ann["rt"] not in shown
    assert "a-literal-key" not in shown
    for name, value in {"CLIENT_ID": "public", "API_KEY": "k", "REFRESH_TOKEN": ann["rt"]}.items():
        monkeypatch.setenv(f"T_{name}", value)
    [loaded] = HttpToolkit.from_file(tmp_path / "t.yaml", executor=HttpExecutor())
    assert loaded.call().body == {"user": "ann"}


def test_client_credentials_are_saved_without_the_other_fields(make):
    saved = make(auth=OAuth2("https://id.test", "${env:A}", "${env:B}", "s", "body")).to_dict()
    assert list(saved["auth"]) == [
        "type", "token_url", "client_id", "client_secret", "scopes", "client_auth",
    ]  # fmt: skip


def test_a_hook_can_be_pickled_but_not_saved(whoami, issuer, ann):
    with pytest.raises(DefinitionError, match="auth: on_refresh cannot be saved"):
        whoami(store).to_dict()
    assert pickle.loads(pickle.dumps(whoami(store))).call(context=ann).ok
    assert is_stored(issuer, ann)


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({}, "client_secret: is missing"),
        ({"refresh_token": ""}, "refresh_token: is empty"),
        ({"refresh_token": 5}, "refresh_token: must be text"),
        ({"client_secret": "s", "on_refresh": store}, "on_refresh: needs refresh_token"),
        ({"refresh_token": "r", "on_refresh": "store"}, "on_refresh: must be a function"),
        ({"refresh_token": "r", "on_refresh": lambda _: 0}, "on_refresh: must be a function of"),
        ({"client_secret": "s", "params": ["a"]}, "params: must be a mapping"),
        ({"client_secret": "s", "params": {"a": {}}}, "params.a: must be text"),
        ({"client_secret": "s", "params": {"scope": "a"}}, "params.scope: .* scopes"),
    ],
)
def test_a_wrong_field_is_named(fields, fault):
    with pytest.raises(DefinitionError, match=f"auth: {fault}"):
        HttpTool(name="t", url="https://a.test", auth=OAuth2("https://id.test", "id", **fields))
