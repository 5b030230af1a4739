"""Services that page in the ways of public APIs are read whole, with no `paginate` written."""

# ruff: noqa: E501 (the tables have one habit to a line)

import json
import re
from typing import NamedTuple

import pytest

from http_tool_adapters import HttpToolkit
from tests.support.paging import Model
from tests.support.servers import Response

SIZE = 3
ROWS = [{"id": f"r{n * 7 % 11}"} for n in range(8)]
INTEGER = {"type": "integer"}
ABSENT = object()


class At(NamedTuple):
    """One page, with the values that a service might say about it."""

    start: int
    every: list

    rows = property(lambda at: at.every[at.start : at.end])
    end = property(lambda at: at.start + SIZE)
    more = property(lambda at: at.end < len(at.every))
    page = property(lambda at: at.start // SIZE + 1)
    token = property(lambda at: f"t/{at.end}=")

    def next(self, value=None, last=None):
        return (self.token if value is None else value) if self.more else last


# How a service reads its argument.
def token(text):
    return int(text.removeprefix("t/").removesuffix("="))


def page(first):
    return lambda text: max(int(text) - first, 0) * SIZE


def offset(first):
    return lambda text: max(int(text) - first, 0)


def after(text):
    return [row["id"] for row in ROWS].index(text) + 1


class Habit(NamedTuple):
    argument: str
    read: object
    answer: object  # gives a body, or a body and headers
    declared: dict | None = None  # other arguments, and schemas
    is_inferable: bool = True  # from the answer alone, for a tool with a free query


HABITS = {
    "Django": Habit("page", page(1), lambda at: {"count": 8, "next": at.next(f"/list?page={at.page + 1}"), "results": at.rows}),
    "OData": Habit("$skiptoken", token, lambda at: {"value": at.rows, "@odata.nextLink": at.next(f"list?$skiptoken={at.token}", ABSENT)}),
    "HAL": Habit("page", page(0), lambda at: {"_embedded": {"orders": at.rows}, "_links": {"next": at.next({"href": f"?page={at.page}"}, ABSENT)}}),
    "Hydra": Habit("page", page(1), lambda at: {"hydra:member": at.rows, "hydra:view": {"hydra:next": at.next(f"/list?page={at.page + 1}", ABSENT)}}),
    "FHIR": Habit("at", token, lambda at: {"id": "b1", "entry": at.rows, "link": [{"relation": "self", "url": "/list"}, *at.next([{"relation": "next", "url": f"/list?at={at.token}"}], [])]}),
    "behind a proxy": Habit("at", token, lambda at: {"items": at.rows, "next": at.next(f"/inner/list?at={at.token}")}),
    "Google": Habit("pageToken", token, lambda at: {"items": at.rows, "nextPageToken": at.next(last=ABSENT), "nextSyncToken": ABSENT if at.more else "sync"}, {"syncToken": {}}),
    "Slack": Habit("cursor", token, lambda at: {"ok": True, "members": at.rows, "response_metadata": {"next_cursor": at.next(last="")}}),
    "AWS": Habit("NextToken", token, lambda at: {"Things": at.rows, "NextToken": at.next(last=ABSENT)}),
    "Kubernetes": Habit("continue", token, lambda at: {"metadata": {"continue": at.next(last="")}, "items": at.rows}),
    "Reddit": Habit("after", token, lambda at: {"data": {"after": at.next(), "before": "t/0=", "children": at.rows}}, {"before": {}}),
    "HubSpot": Habit("after", token, lambda at: {"results": at.rows, "paging": at.next({"next": {"after": at.token}}, ABSENT)}),
    "Airtable": Habit("offset", token, lambda at: {"records": at.rows, "offset": at.next(last=ABSENT)}),
    "Relay": Habit("after", token, lambda at: {"nodes": at.rows, "pageInfo": {"startCursor": "t/0=", "endCursor": at.token, "hasNextPage": at.more}}),
    "Solr": Habit("cursorMark", token, lambda at: {"response": {"docs": at.rows}, "nextCursorMark": f"t/{at.start + len(at.rows)}="}),
    "Prometheus": Habit("group_next_token", token, lambda at: {"data": {"groups": at.rows, "groupNextToken": at.next(last=ABSENT)}}, is_inferable=False),
    "X": Habit("pagination_token", token, lambda at: {"data": at.rows, "meta": {"result_count": len(at.rows), "next_token": at.next(last=ABSENT)}}, is_inferable=False),
    "Datadog": Habit("page[cursor]", token, lambda at: {"data": at.rows, "meta": {"page": {"after": at.next(last=ABSENT)}}}, is_inferable=False),
    "Stripe's search": Habit("page", token, lambda at: {"data": at.rows, "has_more": at.more, "next_page": at.next()}),
    "MediaWiki": Habit("apcontinue", token, lambda at: {"continue": at.next({"apcontinue": at.token, "continue": "-||"}, ABSENT), "query": {"allpages": at.rows}}, is_inferable=False),
    "a cursor that its description names": Habit("resume", token, lambda at: {"data": at.rows, "checkpoint": at.next()}, {"resume": {"description": "The `checkpoint` of the previous response."}}, False),
    "a cursor with an unknown name": Habit("seek", token, lambda at: {"data": at.rows, "seek": at.token, "has_more": at.more}, is_inferable=False),
    "DynamoDB's tables": Habit("ExclusiveStartTableName", token, lambda at: {"Tables": at.rows, "LastEvaluatedTableName": at.next(last=ABSENT)}, is_inferable=False),
    "Alchemy": Habit("pageKey", token, lambda at: {"nfts": at.rows, "pageKey": at.next()}),
    "Cryptowatch": Habit("cursor", token, lambda at: {"result": at.rows, "cursor": {"last": at.token, "hasMore": at.more}}, is_inferable=False),
    "ActivityPub": Habit("at", token, lambda at: {"id": "p", "orderedItems": at.rows, "next": at.next(f"/list?at={at.token}", ABSENT)}),
    "an offset that its description explains": Habit("o", offset(0), lambda at: at.rows, {"o": INTEGER | {"description": "The number of rows to skip"}}, False),
    "Azure DevOps": Habit("continuationToken", token, lambda at: ({"count": len(at.rows), "value": at.rows}, {"x-ms-continuationtoken": at.next(last=ABSENT)}), is_inferable=False),
    "a cursor in a header": Habit("cursor", token, lambda at: (at.rows, {"X-Next-Cursor": at.next(last=ABSENT)})),
    "GitLab": Habit("page", page(1), lambda at: (at.rows, {"X-Next-Page": at.next(at.page + 1, "")})),
    "Sentry": Habit("cursor", token, lambda at: (at.rows, {"Link": f'<?cursor={at.token}>; rel="next"; results="{str(at.more).lower()}"'})),
    "Bitbucket Server": Habit("start", offset(0), lambda at: {"values": at.rows, "isLastPage": not at.more, "nextPageStart": at.next(at.end, ABSENT)}, {"start": INTEGER}, False),
    "Pipedrive": Habit("start", offset(0), lambda at: {"data": at.rows, "additional_data": {"pagination": {"more_items_in_collection": at.more, "next_start": at.next(at.end, ABSENT)}}}),
    "Stripe": Habit("starting_after", after, lambda at: {"data": at.rows, "has_more": at.more}, {"ending_before": {}}),
    "OpenAI": Habit("after", after, lambda at: {"data": at.rows, "last_id": at.rows[-1]["id"], "has_more": at.more}),
    "OpenStack": Habit("marker", after, lambda at: {"servers": at.rows}, {"limit": INTEGER}, False),
    "a marker that is included": Habit("start_id", lambda text: after(text) - 1, lambda at: at.rows, is_inferable=False),
    "Jira": Habit("startAt", offset(0), lambda at: {"startAt": at.start, "total": 8, "issues": at.rows}),
    "SCIM": Habit("startIndex", offset(1), lambda at: {"schemas": ["list"], "totalResults": 8, "startIndex": at.start + 1, "Resources": at.rows}),
    "Elasticsearch": Habit("from", offset(0), lambda at: {"_shards": {"total": 1}, "hits": {"total": {"value": 8, "relation": "eq"}, "hits": at.rows}}, is_inferable=False),
    "PostgREST": Habit("offset", offset(0), lambda at: (at.rows, {"Content-Range": f"{at.start}-{at.end}/8"}), is_inferable=False),
    "a total that is named after the list": Habit("skip", offset(0), lambda at: {"orders": at.rows, "total_orders": 8, "skip": at.start}),
    "a total that counts the page": Habit("offset", offset(0), lambda at: {"data": at.rows, "total": len(at.rows), "offset": at.start}),
    "offsets from 0, unsaid": Habit("offset", offset(0), lambda at: at.rows, is_inferable=False),
    "offsets from 1, unsaid": Habit("offset", offset(1), lambda at: at.rows, is_inferable=False),
    "pages from 0, unsaid": Habit("page", page(0), lambda at: at.rows, is_inferable=False),
    "pages from 1, unsaid": Habit("page", page(1), lambda at: at.rows, is_inferable=False),
    "pages from 1, with a default of 0": Habit("page", page(1), lambda at: at.rows, {"page": INTEGER | {"default": 0}}, False),
    "pages from 0, echoed from 1": Habit("page", page(0), lambda at: {"data": at.rows, "page": at.page, "total_pages": 3}),
    "Spring": Habit("page", page(0), lambda at: {"content": at.rows, "number": at.page - 1, "totalPages": 3, "last": not at.more}),
    "Algolia": Habit("page", page(0), lambda at: {"hits": at.rows, "page": at.page - 1, "nbPages": 3}),
    "Laravel": Habit("page", page(1), lambda at: {"data": at.rows, "meta": {"current_page": at.page, "last_page": 3}}),
    "Strapi": Habit("pagination[page]", page(1), lambda at: {"data": at.rows, "meta": {"pagination": {"page": at.page, "pageCount": 3}}}, is_inferable=False),
    "WordPress": Habit("page", page(1), lambda at: (at.rows, {"X-WP-TotalPages": 3})),
    "Crossref": Habit("cursor", token, lambda at: {"status": "ok", "message": {"next-cursor": at.token, "total-results": 8, "items": at.rows}}),
    "HubSpot's contacts": Habit("vidOffset", offset(0), lambda at: {"contacts": at.rows, "has-more": at.more, "vid-offset": at.end}, {"vidOffset": INTEGER}, False),
    "MediaWiki's search": Habit("sroffset", offset(0), lambda at: {"continue": at.next({"sroffset": at.end}, ABSENT), "query": {"search": at.rows}}),
    "Mixpanel": Habit("page", page(0), lambda at: {"results": at.rows, "page": at.page - 1, "session_id": "s-1", "total": 8}, {"session_id": {}}),
    "Magento": Habit("searchCriteria[currentPage]", page(1), lambda at: {"items": at.rows, "total_count": 8}, is_inferable=False),
    "Stack Exchange": Habit("page", page(1), lambda at: {"items": at.rows, "has_more": at.more}, is_inferable=False),
    "Spring's whole envelope": Habit("page", page(0), lambda at: {"content": at.rows, "pageable": {"offset": at.start, "pageNumber": at.page - 1}, "number": at.page - 1, "totalPages": 3}),
    "Oracle Cloud": Habit("page", token, lambda at: (at.rows, {"opc-next-page": at.next(last=ABSENT)})),
    "Salesforce's bulk results": Habit("locator", token, lambda at: (at.rows, {"Sforce-Locator": at.next(last="null")})),
    "a `done` that is about something else": Habit("offset", offset(0), lambda at: {"done": True, "offset": at.start, "total": 8, "data": at.rows}),
    "TikTok": Habit("cursor", offset(0), lambda at: {"data": {"videos": at.rows, "cursor": at.end, "has_more": at.more}, "error": {"code": "ok", "message": ""}}),
    "ASP.NET": Habit("PageNumber", page(1), lambda at: (at.rows, {"X-Pagination": json.dumps({"HasNext": at.more})}), is_inferable=False),
}  # fmt: skip
WITHOUT_SIGNS = ("OpenStack", "a cursor that its description names")


def without_absent(value):
    if not isinstance(value, dict):
        return value
    return {key: without_absent(inner) for key, inner in value.items() if inner is not ABSENT}


def serve(server, habit, rows=ROWS):
    def respond(request):
        given = (request.json if request.body else dict(request.query)).get(habit.argument)
        answer = habit.answer(At(0 if given is None else habit.read(given), rows))
        body, headers = answer if isinstance(answer, tuple) else (answer, {})
        return Response(without_absent(body), headers=without_absent(headers))

    server.respond = respond


def declare(make, habit, **options):
    schemas = {habit.argument: {}} | (habit.declared or {})
    return make(
        "/list",
        query={name: f"${{a{n}}}" for n, name in enumerate(schemas)},
        parameters={f"a{n}": schema for n, schema in enumerate(schemas.values())},
        required=[],
        **options,
    )


def rows_in(body):
    if isinstance(body, dict):
        return next(filter(None, map(rows_in, body.values())), None)
    is_rows = isinstance(body, list) and body and isinstance(body[0], dict) and "id" in body[0]
    return body if is_rows else None


@pytest.mark.parametrize("name", HABITS)
def test_a_program_gets_every_row_once(make, server, name):
    serve(server, HABITS[name])
    result = declare(make, HABITS[name], paginate={"auto": True, "max_pages": 9}).call()
    assert (rows_in(result.body), result.note) == (ROWS, None)
    assert len(server.received) <= 3 + 2


@pytest.mark.parametrize("name", HABITS)
def test_a_model_is_told_of_more_until_it_has_every_row(make, server, name):
    serve(server, HABITS[name])
    model = Model(declare(make, HABITS[name]))
    replies = [model.call()]
    for pages in (2, 50):
        assert "add pages=" in replies[-1].note
        replies.append(model.read_on(replies[-1], pages))
    assert (rows_in(replies[-1].body), "More pages" in replies[-1].note) == (ROWS, False)
    assert len(server.received) <= 3 + 2


@pytest.mark.parametrize("name", HABITS)
def test_a_free_query_is_read_whole_where_the_answer_tells_how(server, name):
    habit = HABITS[name]
    serve(server, habit)
    reply = Model(*HttpToolkit.from_base_url(server.url)).call({"path": "/list"}, "get", pages=9)
    if habit.is_inferable:
        assert (rows_in(reply.body), "More pages" in reply.note) == (ROWS, False)
    elif reply.body != ROWS[:SIZE] and name not in WITHOUT_SIGNS:  # a bare list has none either
        assert rows_in(reply.body) == ROWS or "More pages" in reply.note


def test_a_free_query_goes_on_with_the_counter_in_its_path(server):
    serve(server, HABITS["pages from 1, unsaid"])
    model = Model(*HttpToolkit.from_base_url(server.url))
    reply = model.call({"path": "/list?page=2&q=a"}, "get", pages=9)
    assert (reply.body, "Earlier pages" in reply.note) == (ROWS[SIZE:], True)
    assert sorted(server.last.query) == [("page", "4"), ("q", "a")]


IN_A_BODY = {
    "Notion": Habit("start_cursor", token, lambda at: {"results": at.rows, "has_more": at.more, "next_cursor": at.next()}),
    "DynamoDB": Habit("ExclusiveStartKey", lambda key: int(key["id"]["N"]), lambda at: {"Items": at.rows, "LastEvaluatedKey": at.next({"id": {"N": str(at.end)}}, ABSENT)}, {"type": "object"}),
    "a cursor that is a list": Habit("after", lambda key: key[1], lambda at: {"data": at.rows, "next_cursor": at.next(["x", at.end])}, {"type": "array"}),
    "a cursor that is an object": Habit("after", lambda key: key["n"], lambda at: {"data": at.rows, "next_cursor": at.next({"id": "x", "n": at.end})}, {"type": "object"}),
    "Qdrant": Habit("offset", int, lambda at: {"result": {"points": at.rows, "next_page_offset": at.next(at.end)}}, INTEGER),
}  # fmt: skip


@pytest.mark.parametrize("name", IN_A_BODY)
@pytest.mark.parametrize("is_whole_body", [False, True])
def test_the_argument_may_be_in_a_body(make, server, name, is_whole_body):
    habit = IN_A_BODY[name]
    serve(server, habit)
    schemas = {"q": {"type": "string"}, habit.argument: habit.declared or {"type": "string"}}
    options, arguments = {"body": {key: f"${{{key}}}" for key in schemas}}, {"q": "a"}
    if is_whole_body:
        options, arguments = {"body": "${b}"}, {"b": arguments}
        schemas = {"b": {"type": "object", "properties": schemas}}
    headers = {"Content-Type": "application/json"}
    tool = make(
        **options, headers=headers, parameters=schemas, required=[], safe=True, paginate=True
    )
    result = tool.call(arguments)
    assert (rows_in(result.body), result.note, server.last.json["q"]) == (ROWS, None, "a")


IN_AN_OBJECT = {
    "options": (Habit("offset", int, lambda at: {"transactions": at.rows, "total_transactions": 8}), {"count": SIZE}),
    "pagination": (Habit("starting_after", token, lambda at: {"data": at.rows, "pages": {"next": at.next({"page": at.page + 1, "starting_after": at.token})}}), {}),
    "variables": (Habit("after", token, lambda at: {"data": {"issues": {"nodes": at.rows, "pageInfo": {"hasNextPage": at.more, "endCursor": at.token}}}}), {"owner": "a"}),
    "params": (Habit("cursor", token, lambda at: {"id": 1, "result": {"tools": at.rows, "nextCursor": at.next()}}), {}),
}  # fmt: skip


@pytest.mark.parametrize("name", IN_AN_OBJECT)
def test_the_argument_may_be_in_an_object_whose_members_are_not_declared(make, server, name):
    habit, given = IN_AN_OBJECT[name]

    def respond(request):
        mark = request.json[name].get(habit.argument)
        return Response(habit.answer(At(0 if mark is None else habit.read(mark), ROWS)))

    server.respond = respond
    options = {"body": {name: "${o}"}, "parameters": {"o": {"type": "object"}}}
    result = make(**options, safe=True, paginate=True).call({"o": given})
    assert (rows_in(result.body), result.note) == (ROWS, None)
    assert server.last.json[name].items() > given.items()


def test_a_next_address_that_is_the_requests_own_wants_another_body(make, server):
    habit = Habit("skip", int, lambda at: {"value": at.rows, "@odata.nextLink": at.next("/list")})
    serve(server, habit)
    options = {"required": [], "safe": True, "paginate": True}
    result = make("/list", body={"skip": "${skip}", "q": 1}, **options).call()
    assert (result.body["value"], result.note) == (ROWS, None)
    assert "more remains" in make("/list", body={"q": 1}, **options).call().note


@pytest.mark.parametrize("is_free", [False, True])
def test_the_rows_may_follow_a_head_in_a_pair(make, server, is_free):
    habit = Habit("page", page(1), lambda at: [{"page": at.page, "pages": 3, "total": 8}, at.rows])
    serve(server, habit)
    tool = HttpToolkit.from_base_url(server.url)["get"] if is_free else declare(make, habit)
    given, model = {"path": "/list"} if is_free else {}, Model(tool, code="read")
    first = model.call(given, tool.name)
    assert "More pages exist" in first.note
    reply = model.read_on(first, 9, limit=1)
    assert (reply.body[1], reply.total, len(server.received)) == (ROWS, 8, 3)
    script = model.kit["run_code"].call({"code": f"rows({tool.name!r}, {given})"})
    assert json.loads(script.for_model())["body"] == ROWS


def test_an_offset_beside_a_page_number_may_be_its_size(make, server):
    serve(server, Habit("page", page(1), lambda at: {"result": at.rows}))
    tool = make(query={"page": "${page}", "offset": "${offset}"}, paginate=True)
    result = tool.call({"page": "1", "offset": str(SIZE)})
    assert (result.body, result.note) == ({"result": ROWS}, None)


@pytest.mark.parametrize(
    ("path", "counts"),
    [("/news/${page}.json", True), ("/pages/${page}", False), ("/${page}/posts", False)],
)
def test_a_path_may_count_pages(make, server, path, counts):
    server.respond = lambda r: Response(At(page(1)(re.search(r"\d+", r.path)[0]), ROWS).rows)
    assert make(path, paginate=True).call({"page": "1"}).body == (ROWS if counts else ROWS[:SIZE])


@pytest.mark.parametrize("count", [2, 8])
def test_an_element_with_only_attributes_is_a_blank_cursor(make, server, count):
    def respond(request):
        at = At(token(dict(request.query).get("resumptionToken", "0")), ROWS[:count])
        rows = "".join(f"<record><id>{row['id']}</id></record>" for row in at.rows)
        cursor = f'<resumptionToken cursor="{at.start}">{at.next(last="")}</resumptionToken>'
        return Response(f"<List>{rows}{cursor}</List>".encode())

    server.respond = respond
    query = {"resumptionToken": "${at}"}
    result = make(query=query, required=[], response_format="xml", paginate=True).call()
    assert (result.body["List"]["record"], result.note) == (ROWS[:count], None)


@pytest.mark.parametrize(
    ("arguments", "wrap", "step"),
    [
        (["before", "after"], lambda n: {"id": str(n)}, -1),
        (["before", "after"], lambda n: {"user": {"id": str(n)}}, 1),
        (["since_id", "max_id"], lambda n: {"id": n}, -1),
        (["since_id", "max_id"], lambda n: {"id": n}, 1),
    ],
)
def test_identifiers_are_followed_the_way_that_they_run(make, server, arguments, wrap, step):
    numbers = list(range(101, 109))[::step]
    lower, upper = ("after", "before") if "after" in arguments else arguments

    def respond(request):
        given = {name: int(text) for name, text in request.query}
        kept = [n for n in numbers if given.get(lower, 0) < n < given.get(upper, 999)]
        return Response(list(map(wrap, kept[:SIZE])))

    server.respond = respond
    query = {name: f"${{{name}}}" for name in [*arguments, "limit"]}
    result = make(query=query, required=[], paginate=True).call()
    assert (result.body, result.note) == (list(map(wrap, numbers)), None)


def test_a_row_may_hold_the_cursor(make, server):
    rows = [row | {"sort": [5, n + 1]} for n, row in enumerate(ROWS)]
    serve(server, Habit("search_after", lambda key: key[1], lambda at: {"hits": at.rows}), rows)
    body, schemas = {"search_after": "${a}", "q": 1}, {"a": {"type": "array"}}
    tool = make(body=body, parameters=schemas, required=[], safe=True, paginate=True)
    assert tool.call().body == {"hits": rows}


def test_a_cursor_may_go_back_in_a_header(make, server):
    def respond(request):
        at = At(token(request.headers.get("x-ms-continuation", "0")), ROWS)
        headers = without_absent({"x-ms-continuation": at.next(last=ABSENT)})
        return Response({"Documents": at.rows}, headers=headers)

    server.respond = respond
    tool = make(headers={"x-ms-continuation": "${c}"}, required=[], paginate=True)
    assert tool.call().body == {"Documents": ROWS}


@pytest.mark.parametrize("count", [1, 4, 6, 7])
@pytest.mark.parametrize("argument", ["continuation-token", "marker"])
def test_a_listing_in_xml(make, server, argument, count):
    keys = [f"k{n}" for n in range(count)]

    def respond(request):
        given = dict(request.query).get(argument, "")
        at = At(keys.index(given) + 1 if given else 0, keys)
        more = f"<NextContinuationToken>{at.rows[-1]}</NextContinuationToken>" * at.more
        signs = f"<Marker>{given}</Marker>" if argument == "marker" else more
        rows = "".join(f"<Contents><Key>{key}</Key><Size>1</Size></Contents>" for key in at.rows)
        flag = f"<IsTruncated>{str(at.more).lower()}</IsTruncated>"
        text = f"<Result><Name>b</Name>{signs}{flag}{rows}</Result>"
        return Response(text.encode(), headers={"Content-Type": "application/xml"})

    server.respond = respond
    tool = make(query={argument: "${at}"}, required=[])
    result = tool.replace(paginate=True, response_format="xml").call()
    assert ([row["Key"] for row in result.body["Result"]["Contents"]], result.note) == (keys, None)
    model = Model(tool)
    for reply in (model.call(pages=9, limit=1), model.read_on(model.call(), 9, limit=1)):
        assert (reply.total, "More pages" in reply.note) == (count, False)
    as_text = tool.replace(paginate=True).call()
    assert as_text.body.startswith("<")
    assert ("response_format" in (as_text.note or "")) is (count > SIZE)


@pytest.mark.parametrize("keeps_header", [True, False])
def test_pages_of_csv(make, server, keeps_header):
    def respond(request):
        at = At(page(1)(dict(request.query).get("page", 1)), ROWS)
        lines = ["id,n", *(f"{row['id']},1" for row in at.rows)] * bool(at.rows or keeps_header)
        return Response("\n".join(lines).encode(), headers={"Content-Type": "text/csv"})

    server.respond = respond
    reply = Model(make(query={"page": "${page}"}, required=[])).call(pages=9)
    assert ([row["id"] for row in reply.body], reply.note) == ([row["id"] for row in ROWS], "")
