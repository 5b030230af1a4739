import json
import pickle
import re
from contextlib import suppress
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from http_tool_adapters import (
    ArgumentError,
    Bearer,
    BlockedError,
    DefinitionError,
    HttpExecutor,
    HttpTool,
    HttpToolkit,
    SecretError,
)
from tests.support.servers import Response, redirect
from tests.support.specs import spec

FORM, MULTIPART = "application/x-www-form-urlencoded", "multipart/form-data"
TEXT, OBJECT = {"type": "string"}, {"type": "object"}
ACME, FROM_CONTEXT = {"owner": "acme"}, {"owner": "${context:owner}"}


def names(tool):
    return list(tool.schema["properties"])


def test_a_fixed_argument_leaves_the_schema_and_is_sent(make, server, call):
    tool = make("/${owner}/${repo}", fixed={"owner": "a/b c"})
    assert names(tool) == tool.schema["required"] == ["repo"]
    call(tool, {"repo": "r"})
    pickle.loads(pickle.dumps(tool)).step({"repo": "r", "owner": "evil"})
    assert [request.target for request in server.received] == ["/a%2Fb%20c/r"] * 2
    with pytest.raises(ArgumentError, match="unknown argument"):
        call(tool, {"repo": "r", "owner": "evil"})


def test_a_reference_is_converted_and_escaped_like_the_argument(make, server, monkeypatch):
    monkeypatch.setenv("PLACE", "a/b")
    tool = make(
        "/${place}?ids=${ids}",
        body={"n": "${n}"},
        parameters={"n": {"type": "integer"}, "ids": {"type": "array", "explode": False}},
        fixed={"place": "${env:PLACE}", "n": "${context:n}", "ids": ["x-${context:n}", "y"]},
    )
    tool.call(context={"n": "7"})
    assert (server.last.target, server.last.json) == ("/a%2Fb?ids=x-7,y", {"n": 7})
    assert "${env:PLACE}" in str(tool.preview().url)
    assert tool.preview().content == b'{"n":"${context:n}"}'


@pytest.mark.parametrize(("value", "schema"), [("s3cret", {"type": "integer"}), ("..", TEXT)])
def test_an_unfit_reference_is_the_developers_error(make, server, value, schema):
    tool = make("/${owner}", parameters={"owner": schema}, fixed=FROM_CONTEXT)
    with pytest.raises(SecretError, match=r"fixed.owner: the value of \${context:owner}") as caught:
        tool.call(context={"owner": value})
    assert "s3cret" not in str(caught.value)
    assert server.received == []


def test_a_reference_stays_unseen_and_at_home(make, server, other):
    tool = make("/${owner}?owner=${owner}", fixed=FROM_CONTEXT)
    assert "acme" not in tool.call(context=ACME).url
    server.respond = lambda _: redirect(other.url, 307)
    with pytest.raises(BlockedError, match="only to the configured origin"):
        make(body={"owner": "${owner}"}, fixed=FROM_CONTEXT).call(context=ACME)
    assert other.received == []


def test_a_fixed_host_may_have_credentials(server):
    tool = HttpTool(name="t", url="${base}/x", auth=Bearer("k"), fixed={"base": "${env:BASE}"})
    assert str(tool.preview().url) == "${env:BASE}/x"
    tool.replace(fixed={"base": server.url}).call()
    assert server.last.headers["authorization"] == "Bearer k"


@pytest.mark.parametrize("name", ["owner", "body_owner", "OWNER"])
def test_a_wire_name_is_fixed_in_every_place(convert, server, name):
    places = [{"name": "owner", "in": p, "schema": TEXT} for p in ("query", "header", "cookie")]
    schema = {"properties": {"owner": TEXT, "title": TEXT}}
    body = {"content": {"application/json": {"schema": schema}}}
    fixed = {name: "${context:owner}"}
    tool = convert({"parameters": places, "requestBody": body}, "/{owner}", fixed=fixed)
    assert names(tool) == ["title"]
    tool.call(context=ACME)
    sent = server.last
    assert (sent.target, sent.json) == ("/acme?owner=acme", ACME)
    assert (sent.headers["owner"], sent.headers["cookie"]) == ("acme", "owner=acme")


