"""`kit.explore()` in JupyterLab."""

import re

from playwright.sync_api import expect

from tests.browser.lab import field, send


def explore(notebook, server, then=""):
    return notebook.run(
        "from http_tool_adapters.demo.description import describe\n"
        f"HttpToolkit.from_openapi(describe(), {server.url!r}){then}.explore()"
    )


def test_search_filter_pick_and_send(notebook, server, screenshot):
    kit = explore(notebook, server)
    names = kit.locator(".hta-list b")
    kit.get_by_role("button", name="Show more").click()
    expect(names).to_have_count(100)
    field(kit, "Tag").select_option("coupons")
    field(kit, "Method").select_option("GET")
    expect(names).to_have_text(["coupons_list", "coupons_get"])
    field(kit, "Tag").select_option("")
    field(kit, "Method").select_option("")
    field(kit, "Search").fill("remove a supplier")
    expect(names.first).to_have_text("suppliers_delete")
    names.first.click()
    field(kit, "id").fill("4")
    send(kit)
    screenshot("toolkit")
    assert [(r.method, r.target) for r in server.received] == [("DELETE", "/suppliers/4")]


def test_the_last_form_goes_at_once_when_another_tool_is_picked(notebook, server):
    kit = explore(notebook, server)
    kit.get_by_role("button", name="get_book").click()
    expect(field(kit, "id")).to_be_visible()
    with notebook.busy_kernel():
        kit.get_by_role("button", name="get_weather").click()
        expect(field(kit, "id")).to_have_count(0)
    expect(field(kit, "city")).to_be_visible()


def test_the_tools_of_an_agent_can_be_tried(notebook, server, screenshot):
    kit = explore(notebook, server, ".for_agent()")
    kit.locator("[name=call_operation]").click()
    field(kit, "name").fill("get_book")
    field(kit, "arguments").fill('{"id": 7}')
    send(kit, '"answer":')
    screenshot("agent")
    assert server.last.target == "/books/7"


def test_a_new_search_starts_at_the_top_and_the_example_finds_something(notebook, server):
    kit = explore(notebook, server)
    rows, search = kit.locator(".hta-list button"), field(kit, "Search")
    rows.last.scroll_into_view_if_needed()
    search.fill("delete")
    expect(rows.first).to_contain_text(re.compile(r"DELETE.*/\w+/\{id\}"))
    expect(rows.first).to_be_in_viewport(ratio=0.9)
    search.fill(search.get_attribute("placeholder").partition("such as: ")[2])
    expect(rows.first).to_contain_text("get_weather")


def test_each_operation_keeps_its_values_and_its_result(notebook, server):
    server.answer([{"n": 1}])
    kit = explore(notebook, server)
    for name, argument in (("get_book", "id"), ("get_weather", "city")):
        kit.locator(f"[name={name}]").click()
        field(kit, argument).fill("7")
        send(kit)
    kit.locator("[name=get_book]").click()
    expect(field(kit, "id")).to_have_value("7")
    field(kit, "Path").fill("$[0]")
    expect(kit.locator(".hta-page")).to_have_text('{ "n": 1 }')


def test_the_search_goes_by_meaning_if_the_toolkit_does(notebook):
    kit = notebook.run(
        "asked = []\n"
        "def embed(texts):  # scripted: it knows two topics\n"
        "    asked.extend(texts)\n"
        "    return [[1, 0] if 'weather' in t or 'umbrella' in t else [0, 1] for t in texts]\n"
        "tools = HttpToolkit(make(name=name) for name in ('books', 'weather', 'orders'))\n"
        "tools.with_search(embeddings=embed).explore()"
    )
    field(kit, "Search").fill("umbrella")
    expect(kit.locator(".hta-list b")).to_have_text(["weather"])
    field(kit, "Method").select_option("GET")
    expect(kit.locator(".hta-count")).to_have_text("1 of 3")
    expect(notebook.run("asked.count('umbrella')")).to_have_text("1")
