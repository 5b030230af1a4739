"""No service can make a call hang or fill memory, and the next call always works."""

import asyncio
import gzip
import socket
import threading
import time
import tracemalloc
import zlib

import pytest

from http_tool_adapters import (
    BlockedError,
    DeadlineError,
    HttpExecutor,
    HttpTool,
    NetworkError,
    ResponseTooLargeError,
)
from tests.support.servers import Response, drip, eventually, raw, redirect, reset, silence

HEAD = b"HTTP/1.1 200 OK\r\n"


def flood(start, repeated):
    def send(connection):
        connection.sendall(start)
        for _ in range(1_000_000):
            connection.sendall(repeated)

    return send


FAILURES = {
    "silence": (silence, DeadlineError),
    "dripped headers": (drip(HEAD + b"X-A: "), DeadlineError),
    "dripped body": (drip(HEAD + b"Content-Length: 9999\r\n\r\n"), DeadlineError),
    "endless 100s": (flood(b"", b"HTTP/1.1 100 Continue\r\n\r\n" * 50), DeadlineError),
    "reset": (reset, NetworkError),
    "hang-up": (raw(b""), NetworkError),
    "truncated": (raw(HEAD + b"Content-Length: 10\r\n\r\nabc"), NetworkError),
    "truncated chunks": (raw(HEAD + b"Transfer-Encoding: chunked\r\n\r\n5\r\nab"), NetworkError),
    "garbage": (raw(b"\x00\xff nonsense\r\n\r\n"), NetworkError),
    "damaged gzip": (
        Response(gzip.compress(b"x" * 99)[:-9], headers={"Content-Encoding": "gzip"}),
        NetworkError,
    ),
    "brotli": (Response(b"x", headers={"Content-Encoding": "br"}), NetworkError),
    "stacked gzip": (
        Response(b"x", headers={"Content-Encoding": "gzip, gzip"}),
        ResponseTooLargeError,
    ),
    "declared too large": (
        drip(HEAD + b"Content-Length: 999999999\r\n\r\n"),
        ResponseTooLargeError,
    ),
    "endless body": (flood(HEAD + b"\r\n", b"x" * 65536), ResponseTooLargeError),
    "bad location": (redirect("http://[nonsense"), NetworkError),
    "file location": (redirect("file:///nothing"), BlockedError),
}


@pytest.mark.parametrize("is_secure", [False, True])
@pytest.mark.parametrize("failure", FAILURES)
def test_each_failure_has_its_error_and_the_next_call_works(
    call, serve, authority, failure, is_secure
):
    response, error = FAILURES[failure]
    service = serve(tls=authority.server_context() if is_secure else None)
    service.answer_in_turn(response, Response("fine"))
    tls = {"trusted_certs": [authority.path]} if is_secure else None
    tool = HttpTool(
        name="t", url=service.url, tls=tls, executor=HttpExecutor(max_response_bytes=10**6)
    )
    with pytest.raises(error):
        call(tool.replace(timeout=0.25) if error is DeadlineError else tool)
    assert call(tool).body == "fine"


@pytest.mark.parametrize(("scheme", "warns"), [("http", True), ("https", False)])
def test_a_service_that_never_reads(call, scheme, warns):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"{scheme}://127.0.0.1:{listener.getsockname()[1]}"
        with pytest.raises(DeadlineError) as caught:
            call(HttpTool(name="t", url=url, body="${v}", timeout=0.8), {"v": "x" * 20_000_000})
    assert ("may have arrived" in str(caught.value)) is warns


def test_the_deadline_covers_look_ups_and_vaults(call, make, dns):
    released = threading.Event()
    dns["slow.test"] = lambda: released.wait(30) and []
    executor = HttpExecutor(vaults={"v": lambda *_: released.wait(30)})
    for tool in (make(url="http://slow.test"), make("/${vault://v/x}", executor=executor)):
        with pytest.raises(DeadlineError):
            call(tool.replace(timeout=0.1))
    released.set()


