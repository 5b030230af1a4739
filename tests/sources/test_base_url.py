"""`from_base_url`: a free path and query, below an address that holds."""

import pickle
import posixpath
import random
import unicodedata
from urllib.parse import quote, unquote

import pytest

from http_tool_adapters import ApiKey, ArgumentError, Bearer, DefinitionError, HttpToolkit

KEY = "s3cr3t-T0KEN-9f8e7d"


@pytest.fixture
def kit(server):
    return HttpToolkit.from_base_url(
        server.url + "/v1/", auth=ApiKey("api_key", KEY, "query"), query={"tenant": "a"}
    )


@pytest.mark.parametrize(
    ("path", "query", "sent"),
    [
        ("/items", None, "/v1/items?"),
        ("items/7/", {}, "/v1/items/7/?"),
        ("", None, "/v1/?"),
        ("/projects/a%2Fb/files/read me#1%", None, "/v1/projects/a%2Fb/files/read%20me%231%25?"),
        ("/Items('a'):go/.well-known/a..b/é", None, "/v1/Items('a'):go/.well-known/a..b/%C3%A9?"),
        ("/a", {"tag": ["x", "y z"], "on": True, "no": None}, "/v1/a?tag=x&tag=y%20z&on=true&"),
        ("/a", {"f": {"state": "a&b=c"}}, "/v1/a?f[state]=a%26b%3Dc&"),
        ("/a", '{"n": 1}', "/v1/a?n=1&"),
        ("/a?page=1&q=a+b;c&raw", {"page": 2}, "/v1/a?q=a+b%3Bc&raw&page=2&"),
        ("BASE/v1/items?page=2", None, "/v1/items?page=2&"),
        ("/${env:HOME}", {"q": "${env:HOME}"}, "/v1/$%7Benv:HOME%7D?q=%24%7Benv%3AHOME%7D&"),
    ],
)
def test_get(kit, server, path, query, sent):
    kit["get"].call({"path": path.replace("BASE", server.url), "query": query})
    assert (server.last.method, server.last.target) == ("GET", f"{sent}tenant=a&api_key={KEY}")


@pytest.mark.parametrize(
    ("body", "sent", "media"),
    [
        ({"a": [1]}, b'{"a":[1]}', "application/json"),
        ([1], b"[1]", "application/json"),
        ('{"a": 1}', b'{"a": 1}', "application/json"),
        ("hello", b"hello", "text/plain; charset=utf-8"),
        (None, b"", None),
    ],
)
def test_send(kit, server, body, sent, media):
    kit["send"].call({"method": "put", "path": "/a", "body": body})
    last = server.last
    assert (last.method, last.body, last.headers.get("content-type")) == ("PUT", sent, media)


def test_a_content_type_header_decides_how_an_object_is_sent(server):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    kit = HttpToolkit.from_base_url(server.url, headers=form)
    kit["send"].call({"method": "POST", "path": "/a", "body": {"a": "b c"}})
    assert server.last.body == b"a=b+c"


def test_only_get_is_safe(server):
    kit = HttpToolkit.from_base_url(server.url, safe=True)
    assert [(tool.name, tool.safe) for tool in kit] == [("get", True), ("send", False)]
    assert [tool.name for tool in HttpToolkit.from_base_url(server.url, read_only=True)] == ["get"]
    assert not HttpToolkit.from_base_url(server.url, safe=False)["get"].safe


@pytest.mark.parametrize(
    "name",
    ["tenant", "TENANT", "tenant[]", "tenant[x]", "api.key", "_method", ".method", "_HttpMethod",
     "$httpMethod", "x-http-method-override"],
)  # fmt: skip
def test_names_that_a_query_cannot_set(kit, server, name):
    for arguments in ({"path": "/a", "query": {name: "b"}}, {"path": f"/a?x=1&{quote(name)}=b"}):
        with pytest.raises(ArgumentError, match="cannot set"):
            kit["get"].call(arguments)
    assert server.received == []


