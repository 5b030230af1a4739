"""An import sends what its spec means, and says so when it cannot."""

import pytest

from http_tool_adapters import ApiKey, ArgumentError, Bearer, DefinitionError, HttpToolkit
from tests.support.servers import Response, redirect
from tests.support.specs import FORM, INTEGER, TEXT, body, members, parameter, ref, spec

ONE = spec({"/x": {"get": {"parameters": [parameter("limit")]}}})


@pytest.mark.parametrize(("said", "required"), [({}, ["title"]), ({"required": False}, [])])
def test_a_swagger_body_keeps_its_required_members(server, said, required):
    issue = {"name": "b", "in": "body", "schema": members(["title"], title=TEXT)} | said
    root = {"swagger": "2.0", "paths": {"/x": {"post": {"parameters": [issue]}}}}
    [tool] = HttpToolkit.from_openapi(root, server.url)
    tool.call({"title": "t"})
    assert (tool.schema["required"], server.last.json) == (required, {"title": "t"})


@pytest.mark.parametrize(
    ("media", "sent"), [("application/json", b'{"a":"x","b":1}'), (FORM, b"a=x&b=1")]
)
def test_extra_members(convert, server, media, sent):
    tool = convert(body(members(a=TEXT) | {"additionalProperties": INTEGER}, media))
    tool.call({"a": "x", "extra_members": {"b": 1}})
    assert server.last.body == sent
    for wrong in ({"a": 1}, {"b": "text"}):
        with pytest.raises(ArgumentError, match="extra_members"):
            tool.call({"extra_members": wrong})


@pytest.mark.parametrize(
    ("more", "names"),
    [
        ({}, ["extra_members"]),
        ({"additionalProperties": False}, ["extra_members"]),
        ({"additionalProperties": True}, ["extra_members", "body_extra_members"]),
    ],
)
def test_only_an_open_body_has_extra_members(convert, more, names):
    assert list(convert(body(members(extra_members=TEXT) | more)).schema["properties"]) == names


def test_an_extra_member_cannot_be_a_fixed_one(convert, server):
    operation = body(members(a=TEXT) | {"additionalProperties": True})
    operation["parameters"] = [parameter("owner", "path")]
    tool = convert(operation, "/{owner}", fixed={"owner": "acme"})
    with pytest.raises(ArgumentError, match="extra_members"):
        tool.call({"extra_members": {"Owner": "other"}})
    assert server.received == []


def test_an_anchor(convert, server):
    tool = convert(
        body(members(n={"$ref": "#count"})), schemas={"N": INTEGER | {"$anchor": "count"}}
    )
    tool.call({"n": "1"})
    assert server.last.json == {"n": 1}


def test_an_anchor_that_is_not_unique_is_named():
    schemas = {"A": TEXT | {"$anchor": "a"}, "B": INTEGER | {"$anchor": "a"}}
    root = spec({"/x": {"post": body({"$ref": "#a"})}}, **schemas)
    assert "anchor 'a'" in HttpToolkit.from_openapi(root, "http://a.test").skipped["post_x"]


def test_a_required_parameter_sends_its_default(convert, server):
    def required(name, place, schema, default):
        return parameter(name, place, schema | {"default": default}, required=True)

    parameters = [
        required("id", "path", TEXT, "1"),
        required("Version", "header", INTEGER, "2"),
        required("scope", "query", TEXT, "all"),
        required("shop", "cookie", TEXT, "main"),
        required("Unfit", "header", INTEGER, "many"),
        required("api_key", "header", TEXT, "YOUR_KEY"),
    ]
    tool = convert({"parameters": parameters}, "/{id}")
    assert set(tool.schema["required"]) == {"Unfit", "api_key"}
    tool.call({"Unfit": 3, "api_key": "k"})
    assert (server.last.target, server.last.headers["cookie"]) == ("/1?scope=all", "shop=main")
    assert server.last.headers["version"] == "2"
    tool.call({"id": "a", "scope": "mine", "Unfit": 3, "api_key": "k"})
    assert server.last.target == "/a?scope=mine"


