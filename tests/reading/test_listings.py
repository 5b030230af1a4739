"""Listings shaped like real services', which must count right with no row, one row or several."""

import pytest

from tests.support.agents import Agent
from tests.support.formats import answering

ROW = "<Key>k</Key><Size>5</Size>"
METADATA = "<ResponseMetadata><RequestId>r</RequestId></ResponseMetadata>"
SOAP = "<Envelope><Header><Session><id>1</id></Session></Header><Body>{}</Body></Envelope>"
# Each is a document with a place for its rows, and one row.
LISTINGS = {
    "RSS": (
        "<rss><channel><title>T</title><category>a</category><category>b</category>"
        "<image><url>u</url></image>{}</channel></rss>",
        f"<item>{ROW}</item>",
    ),
    "Atom": (
        "<feed><title>T</title><link href='a'/><link href='b'/>{}</feed>",
        f"<entry>{ROW}</entry>",
    ),
    "SOAP": (SOAP.format("<GetResponse><GetResult>{}</GetResult></GetResponse>"), f"<O>{ROW}</O>"),
    "SOAP with a count": (
        SOAP.format("<Found><Message>ok</Message><Count>0</Count><Files>{}</Files></Found>"),
        f"<File>{ROW}</File>",
    ),
    "rows with details": ("<R>{}</R>", f"<O>{ROW}<Lines><Line><n>1</n></Line></Lines></O>"),
    "S3 versions": (
        "<List><Name>b</Name><Prefix/><IsTruncated>false</IsTruncated>{}</List>",
        f"<Version>{ROW}</Version>",
    ),
    "IAM": (
        "<R><ListResult><IsTruncated>false</IsTruncated><Users>{}</Users></ListResult>"
        f"{METADATA}</R>",
        f"<member>{ROW}</member>",
    ),
    "SQS": (f"<R><ReceiveResult>{{}}</ReceiveResult>{METADATA}</R>", f"<Message>{ROW}</Message>"),
    "EC2": ("<R><requestId>r</requestId><volumeSet>{}</volumeSet></R>", f"<item>{ROW}</item>"),
    "Azure": ("<R><Prefix>p</Prefix><Blobs>{}</Blobs><NextMarker/></R>", f"<Blob>{ROW}</Blob>"),
    "WebDAV": (
        "<d:multistatus>{}</d:multistatus>",
        f"<d:response>{ROW}{'<d:propstat><d:status>200</d:status></d:propstat>' * 2}</d:response>",
    ),
    "sitemap": ("<urlset>{}</urlset>", f"<url>{ROW}<images/></url>"),
}


@pytest.mark.parametrize("count", [0, 1, 3])
@pytest.mark.parametrize("service", LISTINGS)
def test_an_xml_listing_has_as_many_rows_as_were_sent(make, server, service, count):
    document, row = LISTINGS[service]
    agent = answering(server, make(), document.format(row * count), "text/xml", code="read")
    assert agent.call(group="*")["body"] == [{"count": count}]
    assert agent.run('[row["Size"] for row in rows("t")]')["body"] == ["5"] * count


def test_a_list_of_identifiers_is_not_taken_for_a_record(make, server):
    document = "<Result><Count>2</Count><IdList><Id>7</Id><Id>8</Id></IdList></Result>"
    agent = answering(server, make(), document, "text/xml", code="read")
    assert agent.run('rows("t")')["body"] == ["7", "8"]


@pytest.mark.parametrize(
    ("document", "told"),
    [
        (SOAP.format("<s:Fault><faultstring>Denied</faultstring></s:Fault>"), "Denied"),
        (f"<R><error code='5'>Too late</error><item>{ROW}</item></R>", "Too late"),
        ("<R><success>false</success></R>", "no one list"),
        (f"<R><ListResult><Url>u</Url></ListResult>{METADATA}</R>", "no one list"),
    ],
)
def test_what_is_no_listing_does_not_pass_for_rows(make, server, document, told):
    agent = answering(server, make(), document, "text/xml", code="read")
    assert told in agent.run('rows("t")')["error"]


def test_a_nil_element_is_grouped_as_null(make, server):
    agent = answering(server, make(), "<a><b><c xsi:nil='true'/></b><b><c/></b></a>", "text/xml")
    assert agent.call(group="c")["body"] == [{"c": None, "count": 2}]


COLUMNS = [{"name": "id", "type": "int"}, {"name": "v", "type": "int"}]
TABLES = {
    "Snowflake": lambda rows: {"resultSetMetaData": {"rowType": COLUMNS}, "data": rows},
    "Databricks": lambda rows: {
        "manifest": {"schema": {"columns": COLUMNS}},
        "result": {"data_array": rows},
    },
    "Pinot": lambda rows: {"table": {"dataSchema": {"columnNames": ["id", "v"]}, "rows": rows}},
    "OpenSearch": lambda rows: {"schema": COLUMNS, "datarows": rows, "status": 200},
    "Trino": lambda rows: {"id": "q", "columns": COLUMNS, "data": rows, "warnings": []},
}


@pytest.mark.parametrize("count", [0, 3])
@pytest.mark.parametrize("service", TABLES)
def test_a_table_has_its_rows_wherever_its_columns_lie(make, server, service, count):
    server.answer(TABLES[service]([[1, 5]] * count))
    agent = Agent(make(), code="read")
    assert agent.call(group="*")["body"] == [{"count": count}]
    assert agent.run('rows("t")')["body"] == [{"id": 1, "v": 5}] * count


def test_lists_of_lists_elsewhere_are_not_named_by_the_columns(read):
    body = {"fields": COLUMNS, "geometry": {"coordinates": [[1, 2]]}, "errors": []}
    assert read(body)["body"] == body


def test_each_of_several_tables_has_its_own_columns_and_is_named(read):
    body = {name: {"columns": [name], "rows": [[1]]} for name in "ab"}
    assert "select one of a.rows, b.rows" in read(body, group="*")["note"]
    assert read(body, select="b.rows")["body"] == [{"b": 1}]


def test_values_that_are_whole_are_not_said_to_be_shortened(make, server):
    server.answer([{"who": f"customer {n % 3}", "cents": n} for n in range(9)])
    assert Agent(make()).call(group="who", fields=["cents"]).get("note") is None


def test_decoded_values_that_are_whole_are_not_said_to_be_shortened(make, server):
    server.answer([{"id": n, "encoding": "base64", "content": "aGkgdGhlcmU="} for n in range(9)])
    reply = Agent(make()).call(fields=["content"])
    assert reply["body"][0] == {"content": "hi there"}
    assert "short" not in reply.get("note", "")
