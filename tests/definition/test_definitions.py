"""A bad definition fails when it is built, with every fault named."""

import subprocess
import sys

import httpx
import pytest
import yaml

import http_tool_adapters
from http_tool_adapters import Bearer, DefinitionError, HttpExecutor, HttpTool, HttpToolkit, OAuth2

URL = "https://api.test/"


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"name": "9 lives"}, "name: must be a letter"),
        ({"url": ""}, "url: is missing"),
        ({"url": "api.test/x"}, "url: must start with http"),
        ({"url": "https://api.test:99999/"}, "url: has no valid host"),
        ({"url": URL + "#${v}"}, "never sent"),
        ({"url": URL + "${evn:X}"}, r"url: \$\{evn:X\} is an unknown reference"),
        ({"url": URL + "${literal:X}"}, "unknown reference"),
        ({"headers": {"A": "${vault://v/${user}}"}}, "headers: a reference is not closed"),
        ({"url": URL + "${id}", "required": []}, "url: id must be required or have a default"),
        ({"url": "${url}", "auth": Bearer("t")}, "may carry no credentials"),
        ({"url": "https://${host}/", "headers": {"X": "${env:X}"}}, "may carry no credentials"),
        (
            {"url": "https://${tenant}.api.test/", "auth": Bearer("t")},
            "enum, or the executor allow_hosts",
        ),
        ({"parameters": {"x": {}}}, "parameters.x: is declared, but"),
        (
            {"url": URL + "${x}", "parameters": {"x": "integer"}},
            "parameters.x: must be a JSON Schema",
        ),
        (
            {"url": URL + "${x}", "parameters": {"x": {"type": "int"}}},
            "parameters.x.type: is not valid",
        ),
        (
            {"url": URL + "${x}", "parameters": {"x": {"$ref": "file:///x.json"}}},
            "not inside this parameter",
        ),
        (
            {"url": URL + "${x}", "parameters": {"x": {"type": "integer", "default": "a"}}},
            "default of x",
        ),
        ({"url": URL + "${x}", "parameters": {"x": {"style": "odd"}}}, "style must be one of"),
        ({"required": ["x"]}, "required: x is not an argument"),
        ({"required": "x"}, "required: must be a list"),
        ({"body": "${body}", "overrides": ["body"]}, "parameters.body: is also the name"),
        ({"overrides": ["auth"]}, "overrides"),
        ({"method": "GET IT"}, "method: must be an HTTP method"),
        ({"timeout": 0}, "timeout"),
        ({"timeout": True}, "timeout"),
        ({"retries": -1}, "retries"),
        ({"max_response_chars": 10}, "max_response_chars"),
        ({"timout": 5}, "timout: is not a known key; did you mean timeout"),
        ({"headers": {"A B": "c"}}, "not a header name"),
        ({"headers": {"A": "b\nc"}}, "A has a line break"),
        ({"headers": {"Content-Length": "1"}}, "leave it out"),
        ({"body": '{"a": ${a},}'}, "body: is not valid JSON"),
        ({"body": {"a": object()}}, "body: must be JSON data"),
        (
            {"body": "<${tag}/>", "headers": {"Content-Type": "text/xml"}},
            "in text or in a quoted attribute",
        ),
        ({"body": {"a": 1}, "headers": {"Content-Type": "text/xml"}}, "body: must be text"),
        ({"body": {"a": "${a}"}, "headers": {"Content-Type": "${type}"}}, "must be fixed"),
        ({"auth": {"type": "digest"}}, "auth: type: must be one of"),
        ({"auth": {"type": "bearer"}}, "auth: token: is missing"),
        ({"auth": {"type": "api_key", "name": "k", "value": "v", "in": "body"}}, "auth: in"),
        (
            {"auth": OAuth2(URL, "id", "secret", scopes=["read", 1])},
            "auth: scopes: must be a list of strings or a string$",
        ),
        ({"auth": "secret"}, "auth: must be a mapping"),
        ({"tls": {"verify": False}}, "tls: verify: is not a known key"),
        ({"tls": {"trusted_certs": ["nowhere"]}}, "neither a file nor an ID"),
        (
            {
                "tls": {"loose": True},
                "executor": HttpExecutor(transport=httpx.MockTransport(print)),
            },
            "cannot be honoured",
        ),
        ({"response_path": "a[?(size(@) > 1)]"}, "response_path"),
        ({"response_path": "a.length()"}, "response_path"),
        ({"response_path": "a[?(4 < @.id)]"}, "response_path"),
        ({"response_fields": ["a[1:2]"]}, "response_fields"),
        ({"paginate": {"cursor": "next"}}, "cursor and param go together"),
        ({"paginate": {"page": "p"}}, "p is not an argument"),
        ({"paginate": {"items": "a[*].b"}}, "items must be the path of one list"),
        ({"executor": "default"}, "executor: must be an HttpExecutor"),
    ],
)
def test_each_fault_is_named(options, fault):
    with pytest.raises(DefinitionError, match=fault):
        HttpTool(**{"name": "t", "url": URL} | options)


