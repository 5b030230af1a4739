"""Handles: whose they are, where their answers live, further pages, and files."""

import base64
import hashlib
import json
import re
import threading
import time

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.stores import InMemoryByteStore

from http_tool_adapters import (
    ApiKey,
    ArgumentError,
    Bearer,
    DefinitionError,
    HttpExecutor,
    HttpToolkit,
)
from tests.support.agents import Agent, DictStore, issues_in_pages
from tests.support.servers import Response, reset

PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(256))


def test_no_handle_opens_for_another_user(make, server):
    server.answer({"mine": True})
    by_token = HttpToolkit([make(auth=Bearer("${context:token}"))]).for_agent(code="read")
    by_name = HttpToolkit([make()]).for_agent(user="${context:token}${context:more}")

    @settings(max_examples=40)
    @given(st.lists(st.text("ab1", min_size=2, max_size=4), min_size=2, max_size=2), st.data())
    def check(texts, data):
        cuts = [data.draw(st.integers(1, len(text) - 1)) for text in texts]
        owner, other = ({"token": t[:n], "more": t[n:]} for t, n in zip(texts, cuts, strict=True))
        for kit, is_same in (
            (by_token, owner["token"] == other["token"]),
            (by_name, owner == other),
        ):
            handle = json.loads(kit["t"].call({}, owner).for_model())["answer"]
            read = kit["read_answer"].to_llamaindex(other)
            assert kit.answer(handle, owner).body == {"mine": True}
            assert (read(answer=handle).content == read(answer="unknown").content) is not is_same
            if "run_code" in kit:
                script = kit["run_code"].to_llamaindex(other)(code=f"read_answer({handle!r})")
                assert script.is_error is not is_same

    check()


@pytest.mark.parametrize(
    "options",
    [
        lambda name: {"auth": Bearer(f"token-of-{name}")},
        lambda name: {"auth": httpx.BasicAuth(name, "x")},
        lambda name: {
            "auth": Bearer(f"${{vault://v/{name}}}"),
            "executor": HttpExecutor(vaults={"v": lambda path, _: f"token-of-{path}"}),
        },
        lambda name: {
            "auth": Bearer("${vault://v/t}"),
            "executor": HttpExecutor(vaults={"v": {"t": name}}),
        },
    ],
)
def test_toolkits_made_for_each_user_share_no_handle(make, options):
    ada, bob = (Agent(make(**options(name))) for name in ("ada", "bob"))
    handle = ada.call()["answer"]
    assert "body" in ada.read_answer(answer=handle)
    assert "unknown" in bob.read_answer(answer=handle)["error"]


def test_a_function_of_the_context_needs_a_named_user(make, server):
    executor = HttpExecutor(vaults={"v": lambda _, context: f"token-{context['id']}"})
    tool = make(auth=Bearer("${vault://v/t}"), executor=executor)
    with pytest.raises(DefinitionError, match="user="):
        Agent(tool, context={"id": 1}).call()
    assert server.received == []
    assert Agent(tool, context={"id": 1}, user="${context:id}").call()["status"] == 200


@pytest.mark.parametrize("store", [None, DictStore()])
@pytest.mark.parametrize(("method", "advice"), [("GET", "is safe"), ("POST", "do not repeat")])
def test_an_expired_handle_says_whether_to_call_again(make, monkeypatch, store, method, advice):
    agent = Agent(make(method=method), store=store)
    handle, later = agent.call()["answer"], time.time() + 3601
    monkeypatch.setattr(time, "time", lambda: later)
    assert advice in agent.read_answer(answer=handle)["error"]
    with pytest.raises(ArgumentError, match="expired"):
        agent.kit.answer(handle)


def test_the_least_recently_used_answers_go_first(make, server):
    server.answer(b"\0" * 30_000_000, headers={"Content-Type": "image/png"})
    agent = Agent(make())
    first, second = agent.call()["answer"], agent.call()["answer"]
    for _ in range(7):
        agent.read_answer(answer=first)
        agent.call()
    assert ["error" in agent.read_answer(answer=h) for h in (first, second)] == [False, True]


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        (b'\xef\xbb\xbf{"a": 0.5}', '{"a":0.5}'),
        (b'{"a": 12345678901234567.89}', '{"a":12345678901234567.89}'),
        (b'{"a": "half \\ud83d", "b": NaN}', '{"a":"half \ufffd","b":null}'),
        (b'{"a": 9876543210987, "b": NaN}', '{"a":"***","b":null}'),
    ],
)
def test_a_kept_answer_reads_as_it_first_did(make, server, content, shown):
    server.answer(content, headers={"Content-Type": "application/json"})
    agent = Agent(make(auth=Bearer("9876543210987")), code="read")
    first = agent.call()
    assert f'"body":{shown},' in first.text
    assert agent.read_answer(answer=first["answer"]).text == first.text
    assert agent.run("list(call('t'))")["body"] == list(first["body"])


