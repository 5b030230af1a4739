"""`run_code`: what leaves the sandbox, exact numbers, the clock, and the forms of code."""

import json
import subprocess
import sys
import time

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.prebuilt import ToolNode
from langgraph.types import Command, interrupt
from pydantic_monty import Monty

from http_tool_adapters import HttpExecutor, HttpToolkit
from http_tool_adapters.agent.scripts import sandbox, workers
from tests.support.agents import Agent
from tests.support.hostile import LIMITS
from tests.support.pauses import calling, invoke, node_graph
from tests.support.servers import Response, silence

LONG = "0.123456789012345678"
JSON = {"Content-Type": "application/json"}
DOUBLED = "a = 'x' * 1000\nfor _ in range(18): a = [a, a]\n"


@pytest.fixture
def put(make):
    return make(
        name="put",
        method="PUT",
        parameters={"v": {"type": ["string", "number", "array", "object"]}},
        body={"v": "${v}"},
    )


@pytest.fixture
def agent(make, put):
    return Agent(make(name="get"), put, code="write", code_limits=LIMITS)


@pytest.mark.parametrize(
    ("code", "fault"),
    [
        (DOUBLED + "a", "value would take over 16 MiB"),
        (DOUBLED + "call('put', {'v': a})", "an argument would take over 16 MiB"),
        ("a = []\nfor _ in range(5000): a = [a]\na", "over 200 levels deep"),
        ("call('put', {'v': 7**20000})", "an integer of over 4,300 digits"),
        ("'[' + '[],' * 2_000_000 + '[]]'", "value would take over 16 MiB"),
        ("print('[' + '[],' * 2_000_000 + '[]]')", "printed would take over 16 MiB"),
        ("[7**20000]", "an integer of over 4,300 digits"),
    ],
)
def test_what_is_too_large_is_an_error_that_lists_the_writes(agent, server, code, fault):
    error = agent.run(f"call('put', {{'v': 1}})\n{code}")["error"]
    assert fault in error
    assert "Writes: 1 put done 200 (v=1)" in error
    assert len(server.received) == 1


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("collections.Counter('aab')['a'], math.floor(2.5)", [2, 2]),
        ("from datetime import datetime\ndatetime.fromisoformat('2020-01-02').day", 2),
        ("time = 'noon'\ntime.upper()", "NOON"),
    ],
)
def test_a_module_needs_no_import(agent, code, value):
    assert agent.run_code(code=code)["body"] == value


def test_shared_values_within_the_limit_leave_whole(agent):
    assert agent.run("a = [1]\n[[a, a]] * 2")["body"] == [[[1], [1]]] * 2


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_hostile_scripts_leave_the_host_small():
    command = [sys.executable, "-m", "tests.support.hostile", "0", "14", "7"]
    measured = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert measured["faults"] == []
    assert measured["grown_mib"] < 10 * 16


def test_without_a_cpu_clock_scripts_run_on_the_wall_clock(make, monkeypatch):
    def monty_elsewhere(**options):
        if options["execution_clock"] == "cpu":
            options["request_timeout"] = None  # for the same error as off Linux
        return Monty(**options)

    monkeypatch.setattr(workers, "Monty", monty_elsewhere)
    monkeypatch.setattr(sandbox, "workers", pool := workers.Workers())
    agent = Agent(make(), code="read", code_limits={"cpu_seconds": 0.2})
    try:
        assert agent.run("call('t')")["body"] == {"ok": True}
        assert "computed for over 0.2 seconds" in agent.run("while True: pass")["error"]
    finally:
        pool.close()


@pytest.mark.parametrize(
    "code",
    [
        "call('put', call('get'))",
        "call('put', {'v': [{'n': -call_each('get', [{}])[0]['body']['v']}]})",
        f"call('put', {{'v': {LONG}}})",
        f"call('put', {{'v': {LONG[:5]}_{LONG[5:]}}})",
        "call('put', {'v': str(call('get')['v'])})",
        "import json\ncall('put', {'v': json.dumps(call('get'))})",
        f"import json\ncall('put', json.loads('{{\"v\": -{LONG}}}'))",
    ],
)
def test_a_long_decimal_is_not_passed_on_rounded(agent, server, code):
    server.answer(f'{{"v": {LONG}}}'.encode(), headers=JSON)
    assert f"{LONG} has more digits than can be sent" in agent.run(code)["error"]
    assert "PUT" not in [request.method for request in server.received]


def test_a_script_may_round_a_long_decimal_and_is_told_that_it_reads_one(agent, server):
    server.answer(f'{{"v": {LONG}}}'.encode(), headers=JSON)
    reply = agent.run("call('put', {'v': [round(call('get')['v'] + 1.5, 2), 0.1 + 0.2]})\n1")
    assert json.loads(server.last.body) == {"v": [1.62, 0.1 + 0.2]}
    assert f"get has numbers such as {LONG}, which a script reads rounded" in reply["note"]


def test_a_long_decimal_in_quotes_is_sent_as_it_is(agent, server):
    agent.run(f"call('put', {{'v': ['{LONG}']}})")
    assert json.loads(server.last.body) == {"v": [LONG]}