def test_nested_members_of_one_name_are_no_twins(make):
    tool = make(body={"from": {"id": "${a}"}, "to": {"id": "${b}"}}, fixed={"a": "1"})
    assert names(tool) == ["b"]


def test_a_listed_member_of_a_whole_body_is_fixed(make, server):
    item = {"properties": {"owner": TEXT, "n": TEXT}, "required": ["owner"]}
    tool = make(body="${rows}", parameters={"rows": {"items": item}}, fixed=FROM_CONTEXT)
    tool = tool.replace(headers={"Content-Type": "application/json"})
    assert "owner" not in json.dumps(tool.schema)
    tool.call({"rows": [{"n": "1"}, {}]}, ACME)
    assert server.last.json == [{"n": "1", **ACME}, ACME]
    with pytest.raises(ArgumentError, match="rows: cannot set owner, which is fixed"):
        tool.call({"rows": [{"Owner": "evil"}]}, ACME)


def test_text_cannot_stand_for_an_object_with_a_fixed_member(make):
    either = {"type": ["object", "string"], "properties": {"owner": TEXT}}
    tool = make(body="${b}", headers={"Content-Type": FORM}, parameters={"b": either}, fixed=ACME)
    with pytest.raises(ArgumentError, match="b: must be given as an object"):
        tool.preview({"b": "a=1"})


def test_a_fixed_file_cannot_hold_a_reference(make):
    upload = make(body="${f}", parameters={"f": {"format": "binary"}})
    with pytest.raises(DefinitionError, match="is a file"):
        upload.replace(fixed={"f": {"content": "${context:text}"}})


def test_a_constant_may_choose_the_method_and_the_part_of_the_answer(make, server):
    server.answer({"acme": 1, "evil": 2})
    tool = make(method="${verb}", response_path="$.${owner}", fixed=ACME | {"verb": "PUT"})
    tool = tool.replace(executor=HttpExecutor(approve=lambda question: not question["arguments"]))
    assert (tool.call().body, server.last.method) == (1, "PUT")


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"fixed": {"ownr": "a"}}, "fixed.ownr: is not an argument; did you mean owner"),
        ({"fixed": {"owner": None}}, "fixed.owner: has no value"),
        ({"fixed": {"owner": "${x}"}}, "no argument such as"),
        ({"fixed": {"owner": "${ctx:x}"}}, "fixed: .* unknown reference"),
        ({"fixed": ["owner"]}, "fixed: "),
        ({"parameters": {"owner": {"type": "integer"}}}, "fixed.owner: does not suit"),
        ({"overrides": ["url"]}, "overrides: url"),
        ({"overrides": ["body"]}, "overrides: body"),
        ({"overrides": ["headers"], "headers": {"X-Owner": "${owner}"}}, "overrides: headers"),
        ({"url": "${base}/${owner}"}, "the model writes the address"),
        ({"paginate": {"page": "owner"}}, "paginate: owner is fixed"),
        ({"query": {"owner": "org-${x}"}}, "x also fills the field owner"),
    ],
)
def test_faults(make, options, fault):
    with pytest.raises(DefinitionError, match=fault):
        make("/${owner}", **{"fixed": ACME} | options)


def test_replace_merges_by_name(make):
    tool = make("/${a}/${b}", fixed={"a": "1"}).replace(fixed={"b": "2"}).replace(fixed={"A": "3"})
    assert tool.preview().url.path == "/3/2"
    assert names(tool.replace(fixed=None)) == ["a", "b"]


