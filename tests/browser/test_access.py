"""The workbench without a mouse, in the dark theme and in a narrow pane."""

import io

from PIL import Image, ImageDraw
from playwright.sync_api import expect

from tests.browser.lab import field, send
from tests.browser.test_forms import ORDER
from tests.browser.test_results import BOOKS
from tests.browser.test_toolkits import explore

LONG_NAME = "repos_update_pull_request_review_protection_settings"
OVERFLOWING = """node => [node, ...node.querySelectorAll('div')]
    .filter(inner => inner.scrollWidth > inner.clientWidth + 1).length"""


def test_all_of_it_works_by_keyboard(notebook, server):
    server.answer(BOOKS)
    kit = explore(notebook, server)
    keyboard, focused = notebook.page.keyboard, kit.locator(":focus")

    def tab_to(target, most):
        for _ in range(most):
            keyboard.press("Tab")
            if target.and_(focused).count():
                return
        raise AssertionError(f"{target} is over {most} Tabs away")

    field(kit, "Search").press("ArrowDown")
    while focused.get_attribute("name") != "get_book":
        keyboard.press("ArrowDown")
    keyboard.press("Enter")
    expect(field(kit, "id")).to_be_visible()
    tab_to(field(kit, "id"), 2)
    keyboard.type("7")
    tab_to(kit.locator(".hta-send"), 1)
    keyboard.press("Enter")
    expect(kit.locator(".hta-outcome")).to_contain_text("200 OK")
    expect(focused).to_have_text("Send")
    tab_to(kit.get_by_role("link"), 4)
    for key in ("ArrowDown", "ArrowLeft", "ArrowDown", "Enter"):  # the items are folded and passed
        keyboard.press(key)
    expect(field(kit, "Path")).to_have_value("total")
    keyboard.press("ArrowUp")
    keyboard.press("Enter")
    expect(kit).to_contain_text("Rows 0 to 49")
    tab_to(kit.get_by_role("button", name="Next"), 5)
    keyboard.press("Enter")
    expect(kit).to_contain_text("Rows 50 to 99")
    expect(focused).to_have_text("Next")
    tab_to(field(kit.locator(".hta-ticks"), "id"), 4)
    keyboard.press("ArrowRight")
    keyboard.press("Space")
    options = 'response_path="items", response_fields=["title"]'
    expect(kit.locator(".hta-options pre")).to_have_text(options)
    tab_to(kit.get_by_role("button", name="Copy"), 1)
    keyboard.press("Enter")
    field(kit, "Search").press("Control+v")
    expect(field(kit, "Search")).to_have_value(options)
    assert [request.target for request in server.received] == ["/books/7"]


def test_a_dark_and_narrow_pane(notebook, server, screenshot):
    server.answer({"items": [{"id": 1, "title": "Rivers " * 8, "by": {"name": "Anonymous"}}] * 3})
    listed = f"HttpToolkit([make(name={LONG_NAME!r}, method='PUT', description='Set a rule')])"
    cells = {
        "card": "make().call()",
        "tool": ORDER.partition(".explore")[0],
        "toolkit": listed,
        "list": f"{listed}.explore()",
        "form": ORDER,
    }
    notebook.page.set_viewport_size({"width": 480, "height": 2000})
    with notebook.dark_theme():
        for name, source in cells.items():
            output = notebook.run(source)
            expect(output.locator("b").first).to_have_css("color", "rgb(255, 255, 255)")
            if name == "form":
                field(output, "n").fill("1")
                send(output)
                expect(field(output, "n")).to_have_css("background-color", "rgb(33, 33, 33)")
            screenshot(f"dark-narrow-{name}")
            assert output.evaluate(OVERFLOWING) == 0, name
            if name in ("tool", "toolkit"):
                assert output.locator("th").last.bounding_box()["width"] > 90


def test_a_transparent_image_shows_both_black_and_white(notebook, server, screenshot):
    drawing, file = Image.new("RGBA", (90, 30)), io.BytesIO()
    ImageDraw.Draw(drawing).rectangle((0, 0, 29, 29), "black")
    ImageDraw.Draw(drawing).rectangle((60, 0, 89, 29), "white")
    drawing.save(file, "PNG")
    server.answer(file.getvalue(), headers={"Content-Type": "image/png"})
    with notebook.dark_theme():
        image = notebook.run("make().call()").locator("img")
        expect(image).to_have_js_property("naturalWidth", 90)
        seen = Image.open(io.BytesIO(image.screenshot())).convert("L")
        screenshot("dark-image")
    black, clear, white = (seen.getpixel((x, 15)) for x in (15, 45, 75))
    assert black + 40 < clear < white - 40
