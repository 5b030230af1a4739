"""`amend`, and `sources` in a tool file."""

import json
import os
import sys

import pytest
import yaml
from mcp import Client, StdioServerParameters, stdio_client

from http_tool_adapters import Bearer, DefinitionError, HttpTool, HttpToolkit
from tests.support.sources import SDL, answer_graphql, collection, small_spec


def bearer(token):
    return {"type": "bearer", "token": token}


@pytest.fixture
def write(tmp_path, server, other):
    """Writes a tool file, in a folder with a spec for `server` and a collection for `other`."""
    (tmp_path / "apis").mkdir()
    (tmp_path / "apis/shop.json").write_text(json.dumps(small_spec(server.url)))
    (tmp_path / "apis/orders.json").write_text(json.dumps(collection(other.url)))

    def write(*sources, name="tools.yaml", **more):
        (tmp_path / name).write_text(yaml.safe_dump({"sources": list(sources)} | more))
        return tmp_path / name

    return write


def test_amend_changes_the_tools_that_match(server):
    kit = HttpToolkit.from_openapi(small_spec(server.url), headers={"A": "1"}).prefixed("shop")
    for pattern in ("POST /indexes/*/search", "search", "SHOP_S*", ["Search"]):
        amended = kit.amend(pattern, safe=True, headers={"B": "2"})
        assert [tool.name for tool in amended] == ["shop_list_books", "shop_search"]
        assert amended["shop_list_books"] is kit["shop_list_books"]
        assert (amended["shop_search"].safe, kit["shop_search"].safe) == (True, False)
    amended["shop_search"].call({"id": "a"})
    assert (server.last.headers["a"], server.last.headers["b"]) == ("1", "2")
    for pattern in ("serach", [], "", ["search", "nothing"]):
        with pytest.raises(DefinitionError, match="amend: no tool matches"):
            kit.amend(pattern, safe=True)
    with pytest.raises(DefinitionError, match="timout"):
        kit.amend("search", timout=1)


def test_sources_stand_beside_tools(write, server, tmp_path):
    (tmp_path / "crm.graphql").write_text(SDL)
    path = write(
        {"source": "apis/shop.json", "prefix": "shop", "timeout": 2, "read_only": "no",
         "amend": {"POST /indexes/*/search": {"safe": True, "retries": 1, "timeout": 3}}},
        "apis\\orders.json",
        {"Source": server.url, "Kind": "GraphQL", "schema": "crm.graphql"},
        {"source": server.url, "kind": "base_url", "description": "Has /a.", "read_only": True},
        tools=[{"name": "ping", "url": server.url}],
        defaults={"timeout": 1, "method": "PUT"},
    )  # fmt: skip
    kit = HttpToolkit.from_file(path, retries=4)
    timeouts = {
        "ping": 1,
        "shop_list_books": 2,
        "shop_search": 3,
        "orders": 1,
        "hello": 1,
        "get": 1,
    }
    assert [(tool.name, tool.to_dict()["timeout"]) for tool in kit] == list(timeouts.items())
    assert {tool.to_dict()["retries"] for tool in kit} == {4}
    assert (kit["ping"].method, kit["orders"].method) == ("PUT", "GET")
    assert (kit["shop_search"].safe, server.received) == (True, [])


def test_a_fixed_value_that_cost_a_source_its_tools_is_named_as_the_cause(write):
    fixed = {"shop": ["a"]}
    path = write({"source": "apis/shop.json", "fixed": fixed}, defaults={"fixed": fixed})
    with pytest.raises(DefinitionError, match=r"list_books: fixed\.shop: does not suit"):
        HttpToolkit.from_file(path, skip_invalid=True)


def test_a_fixed_name_needs_to_be_in_one_source_only(write, server):
    path = write("apis/orders.json", "apis/shop.json")
    HttpToolkit.from_file(path, fixed={"shop": "a"})["list_books"].call()
    assert server.last.target == "/books?shop=a"
    with pytest.raises(DefinitionError, match="no tool has this argument"):
        HttpToolkit.from_file(path, fixed={"shpo": "a"})
    with pytest.raises(DefinitionError, match="cannot confine"):
        HttpToolkit.from_file(
            write("apis/shop.json", {"source": server.url, "kind": "base_url"}), fixed={"shop": "a"}
        )