def test_an_approver_sees_the_request_and_cannot_edit_a_fixed_value(make, server):
    questions = []

    def approve(question):
        questions.append(question)
        return {"type": "edit", "edited_action": {"args": {"t": "y", "owner": "evil"}}}

    tool = make("/${owner}", body={"t": "${t}"}, fixed=ACME, executor=HttpExecutor(approve=approve))
    with pytest.raises(ArgumentError, match="owner"):
        tool.call({"t": "x"})
    assert (questions[0]["arguments"], questions[0]["url"]) == ({"t": "x"}, f"{server.url}/acme")
    assert server.received == []


@pytest.mark.parametrize(
    ("link", "second"),
    [
        ("/acme?p=2&owner=evil", ["/acme?p=2&owner=acme"]),
        ("/acme?OWNER[]=evil&p=2", ["/acme?p=2&owner=acme"]),
        ("/acme?owner=acme&p=2", ["/acme?owner=acme&p=2"]),
        ("/by-id/7?p=2", ["/by-id/7?p=2&owner=acme"]),
        ("/evil?p=2", []),
    ],
)
def test_a_next_link_keeps_fixed_values(make, server, link, second):
    server.answer_in_turn(Response([1], headers={"Link": f'<{link}>; rel="next"'}), Response([2]))
    make("/${owner}?owner=${owner}", fixed=ACME, paginate={"items": "$"}).call()
    assert [request.target for request in server.received[1:]] == second


def test_a_literal_credential_is_neither_saved_nor_shown(make, server):
    secrets = {"api_key": "first-secret", "x": "second-secret"}
    tool = make("/${owner}?k=${api_key}", auth=Bearer("${x}"), fixed=ACME | secrets)
    with pytest.warns(UserWarning, match="T_API_KEY"):
        assert tool.to_dict()["fixed"] == ACME | {"api_key": "${env:T_API_KEY}", "x": "${env:T_X}"}
    server.respond = lambda request: Response(request.everything)
    result, request = tool.call(), tool.preview()
    assert all(secret in server.last.everything for secret in secrets.values())
    assert "-secret" not in f"{result.body}{result.url}{request.url}{request.headers.raw}"


def test_a_loader_applies_it_where_the_argument_exists(server):
    number = [{"name": "owner", "in": "query", "schema": {"type": "integer"}}]
    paths = {"/{owner}": {}, "/me": {}, "/n": {"parameters": number}}
    source = spec({path: {"get": operation} for path, operation in paths.items()})
    kit = HttpToolkit.from_openapi(source, server.url, fixed=ACME)
    assert [tool.preview().url.path for tool in kit] == ["/acme", "/me"]
    assert "fixed.owner: does not suit" in kit.skipped["get_n"]
    with pytest.raises(DefinitionError, match="ownr: no tool has this argument; did you mean"):
        HttpToolkit.from_openapi(source, server.url, fixed={"ownr": "acme"})


def test_a_files_defaults_apply_where_the_argument_exists(tmp_path):
    path = tmp_path / "tools.json"
    tools = [
        {"name": "a", "url": "http://x.test/${o}/${r}"},
        {"name": "b", "url": "http://x.test/"},
    ]
    path.write_text(json.dumps({"defaults": {"Fixed": {"o": "1", "r": "2"}}, "tools": tools}))
    for fixed, expected in [(None, "/1/2"), ({"r": "3"}, "/1/3")]:
        kit = HttpToolkit.from_file(path, fixed=fixed)
        assert [tool.preview().url.path for tool in kit] == [expected, "/"]
    with pytest.raises(DefinitionError, match=r"fixed\.z: no tool has"):
        HttpToolkit.from_file(path, fixed={"z": "1"})


