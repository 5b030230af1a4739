"""Native files: loading them as people save them, and saving them without credentials."""

import base64
import json
import re
from pathlib import Path

import httpx
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from http_tool_adapters import ApiKey, Basic, Bearer, DefinitionError, HttpTool, HttpToolkit, OAuth2

VERSION_1 = Path(__file__).parents[1] / "data" / "version-1.yaml"


def load(tmp_path, content, name="tools.yaml", **options):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return HttpToolkit.from_file(path, **options)


def dicts(kit):
    return [tool.to_dict() for tool in kit]


def test_a_version_1_file_sends_what_it_says(server, monkeypatch):
    monkeypatch.setenv("SHOP_URL", server.url)
    monkeypatch.setenv("SHOP_KEY", "k")
    server.answer({"items": [{"id": 1, "more": 2}]}, headers={"ETag": "e"})
    kit = HttpToolkit.from_file(VERSION_1)
    result = kit["find_books"].call({"shelf": "a/b", "q": "no", "tags<": ["x", "y"]})
    assert result.for_model() == '{"status":200,"headers":{"ETag":"e"},"body":[{"id":1}]}'
    assert (
        server.last.target == "/books/a/b?q=no&tags=x,y&country=NO&zip=01234&since=2031-04-05&key=k"
    )
    assert (server.last.headers["x-team"], server.last.headers["accept"]) == (
        "shop",
        "application/json",
    )
    kit["order"].call()
    assert (server.last.json, server.last.headers["authorization"]) == (
        {"id": 1, "note": "Costs ${5}"},
        "Basic azo=",
    )


SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "blank lines": lambda text: "\n\n" + text.replace("\n", "\n\n"),
    "other case": lambda text: re.sub(
        r'\b(url|name|tools|version|auth)(?="?:)', lambda m: m[0].upper(), text
    ),
}


@pytest.mark.parametrize("name", ["tools.yaml", "TOOLS.JSON"])
@pytest.mark.parametrize("variant", SAVED_AS)
def test_files_as_editors_save_them(tmp_path, name, variant):
    kit = HttpToolkit.from_file(VERSION_1)
    kit.save(tmp_path / name)
    assert dicts(
        load(tmp_path, SAVED_AS[variant]((tmp_path / name).read_text("utf-8")), name)
    ) == dicts(kit)


def test_one_tool_a_list_and_merge_keys(tmp_path):
    assert len(load(tmp_path, "---\nname: a\nurl: http://a.test\n---\n")) == 1
    kit = load(
        tmp_path,
        "- &a {name: a, url: 'http://a.test', retries: 2}\n- {<<: *a, name: b}\n"
        "- {url: 'http://c.test', method: GET}",
    )
    assert [(tool.name, tool.to_dict().get("retries")) for tool in kit] == [
        ("a", 2),
        ("b", 2),
        ("get_c_test", None),
    ]


