"""For every accepted flag, a tool sends what real curl sends, but for the reference's list."""

import re
import shutil
import socket
import ssl
import subprocess
from pathlib import Path

import pytest

from http_tool_adapters import HttpTool, NetworkError
from http_tool_adapters.sources.curl.flags import SHORT, SWITCHES, WITH_VALUE, parse_flags
from http_tool_adapters.sources.curl.shell import split_command
from tests.support.servers import Response, Server, redirect

needs_curl = pytest.mark.skipif(
    not (shutil.which("curl") and shutil.which("bash")), reason="needs curl and bash"
)
pytestmark = pytest.mark.filterwarnings("ignore:.*(credentials were left out|trust_all)")

COMMANDS = [
    "curl URL",
    "curl -sSL 'URL/a%20b?x=1&y=a+b&z#top' -o /dev/null",
    "curl -XPUT URL/items/1 -H 'X-A: one' -H \"X-B: it's \\\"two\\\"\" -H 'X-Empty;'",
    "curl --request DELETE \\\n  --url URL/items/1 \\\n  --header 'Accept: application/json'",
    "curl URL -d name=a --data-ascii 'city=S%C3%A3o+Paulo' --data-binary 'raw=1 2'",
    'curl URL -H \'content-type: application/json\' -d \'{\n  "a": [1, 2.50],\n  "$id": "é"\n}\'',
    'curl URL -d \'{"unlabelled": true, "password": "p&q"}\'',
    "curl URL --json '{\"a\":' --json ' 1}'",
    "curl URL --json 1 -H 'Accept:' -H 'Content-Type: a/b'",
    "curl -G URL --json a=1",
    "curl URL --data-raw '@not-a-file'",
    "curl URL -H 'Content-Type: text/plain' "
    "--data-raw $'line\\none \\'two\\' \\u00e9 \\xc3\\xa9 \\\\ \\041'",
    "curl URL --data-urlencode 'q=a b&c=é~*' --data-urlencode '=x/y' --data-urlencode plain",
    "curl -G 'URL/?v=1' -d a=1 --data-urlencode 'q=R&D'",
    "curl 'URL/?v=1' --url-query 'q=a b&c' --url-query '+raw=%20x' --url-query =z",
    # Forms
    "curl URL -F name=owl -F 'note=\"a;b\"' --form-string 'raw=@x;y' -F tag=1 -F tag=2",
    "curl URL -F a=1 -F b=2 -F a=3 -F empty= -F 'c= spaced '",
    "curl URL -F 'm={\"a\":1};type=application/json' -F 'm=é; type=text/plain;charset=utf-8'",
    "curl URL -F 'f=\"a;\\\"b\";filename=\"x;y.txt\"' -F 'g=1;type=a/b;filename=g' -F 'h=1;'",
    "curl URL -H 'Content-Type: multipart/form-data' -F 'a=\"open'",
    # Standard input
    'curl URL -d @- <<EOF\na=$SHOP_KEY&\nb="\\$x" it\'s # one\\\ntwo\nEOF',
    "curl URL --data-binary @- <<'END' -H 'A: b' | cat\n$SHOP_KEY `x`\n\n  END\nEND\n# done",
    'curl URL --json @- <<-"EOF"\n\t{"a":\n\t\t1}\n\tEOF',
    "curl URL --data-urlencode q@- <<< 'a b'",
    "curl URL -H @- <<EOF\nA: 1\n\nB: 2\nEOF",
    "curl URL -F 'a=<-;type=text/csv' <<EOF\n1,2\nEOF",
    "curl URL -F 'a=@-;filename=a.txt' <<< text",
    # Headers
    "curl URL -H 'Accept:' -H 'User-Agent:' -H 'X-None:' -H 'Content-Type:' -d a=1",
    "curl URL -H 'Accept:' -H 'Accept: a/b' -A ''",
    "curl URL -A agent/1 -H 'User-Agent: agent/2' -e a -H 'Referer:' -H 'Host: shop.test'",
    "curl -b 'a=1; b=2' URL -A agent/1 -e http://from.test/",
    "curl -b a=1 -H 'Cookie: b=2' URL",
    "curl -b '' URL -e ';auto'",
    "curl URL -r 0-9,-5",
    "curl URL --range 5",
    "curl -u 'me:pass:word' --basic URL",
    "curl -u $SHOP_KEY: URL",
    "curl -u $SHOP_LOGIN URL",
    "curl -u a:b -H 'Authorization:' URL",
    "curl -u a:b -H 'Authorization: Own x' URL",
    "curl URL --oauth2-bearer abc -u a:b",
    "curl -sI URL",
    "curl -sXPOST -m5 URL",
    # Redirects and retries
    "curl URL/hop/1",
    "curl -L URL/hop/12 --max-redirs -1",
    "curl -L URL/hop/3 --max-redirs 2",
    "curl -L URL/hop/1 --max-redirs 0",
    "curl -L 'URL/hop/2?a=1' -e 'http://from.test/;auto' -d a=1",
    "curl -L URL/hop/1 -e http://from.test/ -u a:b",
    "curl URL --retry 1 --retry-delay 1 --retry-max-time 5 --retry-all-errors --retry-connrefused",
    # The shell
    'curl "URL/v1?key=$SHOP_KEY" -H "Authorization: Bearer ${SHOP_KEY}" -H \'X-Plain: $SHOP_KEY\'',
    'curl URL -H \'Content-Type: application/json\' -d \'{"k": "\'"$SHOP_KEY"\'", "cost": "$5"}\'',
    "# list them\ncurl URL/a\\?x=1 | grep -v curl # it's like curl -s\n# curl again",
    "curl 'URL/api' \\\n  -H 'accept: */*' \\\n  -H 'sec-ch-ua: \"Chromium\";v=\"1\"' \\\n"
    "  -b '_id=a.1; t=\"x\"' \\\n  --data-raw '' --compressed",
    # Flags that change no request
    "curl -q -vifgN4 -# -w x -D h -c j --trace t --trace-time --stderr e --etag-save g URL -m 0",
    "curl -OJR --remote-name-all --output-dir d --create-dirs --trace-ascii - URL/f --fail-early",
    "curl URL --fail-with-body --no-progress-meter --http1.1 --connect-timeout 5 --tcp-nodelay",
    "curl URL --no-keepalive --keepalive-time 9 --limit-rate 1G -Y 1 -y 9 --max-filesize 999",
]
TLS_COMMANDS = [
    "curl URL -k --tlsv1.2 --ssl-no-revoke --http2",
    "curl URL --cacert ca.pem -E both.pem",
    "curl URL --cacert ca.pem --cert cert.pem --key key.pem",
]
IPV6_COMMAND = "curl -6 URL"


