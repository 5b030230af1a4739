"""Listings of a real S3 server, which come as pages of XML."""

import pytest

from http_tool_adapters import HttpTool
from tests.support.agents import Agent
from tests.support.formats import rows_in
from tests.support.seaweed import BUCKET, object_sizes, s3_server

SIZES = object_sizes(2500)


@pytest.fixture(scope="module")
def listing(tmp_path_factory):
    with s3_server(tmp_path_factory.mktemp("s3"), SIZES) as url:
        yield lambda query, **options: HttpTool(
            name="t", url=f"{url}/{BUCKET}", query=query, required=[], **options
        )


VERSION_2 = {"list-type": 2, "prefix": "${prefix}", "continuation-token": "${continuation_token}"}


@pytest.mark.parametrize("query", [VERSION_2, {"marker": "${marker}"}])
def test_the_largest_object_is_found_in_one_call(listing, query):
    reply = Agent(listing(query)).call(pages=10, sort="-Size", limit=1)
    [row] = rows_in(reply["body"])
    assert (row["Key"], reply["total"]) == (max(SIZES, key=SIZES.get), 2500)
    assert "More pages" not in reply.text


def test_one_page_does_not_pass_for_the_bucket(listing):
    agent = Agent(listing(VERSION_2))
    first = agent.call(group="*", fields=["Size"])
    assert (first["body"][0]["count"], "More pages" in first["note"]) == (1000, True)
    [whole] = agent.read_answer(answer=first["answer"], pages=10, group="*", fields=["Size"])[
        "body"
    ]
    assert (whole["count"], whole["Size"]["sum"]) == (2500, sum(SIZES.values()))


def test_a_last_page_of_one_object_is_joined(listing):
    reply = Agent(listing(VERSION_2 | {"max-keys": 833})).call(pages=10, group="*")
    assert reply["body"] == [{"count": 2500}]


def test_a_listing_of_one_object_is_a_row(listing):
    reply = Agent(listing(VERSION_2)).call(
        arguments='{"prefix":"2020/report-0007"}', fields=["Key"]
    )
    assert rows_in(reply["body"]) == [{"Key": "2020/report-0007.txt"}]


def test_a_program_gets_every_page_as_data(listing):
    tool = listing(VERSION_2, response_format="xml", paginate=True, max_response_chars=None)
    body = tool.call().body
    assert [row["Key"] for row in body["ListBucketResult"]["Contents"]] == list(SIZES)
