"""Chromium records a small signed-in web app, and the recording becomes tools that work."""

import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import unquote

import pytest
from playwright.sync_api import sync_playwright

from http_tool_adapters import Bearer, HttpToolkit
from tests.browser.conftest import _OFFLINE
from tests.support.servers import Response

SESSION, TOKEN, CSRF = "sess4f9a1c77e2b0", "tok.b81d03f6aa59", "csrf77aa01be"
ME = {"id": 90417, "login": "marisol", "name": "Marisol Quint", "email": "mq@mail.example"}
NOTE = "3f2b8c1e-7d4a-4b6e-9a51-0c8e2f7d1b93"
PERSONAL = ["90417", "marisol", "quint", "mq@", "mq%40", NOTE, "biopsy", "correct-horse", "payslip"]
PAGE = b"""<!doctype html><link rel=stylesheet href=/app.css><img src=/avatars/marisol.png>
<script src=/app.js></script>"""
SCRIPT = b"""
(async () => {
  const json = (method, body) => ({method, body: JSON.stringify(body)});
  const signIn = json("POST", {email: "mq@mail.example", password: "correct-horse"});
  const {token, csrf} = await (await fetch("/api/session", signIn)).json();
  const api = async (path, init = {}) => {
    const headers = {Authorization: `Bearer ${token}`, "X-CSRF-Token": csrf};
    if (typeof init.body == "string") headers["Content-Type"] = "application/json";
    return (await fetch(`/api${path}`, {...init, headers})).json();
  };
  const me = await api("/me");
  const {notes} = await api(`/users/${me.login}/notes?q=biopsy&limit=5`);
  await api(`/users/${me.login}/notes`, json("POST", {text: "biopsy", to: {[me.email]: true}}));
  await api(`/notes/${notes[0].id}`, json("PATCH", {pinned: true}));
  await api(`/people/${encodeURIComponent(me.email)}`);
  await api(`/accounts/${me.id}`, {method: "PUT", body: new URLSearchParams({name: me.name})});
  const form = new FormData();
  form.append("title", "payslip");
  await api("/drafts", {method: "POST", body: form});
  form.append("file", new Blob(["payslip"]), "marisol.txt");
  await api("/files", {method: "POST", body: form});
  const query = "query Notes($owner: String!) { notes(owner: $owner) { id } }";
  await api("/graphql", json("POST", {query, variables: {owner: me.login}}));
  await fetch(`${OTHER}/collect?who=${me.login}`, {headers: {"X-Visitor": me.id}});
  document.title = "done";
})();
"""


def serve_app(request, other_url):
    files = {
        "/": (PAGE, "text/html"),
        "/app.js": (f'const OTHER = "{other_url}";'.encode() + SCRIPT, "text/javascript"),
        "/app.css": (b"", "text/css"),
    }
    if not request.path.startswith("/api/"):
        content, media = files.get(request.path, (b"", "image/png"))
        return Response(content, 200, {"Content-Type": media})
    if request.path == "/api/session":
        cookie = {"Set-Cookie": f"sid={SESSION}; Path=/; HttpOnly"}
        return Response({"token": TOKEN, "csrf": CSRF}, 200, cookie)
    sent = [request.headers.get(name) for name in ("cookie", "authorization", "x-csrf-token")]
    if sent != [f"sid={SESSION}", f"Bearer {TOKEN}", CSRF]:
        return Response({"error": "sign in"}, 401)
    notes = {"notes": [{"id": NOTE, "text": "biopsy"}], "readers": {ME["email"]: 1, "marisol": 2}}
    answers = {"me": ME, "notes": notes, "graphql": {"data": {"notes": [{"id": NOTE}]}}}
    return Response(answers.get(request.path.rpartition("/")[2], {"ok": True}))


@pytest.fixture
def recorded(server, other, tmp_path):
    server.respond = lambda request: serve_app(request, other.url)
    other.answer({}, 200, {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*"})
    path = tmp_path / "app.har"

    def record():
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=_OFFLINE
            )
            with browser.new_context(record_har_path=path) as context:
                page = context.new_page()
                page.goto(server.url)
                page.wait_for_function("document.title == 'done'")
            browser.close()

    # In a thread of its own, since the notebook's tests keep a Playwright open in this one.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(record).result()
    return path


def test_a_recording_becomes_tools_that_hold_nothing_of_its_user(
    recorded, server, other, tmp_path, monkeypatch
):
    private = [SESSION, TOKEN, CSRF, *PERSONAL]
    assert all(
        value in unquote(recorded.read_text()).lower() for value in private if "%" not in value
    )
    with pytest.warns(UserWarning, match="recorded values are not kept") as caught:
        bare = HttpToolkit.from_har(recorded, origin=server.url)
    [warning] = caught
    assert all(name in str(warning.message) for name in ("Authorization", "Cookie", "X-CSRF-Token"))
    assert bare.skipped == {"get_collect": f"goes to another origin, {other.url}"}
    assert bare["get_api_me"].call().status == 401
    bare.save(tmp_path / "tools.yaml")
    shown = [warning.message, (tmp_path / "tools.yaml").read_text(), [tool.schema for tool in bare]]
    kept = f"{shown} {pickle.dumps(bare)!r}".lower()
    assert [value for value in private if value in kept] == []

    for name, value in {"SESSION": SESSION, "TOKEN": TOKEN, "CSRF": CSRF}.items():
        monkeypatch.setenv(name, value)
    headers = {"Cookie": "sid=${env:SESSION}", "X-CSRF-Token": "${env:CSRF}"}
    kit = HttpToolkit.from_har(
        recorded, origin=server.url, auth=Bearer("${env:TOKEN}"), headers=headers
    )
    calls = {
        "post_api_session": ({"email": "e", "password": "p"}, "session", b'"password":"p"'),
        "get_api_me": ({}, "me", b""),
        "get_api_users_user_id_notes": ({"user_id": "b", "limit": 2}, "users/b/notes?limit=2", b""),
        "post_api_users_user_id_notes": ({"user_id": "b", "text": "t"}, "users/b/notes", b'"t"'),
        "patch_api_notes_note_id": ({"note_id": "n", "pinned": False}, "notes/n", b":false}"),
        "get_api_people_people_id": ({"people_id": "b@c"}, "people/b%40c", b""),
        "put_api_accounts_account_id": ({"account_id": 1, "name": "B o"}, "accounts/1", b"=B+o"),
        "post_api_drafts": ({"title": "t"}, "drafts", b'name="title"'),
        # Chromium does not record a form that has a file in it, so its fields are not known.
        "post_api_files": ({"body": {"title": "t"}}, "files", b'name="title"'),
        "Notes": ({"owner": "bo"}, "graphql", b'"variables":{"owner":"bo"}'),
    }
    assert [tool.name for tool in kit] == list(calls)
    for name, (arguments, target, in_body) in calls.items():
        assert kit[name].call(arguments).ok
        assert server.last.target == f"/api/{target}"
        assert in_body in server.last.body
