"""What a pasted curl command becomes, and what is refused."""

import pytest

from http_tool_adapters import DefinitionError, HttpTool
from tests.support.servers import Response, redirect


def test_placeholders_become_arguments_and_variables_references(server):
    command = f"""$ curl "{server.url}/${{id}}?$top=5" -H "X-Key: $API_KEY" -d '{{"n": $<n>}}'"""
    tool = HttpTool.from_curl(command, parameters={"n": {"type": "integer"}})
    request = tool.preview({"id": "a/b", "n": 1})
    assert (request.url.raw_path, request.content) == (b"/a%2Fb?$top=5", b'{"n": 1}')
    assert (request.headers["x-key"], request.headers["content-type"]) == (
        "${env:API_KEY}",
        "application/json",
    )


def test_placeholders_in_forms(server):
    HttpTool.from_curl(f"curl {server.url} --data-urlencode 'q=is ${{q}}' -d 'r=${{q}}'").call(
        {"q": "a&b"}
    )
    assert server.last.form == [("q", "is a&b"), ("r", "a&b")]
    tool = HttpTool.from_curl(f"curl {server.url} -F 'file=@${{file}};type=text/csv'")
    tool.call({"file": {"filename": "a", "content": "1,2"}})
    assert (server.last.parts, b"text/csv" in server.last.body) == ([("file", "a", b"1,2")], True)


def test_flags_that_become_options(server):
    server.answer_in_turn(redirect("/on"), redirect("/on"), Response())
    assert [
        HttpTool.from_curl(f"curl {flag} {server.url}").call().status for flag in ("", "-L")
    ] == [302, 200]
    with pytest.warns(UserWarning, match="trust_all"):
        saved = HttpTool.from_curl("curl -km 2.5 --retry 2 a.test/x").to_dict()
    assert saved == {
        "name": "get_a_test_x", "url": "http://a.test/x", "method": "GET",
        "tls": {"trust_all": True},
        "timeout": 2.5, "follow_redirects": False,
        "retries": 2,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("wget a.test", "must start with curl"),
        ("curl -s", "one URL, not 0"),
        ("curl a.test b.test", "one URL, not 2"),
        ("curl a.test -H", "-H needs a value"),
        ("curl a.test --proxy b.test", "--proxy is not supported"),
        ("curl a.test -sT file", "-T is not supported"),
        ("curl a.test --digest -u a:b", "--digest is not supported"),
        ("curl a.test -d @file", "-d/--data names a local file"),
        ("curl a.test --json @-", "--json names a local file"),
        ("curl a.test --data-urlencode name@file", "--data-urlencode names a local file"),
        ("curl a.test -F f=@file", "-F/--form names a local file"),
        ("curl a.test -F 'f=<file'", "-F/--form names a local file"),
        ("curl a.test -b jar.txt", "-b/--cookie names a local file"),
        ("curl a.test -H @file", "-H/--header names a local file"),
        ('curl a.test -H "A: $(id)"', "nothing is executed"),
        ("curl a.test/`id`", "nothing is executed"),
        ("curl a.test?a=1&b=2", "unquoted"),
        ("curl a.test; curl b.test", "one command"),
        ("curl a.test # why\n -X DELETE", "after a comment"),
        ("curl a.test # why \\\n -X DELETE", "after a comment"),
        ("curl a.test # it's one\ncurl b.test # it's two", "second curl command"),
        ("curl a.test | jq .\n\n# next\n$ curl b.test", "second curl command"),
        ("curl a.test || curl b.test", "second curl command"),
        ("curl a.test -d @- <<EOF\na\nEOF\ncurl b.test", "second curl command"),
        ("curl a.test -d @- <<EOF\na", "no closing line EOF"),
        ("curl a.test -d @- <<EOF\n$(id)\nEOF", "nothing is executed"),
        ("curl a.test -d @file <<< a", "names a local file"),
        ("curl a.test -d @- < file", "unquoted"),
        ("curl a.test -F 'a=1;headers=@file'", "only ;type= and ;filename="),
        ("curl a.test -r 0-1 -d a", "cannot go with a body"),
        ("curl a.test --cacert ${path}", "fixed path"),
        ("curl a.test -E me.pem:secret", "has a password"),
        ("curl 'a.test", "not closed"),
        ('curl ^"a.test^" ^\n -H ^"A: b^"', "bash form"),
    ],
)
def test_what_is_refused(command, cause):
    with pytest.raises(DefinitionError, match=cause):
        HttpTool.from_curl(command)


