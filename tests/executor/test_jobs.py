import pytest

from http_tool_adapters import Bearer, DefinitionError, HttpTool, HttpToolkit
from tests.support.servers import Response, redirect, reset, silence, until_in_time
from tests.support.specs import spec

POLL = {"status": "state", "done": ["done"], "every": 0.001}
ACCEPTED = Response({"state": "queued"}, 202, {"Location": "/jobs/7"})
HTML = {"Content-Type": "text/html"}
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


@pytest.mark.parametrize(
    ("stray", "named"),
    [
        (Response(b"<h1>Back soon</h1>", 200, HTML), "a web page"),
        (Response(b"<!DOCTYPE html><p>Back soon"), "a web page"),
        (Response(b"<h1>Back soon</h1>"), "a web page"),
        (Response(b'<form><input type="password">', 200, HTML), "a sign-in page"),
        (Response(b'{"state": "do', 200, {"Content-Type": "application/json"}), "JSON that is cut"),
        (Response(b'{"state": "do'), "JSON that is cut"),
    ],
)
@pytest.mark.parametrize("way", [[], [redirect("/elsewhere")]])
def test_a_stray_200_is_not_the_result(make, server, stray, named, way):
    server.answer_in_turn(ACCEPTED, RUNNING, Response({"message": "wait"}), Response(), *way, stray)
    result = make(method="POST", poll=POLL).call()
    assert result.body == {"state": "running"}
    assert f"a poll got {named}" in result.note
    assert "the job goes on" in result.note


@pytest.mark.parametrize(
    "end",
    [
        [Response(b"a,b\n1,2", 200, {"Content-Type": "text/csv"})],
        [Response(b"<p>Report", 200, HTML | {"Content-Disposition": "attachment"})],
        [redirect("/report", 303), Response(b"<p>Report", 200, HTML)],
    ],
)
def test_a_file_is_the_result(make, server, end):
    server.answer_in_turn(ACCEPTED, *end)
    result = make(method="POST", poll=POLL).call()
    assert (result.body, result.note) == (end[-1].body.decode(), None)


def test_plain_text_is_given_with_a_doubt(make, server):
    server.answer_in_turn(ACCEPTED, Response(b"Back soon"))
    result = make(method="POST", poll=POLL).call()
    assert (result.body, "the job goes on" in result.note) == ("Back soon", True)


@pytest.mark.parametrize("header", ["Operation-Location", "Azure-AsyncOperation"])
@pytest.mark.parametrize("status", [201, 202])
@pytest.mark.parametrize(
    "states",
    [
        [{"status": "NotStarted"}, {"status": "Running"}, {}, {"status": "Succeeded"}],
        [{"state": "UploadComplete"}, {"state": "JobComplete"}],
        [{"done": False}, {"done": True}],
        [{"status": "success", "data": {"state": state}} for state in ("queued", "FAILED")],
    ],
)
def test_at_an_operation_location_only_a_final_state_ends_the_wait(
    make, server, header, status, states
):
    server.answer_in_turn(Response({}, status, {header: "/operations/7"}), *map(Response, states))
    result = make(method="POST", poll={"every": 0.001}).call()
    assert (result.body, result.note, server.last.path) == (states[-1], None, "/operations/7")


def test_location_comes_before_other_headers(make, server):
    headers = {"Location": "/result", "Operation-Location": "/operations/7"}
    server.answer_in_turn(Response({}, 202, headers), Response({"rows": 1}))
    assert make(method="POST", poll={"every": 0.001}).call().body == {"rows": 1}
    assert server.last.path == "/result"


@pytest.mark.parametrize(
    ("url", "job", "target"),
    [
        ("/tasks/${taskUid}", {"taskUid": 0}, "/tasks/0"),
        ("jobs?id=$<job.id>", {"job": {"id": "a&b=c"}}, "/v1/jobs?id=a%26b%3Dc"),
        ("/tasks/${id}", {"id": "../admin?x#"}, "/tasks/..%2Fadmin%3Fx%23"),
        ("/v1/${+name}", {"name": "operations/7"}, "/v1/operations/7"),
    ],
)
def test_an_address_is_built_from_the_first_answer(convert, make, server, url, job, target):
    poll = {"url": url, "every": 0.001}
    server.answer_in_turn(Response(job, 202), RUNNING, DONE)
    tool = HttpTool.from_dict(make("/v1/start", method="POST", poll=poll).to_dict())
    assert tool.call().body == {"state": "done"}
    assert [request.target for request in server.received[1:]] == [target] * 2
    assert convert({}, poll=poll).schema["properties"] == {}


@pytest.mark.parametrize("value", [None, "", "..", "a/../../b", "/b", ["a"], {"a": 1}])
def test_a_value_that_would_bend_the_address_is_not_polled(make, server, value):
    server.answer({"id": value}, 202)
    assert "no address" in make(method="POST", poll={"url": "/tasks/${+id}"}).call().note
    assert len(server.received) == 1


def test_a_built_address_stays_at_the_origin(make, server, other):
    server.answer({"id": 7}, 202)
    assert "another origin" in make(method="POST", poll={"url": other.url + "/${id}"}).call().note
    assert other.received == []


def test_a_plain_read_with_an_id_is_no_job(make, server):
    server.answer({"id": 7})
    assert (make(poll={"url": "/tasks/${id}"}).call().note, len(server.received)) == (None, 1)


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
        ({"poll": {"url": "/jobs/7"}}, "poll: url: must be the path"),
        ({"poll": {"url": "/jobs/${env:JOB}"}}, "poll: url: takes values of the answer"),
        ({"poll": {"every": 0}}, "poll: every"),
        ({"stream": 5}, "stream: must be true, false or a mapping"),
        ({"stream": {"max_events": 0}}, "stream: max_events"),
        ({"stream": True, "paginate": {}}, "stream: cannot be combined"),
    ],
)
def test_a_wrong_option_is_named(make, options, fault):
    with pytest.raises(DefinitionError, match=fault):
        make(**options)


@pytest.mark.parametrize("as_sent", [str, str.encode])
def test_a_bare_text_is_doubted_unless_it_is_the_final_state(make, server, as_sent):
    server.answer_in_turn(ACCEPTED, Response(as_sent("back soon")))
    assert "gives no state" in make(method="POST", poll=POLL).call().note
    server.answer_in_turn(ACCEPTED, Response(as_sent("done")))
    result = make(method="POST", poll=POLL | {"status": "$"}).call()
    assert (result.body, result.note) == ("done", None)
