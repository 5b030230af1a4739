"""Whose handle it is by default, and what a store may hold."""

import gc
import os
import subprocess
import sys
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import partial
from pathlib import Path

import httpx
import pytest
from graphql import build_schema, introspection_from_schema
from langgraph.checkpoint.memory import InMemorySaver

from http_tool_adapters import Bearer, HttpExecutor, HttpToolkit
from tests.support.agents import Agent, DictStore
from tests.support.pauses import invoke, node_graph
from tests.support.servers import Response

IN_VAULT = Bearer("${vault://v/t}")


def with_vault(vault):
    return {"auth": IN_VAULT, "executor": HttpExecutor(vaults={"v": vault})}


def opens(owner, reader):
    return "body" in reader.read_answer(answer=owner.call()["answer"])


def token_of(name, path, context):
    return f"token-of-{name}"


@pytest.mark.parametrize(
    "options",
    [
        lambda name: {"headers": {"Sudo": name}},
        lambda name: {"query": {"as": name}},
        lambda name: {"body": {"as": name}},
        lambda name: {"path": f"/{name}"},
        lambda name: {"path": "/?as=${as}", "parameters": {"as": {"default": name}}},
        lambda name: {"response_fields": ["ok", name]},
        lambda name: {"transform": lambda result, _: name},
        lambda name: with_vault(lambda path, _: f"token-of-{name}"),
        lambda name: with_vault(lambda path, _, name=name: f"token-of-{name}"),
        lambda name: with_vault(partial(token_of, name)),
        lambda name: with_vault(partial(token_of, Path(name))),
        lambda name: with_vault(partial(token_of, {name, date(2020, 1, 2), Decimal("0.1")})),
    ],
)
def test_the_default_user_is_whatever_can_make_an_answer_differ(make, options):
    ann, bob, ann_again = (Agent(make(**options(name))) for name in ("ann", "bob", "ann"))
    assert (opens(ann, ann_again), opens(ann, bob)) == (True, False)


def test_a_handle_opens_wherever_its_tool_and_the_credentials_are_the_same(make):
    tool, other = (make(name=name, path=f"/{name}", auth=Bearer("token-of-ann")) for name in "tu")
    assert opens(Agent(tool), Agent(tool, other))
    assert opens(Agent(tool, other), Agent(tool))
    assert opens(Agent(make()), Agent(make(max_response_chars=500)))
    assert not opens(Agent(tool, other), Agent(other))
    assert not opens(Agent(tool, other), Agent(tool, make(name="u", auth=Bearer("token-of-bob"))))


def test_the_answer_of_a_script_depends_on_every_tool(make):
    ann, bob, ann_again = (
        Agent(make(), make(name="u", headers={"Sudo": name}), code="read")
        for name in ("ann", "bob", "ann")
    )
    handle = ann.run("call('u')")["answer"]
    assert "body" in ann_again.read_answer(answer=handle)
    assert "unknown" in bob.read_answer(answer=handle)["error"]


@dataclass
class Keyring:
    token: str

    def read(self, path, context):
        return self.token


@pytest.mark.parametrize("vault", [lambda ring: ring.read, lambda ring: lambda *_: ring.token])
def test_a_toolkit_that_is_built_for_each_request_keeps_its_handles(make, vault):
    ann, bob = Keyring("token-of-ann"), Keyring("token-of-bob")
    handle = Agent(make(**with_vault(vault(ann)))).call()["answer"]
    gc.collect()
    readers = [Agent(make(**with_vault(vault(ring)))) for ring in (ann, bob)]
    assert ["body" in reader.read_answer(answer=handle) for reader in readers] == [True, False]


def test_a_transport_or_a_certificate_may_be_a_users_own(make, authority):
    cert, key, both = authority.client_files()
    transports = [httpx.MockTransport(lambda _: httpx.Response(200, json=1)) for _ in range(2)]
    by_transport = [make(executor=HttpExecutor(transport=t)) for t in transports]
    by_certificate = [
        make(tls={"certs": ["me"]}, executor=HttpExecutor(certificates={"me": files}))
        for files in (both, (cert, key))
    ]
    for ann, bob in by_transport, by_certificate:
        assert (opens(Agent(ann), Agent(ann)), opens(Agent(ann), Agent(bob))) == (True, False)


@pytest.mark.parametrize("user", [None, "${vault://v/t}"])
@pytest.mark.parametrize("bobs", [("bob", "shared"), ("ann", "bob"), ("shared", "ann")])
def test_every_vault_of_one_name_counts(make, user, bobs):
    def agent(*tokens):
        tools = (make(name=n, **with_vault({"t": t})) for n, t in zip("tu", tokens, strict=True))
        return Agent(*tools, user=user)

    ann = agent("ann", "shared")
    assert (opens(ann, agent("ann", "shared")), opens(ann, agent(*bobs))) == (True, False)


def test_a_graphql_schema_that_is_read_again_is_the_same(server):
    server.answer({"data": {"a": 1}})
    schema = introspection_from_schema(build_schema("type Query { a: Int }"))
    first, second = (Agent(*HttpToolkit.from_graphql(server.url, schema=schema)) for _ in "12")
    assert second.read_answer(answer=first.call("a")["answer"])["body"] == 1


