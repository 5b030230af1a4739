"""Scripted solutions with `for_agent(code="write")`. Each gives its final answer."""

import json
from functools import partial
from typing import Any

from benchmarks.tasks import checks, data
from benchmarks.tasks.conversation import Conversation, Solution
from benchmarks.tasks.looking_up import in_for_agent as look_up
from benchmarks.tasks.scripts import SCRIPTS, Script

_RATES = {"filepath": "src/rates.py"}


def call(
    talk: Conversation, name: str, repo: str, arguments: dict[str, Any], **reading: Any
) -> Any:
    """The whole reply."""
    look_up(talk, name)
    text = json.dumps(data.address(repo) | arguments)
    return talk.ask("call_operation", name=name, arguments=text, **reading)


def whoami(talk: Conversation) -> object:
    look_up(talk, "userGetCurrent")
    user = talk.ask("call_operation", name="userGetCurrent")["body"]
    return user["login"], user["email"]


def _issues(talk: Conversation, arguments: dict[str, Any], **reading: Any) -> Any:
    return call(talk, "issueListIssues", data.SHOP, arguments, pages=10, **reading)


def top(talk: Conversation) -> object:
    reply = _issues(talk, {}, sort="-comments", limit=1, fields=["number", "title", "comments"])
    return reply["body"][0]["number"]


def count(talk: Conversation) -> object:
    return _issues(talk, {"labels": "bug"}, limit=1, fields=["number"])["total"]


def mention(talk: Conversation) -> object:
    reply = _issues(talk, {}, search=data.WORD, fields=["number", "title"])
    return [row["number"] for row in reply["body"]]


def comment(talk: Conversation) -> object:
    issue, fields = {"index": data.BUSIEST}, ["user.login", "body"]
    return call(talk, "issueGetComments", data.SHOP, issue, start=-1, fields=fields)["body"]


def milestone(talk: Conversation) -> object:
    body = call(talk, "issueGetMilestone", data.SHOP, {"id": data.MILESTONE})["body"]
    return body["due_on"], body["open_issues"]


def line(talk: Conversation, name: str = "repoGetRawFile", **reading: str) -> object:
    return call(talk, name, data.SHOP, _RATES, start=data.LINE, limit=1, **reading)["body"]


def setting(talk: Conversation, name: str = "repoGetRawFile", **reading: str) -> object:
    return call(talk, name, data.SHOP, _RATES, search="RETRY_LIMIT", **reading)["body"]


def copy(talk: Conversation) -> object:
    logo = call(talk, "repoGetRawFile", data.SHOP, {"filepath": "docs/logo.png"})
    file = {"filepath": checks.LOGO_COPY, "content": {"answer": logo["answer"]}}
    return call(talk, "repoCreateFile", data.WEBSITE, file, select="commit.sha")


def edit(talk: Conversation) -> object:
    path = {"filepath": "site.ini"}
    sha = call(talk, "repoGetContents", data.WEBSITE, path, select="sha")["body"]
    text = call(talk, "repoGetRawFile", data.WEBSITE, path)["body"]
    change = {"sha": sha, "content": {"content": text.replace("theme = light", "theme = dark")}}
    return call(talk, "repoUpdateFile", data.WEBSITE, path | change, select="commit.sha")


def report(talk: Conversation) -> object:
    labels = call(talk, "issueListLabels", data.WEBSITE, {}, fields=["id", "name"])["body"]
    bug = [label["id"] for label in labels if label["name"] == "bug"]
    issue = {"title": checks.NEW_TITLE, "labels": bug, "assignees": ["tester"]}
    return call(talk, "issueCreateIssue", data.WEBSITE, issue, select="number")


def close(talk: Conversation) -> object:
    found = call(talk, "issueListIssues", data.WEBSITE, {"q": "typo"}, fields=["number", "title"])
    issue = {"index": found["body"][0]["number"]}
    call(talk, "issueCreateComment", data.WEBSITE, issue | {"body": checks.REPLY}, select="id")
    return call(talk, "issueEditIssue", data.WEBSITE, issue | {"state": "closed"}, select="state")


def run_script(script: Script, talk: Conversation) -> object:
    look_up(talk, *script.operations)
    return talk.ask("run_code", code=script.code)["body"]


_EVERYDAY = (whoami, top, count, mention, comment, milestone, line, setting)
_CHANGES = (copy, edit, report, close)
SOLUTIONS: dict[str, Solution] = {
    **{solution.__name__: solution for solution in _EVERYDAY + _CHANGES},
    **{name: partial(run_script, script) for name, script in SCRIPTS.items()},
}
# The same file as the service sends it inside JSON.
FROM_BASE64: dict[str, Solution] = {
    solution.__name__: partial(solution, name="repoGetContents", select="content")
    for solution in (line, setting)
}
