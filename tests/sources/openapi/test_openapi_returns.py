"""What an imported tool keeps about its API and its answer."""

import pytest

from http_tool_adapters import DefinitionError, HttpTool, HttpToolkit
from tests.support.specs import INTEGER, TEXT, array, members, ref, spec

PERSON = members(url=TEXT, age=INTEGER, boss=ref("Person"), name=TEXT, id=INTEGER)
FIELDS = ["id", "name", "age", "boss.id", "boss.name", "url"]
LOST = "get" + "Погода"


def load(operation, version="3.0.3", **root):
    paths = {"/people": {"get": {"operationId": "people"} | operation}}
    described = spec(paths, version, Person=PERSON, Loop=array(ref("Loop"))) | root
    return HttpToolkit.from_openapi(described, "http://a.test")


def returns(response, version="3.0.3"):
    responses = {"404": {"schema": members(error=TEXT)}, 200: response}
    return load({"responses": responses}, version)["people"].to_dict().get("returns")


def as_json(**media):
    return {"content": {"application/json": media}}


@pytest.mark.parametrize(
    ("schema", "fields"),
    [
        (ref("Person"), FIELDS),
        (array(ref("Person")), [f"[].{name}" for name in FIELDS]),
        ({"anyOf": [{"type": "null"}, ref("Person")]}, FIELDS),
        ({"allOf": [members(tags=array(TEXT)), members(id=TEXT)]}, ["id", "tags[]"]),
        (members(page=TEXT, rows=array(members(id=TEXT))), ["rows[].id", "page"]),
        (members(id=TEXT, lost=ref("Missing")), ["id", "lost"]),
    ],
)
def test_identifier_and_label_come_first(schema, fields):
    assert returns(as_json(schema=schema)) == fields
    assert returns({"schema": schema}, "2.0") == fields


def test_an_example_stands_in_for_a_schema():
    example, fields = {"rows": [{"size": 1, "id": 2}]}, ["rows[].id", "rows[].size"]
    assert returns(as_json(example=example)) == fields
    assert returns(as_json(schema={"type": "object"}, examples={"a": {"value": example}})) == fields
    assert returns({"examples": {"application/json": example}}, "2.0") == fields


def test_a_wide_answer_is_cut_but_keeps_its_identifier():
    wide = members(**{f"f{number}": TEXT for number in range(60)}, id=TEXT)
    assert returns(as_json(schema=wide)) == ["id", *(f"f{number}" for number in range(29))]


@pytest.mark.parametrize(
    "schema",
    [
        7,
        [],
        ref("Missing"),
        ref("Loop"),
        {"$ref": "b.json"},
        {"oneOf": 3},
        members(**{"\ud800": 1}),
    ],
)
def test_a_faulty_answer_skips_nothing(schema):
    assert returns(as_json(schema=schema)) is None


@pytest.mark.parametrize("file", ["tools.yaml", "tools.json"])
def test_what_was_learned_is_saved(tmp_path, file):
    answer = {"200": as_json(schema=ref("Person"))}
    operation = {"operationId": LOST, "tags": ["Sky", 7], "responses": answer}
    with pytest.warns(UserWarning, match=r"'getПогода' is get; .* tool\.replace\(name=\)"):  # noqa: RUF001
        load(operation, info={"title": "Weather"}).save(tmp_path / file)
    kit = HttpToolkit.from_file(tmp_path / file)
    kept = {"api": "Weather", "tags": ["Sky", "7"], "operation_id": LOST, "returns": FIELDS}
    assert kit["get"].to_dict().items() >= kept.items()
    assert kit.search("погода") == [kit["get"]]
    bare = kit["get"].replace(**dict.fromkeys(kept))
    assert (bare.description, bare.schema) == (kit["get"].description, kit["get"].schema)


def test_an_id_that_the_name_holds_is_not_repeated():
    assert "operation_id" not in load({"operationId": "people_list"})["people_list"].to_dict()


def test_tags_are_a_list():
    with pytest.raises(DefinitionError, match="tags: must be a list"):
        HttpTool(name="t", url="http://a.test", tags="one")
