import time
from dataclasses import make_dataclass
from enum import Enum
from types import SimpleNamespace

import pytest
from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command, interrupt
from llama_index.core.workflow import HumanResponseEvent

from http_tool_adapters import ArgumentError, Bearer, BlockedError, DefinitionError, HttpExecutor
from http_tool_adapters.demo.scripted import scripted_langchain_model
from tests.support.servers import Response, redirect
from tests.support.ways import run


def test_the_approver_is_asked_once_with_the_preview(call, make, server):
    asked = []
    server.answer_in_turn(redirect("/on", 307), Response())
    executor = HttpExecutor(approve=lambda question: asked.append(question) or True)
    call(
        make("/?key=secret", body={"n": "${n}", "password": "secret"}, executor=executor), {"n": 1}
    )
    url, body = f"{server.url}/?key=***", '{"n":"1","password":"***"}'
    assert asked == [
        {"tool": "t", "arguments": {"n": "1"}, "method": "POST", "url": url, "body": body}
    ]


@pytest.mark.parametrize(
    ("options", "arguments", "is_asked"),
    [
        ({}, {}, False),
        ({"method": "DELETE"}, {}, True),
        ({"safe": False}, {}, True),
        ({"body": "q", "safe": True}, {}, False),
        ({"body": "q", "safe": True}, {"body": "mutation"}, True),
        ({"body": "q", "safe": True}, {"method": "DELETE"}, True),
        ({"body": "q", "safe": True}, {"url": "http://elsewhere.test"}, True),
        ({}, {"method": "post"}, True),
        ({}, {"body": "x"}, True),
    ],
)
def test_what_needs_approval(ask, make, server, options, arguments, is_asked):
    tool = make(
        overrides=["url", "method", "body"],
        executor=HttpExecutor(approve=lambda _: False),
        **options,
    )
    assert ("not approved" in ask(tool, arguments).get("error", "")) is is_asked
    assert len(server.received) == (not is_asked)


def test_it_comes_before_any_look_up_and_outside_the_timeout(call, make, monkeypatch):
    with pytest.raises(BlockedError):
        call(make(body="${vault://absent/x}", executor=HttpExecutor(approve=lambda _: None)))

    def take_an_hour(_):
        now = time.monotonic
        monkeypatch.setattr(time, "monotonic", lambda: now() + 3600)
        return True

    assert call(make(body="x", executor=HttpExecutor(approve=take_an_hour))).ok


async def test_an_async_approver(make, server):
    async def approve(question):
        return question["body"] == "yes"

    tool = make(body="${v}", executor=HttpExecutor(approve=approve))
    await tool.acall({"v": "yes"})
    with pytest.raises(BlockedError):
        await tool.acall({"v": "no"})
    with pytest.raises(DefinitionError, match="async"):
        tool.call({"v": "yes"})
    assert len(server.received) == 1


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("decision", [True, False])
def test_a_langgraph_interrupt_sends_the_write_exactly_once(make, server, is_async, decision):
    server.respond = lambda request: Response({"big": 2**70, "echo": request.everything})
    tool = make(
        body={"v": "${v}"},
        auth=Bearer("${context:token}"),
        executor=HttpExecutor(approve=interrupt),
    )
    saver, config = InMemorySaver(), {"configurable": {"thread_id": "1"}}
    agent = create_agent(
        scripted_langchain_model([("t", {"v": "x"})]), [tool.to_langchain()], checkpointer=saver
    )

    def invoke(given):
        arguments = {"input": given, "config": config, "context": {"token": "canary-token"}}
        return run(agent.ainvoke(**arguments)) if is_async else agent.invoke(**arguments)

    paused = invoke({"messages": [("user", "go")]})
    assert (paused["__interrupt__"][0].value["body"], server.received) == ('{"v":"x"}', [])
    message = invoke(Command(resume=decision))["messages"][2]
    assert (message.status, len(server.received)) == (("success", 1) if decision else ("error", 0))
    stored = str(list(saver.list(config)))
    assert (str(2**70) in stored, "canary" in stored) == (decision, False)