@pytest.mark.parametrize(
    "command",
    [
        "curl a.test > /dev/null -X PUT -d a=1",
        "curl a.test 2>&1 -X PUT >>'my log' -d a=1 | jq .",
        "$ curl \\\n> a.test \\\n> -X PUT -d a=1",
        "curl -4 a.test \\\n> -X PUT -d a=1 \\\n> out.json",
    ],
)
def test_redirections_and_prompts_cost_no_flag(command):
    request = HttpTool.from_curl(command).preview()
    assert (request.method, request.url, request.content) == ("PUT", "http://a.test", b"a=1")


@pytest.mark.parametrize("variable", ["$API_KEY", "${API_KEY}"])
def test_a_variable_in_a_single_quoted_credential(variable):
    tool = HttpTool.from_curl(f"curl a.test -H 'Authorization: Bearer {variable}'")
    assert tool.preview().headers["authorization"] == "Bearer ${env:API_KEY}"


def test_options_replace_a_pasted_key_and_refine_a_file(server):
    tool = HttpTool.from_curl(
        f"curl {server.url} -H 'Authorization: Bearer YOUR_KEY' -F f=@${{f}}",
        auth={"type": "bearer", "token": "real"},
        parameters={"f": {"description": "A report"}},
    )
    tool.call({"f": {"filename": "a", "content": "x"}})
    assert server.last.headers["authorization"] == "Bearer real"
    assert server.last.parts == [("f", "a", b"x")]


def test_arguments_are_escaped_for_a_typed_part_and_an_unlabelled_form(server):
    part = """-F 'm={"q": "${q}"};type=application/json' -F 'f=@${f};filename=a.csv'"""
    HttpTool.from_curl(f"curl {server.url} {part}").call({"q": '"', "f": {"content": "1"}})
    assert server.last.parts == [("m", None, b'{"q": "\\""}'), ("f", "a.csv", b"1")]
    HttpTool.from_curl(f"curl {server.url} -H Content-Type: -d 'q=${{q}}'").call({"q": "a&b"})
    assert (server.last.body, server.last.headers.get("content-type")) == (b"q=a%26b", None)


def test_a_header_given_in_code_wins_over_its_removal():
    tool = HttpTool.from_curl("curl a.test -H Accept: -r 0-9", headers={"Accept": "a/b"})
    headers = tool.preview().headers
    assert (headers["accept"], headers.get("accept-encoding")) == ("a/b", None)


def test_an_automatic_referer_stays_at_the_origin(server, other):
    server.answer_in_turn(redirect("/on"), redirect(other.url))
    HttpTool.from_curl(f"curl -L -e ';auto' {server.url}/a").call()
    assert server.last.headers["referer"] == f"{server.url}/a"
    assert "referer" not in other.last.headers


@pytest.mark.parametrize(
    "command",
    [
        "# Add one\ncurl http://a.test \\\n  -H 'A: b' \\\n  -d 'x\ny'\n",
        "curl http://a.test --data-binary @- <<EOF\nx\nEOF",
    ],
)
def test_lines_may_end_in_a_carriage_return_alone(command):
    clean = HttpTool.from_curl(command).to_dict()
    assert HttpTool.from_curl(command.replace("\n", "\r")).to_dict() == clean
    assert HttpTool.from_curl("curl http://a.test -d 'x\ry'").preview().content == b"x\ry"
