import time
from email.utils import formatdate

import pytest

from http_tool_adapters import DeadlineError, HttpTool, NetworkError
from http_tool_adapters.effects import Sleep
from tests.support.servers import Response, redirect, reset, silence

OK = Response("fine")


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses that were asked for. None is really taken."""
    asked = []

    async def pause(sleep):
        asked.append(sleep.seconds)

    monkeypatch.setattr(Sleep, "run", lambda sleep: asked.append(sleep.seconds))
    monkeypatch.setattr(Sleep, "arun", pause)
    return asked


@pytest.mark.parametrize(
    "failure", [*(Response(status=status) for status in (429, 502, 503, 504)), reset]
)
def test_a_read_is_repeated_with_backoff(call, make, server, waits, failure):
    server.answer_in_turn(failure, failure, failure, OK)
    assert call(make(retries=3)).body == "fine"
    assert len(waits) == 3
    assert 0 < waits[0] <= waits[1] <= waits[2]


@pytest.mark.parametrize(
    ("status", "retries", "sent"), [(503, 0, 1), (503, 2, 3), (500, 2, 1), (404, 2, 1)]
)
def test_the_last_answer_is_returned(call, make, server, status, retries, sent):
    server.answer("no", status)
    assert (call(make(retries=retries)).status, len(server.received)) == (status, sent)


def test_retry_after_in_seconds_and_as_a_date(call, make, server, waits):
    values = ["7", formatdate(time.time() + 20, usegmt=True), "soon"]
    server.answer_in_turn(
        *(Response(status=429, headers={"Retry-After": value}) for value in values), OK
    )
    assert call(make(retries=3)).ok
    assert waits[0] == 7
    assert 10 < waits[1] <= 20
    assert waits[2] <= 1


def test_a_wait_past_the_deadline_is_not_taken(call, make, server, waits):
    server.answer("later", 429, {"Retry-After": "120"})
    result = call(make(retries=3))
    assert (result.status, result.body, waits) == (429, "later", [])
    assert "120 seconds" in result.note


@pytest.mark.parametrize(
    ("options", "status", "sent"),
    [
        ({"method": "POST"}, 503, 1),
        ({"method": "PATCH"}, 502, 1),
        ({"method": "POST"}, 429, 2),
        ({"method": "POST", "headers": {"Idempotency-Key": "k"}}, 503, 2),
        ({"method": "POST", "safe": True}, 503, 2),
        ({"method": "PUT"}, 503, 2),
    ],
)
def test_which_writes_are_repeated(call, make, server, options, status, sent):
    server.answer_in_turn(Response(status=status), OK)
    call(make(retries=3, **options))
    assert len(server.received) == sent


@pytest.mark.parametrize(("failure", "error"), [(silence, DeadlineError), (reset, NetworkError)])
def test_a_write_that_may_have_arrived_is_sent_once(call, make, server, failure, error):
    server.answer_in_turn(failure, OK)
    with pytest.raises(error, match="may have arrived"):
        call(make(body={}, retries=3, timeout=0.4))
    assert len(server.received) == 1


def test_a_write_that_never_left_is_tried_again(call, dead_url, waits):
    with pytest.raises(NetworkError, match="could not connect") as caught:
        call(HttpTool(name="t", url=dead_url, body={}, retries=2))
    assert len(waits) == 2
    assert "may have arrived" not in str(caught.value)


def test_a_failure_after_a_redirect_does_not_repeat_the_write(call, make, server):
    server.answer_in_turn(redirect("/receipt", 303), Response(status=503), OK)
    assert call(make(body={}, retries=1)).ok
    assert [request.method for request in server.received] == ["POST", "GET", "GET"]
