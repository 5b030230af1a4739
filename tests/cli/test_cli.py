"""The http-tools command, mostly through `main(argv)`."""

import base64
import io
import json
import random
import subprocess
import sys
from typing import NamedTuple

import pytest
import yaml

from http_tool_adapters import HttpTool, HttpToolkit
from http_tool_adapters.cli import main, progress
from tests.support.servers import Response, eventually

TOKEN = "s3cr3t-T0KEN-9f8e7d"
PNG = b"\x89PNG\r\n\x1a\n\x00\xff\x1b[2J"
TEXT, INTEGER, FILE = (
    {"type": "string"},
    {"type": "integer"},
    {"type": "string", "format": "binary"},
)


def fields(**properties):
    return {"type": "object", "properties": properties}


def body(media, **properties):
    return {"requestBody": {"content": {media: {"schema": fields(**properties)}}}}


PATHS = {
    "/pets/{id}": {
        "get": {
            "operationId": "get_pet",
            "summary": "Get one pet. It may be asleep.\x1b[2J",
            "parameters": [
                {"name": "id", "in": "path", "required": True, "schema": INTEGER},
                {"name": "page.size", "in": "query", "schema": INTEGER},
                {"name": "api_key", "in": "query", "schema": TEXT},
            ],
        }
    },
    "/pets": {
        "post": {"operationId": "add_pet", "summary": "Add a pet"}
        | body(
            "application/json",
            name=TEXT,
            password=TEXT | {"maxLength": 40},
            age=INTEGER,
            tame={"type": "boolean"},
            kind={"type": "string", "enum": ["cat", "dog"], "description": "The species."},
            tags={"type": "array", "items": TEXT},
            sizes={"type": "array", "items": INTEGER},
            owner=fields(name=TEXT, age=INTEGER, password=TEXT),
            extra={},
            scan={"type": "string", "format": "byte"},
        )
    },
    "/photos": {
        "post": {"operationId": "upload", "summary": "Upload a photo"}
        | body("multipart/form-data", photo=FILE, title=TEXT)
    },
}


class Run(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(server, tmp_path, monkeypatch, capsys):
    """Runs the command beside a spec and a tool file, whose names tell nothing."""
    monkeypatch.chdir(tmp_path)
    spec = {"openapi": "3.0.3", "servers": [{"url": server.url}], "paths": PATHS}
    (tmp_path / "spec").write_text(json.dumps(spec))
    tools = [
        {"name": "ping", "url": f"{server.url}/ping/${{team}}?api_key={TOKEN}"},
        {"name": "wipe", "method": "DELETE", "url": server.url, "description": "openapi: no"},
    ]
    (tmp_path / "tools").write_text(yaml.safe_dump(tools))
    (tmp_path / "cat.png").write_bytes(PNG)

    def run(line, *words):
        return Run(main([*line.split(), *words]), *capsys.readouterr())

    return run


@pytest.fixture
def terminal(cli, monkeypatch):
    def pretend(stream):
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setenv("COLUMNS", "40")
        monkeypatch.setenv("NO_COLOR", "1")
        monkeypatch.setattr(stream, "isatty", lambda: True)

    return pretend


def names(run):
    return [line.split("\t")[0] for line in run.out.splitlines()]


def test_list_is_plain_in_a_pipe(cli, server):
    run = cli("list spec")
    assert run.out.splitlines()[0] == f"get_pet\tGET\t{server.url}/pets/${{id}}\tGet one pet."
    assert (run.code, names(run), run.err) == (0, ["get_pet", "add_pet", "upload"], "")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("list spec --read-only", ["get_pet"]),
        ("list --include *pet spec --exclude get*", ["add_pet"]),
        ("list tools", ["ping", "wipe"]),
        ("list tools --read-only", ["ping"]),
        ("list tools --exclude ping", ["wipe"]),
        ("list spec upload photos", ["upload"]),
    ],
)
def test_tools_are_chosen_alike_from_either_kind_of_source(cli, line, expected):
    assert names(cli(line)) == expected


@pytest.mark.parametrize("page", [lambda n: [{"n": n}], lambda n: f"n\n{n}\n".encode()])
def test_further_pages_are_noted_or_read(cli, server, page):
    kind = {"Content-Type": "text/csv"} if isinstance(page(1), bytes) else {}
    first = Response(page(1), headers=kind | {"Link": '<?page=2>; rel="next"'})
    server.answer_in_turn(first, first, Response(page(2), headers=kind))
    assert "more remains after page 1" in cli("call spec get_pet id=1").err
    assert len(server.received) == 1
    run = cli("call spec get_pet id=1 --pages 5")
    assert ([int(row["n"]) for row in json.loads(run.out)["body"]], run.err) == ([1, 2], "")
    assert cli("call spec get_pet id=1 --pages 0").code == 2


