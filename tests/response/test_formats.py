"""XML, CSV and JSON Lines as data, by `response_format`, and the charsets of any text."""

import base64
import subprocess
import sys

import pytest

from http_tool_adapters import Bearer, DefinitionError, HttpToolkit
from tests.support.formats import answering, rows_in

CLEAN = 'id,name,note\n007,"Ann, Jr.","two\nlines"\n008,Zoë,\n'
ROWS = [
    {"id": "007", "name": "Ann, Jr.", "note": "two\nlines"},
    {"id": "008", "name": "Zoë", "note": ""},
]


@pytest.fixture
def parse(make, server):
    def parse(content, content_type="text/csv", path="/", status=200, headers=None, **options):
        content = content.encode() if isinstance(content, str) else content
        server.answer(content, status, {"Content-Type": content_type, **(headers or {})})
        return make(path, **{"response_format": "auto"} | options).call()

    return parse


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        'id,name,note\r\n007,"Ann, Jr.","two\nlines"\r\n008,Zoë,',
        'id,name,note\r007,"Ann, Jr.","two\nlines"\r008,Zoë,\r',
        'id;name;note\n007;Ann, Jr.;"two\nlines"\n008;Zoë;\n',
        'id\tname\tnote\n007\tAnn, Jr.\t"two\nlines"\n008\tZoë\t\n',
        'sep=|\nid|name|note\n007|Ann, Jr.|"two\nlines"\n008|Zoë|\n',
        '\n,,\nid,name,note\n\n007,"Ann, Jr.","two\nlines"\n,,\n008,Zoë,\n  \n',
        'id,name,note,\n007,"Ann, Jr.","two\nlines",\n008,Zoë,,\n',
        'id, name, note\n007, "Ann, Jr.", "two\nlines"\n008, Zoë, \n',
    ],
)
def test_csv_as_it_is_exported_gives_the_rows_of_a_clean_one(parse, content):
    result = parse(content)
    assert (result.body, result.note) == (ROWS, None)


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("a,a,,a_2\n1,2,3,4", [{"a": "1", "a_3": "2", "column_3": "3", "a_2": "4"}]),
        ("name,\nAnn,Oslo", [{"name": "Ann", "column_2": "Oslo"}]),
        ("id,,\nx,1,y", [{"id": "x", "column_2": "1", "column_3": "y"}]),
        ("#,v\n#1,x\ny,z", [{"#": "#1", "v": "x"}, {"#": "y", "v": "z"}]),
        ("#tag,n\n#a,1\n#b,2\n", [{"#tag": "#a", "n": "1"}, {"#tag": "#b", "n": "2"}]),
        (",v\n0,x", [{"column_1": "0", "v": "x"}]),
        (
            "price;cost\n1,5;2,5\n3,5;4",
            [{"price": "1,5", "cost": "2,5"}, {"price": "3,5", "cost": "4"}],
        ),
        ("tags\na;b\nc\nd|e", [{"tags": "a;b"}, {"tags": "c"}, {"tags": "d|e"}]),
        ("id,tags\n1,a;b;c\n2,d;e;f", [{"id": "1", "tags": "a;b;c"}, {"id": "2", "tags": "d;e;f"}]),
        ('size\tname\n5\t"big" pipe', [{"size": "5", "name": '"big" pipe'}]),
    ],
)
def test_odd_headers_and_values_lose_nothing(parse, content, rows):
    result = parse(content)
    assert (result.body, result.note) == (rows, None)


@pytest.mark.parametrize(
    ("content", "rows", "cause"),
    [
        ("Orders of May\n\n" + CLEAN, ROWS, "title line above the header left out: Orders of May"),
        ("Orders,,\nMade on,2024-05-01\n" + CLEAN, ROWS, "2 title lines"),
        ("# ----\r\n# Orders, all\r\n#\r\n\r\n" + CLEAN, ROWS, "3 title lines"),
        ("Account,Checking\nOwner,Ann\n\n" + CLEAN, ROWS, "2 title lines"),
        (CLEAN + CLEAN, ROWS * 2, "1 repeat of the header"),
        ("a,b\n1,2\n3", [{"a": "1", "b": "2"}, {"a": "3"}], "1 row with fewer cells"),
        ("a,b\n1,2,5", [{"a": "1", "b": "2", "column_3": "5"}], "beyond the header"),
        ("1,Ann\n2,Bo", [{"1": "2", "Ann": "Bo"}], "it may be data"),
        ("a,b\nx,1\nTotal,1", [{"a": "x", "b": "1"}, {"a": "Total", "b": "1"}], "the total"),
        ("a,b\ns,kg\n1,2\n1,2", [{"a": "s", "b": "kg"}, *[{"a": "1", "b": "2"}] * 2], "units"),
        ("Sales, May\na;b\nx;3,5", [{"a": "x", "b": "3,5"}], "title line"),
        ("a,b\n", [], "no rows below the header: a, b"),
    ],
)
def test_the_note_names_what_is_ambiguous(parse, content, rows, cause):
    result = parse(content)
    assert result.body == rows
    assert cause in result.note


