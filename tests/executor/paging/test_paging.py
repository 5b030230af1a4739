import json
import re

import pytest

from http_tool_adapters import ApiKey
from tests.support.servers import Response, reset

ITEMS = list(range(7))


@pytest.fixture(autouse=True)
def pages(server):
    """Three items a page, announced in every style at once."""

    def respond(request):
        given = request.json["variables"] if request.body else dict(request.query)
        page = int(given.get("page") or given.get("after") or 1)
        following = page + 1 if page * 3 < len(ITEMS) else None
        url = following and f"/list?page={following}"
        body = {
            "data": {"items": ITEMS[page * 3 - 3 : page * 3]},
            "next": url,
            "cursor": following,
            "total": 7,
        }
        return Response(
            body, headers={"Link": f'</first>; rel="first", <{url}>; rel="next"'} if url else {}
        )

    server.respond = respond


STYLES = {
    "link": ({}, {}),
    "next": ({"next": "next"}, {}),
    "cursor": ({"cursor": "cursor", "param": "after"}, {"query": {"after": "${after}"}}),
    "graphql": (
        {"cursor": "cursor", "param": "after"},
        {"body": {"variables": {"after": "${after}"}}, "safe": True},
    ),
    "page": ({"page": "page"}, {"query": {"page": "${page}"}}),
}


def paged(make, style, max_pages=5, **more):
    paginate, options = STYLES[style]
    return make(
        "/list",
        paginate={"items": "data.items", "max_pages": max_pages} | paginate,
        **options | more,
    )


@pytest.mark.parametrize("style", STYLES)
def test_items_are_joined_in_place(call, make, server, style):
    result = call(paged(make, style, auth=ApiKey("key", "the-secret-key", "query")))
    assert (result.body["data"]["items"], result.body["total"], result.note) == (ITEMS, 7, None)
    assert all(("key", "the-secret-key") in request.query for request in server.received)


@pytest.mark.parametrize(
    ("style", "resume"), [("link", "/list?page=3"), ("cursor", "after=3"), ("page", "page=3")]
)
def test_the_note_says_how_to_resume(make, style, resume):
    result = paged(make, style, max_pages=2).call()
    assert result.body["data"]["items"] == ITEMS[:6]
    assert result.note.startswith("more")
    assert result.note.endswith(resume)


def test_counting_starts_at_the_given_page_and_shaping_comes_after(make):
    tool = paged(make, "page", response_path="data.items")
    assert tool.call({"page": 2}).body == ITEMS[3:]
    assert tool.step() == "HTTP 200\n[0,1,2,3,4,5,6]"


@pytest.mark.parametrize("style", ["cursor", "page"])
def test_a_service_that_repeats_itself_ends_the_paging(make, server, style):
    server.answer({"data": {"items": [1]}, "cursor": "same"})
    paged(make, style, max_pages=50).call()
    assert len(server.received) == 2


def test_another_origin_is_not_followed(make, server, other):
    server.answer({"data": {"items": [1]}, "next": other.url})
    assert "another origin" in paged(make, "next").call().note
    assert other.received == []


@pytest.mark.parametrize(
    ("failure", "reason"),
    [(Response({"error": "broken"}, 500), "broken"), (reset, "connection failed")],
)
def test_a_later_failure_keeps_the_earlier_pages(call, make, server, failure, reason):
    server.answer_in_turn(Response({"data": {"items": [1]}, "next": "/2"}), failure)
    result = call(paged(make, "next"))
    assert (result.status, result.body["data"]["items"]) == (200, [1])
    assert "page 2 failed" in result.note
    assert reason in result.note


def test_a_failed_first_page_is_passed_on(make, server):
    server.answer({"data": {"items": [1]}, "next": "/2"}, 403)
    assert (paged(make, "next").call().status, len(server.received)) == (403, 1)


def test_a_full_budget_stops_it_and_resuming_skips_nothing(make, server):
    def respond(request):
        page = int(dict(request.query)["page"])
        return Response({"data": {"items": [f"{n:040}" for n in range(page * 10 - 10, page * 10)]}})

    server.respond = respond
    tool = paged(make, "page", max_pages=100, max_response_chars=1200)
    first = json.loads(tool.call().for_model())
    assert len(server.received) == 3
    second = json.loads(tool.call({"page": re.search(r"page=(\d+)", first["note"])[1]}).for_model())
    seen = {int(item) for view in (first, second) for item in view["body"]["data"]["items"]}
    assert seen == set(range(max(seen) + 1))


@pytest.mark.parametrize(("style", "member"), [("cursor", "cursor"), ("next", "next")])
def test_the_pointer_in_the_body_is_that_of_the_last_page(make, style, member):
    assert paged(make, style).call().body[member] is None
    assert str(paged(make, style, max_pages=2).call().body[member]).endswith("3")


def test_a_first_page_that_does_not_fit_is_said_not_to(make, server):
    server.answer({"data": {"items": ["x" * 100] * 10}, "cursor": 2})
    assert "ask for less" in paged(make, "cursor", max_response_chars=500).call().note


def test_an_empty_page_with_a_cursor_says_that_more_remains(make, server):
    server.answer({"data": {"items": []}, "cursor": 2})
    assert paged(make, "cursor").call().note.endswith("after=2")


@pytest.mark.parametrize("end", [Response(b"", 204), Response({"data": {"items": None}})])
def test_counting_ends_quietly_at_a_page_without_items(make, server, end):
    server.answer_in_turn(Response({"data": {"items": [1]}}), end)
    assert paged(make, "page").call().note is None