def test_a_required_authorization_header_warns_once(server):
    operation = {"parameters": [parameter("Authorization", "header", required=True)]}
    root = spec({"/x": {"get": operation, "put": operation}})
    with pytest.warns(UserWarning, match="get_x, put_x.* pass auth=") as caught:
        HttpToolkit.from_openapi(root, server.url)
    assert len(caught) == 1
    for options in ({"auth": Bearer("t")}, {"headers": {"authorization": "Bearer t"}}):
        HttpToolkit.from_openapi(root, server.url, **options)["get_x"].call()
        assert server.last.headers["authorization"] == "Bearer t"


def test_bounds_that_are_written_as_text(convert):
    loose = {
        "n": {"type": "number", "maximum": "100", "minimum": "0.5", "exclusiveMinimum": "true"},
        "s": TEXT | {"maxLength": "3", "minLength": "few", "pattern": "1"},
    }
    assert convert(body(members(**loose))).schema["properties"] == {
        "n": {"type": "number", "maximum": 100, "exclusiveMinimum": 0.5},
        "s": TEXT | {"maxLength": 3, "pattern": "1"},
    }


def test_diamonds_and_repeated_names(server):
    schemas = {"L60": members(["z"], z=TEXT)}
    for n in range(60):
        sides = [{"allOf": [ref(f"L{n + 1}"), members(z={"maxLength": n + 1})]} for _ in "ab"]
        schemas[f"L{n}"] = {"allOf": sides}
    ids = ["a", "a_3", "a", "a", "a_2"]
    paths = {f"/{n}": {"post": body(ref("L0")) | {"operationId": i}} for n, i in enumerate(ids)}
    kit = HttpToolkit.from_openapi(spec(paths, **schemas), server.url)
    assert [tool.name for tool in kit] == ["a", "a_3", "a_2", "a_4", "a_2_2"]
    assert kit["a"].schema["properties"] == {"z": TEXT | {"maxLength": 1}}


@pytest.mark.parametrize(
    "options", [{"parameters": {"limt": {"maximum": 5}}}, {"paginate": {"page": "limt"}}]
)
def test_an_option_about_no_argument_warns(options):
    with pytest.warns(UserWarning, match=r"has the argument limt; did you mean limit\?"):
        HttpToolkit.from_openapi(ONE, "http://a.test", **options)


@pytest.fixture(params=[Response({}, 401), Response({}, 403), Response(spec({}))])
def withheld(request, server):
    server.respond = lambda got: Response(ONE) if "sesame" in got.everything else request.param
    return request.param.status


@pytest.mark.parametrize("auth", [Bearer("${env:KEY}"), ApiKey("key", "${env:KEY}", "query")])
def test_a_withheld_spec_is_asked_for_again(server, withheld, monkeypatch, auth):
    monkeypatch.setenv("KEY", "sesame")
    assert len(HttpToolkit.from_openapi(server.url + "/spec", server.url + "/v1", auth)) == 1
    assert ["sesame" in request.everything for request in server.received] == [False, True]


def test_credentials_go_to_no_spec_elsewhere(server, other, withheld):
    for base_url, token in [(None, "sesame"), (other.url, "sesame"), (server.url, "${context:t}")]:
        expected = (
            pytest.warns(UserWarning, match="base_url")
            if withheld == 200
            else pytest.raises(DefinitionError, match="base_url")
        )
        with expected:
            HttpToolkit.from_openapi(server.url, base_url, Bearer(token))
    assert [request.headers.get("authorization") for request in server.received] == [None] * 3


def test_a_spec_is_fetched_without_credentials_where_that_will_do(server, other):
    other.answer(ONE)
    server.answer_in_turn(Response(ONE), Response({}, 401), redirect(other.url), Response({}, 401))
    for _ in range(2):
        HttpToolkit.from_openapi(server.url, server.url, Bearer("sesame"))
    assert "sesame" not in server.received[0].everything + other.last.everything
    with pytest.raises(DefinitionError, match=r"401\), even with the credentials"):
        HttpToolkit.from_openapi(server.url, server.url, Bearer("sesame"))
