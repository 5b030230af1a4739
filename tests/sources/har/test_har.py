"""What a recording's calls become, and what is never kept of them."""

import base64
import json
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from http_tool_adapters import ApiKey, Bearer, DefinitionError, HttpToolkit
from tests.support.samples import entry, recording

APP = "https://app.example"
TOKEN = "tok9f8e7d6c5b4a3x"
FORM = "application/x-www-form-urlencoded"


@pytest.fixture
def load(server):
    def load(*entries, **options):
        return HttpToolkit.from_har(recording(*entries), **{"base_url": server.url} | options)

    return load


def labels(kit):
    return [tool.description.splitlines()[-1] for tool in kit]


def kept(kit):
    return json.dumps([kit.skipped, *(tool.to_dict() for tool in kit)], ensure_ascii=False)


def test_only_api_calls_are_kept(load):
    kit = load(
        entry(f"{APP}/", kind="document", media="text/html"),
        entry(f"{APP}/login", "POST", (FORM, "a=1"), kind="document", media="text/html"),
        entry(f"{APP}/fragment", media="text/html"),
        entry("https://cdn.example/app.js", kind="script", media="text/javascript"),
        entry(f"{APP}/icon", media="image/svg+xml"),
        entry(f"{APP}/app.js.map", kind=None),
        entry(f"{APP}/font", kind=None, headers={"Sec-Fetch-Dest": "font"}, media="x"),
        entry(f"{APP}/api/a", "OPTIONS", kind="preflight"),
        entry("https://count.example/hit", "POST", kind="ping"),
        entry("wss://app.example/live", kind="websocket"),
        entry("data:application/json,1"),
        entry(f"{APP}/api/a"),
        entry(f"{APP}/api/b", kind=None),
        entry(f"{APP}/api/e", kind="xmlhttprequest"),
        entry(f"{APP}/api/c", kind="document"),
        entry(f"{APP}/api/d", "DELETE", kind="xhr", media="text/html"),
    )
    assert labels(kit) == [*(f"GET /api/{n}" for n in ("a", "b", "e", "c")), "DELETE /api/d"]
    assert kit.skipped == {}


def test_calls_of_one_shape_are_one_tool(load, server):
    answer = {"lines": [{"qty": 1, "id": 5}]}
    [listing, adding] = load(
        entry(f"{APP}/api/orders/17/lines?limit=5&tag=a&tag=b&_=1699999999", answer=answer),
        entry(f"{APP}/api/orders/18/lines?after=x&limit="),
        entry(f"{APP}/api/orders/17/lines", "POST", {"sku": "a", "qty": 1, "to": {"zip": "007"}}),
        entry(f"{APP}/api/orders/19/lines", "POST", {"qty": 1.5, "gift": True}),
    )
    assert (listing.name, listing.tags) == ("get_api_orders_order_id_lines", ("orders",))
    assert listing.schema["required"] == ["order_id"]
    assert listing.schema["properties"] == {
        "order_id": {"type": "integer"},
        "limit": {"type": "integer"},
        "tag": {"type": "array", "items": {"type": "string"}},
        "after": {"type": "string"},
    }
    assert listing.to_dict()["returns"] == ["lines[].id", "lines[].qty"]
    listing.call({"order_id": 3, "tag": ["x", "y"]})
    assert server.last.target == "/api/orders/3/lines?tag=x&tag=y"
    adding.call({"order_id": 3, "qty": 2.5, "to": {"zip": "1"}})
    assert (server.last.json, adding.safe) == ({"qty": 2.5, "to": {"zip": "1"}}, False)