def essentials(request):
    # Unlike curl, we state the length of an empty POST, which some servers insist on.
    headers = {"content-length": "0"} | request.headers
    headers.pop("accept-encoding", None)
    if re.fullmatch("curl/.*|http-tool-adapters", headers.get("user-agent", "")):
        headers["user-agent"] = "its own"
    body = request.body
    if boundary := headers.get("content-type", "").partition("boundary=")[2]:
        body = body.replace(boundary.encode(), b"")
        headers |= {"content-type": headers["content-type"].replace(boundary, "")}
        del headers["content-length"]
    return request.method, request.target, headers, body, request.client_certificate


def count_down(request):
    left = int(request.path.partition("/hop/")[2] or 0)
    return redirect(f"/hop/{left - 1}") if left else Response()


@pytest.fixture
def compare(monkeypatch, tmp_path):
    for name, value in {"SHOP_KEY": "k-123", "SHOP_LOGIN": "me:pw", "LC_ALL": "C.UTF-8"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("CURL_HOME", str(tmp_path))
    (tmp_path / ".curlrc").touch()
    monkeypatch.chdir(tmp_path)

    def compare(server, command, url=None):
        server.respond = count_down
        command = command.replace("URL", url or server.url)
        curl = subprocess.run(["bash", "-c", command], capture_output=True, timeout=20, check=False)
        by_curl = list(map(essentials, server.received))
        assert by_curl, curl.stderr
        tool = HttpTool.from_curl(command.replace("\n", "\r\n"), name="t")
        saved = tool.to_dict()
        # A literal credential is saved as a variable, so such a tool is called as it was made.
        for each in [tool] if "${env:T_" in str(saved) else [tool, HttpTool.from_dict(saved)]:
            server.received.clear()
            if curl.returncode == 47:
                with pytest.raises(NetworkError, match="redirected more than"):
                    each.call()
            else:
                each.call()
            assert list(map(essentials, server.received)) == by_curl

    return compare


@needs_curl
@pytest.mark.parametrize("command", COMMANDS)
def test_same_request_as_real_curl(compare, server, command):
    compare(server, command)


@needs_curl
@pytest.mark.parametrize("command", TLS_COMMANDS)
def test_same_request_and_certificate_over_tls(compare, serve, authority, command):
    authority.client_files()
    compare(serve(tls=authority.server_context(clients=ssl.CERT_OPTIONAL)), command)


@needs_curl
def test_same_request_to_an_ipv6_address(compare, serve, monkeypatch):
    monkeypatch.setattr(Server, "address_family", socket.AF_INET6)
    try:
        server = serve("::1")
    except OSError:
        pytest.skip("needs IPv6 on loopback")
    compare(server, IPV6_COMMAND, f"'http://[::1]:{server.port}/'")


def test_every_accepted_flag_is_compared_and_documented():
    commands = [*COMMANDS, *TLS_COMMANDS, IPV6_COMMAND]
    compared = {flag for text in commands for flag, _ in parse_flags(split_command(text)).given}
    assert compared == SWITCHES | WITH_VALUE >= set(SHORT.values())
    page = (Path(__file__).parents[2] / "docs/reference/curl.md").read_text("utf-8")
    assert compared <= set(re.findall(r"--([\w.-]+)", page))