def test_basic_auth_and_a_collection_s_variables(cli, server, tmp_path, monkeypatch):
    monkeypatch.setenv("PASSWORD", "a:b-" + TOKEN)
    item = {"name": "stock", "request": {"method": "GET", "url": "{{base}}/stock"}}
    (tmp_path / "shop").write_text(json.dumps({"info": {"name": "Shop"}, "item": [item]}))
    assert "--variable" in cli("call shop stock").err
    line = f"call shop stock --variable base={server.url} --basic ann:${{env:PASSWORD}}"
    assert cli(line).code == 0
    login = base64.b64decode(server.last.headers["authorization"].removeprefix("Basic "))
    assert login.decode() == "ann:a:b-" + TOKEN
    assert "not both" in cli(line, "--bearer", "t").err


def test_a_spec_is_read_from_a_url(cli, server):
    server.answer({"openapi": "3.0.3", "paths": PATHS})
    assert names(cli(f"list {server.url}/spec --read-only")) == ["get_pet"]
    assert len(server.received) == 1


def test_a_spec_without_a_server_can_be_read_but_not_called(cli, tmp_path):
    (tmp_path / "spec").write_text(json.dumps({"openapi": "3.0.3", "paths": PATHS}))
    assert names(cli("list spec --read-only")) == ["get_pet"]
    run = cli("call spec get_pet id=1")
    assert (run.code, run.err.endswith("pass --base-url\n")) == (2, True)


def test_a_terminal_gets_a_table_and_indented_json(cli, server, terminal):
    terminal(sys.stdout)
    assert cli("list spec").out.splitlines()[:2] == [
        "get_pet  GET   Get one pet.",
        "add_pet  POST  Add a pet",
    ]
    answer = {"a": [1, {'b":': 'x, {y}\\": \x9b'}], "c": {}, "d": [[]]}
    server.answer(answer)
    expected = json.dumps({"status": 200, "body": answer}, indent=2)
    assert cli("call spec get_pet id=1").out == expected + "\n"
    assert cli("call spec get_pet id=1 -o -").code == 2


def test_show(cli):
    shown = cli("show spec add_pet").out
    assert '  kind  string, one of ["cat", "dog"]\n      The species.\n' in shown
    assert "  sizes  list of integer\n" in shown
    assert "    owner.age  integer\n" in shown
    assert "  photo  file (@path)" in cli("show spec upload").out
    assert "  id  integer, required" in (shown := cli("show spec get_pet").out)
    assert "\x1b" not in shown
    schema = HttpToolkit.from_openapi("spec")["add_pet"].schema
    assert json.loads(cli("show spec add_pet --json").out)["schema"] == schema


@pytest.mark.parametrize(
    ("words", "sent"),
    [
        ("name=007 age=7 tame=true", {"name": "007", "age": 7, "tame": True}),
        ("name=[1] tags=a sizes=1 sizes=2", {"name": "[1]", "tags": ["a"], "sizes": [1, 2]}),
        ('tags=["a","b"] owner={"age":3}', {"tags": ["a", "b"], "owner": {"age": 3}}),
        ("owner.name=a=b owner.age=3", {"owner": {"name": "a=b", "age": 3}}),
        ('extra={"a":[1]} name=', {"extra": {"a": [1]}, "name": ""}),
        ("extra:=5 name=@@ada", {"extra": 5, "name": "@ada"}),
        ("name=${env:HOME}", {"name": "${env:HOME}"}),
        ("scan=@cat.png", {"scan": base64.b64encode(PNG).decode()}),
        ("owner=@- --timeout 5 age=1", {"owner": {"name": "Zoë"}, "age": 1}),
        ("--fixed age=4 name=a", {"age": 4, "name": "a"}),
    ],
)
def test_words_become_arguments(cli, server, monkeypatch, words, sent):
    stdin = io.BytesIO('{"name": "Zoë"}\r\n'.encode("utf-8-sig"))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stdin))
    assert cli(f"call spec add_pet {words}") == (0, '{"status":200,"body":{"ok":true}}\n', "")
    assert server.last.json == sent


def test_a_dot_may_belong_to_a_name(cli, server):
    cli("call spec get_pet id=1 page.size=5")
    assert server.last.target == "/pets/1?page.size=5"


