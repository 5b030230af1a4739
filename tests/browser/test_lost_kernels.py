"""What the page says once a widget has lost its kernel, or a form has left the page."""

import os
import re
import signal

import pytest
from playwright.sync_api import expect

from tests.browser.lab import SESSION, field, press, send
from tests.browser.test_results import BOOKS
from tests.support.servers import silence

WRITES = "HttpToolkit([make(name='drop', method='DELETE'), make('/${id}', name='get')]).explore()"


def expect_only_cards(panel):
    expect(panel.locator(".jp-OutputArea-output:visible")).to_have_count(2)
    expect(panel.get_by_text("Table of items (5,000 rows)")).to_be_visible()
    expect(panel.get_by_text("Request template")).to_be_visible()
    expect(panel.get_by_text("Run this cell")).to_be_visible()


def test_a_saved_form_reopens_as_its_card(notebook, server, screenshot):
    server.answer(BOOKS)
    form = notebook.run("tool = make('/${id}')\ndisplay(tool.call({'id': 1}), tool.explore())")
    field(form, "id").fill("typed-canary")
    saved = notebook.save().read_text()
    assert (len(saved) < 300_000, "typed-canary" in saved) == (True, False)
    for has_kernel, hidden in ((False, "Loading widget"), (True, "model not found")):
        with notebook.saved_copy(has_kernel) as panel:
            expect(panel.get_by_text(hidden)).to_be_attached()
            expect_only_cards(panel)
            screenshot("saved")


def test_a_form_from_someone_else_opens_as_its_card(notebook, server, screenshot):
    server.answer(BOOKS)
    notebook.run("tool = make()\ndisplay(tool.call(), tool.explore())")
    with notebook.saved_copy(has_kernel=True, is_trusted=False) as panel:
        expect(panel.get_by_text("Run this cell")).to_be_visible()
        screenshot("untrusted")
        expect(panel.locator(".jp-mod-trusted")).to_have_count(0)
        expect(panel).not_to_contain_text(re.compile("widget|display:none", re.I))


def test_a_form_that_was_saved_with_its_state_reopens_as_its_card(notebook, server):
    server.answer(BOOKS)
    notebook.run("tool = make()\ndisplay(tool.call(), tool.explore())")
    toggle = "@jupyter-widgets/jupyterlab-manager:saveWidgetState"
    notebook.command(toggle)
    try:
        assert "widget-state" in notebook.save().read_text()
        with notebook.saved_copy(has_kernel=True) as panel:
            # JupyterLab does not always restore the state. The card must show either way.
            restored = panel.locator(".jupyter-widgets-disconnected")
            expect(restored.or_(panel.get_by_text("model not found"))).to_be_attached()
            expect_only_cards(panel)
    finally:
        notebook.command(toggle)
        notebook.page.evaluate("jupyterapp.shell.currentWidget.model.deleteMetadata('widgets')")


def test_a_write_is_reported_when_another_operation_is_chosen(notebook, server):
    server.answer({"error": "in use"}, 409)
    kit = notebook.run(WRITES)
    kit.locator("[name=drop]").click()
    expect(kit.locator(".hta-send")).to_be_visible()
    with notebook.busy_kernel():
        press(kit, "Send write")
        kit.locator("[name=get]").click()
    notice = notebook.page.locator(".hta-notice")
    expect(notice).to_contain_text(re.compile("drop.*409 Conflict"))
    expect(notice).to_be_in_viewport(ratio=1)
    expect(field(kit, "id")).to_be_visible()
    press(notice, "Dismiss")
    kit.locator("[name=drop]").click()
    expect(kit.locator(".hta-outcome")).to_contain_text("in use")


@pytest.mark.parametrize("is_rerun", [True, False])
def test_a_write_is_reported_when_its_cell_is_rerun_or_deleted(notebook, server, is_rerun):
    server.answer({"id": 7}, 201)
    form = notebook.run("make(method='POST').explore()")
    with notebook.busy_kernel():
        press(form, "Send write")
        if is_rerun:
            notebook.start_run()
        else:
            notebook.command("notebook:delete-cell")
        expect(notebook.page.locator(".hta-form")).to_have_count(0)
    notice = notebook.page.locator(".hta-notice")
    expect(notice).to_contain_text("201 Created")
    notebook.settle()
    press(notice, "Dismiss")
    assert len(server.received) == 1


@pytest.mark.parametrize("has_crashed", [False, True])
def test_a_kernel_that_ends_during_a_call_ends_the_wait(notebook, server, has_crashed):
    server.respond = lambda _: silence
    pid = int(notebook.run("import os\nos.getpid()").inner_text())
    form = notebook.run("make(method='POST', timeout=300).explore()")
    press(form, "Send write")
    expect(form.get_by_role("status")).to_have_text("Sending…")
    if has_crashed:
        os.kill(pid, signal.SIGKILL)
        press(notebook.page.locator(".jp-Dialog"), "Ok")
    else:
        notebook.page.evaluate(f"{SESSION}.restartKernel()")
    expect(form).to_contain_text("run the cell again. The write may have arrived")
    notebook.wait_until_idle()


def test_a_send_after_a_shutdown_says_that_the_kernel_is_gone(notebook, server):
    form = notebook.run("make(method='POST').explore()")
    notebook.page.evaluate(f"{SESSION}.shutdown()")
    try:
        send(form, "The kernel is gone")
        assert ("may have arrived" in form.inner_text(), server.received) == (False, [])
    finally:
        notebook.page.evaluate(
            f"async () => void await {SESSION}.changeKernel({{name: 'python3'}})"
        )
        notebook.wait_until_idle()
