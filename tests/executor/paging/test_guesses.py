"""What is never guessed, where the pages end, and what is said of a part."""

import json
import pickle

import pytest

from http_tool_adapters import ApiKey, DefinitionError, HttpTool, HttpToolkit
from tests.support.agents import DictStore
from tests.support.paging import Model
from tests.support.servers import Response
from tests.support.specs import spec

OWN = {"items": "data", "cursor": "next", "param": "cursor"}
TEN = [{"id": n} for n in range(10)]


@pytest.fixture
def taking(make):
    """A tool with these optional arguments in its query."""

    def taking(*names, **options):
        query = {name: f"${{{name}}}" for name in names}
        return make("/list", query=query, required=[], **options)

    return taking


def rows(*ids):
    return [{"id": n} for n in ids]


def pages(server, *bodies):
    server.answer_in_turn(*(b if isinstance(b, Response) else Response(b) for b in bodies))


@pytest.mark.parametrize("paginate", [OWN, True])
def test_an_empty_page_with_a_new_cursor_is_not_the_end(call, taking, server, paginate):
    pages(
        server, {"data": [1], "next": "a"}, {"data": [], "next": "b"}, {"data": [2], "next": None}
    )
    result = call(taking("cursor", paginate=paginate))
    assert (result.body, result.note) == ({"data": [1, 2], "next": None}, None)


@pytest.mark.parametrize(
    ("beside", "is_doubted"),
    [({"spot": "m10"}, True), ({"spot": "north"}, False), ({"spot": "m1", "more": False}, False)],
)
def test_a_namesake_of_an_unused_argument_may_be_a_cursor(taking, server, beside, is_doubted):
    server.answer({"events": TEN} | beside)
    note = taking("spot", paginate=True).call().note
    assert ("if spot is a cursor" in (note or ""), len(server.received)) == (is_doubted, 1)


def test_text_that_has_pages_names_the_option_that_reads_them(taking, server):
    server.answer(b"a,b\n1,2\n", headers={"Content-Type": "text/csv"})
    assert "give response_format" in taking("page", paginate={"page": "page"}).call().note


def test_a_first_page_may_have_a_cursor_and_no_list(taking, server):
    pages(server, {"kind": "list", "nextPageToken": "a"}, {"kind": "list", "files": [1]})
    assert taking("pageToken", paginate=True).call().body == {"kind": "list", "files": [1]}


@pytest.mark.parametrize("paginate", [OWN, True])
@pytest.mark.parametrize("last", [{"data": None, "next": None}, {}, Response(b"", 204)])
def test_a_last_page_without_a_list_is_the_end(taking, server, paginate, last):
    pages(server, {"data": [1], "next": "a"}, last)
    result = taking("cursor", paginate=paginate).call()
    assert (result.body["data"], result.body.get("next"), result.note) == ([1], None, None)
    pages(server, {"data": [1], "next": "a"}, last)
    model = Model(taking("cursor"))
    reply = model.read_on(model.call(), 9)
    assert (reply.body["data"], reply.note) == ([1], "")


@pytest.mark.parametrize(
    "failure",
    [{"code": 429, "data": None}, {"code": 0, "ok": False, "data": []}, {"slow": "down"}, "text"],
)
def test_a_failure_sent_with_200_is_not_the_end(taking, server, failure):
    pages(server, {"code": 0, "data": [1], "next": "a"}, failure)
    assert "page 2 failed" in taking("cursor", paginate=True).call().note


@pytest.mark.parametrize("paginate", [OWN, OWN | {"more": "has_more"}, True])
def test_a_flag_ends_the_pages_though_a_cursor_remains(taking, server, paginate):
    pages(server, *({"data": [n], "next": f"c{n}", "has_more": n < 2} for n in (1, 2, 3)))
    result = taking("cursor", paginate=paginate).call()
    assert (result.body, result.note) == ({"data": [1, 2], "next": "c2", "has_more": False}, None)
    assert len(server.received) == 2


