"""Proxies, addresses that do not answer, and the errors of transport libraries."""

import asyncio
import os
import socket
import threading
from contextlib import ExitStack, suppress

import h11
import httpx
import pytest

from http_tool_adapters import DeadlineError, DefinitionError, HttpExecutor, HttpTool, NetworkError
from tests.support.servers import reset


@pytest.fixture
def socks(monkeypatch):
    """Sets a SOCKS proxy that gives these replies, one to each message, and then ends so."""
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def converse(replies, end):
            with suppress(OSError), listener.accept()[0] as client:
                for reply in replies:
                    client.recv(4096)
                    client.sendall(reply)
                client.recv(4096)
                end(client)

        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{listener.getsockname()[1]}")
        yield lambda *script: threading.Thread(target=converse, args=script, daemon=True).start()


GREETING, CONNECTED = b"\5\0", b"\5\0\0\1\x7f\0\0\1\0\0"


@pytest.mark.parametrize("end", [socket.socket.close, reset])
@pytest.mark.parametrize("replies", [[], [GREETING], [b"HTTP/1.1 400 X\r\n"], [GREETING, b"\5"]])
def test_a_socks_proxy_that_hangs_up(call, make, socks, replies, end):
    socks(replies, end)
    with pytest.raises(NetworkError, match="could not connect") as caught:
        call(make(method="POST", retries=0))
    assert "may have arrived" not in str(caught.value)


def test_a_write_that_passed_a_socks_proxy_may_have_arrived(call, make, socks):
    socks([GREETING, CONNECTED], socket.socket.close)
    with pytest.raises(NetworkError, match="may have arrived"):
        call(make(method="POST", retries=0))


def test_an_answer_through_a_socks_proxy(call, make, socks):
    socks([GREETING, CONNECTED], lambda client: client.sendall(b"HTTP/1.0 201 X\r\n\r\n"))
    assert call(make()).status == 201


def test_a_login_too_long_for_socks(call, make, socks, monkeypatch):
    socks([b"\5\2"], socket.socket.close)
    monkeypatch.setenv("ALL_PROXY", os.environ["ALL_PROXY"].replace("//", f"//u:{'p' * 300}@"))
    with pytest.raises(NetworkError):
        call(make(retries=0))


@pytest.mark.parametrize(
    ("error", "seen"),
    [
        (h11.RemoteProtocolError("bad"), NetworkError),
        (httpx.StreamClosed(), NetworkError),
        (OSError("no route"), NetworkError),
        (AssertionError("a mock's own check"), AssertionError),
    ],
)
def test_what_a_custom_transport_raises(call, make, error, seen):
    def fail(_):
        raise error

    with pytest.raises(seen):
        call(make(retries=0, executor=HttpExecutor(transport=httpx.MockTransport(fail))))


@pytest.mark.parametrize(
    ("entry", "is_direct"),
    [
        ("http://api.a.test", True),
        ("other.test, HTTP://API.A.TEST:{port}/", True),
        ("all://*.a.test", True),
        ("all://*api.a.test", True),
        ("http://", True),
        ("a.test/", True),
        (".api.a.test", True),
        ("https://api.a.test", False),
        ("http://a.test", False),
        ("http://api.a.test:1", False),
        ("all://*.api.a.test", False),
        ("all://*pi.a.test", False),
        ("http://[,http://a:b,::1,10.0.0.0/8", False),
    ],
)
def test_no_proxy(server, other, dns, monkeypatch, entry, is_direct):
    dns["api.a.test"] = ["127.0.0.1"]
    monkeypatch.setenv("HTTP_PROXY", other.url)
    monkeypatch.setenv("NO_PROXY", entry.format(port=server.port))
    HttpTool(name="t", url=f"http://api.a.test:{server.port}").call()
    assert (bool(server.received), bool(other.received)) == (is_direct, not is_direct)


@pytest.fixture
def behind_silence(dns):
    """Gives a listener whose full backlog drops new connections, and a tool that tries it first."""
    with ExitStack() as stack:

        def build(url, timeout):
            address = ("127.0.0.2", httpx.URL(url).port)
            listener = stack.enter_context(socket.create_server(address, backlog=0))
            stack.enter_context(socket.create_connection(address))
            dns["a.test"] = ["127.0.0.2", "127.0.0.1"]
            url, executor = f"http://a.test:{address[1]}", stack.enter_context(HttpExecutor())
            return listener, HttpTool(
                name="t", url=url, timeout=timeout, retries=0, executor=executor
            )

        yield build


def test_the_next_address_is_tried_beside_a_silent_one(call, server, behind_silence):
    _, tool = behind_silence(server.url, timeout=30)
    assert call(tool).elapsed < 2


def test_a_slow_first_address_may_still_win(call, dead_url, behind_silence):
    listener, tool = behind_silence(dead_url, timeout=10)

    def answer_late():
        listener.accept()[0].close()  # makes room for the next try, a second after the first
        with listener.accept()[0] as client:
            client.recv(4096)
            client.sendall(b"HTTP/1.0 201 X\r\n\r\n")

    listener.settimeout(10)
    threading.Timer(0.5, answer_late).start()
    assert call(tool).status == 201


def test_a_silent_address_ends_at_the_timeout(call, dead_url, behind_silence):
    _, tool = behind_silence(dead_url, timeout=0.3)
    with pytest.raises(DeadlineError):
        call(tool)


async def test_a_cancelled_call_leaves_no_connection_attempt(dead_url, behind_silence):
    (_, tool), before = behind_silence(dead_url, timeout=30), asyncio.all_tasks()
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(tool.acall(), 0.1)
    await asyncio.sleep(0.01)
    assert asyncio.all_tasks() == before


@pytest.mark.parametrize("option", ["transport", "async_transport"])
def test_a_transport_of_httpx2_is_refused_with_the_reason(option):
    httpx2 = pytest.importorskip("httpx2")
    with pytest.raises(DefinitionError, match="httpx2, a separate package"):
        HttpExecutor(**{option: httpx2.MockTransport(print)})
