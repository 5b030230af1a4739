"""The model reads the digits that were sent, and the program gets plain floats."""

import json
import pickle
import random
from dataclasses import replace
from decimal import Decimal

import pytest

from http_tool_adapters import ArgumentError, Bearer
from tests.support.servers import Response

JSON = {"Content-Type": "application/json"}
AMOUNT = "12345678901234567.89"


@pytest.mark.parametrize(
    "number", [AMOUNT, "1e400", "-1E-400", "9007199254740993e0", "1e" + "9" * 30]
)
def test_a_number_that_a_float_would_change(call, make, server, number):
    server.answer(f'{{"a": {number}, "b": 0.5}}'.encode(), headers=JSON)
    result = call(make())
    assert result.for_model() == f'{{"status":200,"body":{{"a":{number},"b":0.5}}}}'
    assert (result.body["a"], type(result.body["a"])) == (float(number), float)
    assert pickle.loads(pickle.dumps(result)).for_model() == result.for_model()


def test_any_number_is_read_as_it_was_sent(make, server):
    rng, tool = random.Random(1), make()
    for _ in range(300):
        whole, fraction = (rng.randrange(10 ** rng.randint(1, 18)) for _ in range(2))
        exponent = rng.choice(["", "", f"e{rng.randint(-420, 420)}", "E+2"])
        number = f"{whole}{rng.choice(['', f'.{fraction}'])}{exponent}"
        server.answer(rng.choice(["%s", "%s\n"]).encode() % number.encode(), headers=JSON)
        assert json.loads(tool.call().for_model(), parse_float=Decimal)["body"] == Decimal(number)


def test_digits_survive_shaping_paging_and_the_budget(make, server):
    page = ("[" + ",".join([f'{{"a":{AMOUNT},"b":1}}'] * 50) + "]").encode()
    server.answer(page, headers=JSON)
    tool = make(response_fields=["a"], response_select=True, max_response_chars=200)
    text = tool.call({"select": "$[?(@.a > 5)]"}).for_model()
    assert f'[{{"a":{AMOUNT}}},' in text
    assert len(text) <= 200
    assert type(make(response_path="0.a").call().body) is float
    server.answer_in_turn(Response([1], headers={"Link": "</2>; rel=next"}), Response(page))
    result = make(paginate={"max_pages": 2}).call()
    assert AMOUNT in result.for_model()
    assert type(result.body[1]["a"]) is float


def test_a_body_that_the_program_changed_is_what_the_model_reads(make, server):
    server.answer(f'{{"a": {AMOUNT}, "private": 1}}'.encode())
    result = make().call()
    assert replace(result, body=[1]).for_model() == '{"status":200,"body":[1]}'
    del result.body["private"]
    assert "private" not in result.for_model()


def test_nan_and_infinity_are_noted(ask, make, server):
    server.answer(b'{"a": NaN, "b": [-Infinity], "c": "Infinity"}')
    assert ask(make()) == {
        "status": 200,
        "body": {"a": None, "b": [None], "c": "Infinity"},
        "note": "the answer has -Infinity and NaN, shown as null",
    }
    assert ask(make(response_path="c")) == {"status": 200, "body": "Infinity"}


@pytest.mark.parametrize(
    ("given", "sent"),
    [("1e23", 10**23), (1e23, 10**23), ("9007199254740993.0", 2**53 + 1), ("0.0", 0)],
)
def test_an_integer_argument_is_sent_exactly(make, server, given, sent):
    make("/${n}", parameters={"n": {"type": "integer"}}).call({"n": given})
    assert server.last.target == f"/{sent}"


@pytest.mark.parametrize(
    ("kind", "given"),
    [
        ("integer", "1.00000000000000000001"),
        ("integer", "1e-400"),
        ("number", "1e400"),
        ("number", AMOUNT),
    ],
)
def test_a_number_that_would_change_on_the_way_is_refused(make, server, kind, given):
    with pytest.raises(ArgumentError, match=r"^n:"):
        make("/${n}", parameters={"n": {"type": kind}}).call({"n": given})
    assert server.received == []


@pytest.mark.parametrize(
    ("schema", "given", "is_rounded"),
    [
        ({"type": "number"}, AMOUNT, True),
        ({"anyOf": [{"type": "number"}, {"type": "null"}]}, AMOUNT, True),
        ({"items": {"type": "number"}}, [AMOUNT], True),
        ({"type": "number"}, "NaN", False),
        ({"type": "boolean"}, AMOUNT, False),
        ({"type": ["number", "string"], "maxLength": 3}, AMOUNT, False),
    ],
)
def test_too_many_digits_are_named_as_the_cause(make, schema, given, is_rounded):
    with pytest.raises(ArgumentError) as refusal:
        make("/${n}", parameters={"n": schema}).call({"n": given})
    assert ("has more digits than can be sent" in str(refusal.value)) is is_rounded


@pytest.mark.parametrize("echo", ["{}.0", "{}.5", "{}e0"])
@pytest.mark.parametrize("secret", ["48151623", "48151623421234567", "481516234212345678901234"])
def test_a_numeric_secret_is_masked_in_any_number(make, server, secret, echo):
    server.answer(f'{{"pin": {echo.format(secret)}, "b": 0.5}}'.encode(), headers=JSON)
    assert make(auth=Bearer(secret)).call().body == {"pin": "***", "b": 0.5}