def test_a_tool_may_name_its_header_and_its_flag(taking, server):
    bodies = [{"data": [n], "state": {"open": n < 2}} for n in (1, 2, 3)]
    pages(server, *(Response(body, headers={"X-Place": body["data"][0]}) for body in bodies))
    paginate = {"items": "data", "header": "x-place", "param": "at", "more": "state.open"}
    result = taking("at", paginate=paginate).call()
    assert (result.body, result.note) == ({"data": [1, 2], "state": {"open": False}}, None)
    assert server.last.query == [("at", "1")]


@pytest.mark.parametrize(
    ("paginate", "fault"),
    [
        ({"header": "X-Place"}, "header and param go together"),
        ({"header": "X-Place", "cursor": "c", "param": "at"}, "only one of"),
        ("yes", "true, false or a mapping"),
    ],
)
def test_a_faulty_option_is_refused(taking, paginate, fault):
    with pytest.raises(DefinitionError, match=fault):
        taking("at", paginate=paginate)


@pytest.mark.parametrize("failing", [1, 2])
def test_no_pages_errors_are_lost(taking, server, failing):
    bodies = [{"data": [n], "next": n < 3 and f"c{n}"} for n in (1, 2, 3)]
    bodies[failing - 1]["errors"] = ["a shard is down"]
    pages(server, *bodies)
    model = Model(taking("cursor"))
    reply = model.read_on(model.read_on(model.call(), 2), 3)
    assert reply.body["data"] == [1, 2, 3]
    assert "a shard is down" in (str(reply.body["errors"]) if failing == 1 else reply.note)


@pytest.mark.parametrize(
    ("body", "arguments", "said"),
    [
        ({"count": 500, "results": TEN}, [], "More pages exist: use the operation's"),
        ({"Items": TEN, "TotalRecordCount": 500}, [], "More pages exist"),
        (
            {"count": 500, "results": TEN},
            ["page", "per_page"],
            "add pages=10 (page size: per_page)",
        ),
        (TEN[:3], ["page"], "More pages may exist: add pages=10"),
        (TEN, ["limit"], "More pages may exist: use the operation's paging arguments (page size"),
        ({"data": TEN, "zq": "a1b2c3d4"}, ["cursor"], "More pages may exist"),
        ({"text": "One", "next_cursor": "a"}, ["cursor"], "More pages exist"),
        ({"id": 1, "tags": [], "lines": {"data": [1], "has_more": True}}, [], "More pages exist"),
        ({"items": TEN, "next_page_params": {"block": 9, "index": 4}}, [], "may exist"),
        ({"items": TEN, "marker": {"ledger": 5, "seq": 4}}, [], "may exist"),
        ({"items": TEN, "remaining": 4}, [], "may exist"),
        ({"items": TEN, "is_partial": True}, [], "may exist"),
        ({"items": TEN, "found_newest": False, "found_oldest": True}, [], "More pages exist"),
        ({"items": TEN, "incompleteSearch": True}, [], "may exist"),
        ({"items": TEN, "startPosition": 1, "maxResults": 10}, [], "may exist"),
        ({"id": "r1", "items": TEN, "cursor": "a1"}, [], "may exist"),
        ({"items": TEN, "remaining": 0, "incompleteSearch": False}, [], None),
        ({"items": TEN[:3], "total_results": 3, "nextCursorMark": "a"}, ["cursorMark"], None),
        ({"items": TEN[:3], "after": None}, ["after", "limit"], None),
        ({"items": TEN[:3], "cursor": {"limit": 9, "after": None}}, ["after"], None),
        ({"items": TEN[:3]}, ["pagination_token", "since_id"], None),
        ({"count": 10, "results": TEN}, [], None),
        ({"total_count": 3, "results": TEN[:3]}, ["page"], None),
        ({"data": TEN, "request_id": "a1b2c3d4", "nextSyncToken": "a1"}, ["pageToken"], None),
        ({"id": 1, "number": 7, "page": 3, "count": 90, "labels": [1], "users": [2]}, [], None),
        (TEN, ["q"], None),
    ],
)
def test_a_part_never_passes_for_the_whole(taking, server, body, arguments, said):
    server.answer(body)
    note = Model(taking(*arguments)).call().note
    assert said in note if said else "page" not in note.lower()


