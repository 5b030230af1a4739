"""Builds bodies like those of real services."""

import base64


def rows_of(shown):
    """Rows as objects, whether or not they came as a table."""
    if isinstance(shown, dict):
        return [dict(zip(shown["columns"], row, strict=True)) for row in shown["rows"]]
    return shown


def person(number):
    login = ("ana", "bo", "chidi", "dee")[number % 4]
    links = ("avatar", "html", "followers", "following", "gists", "starred", "repos", "events")
    return {"login": login, "id": 500 + number % 4, "type": "User", "site_admin": False} | {
        f"{link}_url": f"https://forge.example/api/users/{login}/{link}" for link in links
    }


def issue(number):
    """About 5 kB, most of it links and prose."""
    url = f"https://forge.example/api/repos/acme/shop/issues/{number}"
    return {f"{link}_url": f"{url}/{link}" for link in ("labels", "comments", "events", "html")} | {
        "id": 2_400_000_000 + 7 * number,
        "node_id": f"I_kwDOABCD{number:08}",
        "number": number,
        "title": f"Checkout {number} fails when the basket is empty",
        "user": person(number),
        "labels": [{"id": 1, "url": f"{url}/bug", "name": "bug", "color": "ff0000"}][: number % 2],
        "state": "closed" if number % 3 == 0 else "open",
        "locked": False,
        "assignees": [person(number + 1), person(number + 2)],
        "milestone": None,
        "comments": number * 37 % 101,
        "created_at": f"2025-03-{number % 28 + 1:02}T10:00:00Z",
        "body": "Steps to see it happen. " * 60
        + ("Then a Deadlock stops the worker. " if number % 20 == 7 else "")
        + "What was expected instead. " * 60,
    }


def file_of(data):
    return {
        "name": "main.py",
        "sha": "3d21ec53a331a6f037a91c368710b99387d012c1",
        "size": len(data),
        "url": "https://forge.example/api/repos/acme/shop/contents/main.py",
        "content": base64.encodebytes(data).decode(),
        "encoding": "base64",
    }
