"""Results in JupyterLab: with a kernel and without, in both themes, wide and narrow."""

import io
import shutil

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.test_forms import ORDER, field, send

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
    expect(view).to_contain_text("Rows 51 to 100 of 5,000")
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


def test_a_dark_and_narrow_pane(notebook, server, screenshot):
    server.answer(BOOKS)
    notebook.command("apputils:change-theme", theme="JupyterLab Dark")
    expect(notebook.page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    expect(notebook.page.locator("#jupyterlab-splash")).to_have_count(0)
    notebook.page.set_viewport_size({"width": 480, "height": 2000})
    cells = {
        "card": "make().call()",
        "tool": ORDER.partition(".explore")[0],
        "list": "HttpToolkit([make(method='PUT', description='Replace a record')]).explore()",
        "form": ORDER,
    }
    for name, source in cells.items():
        output = notebook.run(source)
        expect(output.locator("b").first).to_have_css("color", "rgb(255, 255, 255)")
        if name == "form":
            field(output, "n").fill("1")
            send(output)
            expect(field(output, "n")).to_have_css("background-color", "rgb(33, 33, 33)")
        screenshot(f"dark-narrow-{name}")
        assert output.evaluate("node => node.scrollWidth <= node.clientWidth + 1"), name
    notebook.command("apputils:change-theme", theme="JupyterLab Light")
    expect(notebook.page.locator("body")).to_have_attribute("data-jp-theme-light", "true")
    expect(notebook.page.locator("#jupyterlab-splash")).to_have_count(0)


def test_cards_show_in_a_saved_notebook_without_a_kernel(notebook, server, screenshot):
    server.answer(BOOKS)
    notebook.run("tool = make(name='books')\ndisplay(tool, tool.call(), tool.explore())")
    saved = shutil.copy(notebook.save(), notebook.home / "saved.ipynb")
    assert saved.stat().st_size < 300_000
    preference = {"shouldStart": False, "canStart": False}
    notebook.command("docmanager:open", path=saved.name, kernelPreference=preference)
    try:
        outputs = notebook.page.locator(".jp-OutputArea-output:visible")
        expect(outputs.nth(0)).to_contain_text("Request template")
        expect(outputs.nth(1)).to_contain_text("Table of items (5,000 rows)")
        screenshot("saved")
        assert notebook.page.evaluate("!jupyterapp.shell.currentWidget.sessionContext.session")
    finally:
        notebook.page.evaluate("jupyterapp.shell.currentWidget.dispose()")
        notebook.command("docmanager:open", path=notebook.path.name)