EDIT = {"type": "edit", "edited_action": {"name": "t", "args": {"n": "7"}}}


def wrappings(answer):
    return [answer, [answer], {"decisions": [answer]}, HumanResponseEvent(response=answer)]


@pytest.fixture
def answered(make):
    def call(answer):
        executor = HttpExecutor(approve=lambda _: answer)
        tool = make(body={"n": "${n}"}, parameters={"n": {"type": "integer"}}, executor=executor)
        return tool.call({"n": 1})

    return call


@pytest.mark.parametrize("answer", [True, {"type": "approve"}, {"type": "accept"}])
def test_answers_that_approve(answered, server, answer):
    assert [answered(wrapped).note for wrapped in wrappings(answer)] == [None] * 4
    assert [request.json for request in server.received] == [{"n": 1}] * 4


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        *((answer, "sent$") for answer in (False, None, 0, "", " ", [], {}, {"approved": False})),
        *((answer, "sent$") for answer in ({"type": "ignore"}, {"type": None}, [True, "no"])),
        *((text, text.strip()) for text in ("no", " N", "No, not today", "FALSE", "Denied.")),
        *((text, text) for text in ("reject", "rejected", "deny", "cancel it", "stop!")),
        ({"type": "reject", "message": "ask Friday"}, ": ask Friday"),
        ({"approved": "no", "message": "too dear"}, ": too dear"),
        ({"type": "edit", "edited_action": {"name": "other", "args": {"n": 1}}}, "tool other"),
        ({"type": "edit"}, "no args"),
    ],
)
def test_answers_that_refuse(answered, server, answer, reason):
    for wrapped in wrappings(answer):
        with pytest.raises(BlockedError, match=reason):
            answered(wrapped)
    assert server.received == []


@pytest.mark.parametrize("answer", ["yes", "now", "nothing against it", 1, {"approved": True}])
def test_any_other_truthy_answer_approves_with_a_warning(answered, answer):
    with pytest.warns(UserWarning, match="counts as approval"):
        assert answered(answer).ok


REFUSALS = [
    *("not approved", "abort", "Aborted", "decline", "nope", "never", "NOT_APPROVED", "0", "👎"),
    *("That's wrong", "bad idea", "undo", "too risky"),
    *("I do not approve", "Don\u2019t send it", "please don't", "absolutely not", "Sorry, no."),
    *("request denied", "disapprove", "veto", "skip", "hold on", "approved: false", "ok, stop"),
    *('{"approved": false}', '{"action": "cancel"}', "yes... actually no", "nein", b"no"),
    *("yes, but not now", "Yes, but do not send it", "allow: denied", "approve=0", "nevermind"),
    *("rejecting this", "declining", "terminate", "unacceptable", "abgelehnt", "不同意"),
    {"type": "approve", "approved": False},
    {"type": "approve", "approved": 0},
    {"type": "approve", "approved": "0"},
    {"type": "approve", "decision": "No, too risky"},
    {"approved": True, "decision": "reject: over budget"},
    {"type": "approve", "action": "decline"},
    {"type": "accept", "content": {"confirm": False}},
    {"approved": True, "status": "not approved"},
    {"approved": True, "rejected": True},
    {"by": "ann", "vote": "no"},
    {"auto_approved": False, "reason": "over the limit"},
    {"error": "the queue is down", "code": 500},
    type("Review", (), {"approved": property(lambda _: False)})(),
    EDIT | {"approved": False},
    *({key: "decline"} for key in ("action", "decision", "status", "result", "userDecision")),
    *({key: False} for key in ("approve", "allow", "ok", "isApproved", "confirmed", "question-7")),
    *({key: True, "by": "ann"} for key in ("rejected", "is_denied", "cancel", "not_approved")),
    {"decision": None, "by": "ann"},
    {"status": "timeout"},
    {"behavior": "deny", "message": "too dear"},
    {"action": "accept", "content": {"confirm": False}},
    {"review": {"verdict": "rejected"}, "by": "ann"},
    {"approved": False, "decisions": [True]},
    SimpleNamespace(action="decline"),
    make_dataclass("Review", ["approved"], slots=True)(False),
    Enum("Decision", ["APPROVE", "REJECT"]).REJECT,
    PermissionError("of course"),
]


