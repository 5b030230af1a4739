"""Starts Meilisearch on loopback, with an index of books and a history of tasks."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from tests.support.programs import free_port, listening, program

KEY = "a-master-key-for-tests"
BOOKS = [
    {
        "id": n,
        "title": f"Volume {n}",
        "genre": ("poem", "play", "novel")[n % 3],
        "pages": n * 37 % 500,
    }
    for n in range(1, 124)
]
# Each is one task. With 41, the last page of 20 holds only task 0, whose cursor is `next: 0`.
BATCHES = [BOOKS[start : start + 3] for start in range(0, len(BOOKS), 3)]
_PATIENCE = 60  # seconds


@contextmanager
def run_meilisearch(folder: Path) -> Iterator[str]:
    """Give the address of a server that has indexed the books."""
    port = free_port()
    command = [program("meilisearch"), "--no-analytics", "--http-addr", f"127.0.0.1:{port}"]
    with listening([*command, "--master-key", KEY], port, folder / "meilisearch.log", cwd=folder):
        url = f"http://127.0.0.1:{port}"
        _seed(url)
        yield url


def _seed(url: str) -> None:
    headers = {"Authorization": f"Bearer {KEY}"}
    with httpx.Client(base_url=url, headers=headers, trust_env=False, timeout=_PATIENCE) as client:
        for batch in BATCHES:
            task = client.post("/indexes/books/documents", json=batch).raise_for_status().json()
        deadline = time.monotonic() + _PATIENCE
        while client.get(f"/tasks/{task['taskUid']}").json()["status"] != "succeeded":
            if time.monotonic() > deadline:
                raise SystemExit("Meilisearch did not index the books")
            time.sleep(0.05)
