"""Rows from XML, CSV, JSON Lines and tables under `for_agent`, and `group` on any rows."""

import json
import random
import re
from collections import Counter
from fractions import Fraction

import pytest

from tests.support.agents import Agent
from tests.support.formats import WRITERS, answering, as_csv, as_xml, rows_in

WORDS = ["paid", "open", "a, b", 'say "hi"', "<&>", "Zoë", "two\nlines", "x;y", "007"]


def orders(rng, count):
    return [
        {"id": f"{n:03}", "state": rng.choice(WORDS), "cents": str(rng.randrange(-50, 10**4) / 10)}
        for n in range(count)
    ]


ORDERS = orders(random.Random(1), 400)


@pytest.mark.parametrize("seed", range(6))
def test_the_same_rows_give_the_same_readings_in_every_format(make, server, seed):
    rng = random.Random(seed)
    rows = orders(rng, (1, 2, 7, 15, 30, 60)[seed])
    readings = [
        {"fields": ["*"]},
        {"sort": "-cents", "limit": 3},
        {"search": rng.choice(WORDS[:6]), "fields": ["id"]},
        {"group": "state", "fields": ["cents"], "sort": "state"},
    ]
    results = []
    for content_type, write in WRITERS.items():
        agent = answering(server, make(), write(rows), content_type)
        handle = agent.call()["answer"]
        replies = [agent.read_answer(answer=handle, **reading) for reading in readings]
        results.append([(rows_in(r["body"]), r["total"], r.get("note")) for r in replies])
    assert results[0][0][0] == rows
    assert results == [results[0]] * len(WRITERS)


@pytest.mark.parametrize("seed", range(20))
def test_group_agrees_with_plain_python(read, seed):
    rng = random.Random(seed)
    keys, odd = ["a", "b", "1", 2, None, ["a", "c"], []], ["n/a", None, True, ""]
    numbers = [0.1, 0.2, -3, "7.25", "007", 10**20 + 1, "12345678901234567.89", 1e-7]
    rows = [{"k": {"v": rng.choice(keys)}, "n": rng.choice(numbers + odd)} for _ in range(40)]
    members = {}
    for row in rows:
        value = row["k"]["v"]
        for key in value if isinstance(value, list) else [value]:
            members.setdefault(key, []).append(row["n"])
    reply = read({"items": rows}, group="k.v", fields=["n"])
    groups = json.loads(reply.text, parse_float=Fraction)["body"]
    counts = Counter({key: len(values) for key, values in members.items()})
    assert [(group["k.v"], group["count"]) for group in groups] == counts.most_common()
    for group in groups:
        exact = [Fraction(str(n)) for n in members[group["k.v"]] if n not in odd]
        mean = pytest.approx(sum(exact) / len(exact), rel=1e-15) if exact else None
        expected = [sum(exact), min(exact), max(exact), mean] if exact else [None] * 4
        assert group["n"] == dict(zip(["sum", "min", "max", "mean"], expected, strict=True))
    assert f"{sum(row['n'] in odd for row in rows)} values of n are not numbers" in reply["note"]


SALES = [
    {"shop": "north", "cents": 5, "count": 2, "tax": {"rate": 1}},
    {"shop": "north", "cents": 6, "count": 2, "tax": {"rate": 1.0}},
    {"shop": "south", "cents": 90, "count": 1, "tax": {"rate": True}},
]


def test_group_comes_after_search_and_before_sort(read):
    totals = {"sum": 11, "min": 5, "max": 6, "mean": 5.5}
    assert read(SALES, search="north", group="*", fields=["cents"])["body"] == [
        {"count": 2, "cents": totals}
    ]
    assert read(SALES, search="west", group="*")["body"] == [{"count": 0}]
    assert read(SALES, search="west", group="shop", sort="-count")["total"] == 0
    for sort in ("-cents.sum", "-cents"):
        reply = read(SALES, group="shop", fields=["shop", "cents"], sort=sort, limit=1)
        assert ([row["shop"] for row in reply["body"]], reply["total"]) == (["south"], 2)


def test_group_loses_nothing_to_a_name_or_a_type(read):
    assert read(SALES, group="count")["body"][0] == {"count": 2, "_count": 2}
    assert read(SALES, group="*", fields=["count"])["body"][0]["count"]["sum"] == 5
    assert [row["count"] for row in read(SALES, group="tax.rate")["body"]] == [2, 1]
    assert list(read(SALES, group="*", fields=["*"])["body"][0])[1:3] == ["cents", "count"]


