"""Requests and answers, against a real Strawberry server where it can give them."""

import json

import pytest

from http_tool_adapters import ArgumentError, Bearer, HttpExecutor, HttpTool
from tests.support.agents import Agent
from tests.support.servers import Response

ORDER = """
type Query { order: Order }
type Mutation {
  pay(id: ID!): Paid  cache: CacheMutations  refund: Outcome
  shop(id: ID!): ShopMutation  till(id: ID!): Till  close(id: ID!): CloseMutation
}
type ShopMutation { id: ID  delete: Boolean  pay(id: ID!): Paid }
type Till { empty: Boolean  open(code: Int!): Boolean }
type CloseMutation { ok: Boolean }
type Order { id: ID!  note: String }
type Paid { order: Order  errors: [String!]!  problems: [PaymentError!] }
type PaymentError { code: Int }
type CacheMutations { clear: Boolean  drop(key: String!): Boolean }
type Refused { userErrors: [PaymentError!]! }
union Outcome = Order | Refused
"""


def test_root_fields_are_tagged_tools_and_only_queries_are_safe(kit):
    assert [(tool.name, tool.safe) for tool in kit.filter(include=["mutation"])] == [
        ("createCustomer", False),
        ("deleteCustomer", False),
    ]
    assert all(tool.safe and tool.tags == ("query",) for tool in kit.filter(exclude=["mutation"]))
    assert "subscription" in kit.skipped["orderPlaced"]


def test_arguments_travel_as_variables(ask, kit, crm):
    view = ask(kit["customer"], {"number": 3, "selection": "name company { staff }"})
    assert view == {"status": 200, "body": {"name": "customer 3", "company": {"staff": 5}}}
    document = "query($number: Int!) { customer(number: $number) { name company { staff } } }"
    assert crm.requests == [{"query": document, "variables": {"number": 3}}]


@pytest.mark.parametrize(
    ("name", "arguments", "fault"),
    [
        ("customer", {}, "number: is required"),
        ("customer", {"number": "three"}, "number"),
        ("customers", {"where": {"nmae": "a"}}, "nmae"),
        ("me", {"selection": "id"}, "unknown argument"),
    ],
)
def test_arguments_are_typed(kit, crm, name, arguments, fault):
    with pytest.raises(ArgumentError, match=fault):
        kit[name].call(arguments)
    assert not crm.requests


@pytest.mark.parametrize("value", [1.5, "${env:HOME}", [1, None], {"a": {"b": True}}, 2**70])
def test_a_custom_scalar_takes_any_value(kit, value):
    body = kit["echo"].call({"value": value, "day": "2024-02-29"}).body
    assert body == {"value": value, "day": "2024-02-29"}


def test_a_recursive_input_is_sent_whole(kit):
    where = {"anyOf": [{"name": "customer 2", "anyOf": [{"anyOf": []}]}]}
    body = kit["customers"].call({"where": where, "selection": "edges { node { number } }"}).body
    assert body["edges"] == [{"node": {"number": 2}}]


def test_a_lone_input_is_flattened_and_null_differs_from_absent(kit, crm):
    assert kit["createCustomer"].schema["required"] == ["name"]
    assert kit["createCustomer"].call({"name": "Eve"}).body["customer"]["name"] == "Eve"
    kit["createCustomer"].call({"name": "Eve", "email": None})
    sent = [request["variables"] for request in crm.requests]
    assert sent == [{"input": {"name": "Eve"}}, {"input": {"name": "Eve", "email": None}}]


def test_an_optional_input_that_is_not_given_is_not_sent(scripted):
    tool = scripted("type Query { a(by: By): Int } input By { x: Int! }", {})["a"]
    assert json.loads(tool.preview().content) == {"query": "query { a }", "variables": {}}
    assert json.loads(tool.preview({"x": 1}).content)["variables"] == {"by": {"x": 1}}


def test_names_that_a_provider_or_our_own_argument_rules_out(scripted):
    sdl = (
        "type Query { _a(selection: Int, _set: Int): B } type Mutation { _a: Int } type B { c: ID }"
    )
    query, mutation = scripted(sdl, {})
    assert (query.name, mutation.name) == ("a", "a_2")
    sent = json.loads(query.preview({"selection_2": 1, "set": 2, "selection": "d: c"}).content)
    assert sent["variables"] == {"selection": 1, "_set": 2}
    assert sent["query"].endswith("{ _a(selection: $selection, _set: $_set) { d: c } }")


