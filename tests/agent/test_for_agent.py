"""The tools that `for_agent` gives, and how a model finds and calls operations with them."""

import json
import pickle
import sys

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from http_tool_adapters import DefinitionError, HttpToolkit
from http_tool_adapters.demo.description import describe
from http_tool_adapters.demo.scripted import scripted_langchain_model
from tests.support.agents import Agent, issues_in_pages
from tests.support.pauses import invoke
from tests.support.servers import Response
from tests.support.specs import INTEGER, TEXT, array, body, members, parameter, spec
from tests.support.ways import tool_call

SEARCH_TOOLS = ["find_operations", "describe_operation", "call_operation", "read_answer"]


def names(kit):
    return [tool.name for tool in kit]


@pytest.fixture
def tracker(server):
    row = members(id=INTEGER, title=TEXT)
    listed = {"200": {"content": {"application/json": {"schema": array(row)}}}}
    state = parameter("state", schema={"enum": ["open", "closed"]})
    new = members(["title"], title=TEXT, labels=array(INTEGER), owner=members(["id"], id=INTEGER))
    operations = {
        "get": {
            "operationId": "listIssues",
            "summary": "List issues",
            "parameters": [state, parameter("limit", schema=INTEGER)],
            "responses": listed,
        },
        "post": {"operationId": "createIssue", "summary": "Create an issue"} | body(new),
    }
    return HttpToolkit.from_openapi(spec({"/issues": operations}), server.url)


def test_few_tools_are_handed_on_and_many_are_searched(make):
    tools = [make(name=f"t{n}") for n in range(21)]
    assert names(HttpToolkit(tools[:20]).for_agent()) == [*names(tools[:20]), "read_answer"]
    assert names(HttpToolkit(tools).for_agent()) == SEARCH_TOOLS
    assert names(HttpToolkit([make(description="x" * 16_001)]).for_agent()) == SEARCH_TOOLS
    assert names(HttpToolkit([make(name="read_answer")]).for_agent()) == SEARCH_TOOLS
    assert len(HttpToolkit(tools).for_agent(searchable=False, code="read")) == 23


@pytest.mark.parametrize("strict", [False, True])
def test_the_definitions_are_short_and_say_what_the_api_is(server, strict):
    described = describe() | {"info": {"title": "Sample bookshop " + "x" * 300}}
    kit = HttpToolkit.from_openapi(described, server.url, strict=strict).for_agent(code="write")
    definitions = [convert_to_openai_tool(tool)["function"] for tool in kit.to_langchain()]
    assert len(json.dumps(definitions, separators=(",", ":"))) <= 4000
    assert "203 operations of Sample bookshop" in definitions[0]["description"]
    assert len(kit["read_answer"].schema["required"]) == (9 if strict else 1)


@pytest.mark.parametrize("unused", [{"string": "", "array": []}, {}])
def test_strict_options_are_left_out_as_empty_values_or_null(make, server, unused):
    server.answer([{"n": 1}])
    kit = HttpToolkit([make(strict=True)]).for_agent(searchable=True)
    tool = kit["call_operation"]
    members = tool.schema["properties"]
    assert [name for name in members if "anyOf" in members[name]] == ["pages", "start", "limit"]
    given = {name: unused.get(member.get("type")) for name, member in members.items()}
    assert tool.call(given | {"name": "t"}).body == [{"n": 1}]


def test_a_search_gives_enough_to_call_at_once(tracker, server):
    agent = Agent(*tracker)
    assert agent.find_operations(query="list issues")["body"] == [
        "listIssues(state?:'open'|'closed', limit?:int) -> []{id,title} # GET: List issues",
    ]
    assert agent.find_operations(query="create an issue")["body"] == [
        "createIssue(title:str, labels?:[int], owner?:{id:int}) # POST: Create an issue",
    ]
    assert "other words" in agent.find_operations(query="zebra")["note"]
    assert (
        "labels" in agent.describe_operation(name="createIssue")["body"]["parameters"]["properties"]
    )
    wrong = agent.call("createIssue", {"titel": "x"})["error"]
    assert "title: is required" in wrong
    assert "createIssue(title:str" in wrong
    assert "did you mean createIssue" in agent.call("create_issue")["error"]
    assert "not valid JSON" in agent.call("createIssue", "{'title': 1}")["error"]
    assert server.received == []