def test_a_placeholder_named_like_an_override_is_one_fault():
    with pytest.raises(DefinitionError, match="is also the name") as caught:
        HttpTool(name="t", url=URL + "${url}", overrides=["url"])
    assert len(caught.value.args) == 1


def test_faults_are_plain_strings_that_a_program_can_save():
    with pytest.raises(DefinitionError) as caught:
        HttpTool(name="t", url="api.test", timeout=-1)
    faults = list(caught.value.args)
    assert len(faults) == 2
    assert yaml.safe_load(yaml.safe_dump(faults)) == faults


def test_all_faults_come_in_one_error():
    with pytest.raises(DefinitionError) as caught:
        HttpTool(
            name="t", url=URL + "${evn:X}", timeout=-1, parameters={"x": {}}, response_path="["
        )
    fields = sorted(fault.split(": ")[1] for fault in caught.value.args)
    assert fields == ["parameters.x", "response_path", "timeout", "url"]
    assert all(
        fault.startswith("t: ") and fault in str(caught.value) for fault in caught.value.args
    )


@pytest.mark.parametrize(
    "options",
    [
        {"allow_hosts": "a.test"},
        {"allow_hosts": ["https://a.test"]},
        {"max_response_bytes": 0},
        {"vaults": {"v": "text"}},
        {"approve": True},
        {"transport": "mock"},
    ],
)
def test_executor_settings_are_checked(options):
    with pytest.raises(DefinitionError, match=next(iter(options))):
        HttpExecutor(**options)


def test_description_and_replace():
    tool = HttpTool(name="t", url=URL + "${id}")
    assert tool.description == "GET https://api.test/${id}"
    changed = tool.replace(description="Sends.", body={"a": 1}, overrides=["url"])
    assert changed.description == "Sends.\nPOST https://api.test/${id}"
    assert (tool.method, changed.replace(body=None).method) == ("GET", "GET")


def test_a_toolkit_is_a_collection_by_name():
    a, b = (HttpTool(name=name, url=URL) for name in ("alpha", "beta"))
    kit = HttpToolkit([a, b])
    assert (list(kit), len(kit), kit["beta"], "alpha" in kit, kit.skipped) == (
        [a, b],
        2,
        b,
        True,
        {},
    )
    with pytest.raises(KeyError, match="did you mean alpha"):
        kit["alpah"]
    with pytest.raises(DefinitionError, match="alpha: name: another tool"):
        HttpToolkit([a, a])


def test_the_public_names():
    assert sorted(http_tool_adapters.__all__) == [
        "AgentTool", "ApiKey", "ArgumentError", "Basic", "Bearer", "BlockedError", "DeadlineError",
        "DefinitionError", "HttpExecutor", "HttpResult", "HttpTool", "HttpToolError",
        "HttpToolOptions", "HttpToolkit", "NetworkError", "OAuth2", "ResponseTooLargeError",
        "SecretError", "llamaindex_approval",
    ]  # fmt: skip


def test_importing_loads_no_framework():
    script = "import sys, http_tool_adapters; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "http_tool_adapters.tool" in loaded
    assert not {"langchain_core", "langgraph", "llama_index", "ipywidgets", "markdownify"} & set(
        loaded
    )


@pytest.mark.parametrize(
    ("module", "extra", "use"),
    [
        ("langchain_core", "langchain", HttpTool.to_langchain),
        ("langchain_core", "langchain", HttpTool.to_runnable),
        ("llama_index.core", "llamaindex", HttpTool.to_llamaindex),
        ("ipywidgets", "notebook", HttpTool.explore),
        ("markdownify", "html", lambda tool: tool.replace(html_to_markdown=True)),
    ],
)
def test_a_missing_extra_says_what_to_install(monkeypatch, module, extra, use):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=rf"http-tool-adapters\[{extra}\]"):
        use(HttpTool(name="t", url=URL))


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        ({"url": "http://a.test/users/{id}"}, r"write \${id}"),
        ({"url": "http://a.test/?q={{words}}"}, r"write \${words}"),
        ({"auth": Bearer("${API_TOKEN}")}, r"write \${env:API_TOKEN}"),
        ({"query": {"api_key": "${k}"}, "parameters": {"k": {"default": "x"}}}, "default of k"),
    ],
)
def test_a_likely_slip_is_warned_of(options, warning):
    with pytest.warns(UserWarning, match=warning):
        HttpTool(**{"name": "t", "url": "http://a.test"} | options)
