"""Starts the five servers, joins their operations in one toolkit, and reads what they hold."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import httpx

from benchmarks.tasks.services.descriptions import LIBRARY_COLLECTION, declare_bucket
from benchmarks.tasks.services.ledger import ABOUT, Ledger
from http_tool_adapters import HttpToolkit
from tests.support.django_shop import SCHEMA_PATH, run_django
from tests.support.graphql_crm import Crm, Customer
from tests.support.meilisearch import KEY, run_meilisearch
from tests.support.seaweed import BUCKET, object_sizes, s3_server

SIZES = object_sizes()
_TRADES = ("Bakery", "Books", "Cycles", "Dental", "Farm", "Garage", "Hotel", "Optics", "Studio")
_PLACES = ("Bay", "Bridge", "Castle", "Forest", "Harbour", "Hill", "Lake", "Mill", "Park")


def _customer(number: int, *words: str) -> Customer:
    domain = "oldmail.example" if number % 47 == 0 else "example.com"
    email = f"{'.'.join(words).lower()}@{domain}" if number % 7 else None
    return Customer(code=number, number=number, name=" ".join(words), email=email)


# More than two of Strawberry's largest pages.
CUSTOMERS = [
    _customer(number, *words)
    for number, words in enumerate(product(("North", "South", "West"), _PLACES, _TRADES), 1)
]


class Servers(NamedTuple):
    """The running servers. They are read by httpx alone, so no check relies on what it checks."""

    shop_url: str
    crm: Crm
    bucket_url: str
    library_url: str
    ledger: Ledger

    def toolkit(self) -> HttpToolkit:
        shop = HttpToolkit.from_openapi(
            self.shop_url + SCHEMA_PATH, self.shop_url, include=["orders_*"]
        )
        library = HttpToolkit.from_postman(
            LIBRARY_COLLECTION, variables={"url": self.library_url, "key": KEY}
        )
        return (
            shop.prefixed("shop")
            + HttpToolkit.from_graphql(self.crm.url).prefixed("crm")
            + declare_bucket(self.bucket_url).prefixed("s3")
            + library.prefixed("library")
            + HttpToolkit.from_base_url(self.ledger.url, description=ABOUT).prefixed("expenses")
        )

    def orders(self) -> list[Any]:
        orders, url = [], f"{self.shop_url}/orders/"
        while url:
            page = _get(url).json()
            orders, url = orders + page["results"], page["next"]
        return orders

    def sizes(self) -> dict[str, int]:
        """Give the size of each object in the bucket, by its key."""
        sizes: dict[str, int] = {}
        while True:
            listing = _get(self.bucket_url, params={"marker": max(sizes, default="")})
            page = ElementTree.fromstring(listing.content)
            for entry in page.iterfind("{*}Contents"):
                sizes[entry.findtext("{*}Key")] = int(entry.findtext("{*}Size"))
            if page.findtext("{*}IsTruncated") != "true":
                return sizes

    def file(self, key: str) -> bytes:
        return _get(f"{self.bucket_url}/{key}").content

    def books(self) -> list[Any]:
        """Give the books by their ids' order, once Meilisearch has made its queued changes."""

        def list_results(path: str) -> list[Any]:
            headers = {"Authorization": f"Bearer {KEY}"}
            return _get(self.library_url + path, headers=headers).json()["results"]

        while list_results("/tasks?statuses=enqueued,processing"):
            time.sleep(0.05)
        books = list_results("/indexes/books/documents?limit=1000")
        return sorted(books, key=lambda book: int(book["id"]))


@contextmanager
def running_servers() -> Iterator[Servers]:
    with (
        tempfile.TemporaryDirectory() as folder,
        run_django(Path(folder)) as shop_url,
        Crm() as crm,
        s3_server(Path(folder), SIZES) as s3_url,
        run_meilisearch(Path(folder)) as library_url,
        closing(Ledger()) as ledger,
    ):
        crm.customers = list(CUSTOMERS)
        yield Servers(shop_url, crm, f"{s3_url}/{BUCKET}", library_url, ledger)


def _get(url: str, **options: Any) -> httpx.Response:
    return httpx.get(url, timeout=60, trust_env=False, **options).raise_for_status()
