"""A mistyped `response_path` is answered with the paths that it may have stood for."""

import pytest

BODY = {"data": {"items": [{"name": "a", "price": 1}], "drafts": []}, "total": 1}


@pytest.mark.parametrize(
    ("path", "nearest"),
    [
        ("data.itmes", "data.items"),
        ("$.data.Items", "data.items"),
        ("items", "data.items"),
        ("data.itmes[*].name", "data.items[*].name"),
        ("data.items[0].prize", "data.items[0].price"),
        ("data.itmes[?(@.price > 100 && @.name != 'b')]", "data.items"),
        ("data.items[*].nmae", "data.items[*].name"),
    ],
)
def test_a_typo_gets_the_nearest_paths(make, server, path, nearest):
    server.answer(BODY)
    note = make(response_path=path).call().note
    assert note.partition("; nearest: ")[2].split(", ")[0] == nearest


@pytest.mark.parametrize(
    "path", ["data.drafts", "data.drafts[*].name", "data.items[?(@.price > 9)].name"]
)
def test_an_empty_list_is_no_typo(make, server, path):
    server.answer(BODY)
    result = make(response_path=path).call()
    assert (result.body, result.note) == ([], None)


def test_a_failure_suggests_nothing(make, server):
    server.answer({"item": "is gone"}, 404)
    assert "nearest" not in make(response_path="items").call().note
