"""Loading, saving and searching a schema."""

import json
import pickle
import subprocess
import sys

import graphql
import pytest

from benchmarks.graphql.importing import recursive_schema
from http_tool_adapters import Bearer, DefinitionError, HttpTool, HttpToolkit
from tests.support.agents import Agent
from tests.support.graphql_crm import Crm

URL = "http://127.0.0.1:9/graphql"
SDL = '"""Queries."""\ntype Query {\n  """\n  An a.\n  """\n  a(b: Int = 3): Int\n}\n'
INTROSPECTION = graphql.introspection_from_schema(graphql.build_schema(SDL))


def definitions(kit):
    return [(tool.name, tool.description, tool.schema, tool.safe, tool.tags) for tool in kit]


def test_every_form_of_a_schema_gives_the_same_tools(tmp_path):
    forms = [SDL, "\ufeff" + SDL, INTROSPECTION, {"data": INTROSPECTION}, json.dumps(INTROSPECTION)]
    for name, text, encoding in (
        ("a.graphql", SDL, "utf-8-sig"),
        ("a.txt", SDL, "utf-16"),
        ("a.JSON", json.dumps({"data": INTROSPECTION}, indent=1), "utf-8-sig"),
    ):
        (tmp_path / name).write_text(text, encoding, newline="\r\n")
        forms += [tmp_path / name, str(tmp_path / name)]
    for form in forms:
        [tool] = HttpToolkit.from_graphql(URL, schema=form)
        assert (tool.description, tool.schema["properties"]["b"]["description"]) == (
            "An a.",
            "Default: 3.",
        )
    assert definitions(HttpToolkit.load(tmp_path / "a.graphql", base_url=URL)) == definitions(
        [tool]
    )


@pytest.mark.parametrize(
    ("schema", "fault"),
    [
        ("type Query {\n a: }", r"not valid GraphQL \(line 2"),
        ("type Query { a: B }", "Unknown type: 'B'"),
        ("type A { a: Int }", "has no Query or Mutation"),
        ("query A { a }", "give it as operations="),
        ("", "is empty"),
        ("absent.graphql", "cannot be read"),
        ({"__schema": {}}, "it lacks 'types'"),
        ({"errors": [{"message": "no introspection"}]}, "no introspection"),
        ({"openapi": "3.0.0"}, "from_openapi"),
    ],
)
def test_a_schema_that_cannot_be_read_names_the_cause(schema, fault):
    with pytest.raises(DefinitionError, match=fault):
        HttpToolkit.from_graphql(URL, schema=schema)


def test_a_schema_that_breaks_the_rules_still_works():
    sdl = "interface I { a: Int } type T implements I { b: Int b: Int } type Query { t: T @odd }"
    assert HttpToolkit.from_graphql(URL, schema=sdl)["t"].preview({"selection": "b"})


@pytest.mark.parametrize("first", ["type", "extend type"])
@pytest.mark.parametrize("second", ["type", "extend type"])
def test_a_type_that_is_defined_in_parts_keeps_every_field(first, second):
    sdl = f"{first} Query {{ a: Int }}\n{second} Query {{ b: Int }}"
    assert [tool.name for tool in HttpToolkit.from_graphql(URL, schema=sdl)] == ["a", "b"]


def test_introspection_uses_the_credentials_and_a_reference_in_the_url(server, monkeypatch):
    monkeypatch.setenv("API", server.url)
    server.answer({"data": INTROSPECTION})
    assert "a" in HttpToolkit.from_graphql("${env:API}/graphql", auth=Bearer("s3cret-token"))
    assert server.last.headers["authorization"] == "Bearer s3cret-token"


def test_failed_introspection_asks_for_the_schema(server):
    with (
        Crm(introspection=False) as crm,
        pytest.raises(DefinitionError, match=r"disabled.*schema="),
    ):
        HttpToolkit.from_graphql(crm.url)
    with pytest.raises(DefinitionError, match=r"context.*schema="):
        HttpToolkit.from_graphql(server.url, auth=Bearer("${context:token}"))
    assert not server.received
    server.answer({"errors": [{"message": "s3cret-token is wrong"}]}, 401)
    with pytest.raises(DefinitionError, match=r"status 401.*: \*\*\* is wrong.*schema="):
        HttpToolkit.from_graphql(server.url, auth=Bearer("s3cret-token"))