@pytest.mark.parametrize("before", range(58, 61))
def test_a_credential_in_base64_is_neither_shown_nor_kept(make, server, before):
    content = base64.encodebytes(b"#" * before + b"\nKEY=a-long-secret\n").decode()
    server.answer({"file": {"encoding": "base64", "content": content}})
    tool = make(auth=Bearer("a-long-secret"))
    agent = Agent(tool)
    reply = agent.call(search="KEY")
    assert reply["body"] == "2: KEY=***"
    kept = agent.kit.answer(reply["answer"]).body["file"]["content"]
    assert base64.b64decode(kept).endswith(b"KEY=***\n")
    assert tool.call().body["file"]["content"] == content


def test_a_store_holds_masked_data_for_another_worker(make, server):
    def respond(request):
        page = issues_in_pages(4, 2)(request)
        page.body[0]["echo"] = request.everything
        page.headers["Set-Cookie"] = "sid=canary-cookie"
        return page

    server.respond, store = respond, InMemoryByteStore()
    options = {"store": store, "context": {"key": "canary-key"}}
    tool = make(auth=ApiKey("key", "${context:key}", "query"))
    handle = Agent(tool, **options).call()["answer"]
    assert Agent(tool, **options).read_answer(answer=handle, pages=2, limit=1)["total"] == 4
    assert server.last.query == [("page", "2"), ("key", "canary-key")]
    assert "canary" not in str(store.store)
    assert all(json.loads(value.partition(b"\n")[0]) for value in store.store.values())


async def test_a_store_runs_off_the_loop_and_its_failure_costs_only_the_handle(make):
    class Broken(DictStore):
        def mset(self, pairs):
            self["thread"] = threading.current_thread()
            raise OSError

    store = Broken()
    result = await HttpToolkit([make()]).for_agent(store=store)["t"].acall()
    assert json.loads(result.for_model()) == {
        "status": 200,
        "body": {"ok": True},
        "note": "The answer could not be kept.",
    }
    assert store["thread"] is not threading.current_thread()


def paged_by(kind):
    def respond(request):
        at = int(dict(request.query).get("at", 0))
        start = (at - 1) * 2 if kind == "page" else at
        return Response(
            {"data": list(range(7))[start : start + 2], "next": start + 2 if start < 5 else None}
        )

    return respond, {"items": "data"} | (
        {"cursor": "next", "param": "at"} if kind == "cursor" else {kind: "at"}
    )


@pytest.mark.parametrize("shaping", [{}, {"response_path": "data"}])
@pytest.mark.parametrize("kind", ["page", "offset", "cursor"])
def test_reading_on_fetches_each_page_once(make, server, kind, shaping):
    server.respond, paginate = paged_by(kind)
    agent = Agent(make("/?at=${at}", paginate=paginate | {"max_pages": 1}, **shaping))
    replies = [agent.call()]
    for pages in (1, 2, 2, 4, 50, 50):
        replies.append(agent.read_answer(answer=replies[-1]["answer"], pages=pages, limit=9))
    assert [reply["total"] for reply in replies[1:]] == [2, 4, 4, 7, 7, 7]
    assert all("More pages" in reply["note"] for reply in replies[:4])
    assert "More" not in replies[-1].get("note", "")
    assert len({request.target for request in server.received}) == len(server.received)
    assert agent.read_answer(answer=replies[0]["answer"], limit=9)["total"] == 2


@pytest.mark.parametrize("failure", [reset, Response("down", 500), Response(b"<p>Sign in")])
def test_a_page_that_fails_is_not_taken_for_the_end(make, server, failure):
    pages = issues_in_pages(4, 2)
    server.respond = lambda request: failure if request.query else pages(request)
    agent = Agent(make())
    for reply in (agent.call(pages=2), agent.read_answer(answer=agent.call()["answer"], pages=2)):
        assert "age 2 failed" in reply["note"]
        assert "More pages exist" in reply["note"]


