"""An answer that is too long shows as much as possible about all of it."""

from unittest.mock import ANY

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.reading import file_of, issue, person, rows_of

ISSUES = [issue(number) for number in range(1, 101)]
LINES = "".join(f"line {number}\n" for number in range(1, 2001))


def pod(number):
    return {
        "kind": "Pod",
        "metadata": {
            "annotations": {"example.org/config": "x" * 3000},
            "name": f"checkout-worker-7d9f8b6c5d-{number:05}",
            "namespace": "shop",
            "uid": f"{number:08}-1111-2222-3333-444444444444",
        },
        "spec": {"containers": [{"name": "app", "args": ["--flag"] * 300}], "nodeName": "n1"},
        "status": {"phase": "Running" if number % 9 else "Pending"},
    }


def test_an_answer_that_fits_is_shown_whole(read):
    body = {"items": [issue(1)], "next": None}
    assert read(body) == {"status": 200, "body": body, "answer": ANY}


def test_every_issue_keeps_its_id_number_and_title(read):
    reply = read(ISSUES)
    for name in ("id", "number", "title", "state"):
        assert [row[name] for row in rows_of(reply["body"])] == [row[name] for row in ISSUES]
    assert "https:" not in reply.text
    assert all(part in reply["note"] for part in ("body", "locked=false", 'fields=["*"]'))


def test_a_nested_object_shrinks_to_what_names_it(read):
    first = rows_of(read(ISSUES[:25])["body"])[0]
    assert (first["user.login"], first["labels"]) == ("bo", ["bug"])
    assert first["body"].endswith("…")


def test_names_are_found_inside_metadata(read):
    pods = [pod(number) for number in range(100)]
    body = read({"kind": "PodList", "metadata": {"continue": "abc"}, "items": pods})["body"]
    assert body["metadata"] == {"continue": "abc"}
    names = [row["metadata.name"] for row in rows_of(body["items"])]
    assert names == [row["metadata"]["name"] for row in pods]


def test_a_long_identifier_stays_whole_and_the_label_gives_way(read):
    body = [{"id": f"{n:048}", "name": f"{n}-" + "x" * 40, "text": "a " * 99} for n in range(100)]
    rows = rows_of(read(body)["body"])
    assert [row["id"] for row in rows] == [row["id"] for row in body]
    assert rows[99]["name"].startswith("99-xxxxxxxx")


def test_a_commit_is_labelled_by_its_message_and_not_by_its_author(read):
    commits = [
        {
            "sha": f"{n:040x}",
            "author": person(n) | {"login": f"user{n}"},
            "commit": {"message": f"Mend part {n}", "author": {"name": f"User {n}"}},
        }
        for n in range(100)
    ]
    rows = rows_of(read(commits)["body"])
    assert [row["commit.message"] for row in rows] == [f"Mend part {n}" for n in range(100)]


def test_a_map_of_records_keeps_every_key(read):
    rows = rows_of(read({"issues": {f"K-{n}": issue(n) for n in range(100)}})["body"]["issues"])
    assert [(row["key"], row["title"]) for row in rows] == [
        (f"K-{n}", issue(n)["title"]) for n in range(100)
    ]


def test_rows_of_mixed_kinds_each_keep_their_own_names(read):
    body = [{"id": n, "title": f"Task {n}", "text": "a b " * 500} for n in range(100)]
    body[33] = {"uuid": "u-33", "name": "Rare one", "blob": "b " * 2000}
    body[66] = "just text"
    rows = rows_of(read(body)["body"])
    assert (len(rows), rows[99]["title"], rows[66]["value"]) == (100, "Task 99", "just text")
    assert (rows[33]["uuid"], rows[33]["name"]) == ("u-33", "Rare one")


def test_rows_of_another_kind_are_named_however_late_they_come(read):
    body = [{"id": n, "name": f"n{n}", "text": "a b " * 50} for n in range(210)]
    rows = rows_of(read([*body, {"sku": "S-1", "label": "Last", "text": "c " * 99}])["body"])
    assert rows[210]["label"] == "Last"


def test_a_title_in_pieces_is_a_label(read):
    def page(n):
        pieces = [{"type": "text", "plain_text": f"Plan {n}", "style": {"a": "b " * 999}}]
        return {"object": "page", "id": n, "properties": {"Name": {"id": "t", "title": pieces}}}

    rows = rows_of(read([page(n) for n in range(100)])["body"])
    assert rows[99]["properties.Name.title"] == ["Plan 99"]


def test_lists_in_an_object_may_take_the_whole_budget_to_keep_their_rows(read):
    rows = [{"id": n, "name": f"Name {n:04} " + "a b " * 4, "bio": "c " * 99} for n in range(150)]
    body = read({"users": rows, "groups": list(rows)})["body"]
    assert [len(rows_of(part)) for part in body.values()] == [150, 150]


