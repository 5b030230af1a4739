"""`kit.explore()` in JupyterLab."""

from playwright.sync_api import expect

from tests.browser.test_forms import field, send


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
