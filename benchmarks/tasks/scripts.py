"""The bulk changes and joins, each as one script."""

from typing import NamedTuple


class Script(NamedTuple):
    """The code, and the operations that must be known to write it."""

    operations: tuple[str, ...]
    code: str


_BULK_CLOSE = """
repo = {"owner": "acme", "repo": "backlog"}
stale = call("issueListIssues", {**repo, "labels": "stale", "limit": 50}, pages=10)
changes = [{**repo, "index": issue["number"], "state": "closed"} for issue in stale]
results = call_each("issueEditIssue", changes)
len([result for result in results if result["body"]["state"] == "closed"])
"""
_BULK_LABEL = """
repo = {"owner": "acme", "repo": "backlog"}
issues = call("issueListIssues", {**repo, "state": "all", "limit": 50}, pages=10)
numbers = [issue["number"] for issue in issues if "crash" in issue["title"].lower()]
results = call_each("issueAddLabel", [{**repo, "index": n, "labels": ["urgent"]} for n in numbers])
len(results)
"""
_JOIN_COMMENTS = """
repo = {"owner": "acme", "repo": "shop"}
bugs = call("issueListIssues", {**repo, "labels": "bug", "limit": 50}, pages=10)
discussed = [{**repo, "index": bug["number"]} for bug in bugs if bug["comments"]]
results = call_each("issueGetComments", discussed)
authors = [comment["user"]["login"] for result in results for comment in result["body"]]
{author: authors.count(author) for author in sorted(set(authors))}
"""
_JOIN_BRANCHES = """
repo = {"owner": "acme", "repo": "shop"}
branches = call("repoListBranches", {**repo, "limit": 50}, pages=10)
files = [{**repo, "filepath": "VERSION", "ref": branch["name"]} for branch in branches]
results = call_each("repoGetRawFile", files)
{file["ref"]: result["body"].strip() for file, result in zip(files, results)}
"""
SCRIPTS = {
    "bulk-close": Script(("issueListIssues", "issueEditIssue"), _BULK_CLOSE.strip()),
    "bulk-label": Script(("issueListIssues", "issueAddLabel"), _BULK_LABEL.strip()),
    "join-comments": Script(("issueListIssues", "issueGetComments"), _JOIN_COMMENTS.strip()),
    "join-branches": Script(("repoListBranches", "repoGetRawFile"), _JOIN_BRANCHES.strip()),
}