def test_the_default_selection_has_plain_fields_names_and_rows(kit):
    customer = kit["customer"].call({"number": 1}).body
    assert customer.keys() == {"id", "name", "number", "email", "settings", "rating", "company"}
    assert customer["company"] == {"name": "Acme"}
    assert kit["customers"].call({"first": 1}).body["edges"] == [{"node": customer}]


def test_the_default_selection_of_unions_and_interfaces(kit):
    customer, order = kit["search"].call({"text": "x"}).body
    assert (customer["__typename"], customer["name"]) == ("Customer", "customer 1")
    assert (order["__typename"], order["total"]) == ("Order", {"cents": 1, "currency": "EUR"})
    assert kit["contacts"].call().body[1] == {"__typename": "Company", "name": "Acme", "staff": 5}


@pytest.mark.parametrize(
    ("name", "selected"),
    [("cache", "__typename"), ("shop", "__typename"), ("till", "__typename"), ("close", "ok")],
)
def test_the_default_selection_runs_none_of_a_group_of_mutations(scripted, name, selected):
    tool = scripted(ORDER, {})[name]
    sent = json.loads(tool.preview({} if name == "cache" else {"id": 1}).content)
    assert sent["query"].endswith(f" {{ {selected} }} }}")
    about = tool.schema["properties"]["selection"]["description"]
    assert ("none runs" in about) is (selected == "__typename")


def test_a_mutation_in_a_group_selects_its_error_lists_too(scripted, server):
    paid = {"errors": [{"field": ["card"], "message": "expired"}]}
    kit = scripted(ORDER, {"data": {"shop": {"p": paid}}})
    result = kit["shop"].call({"id": 1, "selection": "p: pay(id: 2) { order { id } }"})
    assert "{ order { id } errors problems { code } }" in server.last.json["query"]
    assert not result.ok
    assert "reported p.errors (expired (at card))" in result.note


TABLES = """
type Query { users(limit: Int): [User] }
type Mutation { delete_users("Which rows." where: Where!): Int }
input Where { id: Int  _and: [Where!] }
type User {
  id: Int  roles: [Post]  avatar(size: Int): Image
  posts(limit: Int): [Post]  posts_aggregate(limit: Int): Posts
}
type Image { url: String }
type Post { id: Int }
type Posts { count: Int  nodes: [Post] }
"""


def test_the_default_selection_leaves_out_rows_that_take_a_limit(scripted):
    sent = json.loads(scripted(TABLES, {})["users"].preview().content)
    assert sent["query"] == "query { users { id roles { id } avatar { url } } }"


def test_a_flattened_filter_is_named_in_the_description(scripted):
    description = scripted(TABLES, {})["delete_users"].description
    assert description.endswith("Its arguments make up `where`: Which rows.")


def test_a_mutation_is_not_sent_with_an_empty_filter(scripted):
    tool = scripted(TABLES, {})["delete_users"]
    with pytest.raises(ArgumentError, match="at least one condition"):
        tool.call()
    assert json.loads(tool.preview({"id": 1}).content)["variables"] == {"where": {"id": 1}}


def test_errors_beside_a_value_go_into_the_note(call, kit):
    result = call(kit["customer"], {"number": 13, "selection": "name rating"})
    assert (result.ok, result.body) == (True, {"name": "customer 13", "rating": None})
    assert "the rating service is down (at customer.rating)" in result.note


def test_errors_without_a_value_are_a_failure(call, kit):
    result = call(kit["customer"], {"number": -1})
    assert (result.status, result.ok, list(result.body)) == (200, False, ["errors"])
    assert "cannot be negative" in result.note
    nothing = call(kit["customer"], {"number": 999})
    assert (nothing.ok, nothing.body, nothing.note) == (True, None, None)


def test_a_failure_stays_one_when_it_is_kept_and_a_script_raises(kit):
    agent = Agent(*kit, code="read")
    result = agent.kit["call_operation"].call({"name": "customer", "arguments": {"number": -1}})
    assert not result.ok
    assert not agent.kit.answer(result.handle).ok
    assert "cannot be negative" in agent.run("call('customer', {'number': -1})")["error"]
    assert "negative" in agent.run("call_each('customer', [{'number': -1}])")["body"][0]["error"]
    assert "errors" in agent.run("rows('customers')")["error"]  # customer 13 has no rating


