"""No answer, however formed, makes a call raise anything but an HttpToolError."""

import gzip
import json
import random
import zlib
from collections import Counter
from encodings.aliases import aliases

import pytest

from http_tool_adapters import Bearer, HttpToolError
from tests.support.servers import raw

TOKEN = "a-long-token"
ODD_STATUS_LINES = [
    *(b"HTTP/1.1 %d X" % status for status in (0, 100, 101, 204, 302, 304, 401, 429, 500, 999)),
    *(b"HTTP/1.0 200", b"HTTP/9.9 200 \xff", b"HTTP/1.1 2e2 X", b"ICY 200 OK", b""),
]
MEDIA = ["application/json", "text/html", "text/plain", "application/xml", "image/png", "", "é/;"]
CHARSETS = [*sorted(set(aliases.values())), "punycode", "idna", "undefined", "é", "x" * 300, "."]
# A redirect or a link here either stays on the test's server or is no address at all.
HEADERS = {
    "Content-Encoding": ["gzip", "deflate", "gzip, utf-8", "br", "gzip, gzip", ",", "é"],
    "Content-Length": ["0", "3", "-1", "²", "9" * 5000, "1, 2"],
    "Transfer-Encoding": ["chunked", "gzip"],
    "Location": ["/a", "", "/\xff", "http://[", "/%", "?\t", "http://"],
    "Link": ["</2>; rel=next", "<http://[>; rel=next", "<", "</é>; rel=next"],
    "Retry-After": ["0", "²", "nan", "-1", "9" * 400, "Mon, 99 Jan 99999 00:00:00 GMT"],
    "Set-Cookie": ["=", "a=é; expires=x"],
    "X-Shown": ["é" * 200, TOKEN, "", "\x00"],
}
SCALARS = [
    *("1", "-0.0", "null", "true", "NaN", "-Infinity", "1e400", "1e-" + "9" * 30, "9" * 5000),
    *("12345678901234567.89", "0." + "1" * 900, "9" * 400, '""', '"²"', '"\\ud83d"', '"\\u0000"'),
    *(f'"{TOKEN}"', '"/2"', '"' + "é" * 300 + '"', "[" * 190 + "1e400" + "]" * 190, "[" * 300),
]
KEYS = ['"items"', '"a"', '"next"', '"errors"', '""', '"\\u0000"', f'"{TOKEN}"']
MARKUP = [
    *(
        '<ol start="²">',
        "<li>",
        "<table><tr>",
        '<td colspan="²">',
        "<h" + "9" * 5000 + ">",
        "<pre>",
    ),
    *(
        "<a href>",
        "<img>",
        "<![x",
        "<!--",
        "&#xd800;",
        "&#9999999999;",
        "\x00",
        "é",
        " ",
        "<video>",
    ),
    *('<meta charset="utf-16">', "<meta charset=iso-2022-kr>", "<?xml encoding='x'?>", "<b>" * 400),
]
OPTIONS = {
    "response_path": ["items", "$..a", "items[?(@.a > 1)]", "$[*]", "a[1:]"],
    "response_fields": [["a", "items.a"]],
    "response_headers": [["X-Shown", "Location"]],
    "html_to_markdown": [True],
    "max_response_chars": [50, 150, None],
    "auth": [Bearer(TOKEN)],
    "paginate": [{"items": "items"}, {"next": "next", "items": "items"}, {"max_pages": 2}],
}
SELECTS = ["", "a", "$[1:]", "$[?(@.a >= 'x')]", "$[?(@ < 1.5)]", "$[?(@.a == @.items)]", "*.*"]


def any_json(rng, depth=3):
    kind = rng.randrange(3) if depth else 0
    if kind == 0:
        return rng.choice(SCALARS)
    if kind == 1:
        return "[" + ",".join(any_json(rng, depth - 1) for _ in range(rng.randrange(4))) + "]"
    return "{" + ",".join(f"{k}:{any_json(rng, depth - 1)}" for k in rng.sample(KEYS, 3)) + "}"


def any_answer(rng):
    markup = "".join(rng.choices(MARKUP, k=6))
    body = rng.choice([any_json(rng).encode()] * 3 + [markup.encode()] * 2 + [rng.randbytes(40)])
    headers = {name: rng.choice(texts) for name, texts in HEADERS.items() if rng.random() < 0.12}
    charset = rng.choice(["", "", f"; charset={rng.choice(CHARSETS)}"])
    headers["Content-Type"] = rng.choice(MEDIA) + charset
    if "Content-Encoding" in headers:
        body = rng.choice([gzip.compress, zlib.compress, bytes])(body)
    if rng.random() < 0.1:
        body = body[: rng.randrange(len(body))]
    status = rng.choice(ODD_STATUS_LINES) if rng.random() < 0.3 else b"HTTP/1.1 200 OK"
    head = "".join(f"{name}: {text}\r\n" for name, text in headers.items())
    return b"%s\r\n%s\r\n%s" % (status, head.encode(rng.choice(["utf-8", "latin-1"])), body)


def test_any_answer_gives_a_result_or_an_error_of_ours(call, make, server):
    rng, outcomes = random.Random(call.__name__), Counter()
    for _ in range(300):
        options = {name: rng.choice(some) for name, some in OPTIONS.items() if rng.random() < 0.4}
        tool = make(response_select=True, timeout=2, **options)
        server.answer_in_turn(raw(any_answer(rng)), raw(any_answer(rng)))
        try:
            result = call(tool, {"select": rng.choice(SELECTS)})
        except HttpToolError:
            outcomes["error"] += 1
            continue
        outcomes[type(result.body)] += 1
        text = result.for_model()
        assert json.loads(text.encode(), parse_constant=pytest.fail)["status"] == result.status
        assert len(text) <= (options.get("max_response_chars", 20_000) or len(text))
    assert all(outcomes[kind] for kind in ("error", dict, list, str, bytes))
