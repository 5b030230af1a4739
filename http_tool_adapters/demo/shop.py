"""The sample API's behaviour: a made-up bookshop, with a weather report for browsing days."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from http_tool_adapters.demo.description import RECORDS, describe, describe_branches

Reply = tuple[int, Any]

_CELSIUS = {"Paris": 18.5, "Oslo": 7.0, "Tokyo": 22.0, "São Paulo": 27.5}
_USERS = {"Bearer token-for-north": "north", "Bearer token-for-south": "south"}
_SUBJECTS = ("Rivers", "Comets", "Bridges", "Orchards", "Glaciers", "Lanterns", "Harbours")
_BOOKS = [
    {
        "id": n,
        "title": f"{_SUBJECTS[n % 7]}, volume {n // 7 + 1}",
        "price": 8 + n % 23,
        "stock": n % 5,
    }
    for n in range(1, 5001)
]


class Request(NamedTuple):
    """What the shop reads of a request."""

    method: str
    path: str
    query: dict[str, str]
    authorization: str
    body: dict[str, Any]


class Shop:
    """The records and the endpoints."""

    def __init__(self) -> None:
        self.orders: list[dict[str, Any]] = []
        self._records: dict[str, dict[int, Any]] = {
            name: {1: {"id": 1, "name": f"first of the {name}"}} for name in RECORDS
        }

    def answer(self, request: Request) -> Reply:
        collection, _, item = request.path.strip("/").partition("/")
        if collection in self._records and re.fullmatch(r"\d{0,9}", item):
            return self._record(request, self._records[collection], int(item or 0))
        handlers: dict[tuple[str, str], Callable[[Request], Reply]] = {
            ("GET", "weather"): self._weather,
            ("GET", "books"): self._books,
            ("POST", "login"): self._login,
            ("GET", "me"): self._me,
            ("POST", "orders"): self._order,
            ("GET", "branches"): self._branch_orders,
            ("POST", "branches"): self._branch_orders,
            ("GET", "openapi.json"): lambda _: (200, describe()),
            ("GET", "branches.json"): lambda _: (200, describe_branches()),
        }
        handler = handlers.get((request.method, collection))
        return handler(request) if handler else (404, {"error": "no such endpoint"})

    def _weather(self, request: Request) -> Reply:
        city, unit = request.query.get("city", ""), request.query.get("unit", "celsius")
        if city not in _CELSIUS:
            return 404, {"error": f"no station in {city}", "known": list(_CELSIUS)}
        temp = _CELSIUS[city] if unit == "celsius" else _CELSIUS[city] * 9 / 5 + 32
        return 200, {"city": city, "current": {"temp": temp, "unit": unit}}

    def _books(self, request: Request) -> Reply:
        if wanted := request.path.strip("/").partition("/")[2]:
            book = next((book for book in _BOOKS if str(book["id"]) == wanted), None)
            return (200, book) if book else (404, {"error": "no such book"})
        words = request.query.get("q", "").lower()
        found = [book for book in _BOOKS if words in str(book["title"]).lower()]
        page = request.query.get("page", "")
        items = found[(int(page) - 1) * 10 : int(page) * 10] if page.isdecimal() else found
        return 200, {"items": items, "total": len(found)}

    def _login(self, request: Request) -> Reply:
        branch = request.body.get("branch")
        if branch not in _USERS.values():
            return 401, {"error": "the branches are north and south"}
        return 200, {"session": f"token-for-{branch}"}

    def _me(self, request: Request) -> Reply:
        branch = _USERS.get(request.authorization)
        return (200, {"branch": branch}) if branch else (401, {"error": "a valid token is needed"})

    def _order(self, request: Request) -> Reply:
        status, account = self._me(request)
        if status != 200:
            return status, account
        self.orders.append({**request.body, **account, "order": len(self.orders) + 1})
        return 201, self.orders[-1]

    def _branch_orders(self, request: Request) -> Reply:
        status, account = self._me(request)
        if status != 200:
            return status, account
        if request.path != f"/branches/{account['branch']}/orders":
            return 403, {"error": "the token is only for the orders of its own branch"}
        if request.method == "POST":
            return self._order(request)
        return 200, [order for order in self.orders if order["branch"] == account["branch"]]

    def _record(self, request: Request, records: dict[int, Any], number: int) -> Reply:
        if not number and request.method == "POST":
            number = max(records, default=0) + 1
            records[number] = {**request.body, "id": number}
            return 201, records[number]
        if not number:
            return 200, {"items": list(records.values())}
        if number not in records:
            return 404, {"error": "no such record"}
        if request.method == "PATCH":
            records[number] |= request.body
        return 200, records.pop(number) if request.method == "DELETE" else records[number]
