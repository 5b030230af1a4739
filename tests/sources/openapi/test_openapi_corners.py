"""Parts of OpenAPI that few specs use, and habits that the standard does not foresee."""

import base64
import json

import pytest
from mcp import Client

from http_tool_adapters import ArgumentError, Bearer, DefinitionError, HttpToolkit
from tests.support.servers import Response, redirect
from tests.support.specs import INTEGER, TEXT, array, body, members, parameter, spec

PNG = b"\x89PNG\r\n\x1a\n\x00\xff"


@pytest.mark.parametrize("style", ["form", "pipeDelimited", "spaceDelimited"])
def test_an_empty_list_sends_no_field(convert, server, style):
    ids = parameter("ids", schema=array(TEXT), style=style, explode=False)
    convert({"parameters": [ids]}).call({"ids": []})
    assert server.last.target == "/x"


def test_an_operation_with_600_filters_takes_them_all(server):
    filters = [parameter(f"field_{n}__contains", description="Filters. " * 9) for n in range(600)]
    root = spec({"/x": {"get": {"operationId": "find", "parameters": filters}}})
    kit = HttpToolkit.from_openapi(root, server.url)
    kit["find"].call({each["name"]: "a" for each in filters})
    assert len(server.last.query) == 600
    agent = kit.for_agent()
    assert sum(len(json.dumps(tool.schema) + tool.description) for tool in agent) < 8000
    for name, arguments in (("find", {"query": "find"}), ("describe", {"name": "find"})):
        tool = next(tool for tool in agent if tool.name.startswith(name))
        shown = tool.call(arguments).for_model()
        assert "field_0__contains" in shown
        assert len(shown) <= 8000


@pytest.mark.parametrize("form", [{}, {"strict": True}, {"portable": True}])
async def test_the_frameworks_show_600_filters_cut(server, form):
    filters = [parameter(f"field_{n}__contains", required=n == 400) for n in range(600)]
    root = spec({"/x": {"get": {"operationId": "find", "parameters": filters}}})
    kit = HttpToolkit.from_openapi(root, server.url, **form)
    [chain], [index] = kit.to_langchain(), kit.to_llamaindex()
    given = {"field_400__contains": "a", "more_arguments": '{"field_599__contains": "z"}'}
    async with Client(kit.to_mcp()) as client:
        [served] = (await client.list_tools()).tools
        await client.call_tool("find", given)
    await chain.ainvoke(given)
    await index.acall(**given)
    assert [r.target for r in server.received] == [
        "/x?field_400__contains=a&field_599__contains=z"
    ] * 3
    for schema in (chain.args_schema, index.metadata.get_parameters_dict(), served.input_schema):
        assert len(json.dumps(schema)) < 20_000
        assert "field_400__contains" in schema["required"]
        assert "field_599__contains" in schema["properties"]["more_arguments"]["description"]
    assert "a JSON object" in (await chain.ainvoke(given | {"more_arguments": "a=1"}))["error"]


def test_only_a_tool_that_did_not_fit_is_cut_and_stays_so_when_saved(server, tmp_path):
    def load(count, **options):
        filters = [parameter(f"field_{n}__contains") for n in range(count)]
        root = spec({"/x": {"get": {"operationId": "find", "parameters": filters}}})
        return HttpToolkit.from_openapi(root, server.url, **options)

    def count_shown(kit):
        return len(kit["find"].to_langchain().args_schema["properties"])

    assert count_shown(load(400).replace(strict=True)) == 400
    assert count_shown(load(600).replace(max_arguments=None)) == 600
    load(600).save(tmp_path / "tools.json")
    assert count_shown(HttpToolkit.from_file(tmp_path / "tools.json")) == 51


def test_defaults_of_required_lists_and_of_swagger_forms_are_sent(server):
    states = {"type": "array", "items": TEXT, "default": ["a", "b"]}
    parameters = [
        {"name": "states", "in": "query", "required": True} | states,
        {"name": "grant", "in": "formData", "required": True, "type": "string", "default": "x"},
        {"name": "password", "in": "formData", "required": True, "type": "string", "default": "p"},
    ]
    root = {"swagger": "2.0", "paths": {"/x": {"post": {"parameters": parameters}}}}
    [tool] = HttpToolkit.from_openapi(root, server.url)
    tool.call({"password": "mine"})
    assert tool.schema["required"] == ["password"]
    assert (server.last.target, server.last.body) == ("/x?states=a,b", b"grant=x&password=mine")


@pytest.mark.parametrize(
    ("name", "chooser"),
    [
        ("format", {"description": "File format ('json', 'text', or 'base64')"}),
        ("format", {"description": "'json', 'text' or 'base64'"}),
        ("encoding", {"description": 'Currently, `"utf-8"` and `"base64"` are supported.'}),
        ("encoding", {"description": "File encoding: text or base64"}),
        ("encoding", {"description": "One of text, hex or base64."}),
        ("encoding", {"enum": ["text", "base64"]}),
    ],
)
def test_the_member_beside_a_choice_of_encodings_takes_the_file(convert, server, name, chooser):
    tool = convert(body(members(content=TEXT, **{name: TEXT | chooser})))
    tool.call({"content": PNG})
    assert server.last.json == {"content": base64.b64encode(PNG).decode(), name: "base64"}
    tool.call({"content": b"hello", name: "text"})
    assert server.last.json == {"content": "hello", name: "text"}
    tool.call({"content": "hello"})
    assert server.last.json == {"content": "hello"}
    for wrong in ({"content": PNG, name: "text"}, {name: {"content": "a file"}}):
        with pytest.raises(ArgumentError, match=name):
            tool.call(wrong)


