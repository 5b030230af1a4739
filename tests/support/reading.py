"""Reads a body as a model would, and builds bodies like those of real services."""

import base64
import json

import pytest

from http_tool_adapters.agent.reading import Reading, reply_text
from http_tool_adapters.errors import ArgumentError


class Reply(dict):
    """A parsed reply that remembers its text."""

    text = ""


@pytest.fixture
def read():
    """`status` is the service's, and `more_pages` says that it has a further page."""

    def read(body, max_chars=8000, *, status=200, more_pages=False, **reading):
        if "fields" in reading:
            reading["fields"] = tuple(reading["fields"])
        try:
            text = reply_text(
                status,
                body,
                Reading(**reading),
                max_chars,
                handle="k3v9x2mq7c4d",
                headers={},
                notes=(),
                more_pages="More pages exist; pages=2 reads on." if more_pages else None,
            )
        except ArgumentError as error:
            return {"error": str(error)}
        assert len(text) <= max_chars
        reply = Reply(json.loads(text))
        reply.text = text
        return reply

    return read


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
