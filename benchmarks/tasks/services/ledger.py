"""A small expense service with no description, which answers in pages of CSV."""

import random

from tests.support.formats import as_csv
from tests.support.servers import Received, Response, Server

ABOUT = (
    "Our staff's expense claims. GET /claims.csv and /staff.csv list them. "
    "POST /claims adds one, from JSON with day, staff, category and euros."
)
_PAGE_SIZE = 100
_NAMES = ("Amara", "Bruno", "Chen", "Dalia", "Emil", "Farah", "Goran", "Hana", "Ivo", "Jun")
STAFF = [
    {"id": f"{n:03}", "name": name, "team": ("sales", "support", "design")[n % 3]}
    for n, name in enumerate(_NAMES, 1)
]


def _claim(number: int) -> dict[str, str]:
    pick = random.Random(number)
    return {
        "id": str(number),
        "day": f"2024-{pick.randint(1, 12):02}-{pick.randint(1, 28):02}",
        "staff": pick.choice(STAFF)["id"],
        "category": pick.choice(("travel", "meals", "hotel", "software")),
        "euros": f"{pick.randint(3, 400)}.{pick.randrange(100):02}",
    }


CLAIMS = [_claim(number) for number in range(1, 641)]


class Ledger(Server):
    """`claims` is what it holds now."""

    def __init__(self) -> None:
        super().__init__()
        self.claims, self.respond = list(CLAIMS), self._route

    def _route(self, request: Received) -> Response:
        match request.method, request.path:
            case "GET", "/claims.csv":
                return _list_page(self.claims, request)
            case "GET", "/staff.csv":
                return _list_page(STAFF, request)
            case "POST", "/claims":
                return self._add_claim(request)
        return Response({"error": "no such path"}, 404)

    def _add_claim(self, request: Received) -> Response:
        try:
            claim = {name: str(request.json[name]) for name in CLAIMS[0] if name != "id"}
        except (KeyError, TypeError, ValueError):
            return Response({"error": "give day, staff, category and euros as JSON"}, 400)
        if claim["staff"] not in {person["id"] for person in STAFF}:
            return Response({"error": "staff must be an id in /staff.csv"}, 400)
        self.claims.append({"id": str(len(self.claims) + 1)} | claim)
        return Response(self.claims[-1], 201)


def _list_page(rows: list[dict[str, str]], request: Received) -> Response:
    page = dict(request.query).get("page", "1")
    pages = {
        str(number): rows[start : start + _PAGE_SIZE]
        for number, start in enumerate(range(0, len(rows), _PAGE_SIZE), 1)
    }
    if page not in pages:
        return Response({"error": "no such page"}, 404)
    headers = {"Content-Type": "text/csv"}
    if int(page) < len(pages):
        headers["Link"] = f'<{request.path}?page={int(page) + 1}>; rel="next"'
    return Response(as_csv(pages[page]).encode(), headers=headers)
