"""One tool across threads, event loops, cancellation, forks and pickling."""

import asyncio
import gc
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
import respx
from opentelemetry.instrumentation.httpx import HTTPXClientInstrumentor
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from http_tool_adapters import Bearer, DefinitionError, HttpExecutor, HttpTool, HttpToolkit
from tests.support.servers import Response, eventually, silence
from tests.support.ways import run


def connections(server):
    return len({request.client_port for request in server.received})


def run_script(script, *arguments):
    command = [sys.executable, "-W", "error", "-c", script, *arguments]
    finished = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (finished.returncode, finished.stderr) == (0, "")
    return finished.stdout.split()


def test_several_loops_and_no_warning_at_exit(server):
    script = """
import asyncio, sys
from http_tool_adapters import HttpExecutor, HttpTool
tool = HttpTool(name="t", url=sys.argv[1])
async def both():
    print(tool.call().status, (await tool.acall()).status)
    await tool.replace(executor=HttpExecutor()).acall()
asyncio.run(both())
asyncio.run(both())
loop = asyncio.new_event_loop()
loop.run_until_complete(both())
loop.close()
"""
    assert run_script(script, server.url) == ["200"] * 6


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_opens_its_own_connection(server):
    script = """
import os, sys
from http_tool_adapters import HttpTool
tool = HttpTool(name="t", url=sys.argv[1] + "/${who}")
tool.call({"who": "before"})
if os.fork():
    assert os.wait()[1] == 0
    tool.call({"who": "after"})
else:
    tool.call({"who": "child"})
"""
    run_script(script, server.url)
    ports = {request.path: request.client_port for request in server.received}
    assert ports["/before"] == ports["/after"] != ports["/child"]


def test_a_pickled_tool_runs_in_another_process(make, server):
    tool = make(auth=Bearer("${vault://v/t}"), executor=HttpExecutor(vaults={"v": {"t": "kept"}}))
    tool.call()
    script = "import pickle, sys; print(pickle.loads(bytes.fromhex(sys.argv[1])).call().status)"
    assert run_script(script, pickle.dumps(tool).hex()) == ["200"]
    assert server.last.headers["authorization"] == "Bearer kept"


def test_everything_else_pickles(make):
    def copy(value):
        return pickle.loads(pickle.dumps(value))

    tool = make("/${v}", description="Finds owls")
    kit, view = HttpToolkit([tool]), {"status": 200, "body": {"ok": True}}
    assert kit.search("owl") == [tool]
    assert copy(kit.searchable())["find_operations"].call({"query": "owl"}).body[0]["name"] == "t"
    assert copy(tool.to_langchain()).invoke({"v": 1}) == view
    assert copy(tool.to_llamaindex())(v=1).raw_output["body"] == view["body"]
    assert copy(tool.call({"v": 1})).for_model() == '{"status":200,"body":{"ok":true}}'
    assert copy(DefinitionError("a", "b")).args == ("a", "b")


def test_threads_with_and_without_loops_get_their_own_answers(make, server):
    server.respond = lambda request: Response(request.path)
    tool = make("/${n}")

    def work(n):
        return (tool.call({"n": n}) if n % 4 else run(tool.acall({"n": n}))).body

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(work, range(300))) == [f"/{n}" for n in range(300)]


async def test_connections_are_pooled_and_bounded(make, server):
    tool = make()
    for _ in range(3):
        tool.call(), await tool.acall()
    assert connections(server) == 2
    assert all(result.ok for result in await asyncio.gather(*(tool.acall() for _ in range(300))))
    assert 2 < connections(server) <= 101


async def test_a_cancelled_call_closes_its_socket(make, server):
    server.answer_in_turn(*[silence] * 20, Response("fine"))
    tool = make()
    calls = [asyncio.create_task(tool.acall()) for _ in range(20)]
    assert await asyncio.to_thread(eventually, lambda: len(server.received) == 20)
    for task in calls:
        task.cancel()
    await asyncio.wait(calls)
    assert all(task.cancelled() for task in calls)
    assert eventually(lambda: not server.connections)
    assert (await tool.acall()).body == "fine"


async def test_cancelling_at_any_step_crosses_no_answer(make, server):
    server.respond = lambda request: Response(request.path)
    tool = make("/${n}")
    for steps in range(25):
        task = asyncio.create_task(tool.acall({"n": "cancelled"}))
        for _ in range(steps):
            await asyncio.sleep(0)
        task.cancel()
        await asyncio.wait([task])
        assert (await tool.acall({"n": steps})).body == f"/{steps}"


def test_sockets_close_with_their_loop_their_executor_or_its_last_reference(make, server):
    run(make().acall())
    assert eventually(lambda: not server.connections)
    with HttpExecutor() as executor:
        make(executor=executor).call()
        assert server.connections
    assert eventually(lambda: not server.connections)
    make(executor=HttpExecutor()).call()
    gc.collect()
    assert eventually(lambda: not server.connections)


def test_a_custom_transport(call):
    transport = httpx.MockTransport(lambda request: httpx.Response(201, content=request.content))
    assert call(
        HttpTool(
            name="t", url="https://a.test", body=[1], executor=HttpExecutor(transport=transport)
        )
    ).body == [1]


def test_respx_mocks_the_default_executor(call):
    with respx.mock:
        route = respx.post("https://a.test/users", json={"a": 1}).respond(201, json={"id": 7})
        assert call(HttpTool(name="t", url="https://a.test/users", body={"a": 1})).body == {"id": 7}
        assert route.call_count == 1


def test_opentelemetry_sees_the_request(call, make, server):
    exporter, provider, instrumentor = (
        InMemorySpanExporter(),
        TracerProvider(),
        HTTPXClientInstrumentor(),
    )
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    instrumentor.instrument(tracer_provider=provider)
    try:
        call(make())
    finally:
        instrumentor.uninstrument()
    assert [span.name for span in exporter.get_finished_spans()] == ["GET"]
    assert "traceparent" in server.last.headers


@pytest.mark.parametrize("option", ["transport", "async_transport"])
def test_one_mock_serves_both_kinds_of_call(call, make, server, option):
    executor = HttpExecutor(**{option: httpx.MockTransport(lambda _: httpx.Response(201))})
    assert (call(make(executor=executor)).status, server.received) == (201, [])


def test_a_sync_transport_serves_async_calls_too(call, make, server):
    def app(environ, start_response):
        start_response("201 Created", [])
        return [b""]

    executor = HttpExecutor(transport=httpx.WSGITransport(app))
    assert (call(make(executor=executor)).status, server.received) == (201, [])


def test_a_runnable_can_be_pickled(make):
    assert pickle.loads(pickle.dumps(make().to_runnable())).invoke({}).startswith("HTTP 200")