def test_options_win_over_the_file():
    loaded = HttpToolkit.from_file(VERSION_1, timeout=9, headers={"x-team": "mine"})[
        "find_books"
    ].to_dict()
    assert (loaded["timeout"], loaded["headers"]) == (
        9,
        {"Accept": "application/json", "x-team": "mine"},
    )


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
BAD_FILES = {
    "is empty": ("t.yaml", "# nothing\n"),
    "not UTF-8": ("t.yaml", "description: café".encode("cp1252")),
    "no-break spaces": ("t.yaml", "name:\xa0t\nurl: a"),
    "is HTML": ("t.yaml", "<!doctype html>"),
    "Markdown fence": ("t.json", "```json\n{}\n```"),
    "line 2: .*not tabs": ("t.yaml", "headers:\n\tA: b"),
    r"line 1: .*in quotes": ("t.yaml", "body: {a: ${a}}"),
    "line 2: has the key 'url' twice": ("t.yaml", "url: a\nurl: b"),
    "'url' twice in one object": ("t.json", '{"url": 1, "url": 2}'),
    "not valid JSON .*line 1": ("t.json", '{"url": 1,}'),
    "several YAML documents": ("t.yaml", "a: 1\n---\nb: 2"),
    "has the tag": ("t.yaml", "a: !!python/object/apply:os.getcwd []"),
    "line 1: .*nest": ("t.yaml", "[" * 100_000),
    "json: is nested too deeply": ("t.json", "[" * 100_000),
    "aliases are expanded": ("t.yaml", BOMB),
    "that holds it": ("t.yaml", "&a [*a]"),
    "reads version 1, not 2": ("t.yaml", "version: 2\ntools: []"),
    "tools: must be a list": ("t.yaml", "version: 1"),
    "tool 1: name: is missing": ("t.yaml", "tools: [{url: 'http://a.test', method: GET}]"),
    "from_openapi": ("t.yaml", "openapi: 3.1.0"),
    "must hold a tool": ("t.yaml", "words"),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_names_the_cause(tmp_path, cause):
    name, content = BAD_FILES[cause]
    with pytest.raises(DefinitionError, match=cause) as caught:
        load(tmp_path, content, name)
    assert str(caught.value).startswith(str(tmp_path / name))


def test_a_missing_or_oversized_file(tmp_path):
    path = tmp_path / "tools.yaml"
    with pytest.raises(DefinitionError, match="cannot be read"):
        HttpToolkit.from_file(path)
    with path.open("wb") as file:
        file.truncate(65 * 2**20)
    with pytest.raises(DefinitionError, match="64 MiB"):
        HttpToolkit.from_file(path)


def test_every_fault_has_its_file_tool_and_field(tmp_path):
    good = {"name": "good", "url": "http://a.test"}
    content = json.dumps([good, {"name": "bad", "url": "x", "timeout": 0}, 7, good])
    with pytest.raises(DefinitionError) as caught:
        load(tmp_path, content)
    places = [fault.split(": ")[:3] for fault in caught.value.args]
    path = str(tmp_path / "tools.yaml")
    assert places[:2] == [[path, "bad", "timeout"], [path, "bad", "url"]]
    kit = load(tmp_path, content, skip_invalid=True)
    assert ([tool.name for tool in kit], list(kit.skipped)) == (["good"], ["bad", "tool 3", "good"])


@pytest.mark.parametrize(
    ("options", "variables"),
    [
        ({"auth": Bearer("canary")}, {"MY_TOOL_TOKEN": "canary"}),
        ({"auth": Basic("me", "canary")}, {"MY_TOOL_USERNAME": "me", "MY_TOOL_PASSWORD": "canary"}),
        ({"auth": ApiKey("k", "canary", "cookie")}, {"MY_TOOL_VALUE": "canary"}),
        (
            {"headers": {"Authorization": "Bearer canary"}},
            {"MY_TOOL_AUTHORIZATION": "Bearer canary"},
        ),
        ({"headers": {"Cookie": "a=canary; b=2"}}, {"MY_TOOL_COOKIE": "a=canary; b=2"}),
        ({"path": "/?api_key=canary%2F1&q=1"}, {"MY_TOOL_API_KEY": "canary/1"}),
        (
            {"body": {"a": {"password": "canary"}, "b": {"password": "canary2"}}},
            {"MY_TOOL_PASSWORD": "canary", "MY_TOOL_PASSWORD_2": "canary2"},
        ),
        (
            {"body": '{"secret": "canary\\"1"}', "description": 'Uses canary"1'},
            {"MY_TOOL_SECRET": 'canary"1'},
        ),
    ],
)
@pytest.mark.parametrize("name", ["saved.yaml", "saved.json"])
def test_saved_tools_hold_no_credential_and_send_the_same(
    make, server, tmp_path, monkeypatch, options, variables, name
):
    tool = make(name="my-tool", **options)
    with pytest.warns(UserWarning, match=f": {', '.join(variables)}$"):
        HttpToolkit([tool]).save(tmp_path / name)
    assert "canary" not in (tmp_path / name).read_text()
    for variable, value in variables.items():
        monkeypatch.setenv(variable, value)
    tool.call(), HttpToolkit.from_file(tmp_path / name)["my-tool"].call()
    assert re.search(f"canary|{base64.b64encode(b'me:canary').decode()}", server.last.everything)
    assert server.received[0].everything == server.received[1].everything


def test_two_credentials_never_share_a_variable(make, tmp_path):
    tools = [
        make(name="a-b", auth=OAuth2("http://a.test", "id", "one")),
        make(name="a_b", auth=OAuth2("http://a.test", "id", "two")),
    ]
    with pytest.warns(UserWarning, match="A_B_CLIENT_ID, A_B_CLIENT_SECRET, A_B_CLIENT_SECRET_2$"):
        HttpToolkit(tools).save(tmp_path / "t.yaml")
    assert (
        dicts(HttpToolkit.from_file(tmp_path / "t.yaml"))[1]["auth"]["client_secret"]
        == "${env:A_B_CLIENT_SECRET_2}"
    )


def test_a_failed_save_leaves_the_old_file(make, tmp_path):
    path = tmp_path / "t.yaml"
    path.write_text("old")
    with pytest.raises(DefinitionError, match="cannot be saved"):
        HttpToolkit([make(auth=httpx.BasicAuth("a", "b"))]).save(path)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("t.yaml", "old")]


TEXT = st.text(st.characters(exclude_characters="$", codec="utf-8")) | st.sampled_from(
    ["1e3", "no", "~", "<<", "1.", "0o7", "1\n", "2031-04-05"]
)
SCALARS = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | TEXT
)


@given(
    st.recursive(
        SCALARS, lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner), max_leaves=8
    )
)
def test_any_body_survives_saving(tmp_path, value):
    tool = HttpTool(name="t", url="http://a.test", body=[value])
    assume(b"***" not in tool.preview().content)  # a credential is left out on purpose
    HttpToolkit([tool]).save(tmp_path / "t.yaml")
    assert (
        HttpToolkit.from_file(tmp_path / "t.yaml")["t"].preview().content == tool.preview().content
    )


@pytest.mark.parametrize("load", [HttpToolkit.from_file, HttpToolkit.from_openapi])
@pytest.mark.parametrize("start", ["htps://ada:private@", "https:/private@", "ada:private@", ""])
def test_a_mistyped_url_is_named_without_its_credentials(load, start):
    with pytest.raises(DefinitionError, match=r"a\.test/spec\.json: cannot be read") as caught:
        load(start + "a.test/spec.json?key=private")
    assert "private" not in str(caught.value)
