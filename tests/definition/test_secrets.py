"""The `secrets` option: values that are credentials wherever they stand."""

import pickle

import pytest

from http_tool_adapters import DefinitionError, HttpToolkit

TENANT = "tenant-7c41e9a0"


@pytest.mark.parametrize("value", [TENANT, "${env:TENANT}"])
def test_a_secret_is_sent_everywhere_and_shown_nowhere(make, server, monkeypatch, value):
    monkeypatch.setenv("TENANT", TENANT)
    server.answer({"echo": TENANT})
    place = "${secret:tenant}"
    tool = make(
        f"/{place}",
        query={"t": place},
        headers={"X-Tenant": place},
        body={"note": f"for {place}"},
        secrets={"tenant": value},
    )
    for each in (tool, pickle.loads(pickle.dumps(tool)), tool.replace(timeout=5)):
        result = each.call()
        sent = server.last
        assert (sent.path, sent.query) == (f"/{TENANT}", [("t", TENANT)])
        assert (sent.headers["x-tenant"], sent.json) == (TENANT, {"note": f"for {TENANT}"})
        assert result.body == {"echo": "***"}
    preview = tool.preview()
    assert TENANT not in f"{result.url} {tool.url} {tool!r} {preview.url} {preview.content}"


def test_a_saved_secret_is_a_reference_and_still_masked(make, server, tmp_path, monkeypatch):
    path = tmp_path / "tools.yaml"
    with pytest.warns(UserWarning, match="HTTP_TOOLS_TENANT"):
        HttpToolkit([make("/${+secret:tenant}", secrets={"tenant": f"a/{TENANT}"})]).save(path)
    assert TENANT not in path.read_text()
    monkeypatch.setenv("HTTP_TOOLS_TENANT", f"a/{TENANT}")
    server.answer({"echo": f"a/{TENANT}"})
    assert HttpToolkit.from_file(path)["t"].call().body == {"echo": "***"}
    assert server.last.path == f"/a/{TENANT}"


@pytest.mark.parametrize(
    ("secrets", "fault"),
    [
        ({"other": "x"}, "secret:a} is an unknown reference"),
        ({"a": "${argument}"}, "secrets.a: must be a value, or one reference"),
        ({"a": "x ${env:A}"}, "secrets.a: must be a value, or one reference"),
        ({"a": ""}, "secrets.a: must be a value"),
        ({"a": "${literal:A}"}, "secrets.a: .* unknown reference"),
    ],
)
def test_faults(make, secrets, fault):
    with pytest.raises(DefinitionError, match=fault):
        make("/${secret:a}", secrets=secrets)