def test_each_action_of_a_query_gets_its_share(server):
    agent = Agent(*HttpToolkit.from_openapi(describe(), server.url))
    found = agent.find_operations(query="list loans, delete a shelf, weather in a city")["body"]
    best = [line.partition("(")[0] for line in found[:3]]
    assert (best[0], best[1].endswith("_delete"), best[2]) == ("loans_list", True, "get_weather")


@pytest.mark.parametrize("max_chars", [200, 700, 8000])
def test_no_text_is_longer_than_max_chars(make, server, max_chars):
    query = {f"argument_{n}": f"${{argument_{n}}}" for n in range(300)}
    tools = [make(name=f"wide_{n}", query=query, description='Wide " ' * 90) for n in range(9)]
    agent = Agent(*tools, max_chars=max_chars)
    found = agent.find_operations(query="wide")
    assert found["body"][0].startswith("wide_")
    assert len(found.text) <= min(max_chars, 3000)
    assert len(agent.describe_operation(name="wide_0").text) <= max_chars
    assert len(agent.call("wide_0").text) <= max_chars


@pytest.mark.parametrize("arguments", [{"state": "open"}, '{"state": "open"}'])
def test_every_way_to_call_and_read(ask, tracker, server, arguments):
    server.respond = issues_in_pages(30, 10)
    kit = tracker.for_agent(searchable=True)
    unused = {"select": "", "search": None, "start": 0, "fields": []}
    given = {"name": "listIssues", "arguments": arguments, "pages": 2, "sort": "-comments"}
    top = ask(kit["call_operation"], given | unused | {"limit": 1})
    assert (top["body"][0]["number"], top["total"]) == (19, 20)
    assert top["headers"] == {"X-Total-Count": "30"}
    assert "the operation's own limit goes in arguments" in top["note"]
    assert "More pages exist" in top["note"]
    again = {"answer": top["answer"], "start": -1, "fields": ["number"]}
    assert ask(kit["read_answer"], again)["body"] == [{"number": 20}]
    assert [dict(request.query)["state"] for request in server.received] == ["open"] * 2


def test_tools_that_are_handed_on_keep_their_answers(ask, tracker, server):
    server.answer({"id": 7}, 201, {"Location": "/issues/7", "Server": "x"})
    kit = tracker.for_agent()
    made = ask(kit["createIssue"], {"title": "x", "labels": None, "owner": {"id": 1}})
    handle = made.pop("answer")
    assert made == {"status": 201, "headers": {"Location": "/issues/7"}, "body": {"id": 7}}
    assert server.last.json == {"title": "x", "owner": {"id": 1}}
    assert ask(kit["read_answer"], {"answer": handle, "select": "id"})["body"] == 7


def test_a_faulty_reading_costs_neither_the_answer_nor_a_second_write(tracker, server):
    server.answer([{"id": 1, "title": "x"}])
    agent = Agent(*tracker)
    error = agent.call("listIssues", fields=["titel"])["error"]
    assert "title" in error
    assert agent.read_answer(answer=error.split('"')[-2], fields="id")["body"] == [{"id": 1}]
    made = agent.call("createIssue", {"title": "x"}, fields=["titel"])
    assert (made["status"], "titel" in made["note"]) == (200, True)
    assert "select" in agent.call("createIssue", {"title": "x"}, select="a[")["error"]
    assert "nothing was sent" in agent.call("createIssue", {"title": "x"}, pages=2)["error"]
    assert len(server.received) == 2


def test_a_long_failure_is_shown_first_and_can_then_be_read(make, server):
    server.answer({"errors": [{"n": n, "text": "bad " * 50} for n in range(400)]}, 422)
    agent = Agent(make())
    failed = agent.call(select="items")
    assert (failed["status"], list(failed["body"])) == (422, ["errors"])
    last = agent.read_answer(answer=failed["answer"], start=-1, fields=["n"])
    assert (last["status"], last["body"]) == (422, {"errors": [{"n": 399}]})


def test_the_model_reads_exact_digits(make, server):
    server.answer(b'[{"id": 1, "amount": 12345678901234567.89}]')
    agent = Agent(make())
    assert "12345678901234567.89" in agent.read_answer(answer=agent.call()["answer"], limit=1).text


