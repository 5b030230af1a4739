import pytest

from http_tool_adapters import ArgumentError, DefinitionError, HttpTool

FORM, MULTIPART = "application/x-www-form-urlencoded", "multipart/form-data"
TYPES = ["application/json", FORM, MULTIPART]
EXTRA = {"extra_members": {"spread": True}}


@pytest.fixture
def open_body(make):
    def open_body(content_type, **options):
        listed = {"body": {"title": "${title}", "role": "user"}, "required": []}
        tool = make(headers={"Content-Type": content_type}, parameters=EXTRA, **listed | options)
        return HttpTool.from_dict(tool.to_dict())

    return open_body


def test_they_follow_the_listed_members_in_each_encoding(open_body, server):
    given = {"title": "t", "extra_members": {"a&b": "${title}", "n": [1, 2], "o": {"k": 1}}}
    for content_type in TYPES:
        open_body(content_type).call(given)
    as_json, as_form, as_parts = server.received
    assert as_json.json == {"title": "t", "role": "user", **given["extra_members"]}
    start = [("title", "t"), ("role", "user"), ("a&b", "${title}"), ("n", "1"), ("n", "2")]
    assert as_form.form == [*start, ("o[k]", "1")]
    assert [(name, data.decode()) for name, _, data in as_parts.parts] == [*start, ("o", '{"k":1}')]


@pytest.mark.parametrize("content_type", TYPES)
@pytest.mark.parametrize("name", ["title", "role", "ROLE"])
def test_they_cannot_set_a_listed_member_even_one_left_out(open_body, content_type, name):
    with pytest.raises(ArgumentError, match=f"extra_members: cannot set {name.lower()}"):
        open_body(content_type).preview({"extra_members": {name: "admin"}})


@pytest.mark.parametrize("content_type", [FORM, MULTIPART])
@pytest.mark.parametrize("name", ["role[]", "role[a]", "[role]", " role", "role.a"])
def test_nor_under_a_spelling_that_a_form_parser_reads_as_it(open_body, content_type, name):
    with pytest.raises(ArgumentError, match="cannot set role"):
        open_body(content_type).preview({"extra_members": {name: "admin"}})


@pytest.mark.parametrize("content_type", TYPES)
def test_a_body_may_hold_nothing_else(open_body, content_type):
    tool = open_body(content_type, body={}, omit_empty_body=True)
    assert b"value" in tool.preview({"extra_members": {"a": "value"}}).content
    assert tool.preview({"extra_members": {}}).content == tool.preview().content == b""


@pytest.mark.parametrize("options", [{}, {"body": ["${a}"]}, {"body": "${a}"}, {"body": "text"}])
def test_they_need_a_body_with_members(make, options):
    with pytest.raises(DefinitionError, match="extra_members"):
        make(parameters=EXTRA, **options)


@pytest.mark.parametrize("content_type", TYPES)
def test_they_cannot_set_what_the_spec_calls_read_only(convert, content_type):
    properties = {"title": {"type": "string"}, "owner": {"type": "string", "readOnly": True}}
    schema = {"type": "object", "properties": properties, "additionalProperties": True}
    tool = convert({"requestBody": {"content": {content_type: {"schema": schema}}}})
    assert b"blue" in tool.preview({"extra_members": {"colour": "blue"}}).content
    assert "owner" not in str(tool.schema)
    with pytest.raises(ArgumentError, match="cannot set owner"):
        tool.preview({"extra_members": {"Owner": "me"}})
