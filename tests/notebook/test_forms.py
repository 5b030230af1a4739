"""A form shows what a call gives, and so do its options. The tests play the browser's part."""

import json

import httpx
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from http_tool_adapters import HttpExecutor, HttpTool, HttpToolkit
from tests.support.graphql_crm import Crm
from tests.support.servers import Response


class Form:
    """A tool's form, once it has been sent."""

    def __init__(self, tool, **texts):
        self.tool, self.widget, self.replies = tool, tool.explore(), []
        self.widget.send = self.replies.append
        self.opened = self.ask("send", entries={name: {"text": texts[name]} for name in texts})

    def ask(self, what, **given):
        request = {
            "id": "1",
            "ask": what,
            "with": {"name": self.tool.name, "resultId": "1"} | given,
        }
        self.widget._handle_custom_msg(request, [])
        return self.replies[-1]["reply"]

    def paste(self, html):
        """Return the tool with the offered options, or None if the page says why there are none."""
        page = BeautifulSoup(html, "html.parser")
        if page.text and not page.pre:
            return None
        return self.tool.replace(**eval(f"dict({page.pre.text if page.pre else ''})"))


def shown_value(page):
    return json.loads(BeautifulSoup(page["html"], "html.parser")("pre")[-1].text)


NAMES = st.sampled_from(["a", "b", "c.d"])
VALUES = st.recursive(
    st.integers(0, 9),
    lambda inner: st.lists(inner, min_size=1, max_size=3) | st.dictionaries(NAMES, inner),
    max_leaves=12,
)
STEPS = st.lists(st.sampled_from([".a", ".b", "['c.d']", "[*]", "[0]", "[:1]"]), max_size=3)
PATHS = STEPS.map(lambda steps: "$" + "".join(steps))
FIELDS = st.lists(st.sampled_from(["a", "b", "a.a", "a.b", "b.a", "['c.d']"]), unique=True)


@settings(max_examples=40)
@given(st.fixed_dictionaries({"a": VALUES, "b": st.lists(VALUES)}), PATHS, FIELDS)
def test_the_options_for_any_place_give_it_whatever_the_tools_own(body, own_path, own_fields):
    transport = httpx.MockTransport(lambda _: httpx.Response(200, json=body))
    own = {"response_path": own_path, "response_fields": own_fields or None}
    form = Form(
        HttpTool(name="t", url="http://a.test", executor=HttpExecutor(transport=transport), **own)
    )
    for link in BeautifulSoup(form.opened["html"], "html.parser")(attrs={"data-path": True}):
        page = form.ask("page", path=link.text, start=0)
        if tool := form.paste(page["options"]):
            assert tool.call().body == shown_value(page), (link.text, page["options"])


def list_rows(request, width):
    start = int(dict(request.query).get("cursor", 0))
    more = {"next_cursor": str(start + 3)} if start < 9 else {}
    return Response({"items": [{"id": start + n, "text": "x" * width} for n in range(3)]} | more)


@pytest.mark.parametrize("width", [1, 3000])
@pytest.mark.parametrize(
    "own",
    [
        {},
        {"response_path": "items"},
        {"response_fields": ["items.id"]},
        {"paginate": {"auto": True, "max_pages": 2}},
    ],
    ids=["plain", "path", "fields", "paginate"],
)
def test_the_options_read_as_many_pages_as_the_form_did(make, server, own, width):
    server.respond = lambda request: list_rows(request, width)
    form = Form(make(query={"cursor": "${cursor}"}, required=[], **own))
    page = form.ask("readOn", toTheEnd=True)["page"]
    assert [row["id"] for row in shown_value(page)] == list(range(12))
    assert form.paste(page["options"]).call().body == shown_value(page)


@pytest.mark.parametrize(
    ("media", "write"),
    [
        ("text/csv", lambda n: f"id,name\r\n{n},a\r\n{n + 1},b\r\n"),
        ("text/tab-separated-values", lambda n: f"id\tname\n{n}\ta\n{n + 1}\tb\n"),
        ("text/xml", lambda n: f"<all><r><id>{n}</id></r><r><id>{n + 1}</id></r></all>"),
        ("application/x-ndjson", lambda n: f'{{"id": "{n}"}}\n{{"id": "{n + 1}"}}\n'),
    ],
    ids=["csv", "tsv", "xml", "jsonl"],
)
def test_pages_in_any_format_are_joined_and_the_options_parse_them(server, media, write):
    def respond(request):
        start = int(dict(request.query).get("from", 0))
        link = {} if start else {"Link": '</rows?from=2>; rel="next"'}
        return Response(write(start).encode(), 200, {"Content-Type": media} | link)

    server.respond = respond
    form = Form(HttpToolkit.from_base_url(server.url)["get"], path="/rows")
    for page, count in ((form.opened["page"], 2), (form.ask("readOn", toTheEnd=False)["page"], 4)):
        assert [str(row["id"]) for row in shown_value(page)] == list("0123"[:count])
        assert form.paste(page["options"]).call({"path": "/rows"}).body == shown_value(page)


def test_the_options_for_a_graphql_list_give_its_pages():
    selection = "invoices(first: 12) { nodes { number } }"
    with Crm() as crm:
        form = Form(HttpToolkit.from_graphql(crm.url)["customer"], number="1", selection=selection)
        page = form.ask("readOn", toTheEnd=True)["page"]
        result = form.paste(page["options"]).call({"number": 1, "selection": selection})
    assert (len(result.body), result.body) == (30, shown_value(page))


@pytest.mark.parametrize("own", [{}, {"response_path": "items"}, {"paginate": True}], ids=str)
def test_a_form_sends_and_shows_what_a_call_would(make, server, own):
    server.respond = lambda request: list_rows(request, 1)
    tool = make(query={"cursor": "${cursor}", "limit": "${limit}"}, required=[], **own)
    shown = Form(tool).widget.result
    targets = [request.target for request in server.received]
    assert shown.for_model() == tool.call().for_model()
    assert [request.target for request in server.received] == targets * 2


@pytest.mark.parametrize(
    "texts", [{}, {"selection": "edges { node { name } }"}, {"first": "2"}], ids=str
)
def test_a_graphql_form_sends_and_shows_what_a_call_would(texts):
    with Crm() as crm:
        tool = HttpToolkit.from_graphql(crm.url)["customers"]
        assert Form(tool, **texts).widget.result.body == tool.call(texts).body
        assert crm.requests[-2] == crm.requests[-1]
