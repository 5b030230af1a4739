"""What `network/` needs of httpx and httpcore, and what it offers to the executor."""

import httpcore
import httpx
import pytest

from http_tool_adapters import DeadlineError, DefinitionError, HttpExecutor
from http_tool_adapters.effects import Deadline, adrive, drive
from http_tool_adapters.network import VERIFIED, Attempt, Collector, Network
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
