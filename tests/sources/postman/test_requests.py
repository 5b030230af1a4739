"""What a collection's requests become, and what their tools send."""

import json
import sys

import pytest

from http_tool_adapters import ArgumentError, DefinitionError, HttpToolkit
from tests.support.samples import collection, item, raw, url_parts


def post(body, headers=None):
    return item("t", "{{base}}/x", "POST", headers, body=body)


def fields(mode, *listed):
    return {
        "mode": mode,
        mode: [{"key": key, "value": value} | more for key, value, more in listed],
    }


def test_folders_are_tags_and_saved_answers_fill_returns(load):
    answers = [
        {"code": 404, "body": '{"error": "no"}'},
        {"code": 200, "body": '{"orders": [{"total": 5, "id": 1}]}'},
    ]
    listing = item(
        "List orders", "{{base}}/orders", description={"content": "<b>Newest</b> first."}
    )
    inner = {"name": "Orders", "item": [listing | {"response": answers}]}
    kit = load({"name": "Sales", "item": [inner]}, item("Drop", "{{base}}/orders/:id", "delete"))
    tool = kit["List_orders"]
    assert (tool.tags, tool.safe, kit["Drop"].safe) == (("Sales", "Orders"), True, False)
    assert tool.description == "List orders\nNewest first.\nGET /orders"
    assert tool.to_dict()["returns"] == ["orders[].id", "orders[].total"]
    assert tool.to_dict()["api"] == "Shop"


@pytest.mark.parametrize(
    ("choice", "names"),
    [
        ({"include": ["Sales"]}, ["a"]),
        ({"include": ["DELETE /orders/{id}"]}, ["b"]),
        ({"exclude": ["a"]}, ["b"]),
        ({"read_only": True}, ["a"]),
    ],
)
def test_choosing(load, choice, names):
    sales = {"name": "Sales", "item": [item("a", "{{base}}/orders")]}
    kit = load(sales, item("b", "{{base}}/orders/:id", "DELETE"), **choice)
    assert [tool.name for tool in kit] == names


@pytest.mark.parametrize("portable", [False, True])
def test_query_parameters(one, server, portable):
    query = [
        {"key": "limit", "value": "10", "description": "How many."},
        {"key": "q", "value": "a+b%26"},
        {"key": "tag", "value": "x"},
        {"key": "tag", "value": "y"},
        {"key": "off", "value": "true", "disabled": True},
        {"key": "empty", "value": None},
        {"key": "n", "value": "<integer>"},
    ]
    tool = one(item("t", url_parts("{{base}}", "x", query=query)), portable=portable)
    assert tool.schema["required"] == []
    tool.call()
    assert server.last.query == [("limit", "10"), ("q", "a b&"), ("tag", "x"), ("tag", "y")]
    tool.call({"limit": None, "q": None, "tag": ["z"], "off": False, "empty": "e", "n": "3"})
    assert server.last.query == [("tag", "z"), ("off", "false"), ("empty", "e"), ("n", "3")]
    with pytest.raises(ArgumentError, match="n: "):
        tool.call({"n": "many"})


def test_the_signature_shows_a_default(load):
    tools = load(item("orders", "{{base}}/orders?limit=10")).for_agent(searchable=True)
    assert "int=10" in tools["find_operations"].call({"query": "orders"}).for_model()


def test_an_example_does_not_make_an_argument_a_file(load):
    tools = load(post(raw({"encoding": "base64"}))).for_agent(searchable=True)
    assert "encoding?:str" in tools["find_operations"].call({"query": "t"}).for_model()


def test_path_values_are_required_and_never_sent(one, server):
    tool = one(item("t", url_parts("{{base}}", "7", ":id", ":name.json", "{v}", id="42")))
    assert tool.schema["properties"]["id"] == {"type": "integer", "description": "Example: 42"}
    assert tool.schema["required"] == ["id", "name", "v"]
    tool.call({"id": 1, "name": "a/b", "v": "c"})
    assert server.last.path == "/7/1/a%2Fb.json/c"


