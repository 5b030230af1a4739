"""What the repositories hold. The checks take their right answers from here."""

import io
import random
from typing import NamedTuple

from PIL import Image

# No task changes the shop, and each that changes another repository has its own part of it.
SHOP, WEBSITE, BACKLOG = "acme/shop", "acme/website", "acme/backlog"
USERS = ("designer", "tester", "support", "developer")
LABELS = ("bug", "feature", "docs", "stale", "urgent")
MILESTONE, DUE = "v2.0", "2031-03-14"
VERSIONS = {"main": "2.0.7", "release-1": "1.9.4", "new-cart": "2.1.3", "dark-mode": "2.0.11"}
WORD, LINE, SETTING_LINE, SETTING_VALUE = "voucher", 1234, 1618, 47
BUSIEST, LAST_WORD = 23, "The cause is a rounding error in the tax table."
CONFIG = "title = Acme\ntheme = light\nlanguage = en\nfooter = © Acme — all prices in €\n"
_PARTS = ("Cart", "Checkout", "Search", "Login", "Invoice", "Catalogue", "Wish list", "Profile")
_FAULTS = ("is slow", "loses input", "needs a filter", "shows old prices", "has no help page")
_PLACES = ("on phones", "after an update", "for guests", "at night", "in large orders")


class Issue(NamedTuple):
    """An issue as it is seeded. A comment is its author and its text."""

    number: int
    title: str
    body: str
    labels: tuple[str, ...] = ()
    author: str = USERS[0]
    is_open: bool = True
    in_milestone: bool = False
    comments: tuple[tuple[str, str], ...] = ()


def address(repo: str) -> dict[str, str]:
    """The arguments that name a repository."""
    return dict(zip(("owner", "repo"), repo.split("/"), strict=True))


def _shop_issue(number: int) -> Issue:
    pick = random.Random(number)
    title = f"{pick.choice(_PARTS)} {pick.choice(_FAULTS)} {pick.choice(_PLACES)}"
    steps = [f"{step}. Open the {pick.choice(_PARTS).lower()} page and wait." for step in (1, 2, 3)]
    if number in (9, 58, 104):
        steps.append(f"4. Enter a {WORD} code.")
    count = 9 if number == BUSIEST else pick.choice((0, 0, 0, 0, 1, 2))
    comments = [(pick.choice(USERS), f"Seen {pick.choice(_PLACES)} too.") for _ in range(count)]
    if number == BUSIEST:
        comments[-1] = ("developer", LAST_WORD)
    return Issue(
        number,
        title,
        f"{title}. To see it:\n\n" + "\n".join(steps),
        labels=(pick.choice(LABELS[:3]),),
        author=pick.choice(USERS),
        is_open=number % 13 != 0,
        in_milestone=number % 7 == 0,
        comments=tuple(comments),
    )


def _backlog_issue(number: int) -> Issue:
    """Thirteen are stale, and seven others tell of a crash."""
    is_stale = number % 3 == 0
    fault = "crashes" if number % 4 == 2 and not is_stale else _FAULTS[number % 5]
    title = f"{_PARTS[number % 8]} {fault} {_PLACES[number % 5]}"
    return Issue(number, title, f"{title}.", ("stale",) if is_stale else ("feature",))


def _rates() -> list[str]:
    pick = random.Random(0)
    lines = [f"RATE_{pick.getrandbits(24):06X} = {pick.randrange(10**5)}" for _ in range(2000)]
    lines[SETTING_LINE - 1] = f"RETRY_LIMIT = {SETTING_VALUE}"
    return lines


def _logo() -> bytes:
    file = io.BytesIO()
    Image.frombytes("RGB", (96, 96), random.Random(0).randbytes(96 * 96 * 3)).save(file, "PNG")
    return file.getvalue()


RATES, LOGO = _rates(), _logo()
ISSUES = {
    SHOP: [_shop_issue(number) for number in range(1, 131)],
    BACKLOG: [_backlog_issue(number) for number in range(1, 41)],
    WEBSITE: [
        Issue(1, "Add a page for the press", "With the logo in several sizes."),
        Issue(2, "Typo on the pricing page", "It says 'anual'."),
        Issue(3, "Footer overlaps the text", "On narrow screens."),
    ],
}
FILES = {
    SHOP: {
        "src/rates.py": "".join(f"{line}\n" for line in RATES).encode(),
        "docs/logo.png": LOGO,
        "VERSION": f"{VERSIONS['main']}\n".encode(),
    },
    WEBSITE: {"site.ini": CONFIG.encode()},
}
