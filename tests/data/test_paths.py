import json
import operator
import random
import subprocess
import sys

import pytest

from http_tool_adapters import ArgumentError
from http_tool_adapters.data.paths.json_path import parse_path
from tests.support.random_paths import digest_found, random_condition, random_value

ROWS = [
    {"id": 1, "name": "a", "tags": ["x", "y"], "box": {"length": 9, "2024": 1}},
    {"id": 2, "name": "bcd", "tags": [], "box": {"id": 7, "width": 1}},
    {"id": 3, "name": None, "length": 4},
]


@pytest.fixture(params=["response_path", "select"])
def find(request, make, server):
    def find(path, document):
        server.answer(document)
        if request.param == "select":
            return make(response_select=True).call({"select": path}).body
        return make(response_path=path).call().body

    return find


@pytest.mark.parametrize(
    ("condition", "ids"),
    [
        ("@.tags.length > 0", [1]),
        ("@.tags.length == 0", [2]),
        ("@.tags.length", [1]),
        ("!@.tags.length", [2, 3]),
        ("@.name.length >= 3", [2]),
        ("length(@.tags) > 0", [1]),
        ("length( @.box ) == 2", [1, 2]),
        ("length(@.name) > length(@.tags)", [2]),
        ("length(@.id) > 0", []),
        ("@.box.length > 1", [1]),
        ("@.length > 0", [3]),
        ("@.tags['length'] > 0", []),
        ("@.box.2024 == 1", [1]),
        ("@.tags[-1] == 'y'", [1]),
        ("@.id == 3 || @.id == 1 && @.name == 'bcd'", [3]),
        ("(@.id == 3 || @.id == 1) && @.name == 'a'", [1]),
        ("!(@.id == 3 || @.id == 1)", [2]),
        ("@.name == null", [3]),
        ("@.absent == null", []),
        ("@.absent != 1", [1, 2, 3]),
    ],
)
def test_filters(find, condition, ids):
    assert find(f"$[?({condition})].id", ROWS) == ids


@pytest.mark.parametrize(
    ("path", "document", "found"),
    [
        ("$[*]['id','name']", ROWS, [1, "a", 2, "bcd", 3, None]),
        ("$[0,-1].id", ROWS, [1, 3]),
        ("$[::-2].id", ROWS, [3, 1]),
        ("$[::0]", ROWS, []),
        ("$..id", ROWS, [1, 2, 7, 3]),
        ("$..['id','width']", ROWS, [1, 2, 7, 1, 3]),
        ("$..*", {"a": [1], "b": 2}, [[1], 2, 1]),
        ("$..[?(@.length > 1)].length", ROWS, [4, 9]),
        ("$..[?(@.length > 1)]", ["abc"], []),
        ("$[?(@.length > 1)]", ["a", "bc", [1, 2], 33], ["bc", [1, 2]]),
        ("$[?(@.a == @.b)].b", [{"a": [1], "b": [True]}, {"a": [2], "b": [2.0]}], [[2.0]]),
    ],
)
def test_paths(find, path, document, found):
    assert find(path, document) == found


def test_only_numbers_and_strings_are_ordered(find):
    values = [0, 1, 1.0, -2.5, 10**20, "", "1", "b", True, False, None, [], {}]
    kinds = {int: "number", float: "number", str: "string"}
    orders = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}

    def holds(left, symbol, right):
        is_alike = kinds.get(type(left), type(left)) == kinds.get(type(right), type(right))
        if is_alike and type(left) in kinds and symbol in orders:
            return orders[symbol](left, right)
        return symbol in (("==", "<=", ">=") if is_alike and left == right else ("!=",))

    generator = random.Random(0)
    for _ in range(25):
        symbol, right = generator.choice([*orders, "==", "!="]), generator.choice(values[:-2])
        rows = [{"n": n, "a": left, "b": right} for n, left in enumerate(values)]
        expected = [n for n, left in enumerate(values) if holds(left, symbol, right)]
        operand = generator.choice(["@.b", json.dumps(right)])
        assert find(f"$[?(@.a {symbol} {operand})].n", rows) == expected


@pytest.mark.parametrize(
    ("select", "advice"),
    [
        ("$..*..*", "at most once"),
        ("$" + "[0,-1]" * 4, "at most 3 times"),
        ("$['a','a']", "each name or index once"),
        ("$[?(@.tags.length() > 0)]", r"length\(@.tags\) > 0"),
        ("$[?(!@.a == 1)]", "a filter must"),
        ("$[?(@.a &&)]", "a filter must"),
        ("$[?" + "(" * 290 + "@]", "a filter must"),
    ],
)
def test_a_refused_select_says_what_works(make, server, select, advice):
    with pytest.raises(ArgumentError, match=advice):
        make(response_select=True).call({"select": select})
    assert server.received == []


def test_a_select_that_multiplies_the_answer_is_stopped(make, server):
    server.answer([[[[0] * 130_000]]])
    with pytest.raises(ArgumentError, match="over 1,000,000 values"):
        make(response_select=True).call({"select": "$[0,-1][0,-1][0,-1][*]"})


@pytest.mark.parametrize(
    "path", ["$..x", "a[*]", "a[1:]", "a[?(@.x)]", "$[?(@ == $.a)]", "b[*][*][*]"]
)
def test_a_long_search_can_be_ended(path):
    def check():
        raise TimeoutError

    with pytest.raises(TimeoutError):
        parse_path(path).find({"a": [0] * 2000, "b": [[[0] * 20] * 20] * 20}, {}, check)


def test_a_subclass_of_float_is_a_number():
    class Exact(float):
        pass

    assert parse_path("$[?(@ > 1 && @ != $[0])]").find([Exact(3), Exact(2), 3, 1], {}) == [2]


@pytest.mark.parametrize(
    ("first", "digest"),
    [(0, "af69c1c2072bbe35"), (1000, "b4b5ae1660d65021"), (2000, "de79811d63992076")],
)
def test_random_filters_find_what_they_always_did(first, digest):
    assert digest_found(parse_path, range(first, first + 1000)) == digest


def test_a_filter_and_its_negation_divide_the_items():
    chance = random.Random(2)
    for _ in range(300):
        items, condition = [random_value(chance, 2) for _ in range(9)], random_condition(chance, 2)
        kept, left = (
            parse_path(f"$[?{sign}({condition})]").find(items, {"v": 1}) for sign in ("", "!")
        )
        assert sorted(map(id, kept + left)) == sorted(map(id, items))


@pytest.mark.parametrize(("depth", "kept"), [(149, [1, 2]), (150, [2])])
def test_the_deepest_filter_fits_on_the_stack(make, server, depth, kept):
    server.answer([{"n": 1, "a": 1}, {"n": 2}, {"n": 3, "a": 1, "z": 1}])
    condition = "!(@.z || @.a && " * (depth - 1) + "(@.a)" + ")" * (depth - 1)
    assert make(response_path=f"$[?{condition}].n").call().body == kept


def test_jsonpath_ng_is_loaded_by_the_first_filter_and_its_settings_change_nothing():
    code = """
import sys
from http_tool_adapters.data.paths.json_path import parse_path
path = parse_path("$[?(@.id > 1)].id")
assert parse_path("$[*].id").find([{"id": 2}], {}) == [2] and "jsonpath_ng" not in sys.modules
assert path.find([{"id": 1}, {"id": 2}], {}) == [2]
sys.modules["jsonpath_ng.jsonpath"].auto_id_field = "id"
assert path.find([{"id": 1}, {"id": 2}], {}) == [2]
"""
    subprocess.run([sys.executable, "-c", code], check=True)