def test_a_group_that_cannot_be_right_says_why(read):
    assert "nearest: shop" in read(SALES, group="shpo")["error"]
    assert "name a field in it: tax.rate" in read(SALES, group="tax")["error"]
    assert "do not apply to text" in read("a\nb", group="*")["note"]
    assert "decimal" in read([{"v": "1,50"}, {"v": "2"}], group="*", fields=["v"])["note"]
    assert "only the rows fetched" in read(SALES, more_pages=True, group="shop")["note"]


@pytest.mark.parametrize(
    "document",
    [
        "<List><Name>b</Name><IsTruncated>false</IsTruncated><Contents>{}</Contents></List>",
        "<feed><id>1</id><link a='1'/><link a='2'/><entry>{}</entry></feed>",
        "<Result><Owner><ID>1</ID></Owner><Buckets><Bucket>{}</Bucket></Buckets></Result>",
        "<export><made>today</made><file>{}</file></export>",
        "<catalog><total>1</total><book>{}</book></catalog>",
        "<s:Envelope><s:Body><Reply><Files><File>{}</File></Files></Reply></s:Body></s:Envelope>",
    ],
)
def test_a_list_of_one_is_still_a_row(make, server, document):
    row = "<Key>a.txt</Key><Size>5</Size><Tag>x</Tag><Tag>y</Tag>"
    agent = answering(server, make(), document.format(row), "text/xml")
    [group] = agent.call(group="Key", fields=["Size"])["body"]
    assert (group["Key"], group["count"], group["Size"]["sum"]) == ("a.txt", 1, 5)


def test_an_element_with_attributes_is_totalled_by_its_text(make, server):
    agent = answering(server, make(), "<a><b><p c='EUR'>5</p></b><b><p>17</p></b></a>", "text/xml")
    assert agent.call(group="*", fields=["p"])["body"][0]["p"]["sum"] == 22


@pytest.mark.parametrize(
    "document",
    [
        "<List><Name>b</Name><IsTruncated>false</IsTruncated></List>",
        "<r><total>0</total><users/></r>",
    ],
)
def test_an_empty_listing_has_no_rows(make, server, document):
    agent = answering(server, make(), document, "text/xml", code="read")
    assert agent.call(group="*")["body"] == [{"count": 0}]
    assert agent.run('rows("t")')["body"] == []


def test_a_lone_element_can_be_selected_as_a_row_or_as_a_member(make, server):
    agent = answering(server, make(), "<reply><user id='7'><age>3</age></user></reply>", "text/xml")
    assert agent.call(select="reply.user[*].age")["body"] == ["3"]
    assert agent.call(select="reply.user.@id")["body"] == "7"


@pytest.mark.parametrize(
    "body",
    [
        {"meta": [{"name": "id", "type": "Int"}, {"name": "v"}], "data": [[1, 5], [2, 9]]},
        {
            "results": [
                {"series": [{"name": "s", "columns": ["id", "v"], "values": [[1, 5], [2, 9]]}]}
            ]
        },
        {"cols": ["id", "v", "rare"], "rows": [[1, 5], [2, 9, "x"]]},
        {"columns": ["id", "v"], "index": [0, 1], "data": [[1, 5], [2, 9]]},
    ],
)
def test_tables_in_other_shapes_are_rows(make, server, body):
    server.answer(body)
    agent = Agent(make())
    reply = agent.call(group="*", fields=["v"])
    assert reply["body"][0]["v"]["sum"] == 14
    assert agent.kit.answer(reply["answer"]).body == body


def test_a_file_that_is_only_searched_or_read_by_line_is_lines(make, server):
    agent = answering(server, make(), "id,name\n1,Ann\n2,Bo\n", "text/csv")
    assert agent.call(search="bo")["body"] == "3: 2,Bo"
    assert agent.call(start=1, limit=1)["body"] == "1: id,name"
    assert agent.call(search="bo", select="$")["body"] == [{"id": "2", "name": "Bo"}]
    agent = answering(server, make(), "<a>\n<b>1</b>\n<b>2</b>\n</a>", "text/xml")
    assert agent.call(search="2")["body"] == "3: <b>2</b>"


def test_xml_on_one_line_is_searched_by_rows(make, server):
    agent = answering(server, make(), as_xml(ORDERS[:3]), "text/xml")
    assert rows_in(agent.call(search="002")["body"])[0]["id"] == "002"
    assert agent.call(select="#text")["body"] == as_xml(ORDERS[:3])


