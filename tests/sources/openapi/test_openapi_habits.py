"""What vendors' specs do beyond, or against, the standard."""

import json

import pytest

from http_tool_adapters import HttpToolkit
from tests.support.specs import INTEGER, TEXT, array, body, members, parameter, ref

BINARY = TEXT | {"format": "binary"}
MULTIPART = "multipart/form-data"


@pytest.mark.parametrize(
    ("path", "target"),
    [
        ("/v1/{+name}", "/v1/a/b"),
        ("/v1/{name+}", "/v1/a/b"),
        ("/v1/{name=projects/*}:run", "/v1/a/b:run"),
        ("/v1/:name/:other", "/v1/a%2Fb/:other"),
        ("/v1/{name}{?a,b}", "/v1/a%2Fb"),
    ],
)
def test_path_templates(convert, server, path, target):
    convert({"parameters": [parameter("name", "path")]}, path).call({"name": "a/b"})
    assert server.last.target == target


@pytest.mark.parametrize(
    "content",
    [
        {MULTIPART: {"schema": {"oneOf": [members(["f"], f=BINARY), members(["u"], u=TEXT)]}}},
        {MULTIPART: {"schema": members(f=TEXT | {"contentMediaType": "image/png"})}},
        {MULTIPART: {"schema": members(f={}), "encoding": {"f": {"contentType": "image/png"}}}},
        {media: {"schema": members(f=BINARY)} for media in ("application/json", MULTIPART)},
    ],
)
def test_ways_to_describe_an_upload(convert, server, content):
    convert({"requestBody": {"content": content}}).call({"f": {"filename": "a", "content": "x"}})
    assert server.last.parts == [("f", "a", b"x")]


def test_a_required_member_that_is_not_described(convert, server):
    convert(body(members(["a", "b"], a=TEXT))).call({"a": "x", "b": 2})
    assert server.last.json == {"a": "x", "b": 2}


@pytest.mark.parametrize(
    "subtypes",
    [
        {"oneOf": [ref("Cat"), ref("Dog")]},
        {"discriminator": {"mapping": {name: ref(name)["$ref"] for name in ("Cat", "Dog")}}},
    ],
)
def test_a_base_offers_its_subtypes_and_they_do_not(convert, server, subtypes):
    schemas = {
        "Pet": members(kind=TEXT) | subtypes,
        "Cat": {"allOf": [ref("Pet"), members(lives=INTEGER)]},
        "Dog": {"allOf": [ref("Pet"), members(tricks=INTEGER)]},
    }
    tool = convert(body(ref("Pet")), schemas=schemas)
    tool.call({"body": {"kind": "Cat", "lives": 9}})
    assert server.last.json == {"kind": "Cat", "lives": 9}
    assert json.dumps(tool.schema).count("lives") == 1
    assert list(convert(body(ref("Cat")), schemas=schemas).schema["properties"]) == [
        "kind",
        "lives",
    ]


def test_a_parameter_written_as_in_swagger(convert, server):
    tool = convert({"parameters": [{"name": "k", "in": "query", "required": "true"} | array(TEXT)]})
    tool.call({"k": ["a", "b"]})
    assert (server.last.target, tool.schema["required"]) == ("/x?k=a,b", ["k"])


def test_a_swagger_host_with_a_scheme(server):
    [tool] = HttpToolkit.from_openapi(
        {"swagger": "2.0", "host": server.url, "basePath": "/v1", "paths": {"/x": {"get": {}}}}
    )
    assert tool.url == f"{server.url}/v1/x"