def test_the_environment_counts(make, monkeypatch):
    agent = Agent(make(auth=Bearer("${env:KEY}")))
    monkeypatch.setenv("KEY", "token-of-ann")
    handle = agent.call()["answer"]
    monkeypatch.setenv("KEY", "token-of-bob")
    assert "unknown" in agent.read_answer(answer=handle)["error"]


WORKER = """
import pathlib, sys
from http_tool_adapters import Bearer, HttpExecutor, HttpTool, HttpToolkit

class Files:
    def mget(self, keys): return [pathlib.Path(key).read_bytes() for key in keys]
    def mset(self, pairs): [pathlib.Path(key).write_bytes(value) for key, value in pairs]

executor = HttpExecutor(vaults={"v": lambda path, _: path in {"a", "b", "c", "d"} and "a-token"})
tool = HttpTool(name="t", url=sys.argv[1], auth=Bearer("${vault://v/a}"), executor=executor)
kit = HttpToolkit([tool]).for_agent(store=Files())
print(kit.answer(sys.argv[2]).body if sys.argv[2:] else kit["t"].call().handle)
"""


def test_a_vault_function_is_the_same_in_another_process(server, tmp_path):
    def work(hash_seed, *handle):
        command = [sys.executable, "-c", WORKER, server.url, *handle]
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).strip()

    assert work("2", work("1")) == "{'ok': True}"


@pytest.mark.parametrize(
    "damage",
    [
        lambda record: record[:-1000],
        lambda record: record[:-1],
        lambda record: record[: record.index(b"\n") + 1],
        lambda record: record.replace(b"\0\0", b"", 1),
        lambda record: record + b"\0",
        lambda record: record.decode("latin-1"),
    ],
)
def test_a_damaged_record_is_unknown_and_never_uploaded(make, server, damage):
    server.answer(b"\0\0\n\xff" * 1000, headers={"Content-Type": "application/octet-stream"})
    file = {"f": {"type": "string", "format": "binary"}}
    store = DictStore()
    agent = Agent(make(), make(name="up", body="${f}", parameters=file), store=store)
    upload = {"f": {"answer": agent.call()["answer"]}}
    assert agent.call("up", upload)["status"] == 200
    store.update({key: damage(record) for key, record in store.items()})
    assert "unknown" in agent.call("up", upload)["error"]
    assert len(server.received) == 2


def linking(request):
    """Two pages. The link to the second repeats the request's address, and its X-Tenant."""
    if ("page", "2") in request.query:
        return Response([2])
    tenant = httpx.QueryParams({"org": request.headers.get("x-tenant", "")})
    target = f"{request.target}{'&' if request.query else '?'}page=2&{tenant}"
    return Response([1], headers={"Link": f'<{target}>; rel="next"', "Content-Location": target})


@pytest.mark.parametrize("user", [None, "ann"])
@pytest.mark.parametrize("tenant", ["zqx", "zqx-tenant-of-ann", "zqx ann@a.test", 770077007700])
@pytest.mark.parametrize(
    "options",
    [
        {"path": "/?tenant=${context:tenant}"},
        {"path": "/${context:tenant}/rows"},
        {"path": "/${tenant}/rows", "fixed": {"tenant": "${context:tenant}"}},
        {"headers": {"X-Tenant": "${context:tenant}"}},
    ],
)
def test_an_echoed_context_value_never_reaches_the_store(make, server, options, tenant, user):
    server.respond, store = linking, DictStore()
    agent = Agent(make(**options), store=store, context={"tenant": tenant}, user=user)
    handle = agent.call()["answer"]
    link = agent.kit.answer(handle, agent.context).headers["link"]
    assert agent.read_answer(answer=handle, pages=2)["body"] == [1, 2]
    assert str(tenant)[:3] in link
    assert server.last.target.partition("&org")[0].count("page=2") == 1
    assert str(tenant)[:3] in server.last.target
    assert str(tenant).partition(" ")[0] not in str(list(store.values()))


@pytest.mark.parametrize("echo", ["zqx%20o'b%40a.test", "zqx%2520o%2527b%2540a.test"])
def test_nor_does_one_that_the_service_escapes_in_its_own_way(make, server, echo):
    server.answer([1], headers={"Location": f"/in?then=%2Frows%3Fuser%3D{echo}"})
    store, context = DictStore(), {"user": "zqx o'b@a.test"}
    agent = Agent(make("/?user=${context:user}"), store=store, context=context)
    assert agent.kit.answer(agent.call()["answer"], context).headers["location"].endswith(echo)
    assert "zqx" not in str(list(store.values()))


def test_nor_does_it_by_the_record_of_a_script(make, server):
    server.respond, store = linking, DictStore()
    tool = make("/${context:tenant}", method="POST")
    run_code = Agent(tool, store=store, code="write").kit["run_code"]
    node = node_graph(lambda _: run_code.call({"code": "call('t')"}) and None, InMemorySaver())
    invoke(node, {"messages": []}, context={"tenant": "zqx"})
    assert "page=2" in str(store)
    assert "zqx" not in str(store)


def test_a_service_cannot_have_a_reference_filled_in(make, server):
    store, context = DictStore(), {"token": "canary-token"}
    server.answer([1], headers={"Location": "${context:token} ${context:token 0 }"})
    agent = Agent(make(auth=Bearer("${context:token}")), store=store, context=context)
    assert "canary" not in agent.read_answer(answer=agent.call()["answer"]).text
