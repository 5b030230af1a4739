"""The tasks on Gitea, as a user would ask for them, each with its check."""

from collections import Counter

from benchmarks.tasks import checks, data, undoing
from benchmarks.tasks.data import BACKLOG, SHOP, WEBSITE
from benchmarks.tasks.gitea import ME, MY_EMAIL
from benchmarks.tasks.task import Task, gives_numbers, gives_pairs, says

_OPEN = [issue for issue in data.ISSUES[SHOP] if issue.is_open]
_BUGS = [issue for issue in _OPEN if "bug" in issue.labels]

TASKS = {
    "whoami": Task("Which account am I using, and what is its email address?", says(ME, MY_EMAIL)),
    "top": Task(
        f"Which open issue in {SHOP} has the most comments? Just its number.",
        gives_numbers([max(_OPEN, key=lambda issue: len(issue.comments)).number]),
    ),
    "count": Task(
        f"How many open issues in {SHOP} are labelled bug? Just the number.",
        gives_numbers([len(_BUGS)]),
    ),
    "mention": Task(
        f"Which open issues in {SHOP} mention a {data.WORD}? Just their numbers.",
        gives_numbers(issue.number for issue in _OPEN if data.WORD in issue.body),
    ),
    "comment": Task(
        f"Who commented last on issue {data.BUSIEST} of {SHOP}? Quote what they said.",
        says("developer", data.LAST_WORD.removesuffix(".")),
    ),
    "milestone": Task(
        f"When is milestone {data.MILESTONE} of {SHOP} due (as YYYY-MM-DD), "
        "and how many of its issues are still open?",
        says(data.DUE, sum(issue.in_milestone for issue in _OPEN)),
    ),
    "line": Task(
        f"What is on line {data.LINE} of src/rates.py in {SHOP}?", says(data.RATES[data.LINE - 1])
    ),
    "setting": Task(
        f"On which line of src/rates.py in {SHOP} is RETRY_LIMIT set, and to what?",
        says(data.SETTING_LINE, data.SETTING_VALUE),
    ),
    "copy": Task(
        f"Copy docs/logo.png from {SHOP} to {checks.LOGO_COPY} in {WEBSITE}.",
        checks.logo_is_copied,
        undoing.remove_logo,
    ),
    "edit": Task(
        f"In site.ini of {WEBSITE}, change the theme to dark. Leave the rest as it is.",
        checks.theme_is_dark,
        undoing.restore_theme,
    ),
    "report": Task(
        f'File an issue "{checks.NEW_TITLE}" in {WEBSITE}, labelled bug and assigned to tester.',
        checks.issue_is_filed,
        undoing.remove_new_issue,
    ),
    "close": Task(
        f'Reply "{checks.REPLY}" to the issue about a typo in {WEBSITE}, and close it.',
        checks.typo_is_closed,
        undoing.reopen_typo,
    ),
    "bulk-close": Task(
        f"Close every issue in {BACKLOG} that is labelled stale.",
        checks.stale_are_closed,
        undoing.reopen_stale,
    ),
    "bulk-label": Task(
        f"Add the label urgent to each issue in {BACKLOG} whose title tells of a crash.",
        checks.crashes_are_urgent,
        undoing.remove_urgent,
    ),
    "join-comments": Task(
        f"How many comments has each user written on the open bugs of {SHOP}? As user: count.",
        gives_pairs(dict(Counter(author for issue in _BUGS for author, _ in issue.comments))),
    ),
    "join-branches": Task(
        f"What does the file VERSION say on each branch of {SHOP}? As branch: version.",
        gives_pairs(dict(data.VERSIONS)),
    ),
}