@pytest.mark.parametrize(
    ("beside", "is_partial"),
    [
        ({"has_more": True}, True),
        ({"meta": {"nextCursor": "c"}}, True),
        ({"total_count": 9}, True),
        ({"pageInfo": {"hasNextPage": True}}, True),
        ({"total": {"value": 900}}, True),
        ({"_links": {"next": {"href": "/2"}}}, True),
        ({"link": [{"relation": "self"}, {"relation": "next"}]}, True),
        ({"paging": {"next": {"after": "7"}}}, True),
        ({"LastEvaluatedKey": {"id": {"N": "2"}}}, True),
        ({"isLast": False}, True),
        ({"truncated": True}, True),
        ({"numFound": "9"}, True),
        ({"page": 1, "total_pages": 3}, True),
        ({"has_more": False, "next_cursor": "c", "total": 9}, False),
        ({"page": 3, "total_pages": 3, "total_count": 9}, False),
        ({"last": True, "totalElements": 9}, False),
        ({"next_offset": -1}, False),
        ({"isbn": "1", "pages": 320, "cursor": "block"}, False),
        ({"id": 1, "_links": {"next": {"href": "/2"}}}, False),
        ({"total": {"value": 4200, "currency": "EUR"}}, False),
        ({"has_more": False, "next": None, "total": 2}, False),
        ({"has_more": False, "cursor": "c"}, False),
        ({"IsTruncated": "false", "offset": 0, "total_pages": 1}, False),
        ({"_shards": {"total": 5}}, False),
        ({"id": 7, "total": 4200, "currency": "usd"}, False),
    ],
)
def test_a_part_does_not_pass_for_the_whole_where_we_cannot_page(make, server, beside, is_partial):
    page = {"items": [{"id": n, "text": "word " * 20} for n in (1, 2)]} | beside
    for body, tool in (
        (page, make()),
        (page, make(response_path="items")),
        ({"data": {"shop": {"orders": page}}}, make()),
    ):
        server.answer(body)
        agent = Agent(tool)
        first = agent.call(pages=5, limit=1)
        for reply in (first, agent.read_answer(answer=first["answer"], limit=1)):
            assert ("More pages exist" in reply["note"]) is is_partial


@pytest.mark.parametrize(
    ("beside", "status", "headers", "said"),
    [
        ({"page": 3, "last_page": 3, "total": 50}, 200, {}, "The last page only"),
        ({}, 200, {"Link": "<?page=2>; rel=prev"}, "The last page only"),
        ({}, 200, {"X-Next-Page": "2"}, "More pages exist"),
        ({}, 206, {"Content-Range": "0-1/500"}, "only a part"),
    ],
)
def test_no_match_in_a_part_is_not_none_at_all(make, server, beside, status, headers, said):
    server.answer({"data": [{"id": 1}, {"id": 2}]} | beside, status=status, headers=headers)
    assert said in Agent(make()).call(search="nowhere")["note"]


def test_joining_leaves_alone_a_row_that_holds_the_cursor(make, server):
    def respond(request):
        after = int(dict(request.query).get("after", 0))
        return Response(
            {"data": [{"id": n + 1} for n in range(5)][after:][:2], "has_more": after < 3}
        )

    server.respond = respond
    paginate = {"items": "data", "cursor": "data[-1].id", "param": "after"}
    tool = make("/?after=${after}", parameters={"after": {"default": "0"}}, paginate=paginate)
    reply, rows = Agent(tool).call(pages=9), [{"id": n} for n in range(1, 6)]
    assert tool.call().body["data"] == reply["body"]["data"] == rows
    assert (reply["body"]["has_more"], reply.get("note")) == (False, None)


def test_a_faulty_reading_does_not_hide_a_failure_sent_with_200(make, server):
    server.answer({"data": {"repository": None}, "errors": [{"message": "No such repository"}]})
    assert "No such repository" in Agent(make()).call(select="data.repository.issues").text


def test_rows_may_be_called_links(make, server):
    def respond(request):
        link = {} if request.query else {"Link": "<?page=2>; rel=next"}
        return Response({"links": [{"id": len(request.query)}], "tags": []}, headers=link)

    server.respond = respond
    assert Agent(make()).call(pages=9, limit=1)["total"] == 2


def test_a_page_whose_next_is_out_of_reach_is_no_whole_file(make, files, server):
    server.answer({"items": [1], "next": "http://127.0.0.1:1/2"})
    agent = Agent(*files, make(paginate={"items": "items", "next": "next", "max_pages": 1}))
    assert "cut short" in agent.call("raw", {"f": {"answer": agent.call()["answer"]}})["error"]