@pytest.mark.parametrize(
    ("body", "is_doubted"),
    [
        (rows(*range(30)), True),
        ({"data": rows(*range(100))}, True),
        (rows(*range(31)), False),
        ({"data": rows(*range(30)), "next": None}, False),
        ({"data": rows(*range(30)), "total_count": 30}, False),
    ],
)
def test_a_list_of_a_usual_page_size_is_doubted_where_a_call_could_page(server, body, is_doubted):
    server.answer(body)
    tool, given = HttpToolkit.from_base_url(server.url)["get"], {"path": "/"}
    model = Model(tool, code="read")
    script = model.kit["run_code"].call({"code": f"len(rows('get', {given}))"}).for_model()
    program = tool.replace(paginate=True).call(given).note or ""
    for note in (model.call(given, "get").note, program, script):
        assert ("there may be more" in note) is is_doubted


def test_a_cursor_in_several_headers_is_a_sign_of_more(taking, server):
    headers = {"x-ms-continuation-NextPartitionKey": "1!8", "x-ms-continuation-NextRowKey": "1!4"}
    server.answer({"value": TEN}, headers=headers)
    assert "more may remain" in taking(paginate=True).call().note


@pytest.mark.parametrize(
    ("count", "schema", "status", "is_whole"),
    [
        (3, {}, 422, True),
        (3, {}, 500, False),
        (3, {"type": "integer"}, 422, False),
        (20, {}, 422, False),
    ],
)
def test_an_offset_that_is_refused_after_a_short_page_takes_a_cursor(
    taking, server, count, schema, status, is_whole
):
    pages(server, {"records": rows(*range(count))}, Response({"error": "No such offset"}, status))
    result = taking("offset", parameters={"offset": schema}, paginate=True).call()
    assert (result.note is None) is is_whole


@pytest.mark.parametrize(("beside", "is_noted"), [(["same"], False), ([], False), (["new"], True)])
def test_another_list_is_noted_only_if_rows_of_it_were_dropped(taking, server, beside, is_noted):
    pages(server, {"data": [1], "kinds": ["same"], "next": "a"}, {"data": [2], "kinds": beside})
    assert ("main list" in Model(taking("cursor")).call(pages=9).note) is is_noted


@pytest.mark.parametrize("given", [{"page": 2}, {"offset": 5}, {"cursor": "c"}])
def test_a_model_that_starts_later_is_told_of_earlier_pages(taking, server, given):
    pages(
        server, *({"data": rows(n), "has_more": n < 3, "next_cursor": f"c{n}"} for n in (1, 2, 3))
    )
    model = Model(taking("page", "offset", "cursor"))
    first = model.call(given)
    assert "Earlier pages" in first.note
    assert model.read_on(first, 9).note == "Earlier pages are not included."


def test_a_total_beyond_the_last_page_is_reported(taking, server):
    pages(server, *({"total": 900, "data": rows(n), "next": n < 2 and "a"} for n in (1, 2)))
    assert "counts 898 more than it gave" in taking("cursor", paginate=True).call().note


def test_a_total_that_is_capped_ends_nothing(taking, server):
    def respond(request):
        start = int(dict(request.query).get("offset", 0))
        return Response({"total": 100, "data": rows(*range(130)[start : start + 50])})

    server.respond = respond
    assert taking("offset", paginate=True).call().body["data"] == rows(*range(130))


def test_a_total_of_what_is_left_ends_nothing(taking, server):
    ids = [(1, 2), (3, 4), (5, 6), ()]
    pages(server, *({"total": 6 - 2 * n, "data": rows(*ids[n])} for n in range(4)))
    assert taking("since_id", paginate=True).call().body["data"] == rows(*range(1, 7))


def test_zero_may_be_the_last_cursor_or_the_end(taking, server):
    pages(server, {"data": rows(2, 1), "next": 0}, {"data": rows(0), "next": None})
    assert taking("from", paginate=True).call().body["data"] == rows(2, 1, 0)
    server.answer({"data": rows(2, 1), "next_cursor": 0})
    assert taking("cursor", paginate=True).call().note is None


def test_a_row_numbered_zero_is_not_the_end(taking, server):
    server.answer(rows(0))
    assert "More pages may exist" in Model(taking("starting_after")).call().note


