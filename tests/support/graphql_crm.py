"""A real Strawberry server on loopback: a small CRM with the kinds of types that real APIs have."""

import datetime
import enum
import json
import socket
import threading
from collections.abc import AsyncGenerator, Iterable
from typing import Annotated, Any, Optional

import strawberry
import uvicorn
from strawberry import relay
from strawberry.asgi import GraphQL
from strawberry.extensions import DisableIntrospection
from strawberry.scalars import JSON

TOKENS = {"Bearer ada-token-0001": "ada", "Bearer bob-token-0002": "bob"}
CUSTOMERS, ORDERS_EACH, ITEMS_EACH = 60, 70, 12


@strawberry.enum
class Status(enum.Enum):
    OPEN = "open"
    PAID = "paid"


@strawberry.type
class Money:
    cents: int
    currency: str = "EUR"


@strawberry.interface
class Named:
    name: str


@strawberry.type
class Item(relay.Node):
    code: relay.NodeID[int]
    title: str


@strawberry.type(description="Something that a customer bought.")
class Order(relay.Node):
    code: relay.NodeID[int]
    number: int
    status: Status
    total: Money
    placed_on: datetime.date

    @relay.connection(relay.ListConnection[Item])
    def items(self) -> Iterable[Item]:
        return [Item(code=n, title=f"item {n}") for n in range(1, ITEMS_EACH + 1)]


def _order(number):
    status, day = Status.PAID if number % 2 else Status.OPEN, datetime.date(2024, 1, 1)
    return Order(
        code=number, number=number, status=status, total=Money(cents=number), placed_on=day
    )


@strawberry.type
class Company(Named):
    staff: int


@strawberry.type
class InvoicePageInfo:
    has_next_page: bool
    has_previous_page: bool
    start_cursor: str | None
    end_cursor: str | None


@strawberry.type
class Invoice:
    number: int


@strawberry.type
class InvoiceEdge:
    node: Invoice
    is_late: bool


@strawberry.type(description="With `nodes` beside `edges`, as GitHub's connections have.")
class InvoiceConnection:
    nodes: list[Invoice]
    edges: list[InvoiceEdge]
    page_info: InvoicePageInfo
    total_count: int


@strawberry.type
class Customer(relay.Node, Named):
    code: relay.NodeID[int]
    number: int
    email: str | None = None
    settings: JSON | None = None

    @strawberry.field
    def company(self) -> Company:
        return Company(name="Acme", staff=5)

    @strawberry.field
    def rating(self) -> int | None:
        if self.number == 13:
            raise ValueError("the rating service is down")
        return 5

    @relay.connection(relay.ListConnection[Order], description="What the customer has bought.")
    def orders(self, status: Status | None = None) -> Iterable[Order]:
        every = map(_order, range(1, ORDERS_EACH + 1))
        return [order for order in every if status in (None, order.status)]

    @strawberry.field
    def invoices(
        self,
        first: int | None = None,
        after: str | None = None,
        last: int | None = None,
        before: str | None = None,
    ) -> InvoiceConnection:
        if not first and not last:
            raise ValueError("give first or last")
        rest = range(int(after or 0) + 1, int(before or 31))
        page = rest[:first] if first else rest[-last:]
        nodes = [Invoice(number=number) for number in page]
        return InvoiceConnection(
            nodes=nodes,
            edges=[InvoiceEdge(node=node, is_late=node.number < 3) for node in nodes],
            page_info=InvoicePageInfo(
                has_next_page=page[-1] < 30,
                has_previous_page=page[0] > 1,
                start_cursor=str(page[0]),
                end_cursor=str(page[-1]),
            ),
            total_count=30,
        )


@strawberry.input
class Filter:
    name: str | None = None
    any_of: Optional[list["Filter"]] = None  # noqa: UP045 (Strawberry resolves this form)


@strawberry.input
class NewCustomer:
    name: str
    email: str | None = strawberry.UNSET
    settings: JSON | None = None


@strawberry.type
class UserError:
    field: list[str]
    message: str


@strawberry.type
class CustomerPayload:
    customer: Customer | None
    user_errors: list[UserError]


def _customers(info):
    return info.context["crm"].customers


@strawberry.type
class Query:
    @strawberry.field(description="The login of whoever is signed in.")
    def me(self, info: strawberry.Info) -> str:
        given = info.context["request"].headers.get("authorization")
        if given not in TOKENS:
            raise ValueError(f"unknown credentials: {given}")
        return TOKENS[given]

    @strawberry.field(description="One customer by number.")
    def customer(self, info: strawberry.Info, number: int) -> Customer | None:
        if number < 0:
            raise ValueError("a number cannot be negative")
        return next((each for each in _customers(info) if each.number == number), None)

    @relay.connection(relay.ListConnection[Customer], description="All customers.")
    def customers(self, info: strawberry.Info, where: Filter | None = None) -> Iterable[Customer]:
        names = where and [where.name, *(each.name for each in where.any_of or ())]
        return [each for each in _customers(info) if not names or each.name in names]

    @strawberry.field(description="A list that is paged by offset.")
    def invoices(self, limit: int = 10, offset: int = 0) -> list[Invoice]:
        return [Invoice(number=number) for number in range(1, 26)[offset : offset + limit]]

    @strawberry.field(description="Customers and orders that match a text.")
    def search(
        self, info: strawberry.Info, text: str
    ) -> list[Annotated[Customer | Order, strawberry.union("Found")]]:
        return [_customers(info)[0], _order(1)]

    @strawberry.field
    def contacts(self, info: strawberry.Info) -> list[Named]:
        return [_customers(info)[0], Company(name="Acme", staff=5)]

    @strawberry.field
    def echo(self, value: JSON | None = None, day: datetime.date | None = None) -> JSON:
        return {"value": value, "day": day and day.isoformat()}


@strawberry.type
class Mutation:
    @strawberry.mutation(description="Add a customer.")
    def create_customer(self, info: strawberry.Info, input: NewCustomer) -> CustomerPayload:  # noqa: A002
        if input.email and "@" not in input.email:
            error = UserError(field=["email"], message="is not an address")
            return CustomerPayload(customer=None, user_errors=[error])
        number, email = len(_customers(info)) + 1, input.email or None
        new = Customer(
            code=number, number=number, name=input.name, email=email, settings=input.settings
        )
        _customers(info).append(new)
        return CustomerPayload(customer=new, user_errors=[])

    @strawberry.mutation(description="Delete a customer.")
    def delete_customer(self, info: strawberry.Info, number: int) -> bool:
        _customers(info)[:] = [each for each in _customers(info) if each.number != number]
        return True


@strawberry.type
class Subscription:
    @strawberry.subscription
    async def order_placed(self) -> AsyncGenerator[int, None]:
        yield 1


class _Schema(strawberry.Schema):
    def process_errors(self, *_):
        """They are in the answer, and need no log."""


def make_schema(introspection=True):
    extensions = [] if introspection else [DisableIntrospection]
    return _Schema(Query, Mutation, Subscription, extensions=extensions, types=[Company])


class Crm(GraphQL):
    """Use it in a `with`. `requests` holds the JSON body of each request."""

    def __init__(self, introspection=True):
        super().__init__(make_schema(introspection), graphql_ide=None)
        self._socket = socket.create_server(("127.0.0.1", 0))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://127.0.0.1:{self._socket.getsockname()[1]}/graphql"
        self.reset()

    def reset(self):
        self.requests: list[Any] = []
        numbers = range(1, CUSTOMERS + 1)
        self.customers = [Customer(code=n, number=n, name=f"customer {n}") for n in numbers]

    async def get_context(self, request, response):
        self.requests.append(json.loads(await request.body()))
        return {"request": request, "crm": self}

    def __enter__(self):
        config = uvicorn.Config(self, log_config=None, lifespan="off", ws="none", loop="asyncio")
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(
            target=self._server.run, args=([self._socket],), daemon=True
        )
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._server.should_exit = True
        self._thread.join()
        self._socket.close()
