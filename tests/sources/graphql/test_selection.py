import json
import random

import graphql
import pytest

from http_tool_adapters import ArgumentError, DefinitionError

TREE = """
type Query { node: Node }
type Mutation { wipe: Boolean }
type Node { id: ID  next: Node  writes: Mutation }
"""


@pytest.mark.parametrize(
    ("selection", "fault"),
    [
        ("nmae", "Customer has no field nmae; nearest: name"),
        ("company { workers }", "there are: name, staff"),
        ("company", "company needs braces with fields of Company: name staff"),
        ("name { a }", "takes no braces"),
        ("orders { status }", "its rows are in edges { node { … } }"),
        ("orders { nodes { id } }", "its rows are in edges { node { … } }"),
        ("orders(frist: 1) { edges { cursor } }", "no argument frist; nearest: first"),
        ("orders(status: PAYD) { edges { cursor } }", "PAID"),
        ("... on Custmer { id }", "no type Custmer; nearest: Customer"),
        ("... on Int { id }", "no type Int; there are: Customer"),
        ("... on Order { id }", "can never be"),
        ("name: number name", "conflict"),
        ("name @lower", "Unknown directive"),
        ("... @defer { name }", "cannot use @defer"),
        ("orders(first: $number) { edges { cursor } }", "cannot use \\$variables"),
        ("...F", "named fragments"),
        ("name } me {", "not a list of fields"),
        ("name } mutation { deleteCustomer(number: 1)", "only what goes between"),
        ("# nothing", "needs a field of Customer"),
        ("company {}", "needs a field of Company; there are: name, staff"),
        pytest.param("a { " * 2000, "nested too deeply", id="deep"),
        pytest.param("a " * 60_000, "at most 100000 characters", id="long"),
    ],
)
def test_a_wrong_selection_says_why_and_sends_nothing(kit, crm, selection, fault):
    with pytest.raises(ArgumentError, match=f"^selection: .*{fault}"):
        kit["customer"].call({"number": 1, "selection": selection})
    assert not crm.requests


def test_a_field_of_a_union_member_needs_a_fragment(kit):
    with pytest.raises(ArgumentError, match=r"write \.\.\. on Order { status }"):
        kit["search"].call({"text": "", "selection": "status"})


@pytest.mark.parametrize("selection", ["name", "{ name }", "\ufeffname, # it\r\n", "... { name }"])
def test_spellings_of_one_selection(kit, selection):
    assert kit["customer"].call({"number": 1, "selection": selection}).body == {
        "name": "customer 1"
    }


def test_depth_and_fields_are_limited(scripted):
    def nested(depth):
        return {"selection": "next { " * (depth - 1) + "id" + " }" * (depth - 1)}

    def wide(count):
        return {"selection": " ".join(f"a{n}: id" for n in range(count))}

    usual, shallow = scripted(TREE, {})["node"], scripted(TREE, {}, max_depth=2)["node"]
    for tool, most, too_much, fault in (
        (usual, nested(10), nested(11), "deeper than 10"),
        (shallow, nested(2), nested(3), "deeper than 2"),
        (usual, wide(500), wide(501), "more than 500 fields"),
    ):
        tool.preview(most)
        with pytest.raises(ArgumentError, match=fault):
            tool.preview(too_much)


def test_a_query_cannot_reach_the_mutation_type(scripted):
    tool = scripted(TREE, {})["node"]
    assert "writes" not in json.loads(tool.preview().content)["query"]
    with pytest.raises(ArgumentError, match="wipe is a mutation"):
        tool.preview({"selection": "writes { wipe }"})


PIECES = [
    "name", "id", "customer { name }", "company { name }", "a: name", "__typename", "... { id }",
    "... on Customer { name }", 'orders(after: "} mutation {") { edges { cursor } }',
    'orders(after: """\n"} \\""" {""") { edges { cursor } }', "userErrors { field }",
]  # fmt: skip
BREAKS = [
    "{", "}", "} }", "(", ")", '"', '"""', "\\", "#", "\n", "\r", "\u2028", "\ufeff", "\0", ":",
    "...", "@skip(if: true)", "$number", "${env:HOME}", "me", "mutation", "query", "query Q {",
    "subscription {", "fragment F on Query {", "...F", "... on Query { me }", "__schema { types }",
    "... on Mutation { deleteCustomer(number: 1) }", "} deleteCustomer(number: 1) {",
    "} } mutation { deleteCustomer(number: 1) createCustomer {", "} a: customer(number: 2) {",
]  # fmt: skip