@pytest.mark.parametrize("name", ["crm.yaml", "crm.json"])
def test_a_saved_toolkit_holds_the_schema_once_and_works_again(kit, load, crm, tmp_path, name):
    both = kit + load(schema=SDL, max_depth=3, selections=False).prefixed("other")
    both.save(tmp_path / name)
    assert (tmp_path / name).read_text().count("type Customer implements") == 1
    again = HttpToolkit.from_file(tmp_path / name)
    assert definitions(again) == definitions(both)
    assert again["customer"].call({"number": 2, "selection": "name"}).body == {"name": "customer 2"}
    assert len(crm.requests) == 1


def test_tools_are_pickled_with_one_schema_and_rebuilt_from_a_dict(kit):
    data = pickle.dumps(kit.prefixed("crm"))
    assert data.count(b"type Customer implements") == 1
    for tool in (pickle.loads(data)["crm_customer"], HttpTool.from_dict(kit["customer"].to_dict())):
        assert tool.call({"number": 2, "selection": "name"}).body == {"name": "customer 2"}


def test_an_agent_that_has_searched_is_pickled(kit):
    agent = kit.for_agent(searchable=True)
    found = agent["find_operations"].call({"query": "orders of a customer"})
    again = pickle.loads(pickle.dumps(agent))
    assert again["find_operations"].call({"query": "orders of a customer"}) == found
    assert again["call_operation"].call({"name": "customer", "arguments": {"number": 1}}).ok


def test_a_type_that_shares_its_name_is_still_described(load):
    first = load(schema="type Query { Media: Media } type Media { title: String }")
    second = load(schema="type Query { a: Media } type Media { size: Int }")
    assert "title: String" in Agent(*first).describe_operation(name="Media").text
    text = Agent(*first.prefixed("x"), *second).describe_operation(name="Media").text
    assert ("title: String" in text, "size: Int" in text) == (True, True)


@pytest.mark.parametrize(
    ("query", "name", "way"),
    [
        ("orders of a customer", "customer", "orders("),
        ("how many staff a customer's company has", "customer", "company { staff }"),
        ("customer invoices", "customer", "invoices("),
        ("list customers", "customers", "edges { node { id"),
        ("add a customer", "createCustomer", ""),
        ("remove customer", "deleteCustomer", ""),
    ],
)
def test_search_reaches_nested_fields_and_tells_reads_from_writes(kit, query, name, way):
    assert kit.search(query)[0].name == name
    assert way in Agent(*kit).find_operations(query=query)["body"][0]


@pytest.mark.parametrize("options", [{}, {"portable": True, "strict": True}])
def test_recursive_inputs_stay_within_the_size_of_a_tool(options):
    kit = HttpToolkit.from_graphql(
        URL, schema=recursive_schema(30, 20), include=["table0"], **options
    )
    assert 2000 < len(json.dumps(kit["table0"].schema)) < 20_000


def test_search_gives_the_way_down_and_a_type_is_described(kit):
    agent = Agent(*kit)
    best = agent.find_operations(query="items of an order of a customer")["body"][0]
    assert best.startswith("customer(")
    assert "selection: orders { edges { node { items(" in best
    assert "total: Money" in agent.describe_operation(name="Order").text
    assert "enum Status { OPEN PAID }" in agent.describe_operation(name="Customer.orders").text


def test_search_shows_a_small_object_that_has_no_name(kit):
    best = Agent(*kit).find_operations(query="orders of a customer")["body"][0]
    assert "total { cents currency }" in best


def test_types_are_described_beside_listed_tools_too(kit):
    agent = Agent(*kit, searchable=False)
    assert "staff: Int" in agent.describe_operation(name="Company").text
    assert "describe_operation" not in kit.replace(selections=False).for_agent(searchable=False)


def test_graphql_core_is_needed_only_for_graphql():
    script = f"""
import sys, warnings
from http_tool_adapters import HttpTool, HttpToolkit
HttpTool(name="a", url="{URL}").preview()
assert "graphql" not in sys.modules
sys.modules["graphql"] = None
with warnings.catch_warnings(record=True) as caught:
    assert not HttpTool(name="a", url="{URL}", graphql=dict(document="{{a}}")).safe
assert "[graphql]" in str(caught[0].message)
HttpToolkit.from_graphql("{URL}")
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ended.stderr.strip().endswith('pip install "http-tool-adapters[graphql]"')
