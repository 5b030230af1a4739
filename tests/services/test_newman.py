"""For a collection's own examples, our tools send what Postman's runner sends."""

from tests.support.newman import compare
from tests.support.samples import auth, collection, item, raw, url_parts


def field(key, value, **more):
    return {"key": key, "value": value} | more


def post(name, body, headers=None):
    return item(name, "{{base}}/things", "POST", headers, body=body)


QUERY = [
    field("limit", "10"),
    field("q", "blue shoes"),
    field("plus", "a+b"),
    field("encoded", "a%26b%20c"),
    field("word", "żółć"),
    field("zero", "007"),
    field("tag", "a"),
    field("tag", "b"),
    field("filter[state]", "open"),
    field("shop", "{{shop}}"),
    field("odd", "{{odd}}"),
    field("off", "1", disabled=True),
    field("api_key", "k-0123456789"),
]
SAME = [
    item("query", url_parts("{{base}}", "things", query=QUERY)),
    item("as text", "https://shop.example/things/?a=1&b=x%2By#top"),
    {"name": "only an address", "request": "https://shop.example/ping"},
    item("path", url_parts("{{base}}", "{{shop}}", ":id", ":file.json", "a b", id="7", file="x y")),
    item("path by variable", url_parts("{{base}}", ":id", "{{nested}}", id="{{shop}}")),
    item("headers", "{{base}}/h", headers={"X-Shop": "in {{shop}}", "Accept": "text/csv"}),
    item("cookie", "{{base}}/h", headers={"Cookie": "a=1; b={{shop}}"}),
    item("pruned", "{{base}}/h", body=raw({"a": 1})),
    item("not pruned", "{{base}}/h", body=raw({"a": 1}))
    | {"protocolProfileBehavior": {"disableBodyPruning": True}},
    post("json", raw({"n": 1, "x": 1.5, "on": True, "no": None, "o": {"a": [1]}, "s": "${env:X}"})),
    post("json variables", raw('{"n": {{count}}, "in": {"shop": "{{shop}}", "k": 2}, "t": "x"}')),
    post("json list", raw([{"a": 1}, {"a": 2}])),
    post("json as text", raw({"a": 1}, "text")),
    post("json by header", raw({"a": 1}, "text"), {"content-type": "application/vnd.api+json"}),
    post("text", raw("two\nlines", "text")),
    post("xml", raw("<a><b>1</b></a>", "xml")),
    post("xml variables", raw("<a><b>{{shop}}</b></a>", "xml")),
    post("form", {"mode": "urlencoded", "urlencoded": [*QUERY[:8], *QUERY[9:12]]}),
    post(
        "form as text",
        raw("a=1&b=x+y", "text"),
        {"Content-Type": "application/x-www-form-urlencoded"},
    ),
    post(
        "parts",
        {"mode": "formdata", "formdata": [field("a", "1"), field("f", "", type="file", src="x")]},
    ),
    post("disabled", raw({"a": 1}) | {"disabled": True}),
    post(
        "graphql",
        {
            "mode": "graphql",
            "graphql": {"query": "query($n: Int) { a(n: $n) }", "variables": '{"n": 2}'},
        },
    ),
    {
        "name": "folder",
        "auth": auth("basic", username="ann", password="{{password}}"),
        "item": [
            item("inherited", "{{base}}/a", headers={"Authorization": "replaced"}),
            item("none", "{{base}}/a", auth={"type": "noauth"}),
            item("key", "{{base}}/a", auth=auth("apikey", key="X-Key", value="{{password}}")),
            item(
                "key in query",
                "{{base}}/a?k=1",
                auth=auth("apikey", key="k", value="v", **{"in": "query"}),
            ),
            item(
                "token", "{{base}}/a", auth=auth("oauth2", accessToken="t-1", headerPrefix="Token")
            ),
            item(
                "token in query",
                "{{base}}/a",
                auth=auth("oauth2", accessToken="t-1", addTokenTo="queryParams"),
            ),
            item("version 2.0", "{{base}}/a", auth={"type": "bearer", "bearer": {"token": "t-2"}}),
        ],
    },
]
VARIABLES = {"shop": "north", "nested": "{{shop}}/2", "count": "3", "odd": "a+b%21"}


def test_the_same_requests(tmp_path):
    shop = collection(*SAME, variables=VARIABLES, auth=auth("bearer", token="{{token}}"))
    verdicts = compare(shop, tmp_path, {"shop": "south"})
    assert len(verdicts) == 29
    assert {name: verdict for name, verdict in verdicts.items() if verdict != "same"} == {}


def test_the_differences_that_are_meant(tmp_path):
    shop = collection(
        post("a quote in a value", raw('{"a": "{{quoted}}"}')),
        item("a stand-in", "{{base}}/a?n=<integer>"),
        item("a query by GET", "{{base}}/graphql?query={a}"),
        item("another host", "{{base}}/a", headers={"Host": "other.example"}),
        variables={"quoted": 'say "hi"'},
    )
    quote, stand_in, by_get, host = compare(shop, tmp_path).values()
    assert quote == """body: {'a': 'say "hi"'}, newman b'{"a": "say "hi""}'"""
    assert stand_in == "query: [], newman [('n', '<integer>')]"
    assert "method: 'POST', newman 'GET'" in by_get
    assert host.endswith("newman 'other.example'")
