"""The tool sends what real curl sends. Only the commands written here are given to a shell."""

import shutil
import subprocess

import pytest

from http_tool_adapters import DefinitionError, HttpTool
from tests.support.servers import Response, redirect

COMMANDS = [
    "curl URL",
    "curl -sSL 'URL/a%20b?x=1&y=a+b&z' -o /dev/null",
    "curl -XPUT URL/items/1 -H 'X-A: one' -H \"X-B: it's \\\"two\\\"\" -H 'X-Empty;'",
    "curl --request DELETE \\\n  --url URL/items/1 \\\n  --header 'Accept: application/json'",
    "curl URL -d name=a -d 'city=S%C3%A3o+Paulo' --data-binary 'raw=1 2'",
    'curl URL -H \'content-type: application/json\' -d \'{\n  "a": [1, 2.50],\n  "$id": "é"\n}\'',
    'curl URL -d \'{"unlabelled": true, "password": "p&q"}\'',
    "curl URL --json '{\"a\":' --json ' 1}'",
    "curl URL --data-raw '@not-a-file'",
    "curl URL -H 'Content-Type: text/plain' "
    "--data-raw $'line\\none \\'two\\' \\u00e9 \\xc3\\xa9 \\\\ \\041'",
    "curl URL --data-urlencode 'q=a b&c=é' --data-urlencode '=x/y' --data-urlencode plain",
    "curl -G 'URL/?v=1' -d a=1 --data-urlencode 'q=R&D'",
    "curl URL -F name=owl -F 'note=\"a;b\"' --form-string 'raw=@x;y' -F tag=1 -F tag=2",
    "curl -u 'me:pass:word' URL",
    "curl -u $SHOP_KEY: URL",
    "curl -u $SHOP_LOGIN URL",
    "curl -b 'a=1; b=2' URL -A agent/1 -e http://from.test/",
    "curl -sI URL",
    "curl -sXPOST -m5 URL",
    "curl URL --oauth2-bearer abc",
    'curl "URL/v1?key=$SHOP_KEY" -H "Authorization: Bearer ${SHOP_KEY}" -H \'X-Plain: $SHOP_KEY\'',
    'curl URL -H \'Content-Type: application/json\' -d \'{"k": "\'"$SHOP_KEY"\'", "cost": "$5"}\'',
    "# list them\ncurl URL/a\\?x=1 | cat",
    "curl 'URL/api' \\\n  -H 'accept: */*' \\\n  -H 'sec-ch-ua: \"Chromium\";v=\"1\"' \\\n"
    "  -b '_id=a.1; t=\"x\"' \\\n  --data-raw '' --compressed",
]


def essentials(request):
    # Unlike curl, we state the length of an empty POST, which some servers insist on.
    headers = {"content-length": "0"} | request.headers
    for name in ("accept-encoding", *["user-agent"] * ("agent/" not in headers["user-agent"])):
        headers.pop(name, None)
    if "multipart" not in headers.get("content-type", ""):
        return request.method, request.target, headers, request.body
    return request.method, request.target, headers.keys(), request.parts


@pytest.mark.skipif(
    not (shutil.which("curl") and shutil.which("bash")), reason="needs curl and bash"
)
@pytest.mark.parametrize("command", COMMANDS)
def test_same_request_as_real_curl(server, monkeypatch, command):
    for name, value in {"SHOP_KEY": "k-123", "SHOP_LOGIN": "me:pw", "LC_ALL": "C.UTF-8"}.items():
        monkeypatch.setenv(name, value)
    command = command.replace("URL", server.url)
    subprocess.run(["bash", "-c", command], check=True, capture_output=True, timeout=20)
    HttpTool.from_curl(command.replace("\\\n", "\\\r\n"), name="t").call()
    by_curl, by_tool = map(essentials, server.received)
    assert by_tool == by_curl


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