def test_a_file_is_uploaded_under_its_name(cli, server, tmp_path):
    dry = cli("call spec upload photo=@cat.png title=Tom --dry-run").out
    assert f"\n\n[binary, {len(PNG)} bytes]\n" in dry
    assert "\n\nTom\n" in dry
    assert server.received == []
    cli("call spec upload title=Tom", f"photo=@{tmp_path}/cat.png")
    assert server.last.parts == [("photo", "cat.png", PNG), ("title", None, b"Tom")]


def test_an_answer_is_neither_cut_nor_rounded(cli, server, tmp_path):
    text = f'{{"n":0.12345678901234567890123,"long":"{"x" * 50_000}"}}'
    server.answer(text.encode(), headers={"Content-Type": "application/json"})
    assert cli("call spec get_pet id=1").out == f'{{"status":200,"body":{text}}}\n'
    cli("call spec get_pet id=1 -o pet.json")
    assert (tmp_path / "pet.json").read_text() == text + "\n"


def test_a_binary_answer_goes_only_to_a_file(cli, server, tmp_path):
    server.answer(PNG, headers={"Content-Type": "image/png"})
    run = cli("call spec get_pet id=1")
    assert json.loads(run.out)["body"] == f"[binary answer: image/png, {len(PNG)} bytes]"
    assert "--output FILE" in run.err
    assert cli("call spec get_pet id=1 --output got.png").code == 0
    server.answer({"message": "gone"}, 404)
    run = cli("call spec get_pet id=1 --output got.png")
    assert (run.code, json.loads(run.out)) == (1, {"status": 404, "body": {"message": "gone"}})
    assert (tmp_path / "got.png").read_bytes() == PNG


def test_a_network_failure_exits_1(cli, dead_url):
    for line in (f"call spec get_pet id=1 --base-url {dead_url}", f"list {dead_url}/spec"):
        run = cli(line)
        assert (run.code, run.out, run.err.count("\n")) == (1, "", 1)


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("", "start with a command"),
        ("lsit spec", "did you mean list?"),
        ("list", "required: SOURCE; see http-tools list --help"),
        ("list spec --readonly", "did you mean --read-only?"),
        ("list missing.yaml", "missing.yaml: no such file"),
        ("list tools --base-url http://127.0.0.1", "--base-url is for a spec"),
        ("list spec --fixed nmae=a", "did you mean name?"),
        ("show spec get_pets", "did you mean get_pet?"),
        ("call spec id=1", "name must come before"),
        ("call spec get_pet", "see http-tools show SOURCE get_pet"),
        ("call spec get_pet id=x", "id"),
        ("call spec get_pet id=1 id=2", "takes one value"),
        ("call spec add_pet owner={name:a}", "put it in single quotes"),
        ("call spec add_pet owner={} owner.age=1", "not both"),
        ("call spec add_pet name=@ada", "write @@"),
        ("call spec add_pet name=@cat.png", "UTF-8"),
        ("call spec upload photo=cat.png", "write photo=@path"),
        ("call spec add_pet -o no/such/file", "a folder that exists"),
        ("call spec add_pet --bearer ${env:NO_SUCH_TOKEN}", "NO_SUCH_TOKEN"),
        ("save spec spec", "would be lost"),
        ("save spec no/such/file", "cannot be written"),
        ("serve spec --code all", "must be read or write"),
    ],
)
def test_a_mistake_is_one_line_and_sends_nothing(cli, server, line, remedy):
    run = cli(line)
    assert (run.code, run.out, run.err.count("\n"), server.received) == (2, "", 1, [])
    assert remedy in run.err


@pytest.mark.filterwarnings("error")
def test_a_warning_is_one_line(cli):
    run = cli("list spec --exclude nothing*")
    assert (run.code, run.err.count("\n")) == (0, 1)
    assert run.err.startswith("http-tools: warning: ")