@pytest.mark.parametrize(
    ("path", "label"),
    [
        ("/v2/categories/0b1f6c1e-52c7-4c3e-9f5e-2f1d1a7c9b10", "/v2/categories/{category_id}"),
        ("/rest/api/3/issue/AB-1234", "/rest/api/3/issue/{issue_id}"),
        ("/api/oauth2/keys/k_1/rotate", "/api/oauth2/keys/{key_id}/rotate"),
        ("/users/bo%40mail.example/boxes/7.json", "/users/{user_id}/boxes/{box_id}.json"),
        ("/odata/People('bo')", "/odata/People('{people_id}')"),
        ("/@bo/jobs/9:cancel", "/@{id}/jobs/{job_id}:cancel"),
        ("/files/Tax%20return/xKpQwRtYzLmN", "/files/{file_id}/{id}"),
        ("/reports/2026-01-31;jsessionid=A1", "/reports/{report_id}"),
        ("/repos/annlee/diary/issues", "/repos/{repo_id}/{id}/issues"),
        ("/feed/annlee", "/feed/{feed_id}"),
        ("/users/me/getCurrentUser/", "/users/me/getCurrentUser/"),
        ("/orders/open", "/orders/open"),
        ("/users/unheard/getMyAPIKeyV2", "/users/{user_id}/getMyAPIKeyV2"),
        ("/orders/7/diary", "/orders/{order_id}/diary"),
        ("/download/annlee-cv", "/download/{download_id}"),
        ("/users/@me/files/scan.pdf", "/users/@me/files/{file_id}.pdf"),
        ("/user/unheard/orders", "/user/{user_id}/orders"),
        ("/accounts/unheard/orders", "/accounts/{account_id}/orders"),
        ("/patients/un.heard", "/patients/{patient_id}"),
        ("/users/by-login/unheard", "/users/by-login/{login_id}"),
        ("/users/by/username/unheard", "/users/by/username/{username_id}"),
        ("/guests/BoChen", "/guests/{guest_id}"),
        ("/account/billing/invoices", "/account/billing/invoices"),
        ("/user/avatar", "/user/avatar"),
        ("/reports/daily/totals", "/reports/daily/totals"),
        ("/api/2fa/setup", "/api/2fa/setup"),
    ],
)
def test_identifiers_in_paths(load, path, label):
    answer = {"owner": {"login": "AnnLee"}, "name": "diary", "state": "open", "title": "Bo Chen"}
    assert labels(load(entry(APP + path, answer=answer))) == [f"GET {label}"]


def test_a_name_in_one_call_is_one_in_the_others(load):
    kit = load(
        entry(f"{APP}/users/cy", "POST"),
        entry(f"{APP}/users/cy/orders"),
        entry(f"{APP}/users/invite", "POST"),
        entry(f"{APP}/users/roles", answer=[]),
    )
    assert labels(kit) == [
        "POST /users/{user_id}",
        "GET /users/{user_id}/orders",
        "POST /users/invite",
        "GET /users/roles",
    ]


def test_names_that_vary_before_like_answers_are_identifiers(load):
    profile = {"id": 1, "city": "x"}
    paths = ("/shops/cy", "/shops/di", "/shops/me", "/api/cart", "/api/plan")
    kit = load(*(entry(APP + path, answer=profile) for path in paths))
    assert labels(kit) == [
        "GET /shops/{shop_id}",
        "GET /shops/me",
        "GET /api/cart",
        "GET /api/plan",
    ]


def test_names_that_only_resemble_secrets_are_arguments(load):
    body = {"password": "my-password", "old_password": "password", "key": "first_name"}
    query = "session_id=7&sessionLength=30&key=AB-1&customfield_10010=x&first_name=a"
    [tool] = load(entry(f"{APP}/a?{query}", "POST", body))
    assert len(tool.schema["properties"]) == 8


def test_bodies(load, server):
    parts = (
        '--b\r\nContent-Disposition: form-data; name="title"\r\n\r\nmine\r\n'
        '--b\r\nContent-Disposition: form-data; name="f"; filename="cv.pdf"\r\n\r\n\r\n--b--\r\n'
    )
    form, upload, text, rows, file = load(
        entry(f"{APP}/form", "POST", (FORM, "a=1&b=x+y")),
        entry(f"{APP}/upload", "POST", ("multipart/form-data; boundary=b", parts)),
        entry(f"{APP}/text", "PUT", ("text/plain;charset=UTF-8", "mine")),
        entry(f"{APP}/rows", "POST", [{"a": 1}]),
        entry(f"{APP}/file", "PUT", ("image/png", "mine")),
    )
    form.call({"a": 2, "b": "&"})
    assert server.last.form == [("a", "2"), ("b", "&")]
    upload.call({"title": "t", "f": {"filename": "a.txt", "content": "a"}})
    assert server.last.parts == [("title", None, b"t"), ("f", "a.txt", b"a")]
    for tool, body, sent in (
        (text, "t", b"t"),
        (rows, [{}], b"[{}]"),
        (file, {"content": "f"}, b"f"),
    ):
        tool.call({"body": body})
        assert server.last.body == sent


