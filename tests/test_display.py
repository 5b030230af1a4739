"""What a notebook shows."""

from html import unescape

import ipywidgets
from bs4 import BeautifulSoup

from http_tool_adapters import Bearer, HttpTool, HttpToolkit

HOSTILE = "<img src=x onerror=\"alert('x')\"></pre><script>"


def test_all_text_is_escaped(make, server):
    server.answer(HOSTILE.encode())
    parameters = {"v": {"description": HOSTILE, "enum": [HOSTILE], "default": HOSTILE}}
    tool = make(
        "/<script>",
        description=HOSTILE,
        body={HOSTILE: "${v}"},
        parameters=parameters,
        response_path="['<img>']",
    )
    kit = HttpToolkit([tool])
    kit.skipped = {HOSTILE: HOSTILE}
    pages = [shown._repr_html_() for shown in (tool, kit, tool.call())]
    for page in [*pages, widgets(tool.explore(), ipywidgets.HTML)[0].value]:
        assert BeautifulSoup(page, "html.parser").find(["img", "script"]) is None
        assert HOSTILE in unescape(page)


def test_a_tool_shows_its_arguments_and_template(make):
    tool = make(
        "/${id}", query={"n": "${n}"}, parameters={"n": {"default": 5}}, auth=Bearer("${env:T}")
    )
    page = BeautifulSoup(tool._repr_html_(), "html.parser")
    rows = [[cell.text for cell in row("td")] for row in page.tbody("tr")]
    assert rows == [["id", "string", "required", ""], ["n", "integer", "optional", "Default: 5."]]
    assert page.pre.text == f"GET {tool.url}\n  ?n=${{n}}\nauth: type bearer, token ${{env:T}}"


def test_large_things_stay_small(make, server):
    kit = HttpToolkit(
        HttpTool(name=f"t{n}", url="http://a.test", description="x" * 999) for n in range(1000)
    )
    page = kit._repr_html_()
    assert (page.count("<tr>"), len(page) < 500_000) == (1001, True)
    server.answer(["x"] * 500_000)
    for_model, body = BeautifulSoup(make().call()._repr_html_(), "html.parser")("details")
    assert (body.has_attr("open"), len(body.text) < 21_000) == (False, True)
    assert "of 500000" in for_model.text


def widgets(root, kind):
    inside = [found for child in getattr(root, "children", ()) for found in widgets(child, kind)]
    return [root] * isinstance(root, kind) + inside


def test_the_form_previews_and_sends(make, server):
    parameters = {"n": {"type": "integer"}, "on": {"type": "boolean"}, "tags": {"type": "array"}}
    tool = make(
        "/${n}?on=${on}",
        body={"tags": "${tags}"},
        parameters=parameters,
        required=["n"],
        auth=Bearer("${context:t}"),
    )
    form = tool.explore({"t": "canary-token"})
    [number], [switch], [tags], [send] = (
        widgets(form, getattr(ipywidgets, kind))
        for kind in ("Text", "Dropdown", "Textarea", "Button")
    )
    _, preview, outcome = widgets(form, ipywidgets.HTML)
    assert ("n: is required" in preview.value, send.disabled) == (True, True)
    number.value, switch.value, tags.value = "7", False, "[1]"
    assert ("/7?on=false" in preview.value, "canary" in preview.value, server.received) == (
        True,
        False,
        [],
    )
    send.click()
    assert (server.last.target, server.last.json, "200 OK" in outcome.value) == (
        "/7?on=false",
        {"tags": [1]},
        True,
    )
    server.respond = lambda _: lambda connection: None
    send.click()
    assert ("NetworkError" in outcome.value, send.disabled) == (True, False)


def test_the_form_reads_json_and_mended_defaults(make, server):
    parameters = {"v": {"type": ["string", "array"]}, "on": {"type": "boolean", "default": "true"}}
    form = make(body={"v": "${v}", "on": "${on}"}, parameters=parameters).explore()
    [field], [send] = widgets(form, ipywidgets.Textarea), widgets(form, ipywidgets.Button)
    for typed, sent in (('["a"]', ["a"]), ("plain words", "plain words")):
        field.value = typed
        send.click()
        assert server.last.json == {"v": sent, "on": True}
