"""A number in JSON text is sent with its digits or refused, whichever way the text comes in."""

import json
import random
from decimal import Decimal

import pytest

from http_tool_adapters import ArgumentError, HttpToolkit
from http_tool_adapters.cli import main

LONG = "0.123456789012345678"
NUMBERS = {"type": "array", "items": {"type": "number"}}


def put(make, schema, **options):
    return make(method="PUT", parameters={"v": schema}, body={"v": "${v}"}, **options)


def call_operation(tool, arguments):
    tools = HttpToolkit([tool]).for_agent(searchable=True)
    return tools["call_operation"].call({"name": "t", "arguments": arguments})


@pytest.mark.parametrize("options", [{}, {"strict": True}, {"portable": True}])
@pytest.mark.parametrize(
    ("schema", "text"),
    [
        ({"type": "number"}, LONG),
        (NUMBERS, f"[1, {LONG}]"),
        ({"type": "object"}, f'{{"a": {{"b": -{LONG}}}}}'),
        (NUMBERS, "[1e-400]"),
    ],
)
def test_json_text_for_an_argument(make, server, options, schema, text):
    tool = put(make, schema, **options)
    with pytest.raises(ArgumentError, match="more digits than can be sent"):
        tool.call({"v": text})
    with pytest.raises(ArgumentError, match="more digits than can be sent"):
        call_operation(tool, f'{{"v": {text}}}')
    assert server.received == []


def test_text_keeps_its_digits(make, server):
    call_operation(put(make, {"type": "string"}), json.dumps({"v": f"[{LONG}]"}))
    assert json.loads(server.last.body) == {"v": f"[{LONG}]"}


@pytest.mark.parametrize("word", [f"v:=[{LONG}]", f"v=[{LONG}]", f"v={LONG}"])
def test_the_command(make, server, tmp_path, capsys, word):
    HttpToolkit([put(make, NUMBERS)]).save(file := tmp_path / "tools.yaml")
    assert main(["call", str(file), "t", word]) == 2
    assert "more digits than can be sent" in capsys.readouterr().err
    assert server.received == []


def test_any_number_is_exact_or_refused(make, server):
    chance, tool, refused = random.Random(1), put(make, NUMBERS), 0
    for _ in range(150):
        digits = str(chance.randrange(10 ** chance.randint(1, 22)))
        point = chance.randint(1, len(digits))
        text = f"{digits[:point]}.{digits[point:]}0{chance.choice(['', 'e5', 'E-320'])}"
        try:
            tool.call({"v": f"[{text}]"})
        except ArgumentError:
            refused += 1
            assert Decimal(text) != Decimal(repr(float(text)))
        else:
            [sent] = json.loads(server.last.body, parse_float=Decimal)["v"]
            assert Decimal(text) in (sent, Decimal(f"{float(sent):.17g}"))
    assert 30 < refused < 120
