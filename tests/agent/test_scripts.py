"""`run_code`: what a script can do, how it fails, and how it resumes."""

import asyncio
import json
import os
import threading
import time
import warnings

import psutil
import pytest
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.prebuilt import ToolNode
from langgraph.types import Command, interrupt

from http_tool_adapters import Bearer, DefinitionError, HttpExecutor, HttpToolkit
from tests.support.agents import Agent, DictStore, issues_in_pages
from tests.support.pauses import ScriptRun, advanced_in, calling, invoke, node_graph
from tests.support.servers import Response, eventually, silence


def workers():
    return [child for child in psutil.Process().children() if "monty" in child.name()]


@pytest.fixture
def tools(make):
    return (
        make("/issues", name="issues"),
        make("/${id}", name="get"),
        make("/${id}", name="close", method="PATCH"),
    )


def test_the_last_expression_or_else_what_was_printed(ask, tools, server):
    server.respond = issues_in_pages(30, 10)
    kit = HttpToolkit(tools).for_agent(code="read")
    code = "from collections import Counter\nCounter(i['state'] for i in call('issues', pages=9))"
    counted = ask(kit["run_code"], {"code": code})
    assert (counted["body"], "note" in counted) == ({"open": 20, "closed": 10}, False)
    printed = ask(kit["run_code"], {"code": f"print(read_answer({counted['answer']!r})['open'])"})
    assert printed["body"] == "20"
    assert ask(kit["run_code"], {"code": "print('a')\n5"})["note"] == "Printed last: a."
    assert "gave nothing" in ask(kit["run_code"], {"code": "x = 1"})["note"]
    part = ask(kit["run_code"], {"code": "call('issues')"})
    assert "issues has unread pages" in part["note"]
    assert len(kit.answer(part["answer"]).body) == 10


def test_call_each_keeps_order_and_runs_eight_at_once(ask, tools, server):
    together = threading.Barrier(8, timeout=20)

    def respond(request):
        together.wait()
        return Response(request.path, 404 if request.path == "/3" else 200)

    server.respond = respond
    code = "call_each('get', [{'id': n} for n in range(8)] + [{}])"
    *answers, wrong = ask(HttpToolkit(tools).for_agent(code="read")["run_code"], {"code": code})[
        "body"
    ]
    assert answers == [{"status": 404 if n == 3 else 200, "body": f"/{n}"} for n in range(8)]
    assert "id: is required" in wrong["error"]


def test_a_script_that_may_only_read(tools, server):
    agent = Agent(*tools, code="read")
    assert "PermissionError: close changes things" in agent.run("call('close', {'id': 1})")["error"]
    assert "error" in agent.run("call_each('close', [{'id': 1}])")["body"][0]
    assert server.received == []


def test_a_failure_names_its_line_and_the_writes_made(tools, server):
    server.respond = lambda request: Response(
        {"why": "locked"}, 409 if request.path == "/3" else 200
    )
    error = Agent(*tools, code="write").run("for n in range(1, 9):\n    call('close', {'id': n})")
    assert error == {
        "error": "line 2: call('close', {'id': n})\n"
        'RuntimeError: close answered 409: {"why":"locked"}. '
        "Writes: 2 close done 200 (id=1, 2); 1 close failed with 409 (id=3)"
    }


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("x = 1\nx / 0", "line 2: x / 0\nZeroDivisionError"),
        ("x = (", "SyntaxError"),
        ("{}['a']", "KeyError"),
        ("call('gett')", "did you mean get"),
        ("await call('issues')", "no await"),
        ("call('get', id=1)", "as a dict"),
        ("def f():\n    yield 1\nf()", "subset of Python"),
        ("import requests", "subset of Python, with only base64"),
        ("'a'.format_map({})", "subset of Python"),
        ("open('/etc/hostname').read()", "no files"),
        ("import os\nos.environ['HOME']", "no files, environment"),
        ("while True:\n    pass", "computed for over 0.2 seconds"),
        ("'a' * 10**10", "MemoryError"),
        (
            "while True:\n    try: call('issues')\n    except Exception: pass",
            "may make 3 calls",
        ),
        ("[b'\\xff']", "not JSON data"),
    ],
)
def test_each_failure_is_clear_and_the_next_script_runs(tools, code, expected):
    agent = Agent(*tools, code="read", code_limits={"cpu_seconds": 0.2, "calls": 3})
    assert expected in agent.run(code)["error"]
    assert agent.run("1 + 1")["body"] == 2