@pytest.mark.parametrize("argument", ["offset", "after"])
def test_an_empty_second_page_does_not_overrule_the_first(taking, server, argument):
    pages(server, {"data": rows(1, 2), "has_more": True}, {"data": [], "has_more": False})
    assert "page 1 said that there is more" in taking(argument, paginate=True).call().note


def test_an_offset_comes_before_a_marker_that_the_answer_does_not_give(taking, server):
    pages(server, {"data": rows("a", "b"), "total": 3}, {"data": rows("c"), "total": 3})
    parameters = {"marker": {"description": "Used when paginating by marker."}}
    taking("marker", "offset", parameters=parameters, paginate=True).call()
    assert server.last.query == [("offset", "2")]


def test_a_huge_first_page_is_known_again_though_a_row_has_changed(taking, server):
    many = rows(*range(1500))
    pages(server, many, [{"id": 0, "seen": True}, *many[1:]], rows(-1), [])
    model = Model(taking("page"))
    assert model.read_on(model.call(), 9).body == [*many, {"id": -1}]


def test_a_scroll_keeps_its_cursor(taking, server):
    pages(server, *({"data": rows(*ids), "scroll_id": "s"} for ids in [(1,), (2,), (3,), ()]))
    result = taking("scroll_id", paginate=True).call()
    assert (result.body["data"], result.note) == (rows(1, 2, 3), None)


def test_known_rows_disprove_a_guess_though_their_fields_change(taking, server):
    server.respond = lambda _: Response([{"id": n, "views": len(server.received)} for n in (1, 2)])
    result = taking("offset", paginate=True).call()
    assert (len(result.body), len(server.received)) == (2, 2)
    assert "only rows already read" in result.note


@pytest.mark.parametrize(
    ("second", "total", "said"), [((2, 1, 3), 6, "given once"), ((3,), 3, "may be missing")]
)
def test_a_list_that_changes_between_pages_is_reported(taking, server, second, total, said):
    pages(server, {"total": 5, "data": rows(1, 2)}, {"total": total, "data": rows(*second)}, {})
    result = taking("offset", paginate=True).call()
    assert (result.body["data"], said in result.note) == (rows(1, 2, 3), True)


def test_numbered_pages_that_stay_empty_are_given_up(taking, server):
    def respond(request):
        number = int(dict(request.query).get("page", 1))
        return Response({"data": [1] * (number == 1), "next": f"?page={number + 1}"})

    server.respond = respond
    result = taking(paginate={"auto": True, "max_pages": 50}).call()
    assert (len(server.received), "were empty" in result.note) == (3, True)


@pytest.mark.parametrize(
    ("address", "target"),
    [
        ("/list/2", "/list/2"),
        ("/admin/wipe?page=2", "/list?page=2"),
        ("/list-all?page=2", "/list?page=2"),
        ("/list/%2e%2e/admin?page=2", "/list?page=2"),
        ("/admin/wipe", None),
        ("/list/..;/admin", None),
        ("OTHER/list?page=2", None),
    ],
)
def test_a_guessed_address_stays_at_the_requests_path(taking, server, other, address, target):
    pages(server, {"data": [1], "next": address.replace("OTHER", other.url)}, {"data": [2]})
    result = taking(paginate=True).call()
    assert [request.target for request in server.received[1:]] == [target] * bool(target)
    assert (other.received, result.note is None) == ([], bool(target))


@pytest.mark.parametrize(
    ("body", "options", "given"),
    [
        ([{"id": 1, "next": "/list?page=2"}], {}, {}),
        ({"data": TEN, "has_more": True}, {"parameters": {"after": {"format": "date"}}}, {}),
        ({"data": TEN}, {"parameters": {"after": {"description": "Only after this time"}}}, {}),
        ({"data": TEN, "has_more": True}, {}, {"after": "2024-01-01"}),
        ({"data": TEN, "next": "?page=2"}, {"method": "POST"}, {}),
        (Response(TEN, headers={"Link": "<?page=2>; rel=next"}), {"method": "POST"}, {}),
        ({"data": TEN, "next_cursor": "a"}, {"fixed": {"after": "mine"}}, {}),
        ({"data": TEN, "next": "?page=2"}, {"paginate": {"items": "data"}}, {}),
    ],
)
def test_some_things_are_never_guessed(taking, server, body, options, given):
    pages(server, body, body)
    taking("after", **{"paginate": True} | options).call(given)
    assert len(server.received) == 1


