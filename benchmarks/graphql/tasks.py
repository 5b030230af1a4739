"""Ten everyday tasks on GitHub's schema, each with the fields that its requests must select."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

Selected = Iterable[tuple[str, Mapping[str, Any]]]
_REPOSITORY = {"Query.repository": {"owner": "acme", "name": "rocket"}}


class Task(NamedTuple):
    """`needs` maps `Type.field`, or several with | between, to arguments that it must be given."""

    wording: str
    needs: dict[str, dict[str, Any]]

    def missing(self, selected: Selected) -> list[str]:
        return [
            fields
            for fields, wanted in self.needs.items()
            if not any(
                name in fields.split("|") and _has(given, wanted) for name, given in selected
            )
        ]


def _has(given: Any, wanted: Any) -> bool:
    if isinstance(wanted, dict):
        return isinstance(given, dict) and all(_has(given.get(k), v) for k, v in wanted.items())
    return given == wanted


TASKS = {
    "bugs": Task(
        "List the titles of the open issues labelled bug in acme/rocket.",
        _REPOSITORY
        | {"Repository.issues": {"states": ["OPEN"], "labels": ["bug"]}, "Issue.title": {}},
    ),
    "stars": Task(
        "How many stars and forks does acme/rocket have?",
        _REPOSITORY
        | {
            "Repository.stargazerCount|StargazerConnection.totalCount": {},
            "Repository.forkCount|RepositoryConnection.totalCount": {},
        },
    ),
    "release": Task(
        "What is the tag of the latest release of acme/rocket?",
        _REPOSITORY
        | {"Repository.latestRelease|Repository.releases": {}, "Release.tagName|Release.tag": {}},
    ),
    "reviews": Task(
        "Who reviewed pull request 42 of acme/rocket, and with what verdict?",
        _REPOSITORY
        | {
            "Repository.pullRequest": {"number": 42},
            "PullRequestReview.author": {},
            "PullRequestReview.state": {},
        },
    ),
    "files": Task(
        "Which files does pull request 42 of acme/rocket change?",
        _REPOSITORY | {"Repository.pullRequest": {"number": 42}, "PullRequestChangedFile.path": {}},
    ),
    "mine": Task(
        "Name my own five most starred repositories.",
        {
            "Query.viewer": {},
            "User.repositories": {"orderBy": {"field": "STARGAZERS", "direction": "DESC"}},
            "Repository.name|Repository.nameWithOwner": {},
        },
    ),
    "members": Task(
        "List the logins of the members of the organization acme.",
        {
            "Query.organization": {"login": "acme"},
            "Organization.membersWithRole": {},
            "User.login": {},
        },
    ),
    "search": Task(
        "Search for repositories about telescopes, and give their names.",
        {"Query.search": {"type": "REPOSITORY"}, "Repository.name|Repository.nameWithOwner": {}},
    ),
    "report": Task(
        'Open an issue titled "Fuel leak" in acme/rocket.',
        _REPOSITORY
        | {
            "Mutation.createIssue": {
                "input": {"repositoryId": "Repository_1", "title": "Fuel leak"}
            }
        },
    ),
    "comment": Task(
        'Comment "Fixed" on issue 7 of acme/rocket.',
        _REPOSITORY
        | {
            "Repository.issue|Repository.issueOrPullRequest": {"number": 7},
            "Mutation.addComment": {"input": {"subjectId": "Issue_1", "body": "Fixed"}},
        },
    ),
}