def test_a_handle_goes_to_the_member_that_holds_base64(server):
    action = members(content=TEXT, encoding=TEXT | {"description": "'text' or 'base64'"})
    paths = {"/logo": {"get": {}}, "/commit": {"post": body(members(actions=array(action)))}}
    agent = HttpToolkit.from_openapi(spec(paths), server.url).for_agent()
    server.answer(PNG, 200, {"Content-Type": "image/png"})
    handle = json.loads(agent["get_logo"].call().for_model())["answer"]
    agent["post_commit"].call({"actions": [{"content": {"answer": handle}}]})
    sent = {"content": base64.b64encode(PNG).decode(), "encoding": "base64"}
    assert server.last.json == {"actions": [sent]}


@pytest.mark.parametrize("where", ["here", "elsewhere"])
def test_a_spec_behind_a_sign_in_page_is_asked_for_again(server, other, where):
    page = Response(b"\n<!doctype html><form>", 200, {"Content-Type": "text/html"})
    other.respond = lambda _: page

    def respond(request):
        if request.path == "/login":
            return page
        if request.headers.get("authorization") == "Bearer right":
            return Response(spec({"/x": {"get": {}}}))
        return redirect((other.url if where == "elsewhere" else "") + "/login?next=/spec")

    server.respond, url = respond, server.url + "/spec"
    assert len(HttpToolkit.from_openapi(url, server.url, Bearer("right"))) == 1
    with pytest.raises(DefinitionError, match=r"signing in.*even with the credentials"):
        HttpToolkit.from_openapi(url, server.url, Bearer("wrong"))
    with pytest.raises(DefinitionError, match=r"signing in.*pass a base_url"):
        HttpToolkit.from_openapi(url, auth=Bearer("right"))
    assert not any("Bearer" in request.everything for request in other.received)


def test_a_media_type_may_be_a_reference(server):
    shared = {"$ref": "#/components/mediaTypes/Filter"}
    content = {"content": {"application/json": shared}}
    operation = {
        "parameters": [{"name": "f", "in": "query"} | content],
        "responses": {200: content},
    }
    root = spec({"/x": {"get": operation}}, "3.2.0")
    root["components"]["mediaTypes"] = {"Filter": {"schema": members(size=INTEGER)}}
    [tool] = HttpToolkit.from_openapi(root, server.url)
    tool.call({"f": {"size": 2}})
    assert (server.last.query, tool.to_dict()["returns"]) == ([("f", '{"size":2}')], ["size"])


def test_members_that_depend_on_a_condition_can_be_sent(convert, server):
    def when(kind, **properties):
        return {"if": {"properties": {"kind": {"const": kind}}}, "then": members(**properties)}

    schema = members(["name"], name=TEXT) | {
        "allOf": [
            when("card", code=INTEGER),
            when("bank", iban=TEXT) | {"else": when("x", code=TEXT)},
        ],
        "dependentSchemas": {"name": members(["title"], title=TEXT, name={"maxLength": 1})},
    }
    tool = convert(body(schema))
    assert tool.schema["required"] == ["name"]
    for sent in (
        {"kind": "card", "code": 7},
        {"kind": "bank", "iban": "DE", "code": "a", "title": "Dr"},
    ):
        tool.call({"name": "Ada"} | sent)
        assert server.last.json == {"name": "Ada"} | sent
    with pytest.raises(ArgumentError, match="iban"):
        tool.call({"name": "Ada", "iban": ["DE"]})


@pytest.mark.parametrize(
    ("own", "reference"),
    [
        ("https://specs.test/v1/api", "https://specs.test/v1/api#/components/schemas/Id"),
        ("https://specs.test/v1/api", "api#/components/schemas/Id"),
        ("/v1/api", "/v1/api#/components/schemas/Id"),
        ("urn:example:api", "urn:example:api#/components/schemas/Id"),
        ("https://specs.test/v1/api", "parts/id.json"),
        ("https://specs.test/v1/api", "https://specs.test/v1/parts/id.json"),
    ],
)
def test_references_go_by_self(tmp_path, own, reference):
    operation = {"parameters": [parameter("id", schema={"$ref": reference})]}
    root = spec({"/x": {"get": operation}}, "3.2.0", Id=INTEGER) | {"$self": own}
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/id.json").write_text(json.dumps(INTEGER))
    (tmp_path / "saved.json").write_text(json.dumps(root))
    for source in [tmp_path / "saved.json", root][: 1 if "parts" in reference else 2]:
        [tool] = HttpToolkit.from_openapi(source, "http://a.test")
        assert tool.schema["properties"] == {"id": INTEGER}


@pytest.mark.parametrize("own", ["../api", "https://specs.test/v1/api"])
def test_self_opens_no_file_outside_the_folder(tmp_path, own):
    operation = {"parameters": [parameter("id", schema={"$ref": "../id.json"})]}
    (tmp_path / "api").mkdir()
    (tmp_path / "id.json").write_text(json.dumps(INTEGER))
    (tmp_path / "api/a.json").write_text(
        json.dumps(spec({"/x": {"get": operation}}) | {"$self": own})
    )
    kit = HttpToolkit.from_openapi(tmp_path / "api/a.json", "http://a.test")
    assert "may reach only" in kit.skipped["get_x"]


def test_a_spec_cannot_make_a_path_free(convert, server):
    name = parameter("name", "path", array(TEXT), style="free", required=True)
    convert({"parameters": [name]}, "/x/{name}").call({"name": ["a/b?c"]})
    assert server.last.target == "/x/a%2Fb%3Fc"


def test_a_session_cookie_stays_required(convert):
    cookie = parameter("connect.sid", "cookie", TEXT | {"default": "1"}, required=True)
    assert convert({"parameters": [cookie]}).schema["required"] == ["connect_sid"]
