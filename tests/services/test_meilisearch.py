"""Meilisearch: offsets, tasks by `from` and `next`, and a job that is polled by its `taskUid`."""

import pytest

from http_tool_adapters import Bearer, HttpTool, HttpToolkit
from tests.support.meilisearch import BATCHES, BOOKS, KEY, run_meilisearch
from tests.support.paging import Model

EVERY_PAGE = {"auto": True, "max_pages": 50}
INTEGER = {"type": "integer"}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with run_meilisearch(tmp_path_factory.mktemp("meilisearch")) as url:
        yield url


@pytest.fixture(params=["declared", "free"])
def read(request, url):
    """Reads every page of a path, by a tool that declares its counters or one with a free query."""

    def read(path, counters, query):
        if request.param == "free":
            model = Model(*HttpToolkit.from_base_url(url, auth=Bearer(KEY)))
            first = model.call({"path": path, "query": query}, "get")
        else:
            tool = HttpTool(
                name="t",
                url=url + path,
                query={name: f"${{{name}}}" for name in [*counters, *query]},
                parameters=dict.fromkeys(counters, INTEGER),
                required=[],
                auth=Bearer(KEY),
            )
            first = (model := Model(tool)).call(query)
        assert "More pages exist" in first.note
        reply = model.read_on(first, 50)
        assert "More pages" not in reply.note
        return reply.body["results"]

    return read


@pytest.mark.parametrize("query", [{}, {"limit": 41}])
def test_documents_come_by_offset(read, query):
    assert read("/indexes/books/documents", ["offset", "limit"], query) == BOOKS


@pytest.mark.parametrize("query", [{}, {"limit": 7}, {"limit": 40}])
def test_tasks_count_down_to_zero(read, query):
    tasks = read("/tasks", ["from", "limit"], query | {"indexUids": "books"})
    assert [task["uid"] for task in tasks] == list(reversed(range(len(BATCHES))))


@pytest.mark.parametrize("arguments", [{}, {"limit": 50}, {"hitsPerPage": 30}])
def test_a_search_pages_in_its_body(call, url, arguments):
    counters = dict.fromkeys(["offset", "limit", "page", "hitsPerPage"], INTEGER)
    search = HttpTool(
        name="search",
        url=url + "/indexes/books/search",
        body={"q": "${q}"} | {name: f"${{{name}}}" for name in counters},
        parameters=counters,
        required=["q"],
        safe=True,
        auth=Bearer(KEY),
        paginate=EVERY_PAGE,
    )
    result = call(search, {"q": "Volume"} | arguments)
    assert (sorted(result.body["hits"], key=lambda book: book["id"]), result.note) == (BOOKS, None)


@pytest.mark.parametrize(
    ("documents", "status"), [([{"id": 1}], "succeeded"), ([{"id": "not an id"}], "failed")]
)
def test_a_job_is_polled_by_its_task(call, url, documents, status):
    add = HttpTool(
        name="add",
        url=url + "/indexes/notes/documents",
        headers={"Content-Type": "application/json"},
        body="${documents}",
        parameters={"documents": {"type": "array", "items": {"type": "object"}}},
        auth=Bearer(KEY),
        poll={"url": "/tasks/${taskUid}"},
    )
    task = call(add, {"documents": documents}).body
    assert (task["status"], task["indexUid"]) == (status, "notes")
