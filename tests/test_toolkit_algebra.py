import pytest

from http_tool_adapters import DefinitionError, HttpTool, HttpToolkit
from tests.support.specs import spec

BASE = "https://api.example.com/v1"
PARAMETERS = [
    {"name": "limit", "in": "query", "schema": {"type": "integer"}},
    {"name": "X-Org", "in": "header", "required": True, "schema": {"type": "string"}},
]
SPEC = spec(
    {
        "/repos/{owner}/{repo}": {
            "get": {"operationId": "repos/get", "tags": ["Code"]},
            "delete": {"operationId": "repos/delete", "tags": ["Code"]},
        },
        "/users/{owner}": {"get": {"operationId": "getUser", "parameters": PARAMETERS}},
        "/admin/users": {"post": {"operationId": "addUser"}},
        "/broken": {"get": {"operationId": "broken", "parameters": [{"$ref": "#/nowhere"}]}},
    }
)


def names(kit):
    return [tool.name for tool in kit]


@pytest.fixture(scope="module")
def kit():
    return HttpToolkit.from_openapi(SPEC, BASE)


def test_a_sum_needs_distinct_names(kit):
    with pytest.raises(DefinitionError, match=r"getUser.*prefixed"):
        kit + kit
    both = kit + kit.prefixed("crm")
    assert names(both) == names(kit) + [f"crm_{name}" for name in names(kit)]
    assert list(both.skipped) == ["broken", "crm_broken"]


def test_long_names_stay_valid_and_distinct():
    kit = HttpToolkit(HttpTool(name="a" * 63 + end, url=BASE) for end in "xy").prefixed("crm")
    assert len(kit) == 2
    assert {len(name) for name in names(kit)} == {64}


@pytest.mark.parametrize(
    "choice",
    [
        {"include": ["repos/*"]},
        {"include": ["repos/get", "adduser"]},
        {"include": "code", "read_only": True},
        {"include": ["GET /users/{owner}"]},
        {"exclude": ["* /users*", "DELETE *"]},
    ],
)
def test_filter_chooses_as_the_loader_does(kit, choice, tmp_path):
    expected = names(HttpToolkit.from_openapi(SPEC, BASE, **choice))
    kit.save(tmp_path / "saved.json")
    assert names(kit.filter(**choice)) == expected
    assert names(HttpToolkit.from_file(tmp_path / "saved.json").filter(**choice)) == expected
    assert names(kit.prefixed("a").filter(**choice)) == [f"a_{name}" for name in expected]


def test_filter_warns_of_a_glob_that_matches_nothing(kit):
    with pytest.warns(UserWarning, match="no tool matches.*issues/"):
        assert len(kit.filter(exclude=["issues/*"])) == len(kit)


def test_filter_keeps_the_tools_that_have_every_fixed_name(kit):
    pinned = kit.replace(fixed={"owner": "acme"})
    assert names(pinned.filter(fixed=True)) == ["repos_get", "repos_delete", "getUser"]
    pinned = pinned.replace(fixed={"repo": "site"})
    assert names(pinned.filter(fixed=True)) == ["repos_get", "repos_delete"]
    assert pinned["repos_get"].preview().url.path == "/v1/repos/acme/site"
    with pytest.warns(UserWarning, match="no tool has every fixed name"):
        assert names(pinned.filter(include=["getUser"]).filter(fixed=True)) == []
    with pytest.raises(DefinitionError, match="nothing is fixed"):
        pinned.replace(fixed=None).filter(fixed=True)
    with pytest.raises(DefinitionError, match="no tool has this argument"):
        kit.replace(fixed={"tenant": "a"})


def test_replace_lays_options_over_each_tool(kit):
    changed = kit.replace(
        headers={"x-org": "7"}, parameters={"limit": {"maximum": 5}}, paginate={"page": "limit"}
    )
    assert changed["getUser"].schema["properties"] == {
        "owner": {"type": "string"},
        "limit": {"type": "integer", "maximum": 5},
    }
    assert changed["addUser"].preview().headers["x-org"] == "7"
    assert changed.skipped == kit.skipped
    assert "x-org" not in kit["addUser"].preview().headers


def test_a_searchable_toolkit_can_only_be_added(kit):
    searchable = kit.searchable()
    assert names(searchable + kit) == names(searchable) + names(kit)
    for derive in (searchable.filter, searchable.replace, lambda: searchable.prefixed("a")):
        with pytest.raises(DefinitionError, match="the toolkit that it was made from"):
            derive()


def test_refine_amends_one_argument(kit):
    tool = kit["getUser"]
    refined = tool.refine("limit", maximum=5).refine("X_Org", default="a")
    assert refined.schema["properties"] == tool.schema["properties"] | {
        "limit": {"type": "integer", "maximum": 5},
        "X_Org": {"type": "string", "default": "a"},
    }
    assert refined.schema["required"] == ["owner"]
    assert refined.refine("limit", maximum=None).schema["properties"]["limit"] == {
        "type": "integer"
    }
    with pytest.raises(DefinitionError, match="did you mean limit"):
        tool.refine("limt", maximum=5)


def test_filter_tells_apart_ids_that_differ_only_in_punctuation():
    ids = ["repos/get", "repos.get", "repos_get", "repos/get-all", "repos-archive/list"]
    root = spec({f"/{n}": {"get": {"operationId": given}} for n, given in enumerate(ids)})
    kit = HttpToolkit.from_openapi(root, "http://a.test")
    for glob in (*ids[:2], "repos/*"):
        loaded = HttpToolkit.from_openapi(root, "http://a.test", include=[glob])
        for whole in (kit, kit.prefixed("git")):
            assert [t.url for t in whole.filter(include=[glob])] == [t.url for t in loaded]