def test_json_members_are_typed_and_never_sent(one, server):
    body = {"id": 1, "price": 5, "to": {"city": "Oslo", "pin_secret": "s"}, "password": "hunter2"}
    tool = one(item("t", "{{base}}/:id", "POST", body=raw(body)))
    properties = tool.schema["properties"]
    assert {name: properties[name]["type"] for name in properties} == {
        "id": "string", "body_id": "integer", "price": "number", "to": "object",
        "password": "string",
    }  # fmt: skip
    assert properties["to"]["description"] == 'Example: {"city":"Oslo","pin_secret":"***"}'
    assert "hunter2" not in json.dumps(tool.schema)
    tool.call({"id": "a", "price": 1.5})
    assert (server.last.json, server.last.headers["content-type"]) == (
        {"price": 1.5},
        "application/json",
    )


def test_json_with_comments_and_variables(one, server):
    text = """{ // the order
        "shop": "{{shop}}", "n": {{n}}, "max": {{max}}, "url": "http://a//b", /* } */
        "to": {"shop": "at {{shop}}", "city": "Oslo"}, "lines": [{"sku": "{{sku}}"}]
    }"""
    tool = one(post(raw(text)), own={"shop": 'the "north"', "max": "5"})
    assert tool.schema["required"] == ["n", "lines"]
    tool.call({"n": 2, "city": "Rome", "lines": [{"sku": "a"}, {"sku": "b"}]})
    assert server.last.json == {
        "shop": 'the "north"',
        "n": 2,
        "max": 5,
        "to": {"shop": 'at the "north"', "city": "Rome"},
        "lines": [{"sku": "a"}, {"sku": "b"}],
    }


def test_forms(one, server):
    listed = [("a", "1", {}), ("s", "{{shop}}", {}), ("off", "x", {"disabled": True})]
    stale = {"content-type": "application/json"}
    tool = one(post(fields("urlencoded", *listed), stale), own={"shop": "a&b"})
    tool.call({"off": "y"})
    assert server.last.form == [("s", "a&b"), ("off", "y")]


def test_a_file_is_an_argument_and_its_src_is_never_read(one, server, tmp_path):
    (path := tmp_path / "private.txt").write_text("private")
    part = ("f", "", {"type": "file", "src": str(path)})
    parts = one(post(fields("formdata", ("a", "1", {}), part)))
    parts.call({"a": 2, "f": {"filename": "b.txt", "content": "b"}})
    assert server.last.parts == [("a", None, b"2"), ("f", "b.txt", b"b")]
    whole = one(post({"mode": "file", "file": {"src": str(path)}}))
    whole.call({"body": {"content": "mine"}})
    assert server.last.body == b"mine"
    assert "private" not in f"{parts.to_dict()} {whole.to_dict()}"


@pytest.mark.parametrize(
    ("body", "given", "sent"),
    [
        (raw("<a><password>hunter2</password></a>", "xml"), {"body": "<b/>"}, b"<b/>"),
        (raw("<a>{{city}}</a>", "xml"), {"city": "<&>"}, b"<a>&lt;&amp;&gt;</a>"),
        (raw([{"a": 1}]), {"body": [{"a": 2}]}, b'[{"a":2}]'),
        (raw("{a: 1}"), {"body": {"a": 2}}, b'{"a":2}'),
        (raw("{{payload}}"), {"payload": {"a": 2}}, b'{"a":2}'),
        (raw("{}"), {}, b"{}"),
        (raw(""), {}, b""),
    ],
)
def test_other_bodies(one, server, body, given, sent):
    tool = one(post(body))
    tool.call(given)
    assert server.last.body == sent
    assert "hunter2" not in json.dumps(tool.schema)


def test_headers(one, server):
    request = item(
        "t", "{{base}}/", headers={"X-A": "1", "Idempotency-Key": "", "Host": "b.example"}
    )
    request["request"]["header"] += [{"key": "X-Off", "value": "1", "disabled": True}]
    tool = one(request, headers={"x-a": "2"})
    tool.call({"Idempotency_Key": "k"})
    sent = server.last.headers
    assert (sent["x-a"], sent["idempotency-key"], "x-off" in sent) == ("2", "k", False)
    assert sent["host"] == f"127.0.0.1:{server.port}"


