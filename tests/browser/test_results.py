"""Results in JupyterLab: their tables, their paths and the options to paste."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.lab import field, press, send
from tests.support.servers import Response

BOOKS = {
    "items": [
        {"id": n, "title": f"Rivers, volume {n}", "price": 8.5, "author": {"name": "Anonymous"}}
        for n in range(5000)
    ],
    "total": 5000,
}
HOSTILE = '<img src=x onerror="window.hit=1"> $a^2$ </pre><script>window.hit=1</script>'


def test_a_large_result_says_that_it_is_cut_and_the_rest_can_be_reached(
    notebook, server, screenshot
):
    server.answer(BOOKS)
    card = notebook.run("result = make().call()\nresult")
    card.get_by_text("Options to paste").click()
    card.get_by_text("Body (").click()
    expect(card.get_by_text("Cut after")).to_contain_text(".explore() pages through all of it")
    screenshot("card")
    view = notebook.run("result.explore()")
    view.get_by_role("button", name="Next").click()
    expect(view).to_contain_text("Rows 50 to 99 of 5,000")
    expect(view.locator("td").first).to_have_text("50")
    field(view, "Path").fill("items[*].titel")
    expect(view.locator(".hta-page")).to_contain_text("nearest: items[*].title")
    field(view, "Path").fill("itmes")
    expect(view).to_contain_text("Nothing at itmes. Nearest: items")
    field(view, "Path").fill("items[-1]")
    expect(view.locator(".hta-page")).to_contain_text("Rivers, volume 4999")
    assert len(server.received) == 1


def test_a_click_on_the_outline_gives_options_to_paste(notebook, server, screenshot):
    server.answer(BOOKS)
    form = notebook.run(
        "books = HttpTool(name='search_books', description='Search books by title',\n"
        f"                 url='{server.url}/books?q=${{q}}')\n"
        "books.explore()"
    )
    field(form, "q").fill("rivers")
    send(form)
    form.locator("[data-path]").get_by_text("items[*].author", exact=True).click()
    expect(form.locator(".hta-options pre")).to_have_text('response_path="items[*].author"')
    form.locator("[data-path]").get_by_text("items", exact=True).click()
    field(form, "id").check()
    field(form, "author.name").check()
    options = 'response_path="items", response_fields=["id", "author.name"]'
    expect(form.locator(".hta-options pre")).to_have_text(options)
    notebook.page.evaluate("getSelection().removeAllRanges()")
    screenshot("notebook")
    pasted = notebook.run(f"books.replace({options}).call({{'q': 'a'}}).body[1]")
    expect(pasted).to_have_text("{'id': 1, 'author': {'name': 'Anonymous'}}")


def test_a_mistyped_response_path_shows_the_nearest(notebook, server):
    server.answer(BOOKS)
    expect(notebook.run("make(response_path='itmes').call()")).to_contain_text("nearest: items")


@pytest.mark.parametrize("shown", ["result", "result.explore()"])
def test_text_stays_text_and_an_image_is_one(notebook, server, screenshot, shown):
    server.answer([{HOSTILE: HOSTILE}])
    output = notebook.run(f"result = make().call()\n{shown}")
    expect(output.locator("td").last).to_contain_text(HOSTILE[:45])
    assert output.locator("img, script, mjx-container").count() == 0
    assert notebook.page.evaluate("window.hit") is None
    file = io.BytesIO()
    Image.radial_gradient("L").save(file, "PNG")
    server.answer(file.getvalue(), headers={"Content-Type": "image/png"})
    output = notebook.run(f"result = make().call()\n{shown}")
    expect(output.locator("img")).to_have_js_property("naturalWidth", 256)
    screenshot("image")


def offered_options(view, expected):
    text = view.locator(".hta-options pre")
    expect(text).to_have_text(expected)
    return text.inner_text()


@pytest.mark.parametrize(
    ("own", "path", "expected", "first"),
    [
        (
            "response_fields=['items.id', 'items.author']",
            "items",
            'response_path="items", response_fields=["id", "author"]',
            {"id": 0, "author": {"name": "Anonymous"}},
        ),
        (
            "response_path='items', response_fields=['id', 'author']",
            "$[*].author",
            'response_path="items[*].author", response_fields=None',
            {"name": "Anonymous"},
        ),
    ],
)
def test_pasted_options_give_what_was_shown_in_place_of_the_tools_own(
    notebook, server, own, path, expected, first
):
    server.answer(BOOKS)
    view = notebook.run(f"tool = make({own})\ntool.call().explore()")
    field(view, "Path").fill(path)
    options = offered_options(view, expected)
    expect(view.locator("th")).to_have_text(["#", *first])
    expect(notebook.run(f"tool.replace({options}).call().body[0]")).to_have_text(str(first))


def test_any_field_can_be_ticked_and_ticks_survive_a_slice(notebook, server, screenshot):
    rows = [{"id": n} for n in range(80)]
    rows[0] |= {f"f{n}": n for n in range(120)} | {"a": {"b": {"c": 1}}, "tags": [{"name": "x"}]}
    rows[70]["late"] = True
    server.answer({"rows": rows})
    view = notebook.run("make().call().explore()")
    for name in ("late", "a.b.c", "tags.name"):
        field(view, name).check()
    field(view, "Find a field").fill("F119")
    view.locator(".hta-ticks input").check()
    screenshot("ticks")
    field(view, "Path").fill("rows[:1]")
    fields = '["f119", "a.b.c", "tags.name", "late"]'
    offered_options(view, f'response_path="rows[:1]", response_fields={fields}')


@pytest.mark.parametrize(
    ("media", "body", "cells"),
    [
        ("text/csv", b"id,name\r\n007,Rivers\r\n", ["007", "Rivers"]),
        ("text/xml", b'<all>\n<b id="1"><n>A</n></b>\n<b id="2"><n>B</n></b></all>', ["1", "A"]),
        ("application/json", {key: {"n": 1} for key in "abc"}, ["a", "1"]),
    ],
    ids=["csv", "xml", "map"],
)
def test_rows_in_any_format_are_a_table(notebook, server, screenshot, media, body, cells):
    server.answer(body, headers={"Content-Type": media})
    for number, shown in enumerate(("result = make().call()\nresult", "result.explore()")):
        view = notebook.run(shown)
        expect(view.locator("tbody tr").first.locator("td")).to_have_text(["0", *cells])
        screenshot(f"rows-{media.partition('/')[2]}-{number}")


def test_a_text_is_readable_at_once(notebook, server, screenshot):
    server.answer(b'Dear "reader",\nwelcome', headers={"Content-Type": "text/plain"})
    for shown in ("result = make().call()\nresult", "result.explore()"):
        text = notebook.run(shown).locator("pre:visible")
        expect(text).to_have_count(1)
        assert text.inner_text() == 'Dear "reader",\nwelcome'
    screenshot("text")


def test_a_text_differs_from_the_value_that_it_spells(notebook, server):
    server.answer([{"v": value} for value in (None, "null", 1, "1", "", "[]", [])] + [{}])
    cells = notebook.run("make().call()").locator("td:last-child")
    expect(cells).to_have_text(["null", '"null"', "1", '"1"', '""', '"[]"', "[]", ""])


def test_further_pages_are_read_on_request(notebook, server, screenshot):
    def list_books(request):
        start = int(dict(request.query).get("cursor", 0))
        more = {"next_cursor": str(start + 3)} if start < 9 else {}
        return Response({"items": BOOKS["items"][start : start + 3]} | more)

    server.respond = list_books
    form = notebook.run("tool = make(query={'cursor': '${cursor}'}, required=[])\ntool.explore()")
    send(form, "Read 1 page. More pages exist.")
    field(form, "id").check()
    press(form, "Read the next page")
    expect(form.locator("tbody tr")).to_have_count(6)
    screenshot("pages")
    press(form, "Read all pages")
    expect(form.locator("tbody tr")).to_have_count(12)
    expect(form).to_contain_text("Read 4 pages, to the end.")
    assert len(server.received) == 4
    paging = "paginate={'auto': True, 'max_pages': 4}"
    options = offered_options(form, f'{paging}, response_path="items", response_fields=["id"]')
    expect(notebook.run(f"len(tool.replace({options}).call().body)")).to_have_text("12")
