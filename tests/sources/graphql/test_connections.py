import pytest

from tests.support.agents import Agent

ORDERS = "orders%s { edges { node { number } } }"
INVOICES = "invoices%s { totalCount nodes { number } edges { isLate } }"


def of_customer(selection):
    return {"number": 1, "selection": selection}


def numbers(connection):
    return [edge["node"]["number"] for edge in connection["edges"]]


@pytest.fixture
def agent(kit):
    return Agent(*kit, code="read")


def test_a_page_size_and_page_info_are_added_and_more_is_noted(kit):
    result = kit["customer"].call(of_customer(ORDERS % ""))
    orders = result.body["orders"]
    assert numbers(orders) == [*range(1, 26)]
    assert result.note == f'orders has more (after: "{orders["pageInfo"]["endCursor"]}")'
    assert kit["customer"].call(of_customer(ORDERS % "(first: 70)")).note is None


@pytest.mark.parametrize("size", ["", "(first: 9)", "(last: 9)"])
def test_a_nested_connection_is_read_to_its_end(agent, size):
    reply = agent.call("customer", of_customer(f"name {ORDERS % size}"), pages=10)
    body = agent.kit.answer(reply["answer"]).body
    assert (body["name"], numbers(body["orders"])) == ("customer 1", [*range(1, 71)])
    assert "More pages" not in reply.get("note", "")


@pytest.mark.parametrize(("size", "first"), [("first", 1), ("last", 31)])
def test_a_root_connection_is_read_on_from_its_handle(agent, crm, size, first):
    reply = agent.call("customers", {size: 10, "selection": "edges { node { number } }"})
    assert "More pages exist: add pages=" in reply["note"]
    reply = agent.read_answer(answer=reply["answer"], pages=3)
    assert numbers(agent.kit.answer(reply["answer"]).body) == [*range(first, first + 30)]
    assert (len(crm.requests), "More pages exist" in reply["note"]) == (3, True)


@pytest.mark.parametrize("size", ["(first: 7)", "(last: 7)"])
def test_nodes_and_edges_are_both_joined(agent, size):
    start = agent.call("customer", of_customer(INVOICES % size), pages=2)
    reply = agent.read_answer(answer=start["answer"], pages=9)
    invoices = agent.kit.answer(reply["answer"]).body["invoices"]
    assert [row["number"] for row in invoices["nodes"]] == [*range(1, 31)]
    assert [edge["isLate"] for edge in invoices["edges"]] == [True] * 2 + [False] * 28
    assert True not in invoices["pageInfo"].values()
    assert "note" not in reply


def test_paging_goes_on_from_a_given_cursor_and_under_an_alias(agent):
    selection = 'bills: invoices(first: 4, after: "20") { all: nodes { number } }'
    code = f"[row['number'] for row in rows('customer', {of_customer(selection)})]"
    assert agent.run(code)["body"] == [*range(21, 31)]


def test_rows_are_the_nodes_unless_an_edge_has_more(agent):
    code = "rows('customer', %s)[69]"
    assert agent.run(code % of_customer(ORDERS % ""))["body"] == {"number": 70}
    with_cursor = of_customer("orders { edges { cursor node { number } } }")
    assert agent.run(code % with_cursor)["body"].keys() == {"cursor", "node"}


def test_reading_arguments_work_on_the_nodes(agent):
    arguments = of_customer("name orders { edges { node { number status } } }")
    assert (
        '"status":"PAID","count":35'
        in agent.call("customer", arguments, pages=3, group="status").text
    )
    reply = agent.call("customer", arguments, pages=3, sort="-number", fields=["number"], limit=1)
    assert '{"number":70}' in reply.text


def test_of_several_connections_none_is_followed_and_each_is_noted(agent, crm):
    arguments = of_customer(f"{ORDERS % ''} {INVOICES % ''}")
    note = agent.call("customer", arguments, pages=5)["note"]
    assert ("orders has more" in note, "invoices has more" in note) == (True, True)
    assert "selected alone" in note
    assert len(crm.requests) == 1
    assert "error" in agent.run(f"rows('customer', {arguments})")


def test_a_connection_inside_rows_is_noted_but_not_followed(agent, crm):
    selection = "orders { edges { node { items { edges { node { title } } } } } }"
    reply = agent.call("customer", of_customer(selection), pages=5)
    assert "orders.edges.node.items has more in some rows" in reply["note"]
    assert len(agent.kit.answer(reply["answer"]).body["orders"]["edges"]) == 70
    assert len(crm.requests) == 3


def test_a_connection_of_nothing_is_no_fault(agent):
    reply = agent.call("customer", {"number": 999, "selection": ORDERS % ""}, pages=3)
    assert (reply["body"], reply.get("note")) == (None, None)


def test_no_errors_of_a_later_page_are_lost(agent):
    arguments = {"first": 5, "selection": "edges { node { rating } }"}
    assert "the rating service is down" in agent.call("customers", arguments, pages=4)["note"]


def test_a_program_pages_with_paginate(load):
    kit = load(paginate=True)
    assert numbers(kit["customer"].call(of_customer(ORDERS % "")).body["orders"]) == [*range(1, 71)]
    result = kit["customer"].call(of_customer(ORDERS % "(first: 2)"))
    assert (len(result.body["orders"]["edges"]), result.note) == (10, "more remains after page 5")


def test_a_list_with_an_offset_is_paged_like_any_other(agent, kit):
    assert agent.run("len(rows('invoices'))")["body"] == 25
    assert len(kit["invoices"].replace(paginate={"offset": "offset"}).call().body) == 25
    reply = agent.read_answer(answer=agent.call("invoices")["answer"], pages=2)
    assert len(agent.kit.answer(reply["answer"]).body) == 20


@pytest.mark.parametrize(
    ("members", "selected", "first", "last"),
    [
        ("nextToken: String", "nextToken", {"nextToken": "t1"}, {"nextToken": None}),
        (
            "meta: Meta",
            "meta { nextToken }",
            {"meta": {"nextToken": "t1"}},
            {"meta": {"nextToken": None}},
        ),
    ],
)
def test_a_cursor_that_the_selection_leaves_out_is_added(
    scripted, server, members, selected, first, last
):
    sdl = f"""
    type Query {{ todos(nextToken: String): Page }}
    type Page {{ items: [Int]  {members} }}
    type Meta {{ nextToken: String  took: Int }}
    """
    pages = ({"data": {"todos": {"items": [n], **marks}}} for n, marks in enumerate([first, last]))
    agent = Agent(*scripted(sdl, *pages), code="read")
    assert agent.run("rows('todos', {'selection': 'items'})")["body"] == [0, 1]
    assert server.last.json["query"].endswith(f"{{ items {selected} }} }}")


def test_fixed_holds_on_every_page(load, crm):
    agent = Agent(*load(fixed={"first": 20}))
    agent.call("customers", pages=5)
    assert [request["variables"]["first"] for request in crm.requests] == [20] * 3
    cursor = crm.requests[1]["variables"]["after"]
    reply = Agent(*load(fixed={"after": cursor})).call("customers", pages=5)
    assert (len(crm.requests), "has more" in reply["note"]) == (4, True)
