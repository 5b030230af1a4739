"""What a model reads when it looks for operations, and when it asks about one."""

import json
import random

import pytest
from langchain_core.utils.function_calling import convert_to_openai_tool

from http_tool_adapters import HttpTool, HttpToolkit
from http_tool_adapters.demo.description import describe
from tests.support.agents import Agent
from tests.support.specs import INTEGER, TEXT, body, members, parameter, spec

ADDRESSES = {
    "GetCustomers": ("GET /v1/customers", "Returns a list of your customers"),
    "PostCustomers": ("POST /v1/customers", "Creates a new customer object"),
    "GetCustomersCustomer": ("GET /v1/customers/{customer}", "Retrieves a customer"),
    "DeleteCustomersCustomer": ("DELETE /v1/customers/{customer}", "Deletes a customer"),
    "GetCustomersSearch": ("GET /v1/customers/search", "Search for customers"),
    "PostTaxCreateReversal": ("POST /v1/tax/create_reversal", "Creates a reversal"),
    "GetChargesChargeRefunds": ("GET /v1/charges/{charge}/refunds", "The refunds of a charge"),
    "PostChargesChargeRefunds": ("POST /v1/charges/{charge}/refunds", "Create a refund"),
    "GetCharges": ("GET /v1/charges", "Returns a list of charges"),
    "PostFiles": ("POST /v1/files", "Upload a file"),
}


@pytest.fixture(scope="module")
def billing():
    paths = {}
    for name, (address, summary) in ADDRESSES.items():
        method, path = address.split()
        variables = [part[1:-1] for part in path.split("/") if part.startswith("{")]
        paths.setdefault(path, {})[method.lower()] = {
            "operationId": name,
            "summary": summary,
            "parameters": [parameter(variable, "path", required=True) for variable in variables],
        }
    described = spec(paths) | {"info": {"title": "Billing"}}
    return HttpToolkit.from_openapi(described, "http://api.test/base")


def names(reply):
    return [line.partition("(")[0] for line in reply["body"]]


def find(kit, query, **options):
    return Agent(*kit, **options).find_operations(query=query)


def one_operation(operation, method="get"):
    described = spec({"/things": {method: {"operationId": "things"} | operation}})
    return HttpToolkit.from_openapi(described, "http://api.test")


@pytest.mark.parametrize("join", [", ".join, ",".join, " ".join, "\n".join, "; ".join, list])
def test_five_exact_names_find_themselves_and_nothing_else(billing, join):
    five = list(ADDRESSES)[::2]
    assert names(find(billing, join(five))) == five


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("/v1/customers", ["GetCustomers", "PostCustomers"]),
        ("/customers/", ["GetCustomers", "PostCustomers"]),
        ("post /v1/customers", ["PostCustomers"]),
        ("http://api.test/base/v1/charges?limit=3", ["GetCharges"]),
        ("/v1/customers/search", ["GetCustomersSearch"]),
        ("GET /v1/customers/:id", ["GetCustomersCustomer"]),
        ("DELETE /v1/customers/cus_17", ["DeleteCustomersCustomer"]),
        ("`getcharges`", ["GetCharges"]),
    ],
)
def test_a_path_or_a_name_finds_itself(billing, query, expected):
    assert names(find(billing, query)) == expected
    assert [tool.name for tool in billing.search(query, len(expected))] == expected


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("create cust", "PostCustomers"),
        ("revers", "PostTaxCreateReversal"),
        ("refund a charge", "PostChargesChargeRefunds"),
        ("was this charge refunded", "GetChargesChargeRefunds"),
        ("get a customer", "GetCustomersCustomer"),
        ("get customers", "GetCustomers"),
        ("upload a PDF", "PostFiles"),
    ],
)
def test_the_best_match_comes_first(billing, query, first):
    assert names(find(billing, query))[0] == first


def test_addresses_may_have_just_spaces_between_them(billing):
    reply = find(billing, "GET /v1/charges POST /v1/customers PostFiles")
    assert names(reply) == ["GetCharges", "PostCustomers", "PostFiles"]