def test_xml_has_members_attributes_and_lists_wherever_one_repeats(parse):
    document = """
    <?xml version="1.0"?><s:shop xmlns:s="urn:s" xmlns="urn:d" s:open="yes"><!-- hidden -->
      <order id="1"><tag>a &amp; b</tag><s:tag><![CDATA[<c>]]></s:tag></order>
      <order id="2"><tag>d</tag><note lang="en">late</note><gift/></order>
    </s:shop>"""
    second = {"@id": "2", "tag": ["d"], "note": {"@lang": "en", "#text": "late"}, "gift": None}
    orders = [{"@id": "1", "tag": ["a & b", "<c>"]}, second]
    assert parse(document, "application/soap+xml").body == {
        "shop": {"@open": "yes", "order": orders}
    }


def test_attributes_that_differ_only_in_their_prefix_are_both_kept(parse):
    body = parse('<a xml:lang="en" lang="de"/>', "text/xml").body
    assert body == {"a": {"@xml:lang": "en", "@lang": "de"}}


@pytest.mark.parametrize(("end", "is_deep"), [("]" * 300, True), ("", False)])
def test_json_is_called_too_deep_only_if_that_is_its_one_fault(parse, end, is_deep):
    note = parse("[" * 300 + end, "application/json", response_format=None).note
    assert ("levels deep" in (note or "")) == is_deep


@pytest.mark.parametrize(
    ("content", "content_type", "cause"),
    [
        ("<a><b></a>", "text/xml", "mismatched tag"),
        ('<!DOCTYPE a [<!ENTITY x "y">]><a>&x;</a>', "text/xml", "entities"),
        ('<!DOCTYPE a [<!ATTLIST a b CDATA "c">]><a/>', "text/xml", "default attributes"),
        ("<a>" * 101 + "</a>" * 101, "text/xml", "over 100 levels"),
        ('a,b\n1,"cut', "text/csv", "row 2"),
        ('{"a":1}\n\n{"a":', "application/jsonl", "line 3"),
    ],
)
def test_what_does_not_parse_stays_text_with_a_note(parse, content, content_type, cause):
    result = parse(content, content_type)
    assert result.body == content
    assert cause in result.note


@pytest.mark.parametrize("doctype", ['a SYSTEM "{}"', 'a [<!ENTITY x SYSTEM "{}">]'])
def test_nothing_that_a_document_names_is_fetched(parse, other, doctype):
    assert "entities" in parse(f"<!DOCTYPE {doctype.format(other.url)}><a>&x;</a>", "text/xml").note
    assert not other.received


