"""`rows()` in a script: all the rows of any answer, or an error."""

import pytest

from tests.support.agents import Agent, issues_in_pages
from tests.support.servers import Response

ROWS = [{"id": "1", "name": "a"}, {"id": "2", "name": "b"}]
NEXT = {"Link": "</?page=2>; rel=next"}
ERRORS = [{"message": "shard down"}]


def typed(text, media, **headers):
    return Response(text.encode(), headers={"Content-Type": media} | headers)


@pytest.mark.parametrize(
    ("response", "rows"),
    [
        (Response(ROWS), ROWS),
        (Response({"ok": True, "data": {"items": ROWS}}), ROWS),
        (Response({"columns": ["id", "name"], "rows": [["1", "a"], ["2", "b"]]}), ROWS),
        (typed("\ufeffid,name\r\n1,a\r\n2,b\r\n", "text/csv"), ROWS),
        (typed("<r><i><id>1</id><name>a</name></i></r>", "text/xml"), ROWS[:1]),
        (typed('{"id": "1", "name": "a"}\n', "application/x-ndjson"), ROWS[:1]),
        (Response({k: {"n": 1} for k in "abc"}), [{"key": k, "n": 1} for k in "abc"]),
        (Response({"items": []}), []),
        (Response({"items": None, "total": 0}), []),
        (typed('<items xmlns="urn:x"/>', "text/xml"), []),
        (typed("id,name\n", "text/csv"), []),
        (Response(b"", 204), []),
    ],
)
def test_any_format_and_envelope(make, server, response, rows):
    server.answer_in_turn(response)
    reply = Agent(make(), code="read").run("rows = rows('t')\nf'={rows}'")
    assert reply["body"] == f"={rows}"


def test_every_page_is_read(make, server):
    agent = Agent(make("/issues"), code="read")
    server.respond = issues_in_pages(35, 10)
    assert agent.run("len(rows('t'))")["body"] == 35
    server.answer_in_turn(typed("id\n1\n", "text/csv", **NEXT), typed("id\n2\n", "text/csv"))
    assert agent.run("[row['id'] for row in rows('t')]")["body"] == ["1", "2"]


def test_it_raises_after_50_pages(make, server):
    server.respond = issues_in_pages(51, 1)
    error = Agent(make("/issues"), code="read").run("rows('t')")["error"]
    assert "RuntimeError: t has more rows after page 50" in error
    assert len(server.received) == 50


@pytest.mark.parametrize(
    ("options", "responses", "told"),
    [
        ({}, [Response(ROWS, headers=NEXT), Response({}, 404)], "page 2 failed"),
        ({}, [Response({"count": 500, "results": ROWS})], "more rows"),
        ({}, [Response(ROWS, 206)], "206"),
        ({}, [Response({"data": ROWS, "errors": ERRORS})], "shard down"),
        ({"response_path": "data"}, [Response({"data": ROWS, "errors": ERRORS})], "shard down"),
        (
            {},
            [
                Response({"data": ROWS[:1]}, headers=NEXT),
                Response({"data": ROWS[1:], "errors": ERRORS}),
            ],
            "shard down",
        ),
        (
            {"stream": {"max_events": 2}},
            [typed("data: 1\n\n" * 9, "text/event-stream")],
            "stopped at event 2",
        ),
    ],
)
def test_a_part_raises_unless_pages_is_given(make, server, options, responses, told):
    agent = Agent(make(**options), code="read")
    server.answer_in_turn(*responses)
    error = agent.run("len(rows('t'))")["error"]
    assert "RuntimeError" in error
    assert told in error
    server.answer_in_turn(*responses)
    reply = agent.run("len(rows('t', pages=5))")
    assert reply["body"] == 2
    assert told in reply["note"]


@pytest.mark.parametrize(
    ("response", "told"),
    [
        (Response({"id": 1, "name": "a"}), "no one list of rows; use call"),
        (typed("<a><b></a>", "text/xml"), "could not be read as XML"),
        (Response({"why": "gone"}, 410), "t answered 410"),
    ],
)
def test_what_is_no_listing_raises(make, server, response, told):
    server.answer_in_turn(response)
    assert told in Agent(make(), code="read").run("rows('t')")["error"]


def test_a_write_is_sent_once_and_only_where_allowed(make, server):
    server.answer(ROWS, headers=NEXT)
    assert "may only read" in Agent(make(method="POST"), code="read").run("rows('t')")["error"]
    error = Agent(make(method="POST"), code="write").run("rows('t')")["error"]
    assert "more rows" in error
    assert "Writes: 1 t done 200" in error
    assert len(server.received) == 1