def test_checkpoints_hold_handles_and_not_bodies(make, server):
    server.respond = issues_in_pages(300, 300)
    kit, saver = HttpToolkit([make()]).for_agent(), InMemorySaver()
    model = scripted_langchain_model([("t", {})] * 3)
    graph = create_agent(model, kit.to_langchain(), checkpointer=saver)
    artifact = invoke(graph, {"messages": [("user", "go")]})["messages"][2].artifact
    assert set(artifact) == {"status", "headers", "answer"}
    assert len(kit.answer(artifact["answer"]).body) == 300
    assert len(pickle.dumps(dict(saver.blobs))) < 200_000


@pytest.mark.parametrize("media_type", ["image/png", "application/pdf"])
def test_media_reaches_the_model_only_when_asked_for(make, server, media_type):
    server.answer(b"\x89PNG\0", headers={"Content-Type": media_type})
    plain, seeing = (HttpToolkit([make()]).for_agent(media=media)["t"] for media in (False, True))
    assert "5 bytes" in plain.to_langchain().invoke(tool_call(plain, {})).content
    text, block = seeing.to_langchain().invoke(tool_call(seeing, {})).content_blocks
    assert "answer" in json.loads(text["text"])
    assert (block["base64"], block["mime_type"]) == ("iVBORwA=", media_type)
    _, block = seeing.to_llamaindex()().blocks
    resolved = block.resolve_image() if media_type == "image/png" else block.resolve_document()
    assert resolved.read() == b"\x89PNG\0"
    server.answer(b"\0" * 5_000_001, headers={"Content-Type": media_type})
    assert len(seeing.to_llamaindex()().blocks) == 1


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("kind", ["plain", "listed", "searched", "searchable"])
def test_langchains_middleware_gates_writes_and_no_reads(tracker, server, kind, is_async):
    kit = {
        "plain": tracker,
        "listed": tracker.for_agent(),
        "searched": tracker.for_agent(searchable=True, code="read"),
        "searchable": tracker.searchable(),
    }[kind]
    script = [("listIssues", {}), ("createIssue", {"title": "a"}), ("createIssue", {"title": "b"})]
    if "call_operation" in kit:
        script = [("call_operation", {"name": name, "arguments": given}) for name, given in script]
    middleware = HumanInTheLoopMiddleware(kit.interrupt_on())
    model, saver = scripted_langchain_model(script), InMemorySaver()
    graph = create_agent(model, kit.to_langchain(), middleware=[middleware], checkpointer=saver)
    state = invoke(graph, {"messages": [("user", "go")]}, is_async)
    for decision in ("reject", "approve"):
        assert ([r.method for r in server.received], "__interrupt__" in state) == (["GET"], True)
        state = invoke(graph, Command(resume={"decisions": [{"type": decision}]}), is_async)
    assert [request.json for request in server.received[1:]] == [{"title": "b"}]
    assert "run_code" not in kit.interrupt_on()
    assert "run_code" in tracker.for_agent(code="write").interrupt_on()


@pytest.mark.parametrize(
    "options",
    [
        {"code": True},
        {"code_limits": {"calls": 5}},
        {"code_limits": {"call": 5}, "code": "read"},
        {"code_limits": {"seconds": 0}, "code": "read"},
        {"max_chars": 10},
        {"media": "yes"},
        {"searchable": "no"},
        {"store": {}},
        {"user": "${user_id}"},
        {"user": 7},
    ],
)
def test_a_wrong_option_is_named(tracker, options):
    with pytest.raises(DefinitionError, match=f"^{next(iter(options))}"):
        tracker.for_agent(**options)


def test_without_the_extra_it_says_what_to_install(tracker, monkeypatch):
    monkeypatch.setitem(sys.modules, "pydantic_monty", None)
    with pytest.raises(ImportError, match=r"http-tool-adapters\[code]"):
        tracker.for_agent(code="read")


def test_it_can_be_pickled(tracker, server):
    server.respond = lambda _: Response([1])
    kit = pickle.loads(pickle.dumps(tracker.for_agent(searchable=True)))
    assert kit.answer(kit["call_operation"].call({"name": "listIssues"}).handle).body == [1]
