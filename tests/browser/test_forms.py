"""A tool's form in JupyterLab, judged by what the server receives."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import wait_for
from tests.support.servers import silence

ORDER = """make(
    name="place_order", description="Order books for a customer",
    body={"note": "${note}", "rush": "${rush}", "to": "${to}", "lines": "${lines}", "n": "${n}"},
    required=["n"], auth=Bearer("${context:token}"),
    parameters={
        "note": {"anyOf": [{"type": "string", "maxLength": 80}, {"type": "null"}]},
        "rush": {"type": "boolean", "default": False},
        "to": {"properties": {"zip": {"type": "string"}, "floor": {"enum": [1, 2]}}},
        "lines": {"items": {"properties": {"book": {"type": "integer"}}}},
        "n": {"type": "integer", "minimum": 1, "description": "The customer's number."},
    },
).explore({"token": "canary-token"})"""


def field(form, name):
    return form.get_by_label(name, exact=True)


def send(form, outcome="200 OK"):
    form.locator(".hta-send").click()
    expect(form.locator(".hta-outcome")).to_contain_text(outcome)


def test_a_busy_kernel_sends_what_the_form_showed_at_the_click(notebook, server, screenshot):
    form = notebook.run("make('/records/${id}', method='DELETE').explore()")
    expect(form).to_contain_text("id: is required")
    with notebook.busy_kernel():
        field(form, "id").press_sequentially("12")
        form.get_by_role("button", name="Send write").click()
        field(form, "id").press_sequentially("3")
        expect(form.get_by_role("status")).to_have_text("Waiting for the kernel…")
        screenshot("waiting")
    expect(form.locator(".hta-outcome")).to_contain_text("200 OK")
    expect(form.get_by_text("belongs to other arguments")).to_be_visible()
    assert [(r.method, r.target) for r in server.received] == [("DELETE", "/records/12")]


@pytest.mark.parametrize("is_answered_between", [False, True])
def test_a_double_click_sends_once(notebook, server, is_answered_between):
    form = notebook.run("make(method='POST').explore()")
    button, outcome = form.locator(".hta-send"), form.locator(".hta-outcome")
    if is_answered_between:
        send(form)
        button.hover()
        notebook.page.mouse.down(click_count=2)
        notebook.page.mouse.up(click_count=2)
    else:
        button.dblclick()
    notebook.settle()
    expect(outcome).to_contain_text("200 OK")
    assert len(server.received) == 1


def test_a_result_is_marked_while_the_arguments_differ(notebook, screenshot):
    form = notebook.run("make('/${id}').explore()")
    mark = form.get_by_text("belongs to other arguments")
    field(form, "id").fill("1")
    send(form)
    expect(mark).to_be_hidden()
    field(form, "id").fill("2")
    expect(mark).to_be_visible()
    screenshot("outdated")
    field(form, "id").fill("1")
    expect(mark).to_be_hidden()


def test_an_interrupt_says_that_a_write_may_have_arrived(notebook, server, screenshot):
    server.respond = lambda _: silence
    form = notebook.run("make(method='POST', timeout=300).explore()")
    form.locator(".hta-send").click()
    expect(form.get_by_role("status")).to_have_text("Sending…")
    wait_for(lambda: server.received)
    notebook.command("notebook:interrupt-kernel")
    expect(form).to_contain_text("was interrupted. The write may have arrived")
    screenshot("stopped")
    server.answer({})
    send(form)
    assert len(server.received) == 2


def test_values_arrive_as_typed(notebook, server, screenshot):
    form = notebook.run(ORDER)
    expect(form).to_contain_text("The customer's number. At least 1.")
    field(form, "note").fill("1.10")
    field(form, "to.zip").fill("007")
    field(form, "to.floor").select_option("2")
    field(form, "lines").fill('[{"book": 7}]')
    field(form, "n").fill("12345678901234567891")
    expect(form.locator(".hta-preview")).to_contain_text("12345678901234567891")
    assert ("canary" in form.inner_html(), server.received) == (False, [])
    send(form)
    screenshot("nested")
    assert server.last.headers["authorization"] == "Bearer canary-token"
    assert server.last.json == {
        "note": "1.10",
        "rush": False,
        "to": {"zip": "007", "floor": 2},
        "lines": [{"book": 7}],
        "n": 12345678901234567891,
    }
    field(form, "note as JSON").check()
    field(form, "note").fill("null")
    send(form)
    assert server.last.json["note"] is None


def test_a_field_for_text_or_an_array_takes_both(notebook, server):
    form = notebook.run(
        "make(body={'v': '${v}', 'on': '${on}'}, parameters={"
        "'v': {'type': ['string', 'array']}, 'on': {'type': 'boolean', 'default': 'true'}"
        "}).explore()"
    )
    for typed, sent in (('["a"]', ["a"]), ("plain words", "plain words")):
        field(form, "v").fill(typed)
        send(form)
        assert server.last.json == {"v": sent, "on": True}
    field(form, "v").fill("[draft] words")
    send(form, "To send it as text, tick JSON")
    assert len(server.received) == 2


def test_a_default_that_is_left_keeps_its_type(notebook, server):
    form = notebook.run(
        "make(body={'n': '${n}', 'v': '${v}'}, parameters={"
        "'n': {'type': ['string', 'integer'], 'default': 5},"
        "'v': {'type': ['string', 'array'], 'default': '[draft]'}"
        "}).explore()"
    )
    send(form)
    assert server.last.json == {"n": 5, "v": "[draft]"}


def test_a_typo_in_json_is_located(notebook, server, screenshot):
    form = notebook.run(ORDER)
    field(form, "lines").fill('[{"book": 7},\n {"book" 8}]')
    send(form, "lines: is not JSON at line 2, column 10")
    screenshot("typo")
    assert server.received == []


def test_a_file_arrives_whole_and_one_too_large_is_refused(notebook, server, screenshot, tmp_path):
    form = notebook.run(
        "make(body={'scan': '${scan}'},"
        " headers={'Content-Type': 'multipart/form-data'},"
        " parameters={'scan': {'format': 'binary'}}).explore()"
    )
    small, large = tmp_path / "é.bin", tmp_path / "large.bin"
    small.write_bytes(bytes(range(256)))
    large.write_bytes(bytes(10_000_001))
    field(form, "scan").set_input_files(small)
    send(form)
    screenshot("file")
    field(form, "scan").set_input_files(large)
    send(form, "at most 10 MB")
    assert [r.parts for r in server.received] == [[("scan", "é.bin", bytes(range(256)))]]


def test_a_base64_field_takes_text_or_a_file(notebook, server):
    form = notebook.run("make(body={'v': '${v}'}, parameters={'v': {'format': 'byte'}}).explore()")
    field(form, "v as text").fill("YQ==")
    send(form)
    file = {"name": "b.txt", "mimeType": "text/plain", "buffer": b"b"}
    field(form, "v from a file").set_input_files(file)
    send(form)
    assert [request.json for request in server.received] == [{"v": "YQ=="}, {"v": "Yg=="}]


def test_a_restart_during_a_call_ends_the_wait(notebook, server):
    server.respond = lambda _: silence
    form = notebook.run("make(method='POST', timeout=300).explore()")
    form.locator(".hta-send").click()
    expect(form.get_by_role("status")).to_have_text("Sending…")
    notebook.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    notebook.wait_until_idle()
    expect(form).to_contain_text("run the cell again. The write may have arrived")