@pytest.mark.parametrize(
    "answer", REFUSALS, ids=lambda answer: ascii(answer).partition(" at 0x")[0]
)
def test_a_refusal_in_any_common_wording_or_shape(answered, server, answer):
    for wrapped in wrappings(answer):
        with pytest.raises(BlockedError, match="not approved"):
            answered(wrapped)
    assert server.received == []


@pytest.mark.filterwarnings("ignore:.*counts as approval")
@pytest.mark.parametrize(
    "answer",
    [
        *("ok", "go ahead", "sure, no problem", "why not", "yes, cancel the order", "👍", "1"),
        *("fine, nothing wrong", "yes, undo it"),
        *("go ahead and cancel it", {"approved": True, "timeout": 30}),
        *("Approved, but do not tell Bob", "I have no objections", '{"approved": true}'),
        *("OK, don't ask again", "Looks good to me, no changes needed", "do it, no questions"),
        {"type": "approve", "always_allow": False, "approved": None, "expire": 60},
        {"type": "approve", "action": {"name": "t", "args": {"notify": False}}},
        {"approved": True, "action": "cancel_order", "requires_approval": False, "value": 0},
        {"approved": True, "response": "no objections", "not_before": "2020-01-01"},
        {"decision": "approve", "auto_approved": False},
        {"action": "accept", "content": None},
        {"approved": True, "rejected": False, "comment": "no need to ask", "approver": None},
        {"type": "approve", "message": "do not ask again", "args": None},
        {"decision": "approve", "remember": False},
        {"by": "ann", "notify": False},
        EDIT | {"edited_action": {"args": {"n": 0}}},
        Enum("Decision", ["APPROVE", "REJECT"]).APPROVE,
        object(),
    ],
    ids=lambda answer: type(answer).__name__,
)
def test_an_approval_is_not_taken_for_a_refusal(answered, answer):
    assert all(answered(wrapped).ok for wrapped in wrappings(answer))


def test_an_edit_is_checked_sent_and_noted(answered, server):
    for wrapped in wrappings(EDIT):
        assert answered(wrapped).note.endswith('these were sent: {"n":7}')
    with pytest.raises(ArgumentError, match="n: "):
        answered({"type": "edit", "edited_action": {"args": {"n": "many"}}})
    assert [request.json for request in server.received] == [{"n": 7}] * 4


def test_the_context_goes_only_to_an_approver_that_asks_for_it(call, make):
    seen = []
    approvers = [
        lambda question, context: seen.append((context, "ada" in str(question))),
        lambda question, *, context: seen.append(context),
        lambda question, context, /: seen.append(context),
        lambda question, context="default": seen.append(context),
        lambda context: seen.append(context["tool"]),
    ]
    for approve in approvers:
        with pytest.raises(BlockedError):
            call(make(body="x", executor=HttpExecutor(approve=approve)), {}, "ada")
    assert seen == [("ada", False), "ada", "ada", "default", "t"]


def test_the_approver_gets_the_context_of_the_run(make, server):
    executor = HttpExecutor(approve=lambda _, context: context["role"] == "admin")
    agent = create_agent(
        scripted_langchain_model([("t", {})]), [make(body="x", executor=executor).to_langchain()]
    )
    for role in ("guest", "admin"):
        agent.invoke({"messages": [("user", "go")]}, context={"role": role})
    assert len(server.received) == 1
