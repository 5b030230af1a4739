"""The manual's examples run and print what it says, and its links and reference are whole."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import http_tool_adapters
from http_tool_adapters import HttpExecutor, HttpResult, HttpTool, HttpToolkit
from http_tool_adapters.tool import Options

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: str(p.relative_to(ROOT))
)
def test_examples_print_what_the_page_says(page, tmp_path):
    for file in blocks(page, "yaml"):
        (tmp_path / re.match(r"# (\S+)", file)[1]).write_text(file, "utf-8")
    script = "\n".join(blocks(page, "python"))
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert (run.stderr.decode(), run.stdout.decode()) == ("", "".join(blocks(page, "text")))


def test_links_lead_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(
            r"]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
        ):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
                anchors = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
                assert anchor in anchors, (page.name, anchor)


def test_the_reference_names_all_that_is_public():
    examples = (HttpTool, HttpToolkit([]), HttpExecutor, HttpResult(200, ""))
    members = {name for example in examples for name in dir(example) if name[0] != "_"}
    pages = [page for page in PAGES if "reference" in page.relative_to(ROOT).as_posix()]
    named = {name for page in pages for name in re.findall(r"`(\w+)", page.read_text("utf-8"))}
    assert {*http_tool_adapters.__all__, *Options.__annotations__, *members} - named == set()
