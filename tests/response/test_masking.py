"""Every echo of a credential is masked, and nothing else."""

import html
import json
import random
import string
from urllib.parse import quote, quote_plus

import httpx
import pytest

from http_tool_adapters import ApiKey, Bearer, BlockedError
from tests.support.servers import Response, redirect

KEY = "k3y+Zq/81-x_Tm4"
TEXT = {"Content-Type": "text/plain; charset=utf-8"}


def in_json(text):
    return json.dumps(text)[1:-1]


def as_units(text):
    return "".join(f"\\u{unit}" for unit in text.encode("utf-16-be").hex(" ", 2).split())


def as_percents(text):
    return "".join(f"%{byte:02x}" for byte in text.encode())


# As encoders escape, and then ways to write any one character.
ENCODERS = [
    str,
    in_json,
    lambda text: in_json(text).replace("/", "\\/").replace("&", "\\u0026"),
    lambda text: quote(text, safe=""),
    html.escape,
    lambda text: html.escape(text).replace("+", "&plus;").replace("/", "&sol;"),
]
SPELLINGS = [as_units, as_percents, lambda c: f"&#{ord(c)};", lambda c: f"&#x{ord(c):04X};"]


def echo_of(secret, rng):
    spell = rng.choice(SPELLINGS)
    spelled = "".join(spell(c) if c in "\\%&" or rng.random() < 0.3 else c for c in secret)
    first = rng.choice([spelled, quote_plus(secret), rng.choice(ENCODERS)(secret)])
    return rng.choice(ENCODERS)(first)


@pytest.mark.parametrize("seed", range(30))
def test_every_echo_is_masked_and_nothing_else(make, server, seed):
    rng = random.Random(seed)
    alphabet = string.ascii_letters + string.digits + "-_+/.~!\\%&<>'\" é東😀" * rng.randrange(4)
    secret = "".join(["S", *rng.choices(alphabet, k=rng.randint(6, 40)), "9"])
    innocent = ["100%", "\\", "&", "%41", "\\u006b", "&amp;", "é", "x" * 3000, secret[:-1] + "|"]
    sent, expected = [], []
    for _ in range(40):
        before, after = (rng.choice(ENCODERS)(rng.choice(innocent)) for _ in range(2))
        sent += [f"{before} {echo_of(secret, rng)} {after}", echo_of(secret[:-1] + "|", rng)]
        expected += [f"{before} *** {after}", sent[-1]]
    tool = make(auth=ApiKey("k", secret, "query"))
    server.answer(sent)
    assert tool.call().body == expected
    server.answer("\n".join(sent).encode(), headers=TEXT)
    assert tool.call().body.split("\n") == expected


def test_no_place_in_a_long_answer_is_overlooked(make, server):
    server.answer(f"{as_units(KEY)} ".encode() * 3000, headers=TEXT)
    assert make(auth=Bearer(KEY)).call().body == "*** " * 3000


def test_a_near_echo_is_left_alone(make, server):
    token = "a-b_" * 40 + "a"
    server.answer([token[:-1], token])
    assert make(auth=Bearer(token)).call().body == [token[:-1], "***"]


def test_headers_bytes_and_numbers_are_masked(make, server):
    headers = {"Content-Type": "image/png", "X-Echo": as_percents(KEY)}
    server.answer(b"\xff" + as_percents(KEY).encode() + b"\x00", headers=headers)
    result = make(auth=Bearer(KEY)).call()
    assert (result.body, result.headers["x-echo"]) == (b"\xff***\x00", "***")
    server.answer([12345678, 1234567, 1.5, None, True])
    assert make(auth=Bearer("12345678")).call().body == ["***", 1234567, 1.5, None, True]


@pytest.mark.parametrize(
    "headers",
    [
        {"Authorization": f"Token token={KEY}"},
        {"Authorization": f'Token realm="the-realm", token="{KEY}", email=a@b.example'},
        {"Authorization": f"HMAC-SHA256 SignedHeaders=the-realm,Signature={KEY}"},
        {"Cookie": f's="{KEY}"'},
        {"Cookie": f"lang=the-realm; s={quote(KEY, safe='')}"},
    ],
)
def test_the_secret_part_of_a_header_is_masked(make, server, headers):
    server.answer([KEY, "the-realm", "a@b.example"])
    assert make(headers=headers).call().body == ["***", "the-realm", "a@b.example"]


def test_a_digest_does_not_make_its_path_or_user_secret(make, server):
    challenge = {"WWW-Authenticate": 'Digest realm="the-realm", nonce="n", qop="auth"'}
    body = ["/a/long/path", "a-long-user", "the-realm"]
    server.answer_in_turn(Response(status=401, headers=challenge), Response(body))
    assert make(body[0], auth=httpx.DigestAuth(body[1], "p")).call().body == body


@pytest.mark.parametrize(
    "cookie",
    [
        f"sid={KEY}; tz=Europe/Paris",
        f"where=Europe/Paris; sid={KEY}",
        "sid=${env:SID}; tz=Europe/Paris",
        "sid=${env:SID}; user_tz=${env:PLACE}",
        "${env:JAR}",
    ],
)
def test_a_preference_cookie_is_not_masked(make, server, monkeypatch, cookie):
    monkeypatch.setenv("SID", KEY)
    monkeypatch.setenv("PLACE", "Europe/Paris")
    monkeypatch.setenv("JAR", f"sid={KEY}; tz=Europe/Paris")
    server.answer([KEY, "Europe/Paris"])
    assert make(headers={"Cookie": cookie}).call().body == ["***", "Europe/Paris"]


def test_masked_names_lose_no_member(make, server):
    server.answer({KEY: 1, "another-secret": 2, "*** (2)": 3})
    tool = make(auth=Bearer(KEY), headers={"X-Api-Key": "another-secret"})
    assert tool.call().body == {"***": 1, "*** (3)": 2, "*** (2)": 3}


@pytest.mark.parametrize("key", ["ab3x9", "hello", "54321"])
@pytest.mark.parametrize(
    "target",
    ["/?token=KEY", "/?t=KEY&a=1", "/?back=%2Fx%3Fk%3DKEY%26a%3D1", "/?back=/x?k=KEY"],
)
def test_a_short_key_stays_home(make, server, other, key, target):
    tool, target = make(auth=ApiKey("k", key, "query")), target.replace("KEY", key)
    server.answer_in_turn(redirect(other.url + target), redirect(target), Response())
    with pytest.raises(BlockedError, match="credential in the address") as caught:
        tool.call()
    assert other.received == []
    assert target.replace(key, "***") in str(caught.value)
    assert target.replace(key, "***") in tool.call().url


@pytest.mark.parametrize(
    ("key", "target"),
    [("ab3x9", "/cab3x9?v=ab3x90"), ("files", "/files/a?q=profiles"), ("1", "/1?page=1")],
)
def test_a_short_key_blocks_no_innocent_address(make, server, other, key, target):
    server.respond = lambda _: redirect(other.url + target)
    assert make(auth=ApiKey("k", key, "query")).call().url == other.url + target
