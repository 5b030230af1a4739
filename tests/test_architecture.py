"""import-linter holds the layers between folders. This finds circles between files."""

from graphlib import CycleError, TopologicalSorter

import grimp
import pytest

PACKAGE = "http_tool_adapters"
# The public types whose `to_*` and display methods import these folders when they are called.
FRONTS = (f"{PACKAGE}.agent.agent_tool", f"{PACKAGE}.response.result")
ABOVE = (f"{PACKAGE}.adapters", f"{PACKAGE}.notebook")


@pytest.fixture(scope="module")
def graph():
    return grimp.build_graph(PACKAGE, cache_dir=None)


def imports_of(graph):
    return {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}


def test_files_form_no_circle_but_through_the_fronts(graph):
    imports = imports_of(graph)
    with pytest.raises(CycleError):
        TopologicalSorter(imports).prepare()
    for front in FRONTS:
        imports[front] = {name for name in imports[front] if not name.startswith(ABOVE)}
    assert set(TopologicalSorter(imports).static_order()) == graph.modules