def test_the_comma_of_a_number_starts_no_query(billing):
    assert find(billing, "list charges over 1,000") == find(billing, "list charges over 1000")


def test_a_comma_between_brackets_splits_nothing(billing):
    assert "no match" not in find(billing, "list charges (newest, largest)").text


def test_naming_an_api_leaves_out_the_weaker_matches_of_others():
    crm = HttpToolkit.from_graphql(
        "http://crm.test", schema='type Query { "All customers." customers: [String] }'
    )
    about = "List the orders of the customers"
    shop = HttpToolkit([HttpTool(name="orders", url="http://shop.test/orders", description=about)])
    kit = crm.prefixed("crm") + shop.prefixed("shop")
    assert names(find(kit, "crm list customers", searchable=True)) == ["crm_customers"]


def test_a_long_query_keeps_a_match_that_has_one_rare_word(billing):
    query = "reversal wanted because our angry customer returned yesterday's parcel"
    assert "PostTaxCreateReversal" in names(find(billing, query))


@pytest.mark.parametrize("api", ["Forge", "Helpdesk"])
def test_the_name_of_an_api_chooses_among_several(api):
    kit = HttpToolkit(
        HttpTool(name=f"t{n}", description="List users", url=f"http://{n}.test/users", api=title)
        for n, title in enumerate(["Forge", "Helpdesk"])
    )
    first = names(find(kit, f"list users in {api}", searchable=True))[0]
    assert first == {"Forge": "t0", "Helpdesk": "t1"}[api]


def test_weak_matches_are_left_out_but_search_keeps_them(billing):
    assert names(find(billing, "delete a customer")) == ["DeleteCustomersCustomer"]
    assert len(billing.search("delete a customer")) == 5


def test_each_query_gets_a_match_or_is_told_that_it_has_none(billing):
    reply = find(billing, "list charges, delete a zebra, purple rain, create a customer")
    assert names(reply)[:4] == [
        "GetCharges",
        "delete a zebra: no match",
        "purple rain: no match",
        "PostCustomers",
    ]
    assert "first 12" in find(billing, ",".join(f"q{n}" for n in range(13)))["note"]


def test_searchable_takes_the_same_queries(billing):
    tool = billing.searchable()["find_operations"]
    found = tool.call({"query": "GetCustomersCustomer, zebra, /v1/charges"})
    assert [(row["name"], row.get("required")) for row in found.body] == [
        ("GetCustomersCustomer", ["customer"]),
        ("GetCharges", None),
    ]
    assert "zebra: no match" in found.note
    assert tool.call({"query": ""}).body[0].startswith("Billing (10): customers 5")


def test_each_api_is_named_with_its_own_count_and_groups(billing):
    own = [
        HttpTool(name=name, url=f"http://weather.test/{name}", tags=["sky"])
        for name in ("rain", "wind")
    ]
    agent = Agent(*billing, *own)
    about = agent.kit["find_operations"].description
    assert "10 operations of Billing, 2 of weather.test (sky)" in about
    assert agent.find_operations(query=" ")["body"] == [
        "Billing (10): customers 5, charges 3, tax 1, files 1",
        "weather.test (2): sky 2",
    ]


def test_an_api_with_no_title_is_named_by_its_prefix(billing):
    own = HttpToolkit([HttpTool(name="rain", url="http://10.test:81/rain")])
    kit = (billing.prefixed("pay") + own.prefixed("weather_")).for_agent(searchable=True)
    assert "10 operations of Billing, 1 of weather." in kit["find_operations"].description


@pytest.mark.parametrize("strict", [False, True])
def test_the_definitions_stay_short_with_every_option_and_many_apis(strict):
    kit = HttpToolkit.from_openapi(describe(), "http://api.test", strict=strict)
    others = [HttpTool(name=f"t{n}", url=f"http://{'long' * 12}{n}.test") for n in range(30)]
    tools = (kit + HttpToolkit(others)).for_agent(code="write", safe_calls=not strict)
    definitions = [convert_to_openai_tool(tool)["function"] for tool in tools.to_langchain()]
    assert len(json.dumps(definitions, separators=(",", ":"))) < 4000