def test_a_link_with_a_semicolon_and_a_key_with_a_dot(make, server):
    first = Response({"value": [1], "@odata.nextLink": "/b"}, headers={"Link": "</a;b>; rel=next"})
    for paginate, target in (({}, "/a;b"), ({"next": "@odata.nextLink"}, "/b")):
        server.answer_in_turn(first, Response({"value": [2]}))
        assert make(paginate={"items": "value"} | paginate).call().body["value"] == [1, 2]
        assert server.last.target == target


def test_a_step_gathers_pages_past_the_budget(make):
    tool = make("/list", paginate={"items": "data.items"}, max_response_chars=50)
    assert json.loads(tool.step().partition("\n")[2])["data"]["items"] == ITEMS


def page_of(items, following=None):
    body = {"data": {"items": items}, "cursor": following, "next": following and f"/{following}"}
    return Response(body, headers={"Link": f"</{following}>; rel=next"} if following else {})


@pytest.mark.parametrize("style", ["page", "cursor", "link"])
@pytest.mark.parametrize(
    "second",
    [
        Response(b"<html>Sign in</html>", headers={"Content-Type": "text/html"}),
        Response(b'{"data": {"items": [2, ', headers={"Content-Type": "application/json"}),
        Response(b""),
        Response(b"\x89PNG\0", headers={"Content-Type": "image/png"}),
        Response({"message": "slow down"}),
        Response({"data": {"items": "none"}}),
        Response({"data": {"items": None}, "errors": ["expired"]}),
    ],
)
def test_a_later_page_without_a_list_has_failed(make, server, style, second):
    server.answer_in_turn(page_of([1], "b"), second)
    result = paged(make, style).call()
    assert result.body["data"]["items"] == [1]
    assert "page 2 failed (status 200, but no list at data.items" in result.note


@pytest.mark.parametrize("style", ["cursor", "graphql", "next", "link"])
@pytest.mark.parametrize("pointer", ["b", "fresh"])
def test_a_repeated_page_is_given_once_with_a_note(call, make, server, style, pointer):
    server.answer_in_turn(page_of([1, 2], "b"), page_of([1, 2], pointer))
    result = call(paged(make, style))
    assert (result.body["data"]["items"], len(server.received)) == ([1, 2], 2)
    assert result.note == "page 2 repeated page 1 and was left out; more may remain"


@pytest.mark.parametrize("style", STYLES)
def test_a_service_that_starts_over_is_not_read_twice(make, server, style):
    server.answer_in_turn(page_of([1], "b"), page_of([2], "c"), page_of([1], "d"))
    result = paged(make, style).call()
    assert result.body["data"]["items"] == [1, 2]
    assert "page 3 repeated page 1" in result.note


@pytest.mark.parametrize(
    ("second", "items", "note"),
    [
        (page_of([2], "b"), [1, 2], "page 2 leads back to a page already read, so more may remain"),
        (page_of([], "b"), [1], None),
        (page_of([1]), [1, 1], None),
    ],
)
def test_a_circle_is_told_from_an_end(make, server, second, items, note):
    server.answer_in_turn(page_of([1], "b"), second)
    result = paged(make, "cursor").call()
    assert (result.body["data"]["items"], result.note) == (items, note)


@pytest.mark.parametrize(
    ("headers", "target"),
    [
        ({"Link": '</p2>; title="<b>next</b>"; rel="next"'}, "/p2"),
        ({"Link": '</no>; rel="next.archive", </p2>; rel="last  next"'}, "/p2"),
        ({"Link": r'</no>; title="a\"; rel=next, </no>; rel=next", </p2>; rel=next'}, "/p2"),
        ({"Link": '</no>; rel=prev; rel=next, </a,b>;hidden;REL = "Next"'}, "/a,b"),
        ({"Link": '</no>; rel=next; anchor="/other", </p2>; rel=next'}, "/p2"),
        ({"Link": '</no>; title="open', "link": "</p2>; rel=next"}, "/p2"),
        ({"Link": "</p2>; rel='next'"}, "/p2"),
        ({"Link": '</no>; rel="https://example.org/next"; rev=next'}, "/"),
        ({"Link": "<" * 20_000 + "; " * 10_000 + '; a="' * 2000}, "/"),
    ],
)
def test_link_headers(make, server, headers, target):
    server.answer_in_turn(Response([1], headers=headers), Response([2]))
    make(paginate={"max_pages": 2}).call()
    assert server.last.target == target


def test_an_offset_counts_up_by_the_items_received(call, make, server):
    def respond(request):
        skip = int(dict(request.query)["skip"])
        return Response({"data": list(range(9))[skip : skip + 2 + skip % 3]})

    server.respond = respond
    tool = make("/?skip=${skip}", paginate={"items": "data", "offset": "skip"})
    result = call(tool)
    assert (result.body, result.note) == ({"data": list(range(9))}, None)
    assert [dict(request.query)["skip"] for request in server.received] == list("02689")
    short = tool.replace(paginate={"items": "data", "offset": "skip", "max_pages": 1})
    assert call(short, {"skip": 2}).note.endswith("call again with skip=6")


def test_after_a_write_the_note_advises_no_further_call(make, server):
    server.answer([1])
    tool = make("/?page=${page}", method="POST", paginate={"page": "page", "max_pages": 1})
    assert tool.call().note.endswith("(from page=2), but another call repeats the write")
    assert tool.replace(safe=True).call().note.endswith("call again with page=2")
