"""The guard's verdicts as pure functions, and its live behaviour between loopback servers."""

import pytest

from http_tool_adapters import (
    ArgumentError,
    Bearer,
    BlockedError,
    HttpExecutor,
    HttpTool,
    NetworkError,
)
from http_tool_adapters.network.guard import Guard, is_public
from tests.support.servers import redirect, tunnel


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.169.254",
        "100.64.0.1", "192.0.0.192", "198.18.0.1", "224.0.0.1", "255.255.255.255", "168.63.129.16",
        "::", "::1", "fe80::1", "fd00:ec2::254", "fec0::1", "ff02::1", "::ffff:127.0.0.1",
        "::7f00:1", "64:ff9b::a00:1", "2002:7f00:1::", "2001::1", "2001:db8::1",
    ],
)  # fmt: skip
def test_addresses_that_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize(
    "address", ["93.184.216.34", "2606:4700::1111", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"]
)
def test_addresses_that_are_public(address):
    assert is_public(address)


@pytest.mark.parametrize(
    ("host", "verdict"),
    [
        ("api.test", True),
        ("api.test.", True),
        ("a.b.cdn.test", True),
        ("cdn.test", False),
        ("evilcdn.test", False),
        ("api.test.evil.test", False),
        ("public", False),
        ("own.test", False),
    ],
)
def test_verdicts_on_names(host, verdict):
    assert Guard(["API.test", "*.cdn.test", "public"]).allows_name(host, "own.test") is verdict


@pytest.mark.parametrize(
    ("rules", "addresses", "verdict"),
    [
        (None, ["93.184.216.34"], True),
        (None, ["93.184.216.34", "10.0.0.1"], False),
        (None, [], False),
        (["10.0.0.0/8"], ["10.2.3.4", "::ffff:10.0.0.1"], True),
        (["10.0.0.0/8"], ["93.184.216.34"], False),
        ([], ["93.184.216.34"], False),
    ],
)
def test_verdicts_on_addresses(rules, addresses, verdict):
    assert Guard(rules).allows_addresses(addresses) is verdict


def fetcher(allow_hosts=None, url="${url}", **options):
    return HttpTool(
        name="fetch", url=url, executor=HttpExecutor(allow_hosts=allow_hosts), **options
    )


def test_a_url_from_the_model_must_be_allowed(call, server):
    for url in (
        server.url,
        f"http://localhost:{server.port}",
        f"http://[::ffff:127.0.0.1]:{server.port}",
    ):
        with pytest.raises(BlockedError, match="allow_hosts"):
            call(fetcher(), {"url": url})
    assert server.received == []
    call(fetcher(["127.0.0.1"], headers={"X-A": "1"}), {"url": f"{server.url}/a%2Fb?c=d+e"})
    assert (server.last.target, server.last.headers["x-a"]) == ("/a%2Fb?c=d+e", "1")


@pytest.mark.parametrize(
    ("template", "value", "error"),
    [
        ("${url}", "file:///nothing", BlockedError),
        ("${url}", "/relative", ArgumentError),
        ("${url}", "http://user@localhost/", ArgumentError),
        ("${url}", "http://localhost:99999/", ArgumentError),
        ("${url}/users", "http://localhost/?x=", ArgumentError),
        ("http://${url}/users", "localhost/x?", ArgumentError),
        ("http://${url}.shop.test/", "a.b", ArgumentError),
        ("http://${url}.shop.test/", "localhost#", ArgumentError),
        ("http://localhost:${url}/", "abc", ArgumentError),
    ],
)
def test_what_a_host_placeholder_refuses(template, value, error):
    with pytest.raises(error):
        fetcher([], template).call({"url": value})


def test_a_redirect_or_override_to_another_host_is_guarded(call, make, server, serve):
    internal = serve("127.0.0.2")
    server.respond = lambda _: redirect(internal.url)
    for arguments in ({}, {"url": internal.url}):
        with pytest.raises(BlockedError, match="allow_hosts"):
            call(make(overrides=["url"]), arguments)
    assert internal.received == []
    assert call(make(executor=HttpExecutor(allow_hosts=["127.0.0.2/32"]))).ok


def test_an_explicit_list_replaces_the_default(make, server, other):
    tool = make(overrides=["url"], executor=HttpExecutor(allow_hosts=[]))
    assert tool.call().ok
    with pytest.raises(BlockedError):
        tool.call({"url": other.url})


def test_an_origin_from_the_context_gets_credentials_only_if_allowed(call, server):
    options = {"url": "${context:base}/me", "auth": Bearer("t")}
    with pytest.raises(BlockedError):
        call(fetcher(**options), context={"base": server.url})
    call(fetcher(["127.0.0.1"], **options), context={"base": server.url})
    assert [request.headers["authorization"] for request in server.received] == ["Bearer t"]


def test_the_connection_goes_to_the_address_that_was_checked(call, serve, dns):
    forbidden = serve("127.0.0.1")  # first, since its ports are the busier ones
    allowed = serve("127.0.0.2", port=forbidden.port)
    answers = iter(["127.0.0.2"] + ["127.0.0.1"] * 9)
    dns["rebinding.test"] = lambda: [next(answers)]
    tool, arguments = fetcher(["127.0.0.2"]), {"url": f"http://rebinding.test:{allowed.port}/"}
    call(tool, arguments)
    with pytest.raises(BlockedError):
        call(tool, arguments)
    assert (len(allowed.received), forbidden.received) == (1, [])


def test_checked_connections_are_pooled_but_not_between_names(serve, authority, dns, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", authority.path)
    service = serve(tls=authority.server_context("a.test"))
    dns["a.test"] = dns["b.test"] = ["127.0.0.1"]
    tool = fetcher(["127.0.0.0/8"])
    for _ in range(3):
        tool.call({"url": f"https://a.test:{service.port}/"})
    assert len({request.client_port for request in service.received}) == 1
    with pytest.raises(NetworkError, match="CERTIFICATE"):
        tool.call({"url": f"https://b.test:{service.port}/"})


def test_the_next_address_is_tried_and_an_unknown_name_is_an_error(call, server, dns):
    dns["two.test"] = ["127.0.0.2", "127.0.0.1"]
    assert call(HttpTool(name="t", url=f"http://two.test:{server.port}")).ok
    with pytest.raises(NetworkError, match="not found"):
        call(HttpTool(name="t", url="http://unknown.test"))


def test_proxy_variables_are_honoured(call, make, server, other, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", other.url.replace("//", "//u:p@"))
    call(make("/a"))
    assert (other.last.target, other.last.headers["proxy-authorization"]) == (
        f"{server.url}/a",
        "Basic dTpw",
    )
    for exemption in ("a.test, 127.0.0.1", "127.0.0.0/8", f"127.0.0.1:{server.port}", "*"):
        monkeypatch.setenv("no_proxy", exemption)
        call(make())
    assert (len(other.received), len(server.received)) == (1, 4)


def test_the_guard_still_applies_behind_a_proxy(call, server, other, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", other.url)
    for url in (server.url, "http://only-the-proxy-knows.test/"):
        with pytest.raises(BlockedError):
            call(fetcher(), {"url": url})
    call(fetcher(["only-the-proxy-knows.test"]), {"url": url})
    assert [request.target for request in other.received] == [url]


@pytest.mark.parametrize("secure_proxy", [False, True])
def test_https_through_a_proxy(call, serve, authority, monkeypatch, secure_proxy):
    proxy = serve(tls=authority.server_context() if secure_proxy else None)
    service, proxy.respond = serve(tls=authority.server_context("a.test")), tunnel
    monkeypatch.setenv("HTTPS_PROXY", proxy.url)
    monkeypatch.setenv("SSL_CERT_FILE", authority.path)
    assert call(HttpTool(name="t", url=f"https://a.test:{service.port}/", auth=Bearer("canary"))).ok
    assert (proxy.last.method, "canary" in proxy.last.everything) == ("CONNECT", False)
