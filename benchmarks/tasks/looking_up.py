"""How a scripted model learns of an operation. Every contender searches with the same words."""

import re

from benchmarks.tasks.conversation import Conversation

# The words that come first to mind, and those tried if the first do not find it.
_QUERIES = {
    "userGetCurrent": ("who am I", "get the authenticated user"),
    "issueListIssues": ("list issues of a repository", "list a repository's issues"),
    "issueGetComments": ("list comments of an issue", "list all comments on an issue"),
    "issueGetMilestone": ("get a milestone", "get milestone by id"),
    "repoGetRawFile": ("read a file", "get a raw file from a repository"),
    "repoGetContents": ("get the contents and sha of a file", "get contents of a file or dir"),
    "repoCreateFile": ("create a file", "create a file in a repository"),
    "repoUpdateFile": ("update a file", "update a file in a repository"),
    "issueListLabels": ("list labels of a repository", "get all of a repository's labels"),
    "issueCreateIssue": ("create an issue", "create issue with title"),
    "issueCreateComment": ("comment on an issue", "add a comment to an issue"),
    "issueEditIssue": ("close an issue", "edit an issue"),
    "issueAddLabel": ("add a label to an issue", "issue add label"),
    "repoListBranches": ("list branches", "list a repository's branches"),
}


def in_for_agent(talk: Conversation, *operations: str) -> None:
    """Its search takes several actions at once. A signature is enough, unless it was shortened."""
    talk.text("find_operations", {"query": ", ".join(_QUERIES[name][0] for name in operations)})
    for name in operations:
        _search(talk, name, "find_operations")
        signatures = re.findall(rf"\b{name}\((.*?)\)(?: ->| #)", _all_read(talk))
        if all("…" in signature for signature in signatures):
            talk.ask("describe_operation", name=name)


def in_searchable(talk: Conversation, *operations: str) -> None:
    """Its search shows no arguments."""
    for name in operations:
        _search(talk, name, "find_operations")
        talk.ask("describe_operation", name=name)


def in_code_mode(talk: Conversation, *operations: str, **options: int) -> None:
    for name in operations:
        _search(talk, name, "search", **options)
    talk.text("get_schema", {"tools": list(operations)})


def _search(talk: Conversation, name: str, tool: str, **more: int) -> None:
    """Not at all, if an earlier search showed it."""
    queries = list(_QUERIES[name])
    while not re.search(rf"\b{name}\b", _all_read(talk)):
        if not queries:
            raise LookupError(f"no search found {name}")
        talk.text(tool, {"query": queries.pop(0), **more})


def _all_read(talk: Conversation) -> str:
    return "\n".join(text for _, text in talk.replies)