def signed_in():
    headers = {
        "cookie": f"sid={TOKEN}; theme=dark",
        "authorization": f"Bearer b{TOKEN}",
        "X-Tenant": "annco",
        "X-Requested-With": "XMLHttpRequest",
        "Referer": f"{APP}/users/annlee",
        "User-Agent": "annbrowser",
    }
    answer = {
        "login": "annlee",
        "seen": {"annlee": 1, "bo@mail.example": 2, "4711": 3},
        "rooms": {"anncave": {"slug": "anncave"}},
    }
    body = {
        "note": "annsecret plan",
        "password": "annpass",
        "echo": f"x-{TOKEN}",
        "by": {"annlee": 1},
    }
    url = f"{APP}/s/{TOKEN}/users/annlee?q=annsearch&access_token=ann1&k2={TOKEN}&bo@mail.example"
    return entry(url, "POST", body, answer, headers)


def test_no_recorded_value_is_kept_or_sent(load, server):
    with pytest.warns(UserWarning, match="recorded values are not kept") as caught:
        kit = load(signed_in())
    [warning] = caught
    assert "headers Cookie, Authorization, X-Tenant (" in str(warning.message)
    assert "parameters access_token, k2 (" in str(warning.message)
    [tool] = kit
    server.answer({}, 401)
    assert "Cookie and Authorization" in tool.call(dict.fromkeys(tool.schema["required"], "1")).note
    assert server.last.headers["x-requested-with"] == "XMLHttpRequest"
    everything = f"{kept(kit)} {warning.message} {server.last.everything}".replace("cannot", "")
    assert [word for word in ("ann", "bo@", "4711", TOKEN) if word in everything] == []


def test_examples_are_described_but_credentials_never(load, server):
    supplied = {
        "headers": {"Cookie": "sid=${env:SID}", "X-Tenant": "t"},
        "auth": Bearer("${env:T}"),
    }
    keys = [ApiKey("access_token", "${env:A}", "query")]
    kit = load(signed_in(), examples=True, api_keys=keys, query={"k2": "1"}, **supplied)
    [tool] = kit
    assert tool.schema["properties"]["q"]["description"] == 'Example: "annsearch"'
    assert [word for word in (TOKEN, "annpass", "ann1") if word in kept(kit)] == []
    preview = tool.preview(dict.fromkeys(tool.schema["required"], "1"))
    assert "ann" not in f"{preview.url} {preview.content}"


def test_graphql_operations_are_tools_of_their_own(load, server):
    def call(query, **variables):
        return {"query": query, "variables": variables}

    order = "query Order($id: ID!) { order(id: $id) { total } } # ann's"
    kit = load(
        entry(f"{APP}/gql", "POST", call(order, id="ann"), {"data": {"order": {"total": 1}}}),
        entry(f"{APP}/gql", "POST", [call(order, id="2"), call("mutation Drop { drop }")]),
        entry(f"{APP}/gql?query=mutation+Wipe%7Bwipe%7D"),
        entry(f"{APP}/gql", "POST", call('{ orders(state: "open") { id } }')),
        entry(f"{APP}/gql", "POST", call('query Find { user(email: "ann@x") { id } }')),
        entry(
            f"{APP}/gql", "POST", {"operationName": "Kept", "extensions": {"persistedQuery": {}}}
        ),
    )
    assert {tool.name: tool.safe for tool in kit} == {
        "Order": True, "Drop": False, "Wipe": False, "orders": True,
    }  # fmt: skip
    assert "examples=True" in kit.skipped["Find"]
    assert "persisted" in kit.skipped["Kept"]
    assert "ann" not in kept(kit)
    server.answer({"data": {"order": {"total": 5}}})
    assert kit["Order"].call({"id": "7"}).body == {"total": 5}
    assert server.last.json["variables"] == {"id": "7"}