def test_an_address_elsewhere_is_refused(kit, server, other):
    for path in (other.url + "/v1/a", server.url + "/admin", server.url + "/v10/a"):
        with pytest.raises(ArgumentError, match="below the API's address"):
            kit["get"].call({"path": path})
    assert server.received == other.received == []


def lenient_reading(path):
    """Where the most forgiving server would end up."""
    for _ in range(10):
        path = unicodedata.normalize("NFKC", unquote(path.replace("%u00", "%"), "latin-1"))
    segments = [part.partition(";")[0].strip() for part in path.replace("\\", "/").split("/")]
    return posixpath.normpath("/".join(segments)) + "/"


def test_no_path_leaves_the_address(kit, server):
    pieces = ["..", "..", ".", "/", "/", "/", "\\", ";", "a", "b", " ", "\t", "\0", "?", "#", "@"]
    pieces += ["%", "%u002e", "%c0%ae", "\uff0e", "\u2025", "\uff0f", "http:", "//", server.url]
    rng, sent = random.Random(27), 0

    def disguise(text):
        for _ in range(rng.choice([0, 0, 0, 1, 2, 3])):
            text = "".join(f"%{b:02{rng.choice('xX')}}" for b in text.encode())
        return text

    for _ in range(3000):
        path = "".join(map(disguise, rng.choices(pieces, k=rng.randint(1, 7))))
        try:
            url = kit["get"].preview({"path": path}).url
        except ArgumentError:
            continue
        sent += 1
        target = url.raw_path.decode().partition("?")[0]
        assert str(url).startswith(server.url + "/v1/"), path
        assert lenient_reading(target).startswith("/v1/"), path
        if sent % 20 == 0:
            kit["get"].call({"path": path})
            assert server.last.path == target
    assert 500 < sent < 2500


def test_what_would_defeat_the_address_is_refused(kit, server):
    for attempt in (
        lambda: HttpToolkit.from_base_url(server.url, fixed={"tenant": "a"}),
        lambda: kit.replace(fixed={"tenant": "a"}),
        lambda: kit["get"].replace(fixed={"path": "/a"}),
    ):
        with pytest.raises(DefinitionError, match="fixed: cannot confine"):
            attempt()
    for url, options, fault in (
        (server.url, {"overrides": ["url"]}, "overrides"),
        ("api.example.com", {}, "must start with http"),
        (server.url + "?key=1", {}, "use query="),
        ("", {}, "missing"),
    ):
        with pytest.raises(DefinitionError, match=fault):
            HttpToolkit.from_base_url(url, **options)


def test_they_are_ordinary_tools(server, tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_URL", server.url + "/v1")
    monkeypatch.setenv("SHOP_TOKEN", KEY)
    kit = HttpToolkit.from_base_url(
        "${env:SHOP_URL}", description="Has /books.", auth=Bearer("${env:SHOP_TOKEN}")
    )
    assert (
        kit["get"].description == "Read (GET) any path of the API at ${env:SHOP_URL}\nHas /books."
    )
    kit.save(tmp_path / "shop.yaml")
    server.answer({"echo": KEY})
    for copy in (
        HttpToolkit.from_file(tmp_path / "shop.yaml"),
        pickle.loads(pickle.dumps(kit)),
        kit.replace(portable=True),
        kit.for_agent(),
    ):
        result = copy["get"].call({"path": "/books", "query": {"n": 1}})
        assert (server.last.target, KEY in result.for_model()) == ("/v1/books?n=1", False)
        for wrong in ({"path": "/%2e%2e/admin"}, {"path": "/a", "query": {"_method": "DELETE"}}):
            with pytest.raises(ArgumentError):
                copy["get"].call(wrong)


def test_a_credential_in_the_address_is_not_described():
    [get, _] = HttpToolkit.from_base_url(f"https://ada:{KEY}@a.test/v1")
    assert KEY not in get.description
