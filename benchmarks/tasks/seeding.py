"""Puts the data into an empty Gitea."""

import secrets
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.tasks import data
from benchmarks.tasks.gitea import Gitea, running_gitea


@contextmanager
def seeded_gitea() -> Iterator[Gitea]:
    with running_gitea() as gitea:
        _seed(gitea)
        yield gitea


def _seed(gitea: Gitea) -> None:
    for user in data.USERS:
        account = {"username": user, "email": f"{user}@example.com", "must_change_password": False}
        gitea.send("POST", "/admin/users", password=secrets.token_hex(), **account)
    gitea.send("POST", "/orgs", username="acme")
    for repo, issues in data.ISSUES.items():
        gitea.send("POST", "/orgs/acme/repos", name=repo.split("/")[1], default_branch="main")
        for user in data.USERS:
            gitea.send("PUT", f"/repos/{repo}/collaborators/{user}", permission="write")
        _add_issues(gitea, repo, issues)
    for repo, files in data.FILES.items():
        changes = [
            {"operation": "create", "path": path, "content": b64encode(content).decode()}
            for path, content in files.items()
        ]
        gitea.send("POST", f"/repos/{repo}/contents", files=changes)
    for branch, version in data.VERSIONS.items():
        if branch != "main":
            replace_file(gitea, data.SHOP, "VERSION", f"{version}\n", new_branch=branch)


def replace_file(gitea: Gitea, repo: str, path: str, text: str, **more: str) -> None:
    address = f"/repos/{repo}/contents/{path}"
    sha = gitea.send("GET", address)["sha"]
    gitea.send("PUT", address, sha=sha, content=b64encode(text.encode()).decode(), **more)


def _add_issues(gitea: Gitea, repo: str, issues: list[data.Issue]) -> None:
    labels = {
        name: gitea.send("POST", f"/repos/{repo}/labels", name=name, color="#336699")["id"]
        for name in data.LABELS
    }
    milestone = gitea.send(
        "POST", f"/repos/{repo}/milestones", title=data.MILESTONE, due_on=f"{data.DUE}T12:00:00Z"
    )
    for issue in issues:
        gitea.send(
            "POST",
            f"/repos/{repo}/issues",
            issue.author,
            title=issue.title,
            body=issue.body,
            labels=[labels[name] for name in issue.labels],
            milestone=milestone["id"] if issue.in_milestone else 0,
            closed=not issue.is_open,
        )
        for author, text in issue.comments:
            gitea.send("POST", f"/repos/{repo}/issues/{issue.number}/comments", author, body=text)