def test_ctrl_c_is_one_line(cli, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(HttpTool, "call", interrupt)
    assert cli("call spec get_pet id=1") == (130, "", "http-tools: interrupted\n")


def test_a_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    run = cli("serve spec")
    assert run.code == 2
    assert run.err.endswith('pip install "http-tool-adapters[mcp]"\n')


@pytest.mark.parametrize("is_terminal", [False, True])
def test_a_slow_import_shows_progress(cli, server, monkeypatch, terminal, is_terminal):
    monkeypatch.setattr(progress, "_TICK", 0.01)
    monkeypatch.setattr(progress, "_PATIENCE_OF_A_LOG", 0.01)
    monkeypatch.setattr(sys, "stderr", stderr := io.StringIO())
    if is_terminal:
        terminal(stderr)
    spec = Response({"openapi": "3.0.3", "paths": PATHS})
    server.respond = lambda _: eventually(stderr.getvalue) and spec
    assert len(names(cli(f"list {server.url}"))) == 3
    assert "reading the tools…" in stderr.getvalue()
    assert stderr.getvalue().endswith("\r\x1b[K" if is_terminal else "…\n")


@pytest.mark.parametrize(
    "line",
    [
        "list tools",
        "show tools ping",
        "show tools ping --json",
        "call tools ping team=a",
        "call tools ping team=a --dry-run",
        "call spec get_pet id=1 --bearer TOKEN",
        "call spec get_pet id=1 --bearer ${env:KEY} --dry-run",
        "call spec get_pet id=1 --bearer TOKEN --header X-Api-Key:TOKEN --dry-run",
        "call spec get_pet id=1 --fixed api_key=TOKEN --dry-run",
        "call spec get_pet id=1 api_key=TOKEN --dry-run",
        "call spec add_pet owner.password=TOKEN --dry-run",
        "call spec add_pet password=TOKENTOKENTOKEN",
        "call spec get_pet id=1 TOKEN",
        "list spec --base-url http://ada:TOKEN@127.0.0.1",
        "list spec --base-url ada:TOKEN@127.0.0.1",
        "list spec --base-url http://127.0.0.1/?api_key=TOKEN",
        "list URL/spec?token=TOKEN",
        "list 127.0.0.1/spec?token=TOKEN",
        "list ftp://ada:TOKEN@127.0.0.1/spec",
        "save tools saved --header Authorization:TOKEN",
        "save spec saved --bearer TOKEN --fixed api_key=TOKEN",
        "--bearer=TOKEN list spec",
        "TOKEN",
        "list spec --token TOKEN",
        "list spec --token=TOKEN",
        "list spec -uada:TOKEN",
        "list spec --read-only=TOKEN",
        "list spec -hTOKEN",
        "list spec --header TOKEN",
        "list spec --fixed TOKEN",
        "list spec --credential TOKEN=",
        "list spec --credential key=TOKEN",
        "list spec --timeout TOKEN",
        "show spec --header Authorization: Bearer TOKEN",
        "show spec --bearer Bearer TOKEN",
        "show spec get_pet TOKEN",
        "serve spec --code TOKEN",
    ],
)
def test_no_credential_is_printed_or_saved(cli, server, monkeypatch, tmp_path, line):
    monkeypatch.setenv("KEY", TOKEN)
    server.respond = lambda request: Response({"echo": request.everything})
    run = cli(line.replace("TOKEN", TOKEN).replace("URL", server.url))
    saved = (tmp_path / "saved").read_text() if line.startswith("save") else ""
    assert run.out + run.err
    assert TOKEN[1:12] not in run.out + run.err + saved


@pytest.mark.parametrize("seed", range(8))
def test_a_typed_credential_is_masked_however_it_is_escaped(cli, server, seed):
    middle = "".join(random.Random(seed).choices("ab +/&=%\"'\\é{$", k=seed + 2))
    query = cli("call spec get_pet id=1 --dry-run", f"api_key=Q{middle}Z").out
    assert query.startswith(f"GET {server.url}/pets/1?api_key=***\n")
    sent = cli("call spec add_pet name=Tom --dry-run", f"password=Q{middle}Z").out
    assert json.loads(sent.partition("\n\n")[2]) == {"name": "Tom", "password": "***"}


def test_saved_tools_work_with_the_variable_that_is_named(cli, server, monkeypatch):
    run = cli("save spec pet-shop.yaml --header X-Team:blue --bearer", f"Bearer {TOKEN}")
    assert "variable PET_SHOP_TOKEN\n" in run.err
    monkeypatch.setenv("PET_SHOP_TOKEN", TOKEN)
    assert cli("call pet-shop.yaml get_pet id=1").code == 0
    assert server.last.headers["authorization"] == f"Bearer {TOKEN}"
    assert server.last.headers["x-team"] == "blue"


@pytest.mark.parametrize("command", ["list", "show", "call", "save", "serve"])
def test_help_has_an_example_of_each_command(cli, command):
    for run in cli("--help"), cli(f"{command} --help"):
        assert run.code == 0
        assert f"\n  http-tools {command} " in run.out.partition("examples:")[2]


def test_help_loads_no_framework_and_a_closed_pipe_is_quiet():
    command = [sys.executable, "-X", "importtime", "-m", "http_tool_adapters", "--help"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        lines = process.stderr.read().decode().splitlines()
    assert process.returncode == 141
    assert all(line.startswith("import time:") for line in lines)
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "http_tool_adapters.cli" in imported
    assert not imported & {"langchain_core", "llama_index", "mcp"}
