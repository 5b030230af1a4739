"""`for_agent(seed=)`, for tests that record a run and replay it."""

import pytest
import vcr
from langchain.agents import create_agent

from http_tool_adapters import ApiKey, Bearer, DefinitionError, HttpExecutor, HttpTool, HttpToolkit
from http_tool_adapters.demo.scripted import scripted_langchain_model
from tests.support.agents import Agent, DictStore
from tests.support.servers import Server
from tests.support.ways import run


def test_handles_repeat_whatever_the_order_of_the_calls(make):
    def handles(seed, order):
        agent = Agent(make("/${n}"), seed=seed, code="read")
        made = [(n, agent.call("t", {"n": n})["answer"]) for n in order]
        return {*made, ("script", agent.run("[1]")["answer"])}

    first = handles(0, "aab")
    assert len({handle for _, handle in first}) == 4
    assert first == handles(0, "baa")
    assert not first & (handles(1, "aab") | handles(None, "aab"))


def test_a_seeded_handle_opens_only_for_its_user(make, server):
    tool = make(auth=Bearer("${context:token}"))
    kit, ann, bob = HttpToolkit([tool]).for_agent(seed=1), {"token": "a"}, {"token": "b"}
    server.answer({"of": "ann"})
    handle = kit["t"].call({}, ann).handle
    assert kit["read_answer"].to_llamaindex(bob)(answer=handle).is_error
    assert "unknown" in Agent(tool, seed=1, context=ann).read_answer(answer=handle)["error"]
    server.answer({"of": "bob"})
    assert kit["t"].call({}, bob).handle == handle
    assert [kit.answer(handle, user).body["of"] for user in (ann, bob)] == ["ann", "bob"]


@pytest.mark.parametrize("options", [{"seed": 1, "store": DictStore()}, {"seed": True}])
def test_a_seed_that_cannot_work(make, options):
    with pytest.raises(DefinitionError, match="seed: "):
        Agent(make(), **options)


@pytest.mark.parametrize("is_async", [False, True])
def test_a_recorded_agent_replays_with_the_service_gone(tmp_path, is_async):
    cassette, server = tmp_path / "agent.yaml", Server()
    server.answer([{"n": n} for n in range(3)])
    recorder = vcr.VCR(filter_headers=["authorization"], filter_query_parameters=["key"])

    def converse(token, turns):
        tool = HttpTool(
            name="t",
            url=server.url + "/${n}",
            auth=Bearer(token),
            api_keys=[ApiKey("key", token, "query")],
            executor=HttpExecutor(),
        )
        tools = HttpToolkit([tool]).for_agent(seed=7).to_langchain()
        agent, given = create_agent(scripted_langchain_model(turns), tools), {"messages": ["go"]}
        with recorder.use_cassette(cassette):
            state = run(agent.ainvoke(given)) if is_async else agent.invoke(given)
        return [message for message in state["messages"] if message.type == "tool"]

    try:
        [recorded] = converse("canary-token", [("t", {"n": "a"})])
    finally:
        server.close()
    reading = {"answer": recorded.artifact["answer"], "sort": "-n", "limit": 1}
    replayed, read = converse("dummy-token", [("t", {"n": "a"}), ("read_answer", reading)])
    assert replayed.content == recorded.content
    assert '"body":[{"n":2}]' in read.content
    assert "/a" in cassette.read_text()
    assert "canary" not in cassette.read_text()
