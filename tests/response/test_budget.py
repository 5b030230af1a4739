"""The model's view is valid JSON within the budget, whatever the answer's shape."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

ROWS = [{"id": n, "name": f"row {n}"} for n in range(20_000)]


def nested(depth, inner):
    for _ in range(depth):
        inner = {"in": inner}
    return inner


def test_a_long_list_loses_its_tail_and_keeps_its_siblings(ask, make, server):
    server.answer({"items": ROWS, "total": 20_000, "next_cursor": "c" * 300})
    view = ask(make())
    kept = len(view["body"]["items"])
    assert view["body"] == {"items": ROWS[:kept], "total": 20_000, "next_cursor": "c" * 300}
    assert view["note"] == f"items: first {kept} of 20000"


SHAPES = {
    "list": ROWS,
    "wide object": {f"key{n}": n for n in range(20_000)},
    "object of records": {f"key{n}": {"text": "x" * 700} for n in range(500)},
    "string": "é\n" * 50_000,
    "plain text": b"word " * 50_000,
    "deep": nested(150, "x" * 100_000),
    "two lists": {"a": ROWS, "b": ROWS},
    "huge items": [{"id": n, "text": "x" * 30_000} for n in range(5)],
    "list in lists": [[ROWS]],
}


@pytest.mark.parametrize("budget", [2_000, 20_000])
@pytest.mark.parametrize("shape", SHAPES)
def test_most_of_the_budget_is_used_and_the_program_gets_it_all(make, server, shape, budget):
    body = SHAPES[shape]
    server.answer(body)
    result = make(max_response_chars=budget).call()
    text = result.for_model()
    assert 0.75 * budget < len(text) <= budget
    assert " of " in json.loads(text)["note"]
    assert result.body == (body.decode() if isinstance(body, bytes) else body)


def test_a_total_survives_in_the_middle_of_a_wide_object(make, server):
    half = {f"a{n}": n for n in range(10_000)}
    server.answer(half | {"total": 7} | {f"b{n}": n for n in range(10_000)})
    assert json.loads(make(max_response_chars=500).call().for_model())["body"]["total"] == 7


def test_no_limit_and_asking_for_the_rest(make, server):
    server.answer({"items": ROWS})
    assert json.loads(make(max_response_chars=None).call().for_model())["body"] == {"items": ROWS}
    tool = make(response_select=True)
    assert "select" in json.loads(tool.call().for_model())["note"]
    assert json.loads(tool.call({"select": "$.items[19998:]"}).for_model()) == {
        "status": 200,
        "body": ROWS[-2:],
    }


TEXT = st.builds(str.__mul__, st.text(max_size=6), st.sampled_from([1, 1, 9, 200]))
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.just(10**80) | TEXT,
    lambda inner: (
        st.builds(list.__mul__, st.lists(inner, max_size=4), st.sampled_from([1, 12]))
        | st.dictionaries(TEXT, inner, max_size=6)
    ),
    max_leaves=12,
)


def test_any_value_fits_any_budget(make, server):
    @settings(max_examples=400)
    @given(VALUES, st.integers(50, 130) | st.integers(50, 3000), st.booleans())
    def check(value, budget, with_extras):
        server.answer(value, headers={"X-Long": "h" * 90})
        extras = {"response_headers": ["X-Long"], "response_path": "absent"} if with_extras else {}
        result = make(max_response_chars=budget, **extras).call()
        text = result.for_model()
        view = json.loads(text, parse_constant=pytest.fail)
        assert len(text) <= budget
        assert view["status"] == 200
        is_whole = view["body"] == json.loads(json.dumps(value), parse_constant=lambda _: None)
        assert is_whole or view["note"] != result.note

    check()


@pytest.mark.parametrize(
    ("options", "is_advised"),
    [
        ({"method": "POST"}, False),
        ({"safe": False}, False),
        ({"method": "POST", "safe": True}, True),
    ],
)
def test_select_is_advised_only_where_a_second_call_changes_nothing(
    make, server, options, is_advised
):
    server.answer({"items": ROWS})
    note = json.loads(make(response_select=True, **options).call().for_model())["note"]
    assert note.startswith("items: first")
    assert ("select" in note) == is_advised


def test_a_list_that_small_siblings_crowd_out_is_shown_or_named(make, server):
    server.answer({f"field{n}": n for n in range(9)} | {"items": ROWS[:99], "total": 99})
    for budget in range(110, 260, 3):
        view = json.loads(make(max_response_chars=budget).call().for_model())
        assert view["body"].get("items") or "left out items" in view["note"]


def test_nothing_is_cut_down_to_an_empty_value(make, server):
    row = {"id": 1, "errors": [{"explanation_of_the_failure": "x" * 90}], "text": "y" * 90}
    server.answer({"rows": [row] * 9})
    notes = ""
    for budget in range(100, 300, 3):
        view = json.loads(make(max_response_chars=budget).call().for_model())
        assert not re.search(r'\[]|{}|""', json.dumps(view["body"].get("rows")))
        notes += view["note"]
    assert "rows[0]: left out errors" in notes