def test_other_scripts_are_clipped_like_any_prose_and_not_escaped(read):
    body = [{"番号": n, "件名": f"{n}番の注文が届きません" * 40} for n in range(100)]
    reply = read(body)
    assert [row["番号"] for row in rows_of(reply["body"])] == list(range(100))
    assert "99番の注文が届きません" in reply.text


def test_rows_go_only_when_their_names_do_not_fit(read):
    reply = read([issue(number) for number in range(1, 1001)])
    count = len(rows_of(reply["body"]))
    assert count > 100
    assert reply["note"].startswith(f"Rows 1-{count} of 1000; start={count + 1} reads on.")


@pytest.mark.parametrize(
    "body",
    [LINES, ISSUES * 10, LINES.split("\n"), {f"key {n}": "word " * 99 for n in range(999)}],
    ids=["text", "rows", "strings", "members"],
)
def test_a_part_takes_the_whole_budget_only_once_it_is_asked_for(read, body):
    assert 6000 < len(read(body).text) < 6700
    assert len(read(body, start=1).text) > 7500


@pytest.mark.parametrize("body", ["x " * 3900, {"id": 1, "text": "x " * 3900}, ["x " * 1950] * 2])
def test_an_answer_that_just_fits_is_shown_whole(read, body):
    assert read(body)["body"] == body


def test_long_strings_in_a_list_are_clipped_so_that_all_show(read):
    reply = read([f"entry {number} " * 100 for number in range(100)])
    assert [text.split()[1] for text in reply["body"]] == [str(number) for number in range(100)]


def test_an_object_keeps_its_keys_and_small_values(read):
    body = {"id": 7, "open": ISSUES, "closed": ISSUES, "log": LINES * 9, "state": "done"}
    reply = read(body)
    assert list(reply["body"]) == list(body)
    assert (reply["body"]["id"], reply["body"]["state"]) == (7, "done")
    assert all(part in reply["note"] for part in ("log (18000 lines)", "open (", "select="))


def test_text_keeps_its_start_and_its_end(read):
    reply = read(LINES)
    assert reply["body"].startswith("1: line 1\n2: line 2\n")
    assert reply["body"].endswith("\n2000: line 2000")
    assert reply["total"] == 2000


def test_one_long_line_keeps_its_start_and_its_end(read):
    body = read("start " + "x" * 50_000 + " end")["body"]
    assert (body[:6], body[-4:]) == ("start ", " end")


@pytest.mark.parametrize("text", ["naïve\n", LINES])
def test_base64_is_shown_as_the_text_that_it_encodes(read, text):
    reply = read(file_of(text.encode()))
    assert text.splitlines()[-1] in reply["body"]["content"]
    assert "decoded" in reply["note"]


@pytest.mark.parametrize("arguments", [{}, {"select": "content"}, {"start": 1}])
def test_binary_base64_is_described_with_the_way_to_pass_it_on(read, arguments):
    reply = read(file_of(bytes(range(256)) * 100), **arguments)
    assert "25600 bytes" in reply.text
    assert f'{{"answer":"{reply["answer"]}","select":"content"}}' in reply["note"]


def test_a_failure_keeps_its_message_whatever_was_asked(read):
    body = {"trace": LINES, "message": "No such project"}
    reply = read(body, 400, status=404, select="items", sort="-size", limit=1)
    assert reply["body"]["message"] == "No such project"


KEYS = st.sampled_from(["id", "name", "items", "url", "content", "a.b", ""]) | st.text(max_size=9)
TEXTS = st.builds(lambda text, n: text * n, st.text(max_size=9), st.sampled_from([1, 40, 900]))
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e9, 1e9) | TEXTS,
    lambda inner: (
        st.builds(lambda items, n: items * n, st.lists(inner, max_size=3), st.sampled_from([1, 9]))
        | st.dictionaries(KEYS, inner, max_size=6)
    ),
    max_leaves=14,
)
ARGUMENTS = st.fixed_dictionaries(
    {},
    optional={
        "select": st.sampled_from(["items", "[0]", "[*]", "[*].name", "[3:]"]),
        "search": st.sampled_from(["0", "a", "\n"]),
        "sort": st.sampled_from(["id", "-name", "value"]),
        "start": st.sampled_from([1, 2, -2, 99]),
        "limit": st.sampled_from([1, 3]),
        "fields": st.sampled_from([["*"], ["id"], ["name", "items.id"]]),
    },
)


@settings(max_examples=120)
@given(VALUES, st.sampled_from([200, 230, 400, 1500]), st.booleans(), st.just({}) | ARGUMENTS)
def test_any_reply_is_json_within_the_budget_and_no_part_passes_for_the_whole(
    read, body, max_chars, more_pages, arguments
):
    reply = read(body, max_chars, more_pages=more_pages, **arguments)
    if "error" in reply:
        assert arguments.keys() & {"select", "sort", "fields"}
        return
    assert len(reply.text) <= max_chars
    assert ("More pages" in reply.get("note", "")) == more_pages
    if not arguments and reply["body"] != body:
        assert reply["note"].partition("More pages")[0]