def test_every_required_argument_is_shown_however_many_there_are():
    required = [f"a_long_required_member_{n}" for n in range(45)]
    kit = one_operation(body(members(required, **dict.fromkeys(required, TEXT))), "post")
    line = find(kit, "create things")["body"][0]
    assert all(name in line for name in required)


def test_a_default_is_shown():
    tool = HttpTool(name="t", url="http://a.test?n=${n}", parameters={"n": {"default": 20}})
    assert find([tool], "t")["body"][0].startswith("t(n?:int=20)")


def test_of_600_filters_a_model_sees_those_it_asks_for_and_can_read_the_rest():
    filters = [parameter(f"field{n}__contains", description="A filter. " * 9) for n in range(597)]
    filters += [
        parameter("colour", schema={"enum": ["red", "blue"]}),
        parameter("weight__gte", schema=INTEGER),
        parameter("shop", required=True),
    ]
    agent = Agent(*one_operation({"parameters": filters}))
    found = agent.find_operations(query="list things by weight")
    assert found["body"][0].startswith("things(shop, weight__gte?:int, colour?:'red'|'blue', ")
    assert "…)" in found.text
    assert len(found.text) < 700
    described = agent.describe_operation(name="things")
    assert len(described.text) <= 8000
    assert described["body"]["arguments"][:2] == ["shop", "colour?:'red'|'blue'"]
    assert f"{600 - len(described['body']['arguments'])} more arguments" in described["note"]
    rest = agent.read_answer(answer=described["answer"], select="arguments", search="field596")
    assert "field596__contains?:str" in rest.text


def test_a_large_schema_is_described_by_names_types_and_choices_first():
    choices = {"type": "string", "enum": ["low", "middle", "high"], "description": "Long. " * 80}
    many = {f"setting_{n}": choices for n in range(150)}
    agent = Agent(*one_operation(body(members(**many)), "post"))
    described = agent.describe_operation(name="things")
    assert described["body"]["arguments"] == [f"{name}?:'low'|'middle'|'high'" for name in many]
    one = agent.read_answer(answer=described["answer"], select="parameters.properties.setting_9")
    assert one["body"]["description"].startswith("Long.")


@pytest.mark.parametrize("max_chars", [200, 450, 8000])
def test_any_query_gets_a_reply_that_fits(billing, max_chars):
    pieces = [
        *ADDRESSES,
        ",",
        ",",
        "/",
        "{",
        '"',
        "\\",
        "\0",
        "天",
        "cust",
        "list",
        "a",
        "\n",
        "GET",
    ]
    tool = billing.for_agent(searchable=True, max_chars=max_chars)["find_operations"]
    chance = random.Random(2)
    for _ in range(150):
        reply = tool.call({"query": " ".join(chance.choices(pieces, k=chance.randrange(30)))})
        assert reply.body
        assert len(reply.for_model()) <= min(max_chars, 3000)


def test_a_free_path_is_found_by_what_the_user_said_of_the_api(billing):
    about = "A shop. /parcels lists parcels by status. /stock counts what is left. " * 10
    shop = HttpToolkit.from_base_url("http://shop.test", description=about)
    line = find(billing + shop, "list parcels")["body"][0]
    assert line.startswith("get(path")
    assert "/parcels lists parcels by status" in line
    assert "/stock" not in line


@pytest.mark.parametrize("query", ["read the shop", "shop_get", "list parcels"])
def test_a_short_description_of_free_paths_is_given_whole(billing, query):
    about = "/parcels lists parcels by status. /stock counts what is left."
    shop = HttpToolkit.from_base_url("http://api.test", description=about).prefixed("shop")
    assert find(billing + shop, query)["body"][0].endswith(about)