def test_an_image_is_whole_though_another_follows_it(files, server):
    server.answer(PNG, headers={"Content-Type": "image/png", "Link": "</2>; rel=next"})
    agent = Agent(*files)
    agent.call("raw", {"f": {"answer": agent.call("get")["answer"]}})
    assert server.last.body == PNG


@pytest.mark.parametrize(
    ("method", "body", "link"),
    [
        ("POST", [1, 2], "/2"),
        ("GET", [1, 2], "http://127.0.0.1:1/2"),
        ("GET", {"records": list(range(10)), "offset": "itr7"}, None),
        ("GET", {"has_more": True, "users": [1], "groups": [2]}, None),
        ("GET", {"total": 9, "users": {name: {"age": 1} for name in "abc"}}, None),
    ],
)
def test_a_next_page_that_cannot_be_fetched_is_not_offered(make, server, method, body, link):
    server.answer(body, headers={"Link": f"<{link}>; rel=next"} if link else {})
    assert "use the operation's paging arguments" in Agent(make(method=method)).call()["note"]


def test_joined_pages_say_what_was_not_joined_and_forget_the_first_ones_next(make, server):
    def respond(request):
        page = int(dict(request.query).get("page", 1))
        link = {"Link": f"<?page={page + 1}>; rel=next"} if page < 3 else {}
        return Response({"data": [page], "included": [page], "has_more": page < 3}, headers=link)

    server.respond = respond
    agent = Agent(make())
    for reply in (agent.call(pages=9), agent.read_answer(answer=agent.call()["answer"], pages=9)):
        assert reply["body"]["data"] == [1, 2, 3]
        assert reply["note"] == "Only the main list is joined; what is beside it is of one page."


def test_a_faulty_reading_leaves_the_handle_however_short_the_budget(make, server):
    server.answer([{"id": 1}])
    agent = Agent(make(), max_chars=200)
    handle = re.search(r'answer="(\w+)"', agent.call(sort='"' * 80)["error"])[1]
    assert agent.read_answer(answer=handle)["body"] == [{"id": 1}]


@pytest.fixture
def files(make, server):
    """Tools that take a file in each way, and one that gets whatever `server` answers."""
    binary, said = {"format": "binary"}, {"description": "Must be Base64 encoded"}
    nested = {
        "type": "array",
        "items": {"properties": {"data": {"type": "string", "format": "byte"}}},
    }

    def taking(name, content_type, body, schema):
        headers = {"Content-Type": content_type}
        return make(name=name, headers=headers, body=body, parameters={"f": schema})

    server.answer(PNG, headers={"Content-Type": "image/png"})
    return [
        make("/media/logo", name="get", auth=Bearer("a-long-secret")),
        taking("part", "multipart/form-data", {"f": "${f}"}, binary),
        taking("raw", "application/octet-stream", "${f}", binary),
        taking("encoded", "application/json", {"f": "${f}"}, said),
        taking("nested", "application/json", {"f": "${f}"}, nested),
        taking("text", "text/markdown", "${f}", {}),
    ]


SENT = {
    "part": lambda request: request.parts[0][2],
    "raw": lambda request: request.body,
    "encoded": lambda request: base64.b64decode(request.json["f"]),
    "nested": lambda request: base64.b64decode(request.json["f"][0]["data"]),
}


def placed(name, file):
    return {"f": [{"data": file}] if name == "nested" else file}


@pytest.mark.parametrize("name", SENT)
def test_a_file_is_copied_in_two_calls(ask, files, server, name):
    listed, searched = (HttpToolkit(files).for_agent(searchable=s) for s in (False, True))
    handle = ask(listed["get"])["answer"]
    assert "answer" in json.dumps(listed[name].schema)
    for file, expected in (({"answer": handle}, PNG), ({"content": "é\n"}, "é\n".encode())):
        ask(searched["call_operation"], {"name": name, "arguments": json.dumps(placed(name, file))})
        ask(listed[name], placed(name, json.dumps(file)))
        assert [SENT[name](request) for request in server.received[-2:]] == [expected] * 2


@pytest.mark.parametrize("name", SENT)
def test_programs_and_scripts_pass_bytes(files, server, name):
    HttpToolkit(files)[name].call(placed(name, PNG))
    Agent(*files, code="write").run(f"call({name!r}, {placed(name, b'data')!r})")
    assert [SENT[name](request) for request in server.received] == [PNG, b"data"]


