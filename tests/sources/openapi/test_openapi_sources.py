"""Where a spec comes from, and which of its operations become tools."""

import json

import pytest

from http_tool_adapters import DefinitionError, HttpToolkit
from tests.support.servers import Response, redirect
from tests.support.specs import INTEGER, parameter, spec

PETS = spec(
    {
        "/pets": {
            "get": {"operationId": "pets.list", "tags": ["Pets"]},
            "post": {"operationId": "pets/list", "tags": ["Pets"]},
        },
        "/admin/{id}": {
            "delete": {},
            "get": {"parameters": [{"$ref": "#/nowhere"}]},
            "put": {"parameters": 5},
        },
    }
)


@pytest.mark.parametrize(
    ("choice", "names", "skipped"),
    [
        ({}, ["pets_list", "pets_list_2", "delete_admin_id"], ["get_admin_id", "put_admin_id"]),
        ({"include": ["pets"]}, ["pets_list", "pets_list_2"], []),
        ({"include": ["pets/*", "DELETE /admin/*"]}, ["pets_list_2", "delete_admin_id"], []),
        ({"exclude": ["* /admin*"], "read_only": True}, ["pets_list"], []),
    ],
)
def test_naming_choosing_and_skipping(choice, names, skipped):
    kit = HttpToolkit.from_openapi(PETS, "http://a.test", **choice)
    assert ([tool.name for tool in kit], list(kit.skipped)) == (names, skipped)
    assert "#/nowhere" in kit.skipped.get("get_admin_id", "#/nowhere")


@pytest.mark.parametrize(
    ("source", "options", "fault"),
    [
        ({"tools": []}, {}, "is not a Swagger"),
        (PETS, {}, "pass base_url="),
        (PETS, {"base_url": "a.test"}, "must start with http"),
        (PETS, {"base_url": "http://a.test", "timout": 1}, "timout"),
        ("nowhere.yaml", {}, r"nowhere\.yaml: cannot be read"),
    ],
)
def test_faults_of_the_whole(source, options, fault):
    with pytest.raises(DefinitionError, match=fault):
        HttpToolkit.from_openapi(source, **options)


YAML_SPEC = """
openapi: 3.1.0
servers: [{url: "SERVER/{v}", variables: {v: {default: v1}}}]
paths:
  /a:
    post:
      requestBody: {content: {application/json: {schema: {$ref: "parts/a.yaml#/A"}}}}
      responses: {200: {description: fine}}
  /b:
    get:
      parameters: [{$ref: "OUTSIDE"}]
"""
PARTS = {
    "parts/a.yaml": "A: {properties: {day: {$ref: '#/Day'}, flag: {$ref: b.json}}}\n"
    "Day: {type: string, example: 2031-04-05, enum: [2031-04-05, yes, no, on]}",
    "parts/b.json": '{"type": "boolean"}',
}
MEMBERS = {
    "day": {"type": "string", "enum": ["2031-04-05", "yes", "no", "on"]},
    "flag": {"type": "boolean"},
}


@pytest.mark.parametrize("outside", ["../outside.json", "link.json", "FILE", "URL"])
def test_a_local_spec_reaches_only_its_folder(tmp_path, server, outside):
    folder, beyond = tmp_path / "my api", tmp_path / "outside.json"
    (folder / "parts").mkdir(parents=True)
    beyond.write_text(json.dumps(parameter("q")))
    (folder / "link.json").symlink_to(beyond)
    text = YAML_SPEC.replace(
        "OUTSIDE", {"FILE": beyond.as_uri(), "URL": server.url}.get(outside, outside)
    )
    for name, content in (PARTS | {"api.yaml": text.replace("SERVER", server.url)}).items():
        (folder / name).write_text(content, encoding="utf-8-sig", newline="\r\n")
    kit = HttpToolkit.from_openapi(folder / "api.yaml")
    assert (kit["post_a"].schema["properties"], kit["post_a"].url) == (
        MEMBERS,
        f"{server.url}/v1/a",
    )
    assert ("may reach only" in kit.skipped["get_b"], server.received) == (True, [])


def test_a_remote_spec_reaches_only_its_origin(server, other):
    def host(root):
        files = PARTS | {"api": root.replace("OUTSIDE", other.url + "/p.json")}
        server.respond = lambda request: Response(
            files[request.path.removeprefix("/docs/")].encode()
        )
        return server.url + "/docs/api"

    kit = HttpToolkit.from_openapi(host(YAML_SPEC.replace("SERVER", "..")))
    assert (kit["post_a"].schema["properties"], kit["post_a"].url) == (
        MEMBERS,
        f"{server.url}/v1/a",
    )
    assert (list(kit.skipped), other.received) == (["get_b"], [])
    url = host(YAML_SPEC.replace("SERVER", other.url))
    with pytest.raises(DefinitionError, match="another origin; pass base_url="):
        HttpToolkit.from_openapi(url)
    assert HttpToolkit.from_openapi(url, other.url)["post_a"].url == f"{other.url}/a"


def test_a_spec_that_moved_to_another_origin_needs_base_url(server, other):
    server.respond = lambda _: redirect(other.url)
    other.answer(PETS)
    with pytest.raises(DefinitionError, match="base_url="):
        HttpToolkit.from_openapi(server.url)
    other.answer("", 404)
    with pytest.raises(DefinitionError, match="status 404") as caught:
        HttpToolkit.from_openapi(server.url + "?key=canary")
    assert "canary" not in str(caught.value)


@pytest.mark.parametrize(
    ("choice", "warning"),
    [
        ({"exclude": ["DELETE"]}, "no operation matches .'DELETE'"),
        ({"exclude": "*"}, "leave no operation"),
    ],
)
def test_a_choice_that_cannot_be_meant_warns(choice, warning):
    with pytest.warns(UserWarning, match=warning):
        HttpToolkit.from_openapi(PETS, "http://a.test", **choice)


def test_a_base_url_with_a_query_is_refused():
    with pytest.raises(DefinitionError, match="use query="):
        HttpToolkit.from_openapi(PETS, "http://a.test/api?v=1")


def test_options_about_an_argument_go_to_the_operations_that_have_it(server):
    paths = {"/a": {"get": {"parameters": [parameter("p", schema=INTEGER)]}}, "/b": {"get": {}}}
    server.respond = lambda request: Response(
        [] if ("p", "3") in request.query else [request.target]
    )
    kit = HttpToolkit.from_openapi(
        spec(paths), server.url, paginate={"page": "p"}, parameters={"p": {"minimum": 1}}
    )
    assert [tool.call().body for tool in kit] == [["/a?p=1", "/a?p=2"], ["/b"]]
    assert kit["get_a"].schema["properties"] == {"p": INTEGER | {"minimum": 1}}
