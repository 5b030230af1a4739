"""The first set. Nothing is taken back, so a server's reading task comes before its change."""

from collections import Counter
from decimal import Decimal

from benchmarks.tasks.services.ledger import CLAIMS
from benchmarks.tasks.services.servers import CUSTOMERS, SIZES, Servers
from benchmarks.tasks.task import Task, gives_pairs, gives_total, says
from tests.support.django_shop import ORDERS
from tests.support.graphql_crm import ORDERS_EACH
from tests.support.meilisearch import BOOKS

_LARGEST = max(SIZES, key=SIZES.get)
_ORIGINAL, _COPY = "2021/report-0600.txt", "archive/report-0600.txt"
_MARCH_TRAVEL = [c for c in CLAIMS if c["category"] == "travel" and c["day"].startswith("2024-03")]


def _order_is_corrected(servers: Servers, _: str) -> bool:
    return servers.orders() == [o | {"cents": 4550} if o["id"] == 42 else o for o in ORDERS]


def _customer_is_added(servers: Servers, _: str) -> bool:
    *old, new = servers.crm.customers
    return (old, new.name, new.email) == (CUSTOMERS, "Quay Florist", "hello@quay.example")


def _report_is_copied(servers: Servers, _: str) -> bool:
    is_listed = servers.sizes() == SIZES | {_COPY: SIZES[_ORIGINAL]}
    return is_listed and servers.file(_COPY) == servers.file(_ORIGINAL)


def _book_is_added(servers: Servers, _: str) -> bool:
    return servers.books() == [
        *BOOKS,
        {"id": 500, "title": "Salt Roads", "genre": "novel", "pages": 312},
    ]


TASKS = {
    "revenue": Task(
        "What do all the orders in the shop come to, in cents? Just the number.",
        gives_total(sum(order["cents"] for order in ORDERS)),
    ),
    "paid-orders": Task(
        "In the CRM, what do the paid orders of customer 7 add up to, in cents? Just the number.",
        gives_total(sum(range(1, ORDERS_EACH + 1, 2))),  # odd ones are paid, and cost their number
    ),
    "largest-file": Task(
        "Which file in the reports bucket takes the most space?", says(_LARGEST.split("/")[1])
    ),
    "novel-pages": Task(
        "How many pages do the library's novels have altogether? Just the number.",
        gives_total(sum(book["pages"] for book in BOOKS if book["genre"] == "novel")),
    ),
    "claim-counts": Task(
        "How many expense claims are there in each category? As category: count.",
        gives_pairs(dict(Counter(claim["category"] for claim in CLAIMS))),
    ),
    "march-travel": Task(
        "How much did staff claim for travel in March 2024, in euros? Just the number.",
        gives_total(sum(Decimal(claim["euros"]) for claim in _MARCH_TRAVEL)),
    ),
    "correct-order": Task(
        "Order 42 in the shop has the wrong amount. It should be 45.50 euros.", _order_is_corrected
    ),
    "add-customer": Task(
        "Put Quay Florist into the CRM as a customer. Their address is hello@quay.example.",
        _customer_is_added,
    ),
    "copy-file": Task(
        f"In the reports bucket, keep a copy of {_ORIGINAL} as {_COPY}.", _report_is_copied
    ),
    "add-book": Task(
        'The library has a new novel, "Salt Roads", of 312 pages. Enter it with the id 500.',
        _book_is_added,
    ),
}