def test_base64_that_is_already_encoded_is_sent_as_it_is(files, server):
    HttpToolkit(files)["encoded"].call({"f": b"aGk="})
    Agent(*files).call("encoded", {"f": "aGk="})
    assert [request.json for request in server.received] == [{"f": "aGk="}] * 2


def test_a_files_name_and_a_selected_file(files, server):
    agent = Agent(*files)
    agent.call("part", {"f": {"answer": agent.call("get")["answer"]}})
    assert server.last.parts[0][1] == "logo.png"
    server.answer({"content": base64.b64encode(b"# Hi").decode(), "encoding": "base64"})
    file = {"answer": agent.call("get")["answer"], "select": "content", "filename": "a.md"}
    agent.call("part", {"f": file})
    assert server.last.parts == [("f", "a.md", b"# Hi")]
    agent.call("text", {"f": file})
    assert server.last.body == b"# Hi"


@pytest.mark.parametrize(
    ("response", "reason"),
    [
        (Response(b"key a-long-secret"), "masked"),
        (Response(PNG, 206), "only a part"),
        (Response([1], headers={"Link": "</2>; rel=next"}), "only a part"),
        (Response(b"a,b", headers={"Link": "</2>; rel=next"}), "only a part"),
        (Response(b"gone", 404), "an error"),
    ],
)
def test_what_is_not_the_file_as_received_is_not_sent(files, server, response, reason):
    server.answer_in_turn(response)
    agent = Agent(*files)
    got = agent.call("get")
    assert "pass it on" not in got.text
    assert reason in agent.call("raw", {"f": {"answer": got["answer"]}})["error"]
    assert len(server.received) == 1


@pytest.mark.parametrize("name", SENT)
def test_an_approver_sees_facts_and_an_edit_keeps_the_file(files, server, name):
    def approve(question):
        asked.append(question)
        return {"type": "edit", "edited_action": {"args": question["arguments"]}}

    asked = []
    agent = Agent(*(tool.replace(executor=HttpExecutor(approve=approve)) for tool in files))
    agent.call(name, placed(name, {"answer": agent.call("get")["answer"], "filename": "a.png"}))
    digest = hashlib.sha256(PNG).hexdigest()
    facts = {"filename": "a.png", "type": "image/png", "size": len(PNG), "sha256": digest}
    assert asked[0]["arguments"] == placed(name, facts)
    assert digest in asked[0]["body"]
    assert SENT[name](server.last) == PNG


def test_shaped_rows_that_are_alike_are_no_repeated_page(make, server):
    server.respond = issues_in_pages(6, 3)
    agent = Agent(make(response_path="[*].state"))
    reply = agent.read_answer(answer=agent.call()["answer"], pages=2)
    assert (len(reply["body"]), "note" in reply) == (6, False)


def test_an_answer_without_rows_says_how_to_get_its_pages(make, server):
    server.respond = issues_in_pages(6, 3)
    agent = Agent(make(transform=lambda result, _: {"count": len(result.body)}))
    reply = agent.read_answer(answer=agent.call()["answer"], pages=2)
    assert "call t with pages=2" in reply["error"]
    assert agent.call(pages=2)["body"] == {"count": 6}


@pytest.mark.parametrize(
    ("description", "is_file"),
    [
        ("The new content, in Base64. Its SHA-1 is returned.", True),
        ("The Base64 MD5 digest of the part.", False),
        ("Plain text, not base64.", False),
        ("Such as data:image/png;base64,AAAA", False),
    ],
)
def test_a_mention_of_base64_does_not_make_a_file(make, description, is_file):
    tool = make(body={"f": "${f}"}, parameters={"f": {"description": description}})
    assert ("f:file" in Agent(tool).find_operations(query="t")["body"][0]) is is_file


def test_reading_arguments_do_not_hide_a_binary_answer(files):
    reply = Agent(*files).call("get", limit=1)
    assert reply["body"] == f"[binary: image/png, {len(PNG)} bytes]"
    assert "no rows or lines" in reply["note"]


def test_half_a_character_in_json_text_is_an_error_for_the_model(files):
    agent = Agent(*files)
    assert "not valid JSON" in agent.call("get", '{"a":"\ud800"}')["error"]
    assert "error" in agent.call("part", {"f": '{"content":"\ud800"}'})
