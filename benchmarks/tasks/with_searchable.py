"""Scripted solutions with `searchable()`, as short as it allows.

They are granted what a model finds hard: a page size that just fits, exact counting, and base64.
"""

import itertools
import re
from base64 import b64decode, b64encode
from collections import Counter
from typing import Any

from benchmarks.tasks import checks, data
from benchmarks.tasks.conversation import CannotError, Conversation, Solution
from benchmarks.tasks.looking_up import in_searchable as look_up

_ROWS_THAT_FIT = 12


def _reply(talk: Conversation, name: str, repo: str, /, **arguments: Any) -> Any:
    if not any(tool == "describe_operation" and f'"{name}"' in text for tool, text in talk.replies):
        look_up(talk, name)
    return talk.ask("call_operation", name=name, arguments=data.address(repo) | arguments)


def _whole(talk: Conversation, name: str, repo: str, /, **arguments: Any) -> Any:
    reply = _reply(talk, name, repo, **arguments)
    if "note" in reply:
        raise CannotError(reply["note"])
    return reply["body"]


def _issues(talk: Conversation, repo: str, **arguments: Any) -> list[Any]:
    issues: list[Any] = []
    for page in itertools.count(1):
        rows = _whole(talk, "issueListIssues", repo, page=page, limit=_ROWS_THAT_FIT, **arguments)
        issues += rows
        if len(rows) < _ROWS_THAT_FIT:
            break
    return issues


def _visible_lines(talk: Conversation) -> list[str]:
    return _reply(talk, "repoGetRawFile", data.SHOP, filepath="src/rates.py")["body"].splitlines()


def whoami(talk: Conversation) -> object:
    look_up(talk, "userGetCurrent")
    user = talk.ask("call_operation", name="userGetCurrent")["body"]
    return user["login"], user["email"]


def top(talk: Conversation) -> object:
    return max(_issues(talk, data.SHOP), key=lambda issue: issue["comments"])["number"]


def count(talk: Conversation) -> object:
    """The note on a page that was cut says how long it was."""
    note = _reply(talk, "issueListIssues", data.SHOP, labels="bug", limit=50)["note"]
    return re.findall(r"\d+", note)[-1]


def mention(talk: Conversation) -> object:
    return [issue["number"] for issue in _issues(talk, data.SHOP, q=data.WORD)]


def comment(talk: Conversation) -> object:
    last = _whole(talk, "issueGetComments", data.SHOP, index=data.BUSIEST)[-1]
    return last["user"]["login"], last["body"]


def milestone(talk: Conversation) -> object:
    body = _whole(talk, "issueGetMilestone", data.SHOP, id=data.MILESTONE)
    return body["due_on"], body["open_issues"]


def line(talk: Conversation) -> object:
    lines = _visible_lines(talk)
    if len(lines) < data.LINE:
        raise CannotError("the file is cut before that line")
    return lines[data.LINE - 1]


def setting(talk: Conversation) -> object:
    found = [pair for pair in enumerate(_visible_lines(talk), 1) if "RETRY_LIMIT" in pair[1]]
    if not found:
        raise CannotError("the file is cut before that line")
    return found


def copy(talk: Conversation) -> object:
    content = _whole(talk, "repoGetContents", data.SHOP, filepath="docs/logo.png")["content"]
    return _reply(talk, "repoCreateFile", data.WEBSITE, filepath=checks.LOGO_COPY, content=content)


def edit(talk: Conversation) -> object:
    file = _whole(talk, "repoGetContents", data.WEBSITE, filepath="site.ini")
    content = b64encode(b64decode(file["content"]).replace(b"theme = light", b"theme = dark"))
    change = {"filepath": "site.ini", "sha": file["sha"], "content": content.decode()}
    return _reply(talk, "repoUpdateFile", data.WEBSITE, **change)


def report(talk: Conversation) -> object:
    labels = _whole(talk, "issueListLabels", data.WEBSITE)
    bug = [label["id"] for label in labels if label["name"] == "bug"]
    issue = {"title": checks.NEW_TITLE, "labels": bug, "assignees": ["tester"]}
    return _reply(talk, "issueCreateIssue", data.WEBSITE, **issue)


def close(talk: Conversation) -> object:
    number = _issues(talk, data.WEBSITE, q="typo")[0]["number"]
    _reply(talk, "issueCreateComment", data.WEBSITE, index=number, body=checks.REPLY)
    return _reply(talk, "issueEditIssue", data.WEBSITE, index=number, state="closed")


def bulk_close(talk: Conversation) -> object:
    return [
        _reply(talk, "issueEditIssue", data.BACKLOG, index=issue["number"], state="closed")
        for issue in _issues(talk, data.BACKLOG, labels="stale")
    ]


def bulk_label(talk: Conversation) -> object:
    return [
        _reply(talk, "issueAddLabel", data.BACKLOG, index=issue["number"], labels=["urgent"])
        for issue in _issues(talk, data.BACKLOG, state="all", q="crash")
    ]


def join_comments(talk: Conversation) -> object:
    return Counter(
        comment["user"]["login"]
        for bug in _issues(talk, data.SHOP, labels="bug")
        if bug["comments"]
        for comment in _whole(talk, "issueGetComments", data.SHOP, index=bug["number"])
    )


def join_branches(talk: Conversation) -> object:
    names = [branch["name"] for branch in _whole(talk, "repoListBranches", data.SHOP)]
    return {n: _whole(talk, "repoGetRawFile", data.SHOP, filepath="VERSION", ref=n) for n in names}


_EVERYDAY = (whoami, top, count, mention, comment, milestone, line, setting)
_CHANGES = (copy, edit, report, close)
_SEVERAL = (bulk_close, bulk_label, join_comments, join_branches)
SOLUTIONS: dict[str, Solution] = {
    solution.__name__.replace("_", "-"): solution for solution in _EVERYDAY + _CHANGES + _SEVERAL
}