def test_errors_that_come_with_status_200_are_told(agent, server):
    server.answer({"data": None, "errors": [{"message": "no stock"}]})
    note = agent.run("call('put', {'v': 1})\ncall('get')\n1")["note"]
    assert "1 put reported errors with 200" in note
    assert note.count("no stock") == 2


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("```python\nx = 1\nx + 1\n```", 2),
        ("\n  ```py\r\n  x = 1\r\n  x + 1\r\n  ```\r\n", 2),
        ("````\n'''a\n```'''\n````", "a\n```"),
        ("```python\n1 + 1\n```\nThis adds them.", 2),
        ("```python 1 + 1```", 2),
        ("async def f(): return {'a': 1}.keys()\nawait f()", ["a"]),
        ("~~~\n1 + 1", 2),
        ("d = {'a': 1}\nd.keys()", ["a"]),
        ("d = {'a': 1}; d.items()  # (both\n# done", [["a", 1]]),
        ("map(\nstr,\n[1, 2]\n)\n\n", ["1", "2"]),
        (
            "s = '''(\n['''\n{'z': zip(s, range(1)), 'r': [reversed([1])]}",
            {"z": [["(", 0]], "r": [[1]]},
        ),
        ('d = {\'a\': 1}\nmap(lambda k: f"{d["a"]}{k}", d)', ["1a"]),
        ("list = type = dict = str = len = 1\ncall('get').values()", [True]),
        ("for n in [1]:\n    print(n)", "1"),
        ("x = 1 + \\\n2\nprint(x)\ny = x", "3"),
        ("1, 2", [1, 2]),
        ("d = {'a': 1}\nreturn d.keys()", ["a"]),
        ("print(1)\nreturn", "1"),
        ("\n    x = 1\n    x + 1\n", 2),
        ("import asyncio\nawait asyncio.sleep(0.001)\n1", 1),
        ("import asyncio\nawait asyncio.gather(asyncio.sleep(0), asyncio.sleep(0, 2))", [None, 2]),
    ],
)
def test_the_forms_that_a_script_takes(agent, code, value):
    assert agent.run(code)["body"] == value


def test_a_view_is_sent_as_a_list(agent, server):
    agent.run("call('put', {'v': {'a': 1}.keys()})")
    assert json.loads(server.last.body) == {"v": ["a"]}


def test_a_failure_in_the_last_expression_names_its_own_line(agent):
    error = agent.run("```python\nx = 0\nmap(lambda n: n / x, [1])\n```")["error"]
    assert error.startswith("line 2: map(lambda n: n / x, [1])\nZeroDivisionError")


def test_the_clock_moves(agent, server):
    code = "import time\nend = time.time() + 0.2\nwhile time.time() < end:\n"
    assert "error" not in agent.run(code + "    call('get')\n    time.sleep(0.05)")
    assert 1 <= len(server.received) <= 5
    code = "from datetime import *\nzone = timezone(timedelta(hours=2))\n"
    code += "[datetime.now().timestamp(), datetime.now(zone).timestamp(), date.today().year]"
    naive, aware, year = agent.run(code)["body"]
    assert (naive, aware) == pytest.approx((time.time(), time.time()), abs=60)
    assert year == time.gmtime(naive).tm_year


def test_a_replay_reads_the_recorded_times(put, server):
    kit = HttpToolkit([put.replace(executor=HttpExecutor(approve=interrupt))])
    graph = node_graph(ToolNode(kit.for_agent(code="write").to_langchain()), InMemorySaver())
    code = """
import time
sent = []
for _ in range(3):
    end, looks = time.monotonic() + 0.01, 0
    while time.time() < end:
        looks += 1
    sent.append([end, looks])
    call('put', {'v': sent[-1]})
sent
"""
    state = invoke(graph, calling([("run_code", {"code": code})]))
    while "__interrupt__" in state:
        state = invoke(graph, Command(resume=True))
    sent = [json.loads(request.body)["v"] for request in server.received]
    assert json.loads(state["messages"][-1].text)["body"] == sent
    assert sent[0][0] < sent[1][0] < sent[2][0]


def test_how_each_write_ended_survives_a_pause_whatever_its_error_says(make, put, server):
    def withhold(result, context):
        raise KeyError

    server.answer_in_turn(Response(), silence, Response())
    tools = [make(name="lost", method="PUT", transform=withhold), put.replace(timeout=0.2)]
    kit = HttpToolkit(tools).replace(executor=HttpExecutor(approve=interrupt))
    graph = node_graph(ToolNode(kit.for_agent(code="write").to_langchain()), InMemorySaver())
    code = "call_each('lost', [{}])\ncall_each('put', [{'v': 1}, {'do not repeat': 1}, {'v': 2}])"
    state = invoke(graph, calling([("run_code", {"code": code})]))
    while "__interrupt__" in state:
        state = invoke(graph, Command(resume=True))
    note = json.loads(state["messages"][-1].text)["note"]
    for end in ("lost arrived, but", "put unanswered", "put not sent", "put done 200"):
        assert f"1 {end}" in note


def test_a_time_limit_longer_than_the_system_can_wait(make):
    assert Agent(make(), code="read", code_limits={"seconds": 1e12}).run("1")["body"] == 1