def test_a_gzip_bomb_is_refused_in_bounded_memory(call, make, server):
    packer = zlib.compressobj(wbits=31)
    first, block = (
        packer.compress(bytes(2**20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2)
    )
    server.answer(first + block * 1023, headers={"Content-Encoding": "gzip"})
    tracemalloc.start()
    try:
        with pytest.raises(ResponseTooLargeError, match="max_response_bytes"):
            call(make())
        assert tracemalloc.get_traced_memory()[1] < 100 * 2**20
    finally:
        tracemalloc.stop()


def test_a_head_request_may_describe_a_large_file(make, server):
    server.answer(b"", headers={"Content-Length": 10**10})
    assert make(method="HEAD").call().ok


def test_deeply_nested_json_is_passed_on_as_text(ask, make, server):
    server.answer(b"[" * 100_000 + b"]" * 100_000, headers={"Content-Type": "application/json"})
    view = ask(make())
    assert (view["body"][:3], "levels deep" in view["note"]) == ("[[[", True)


def test_ten_redirects_are_followed_and_no_more(call, make, server):
    server.answer_in_turn(*[redirect("/on")] * 10, Response())
    assert call(make()).url == f"{server.url}/on"
    server.answer_in_turn(redirect("/on"))
    with pytest.raises(NetworkError, match="more than 10"):
        call(make())
    assert call(make(follow_redirects=False)).status == 302


@pytest.mark.parametrize(
    ("method", "status", "then"),
    [
        ("POST", 301, "GET"),
        ("POST", 302, "GET"),
        ("PUT", 303, "GET"),
        ("PUT", 302, "PUT"),
        ("POST", 307, "POST"),
        ("POST", 308, "POST"),
    ],
)
def test_method_and_body_after_a_redirect(make, server, method, status, then):
    server.answer_in_turn(redirect("/on", status), Response())
    make(method=method, body=[1]).call()
    kept = then != "GET"
    assert (server.last.method, server.last.body, "content-type" in server.last.headers) == (
        then,
        b"[1]" * kept,
        kept,
    )


async def test_a_stale_connection_is_replaced(make, server):
    tool = make(body="x")
    tool.call(), await tool.acall()
    server.hang_up()
    assert eventually(lambda: not server.connections)
    assert (tool.call().ok, (await tool.acall()).ok) == (True, True)


@pytest.mark.parametrize("stray", [b"\r\n", HEAD + b"Content-Length: 5\r\n\r\nstray"])
@pytest.mark.parametrize("scheme", ["http", "https"])
async def test_bytes_after_an_answer_never_reach_the_next_call(serve, authority, scheme, stray):
    server = serve(tls=authority.server_context() if scheme == "https" else None)

    def answer_with_more(connection):
        connection.sendall(HEAD + b"Content-Length: 3\r\n\r\nown" + stray)
        connection.recv(1)

    server.respond = lambda _: answer_with_more
    tool = HttpTool(name="t", url=server.url, tls={"trusted_certs": [authority.path]})
    results = [tool.call(), tool.call(), await tool.acall(), await tool.acall()]
    assert [result.body for result in results] == ["own"] * 4


def test_idle_connections_are_closed(server, other, monkeypatch):
    with HttpExecutor() as executor:
        HttpTool(name="t", url=server.url, executor=executor).call()
        assert server.connections
        now = time.monotonic
        monkeypatch.setattr(time, "monotonic", lambda: now() + 60)
        HttpTool(name="t", url=other.url, executor=executor).call()
        assert eventually(lambda: not server.connections)


async def test_a_call_that_never_got_its_turn_says_so(make, server):
    server.respond = lambda _: silence
    ahead = [asyncio.create_task(make().acall()) for _ in range(100)]
    await asyncio.sleep(0)
    with pytest.raises(DeadlineError, match="never sent"):
        await make(timeout=0.2).acall()
    for task in ahead:
        task.cancel()
    await asyncio.wait(ahead)
