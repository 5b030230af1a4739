"""One JupyterLab, one page and one kernel serve all tests, since each takes seconds to start."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.lab import PATIENCE, Notebook, jupyter_lab

_OFFLINE = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)
WIDE = {"width": 1150, "height": 1300}


@pytest.fixture(scope="session")
def open_notebook(tmp_path_factory):
    chromium = shutil.which("chromium")
    assert chromium, "the browser tests need chromium on PATH"
    home = tmp_path_factory.mktemp("lab")
    expect.set_options(timeout=PATIENCE * 1000)
    with jupyter_lab(home) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=_OFFLINE)
        page = browser.new_page(viewport=WIDE)
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(address)
        yield Notebook(page, home)
        browser.close()


@pytest.fixture
def notebook(open_notebook, server):
    """Its kernel has `make`, which builds a tool for a path on `server`."""
    page, addresses = open_notebook.page, []

    def record(request):
        addresses.append(request.url)

    page.set_viewport_size(WIDE)
    open_notebook.run(
        "from http_tool_adapters import *\n"
        f"make = lambda path='/', **o: HttpTool(**dict(name='t', url={server.url!r} + path) | o)"
    )
    page.on("request", record)
    yield open_notebook
    page.remove_listener("request", record)
    own = page.url.partition("/lab")[0]
    assert [url for url in addresses if not url.startswith((own, "blob:", "data:"))] == []


@pytest.fixture
def screenshot(open_notebook):
    """Keeps a picture of the cell, if SCREENSHOTS names a folder."""

    def take(name):
        if folder := os.environ.get("SCREENSHOTS"):
            cell = open_notebook.page.locator(".jp-CodeCell:visible").first
            cell.screenshot(path=Path(folder, f"{name}.png"))

    return take