CAPPED = """
import resource, httpx, psutil
from http_tool_adapters import HttpExecutor, HttpTool, HttpToolkit
levels = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 12))
documents = [
    f'<!DOCTYPE a [<!ENTITY e0 "ha">{levels}]><a>&e11;</a>',
    f'<!DOCTYPE a [<!ATTLIST b c CDATA "{"x" * 10**6}">]><a>{"<b/>" * 10**5}</a>',
    "<a>" * 3_000_000,
]
most = psutil.Process().memory_info().vms + 200 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (most, most))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
for text in documents:
    response = httpx.Response(200, headers={"Content-Type": "text/xml"}, content=text.encode())
    executor = HttpExecutor(transport=httpx.MockTransport(lambda _: response))
    tool = HttpTool(name="t", url="http://127.0.0.1/", executor=executor)
    print(HttpToolkit([tool]).for_agent()["t"].call().note)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_entities_and_depth_are_refused_under_a_memory_cap():
    notes = subprocess.check_output([sys.executable, "-c", CAPPED], text=True).splitlines()
    causes = ["has entities", "default attributes", "levels deep"]
    assert all(cause in note for cause, note in zip(causes, notes, strict=True))


@pytest.mark.parametrize(
    ("content_type", "path", "headers", "is_parsed"),
    [
        ("text/plain", "/export.CSV?x=1", {}, True),
        ("application/octet-stream", "/", {"Content-Disposition": "inline; filename=a.csv"}, True),
        ("text/plain", "/a.csv", {"Content-Disposition": "a; filename*0=a; filename*=b"}, True),
        ("text/plain", "/a.csv", {"Content-Disposition": "a; filename*=idna''x"}, True),
        ("text/plain", "/export", {}, False),
        ("text/html", "/export.csv", {}, False),
    ],
)
def test_the_extension_counts_where_the_type_says_nothing(
    parse, content_type, path, headers, is_parsed
):
    assert parse(CLEAN, content_type, path, headers=headers).body == (ROWS if is_parsed else CLEAN)


def test_a_named_format_overrides_the_type_but_not_for_a_failure(parse):
    assert parse(CLEAN, "text/html", response_format="CSV").body == ROWS
    assert parse("1.5", "text/plain", response_format="json").body == 1.5
    assert parse('{"a":1}', "application/json", response_format="jsonl").body == [{"a": 1}]
    assert parse('{"":1}', "text/xml", response_format="xml").body == {"": 1}
    assert parse("", "application/jsonl").body == []
    assert parse("No, sorry", status=403, response_format="csv").body == "No, sorry"
    assert parse(CLEAN, response_format=None).body == CLEAN


def test_parsing_comes_before_shaping_and_is_saved(parse, make):
    assert parse(CLEAN, response_path="[*].id").body == ["007", "008"]
    assert make(response_format="xml").to_dict()["response_format"] == "xml"
    with pytest.raises(DefinitionError, match="response_format"):
        make(response_format="yaml")


KEY = 'k3y"Zq&81]]>Tm4x'
ESCAPED = [
    ("text/csv", 'id,key\n1,"k3y""Zq&81]]>Tm4x"\n'),
    ("text/csv", 'id,key\n1,"k3y""Zq&81]]>Tm4x"\n'.encode("utf-16")),
    ("text/xml", "<a><key>k3y&quot;Zq&amp;81]]&gt;Tm4x</key></a>"),
    ("text/xml", '<a key="&#107;3y&#x22;Zq&#38;81]]>Tm4x"/>'),
    ("text/xml", '<a><![CDATA[k3y"Zq&81]]]]><![CDATA[>Tm4x]]></a>'),
    ("application/jsonl", '{"a":1}\n{"key":"k3y\\"Zq\\u002681]]>Tm4x"}\n'),
]
PUT_TOGETHER = [
    ("text/xml", '<a>k3<!-- -->y"Zq&amp;81]]&gt;Tm<b/>4x</a>'),
    ("application/octet-stream", 'id,key\n1,"k3y""Zq&81]]>Tm4x"\n'.encode("utf-16")),
]


@pytest.mark.parametrize(("content_type", "content"), ESCAPED + PUT_TOGETHER)
def test_an_escaped_credential_stays_masked(parse, make, server, content_type, content):
    shown = [parse(content, content_type, "/a.csv", auth=Bearer(KEY)).for_model()]
    agent = answering(server, make("/a.csv", auth=Bearer(KEY)), content, content_type)
    first = agent.call()
    shown += [first.text, agent.read_answer(answer=first["answer"], select="$").text]
    if (content_type, content) in ESCAPED:
        shown.append(make(auth=Bearer(KEY)).call().body)
    assert all("***" in text and "Tm4x" not in text for text in shown)


def test_a_credential_in_base64_in_a_row_stays_masked(make, server):
    content = f"encoding,content\nbase64,{base64.b64encode(KEY.encode()).decode()}\n"
    reply = answering(server, make(auth=Bearer(KEY)), content, "text/csv").call(fields=["content"])
    assert rows_in(reply["body"]) == [{"content": "***"}]


def test_a_credential_that_parsing_drops_is_not_passed_on_in_the_bytes(make, server):
    server.answer(b"<a><!-- a-long-token --></a>", headers={"Content-Type": "text/xml"})
    store = {}
    keeping = type("Store", (), {"mget": list, "mset": lambda _, pairs: store.update(pairs)})()
    tool = make(auth=Bearer("a-long-token"), response_format="xml")
    HttpToolkit([tool]).for_agent(store=keeping)["t"].call()
    assert [b"a-long-token" in record for record in store.values()] == [False]


@pytest.mark.parametrize(
    ("content", "content_type", "text", "is_damaged"),
    [
        ("a,é".encode("utf-16"), "text/csv", "a,é", False),
        ("a,é".encode("utf-16"), "text/csv; charset=utf-8", "a,é", False),
        ("朱镕基".encode("gbk"), "text/plain; charset=gb2312", "朱镕基", False),
        ("€5".encode("cp1252"), "text/plain; charset=iso-8859-1", "€5", False),
        ("\ufffd".encode(), "text/html", "\ufffd", False),
        (b"caf\xe9 noir", "text/plain; charset=utf-8", "caf\ufffd noir", True),
        (b'["\xc3\xa9 \xff"]', "application/json", ["é \ufffd"], True),
    ],
)
def test_text_is_decoded_as_browsers_do(parse, content, content_type, text, is_damaged):
    result = parse(content, content_type, response_format=None)
    assert (result.body, "replaced" in (result.note or "")) == (text, is_damaged)