def test_a_plain_mistake_is_not_blamed_on_the_sandbox_and_listed_modules_import(tools):
    agent = Agent(*tools, code="read")
    assert "subset" not in agent.run("'a'.nonsense()")["error"] + agent.run("nonsense")["error"]
    modules = agent.kit["run_code"].description.rpartition("Imports: ")[2].rstrip(".")
    assert agent.run("".join(f"import {name}\n" for name in modules.split(", ")) + "1")["body"] == 1


@pytest.mark.parametrize(
    "code", ["call('close', {'id': 1})", "import time\ntime.sleep(60)", "while True: pass"]
)
def test_a_script_ends_at_its_time_limit(ask, tools, server, code):
    server.answer_in_turn(silence)
    kit = HttpToolkit(tools).for_agent(code="write", code_limits={"seconds": 0.3})
    error = ask(kit["run_code"], {"code": code})["error"]
    assert "TimeoutError" in error
    assert not server.received or "Writes: 1 close unanswered, so it may have arrived" in error


def test_a_killed_worker(tools, server):
    def respond(_):
        for worker in workers():
            worker.kill()
        return Response()

    agent, server.respond = Agent(*tools, code="write"), respond
    error = agent.run("call('close', {'id': 1})\ncall('close', {'id': 2})")["error"]
    assert "worker died" in error
    assert "1 close done 200 (id=1)" in error
    assert agent.run("1 + 1")["body"] == 2


async def test_cancelling_ends_the_worker(tools, server):
    tool = HttpToolkit(tools).for_agent(code="read", code_limits={"cpu_seconds": 600})["run_code"]
    task = asyncio.create_task(tool.acall({"code": "call('issues')\nwhile True: pass"}))
    assert await asyncio.to_thread(eventually, lambda: server.received)
    used = {worker: worker.cpu_times().user for worker in workers()}

    def computing():
        return [worker for worker in used if worker.cpu_times().user > used[worker] + 0.1]

    assert await asyncio.to_thread(eventually, computing)
    [worker] = computing()
    task.cancel()
    await asyncio.wait([task])
    assert eventually(lambda: not worker.is_running())


async def test_64_users_at_once(make, server):
    counts = []

    def respond(request):
        counts.append(len(workers()) if len(server.received) % 16 == 0 else 0)
        return Response([request.path, request.headers["authorization"][-2:]])

    server.respond = respond
    kit = HttpToolkit([make("/${id}", auth=Bearer("${context:token}"))]).for_agent(code="read")
    users = [f"{n:02}" for n in range(64)]
    results = await asyncio.gather(
        *(
            kit["run_code"].acall(
                {"code": f"call('t', {{'id': '{n}'}})"}, {"token": f"token-of-{n}"}
            )
            for n in users
        )
    )
    assert [result.body for result in results] == [[f"/{n}", n] for n in users]
    assert 0 < max(counts) <= 16


def test_waiting_for_a_person_counts_toward_no_limit(tools, monkeypatch):
    def take_an_hour(_):
        now = time.monotonic
        monkeypatch.setattr(time, "monotonic", lambda: now() + 3600)
        return True

    agent = Agent(tools[2].replace(executor=HttpExecutor(approve=take_an_hour)), code="write")
    assert agent.run("[call('close', {'id': n}) for n in (1, 2)]")["body"] == [{"ok": True}] * 2


FIVE_WRITES = """
import random, time
marks = [random.random(), time.time()]
for row in call('rows'):
    try:
        call('post', {'id': row, 'rows': marks})
    except Exception as error:
        refused = [row, type(error).__name__]
refused
"""
AT_ONCE = (
    "[r.get('status') for r in call_each('post', [{'id': r, 'rows': []} for r in call('rows')])]"
)
ROWS = ["1-yes", "2-yes", "3-no", "4-yes", "5-yes"]


@pytest.mark.parametrize(
    ("code", "value"),
    [(FIVE_WRITES, ["3-no", "PermissionError"]), (AT_ONCE, [200, 200, None, 200, 200])],
)
@pytest.mark.parametrize(
    ("way", "is_async"), [("create_agent", False), ("ToolNode", True), ("FunctionAgent", True)]
)
def test_a_script_resumes_in_another_process(server, other_process, way, is_async, code, value):
    server.answer_in_turn(Response(ROWS), Response(["changed-yes"]))
    run = ScriptRun(server.url, way, is_async, 1, code=code)
    for turn in range(6):
        assert run.results is None
        if turn % 2:
            run = advanced_in(other_process, run)
        else:
            run.advance()
    assert [request.path for request in server.received] == [
        "/rows",
        "/1-yes",
        "/2-yes",
        "/4-yes",
        "/5-yes",
    ]
    reply = json.loads(run.results[0])
    assert reply["body"] == value
    assert (
        reply["note"]
        == "Writes: 4 post done 200 (id=1-yes, 2-yes, 4-yes, 5-yes); 1 post refused (id=3-no)."
    )


