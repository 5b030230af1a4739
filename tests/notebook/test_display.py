"""The cards that a notebook shows, which need no kernel."""

import base64
import io
import json
import random
import sys
from html import unescape

import httpx
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from http_tool_adapters import Bearer, HttpExecutor, HttpResult, HttpTool, HttpToolkit
from tests.support.servers import Response

HOSTILE = "<img src=x onerror=\"alert('x')\"></pre><script>"
MULTIPART = {"Content-Type": "multipart/form-data"}
SHOP = {"data": {"items": [{"id": 1, "by": {"name": "a"}}, {"id": 2, "a.b": 3}]}, "total": 2}


def card(shown):
    return BeautifulSoup(shown._repr_html_(), "html.parser")


def rows(page):
    return [[cell.text for cell in row("td")] for row in page.tbody("tr")]


def fold(page, title):
    return next(d for d in page("details") if d.summary.text.startswith(title))


def outline(result):
    paths = card(result)(attrs={"data-path": True})
    return {path.text: path.find_next("span").text for path in paths}


def saved_size(shown):
    lines = shown._repr_html_().splitlines(keepends=True)
    return len(json.dumps(lines, indent=7, ensure_ascii=False).encode())


def test_all_text_is_escaped(make, server):
    server.answer_in_turn(Response(HOSTILE.encode()), Response([{HOSTILE: HOSTILE}]))
    parameters = {"v": {"description": HOSTILE, "enum": [HOSTILE], "default": HOSTILE}}
    tool = make(
        "/<script>",
        description=HOSTILE,
        tags=[HOSTILE],
        body={HOSTILE: "${v}"},
        parameters=parameters,
        response_path="['<img>']",
    )
    kit = HttpToolkit([tool])
    kit.skipped = {HOSTILE: HOSTILE}
    for shown in (tool, kit, kit.search("t"), tool.call(), tool.call()):
        assert card(shown).find(["img", "script"]) is None
        assert HOSTILE in unescape(shown._repr_html_())


def test_a_tool_shows_its_arguments_and_template(make):
    tool = make(
        "/${id}", query={"n": "${n}"}, parameters={"n": {"default": 5}}, auth=Bearer("${env:T}")
    )
    page = card(tool)
    assert rows(page) == [
        ["id", "string", "required", ""],
        ["n", "integer", "optional", "Default: 5."],
    ]
    assert page.pre.text == f"GET {tool.url}\n  ?n=${{n}}\nauth: type bearer, token ${{env:T}}"
    assert "write" not in page.text


def test_a_tool_shows_nested_members_and_that_it_writes(make):
    line = {"properties": {"n": {"minimum": 1}, "size": {"enum": ["S", "L"]}}, "required": ["n"]}
    parameters = {"lines": {"items": line, "maxItems": 3}, "scan": {"format": "binary"}}
    body = {"lines": "${lines}", "scan": "${scan}"}
    page = card(make(body=body, headers=MULTIPART, parameters=parameters))
    assert "POST · write" in page.text
    assert rows(page) == [
        ["lines", "array of object", "required", "Items: at most 3."],
        ["lines[].n", "any", "required", "At least 1."],
        ["lines[].size", "string", "optional", "One of S, L."],
        ["scan", "file", "required", ""],
    ]


def test_search_results_are_a_list_and_a_table(make):
    cats, dogs = make(name="list_cats"), make(name="drop_dog", method="DELETE")
    found = HttpToolkit([cats, dogs]).search("dog")
    assert (isinstance(found, list), found) == (True, [dogs])
    assert rows(card(found))[0][:2] == ["drop_dog", "DELETE\xa0write"]


def test_the_tools_of_an_agent_have_cards(make):
    kit = HttpToolkit([make(method="DELETE")]).for_agent(searchable=True)
    marks = {name: mark for name, mark, _ in rows(card(kit))}
    assert (marks["call_operation"], marks["find_operations"]) == ("write", "")
    assert rows(card(kit["find_operations"]))[0][:3] == ["query", "string", "required"]
    assert "Options" not in card(kit["call_operation"].call({"name": "t"})).text


