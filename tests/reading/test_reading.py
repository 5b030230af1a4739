"""select, search, sort, start, limit and fields, on an answer that is already there."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.reading import file_of, issue, rows_of

ISSUES = [issue(number) for number in range(1, 101)]
SOURCE = "".join(f"value_{number} = compute({number})\r\n" for number in range(1, 2001))
FILES = {
    "raw": SOURCE,
    "base64": file_of(SOURCE.encode("utf-8-sig")),
    "nested base64": {"file": file_of(SOURCE.encode())},
    "member": {"path": "main.py", "text": SOURCE},
}


def test_the_top_row_is_one_short_reading(read):
    reply = read(ISSUES, sort="-comments", limit=1)
    [row] = reply["body"]
    assert (row["number"], row["comments"], row["title"]) == (30, 100, issue(30)["title"])
    assert len(reply.text) < 1000


def test_a_count_is_one_short_reading(read):
    body = {"items": ISSUES, "has_more": False}
    reply = read(body, limit=1)
    assert (reply["total"], reply["body"]["has_more"]) == (100, False)
    assert len(reply.text) < 1000
    assert read(body, select="items[?(@.state == 'closed')]", limit=1)["total"] == 33


def test_a_search_shows_the_passages_in_one_short_reading(read):
    reply = read(ISSUES, search="DEADLOCK", more_pages=True)
    rows = rows_of(reply["body"])
    assert [row["number"] for row in rows] == [7, 27, 47, 67, 87]
    assert all(re.match("body: .* Deadlock stops", row["match"]) for row in rows)
    assert reply["total"] == 5
    assert len(reply.text) < 1000


@pytest.mark.parametrize(
    ("search", "total"), [("milestone", 0), ("2400000007", 1), ("chidi", 75), (".*", 0)]
)
def test_a_search_is_for_plain_text_in_values(read, search, total):
    assert read(ISSUES, search=search)["total"] == total


SEARCHED = st.text("aAsSkKiI.*\\(\n 1ß\u017f\u212aİ\u0131", min_size=1, max_size=3)


@settings(max_examples=60)
@given(st.lists(SEARCHED, min_size=1, max_size=20), SEARCHED.filter(lambda s: s == s.strip()))
def test_a_search_finds_the_same_in_long_texts_as_in_short_ones(read, texts, search):
    rows = [{"text": "-" * padding + text} for text in texts for padding in (0, 400)]
    expected = 2 * sum(search.casefold() in text.casefold() for text in texts)
    assert read(rows, search=search)["total"] == expected


def test_a_passage_is_found_after_letters_that_fold_to_two(read):
    assert "Größe" in read("ß " * 900 + "Größe" + " ß" * 900, search="GRÖSSE")["body"]


@pytest.mark.parametrize("max_chars", [200, 8000])
@pytest.mark.parametrize("arguments", [{"limit": 1}, {"sort": "id"}, {"search": "nowhere"}])
def test_a_reading_of_some_pages_says_so(read, arguments, max_chars):
    note = read(ISSUES, max_chars, more_pages=True, **arguments)["note"]
    assert re.search("only the rows fetched|Fetched rows only", note)
    assert "More pages" in note


@pytest.mark.parametrize(
    ("data", "arguments"),
    [
        (None, {"search": "deploy"}),
        ({"issues": []}, {"limit": 1}),
        ({"issues": [{"id": 1}]}, {"select": "data.issues"}),
    ],
)
def test_a_reading_does_not_hide_an_error_that_came_with_200(read, data, arguments):
    reply = read({"data": data, "errors": [{"message": "Bad credentials"}]}, **arguments)
    assert "Bad credentials" in reply["note"]


def test_remarks_beside_an_empty_page_are_not_its_rows(read):
    assert read({"issues": [], "warningMessages": ["No such user"]}, limit=1)["total"] == 0
    assert read({"errors": [{"id": 1}, {"id": 2}]}, limit=1)["total"] == 2


def test_a_row_can_be_had_whole(read):
    assert read(ISSUES, sort="-comments", limit=1, fields=["*"])["body"] == [issue(30)]


def test_a_row_beyond_the_budget_names_the_paths_of_its_parts(read):
    body = {"items": ISSUES}
    note = read(body, 2500, sort="-comments", limit=1, fields=["*"])["note"]
    path = re.search(r"select=(\S+)", note)[1]
    assert read(body, select=path)["body"] == issue(30)["body"]


def test_named_fields_are_all_kept_and_links_stay_whole(read):
    names = ["html_url", "user.login", "labels.name", "milestone", "body"]
    rows = rows_of(read(ISSUES, fields=names)["body"])
    assert all(list(row) == names for row in rows)
    assert list(rows[0].values())[:4] == [issue(1)["html_url"], "bo", ["bug"], None]


def test_a_named_field_is_shortened_around_the_match(read):
    rows = rows_of(read(ISSUES, 2000, search="deadlock", fields=["body"])["body"])
    assert ["Deadlock" in row["body"] for row in rows] == [True] * 5


def test_a_field_may_have_dots_of_its_own(read):
    body = [{"tags": {"app.example/tier": tier}} for tier in ("web", "db")]
    name = "tags.app.example/tier"
    assert read(body, sort=name, fields=[name])["body"] == [{name: "db"}, {name: "web"}]


def test_fields_of_an_object(read):
    assert read(issue(1), fields=["number", "user.id"])["body"] == {"number": 1, "user.id": 501}
    assert read({"items": ISSUES, "size": 9}, fields=["size"])["body"] == {"size": 9}


def test_a_field_of_one_row_in_many_is_known(read):
    body = [{"id": n} for n in range(500)] + [{"id": 500, "rare": 1}]
    assert read(body, sort="rare", limit=1)["body"] == [body[-1]]


@pytest.mark.parametrize(
    ("sort", "expected"),
    [
        ("a.b", [-1.5, 2, "9.5", 10, "apple", "Pear", [1], None, None]),
        ("-a.b", [10, "9.5", 2, -1.5, "Pear", "apple", [1], None, None]),
    ],
)
def test_sorting_takes_any_values_and_puts_missing_ones_last(read, sort, expected):
    body = [{}] + [{"a": {"b": b}} for b in (10, "Pear", None, [1], "9.5", 2, "apple", -1.5)]
    assert [row.get("a", {}).get("b") for row in read(body, sort=sort)["body"]] == expected


@pytest.mark.parametrize(
    "values",
    [
        ["1.9", "1.10", "1.10.2-rc.1", "1.10.2", "2.0.1"],
        ["v1.9", "v1.10", "2.0.0b2", "2.0.0rc1", "2.0.0"],
        ["-2.0", "0.3", "+12.0"],
        ["2024-05-01", "2024-05-01T10:00+02:00", "2024-05-01T09:30Z", "2024-05-01T05:00-07:00"],
        ["Wed, 01 May 2024 10:00:00 GMT", "Mon, 06 Jan 2025 09:00:00 +0100", None],
        ["2024-05-01", "2024-13-01", "never"],
        ["-3", "1e-7", "0.25", "0.5", "1.2E+3", "1.2.3"],
    ],
)
def test_versions_numbers_and_times_in_text_sort_by_value(read, values):
    reply = read(values[::-1], sort="value")
    assert reply["body"] == values
    assert "Sorted as text" not in reply.text


@pytest.mark.parametrize(
    ("values", "caveat"),
    [
        (["$9.99", "$120.00"], "Sorted as text"),
        (["999.00", "1,200.00"], "Plain numbers come first"),
        ([None, ""], "No row has a value"),
    ],
)
def test_an_order_that_may_not_be_the_one_meant_says_so(read, values, caveat):
    assert caveat in read([{"v": value} for value in values], sort="-v", limit=1)["note"]


def test_not_a_number_sorts_last(read):
    assert read([1.0, float("nan"), 5.0, 3.0], sort="-value")["body"] == [5.0, 3.0, 1.0, None]


def test_sorting_by_an_object_or_a_list_is_not_silent(read):
    body = [{"price": {"amount": n}, "tags": ["a"] * n} for n in (1, 5, 2)] + [{"price": None}]
    assert "name a field in it: price.amount" in read(body, sort="-price")["error"]
    reply = read(body, sort="-tags", limit=1)
    assert reply["body"] == [body[1]]
    assert "by their length" in reply["note"]


@pytest.mark.parametrize(
    "select", ["[?(@.stat == 'open')]", "[?(@.number > 1 && @.stat != 'open')].id", "[*].stat"]
)
def test_a_mistyped_name_in_a_path_does_not_pass_for_no_match(read, select):
    assert "no field stat; nearest: state" in read(ISSUES, select=select)["error"]


@pytest.mark.parametrize(
    "test", ["@.state == 'lost'", "@.draft", "@.labels.length > 9", "@.labels[0].name == 'x'"]
)
def test_a_filter_may_match_nothing(read, test):
    assert read(ISSUES, select=f"[?({test})].id", limit=1)["total"] == 0
    assert read([], select=f"[?({test})].id", limit=1)["total"] == 0


@pytest.mark.parametrize("select", ["[*].milestone.title", "[*].labels[9]"])
def test_what_is_empty_in_every_row_is_no_mistyped_name(read, select):
    assert read(ISSUES, select=select)["body"] == []


@pytest.mark.parametrize(
    ("select", "expected"),
    [
        ("[?(@.marks['a.example/app'] == 'web')].id", [7]),
        ("[?(@.tags[1] == 'x' || @.id == 2)].id", [2]),
        ("[?(@.id == 1)].marks", []),
    ],
)
def test_a_name_that_one_row_has_is_not_mistyped(read, select, expected):
    body = [{"id": n, "tags": ["x"]} for n in range(100)]
    body[7]["marks"] = {"a.example/app": "web"}
    assert read(body, select=select)["body"] == expected


GOODS = [
    {"id": 1, "price": "199.00", "day": "20240102", "tags": [{"name": "new"}], "by": {"id": 4}},
    {"id": 2, "price": "5.00", "day": "20231230", "tags": [], "by": None},
]


@pytest.mark.parametrize(
    ("select", "error"),
    [
        ("[?(@.tags.name != 'new')]", "tags.name is inside a list; use search"),
        ("[?(@.tags == 'new')]", "tags is a list, not text; use search"),
        ("[?(@.by == 4)]", "by is an object, not a number; name a field"),
        ("[?(@.id == '1')]", "id is a number, not text; write a value like 1"),
        ("[?(@.price > 10)]", "sort by it instead"),
        ("[?(@.price > '20')]", "sort by it instead"),
        ("[?(@.tags[0].nme == 'new')]", "no field tags.nme"),
        ("[*].bye.id", "no field bye"),
        ("[*].tags.name", "before name is a list; add [*]"),
    ],
)
def test_a_path_that_cannot_match_does_not_pass_for_no_match(read, select, error):
    assert error in read(GOODS, select=select)["error"]


@pytest.mark.parametrize(
    "test",
    [
        "@.day > '20240101'",
        "@.price == '199.00'",
        "@.by != null",
        "length(@.tags) > 0",
        "@.id < @.by.id",
    ],
)
def test_a_filter_that_suits_the_rows_is_not_refused(read, test):
    assert read(GOODS, select=f"[?({test})].id")["body"] == [1]


def test_a_search_that_matches_no_row_says_where_the_text_is(read):
    ticket = {"id": 1, "summary": "Login broken", "comments": [{"text": "Me too. " * 99}]}
    assert "summary has: Login broken" in read(ticket, search="login")["note"]
    assert "there is rates.JPY" in read({"base": "USD", "rates": {"JPY": 9}}, search="jpy")["note"]


def test_lines_in_a_range_of_characters_do_not_pass_for_those_of_the_file(read):
    assert "from the start of the range" in read(SOURCE, select="[5000:6000]", limit=1)["note"]


def test_scalars_and_maps_are_rows_too(read):
    assert read([3, 20, 100], sort="-value", limit=2)["body"] == [100, 20]
    stock = {f"item{n}": {"count": n} for n in range(9)}
    assert read(stock, sort="-count", limit=1)["body"] == [{"key": "item8", "count": 8}]
    assert read({"EUR": 1, "JPY": 160}, search="jpy")["body"] == [{"key": "JPY", "value": 160}]


def test_a_negative_start_counts_from_the_end(read):
    assert read(list(range(1, 10)), start=-3, limit=2)["body"] == [7, 8]
    assert read("a\nb\nc\n", start=-1)["body"] == "3: c"


def test_a_start_past_the_end_says_so(read):
    reply = read([1, 2], start=3)
    assert (reply["body"], reply["total"]) == ([], 2)
    assert "past the last row" in reply["note"]


def test_with_two_lists_the_model_is_asked_to_select_one(read):
    reply = read({"open": [1, 2], "closed": [3, 4]}, limit=1)
    assert "total" not in reply
    assert "select one of open, closed" in reply["note"]


@pytest.mark.parametrize("kind", FILES)
def test_a_line_or_a_search_in_a_file_is_one_short_reading(read, kind):
    for arguments in ({"start": 1500, "limit": 1}, {"search": "COMPUTE(1500)"}):
        reply = read(FILES[kind], **arguments)
        assert reply["body"] == "1500: value_1500 = compute(1500)"
        assert len(reply.text) < 1000
    assert read(FILES[kind], start=1, limit=1)["body"] == "1: value_1 = compute(1)"


def test_only_the_marked_string_is_decoded(read):
    body = {"files": [file_of(b"hello")]}
    assert read(body, select="files[0].content")["body"] == "hello"
    assert read(body, select="files[?(@.name == 'main.py')].content")["body"] == "hello"
    assert read(body, select="files[0].sha")["body"] == body["files"][0]["sha"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"sort": "-coments"}, "no field coments; nearest: comments"),
        ({"fields": ["id", "login"]}, "nearest: user.login"),
        ({"fields": ["labels.nmae"]}, "nearest: labels.name"),
        ({"select": "[0].titel"}, "nearest: [0].title"),
        ({"select": "items["}, "select: "),
        ({"limit": -5}, "start=-5"),
        ({"sort": "-"}, "name a field"),
    ],
)
def test_a_wrong_argument_says_what_to_write(read, arguments, message):
    assert message in read(ISSUES, **arguments)["error"]


def argument(name, reply):
    found = re.search(rf"{name}=(\S+) (?:reads on|gives the rest)", reply.get("note", ""))
    return found and found[1]


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.text(max_size=6), st.sampled_from([1, 9, 400])), max_size=25),
    st.sampled_from([200, 300, 900]),
    st.sampled_from([{}, {"sort": "-id"}, {"search": "row"}, {"fields": ["id", "title"]}]),
)
def test_reading_on_reaches_every_row_once(read, texts, max_chars, arguments):
    body = [{"id": n, "title": "row " + text * times} for n, (text, times) in enumerate(texts)]
    seen, start = [], "1"
    while start:
        reply = read(body, max_chars, start=int(start), **arguments)
        seen += [row["id"] for row in rows_of(reply["body"])]
        start = argument("start", reply)
    assert seen == sorted(range(len(body)), reverse="sort" in arguments)


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.text('aé"\\\t ', max_size=4), st.sampled_from([1, 200])), max_size=9),
    st.sampled_from([200, 300, 900]),
    st.sampled_from([str, lambda text: file_of(text.encode())]),
)
def test_reading_on_reaches_every_character_of_every_line_once(read, texts, max_chars, wrap):
    lines = ["first", *(text * times for text, times in texts)]
    body, seen, start = wrap("\n".join(lines) + "\n"), [], "1"
    while start:
        reply = read(body, max_chars, start=int(start))
        seen += reply["body"].split("\n")
        start, select = argument("start", reply), argument("select", reply)
        seen[-1] = seen[-1].removesuffix("…")
        while select:
            reply = read(body, max_chars, select=select)
            seen[-1] += reply["body"]
            select = argument("select", reply)
    assert seen == [f"{number}: {line}" for number, line in enumerate(lines, 1)]