@pytest.mark.parametrize(
    ("name", "arguments", "kind"),
    [("customer", {"number": 1}, "query"), ("createCustomer", {"name": "a"}, "mutation")],
)
def test_what_is_sent_is_one_operation_of_its_kind_with_one_field(kit, crm, name, arguments, kind):
    chance, schema, sent = random.Random(26), graphql.build_schema(str(crm.schema)), 0
    for _ in range(300):
        pieces = [chance.choice(BREAKS if chance.random() < 0.3 else PIECES) for _ in range(4)]
        if kind == "mutation" and chance.random() < 0.8:
            pieces = ["customer {", *pieces[:2], "}"]
        selection = chance.choice([" ", " ", ""]).join(pieces[: chance.choice([1, 2, 4, 4])])
        try:
            request = json.loads(kit[name].preview(arguments | {"selection": selection}).content)
        except ArgumentError:
            continue
        document, sent = graphql.parse(request["query"]), sent + 1
        [operation] = document.definitions
        [root] = operation.selection_set.selections
        assert (operation.operation.value, root.name.value) == (kind, name), selection
        assert graphql.validate(schema, document) == [], selection
    assert 30 < sent < 250


def has_selection(tool):
    return "selection" in tool.schema["properties"]


def test_fixed_takes_the_selection_away_however_it_is_applied(load, kit):
    fixed = {"fixed": {"number": 2}}
    for tool in (
        load(**fixed)["customer"],
        kit.replace(**fixed)["customer"],
        kit.amend("customer", **fixed)["customer"],
        kit["customer"].replace(**fixed),
        load(selections=False)["customer"].replace(**fixed),
    ):
        assert tool.schema["properties"] == {}
        assert tool.call().body["number"] == 2
        with pytest.raises(ArgumentError, match="unknown argument"):
            tool.call({"selection": "name"})
    assert has_selection(load(**fixed)["customer"].replace(fixed=None))
    assert not has_selection(load(selections=False)["customer"])


def test_a_confined_toolkit_has_no_tool_with_a_selection(load):
    assert [t.name for t in load(fixed={"number": 2}).filter(fixed=True)] == [
        "customer",
        "deleteCustomer",
    ]
    kit = load(fixed={"number": 2}, selections=True)
    assert kit["customer"].call({"selection": "number"}).body == {"number": 2}
    assert [tool.name for tool in kit.filter(fixed=True)] == ["deleteCustomer"]


def test_a_member_of_a_flattened_input_can_be_fixed(load, crm):
    tool = load(fixed={"email": "${context:email}"})["createCustomer"]
    assert tool.call({"name": "Eve"}, {"email": "e@x.test"}).ok
    assert crm.customers[-1].email == "e@x.test"


def test_the_developer_can_fix_the_selection_or_give_its_default(kit):
    tool = kit["customer"].replace(fixed={"selection": "name"})
    assert (tool.call({"number": 1}).body, has_selection(tool)) == ({"name": "customer 1"}, False)
    tool = kit["customer"].refine("selection", default="number")
    assert tool.call({"number": 1}).body == {"number": 1}
    assert tool.replace(fixed={"number": 2}).call().body == {"number": 2}
    for selection, fault in (
        ("nmae", "nearest: name"),
        ("${context:x}", "cannot hold a reference"),
    ):
        with pytest.raises(DefinitionError, match=fault):
            kit["customer"].replace(fixed={"selection": selection})


@pytest.mark.parametrize(
    "options", [{"overrides": ["body"]}, {"overrides": ["method"]}, {"method": "GET"}]
)
def test_no_option_lets_a_model_replace_the_operation(kit, load, options):
    with pytest.raises(DefinitionError, match="graphql: "):
        kit["deleteCustomer"].replace(**options)
    with pytest.raises(DefinitionError, match="graphql: "):
        load(**options)
