"""A tool's form in JupyterLab, judged by what the server receives."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import field, press, send, wait_for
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


def test_a_chosen_file_is_a_placeholder_in_the_preview_and_can_be_removed(
    notebook, server, screenshot
):
    form = notebook.run(
        "make(body={'v': '${v}'}, parameters={'v': {'format': 'byte', 'minLength': 400}}).explore()"
    )
    preview = form.locator(".hta-preview")
    file = {"name": "b.bin", "mimeType": "image/png", "buffer": bytes(range(100)) * 3}
    field(form, "v from a file").set_input_files(file)
    expect(preview).to_contain_text('{"v":"(the file, 300 B, in Base64)"}')
    send(form)
    expect(preview).to_contain_text(f"Content-Length: {len(server.last.body)}")
    screenshot("base64")
    press(form, "Remove v from a file")
    expect(preview).to_contain_text("v: is required")
    expect(field(form, "v as text")).to_be_visible()


def test_enter_types_a_line_break(notebook, server):
    form = notebook.run(ORDER)
    field(form, "note").press_sequentially("dear\nreader")
    field(form, "lines").press_sequentially("[\n]")
    field(form, "n").press_sequentially("1\n")
    expect(field(form, "lines")).to_have_value("[\n]")
    send(form)
    assert [request.json["note"] for request in server.received] == ["dear\nreader"]


def test_numbers_may_be_written_as_people_write_them(notebook, server):
    typed = {"a": ".5", "b": "-.25e1", "c": "+5.", "d": " 007 ", "e": "0", "text": ".5"}
    parameters = {name: {"type": "number"} for name in "abcde"}
    body = {name: f"${{{name}}}" for name in typed}
    form = notebook.run(f"make(body={body}, parameters={parameters}).explore()")
    for name, text in typed.items():
        field(form, name).fill(text)
    send(form)
    assert server.last.json == {"a": 0.5, "b": -2.5, "c": 5, "d": 7, "e": 0, "text": ".5"}
    field(form, "a").fill(".")
    send(form, 'a: the value is not of type "number"')


def test_a_required_object_that_is_left_empty_is_sent_empty(notebook, server):
    plain = {"type": "object", "properties": {"x": {"type": "string"}}}
    outer = {"type": "object", "properties": {"in": plain, "spare": plain}, "required": ["in"]}
    parameters = {"a": plain, "b": outer, "c": {"type": "object"}, "d": outer}
    body = {name: f"${{{name}}}" for name in parameters}
    form = notebook.run(
        f"make(body={body}, parameters={parameters}, required=list('abc')).explore()"
    )
    send(form)
    assert server.last.json == {"a": {}, "b": {"in": {}}, "c": {}}


def test_ticking_json_carries_the_value_over_and_back(notebook, server):
    form = notebook.run(ORDER)
    field(form, "note").fill('say "1"')
    field(form, "to.zip").fill("007")
    field(form, "to.floor").select_option("2")
    field(form, "n").fill("12345678901234567891")
    send(form)
    names = ("note", "rush", "to", "n")
    for name in names:
        field(form, f"{name} as JSON").check()
    expect(field(form, "to")).to_have_value('{"zip": "007", "floor": 2}')
    send(form)
    assert server.received[0].body == server.received[1].body
    for name, text in zip(names, ["null", "true", '{"floor": 1}', "9" * 20], strict=True):
        field(form, name).fill(text)
        field(form, f"{name} as JSON").uncheck()
    field(form, "note as JSON").check()
    send(form)
    assert server.last.json == {"note": None, "rush": True, "to": {"floor": 1}, "n": 10**20 - 1}


def test_choices_that_are_spelled_alike_differ(notebook):
    parameters = {"v": {"enum": [None, "null", 1, "1", "a"]}}
    form = notebook.run(f"make(body={{'v': '${{v}}'}}, parameters={parameters}).explore()")
    expect(form.locator("option")).to_have_text(["", "null", '"null"', "1", '"1"', "a"])
