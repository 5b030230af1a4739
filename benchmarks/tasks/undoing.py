"""Takes back what a task changed, so that the next contender starts from the same state."""

from benchmarks.tasks import checks, data
from benchmarks.tasks.data import BACKLOG, WEBSITE
from benchmarks.tasks.gitea import Gitea
from benchmarks.tasks.seeding import replace_file


def remove_logo(gitea: Gitea) -> None:
    if gitea.file(WEBSITE, checks.LOGO_COPY) is not None:
        address = f"/repos/{WEBSITE}/contents/{checks.LOGO_COPY}"
        gitea.send("DELETE", address, sha=gitea.send("GET", address)["sha"])


def restore_theme(gitea: Gitea) -> None:
    if gitea.file(WEBSITE, "site.ini") != data.CONFIG.encode():
        replace_file(gitea, WEBSITE, "site.ini", data.CONFIG)


def remove_new_issue(gitea: Gitea) -> None:
    for row in gitea.rows(f"/repos/{WEBSITE}/issues", state="all"):
        if row["number"] > len(data.ISSUES[WEBSITE]):
            gitea.send("DELETE", f"/repos/{WEBSITE}/issues/{row['number']}")


def reopen_typo(gitea: Gitea) -> None:
    _reopen(gitea, WEBSITE)
    for comment in gitea.send("GET", f"/repos/{WEBSITE}/issues/2/comments"):
        gitea.send("DELETE", f"/repos/{WEBSITE}/issues/comments/{comment['id']}")


def reopen_stale(gitea: Gitea) -> None:
    _reopen(gitea, BACKLOG)


def remove_urgent(gitea: Gitea) -> None:
    for row in gitea.rows(f"/repos/{BACKLOG}/issues", state="all", labels="urgent"):
        labels = data.ISSUES[BACKLOG][row["number"] - 1].labels
        gitea.send("PUT", f"/repos/{BACKLOG}/issues/{row['number']}/labels", labels=labels)


def _reopen(gitea: Gitea, repo: str) -> None:
    for row in gitea.rows(f"/repos/{repo}/issues", state="closed"):
        gitea.send("PATCH", f"/repos/{repo}/issues/{row['number']}", state="open")
