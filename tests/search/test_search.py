import json
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from langchain.agents import create_agent
from llama_index.core.agent.workflow import FunctionAgent

from http_tool_adapters import Bearer, HttpTool, HttpToolkit
from http_tool_adapters.demo.description import describe
from http_tool_adapters.demo.scripted import scripted_langchain_model, scripted_llamaindex_model


@pytest.fixture
def kit(server):
    return HttpToolkit.from_openapi(describe(), server.url, auth=Bearer("${context:token}"))


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("remove a coupon", "coupons_delete"),
        ("what is the temperature in Oslo?", "get_weather"),
        ("edit supplier", "suppliers_update"),
        ("searchBooks", "search_books"),
    ],
)
def test_the_best_match_comes_first(kit, query, name):
    assert [tool.name for tool in kit.search(query, limit=1)] == [name]


@pytest.mark.parametrize("query", ["", '"', "NEAR( * ^ :", "zebra\0", "\ud800", "the"])
def test_a_query_is_never_syntax(kit, query):
    assert kit.search(query) == []


@pytest.mark.parametrize("strict", [False, True])
def test_three_tools_cost_under_2000_characters(server, strict):
    tools = (
        HttpToolkit.from_openapi(describe(), server.url, strict=strict).searchable().to_llamaindex()
    )
    assert [tool.metadata.name for tool in tools] == [
        "find_operations",
        "describe_operation",
        "call_operation",
    ]
    assert len(json.dumps([tool.metadata.to_openai_tool() for tool in tools])) < 2000


async def test_an_agent_finds_reads_and_calls_one_operation_among_hundreds(kit, server):
    script = [
        ("find_operations", {"query": "rename a warehouse"}),
        ("describe_operation", {"name": "warehouses_update"}),
        ("call_operation", {"name": "warehouses_update", "arguments": '{"id": 1, "name": "East"}'}),
    ]
    tools, context = kit.searchable(), {"token": "t"}
    agent = create_agent(scripted_langchain_model(script), tools.to_langchain())
    messages = agent.invoke({"messages": [("user", "go")]}, context=context)["messages"]
    results = [message.content for message in messages if message.type == "tool"]
    agent = FunctionAgent(tools=tools.to_llamaindex(context), llm=scripted_llamaindex_model(script))
    assert [c.tool_output.content for c in (await agent.run(user_msg="go")).tool_calls] == results
    found, described, _ = (json.loads(result)["body"] for result in results)
    assert len(kit) > 200
    assert "warehouses_update" in [match["name"] for match in found]
    assert described["parameters"] == kit["warehouses_update"].schema
    sent = [(r.method, r.path, r.json, r.headers["authorization"]) for r in server.received]
    assert sent == [("PATCH", "/warehouses/1", {"name": "East"}, "Bearer t")] * 2


def test_mistakes_come_back_to_the_model(ask, kit):
    tool = kit.searchable()["call_operation"]
    assert "did you mean get_book" in ask(tool, {"name": "get_boo"})["error"]
    assert ask(tool, {"name": "get_book"})["error"] == "id: is required"


def test_text_without_spaces_is_found(kit):
    weather = HttpTool(name="t", description="查询城市天气", url="http://a.test")
    assert HttpToolkit([*kit, weather]).search("天气") == [weather]


def operation(name, address, description, **options):
    method, path = address.split()
    url = f"http://a.test{path}".replace("{", "${")
    return HttpTool(name=name, method=method, url=url, description=description, **options)


