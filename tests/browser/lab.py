"""A real JupyterLab on loopback, and a notebook that is open in it."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
from playwright.sync_api import expect

PATIENCE = 120  # seconds; only a failing test waits this long
PANEL = "jupyterapp.shell.currentWidget"
SESSION = f"{PANEL}.sessionContext"
KERNEL = f"{SESSION}.session.kernel"
_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
    "docmanager-extension/plugin": {"autosave": False},
}
_FLAGS = (
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--expose-app-in-browser",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--ServerApp.terminals_enabled=False",
    "--ServerApp.jpserver_extensions=jupyter_lsp=False",
)


def wait_for(condition):
    """Its first truthy value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return value


@contextmanager
def jupyter_lab(home):
    """Yields its address, with the token. It neither reads nor writes the user's settings."""
    for name, settings in _SETTINGS.items():
        _write(home / f"config/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings", settings)
    disabled = {"disabledExtensions": {"@jupyterlab/extensionmanager-extension": True}}
    _write(home / "config/labconfig/page_config.json", disabled)
    token = secrets.token_hex()
    env = os.environ | {
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "IPYTHONDIR": str(home / "ipython"),
        "JUPYTER_TOKEN": token,
        "PYTHONPATH": str(Path(__file__).parents[2]),
    }
    command = [sys.executable, "-m", "jupyterlab", *_FLAGS]
    with (
        (home / "lab.log").open("w") as log,
        subprocess.Popen(command, cwd=home, env=env, stdout=log, stderr=log) as process,
    ):
        try:
            yield f"http://127.0.0.1:{wait_for(lambda: _port(home, process))}/lab?token={token}"
        finally:
            process.terminate()


def _write(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value))


def _port(home, process):
    assert process.poll() is None, (home / "lab.log").read_text()
    texts = [path.read_text() for path in home.glob("runtime/jpserver-*.json")]
    return next((json.loads(text)["port"] for text in texts if text.strip().endswith("}")), None)


def field(view, name):
    return view.get_by_label(name, exact=True)


def press(view, name):
    view.get_by_role("button", name=name, exact=True).click()


def send(form, outcome="200 OK"):
    form.locator(".hta-send").click()
    expect(form.locator(".hta-outcome")).to_contain_text(outcome)


class Notebook:
    """Runs code in its cells, and gives their outputs."""

    def __init__(self, page, home):
        self.page, self.home = page, home
        self.path = home / "work.ipynb"
        kernel = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(nbformat.v4.new_notebook(metadata={"kernelspec": kernel}), self.path)
        page.wait_for_function("window.jupyterapp !== undefined")
        page.evaluate("jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")
        self.command("docmanager:open", path=self.path.name)
        self.wait_until_idle()

    def command(self, command, **arguments):
        run = "async ([id, args]) => void await jupyterapp.commands.execute(id, args)"
        self.page.evaluate(run, [command, arguments])

    def wait_until_idle(self):
        kernel = KERNEL.replace(".", "?.")
        self.page.wait_for_function(f"{kernel}?.status === 'idle'")

    def run(self, source):
        """Runs it as the only cell."""
        self.page.evaluate(
            """source => {
                const notebook = jupyterapp.shell.currentWidget.content;
                const cells = notebook.model.sharedModel;
                cells.insertCell(0, {cell_type: "code", source, metadata: {trusted: true}});
                cells.deleteCellRange(1, cells.cells.length);
                notebook.activeCellIndex = 0;
            }""",
            source,
        )
        self.command("notebook:run-cell")
        expect(
            self.page.locator("[data-mime-type='application/vnd.jupyter.stderr']")
        ).to_have_count(0)
        expect(self.page.locator(".hta-card:visible")).to_have_count(0)  # until its widget is drawn
        return self.page.locator(".jp-OutputArea-output:visible").last

    def start_run(self):
        """Runs the cell again, and does not wait for the kernel."""
        self.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")

    @contextmanager
    def saved_copy(self, has_kernel, is_trusted=True):
        """Opens a copy of the saved file, with a fresh kernel or none, and gives its panel."""
        copy = shutil.copy(self.save(), self.home / f"{secrets.token_hex(4)}.ipynb")
        if not is_trusted:  # any change breaks its signature
            copy.write_text(copy.read_text().replace('"source": [', '"source": [" ",'))
        preference = {"shouldStart": has_kernel, "canStart": has_kernel}
        self.command("docmanager:open", path=copy.name, kernelPreference=preference)
        try:
            if has_kernel:
                self.wait_until_idle()
            yield self.page.locator("id=" + self.page.evaluate(f"{PANEL}.id"))
        finally:
            self.page.evaluate(f"{SESSION}.shutdown()")
            self.page.evaluate(f"{PANEL}.dispose()")
            self.command("docmanager:open", path=self.path.name)

    @contextmanager
    def dark_theme(self):
        self._change_theme("Dark")
        try:
            yield
        finally:
            self._change_theme("Light")

    def _change_theme(self, name):
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        body = self.page.locator("body")
        expect(body).to_have_attribute("data-jp-theme-name", f"JupyterLab {name}")
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    @contextmanager
    def busy_kernel(self):
        flag = self.home / "busy"
        code = (
            f"import pathlib, time; flag = pathlib.Path({str(flag)!r}); flag.touch()\n"
            "while flag.exists(): time.sleep(0.02)"
        )
        self.page.evaluate(f"code => void {KERNEL}.requestExecute({{code}})", code)
        wait_for(flag.exists)
        try:
            yield
        finally:
            flag.unlink()

    def settle(self):
        """Returns once the kernel has dealt with all that the page has sent it."""
        self.page.evaluate(f"async () => void await {KERNEL}.requestExecute({{code: ''}}).done")

    def save(self):
        self.page.evaluate(f"{PANEL}.context.save()")
        return self.path
