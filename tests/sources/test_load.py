"""`load`, and what each loader says of a file that is not for it."""

import gzip
import json
import warnings

import pytest

from http_tool_adapters import Bearer, DefinitionError, HttpToolkit
from http_tool_adapters.cli import main
from tests.support.servers import Response
from tests.support.sources import SDL, answer_graphql, collection, recording, small_spec

LOADERS = {
    "openapi": "from_openapi",
    "postman": "from_postman",
    "har": "from_har",
    "graphql": "from_graphql",
    "tools": "from_file",
}
NAMES = {"openapi": "list_books", "postman": "orders", "har": "get_api_carts", "graphql": "hello"}


@pytest.fixture
def files(server, tmp_path):
    """A file of each kind, under a name that tells nothing."""
    documents = {
        "openapi": small_spec(server.url),
        "postman": collection(server.url),
        "har": recording(server.url),
        "tools": {"tools": [{"name": "ping", "url": server.url}]},
    }
    texts = {kind: json.dumps(data, indent=1) for kind, data in documents.items()}
    paths = {}
    for number, (kind, text) in enumerate((texts | {"graphql": SDL}).items()):
        paths[kind] = tmp_path / f"file{number}"
        paths[kind].write_text(text, encoding="utf-8-sig", newline="\r\n")
    return paths


@pytest.mark.parametrize("kind", NAMES)
def test_content_tells_the_kind(files, server, kind):
    server.answer(files[kind].read_bytes())
    for source in (files[kind], str(files[kind]), server.url + "/file"):
        kit = HttpToolkit.load(source, base_url=server.url, timeout=7)
        assert kit[NAMES[kind]].to_dict()["timeout"] == 7
    assert len(server.received) == 1
    assert NAMES[kind] in HttpToolkit.load(files[kind], kind=kind, base_url=server.url)


def test_a_url_may_be_the_api_itself(server):
    server.respond = answer_graphql
    assert HttpToolkit.load(server.url, kind="graphql")["hello"].call().body == "world"
    assert [tool.name for tool in HttpToolkit.load(server.url, kind="base_url")] == ["get", "send"]
    for answer in (
        Response({}, 405),
        Response(b"<html>"),
        Response({"a": 1}),
        Response({"url": 1}),
    ):
        server.respond = lambda _, answer=answer: answer
        with pytest.raises(DefinitionError, match=r'kind="graphql".*kind="base_url"'):
            HttpToolkit.load(server.url)


def test_a_withheld_source_is_asked_for_with_the_credentials(server):
    server.respond = lambda request: (
        Response(collection(server.url))
        if "authorization" in request.headers
        else Response({}, 401)
    )
    assert "orders" in HttpToolkit.load(server.url + "/c", origin=server.url, auth=Bearer("token"))


def test_a_tool_file_must_be_asked_for_and_local(files, server):
    document = json.loads(files["tools"].read_bytes())
    for source in (files["tools"], document):
        with pytest.raises(DefinitionError, match='kind="tools"'):
            HttpToolkit.load(source)
        assert "ping" in HttpToolkit.load(source, kind="tools")
    server.answer(document)
    for kind in (None, "tools"):
        with pytest.raises(DefinitionError, match="never read from a URL"):
            HttpToolkit.load(server.url, kind=kind)


@pytest.mark.parametrize("kind", LOADERS)
@pytest.mark.parametrize("loader", LOADERS)
def test_a_loader_names_the_right_one(files, server, kind, loader):
    if kind != loader:
        options = {"base_url": server.url} if loader == "graphql" else {}
        with pytest.raises(DefinitionError, match=f"load it with HttpToolkit.{LOADERS[kind]}"):
            HttpToolkit.load(files[kind], kind=loader, **options)


@pytest.mark.parametrize("kind", ["openapi", "postman", "har", "tools"])
def test_a_cut_file_says_so(files, kind):
    whole = files[kind].read_bytes()
    for length in range(5, len(whole), 7):
        files[kind].write_bytes(whole[:length])
        with pytest.raises(DefinitionError, match="cut short"):
            HttpToolkit.load(files[kind], kind=kind)


@pytest.mark.parametrize(
    ("content", "options", "fault"),
    [
        ({"openapi": "4.0.0"}, {}, "its version is 4.0.0"),
        ({"swaggerVersion": "1.2"}, {}, "Swagger 1"),
        ({"asyncapi": "3.0.0"}, {}, "AsyncAPI"),
        ({"name": "Live", "values": []}, {}, "a Postman environment"),
        ({"name": "Old", "order": [], "requests": []}, {}, "version 1"),
        ({"version": 2, "tools": []}, {"kind": "tools"}, "reads version 1, not 2"),
        ([1, 2], {}, "is no OpenAPI description"),
        (gzip.compress(b"{}"), {}, "unpack it"),
        (b'{"a": 1} {"b": 2}', {}, r"is not valid JSON \([^;]*$"),
        (SDL.encode(), {}, "pass base_url="),
        ({"openapi": "3.0.0"}, {"environment": "live.json"}, "environment= is not for a Swagger"),
        ({"openapi": "3.0.0"}, {"kind": "swagger"}, "must be one of openapi"),
        ({"openapi": "3.0.0"}, {"include": [5]}, "include: must be a list"),
    ],
)
def test_other_files_name_the_cause(tmp_path, content, options, fault):
    path = tmp_path / "given"
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    with pytest.raises(DefinitionError, match=fault):
        HttpToolkit.load(path, **options)


def test_the_command_takes_every_kind(files, server, other, tmp_path, capsys):
    def run(*words):
        with warnings.catch_warnings():
            return main(list(map(str, words))), "".join(capsys.readouterr())

    for kind, name in NAMES.items():
        assert name in run("list", files[kind])[1]
    assert run("call", server.url, "get", "path=/a", "query.n=1", "--kind", "base_url")[0] == 0
    assert server.last.target == "/a?n=1"
    (tmp_path / "two").write_text(json.dumps(collection("{{host}}", other.url)))
    (tmp_path / "live").write_text(json.dumps({"values": [{"key": "host", "value": server.url}]}))
    call = ["call", tmp_path / "two", "orders", "--environment", tmp_path / "live", "--bearer", "t"]
    code, said = run(*call)
    assert (code, "--origin" in said) == (2, True)
    assert (run(*call, "--origin", server.url)[0], server.last.path) == (0, "/orders")
    server.respond = answer_graphql
    assert "world" in run("call", server.url, "hello", "--kind", "graphql")[1]
    assert "--kind graphql" in run("list", server.url)[1]
    assert "--origin is not for" in run("list", files["openapi"], "--origin", server.url)[1]
    assert other.received == []
