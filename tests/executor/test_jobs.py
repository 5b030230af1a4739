import pytest

from http_tool_adapters import Bearer, DefinitionError, HttpToolkit
from tests.support.servers import Response, redirect, reset, silence, until_in_time
from tests.support.specs import spec

POLL = {"status": "state", "done": ["done"], "every": 0.001}
ACCEPTED = Response({"state": "queued"}, 202, {"Location": "/jobs/7"})
RUNNING, DONE = Response({"state": "running"}), Response({"state": "done"})


def test_a_job_is_submitted_once_and_polled_with_credentials(make, server, ask):
    server.answer_in_turn(ACCEPTED, RUNNING, Response({}, 429, {"Retry-After": "0"}), DONE)
    tool = make(body={"a": 1}, auth=Bearer("token-0123456789"), poll=POLL)
    assert ask(tool) == {"status": 200, "body": {"state": "done"}}
    assert [(r.method, r.path, r.body) for r in server.received[1:]] == [
        ("GET", "/jobs/7", b"")
    ] * 3
    assert server.last.headers["authorization"] == "Bearer token-0123456789"


def test_a_job_that_is_done_at_once_is_not_polled(make, server):
    server.answer({"state": "done"}, 202, {"Location": "/jobs/7"})
    assert (make(method="POST", poll=POLL).call().note, len(server.received)) == (None, 1)


def test_a_303_leads_to_the_result_without_credentials(make, server, other):
    server.answer_in_turn(ACCEPTED, redirect(other.url, 303))
    other.answer({"state": "Ohio"})
    tool = make(method="POST", auth=Bearer("token-0123456789"), poll=POLL)
    assert tool.call().body == {"state": "Ohio"}
    assert "authorization" not in other.last.headers


def test_another_origin_is_not_polled(make, server, other):
    server.answer({"at": other.url}, 202)
    assert "another origin" in make(method="POST", poll={"url": "at"}).call().note
    assert other.received == []


@pytest.mark.parametrize(
    "end", [Response({}, 500), reset, silence, Response({}, 503, {"Retry-After": "60"})]
)
def test_an_unfinished_job_gives_its_last_state(make, server, call, end):
    def check(timeout):
        server.answer_in_turn(ACCEPTED, RUNNING, end)
        result = call(make(method="POST", poll=POLL, timeout=timeout))
        assert result.body == {"state": "running"}
        assert result.note.endswith(f"do not submit it again; get {server.url}/jobs/7 later")

    if end is silence:
        until_in_time(check)
    else:
        check(30)


def test_pages_never_submit_the_job_again(make, server):
    server.answer_in_turn(ACCEPTED, Response([1]))
    tool = make("/?p=${p}", method="POST", poll={"every": 0.001}, paginate={"page": "p"})
    assert tool.call().body == [1]
    assert [request.method for request in server.received] == ["POST", "GET"]


def test_the_options_pass_through_loaders_and_files(convert, server):
    tool = convert({}, poll=POLL, stream={"max_events": 2})
    server.answer_in_turn(ACCEPTED, DONE)
    assert (tool.call().body, tool.to_dict()["stream"]) == ({"state": "done"}, {"max_events": 2})
    [tool] = HttpToolkit.from_openapi(
        spec({"/x": {"get": {}}}), server.url, transform=lambda result, _: result.status
    )
    assert tool.call().body == 200


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"poll": {"status": "s"}}, "poll: status and done"),
        ({"poll": {"status": "s", "done": "ok"}}, "poll: done: must be a list"),
        ({"poll": {"url": "/jobs/${id}"}}, "poll: url: must be the path"),
        ({"poll": {"every": 0}}, "poll: every"),
        ({"stream": 5}, "stream: must be true, false or a mapping"),
        ({"stream": {"max_events": 0}}, "stream: max_events"),
        ({"stream": True, "paginate": {}}, "stream: cannot be combined"),
    ],
)
def test_a_wrong_option_is_named(make, options, fault):
    with pytest.raises(DefinitionError, match=fault):
        make(**options)