@pytest.mark.parametrize(
    "written",
    [
        item("t", "{{base}}/a?_method=DELETE"),
        item("t", "{{base}}/a", headers={"X-HTTP-Method-Override": "DELETE"}),
    ],
)
def test_a_get_that_stands_for_another_method_is_not_safe(one, written):
    assert not one(written).safe


def graphql(query, variables=""):
    return {"mode": "graphql", "graphql": {"query": query, "variables": variables}}


def test_a_graphql_request_has_a_fixed_document(one, server):
    query = "query($id: ID!, $n: Float, $shop: String, $more: Int) { order(id: $id) { {{what}} } }"
    body = graphql(query, '{"id": 1, "n": 1, "shop": "{{shop}}"}')
    tool = one(post(body), own={"what": "total", "shop": "north"}, read_only=True)
    assert (tool.safe, tool.schema["required"]) == (True, ["id"])
    server.answer({"data": {"order": {"total": 5}}})
    assert tool.call({"id": "o-1", "n": 0.5, "more": 2}).body == {"total": 5}
    assert server.last.json == {
        "query": query.replace("{{what}}", "total"),
        "variables": {"id": "o-1", "n": 0.5, "shop": "north", "more": 2},
    }
    server.answer({"errors": [{"message": "no"}]})
    assert not tool.call({"id": "o-1"}).ok


@pytest.mark.parametrize(
    ("written", "safe"),
    [
        (post(graphql("mutation { drop }")), False),
        (post(graphql("query { unclosed")), False),
        (post(raw({"query": "{ a }"})), True),
        (post(raw({"query": "query A { a } mutation B { b }", "operationName": "B"})), False),
        (post(raw("{ a }", "text"), {"Content-Type": "application/graphql"}), True),
        (item("t", "{{base}}/x?query=mutation{drop}"), False),
    ],
)
def test_only_a_graphql_query_is_safe(one, written, safe):
    tool = one(written)
    assert (tool.safe, tool.schema["properties"]) == (safe, {})


@pytest.mark.parametrize("text", ['{job="a"}', "query planner", '{"a": 1}'])
def test_another_query_is_an_argument(one, text):
    assert list(one(post(raw({"query": text}))).schema["properties"]) == ["query"]


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        (post(graphql("{ a(id: {{id}}) }")), "document has {{id}}, which has no value"),
        (post({"mode": "magic"}), "unknown mode"),
        (item("t", ""), "has no URL"),
        (item("t", "file:///etc/hosts"), "does not start with an http"),
        (item("t", "{{base}}/", "GET POST"), "not an HTTP method"),
        (item("t", "{{base}}/", headers={"A B": "1"}), "not a header name"),
        (item("t", "{{base}}/{{loop}}"), "by way of itself"),
        (item("t", "{{base}}/{{v9}}"), "is over 1,000,000 characters"),
        (item("t", "{{base}}/", auth=[1]), "not valid in its format"),
        ({"name": "t"}, "neither a request nor a folder"),
        (None, "neither a request nor a folder"),
    ],
)
def test_one_bad_request_is_skipped(load, written, reason):
    own = {"loop": "{{loop}}", "v0": "x"} | {f"v{n + 1}": f"{{{{v{n}}}}}" * 10 for n in range(9)}
    kit = load(written, item("good", "{{base}}/"), own=own)
    [why] = kit.skipped.values()
    assert reason in why
    assert [tool.name for tool in kit] == ["good"]


def test_one_warning_lists_the_scripts_that_are_not_run(load):
    def script(*lines, listen="prerequest"):
        return {"event": [{"listen": listen, "script": {"exec": list(lines)}}]}

    folder = {"name": "f", "item": [item(name, "{{base}}/") for name in "abcd"]} | script("go()")
    quiet = [
        item("e", "{{base}}/") | script("", "// nothing"),
        item("g", "{{base}}/") | script("check()", listen="test"),
    ]
    with pytest.warns(UserWarning, match="pre-request scripts .*: a, b, c, d$") as caught:
        load(folder, *quiet)
    assert len(caught) == 1