@pytest.fixture(scope="module")
def studio():
    """An API whose names share no word with most queries."""
    person = ["id", "name", "birthday", "height", "portrait"]
    crew = ["crew[].id", "crew[].height", "crew[].portrait"]
    ticket = "/projects/{project}/tickets/{number}"
    return HttpToolkit(
        [
            operation("a", "GET /people/{id}/awards", "List awards"),
            operation("b", "GET /people/search?q={q}", "Search the directory"),
            operation("c", "GET /people/{id}", "Get details", returns=person),
            operation("d", "GET /projects", "Browse the catalogue"),
            operation("e", "GET /projects/{project}/budget", "Get the budget", tags=["Finance"]),
            operation("f", "GET /projects/{project}/credits", "Get credits", returns=crew),
            operation("g", f"GET {ticket}", "Get a ticket", returns=["id", "closed_at"]),
            operation("h", f"DELETE {ticket}", "Delete a ticket"),
            operation("i", f"PATCH {ticket}", "Edit a ticket", body={"state": "${state}"}),
            operation("j", "GET /projects/{project}/tickets", "List tickets"),
            operation("k", "GET /session", "Get the authenticated user"),
            operation("l", "POST /bookings", "Book a shoot", body={"room": "${room_id}"}),
            operation("m", "GET /spaces", "See what is free", returns=["rooms[].id"]),
        ]
    )


def found(kit, query, limit=5):
    return [tool.name for tool in kit.search(query, limit)]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("close a ticket", "i"),
        ("who am I", "k"),
        ("birthday", "c"),
        ("finance", "e"),
    ],
)
def test_a_tool_is_known_by_what_it_does_and_returns(studio, query, first):
    assert found(studio, query, 1) == [first]


@pytest.mark.parametrize(
    ("query", "chain"),
    [
        ("awards", ["a", "b"]),
        ("awards of Ada Lindqvist", ["a", "b"]),
        ("budget", ["e", "d"]),
        ("book a shoot", ["l", "m"]),
    ],
)
def test_the_source_of_an_identifier_follows_the_match(studio, query, chain):
    assert found(studio, query, 2) == chain


def test_each_identifier_of_a_nested_path_gets_a_source(studio):
    assert {"i", "j", "d"} <= set(found(studio, "state"))


@pytest.mark.parametrize("query", ["When was Ada born?", "ada lindqvist", "about 'ada'"])
def test_a_name_alone_brings_a_search_and_the_reader_of_what_it_finds(studio, query):
    assert found(studio, query) == ["b", "c"]


def test_an_exact_name_always_comes_first(kit, studio):
    twins = [operation(name, "GET /", "The list") for name in ("the", "The", "list")]
    both = HttpToolkit([*kit, *studio, *twins])
    assert [found(both, f" {tool.name}\n", 1) for tool in both] == [[tool.name] for tool in both]
    assert found(both, "LIST", 1) == ["list"]


def test_any_query_gives_distinct_tools_and_a_longer_list_starts_the_same(studio):
    pieces = [
        "who",
        "Ada",
        "'",
        "and",
        "close",
        "people",
        "my",
        "天",
        "\ud800",
        "\0",
        "budget",
        ", ",
    ]
    chance = random.Random(1)
    for _ in range(200):
        query = " ".join(chance.choices(pieces, k=chance.randrange(8)))
        names = found(studio, query, 20)
        assert len(set(names)) == len(names)
        assert found(studio, query, 3) == names[:3]
    assert found(studio, "budget", -1) == found(HttpToolkit([]), "ask Ada") == []


def test_saved_pickled_and_shared_toolkits_search_alike(studio, tmp_path):
    queries = ["birthday of Ada", "finance", "book a shoot", "close a ticket"] * 8
    expected = [found(studio, query) for query in queries]
    studio.save(tmp_path / "tools.yaml")
    for copy in (
        HttpToolkit.from_file(tmp_path / "tools.yaml"),
        pickle.loads(pickle.dumps(studio)),
    ):
        with ThreadPoolExecutor(8) as threads:
            assert list(threads.map(found, [copy] * len(queries), queries)) == expected


def test_an_object_in_an_answer_is_recognised_by_its_fields(studio):
    assert "f" in found(studio, "who was there", 10)
    unlike = studio["f"].replace(returns=["crew[].id", "crew[].wage", "crew[].hours"])
    assert "f" not in found(HttpToolkit([studio["c"], unlike]), "who was there", 10)