def test_the_outline_takes_the_items_of_a_list_together():
    assert outline(HttpResult(200, SHOP["data"])) == {
        "$": "object · 55 B",
        "items": "array of 2 · 45 B",
        "items[*]": "object · 42 B",
        "items[*].id": "integer · 2 B · 1",
        "items[*].by": "object · 12 B · in 1 of 2",
        "items[*].by.name": 'string · 3 B · "a"',
        "items[*]['a.b']": "integer · 1 B · in 1 of 2 · 3",
    }


TEXTS = st.text('aé" .[', max_size=3)
BODIES = st.recursive(
    st.none() | st.integers(0, 99) | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=20)
@given(BODIES)
def test_each_path_of_an_outline_finds_as_many_bytes_as_it_says(body):
    transport = httpx.MockTransport(lambda _: httpx.Response(200, json={"a": body}))
    tool = HttpTool(name="t", url="http://a.test", executor=HttpExecutor(transport=transport))
    for path, facts in outline(tool.call()).items():
        found = tool.replace(response_path=path).call().body
        texts = [
            json.dumps(value, ensure_ascii=False, separators=",:")
            for value in (found if "[*]" in path else [found])
        ]
        assert facts.split(" · ")[1] == f"{len(''.join(texts).encode())} B"


@pytest.mark.parametrize("is_kept", [False, True])
@pytest.mark.parametrize("path", [None, "data", "$.data.items", "data.items[:2]"])
def test_the_options_to_paste_give_the_table(make, server, path, is_kept):
    server.answer(SHOP)
    tool = make(response_path=path)
    kit = HttpToolkit([tool]).for_agent(searchable=False)
    page = card(kit.answer(kit["t"].call().handle) if is_kept else tool.call())
    assert rows(page) == [["0", "1", '{"name": "a"}', ""], ["1", "2", "", "3"]]
    options = eval(f"dict({fold(page, 'Options').pre.text})")
    result = tool.replace(**options).call()
    assert (result.body, result.note) == (SHOP["data"]["items"], None)


@pytest.mark.parametrize(
    ("body", "options"),
    [([{"a": 1, "${env:K}": 2}], ['response_fields=["a"]']), ({"${env:K}": [{"a": 1}]}, [])],
)
def test_a_name_in_the_answer_is_never_pasted_as_a_placeholder(make, server, body, options):
    server.answer(body)
    assert [block.text for block in fold(card(make().call()), "Options")("pre")] == options


def test_a_body_that_a_program_made_may_have_numbers_as_names():
    assert rows(card(HttpResult(200, [{7: "a"}]))) == [["0", "a"]]


def test_a_tool_names_what_is_fixed(make):
    page = card(make("/${org}/${id}", fixed={"org": "canary"}))
    assert page.pre.text.endswith("/${org}/${id}\nfixed: org")


def test_a_large_image_is_left_out_without_pillow(make, server, monkeypatch):
    monkeypatch.setitem(sys.modules, "PIL", None)
    server.answer(bytes(200_000), headers={"Content-Type": "image/png"})
    assert "Too large to save" in card(make().call()).text


@pytest.mark.parametrize("side", [8, 400])
def test_an_image_is_shown_and_a_large_one_reduced(make, server, side):
    file = io.BytesIO()
    Image.frombytes("RGB", (side, side), random.Random(0).randbytes(3 * side**2)).save(file, "PNG")
    server.answer(file.getvalue(), headers={"Content-Type": "image/png"})
    result = make().call()
    shown = Image.open(io.BytesIO(base64.b64decode(card(result).img["src"].partition(",")[2])))
    assert (shown.size, "Reduced" in card(result).text) == ((side, side), side > 8)
    assert saved_size(result) < 300_000


def test_a_large_toolkit_stays_small():
    kit = HttpToolkit(
        HttpTool(name=f"t{n}", url="http://a.test", description="x" * 999) for n in range(1000)
    )
    assert (kit._repr_html_().count("<tr>"), saved_size(kit) < 300_000) == (1001, True)


@pytest.mark.parametrize(
    "body",
    [
        ["x"] * 100_000,
        "&\n" * 100_000,
        [{f"{n}{'&' * 90}": {"&" * 90: "&" * 90} for n in range(200)}] * 50,
    ],
    ids=["list", "lines", "wide"],
)
def test_a_large_result_stays_small_and_says_that_it_is_cut(body):
    result = HttpResult(200, body)
    assert saved_size(result) < 300_000
    assert "characters. .explore() pages through all" in fold(card(result), "Body").text
