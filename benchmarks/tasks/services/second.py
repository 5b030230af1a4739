"""The second set, for a fresh model once the first has led to changes. Reading comes first."""

from collections import Counter
from collections.abc import Iterable
from decimal import Decimal

from benchmarks.tasks.services.ledger import CLAIMS, STAFF
from benchmarks.tasks.services.servers import CUSTOMERS, SIZES, Servers
from benchmarks.tasks.task import Task, gives_numbers, gives_pairs, gives_total
from tests.support.django_shop import ORDERS
from tests.support.meilisearch import BOOKS


def _add_up(amounts: Iterable[tuple[str, int]]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for name, amount in amounts:
        totals[name] += amount
    return totals


_SPENT = _add_up((order["customer"], order["cents"]) for order in ORDERS)
_PLAYS = sorted((b for b in BOOKS if b["genre"] == "play"), key=lambda book: -book["pages"])
_SUPPORT = {person["id"] for person in STAFF if person["team"] == "support"}


def _orders_are_moved(servers: Servers, _: str) -> bool:
    moved = [o | {"customer": "customer 9"} if o["customer"] == "customer 4" else o for o in ORDERS]
    return servers.orders() == moved


def _customers_are_removed(servers: Servers, _: str) -> bool:
    return servers.crm.customers == [c for c in CUSTOMERS if "@oldmail." not in (c.email or "")]


def _small_files_are_deleted(servers: Servers, _: str) -> bool:
    kept = {key: size for key, size in SIZES.items() if size >= 100 or not key.startswith("2022/")}
    return servers.sizes() == kept


def _claim_is_filed(servers: Servers, _: str) -> bool:
    *old, new = servers.ledger.claims
    filed = new["day"], new["staff"], new["category"], new["euros"]
    return old == CLAIMS and filed == ("2024-11-05", "004", "meals", "23.75")


TASKS = {
    "best-customer": Task(
        "Who has spent the most in the shop, and how many cents in all? As customer: cents.",
        gives_pairs(dict(_SPENT.most_common(1))),
    ),
    "no-email": Task(
        "For how many customers does the CRM have no email address? Just the number.",
        gives_total(sum(customer.email is None for customer in CUSTOMERS)),
    ),
    "space-by-year": Task(
        "How many bytes does each year's folder take in the reports bucket? As year: bytes.",
        gives_pairs(dict(_add_up((key[:4], size) for key, size in SIZES.items()))),
    ),
    "longest-plays": Task(
        "Which are the three longest plays in the library? Just their ids.",
        gives_numbers(book["id"] for book in _PLAYS[:3]),
    ),
    "short-books": Task(
        "How many of the library's books have fewer than 100 pages? Just the number.",
        gives_total(sum(book["pages"] < 100 for book in BOOKS)),
    ),
    "team-expenses": Task(
        "How much has the support team claimed in expenses, in euros? Just the number.",
        gives_total(sum(Decimal(c["euros"]) for c in CLAIMS if c["staff"] in _SUPPORT)),
    ),
    "move-orders": Task(
        'In the shop, "customer 4" is a duplicate of "customer 9". Move its orders over.',
        _orders_are_moved,
    ),
    "drop-customers": Task(
        "Remove every customer whose email is at oldmail.example from the CRM.",
        _customers_are_removed,
    ),
    "delete-files": Task(
        "Clear out the files under 100 bytes from the 2022 folder of the reports bucket.",
        _small_files_are_deleted,
    ),
    "file-claim": Task(
        "File an expense claim for Dalia: 23.75 euros for meals on 5 November 2024.",
        _claim_is_filed,
    ),
}