@pytest.mark.parametrize(
    ("response", "body"),
    [
        (Response({"errors": [{"message": "no"}]}, 400), {"errors": [{"message": "no"}]}),
        (Response({"data": None, "errors": ["no"]}), {"errors": ["no"]}),
        (Response({"message": "no"}, 401), {"message": "no"}),
        (Response({"data": None}), {"data": None}),
        (Response(b"<p>Sign in"), "<p>Sign in"),
    ],
)
def test_other_failures_keep_their_status_and_cause(scripted, response, body):
    result = scripted(ORDER, response)["order"].call()
    assert (result.ok, result.status, result.body) == (False, response.status, body)


@pytest.mark.parametrize(
    "selection", [None, "customer { id }", "userErrors @skip(if: true) { field }"]
)
def test_a_mutation_always_selects_its_error_lists(kit, selection):
    result = kit["createCustomer"].call({"name": "Eve", "email": "x", "selection": selection})
    assert (result.status, result.ok) == (200, False)
    assert result.body["userErrors"] == [{"field": ["email"], "message": "is not an address"}]
    assert "is not an address" in result.note
    assert "may have taken effect" in result.note


@pytest.mark.parametrize(
    ("name", "payload", "ok"),
    [
        ("pay", {"errors": [], "problems": None}, True),
        ("pay", {"errors": ["late"], "problems": []}, False),
        ("pay", {"errors": [], "problems": [{"code": 1}]}, False),
        ("refund", {"userErrors": [{"code": 1}]}, False),
    ],
)
def test_error_lists_go_by_name_or_type(scripted, server, name, payload, ok):
    tool = scripted(ORDER, {"data": {name: payload}})[name]
    assert tool.call({"selection": "__typename"} | ({"id": 1} if name == "pay" else {})).ok is ok
    assert all(key in server.last.json["query"] for key in payload)


@pytest.mark.parametrize("is_approved", [False, True])
def test_a_mutation_needs_approval_and_a_query_does_not(ask, load, crm, is_approved):
    asked = []
    kit = load(
        executor=HttpExecutor(approve=lambda question: asked.append(question) or is_approved)
    )
    assert ask(kit["customer"], {"number": 1})["body"]["number"] == 1
    view = ask(kit["deleteCustomer"], {"number": 1})
    assert view.get("body") is (is_approved or None)
    assert (crm.customers[0].number == 2) is is_approved
    [question] = asked
    assert json.loads(question["body"])["query"].startswith("mutation")


def test_each_user_has_their_own_credentials_and_echoes_are_masked(ask, load):
    me = load(auth=Bearer("${context:token}"))["me"]
    assert ask(me, context={"token": "ada-token-0001"})["body"] == "ada"
    assert ask(me, context={"token": "bob-token-0002"})["body"] == "bob"
    text = json.dumps(ask(me, context={"token": "eve-token-0003"}))
    assert "unknown credentials" in text
    assert "eve-token" not in text


def test_shaping_and_a_transform_start_at_the_value(load):
    arguments = {"number": 13, "selection": "name rating"}
    assert load(response_path="name")["customer"].call(arguments).body == "customer 13"
    result = load(transform=lambda result, _: result.body["name"])["customer"].call(arguments)
    assert result.body == "customer 13"
    assert "has errors" in result.note
    assert "rating" not in result.note


def test_an_answer_cannot_choose_the_selection_of_the_next_step(kit):
    assert "company" in kit["customer"].step('HTTP 200\n{"number": 1, "selection": "id"}')


def test_a_header_cannot_make_variables_a_second_query(scripted, server):
    tool = scripted(ORDER, {}, overrides=["headers"])["order"]
    tool.call({"headers": {"Content-Type": "application/x-www-form-urlencoded"}})
    assert server.last.headers["content-type"] == "application/json"


@pytest.mark.parametrize(
    ("document", "name", "safe"),
    [
        ("{ a }", None, True),
        ("# mutation\nquery Q { a }", None, True),
        ("query Q { a } mutation M { a }", "Q", True),
        ("query Q { a } mutation M { a }", "M", False),
        ("query Q { a } mutation M { a }", None, False),
        ("query Q { a } mutation Q { a }", "Q", False),
        ("subscription { a }", None, False),
        ("query { a", None, False),
        ("{ ...F } fragment F on Query { ...F }", None, False),
    ],
)
def test_a_fixed_document_is_safe_only_if_it_parses_as_a_query(server, document, name, safe):
    tool = HttpTool(
        name="t", url=server.url, graphql={"document": document, "operation_name": name}
    )
    tool.call()
    assert (tool.safe, server.last.json["query"]) == (safe, document)
