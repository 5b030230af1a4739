"""The notebooks run, and print what they are committed with."""

import re
import shutil

import nbformat
import pytest

from tests.support.notebooks import NOTEBOOKS, executed


def texts(notebook):
    """What each cell prints or returns, less the sample API's port and the answers' handles."""
    outputs = (cell.get("outputs", []) for cell in notebook.cells)
    joined = ("".join(o.get("text") or o.data["text/plain"] for o in cell) for cell in outputs)
    return [re.sub(r"127\.0\.0\.1:\d+|answer.: ?.\w{12}\b", "", text) for text in joined]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_gives_its_stored_outputs(path, tmp_path):
    folder = shutil.copytree(path.parent, tmp_path / "notebooks")
    stored = nbformat.read(path, as_version=4)
    assert texts(executed(path, folder)) == texts(stored), "run: make notebook-outputs"