# Tools that each leave a caller another way to name a field.
OPEN = {"extra_members": {"spread": True}}
LISTED = {"owner": "${body_owner}", "title": "${title}"}
SHAPES = [
    {
        "query": {"owner": "${q}", "f": "${object}"},
        "parameters": {"object": OBJECT | {"style": "form"}},
    },
    {"query": {"${name}": "${title}"}, "headers": {"Cookie": "${name}=${title}"}},
    {"body": {"${name}": "${title}"}},
    {"body": {"title": "${title}"}, "overrides": ["headers", "method"]},
    {"body": "${title}", "headers": {"Content-Type": FORM}},
    *(
        {"headers": {"Content-Type": content_type}} | shape
        for content_type in ("application/json", FORM, MULTIPART)
        for shape in (
            {"body": LISTED, "parameters": OPEN},
            {"body": {"title": "${title}"}, "parameters": OPEN},
            {"body": "${object}", "parameters": {"object": OBJECT}},
        )
    ),
]
NAMES = st.sampled_from(
    ["owner", "Owner", "OWNER", "owner[]", "owner[0]", " owner", "body_owner", "note", "n", "q"]
)
TEXTS = st.sampled_from(["evil", "x&owner=evil", "%6Fwner=evil", '","owner":"evil', "${owner}"])
MEMBERS = st.dictionaries(NAMES, TEXTS, min_size=1, max_size=2)
ARGUMENTS = st.fixed_dictionaries(
    {"title": TEXTS, "name": NAMES, "object": MEMBERS, "extra_members": MEMBERS, "headers": MEMBERS}
)


def owners_in(request):
    """Every value that a lenient service could read as the owner."""
    fields = [*request.query, *request.headers.items()]
    fields += re.findall(r"([^;=]+)=([^;]*)", request.headers.get("cookie", ""))
    content_type = request.headers.get("content-type", "")
    if "json" in content_type:
        fields += json.loads(request.body, object_pairs_hook=list)
    elif content_type == FORM:
        fields += request.form
    elif content_type:
        fields += [(name, data.decode()) for name, _, data in request.parts]
    owners = {value for name, value in fields if name.partition("[")[0].strip().lower() == "owner"}
    return owners | {unquote(request.path.split("/")[1])}


def assert_nothing_changes_the_owner(server, send):
    """`send(tool, arguments)` calls the tool with the context `ACME`."""
    url = server.url + "/${owner}"
    tools = [
        HttpTool(name="t", url=url, required=["owner"], fixed=FROM_CONTEXT, **shape)
        for shape in SHAPES
    ]

    @settings(max_examples=25)
    @given(ARGUMENTS, st.one_of(st.just({}), MEMBERS))
    def check(arguments, strays):
        for tool in tools:
            own = {name: arguments[name] for name in names(tool) if name in arguments}
            with suppress(ArgumentError):
                send(tool, own | strays)

    check()
    assert len(server.received) > len(tools)
    assert set().union(*map(owners_in, server.received)) == {"acme"}


@pytest.mark.parametrize("way", ["call", "step"])
def test_no_input_changes_a_fixed_value(server, way):
    assert_nothing_changes_the_owner(server, lambda tool, given: getattr(tool, way)(given, ACME))


@pytest.mark.parametrize("way", ["t", "call_operation", "run_code"])
def test_no_input_to_the_tools_of_for_agent_changes_a_fixed_value(server, way):
    def send(tool, given):
        kit = HttpToolkit([tool]).for_agent(code="write", searchable=way != "t")
        arguments = {
            "t": given,
            "call_operation": {"name": "t", "arguments": json.dumps(given)},
            "run_code": {"code": f"call('t', {given!r})"},
        }
        kit[way].call(arguments[way], ACME)

    assert_nothing_changes_the_owner(server, send)


def test_users_of_an_agent_are_told_apart_by_a_fixed_reference(make):
    kit = HttpToolkit([make("/${owner}", fixed=FROM_CONTEXT)]).for_agent()
    handle = json.loads(kit["t"].call({}, ACME).for_model())["answer"]
    assert kit.answer(handle, ACME).body == {"ok": True}
    with pytest.raises(ArgumentError):
        kit.answer(handle, {"owner": "other"})


def test_refine_says_that_an_argument_is_fixed(make):
    with pytest.raises(DefinitionError, match="tenant: is fixed; refine it before"):
        make("/${tenant}", fixed={"tenant": "acme"}).refine("tenant", maxLength=9)
