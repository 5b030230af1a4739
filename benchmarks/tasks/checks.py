"""Whether a task was done, by its final answer or by what Gitea now holds."""

import re
from collections.abc import Callable, Iterable

from benchmarks.tasks import data
from benchmarks.tasks.data import BACKLOG, WEBSITE
from benchmarks.tasks.gitea import Gitea

Check = Callable[[Gitea, str], bool]
NEW_TITLE, REPLY, LOGO_COPY = "Contact form rejects long names", "Fixed, thanks!", "static/logo.png"
STALE = {issue.number for issue in data.ISSUES[BACKLOG] if "stale" in issue.labels}
CRASHES = {issue.number for issue in data.ISSUES[BACKLOG] if "crash" in issue.title}


def says(*facts: object) -> Check:
    patterns = [rf"(?<!\w){re.escape(str(fact))}(?![^\W_T]|\.\d)" for fact in facts]
    return lambda _, answer: all(re.search(pattern, answer) for pattern in patterns)


def gives_numbers(numbers: Iterable[int]) -> Check:
    """These and no others."""
    expected = set(numbers)
    return lambda _, answer: set(map(int, re.findall(r"\d+", answer))) == expected


def gives_pairs(pairs: dict[str, object]) -> Check:
    """Each name, with its own value as the next number."""

    def check(_: Gitea, answer: str) -> bool:
        found = {name: re.search(rf"{name}\D+(\d+(\.\d+)*)", answer) for name in pairs}
        return all(match and match[1] == str(pairs[name]) for name, match in found.items())

    return check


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