@pytest.fixture
def pausing(tools):
    store = DictStore()
    executor = HttpExecutor(approve=interrupt)
    kit = HttpToolkit(t.replace(executor=executor) for t in tools).for_agent(
        code="write", store=store
    )
    return node_graph(ToolNode(kit.to_langchain()), InMemorySaver()), store


def test_without_its_record_a_script_sends_nothing_more(pausing, server):
    graph, store = pausing
    invoke(graph, calling([("run_code", {"code": "[call('close', {'id': n}) for n in (1, 2)]"})]))
    invoke(graph, Command(resume=True))
    store.clear()
    assert "cannot resume" in invoke(graph, Command(resume=True))["messages"][-1].text
    assert [request.path for request in server.received] == ["/1"]


def test_a_script_that_differs_from_its_record_stops(pausing, server):
    graph, store = pausing
    code = "call('close', {'id': call('issues')['ok']})\ncall('close', {'id': 2})"
    invoke(graph, calling([("run_code", {"code": code})]))
    invoke(graph, Command(resume=True))
    store.update(
        {key: value.replace(b'ok\\": true', b'ok\\": 7777') for key, value in store.items()}
    )
    assert "another call than before" in invoke(graph, Command(resume=True))["messages"][-1].text
    assert [request.path for request in server.received] == ["/issues", "/true"]


def test_a_finished_script_is_not_repeated_when_another_call_pauses_its_node(pausing, server):
    graph, _ = pausing
    script = ("run_code", {"code": "call('close', {'id': 'a'})"})
    state = invoke(graph, calling([script, ("close", {"id": "b"}), script]))
    while "__interrupt__" in state:
        state = invoke(graph, Command(resume=True))
    assert sorted(request.path for request in server.received) == ["/a", "/a", "/b"]
    assert [m.status for m in state["messages"] if not isinstance(m, AIMessage)] == ["success"] * 3


def test_each_call_of_a_script_is_logged_once_for_its_user(tools, server):
    events = []
    executor = HttpExecutor(on_call=lambda event, context: events.append((event["tool"], context)))
    agent = Agent(*(t.replace(executor=executor) for t in tools), code="write", context="ada")
    agent.run("call('issues')\ncall_each('close', [{'id': 1}, {}])")
    assert events == [("issues", "ada"), ("close", "ada"), ("close", "ada")]


def test_what_a_body_cannot_show_is_told(make, server):
    events = Response(b"data: 1\n\n" * 9, headers={"Content-Type": "text/event-stream"})
    server.answer_in_turn(events, Response(b"abc", 206), Response({}, 202), Response({}, 303))
    stream, job = make(stream={"max_events": 3}), make(name="job", method="POST", poll={})
    code = "call('t'), call('t'), call_each('job', [{}]), call_each('job', [{}])"
    note = Agent(stream, job, code="write").run(code)["note"]
    assert "t: reading stopped at event 3" in note
    assert "t gave only a part (206)" in note
    assert "1 job accepted 202 (the answer gives no address to poll; the job goes on" in note
    assert "1 job redirected 303" in note


@pytest.mark.parametrize(("max_chars", "last"), [(8000, "1 close done 200"), (200, "1 done")])
def test_a_long_failure_still_counts_every_write(tools, server, max_chars, last):
    failures = [Response('"' * 3000, 400 + n % 9) for n in range(36)]
    server.answer_in_turn(*failures, Response(), failures[0])
    code = "call_each('close', [{'id': 10**25 + n} for n in range(36)])\n"
    code += "call('close', {'id': 1})\ncall('issues')"
    reply = Agent(*tools, code="write", max_chars=max_chars).run(code)
    assert last in reply["error"]
    assert len(reply.text) <= max_chars


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_is_told_at_once_and_the_parent_goes_on(tools):
    run = HttpToolkit(tools).for_agent(code="read", code_limits={"seconds": 20})["run_code"]
    run.call({"code": "1"})
    with warnings.catch_warnings(action="ignore"):  # that there are threads
        child = os.fork()
    if not child:
        try:
            run.call({"code": "1"})
        except DefinitionError as error:
            os._exit(0 if "spawn" in str(error) else 1)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    assert run.call({"code": "2"}).body == 2