@pytest.mark.parametrize(
    "credential",
    [
        {"auth": bearer("token-1234")},
        {"headers": {"X-Api-Key": "token-1234"}},
        {"headers": {"X-Thing": "${env:SHOP_TOKEN}"}},
        {"query": {"api_key": "token-1234"}},
    ],
)
def test_one_credential_cannot_reach_several_origins(write, server, other, credential):
    endpoint = {"source": other.url, "kind": "graphql"}
    ping = [{"name": "ping", "url": other.url}]
    for sources, tools in (([endpoint], []), (["apis/orders.json"], []), ([], ping)):
        path = write(*sources, "apis/shop.json", tools=tools)
        with pytest.raises(DefinitionError, match="several origins") as caught:
            HttpToolkit.from_file(path, skip_invalid=True, **credential)
        assert "token-1234" not in str(caught.value)
        with pytest.raises(DefinitionError, match="several origins"):
            HttpToolkit.from_file(
                write(*sources, "apis/shop.json", tools=tools, defaults=credential)
            )
    assert server.received == other.received == []
    same = write("apis/shop.json", {"source": server.url + "/v2", "kind": "base_url"})
    assert len(HttpToolkit.from_file(same, **credential)) == 4


def test_what_may_be_shared(write, server, other):
    own = {"source": "apis/orders.json", "auth": bearer("own")}
    path = write("apis/shop.json", own, defaults={"auth": bearer("default")})
    kit = HttpToolkit.from_file(path, headers={"X-Trace": "1"})
    kit["list_books"].call(), kit["orders"].call()
    sent = [(s.last.headers["authorization"], s.last.headers["x-trace"]) for s in (server, other)]
    assert sent == [("Bearer default", "1"), ("Bearer own", "1")]
    tools = [{"name": "a", "url": server.url}, {"name": "b", "url": other.url}]
    assert len(HttpToolkit.from_file(write(tools=tools), auth=Bearer("as released"))) == 2


def test_a_tool_file_as_a_source(write):
    write("apis/shop.json", name="inner.yaml")
    assert len(HttpToolkit.from_file(write({"source": "inner.yaml", "kind": "tools"}))) == 2
    with pytest.raises(DefinitionError, match='kind="tools"'):
        HttpToolkit.from_file(write("inner.yaml"))
    write({"source": "tools.yaml", "kind": "tools"}, name="inner.yaml")
    with pytest.raises(DefinitionError, match="among its own sources"):
        HttpToolkit.from_file(write({"source": "inner.yaml", "kind": "tools"}))


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ({"prefix": "a"}, "with a source"),
        ("missing.json", "missing.json: cannot be read"),
        ("apis/shop.json", "give it a prefix"),
        ({"source": "apis/orders.json", "prefx": "a"}, "did you mean prefix"),
        ({"source": "apis/orders.json", "read_only": "perhaps"}, "read_only"),
        ({"source": "apis/orders.json", "amend": {"orders": True}}, "amend: must map"),
        (
            {"source": "apis/orders.json", "amend": {"odrers": {"safe": True}}},
            "did you mean orders",
        ),
        ({"source": "http://a.test/tools.yaml", "kind": "tools"}, "never read from a URL"),
    ],
)
def test_a_faulty_source_is_named(write, source, fault):
    path = write("apis/shop.json", source)
    with pytest.raises(DefinitionError, match=f"tools.yaml: source 2: .*{fault}"):
        HttpToolkit.from_file(path)
    kit = HttpToolkit.from_file(path, skip_invalid=True)
    assert (len(kit), list(kit.skipped)) == (2, ["source 2"])


def test_one_tool_is_not_made_of_sources():
    with pytest.raises(DefinitionError, match=r"HttpToolkit\.from_file"):
        HttpTool.from_dict({"sources": ["shop.json"]})


async def test_one_file_serves_three_apis_each_with_its_credential(
    write, server, other, serve, tmp_path
):
    crm = serve()
    crm.respond = answer_graphql
    services = {"SHOP": server, "CRM": crm, "ORDERS": other}
    path = write(
        {"source": "apis/shop.json", "prefix": "shop", "auth": bearer("${env:SHOP}")},
        {"source": crm.url, "kind": "graphql", "prefix": "crm", "auth": bearer("${env:CRM}")},
        {"source": "apis/orders.json", "auth": bearer("${env:ORDERS}")},
    )
    command = StdioServerParameters(
        command=sys.executable,
        args=["-m", "http_tool_adapters", "serve", str(path)],
        env=os.environ | {name: f"token-of-{name}" for name in services},
    )
    with (tmp_path / "log").open("w") as log:
        async with Client(stdio_client(command, log)) as client:
            for name in ("shop_list_books", "orders", "crm_hello"):
                result = await client.call_tool(name, {})
                assert not result.is_error
    assert json.loads(result.content[0].text)["body"] == "world"
    for name, service in services.items():
        sent = {request.headers["authorization"] for request in service.received}
        assert sent == {f"Bearer token-of-{name}"}
    assert (tmp_path / "log").read_text() == ""
