"""What `network/` needs of httpx and httpcore, and what it offers to the executor."""

from types import FunctionType

import httpcore
import httpx
import pytest
from httpcore._async.connection_pool import PoolByteStream

from http_tool_adapters import DeadlineError, DefinitionError, HttpExecutor
from http_tool_adapters.effects import Deadline, adrive, drive
from http_tool_adapters.network import VERIFIED, Attempt, Collector, Network
from http_tool_adapters.request import url
from http_tool_adapters.request.url import Origin
from http_tool_adapters.response.masking import Redactor
from tests.support import ways
from tests.support.servers import Response, drip


def without(kind, name):
    original = kind.__init__

    def init(self, *args, **kwargs):
        original(self, *args, **kwargs)
        delattr(self, name)

    return init


@pytest.mark.parametrize(
    ("library", "kind", "name"),
    [
        (httpx, "HTTPTransport", "_pool"),
        (httpcore, "ConnectionPool", "_network_backend"),
        (httpcore, "HTTPConnection", "_connection"),
        (httpcore, "HTTP11Connection", "_h11_state"),
    ],
)
def test_nothing_is_sent_without_an_attribute(call, make, server, monkeypatch, library, kind, name):
    for owner in getattr(library, kind), getattr(library, f"Async{kind}"):
        monkeypatch.setattr(owner, "__init__", without(owner, name))
    with pytest.raises(DefinitionError, match=f"has no .*{name}.*upgrade"):
        call(make(executor=HttpExecutor()))
    assert server.received == []


def test_nothing_is_sent_without_the_socket_helpers(call, make, server, monkeypatch):
    monkeypatch.delattr("httpcore._utils.is_socket_readable")
    monkeypatch.delattr("httpcore._backends.sync.SyncStream")
    with pytest.raises(DefinitionError, match=r"has no .*(is_socket_readable|SyncStream)"):
        call(make(executor=HttpExecutor()))
    assert server.received == []


def rename(monkeypatch, kinds, name):
    """Has the classes' own methods use an attribute under another name, as a new release might."""

    def renamed(code):
        return code.replace(co_names=tuple(f"{n}_2" if n == name else n for n in code.co_names))

    members = [getattr(m, "fget", m) for kind in kinds for m in vars(kind).values()]
    users = [m for m in members if isinstance(m, FunctionType) and name in m.__code__.co_names]
    assert users
    for function in users:
        monkeypatch.setattr(function, "__code__", renamed(function.__code__))
    for kind in kinds:
        if name in vars(kind):
            monkeypatch.setattr(kind, f"{name}_2", vars(kind)[name], raising=False)
            monkeypatch.delattr(kind, name)


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        (httpcore.AsyncHTTPConnection, "_request_lock"),
        (httpcore.AsyncHTTP11Connection, "_state_lock"),
        (httpcore.AsyncConnectionPool, "_close_connections"),
        (httpx.URL, "_uri_reference"),
    ],
)
async def test_only_speed_is_lost_with_these_names(make, server, kind, name):
    caches = url._can_set_parts, url._parse_origin
    with pytest.MonkeyPatch.context() as patch:
        rename(patch, [kind, PoolByteStream], name)
        for cache in caches:
            cache.cache_clear()
        try:
            async with HttpExecutor() as executor:
                tool = make("/a/${n}?q=1", executor=executor)
                assert [(await tool.acall({"n": n})).ok for n in "12"] == [True, True]
        finally:
            for cache in caches:
                cache.cache_clear()
    assert [request.target for request in server.received] == ["/a/1?q=1", "/a/2?q=1"]


class FirstBytes(Collector):
    def add(self, chunk):
        return super().add(chunk) and len(self.body) < 3


@pytest.fixture(params=[drive, lambda flow: ways.run(adrive(flow))], ids=["sync", "async"])
def send(request, server):
    network, get = Network({}, None, None, None), httpx.Request("GET", server.url)
    server.answer_in_turn(drip(b"HTTP/1.1 200 X\r\n\r\n"), Response(b"next"))

    def send(collector, timeout=10):
        attempt = Attempt(get, Deadline(timeout), Redactor(), collector)
        return request.param(network.send(attempt, Origin.of(get.url), VERIFIED, True, None))

    return send


def test_a_collector_can_stop_early(send):
    assert send(FirstBytes(1000)).content.startswith(b"xxx")
    assert send(Collector(1000)).content == b"next"


def test_a_collector_keeps_what_arrived_before_the_timeout(send):
    collector = Collector(1000)
    with pytest.raises(DeadlineError):
        send(collector, timeout=0.5)
    assert collector.response().content.startswith(b"x")