@pytest.mark.parametrize(
    ("body", "arguments"),
    [
        (
            {"data": [1], "NextKeyMarker": "k", "NextVersionIdMarker": "v"},
            ["key_marker", "version_id_marker"],
        ),
        ({"data": [1], "more": True, "NextName": "a", "NextType": "b"}, ["StartName", "StartType"]),
        ({"data": rows(5, 9, 2), "has_more": True}, ["since_id"]),
        ({"data": [{"plan_id": n} for n in (5, 9, 2)], "has_more": True}, ["starting_after"]),
    ],
)
def test_a_way_that_could_skip_rows_is_not_taken(taking, server, body, arguments):
    server.answer(body)
    assert "more remains" in taking(*arguments, paginate=True).call().note
    assert len(server.received) == 1


def test_only_the_guessed_argument_changes_and_fixed_holds(taking, server):
    pages(server, {"data": [1], "next": "?org=theirs&page=2"}, {"data": [2]})
    taking("org", fixed={"org": "mine"}, paginate=True).call()
    assert sorted(server.last.query) == [("org", "mine"), ("page", "2")]
    pages(server, {"data": [1], "next": {"cursor": "c", "limit": 99, "q": "z"}}, {"data": [2]})
    taking("q", "limit", "cursor", paginate=True).call({"q": "a", "limit": "1"})
    assert server.last.query == [("q", "a"), ("limit", "1"), ("cursor", "c")]


def test_a_call_that_goes_backward_keeps_the_order(taking, server):
    pages(
        server,
        {"data": rows("c", "d"), "has_more": True},
        {"data": rows("a", "b"), "has_more": False},
    )
    model = Model(taking("starting_after", "ending_before"))
    assert model.read_on(model.call({"ending_before": "e"}), 9).body["data"] == rows(*"abcd")
    assert server.last.query == [("ending_before", "c")]


@pytest.mark.parametrize(
    "body", [{"data": [1], "next": "canary-key"}, {"canary-key": [1], "next": "a"}]
)
def test_a_bookmark_holds_no_credential(taking, server, body):
    server.answer(body)
    store = DictStore()
    reply = Model(taking("cursor", auth=ApiKey("key", "canary-key", "query")), store=store).call()
    assert ("More pages exist" in reply.note, "canary" in str(store)) == (True, False)


@pytest.mark.parametrize("paginate", [True, {"auto": True, "max_pages": 2}, {"items": "data"}])
def test_a_loader_leaves_alone_what_is_no_list(server, tmp_path, paginate):
    document = spec({"/list": {"get": {"operationId": "t", "responses": {}}}})
    HttpToolkit.from_openapi(document, server.url, paginate=paginate).save(tmp_path / "kit.yaml")
    [tool] = pickle.loads(pickle.dumps(HttpToolkit.from_file(tmp_path / "kit.yaml")))
    pages(server, Response({"data": [1]}, headers={"Link": "<?p=2>; rel=next"}), {"data": [2]})
    assert tool.call().body == {"data": [1, 2]}
    server.answer({"id": 1, "tags": ["a"]})
    assert json.loads(tool.call().for_model()) == {"status": 200, "body": {"id": 1, "tags": ["a"]}}
    assert "no list" in HttpTool(name="t", url=server.url, paginate={"items": "data"}).call().note


def test_a_tools_own_way_comes_first_and_auto_fills_in_the_rest(taking, server):
    first = {"things": [1], "place": "mine", "next_cursor": "theirs"}
    tool = taking("cursor", paginate={"auto": True, "cursor": "place", "param": "cursor"})
    for body, sent in ((first, "mine"), (first | {"place": None}, "theirs")):
        pages(server, body, {"things": [2]})
        assert (tool.call().body["things"], server.last.query) == ([1, 2], [("cursor", sent)])