def test_the_advice_to_read_on_stays_with_rows_or_with_lines(make, server):
    agent = answering(server, make(), as_csv(ORDERS), "text/csv", max_chars=1000)
    first = agent.call()
    select, start = re.search(r"select=(\S+) with start=(\d+)", first["note"]).groups()
    assert (
        rows_in(agent.call(select=select, start=int(start))["body"])[0]["id"]
        == f"{int(start) - 1:03}"
    )
    agent = answering(server, make(), f"a\n{'x' * 1200}end\n", "text/csv", max_chars=1000)
    rest = re.search(r"select=(\S+) gives the rest", agent.call(start=2)["note"])[1]
    assert agent.call(select=rest)["body"].endswith("xend")


@pytest.mark.parametrize("response_format", [None, "csv"])
def test_a_handle_passes_on_the_bytes_as_received(make, server, response_format):
    content = as_csv(ORDERS[:2]).encode("utf-16")
    server.answer(content, headers={"Content-Type": "text/csv"})
    upload = make(
        name="put",
        method="PUT",
        body="${data}",
        parameters={"data": {"type": "string", "format": "binary"}},
    )
    agent = Agent(make(response_format=response_format), upload)
    handle = agent.call(sort="id")["answer"]
    body = ORDERS[:2] if response_format else as_csv(ORDERS[:2])
    assert agent.kit.answer(handle).body == body
    agent.call("put", json.dumps({"data": {"answer": handle}}))
    assert server.last.body == content
    agent.call("put", json.dumps({"data": {"answer": handle, "select": "[1].id"}}))
    assert server.last.body == b"001"


@pytest.mark.parametrize(
    "dates",
    [
        ["31.01.2020", "01.12.2025"],
        ["02.01.2020 09:00", "01.02.2020"],
        ["12/31/2019", "1/2/2020 9:05 AM", "1/2/2020 1:00 PM"],
        ["13/01/2020", "01/02/2020"],
        ["2020/9/30", "2020/10/1"],
        ["Sep 30, 2020", "April 1st, 2021"],
        ["30-Sep-2020", "01-Apr-2021"],
        ["Wed, 01 May 2024 10:00:00 GMT", "Mon, 06 Jan 2025 09:00:00 EST"],
    ],
)
def test_dates_in_one_spelling_sort_by_time_with_odd_values_last(read, dates):
    reply = read(["never", *dates], sort="-value")
    assert reply["body"] == [*reversed(dates), "never"]
    assert "not dates come last: 1" in reply["note"]
    assert "note" not in read(dates, sort="value")


@pytest.mark.parametrize(
    "dates",
    [
        ["01/02/2020", "02/01/2020"],
        ["13/01/2020", "01/13/2021"],
        ["2020-01-31", "01.12.2019"],
        ["1/2/20", "1/3/19"],
    ],
)
def test_other_dates_are_said_to_be_sorted_as_text(read, dates):
    assert "Sorted as text" in read(dates, sort="value")["note"]


ZONED = ["2024-05-01T10:00:00+02:00", "2024-05-01T09:30:00Z"]


@pytest.mark.parametrize(
    ("values", "test", "note"),
    [
        ([5, "500", 50], "> 10", "1 row could not be compared with a number: p is text there"),
        ([5, "5", "x"], "== 5", "1 row could not be compared"),
        (ZONED, "> '2024-05-01T09:00:00Z'", "compared as text"),
        (["31.01.2020", "01.12.2025"], "> '01.01.2021'", "compared as text"),
        (ZONED[1:], "> '2024-05-01'", ""),
        ([5, None, 50], "> 10", ""),
        ([5, "x"], "== 5", ""),
    ],
)
def test_a_filter_tells_of_what_it_could_not_compare(read, make, values, test, note):
    select = f"[?(@.p {test})]"
    told = [read([{"p": value} for value in values], select=select).get("note")]
    told.append(make(response_select=True).call({"select": select}).note)
    assert all(note in each if note else each is None for each in told)


def test_numbers_in_csv_are_not_ordered_as_text_in_silence(make, server):
    agent = answering(server, make(), "id,p\na,5\nb,500\nc,\nd,n/a\n", "text/csv")
    for bound in ("10", "'10'"):
        assert "sort by it instead" in agent.call(select=f"[?(@.p > {bound})]")["error"]
