"""Whether a task was done, by what Gitea now holds."""

from benchmarks.tasks import data
from benchmarks.tasks.data import BACKLOG, WEBSITE
from benchmarks.tasks.gitea import Gitea

NEW_TITLE, REPLY, LOGO_COPY = "Contact form rejects long names", "Fixed, thanks!", "static/logo.png"
STALE = {issue.number for issue in data.ISSUES[BACKLOG] if "stale" in issue.labels}
CRASHES = {issue.number for issue in data.ISSUES[BACKLOG] if "crash" in issue.title}


def logo_is_copied(gitea: Gitea, _: str) -> bool:
    return gitea.file(WEBSITE, LOGO_COPY) == data.LOGO


def theme_is_dark(gitea: Gitea, _: str) -> bool:
    return gitea.file(WEBSITE, "site.ini") == data.CONFIG.replace("light", "dark").encode()


def issue_is_filed(gitea: Gitea, _: str) -> bool:
    return [
        ([label["name"] for label in row["labels"]], (row["assignee"] or {}).get("login"))
        for row in gitea.rows(f"/repos/{WEBSITE}/issues")
        if row["title"] == NEW_TITLE
    ] == [(["bug"], "tester")]


def typo_is_closed(gitea: Gitea, _: str) -> bool:
    comments = gitea.send("GET", f"/repos/{WEBSITE}/issues/2/comments")
    closed = _numbers(gitea, WEBSITE, state="closed")
    return closed == {2} and [comment["body"] for comment in comments] == [REPLY]


def stale_are_closed(gitea: Gitea, _: str) -> bool:
    return _numbers(gitea, BACKLOG, state="closed") == STALE


def crashes_are_urgent(gitea: Gitea, _: str) -> bool:
    urgent = _numbers(gitea, BACKLOG, state="all", labels="urgent")
    return urgent == CRASHES <= _numbers(gitea, BACKLOG, state="all", labels="feature")


def _numbers(gitea: Gitea, repo: str, **query: str) -> set[int]:
    return {row["number"] for row in gitea.rows(f"/repos/{repo}/issues", **query)}