WHOLE = json.dumps(collection(item("t", "http://a.example/")))


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (WHOLE[:-9], "is not valid JSON"),
        (WHOLE.replace("v2.1.0", "v3.0.0"), "of version 3.0; export it"),
        ('{"id": "1", "order": [], "requests": []}', "of version 1; export it"),
        ('{"info": {"_postman_id": "1"}}', "without a list of requests"),
        ('{"openapi": "3.0.0"}', "from_openapi"),
        ('{"log": {"entries": []}}', "from_har"),
        ('{"name": "e", "values": []}', "a Postman environment"),
    ],
)
def test_a_file_that_cannot_be_used(tmp_path, text, fault):
    (path := tmp_path / "c.json").write_text(text)
    with pytest.raises(DefinitionError, match=f"c.json: .*{fault}"):
        HttpToolkit.from_postman(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_and_postmans_api_give_them(tmp_path, encoding):
    (path := tmp_path / "c.json").write_text(f'{{"collection":\r\n{WHOLE}}}', encoding=encoding)
    assert HttpToolkit.load(path)["t"].url == "http://a.example/"


def test_half_a_surrogate_pair_fails_no_other_request(load):
    half = {"a": "\ud83d"}
    kit = load(
        item("Body", "{{base}}/a", "POST", body=raw({"note": {"\ud83d": 1}})),
        item("Auth", "{{base}}/b", auth={"type": "\ud83d"}),
        item("Script", "{{base}}/c") | {"event": [{"listen": "prerequest", "script": [half]}]},
        item("Sound", "{{base}}/d"),
        own={"unused": half},
        exclude=["Script"],
    )
    assert "Sound" in kit
    assert b"auth, which is not supported" in kit.skipped["Auth"].encode()


def test_without_graphql_core_a_request_works_and_is_not_safe(one, server, monkeypatch):
    monkeypatch.setitem(sys.modules, "graphql", None)
    sent = {"query": "query A($n: Int) { b(n: $n) }", "variables": {"n": 2}}
    request = item("A", "{{base}}/g", "POST", body=raw(sent | {"variables": {"n": 1}}))
    answer = {"data": {"b": {"c": 7}}}
    with pytest.warns(UserWarning, match="graphql extra"):
        tool = one(request | {"response": [{"code": 200, "body": json.dumps(answer)}]})
    server.answer(answer)
    assert tool.call({"n": 2}).body == answer["data"]
    assert (server.last.json, tool.safe) == (sent, False)
    assert tool.to_dict()["returns"] == ["b.c"]


def test_requests_of_one_name_are_told_apart_and_all_found(load):
    def folder(name, *requests):
        return {"name": name, "item": [item(each, f"{{{{base}}}}/{name}") for each in requests]}

    kit = load(folder("Users", "List", "Find one", "Find one"), folder("Orders", "List"))
    assert [tool.name for tool in kit] == ["Users_List", "Find_one", "Find_one_2", "Orders_List"]
    [find] = [tool for tool in kit.for_agent(searchable=True) if tool.name == "find_operations"]
    found = find.call({"query": "find one"}).body
    assert [line.partition("(")[0] for line in found] == ["Find_one", "Find_one_2"]


def test_a_comment_may_leave_a_last_comma(one, server):
    body = raw('{"a": [1,], "b": ",}", "c": {{n}}, // "d": 2\n /* } */}')
    one(item("t", "{{base}}/", "POST", body=body), own={"n": "3"}).call({"a": [2], "b": "x"})
    assert server.last.json == {"a": [2], "b": "x", "c": 3}


def test_stand_ins_are_no_example(one):
    tool = one(item("t", "{{base}}/", "POST", body=raw({"a": [{"id": "<long>"}], "b": [0]})))
    described = [each.get("description") for each in tool.schema["properties"].values()]
    assert described == [None, "Example: [0]"]