def test_a_credential_in_a_graphql_document_is_not_kept_as_an_example(load):
    body = {"query": 'mutation In { signIn(password: "annpass") }'}
    assert "credential" in load(entry(f"{APP}/gql", "POST", body), examples=True).skipped["In"]


def test_one_origin(load, server):
    entries = entry("https://ads.example/a"), entry(f"{APP}/a")
    with pytest.raises(DefinitionError, match=r"several origins.*ads.example.*origin="):
        load(*entries)
    kit = load(*entries, origin=APP, base_url=None)
    assert kit["get_a"].url == f"{APP}/a"
    assert kit.skipped == {"get_a_2": "goes to another origin, https://ads.example"}
    server.answer(recording(entries[1]))
    with pytest.raises(DefinitionError, match="not where it came from"):
        HttpToolkit.from_har(server.url)


def test_one_bad_entry_is_skipped(load):
    encoded = entry(f"{APP}/a")
    encoded["response"]["content"] |= {
        "encoding": "base64",
        "text": base64.b64encode(b'{"id":1}').decode(),
    }
    kit = load(None, entry("http://[ann/"), entry(f"{APP}/b", "A B"), encoded)
    assert list(kit.skipped) == ["entry_1", "entry_2", "entry_3"]
    assert "ann" not in kept(kit)
    assert kit["get_a"].to_dict()["returns"] == ["id"]


@pytest.mark.parametrize(("status", "is_read"), [("200", True), (304, True), (404, False)])
def test_returns_comes_from_successful_answers(load, status, is_read):
    call = entry(f"{APP}/a", answer={"id": 1})
    call["response"]["status"] = status
    assert ("returns" in load(call)["get_a"].to_dict()) == is_read


def test_a_recording_without_calls_says_what_it_holds(load):
    page = entry(APP, kind="document", media="text/html")
    with pytest.warns(UserWarning, match="no API call, only 2 pages, 1 asset"):
        assert len(load(page, page, entry(f"{APP}/a.css"))) == 0


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (json.dumps(recording(entry(APP)))[:-5], "is not valid JSON"),
        ('{"log": {"version": "2.0", "entries": []}}', "is HAR 2.0"),
        ('{"log": {"creator": {}}}', "without a list under log.entries"),
        ('{"info": {}, "item": []}', "from_postman"),
    ],
)
def test_a_file_that_cannot_be_used(tmp_path, text, fault):
    (path := tmp_path / "app.har").write_text(text)
    with pytest.raises(DefinitionError, match=f"app.har: .*{fault}"):
        HttpToolkit.from_har(path)


PIECES = ["${env:A}", "$<env:A>", "%24%7Benv:A%7D", "${a}", "$", "{env:A}", "@", "/", "a", "(", ":"]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("".join)


@settings(max_examples=40)
@given(a=texts, b=texts, examples=st.booleans())
def test_no_text_becomes_a_reference_or_moves_a_credential(load, server, a, b, examples):
    entries = [
        entry(f"{APP}/{a}/{b}?{a}={b}", headers={a: b, "Accept": b}, answer={a: b}),
        entry(f"{APP}{a}{b}"),
        entry(f"{APP}/json", "POST", {a: b, "k": {a: b}}),
        entry(f"{APP}/form", "POST", (FORM, f"{a}={b}")),
        entry(f"{APP}/text", "POST", (f"text/plain; charset={a}", b)),
        entry(f"{APP}/method", a),
        entry(f"{APP}/graphql", "POST", {"query": a, "operationName": b, "variables": {a: b}}),
    ]
    with warnings.catch_warnings(action="ignore"):
        kit = load(*entries, origin=APP, examples=examples, auth=Bearer(TOKEN))
    server.received.clear()
    for tool in kit:  # a reference would be a SecretError, since A is not set
        tool.call(dict.fromkeys(tool.schema["required"], "1") | _body_for(tool))
    assert len(server.received) == len(kit) >= 4


def _body_for(tool):
    takes_object = tool.schema["properties"].get("body", {}).get("type") == "object"
    return {"body": {}} if takes_object else {}
