"""Scripted solutions of both sets. Each searches once, and gives its final answer.

They know the rows' field names, which a real model may need a call to learn.
"""

import json
import re
from typing import Any

from benchmarks.tasks.conversation import Conversation, Solution


def _find(talk: Conversation, query: str, *operations: str) -> None:
    found = talk.text("find_operations", {"query": query})
    if missing := [name for name in operations if f"{name}(" not in found]:
        raise LookupError(f"the search did not find {missing}")


def _call(talk: Conversation, name: str, arguments: object = None, **reading: Any) -> Any:
    return talk.ask("call_operation", name=name, arguments=json.dumps(arguments or {}), **reading)


def _by_call(query: str, name: str, arguments: object = None, **reading: Any) -> Solution:
    """A solution whose answer is the body of one call."""

    def solve(talk: Conversation) -> object:
        _find(talk, query, name)
        return _call(talk, name, arguments, **reading)["body"]

    return solve


def _by_total(query: str, name: str, field: str, arguments: object = None) -> Solution:
    """A solution whose answer is the sum of a field over every page."""
    add_up = _by_call(query, name, arguments, pages=50, group="*", fields=[field])
    return lambda talk: add_up(talk)[0][field]["sum"]


def _by_script(query: str, *lines: str) -> Solution:
    """A solution whose answer is a script's result."""
    code = "\n".join(lines)

    def solve(talk: Conversation) -> object:
        _find(talk, query, *re.findall(r"(?:rows|call|call_each)\('(\w+)'", code))
        return talk.ask("run_code", code=code)["body"]

    return solve


def _copy_file(talk: Conversation) -> object:
    _find(talk, "download a file, upload a file", "s3_get_object", "s3_put_object")
    original = _call(talk, "s3_get_object", {"key": "2021/report-0600.txt"})
    copy = {"key": "archive/report-0600.txt", "file": {"answer": original["answer"]}}
    return _call(talk, "s3_put_object", copy)["status"]


def _best_customer(talk: Conversation) -> object:
    _find(talk, "list the shop's orders", "shop_orders_list")
    reading = {"group": "customer", "fields": ["cents"], "sort": "-cents.sum", "limit": 1}
    [best] = _call(talk, "shop_orders_list", pages=50, **reading)["body"]
    return f"{best['customer']}: {best['cents']['sum']}"


_PAID_ORDERS = "orders(status: PAID) { edges { node { total { cents } } } }"
_CLAIMS = "claims = rows('expenses_get', {'path': '/claims.csv'})"
_STAFF = "staff = rows('expenses_get', {'path': '/staff.csv'})"
_CUSTOMERS = "customers = rows('crm_customers', {'selection': 'edges { node { number email } }'})"

_FIRST = {
    "revenue": _by_total("list the shop's orders", "shop_orders_list", "cents"),
    "paid-orders": _by_total(
        "orders of a customer in the CRM",
        "crm_customer",
        "total.cents",
        {"number": 7, "selection": _PAID_ORDERS},
    ),
    "largest-file": _by_call(
        "list files in the bucket", "s3_list_objects", pages=50, sort="-Size", limit=1
    ),
    "novel-pages": _by_script(
        "list the library's books",
        "sum(book['pages'] for book in rows('library_List_books') if book['genre'] == 'novel')",
    ),
    "claim-counts": _by_call(
        "list expense claims", "expenses_get", {"path": "/claims.csv"}, pages=50, group="category"
    ),
    "march-travel": _by_script(
        "list expense claims",
        _CLAIMS,
        "march = [c for c in claims if c['category'] == 'travel' and c['day'][:7] == '2024-03']",
        "round(sum(float(claim['euros']) for claim in march), 2)",
    ),
    "correct-order": _by_call(
        "update an order", "shop_orders_partial_update", {"id": 42, "cents": 4550}
    ),
    "add-customer": _by_call(
        "add a customer",
        "crm_createCustomer",
        {"name": "Quay Florist", "email": "hello@quay.example"},
    ),
    "copy-file": _copy_file,
    "add-book": _by_call(
        "add a book",
        "library_Add_or_replace_books",
        {"body": [{"id": 500, "title": "Salt Roads", "genre": "novel", "pages": 312}]},
    ),
}
_SECOND = {
    "best-customer": _best_customer,
    "no-email": _by_script(
        "list the CRM's customers", _CUSTOMERS, "len([c for c in customers if not c['email']])"
    ),
    "space-by-year": _by_script(
        "list files in the bucket",
        "files = rows('s3_list_objects')",
        "years = sorted({file['Key'][:4] for file in files})",
        "{year: sum(int(f['Size']) for f in files if f['Key'][:4] == year) for year in years}",
    ),
    "longest-plays": _by_script(
        "list the library's books",
        "plays = [book for book in rows('library_List_books') if book['genre'] == 'play']",
        "[book['id'] for book in sorted(plays, key=lambda book: -book['pages'])[:3]]",
    ),
    "short-books": _by_script(
        "list the library's books",
        "len([book for book in rows('library_List_books') if book['pages'] < 100])",
    ),
    "team-expenses": _by_script(
        "list expense claims",
        _CLAIMS,
        _STAFF,
        "team = [person['id'] for person in staff if person['team'] == 'support']",
        "round(sum(float(claim['euros']) for claim in claims if claim['staff'] in team), 2)",
    ),
    "move-orders": _by_script(
        "list orders, update an order",
        "ids = [o['id'] for o in rows('shop_orders_list') if o['customer'] == 'customer 4']",
        "changes = [{'id': n, 'customer': 'customer 9'} for n in ids]",
        "[each['status'] for each in call_each('shop_orders_partial_update', changes)]",
    ),
    "drop-customers": _by_script(
        "list the CRM's customers, delete a customer",
        _CUSTOMERS,
        "old = [{'number': c['number']} for c in customers if '@oldmail.' in (c['email'] or '')]",
        "[each['body'] for each in call_each('crm_deleteCustomer', old)]",
    ),
    "delete-files": _by_script(
        "list files, delete a file",
        "files = rows('s3_list_objects', {'prefix': '2022/'})",
        "small = [{'key': file['Key']} for file in files if int(file['Size']) < 100]",
        "[each['status'] for each in call_each('s3_delete_object', small)]",
    ),
    "file-claim": _by_script(
        "add an expense claim, list staff",
        _STAFF,
        "[dalia] = [person['id'] for person in staff if person['name'] == 'Dalia']",
        "claim = {'day': '2024-11-05', 'staff': dalia, 'category': 'meals', 'euros': '23.75'}",
        "call('expenses_send', {'method': 'POST', 'path': '/claims', 'body': claim})",
    ),
}
SOLUTIONS: dict[str, Solution] = _FIRST | _SECOND
