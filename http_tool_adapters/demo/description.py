"""The sample API's OpenAPI descriptions."""

from typing import Any

RECORDS = (
    "addresses", "alerts", "auctions", "authors", "awards", "budgets", "bundles", "campaigns",
    "carriers", "catalogues", "clubs", "complaints", "contracts", "coupons", "customers",
    "deliveries", "donations", "editions", "events", "genres", "imprints", "invoices", "loans",
    "newsletters", "payments", "publishers", "readings", "receipts", "refunds", "reservations",
    "returns", "reviews", "royalties", "shelves", "shifts", "subscriptions", "suppliers",
    "translators", "vouchers", "warehouses",
)  # fmt: skip
_TEXT = {"type": "string"}
_ID = {"name": "id", "in": "path", "required": True, "schema": {"type": "integer"}}
_RECORD = {
    "type": "object",
    "properties": {
        "id": {"type": "integer", "readOnly": True},
        "name": {"type": "string", "description": "What the record is called."},
        "notes": {"type": "string", "description": "Free text for colleagues."},
    },
    "required": ["name"],
}
_BODY = {
    "required": True,
    "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Record"}}},
}


def _operation(name: str, summary: str, tag: str, **more: Any) -> dict[str, Any]:
    return {
        "operationId": name,
        "summary": summary,
        "tags": [tag],
        "responses": {"200": {"description": "OK"}},
    } | more


def describe() -> dict[str, Any]:
    """The shop, whose back office makes it too large for any prompt."""
    city = {"name": "city", "in": "query", "required": True, "schema": _TEXT}
    words = {"name": "q", "in": "query", "description": "Words of the title.", "schema": _TEXT}
    paths: dict[str, Any] = {
        "/weather": {
            "get": _operation(
                "get_weather", "Current temperature in a city", "weather", parameters=[city]
            )
        },
        "/books": {
            "get": _operation("search_books", "Search books by title", "books", parameters=[words])
        },
        "/books/{id}": {
            "get": _operation("get_book", "Price and stock of one book", "books", parameters=[_ID])
        },
    }
    for name in RECORDS:
        paths[f"/{name}"] = {
            "get": _operation(f"{name}_list", f"List all {name}", name),
            "post": _operation(f"{name}_create", f"Add to the {name}", name, requestBody=_BODY),
        }
        paths[f"/{name}/{{id}}"] = {
            "parameters": [_ID],
            "get": _operation(f"{name}_get", f"Get one of the {name}", name),
            "patch": _operation(
                f"{name}_update", f"Change one of the {name}", name, requestBody=_BODY
            ),
            "delete": _operation(f"{name}_delete", f"Delete one of the {name}", name),
        }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Sample bookshop", "version": "1"},
        "servers": [{"url": "/"}],
        "paths": paths,
        "components": {"schemas": {"Record": _RECORD}},
    }


def describe_branches() -> dict[str, Any]:
    """The part in which each branch is a tenant, with a token of its own."""
    order = {"type": "object", "properties": {"book": {"type": "integer"}}, "required": ["book"]}
    body = {"required": True, "content": {"application/json": {"schema": order}}}
    orders = {
        "parameters": [{"name": "branch", "in": "path", "required": True, "schema": _TEXT}],
        "get": _operation("list_orders", "List a branch's orders", "orders"),
        "post": _operation("order_book", "Order a book for a branch", "orders", requestBody=body),
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Sample bookshop's branches", "version": "1"},
        "servers": [{"url": "/"}],
        "security": [{"token": []}],
        "paths": {"/branches/{branch}/orders": orders},
        "components": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }
