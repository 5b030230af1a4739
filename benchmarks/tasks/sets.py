"""The named sets of tasks, each with the servers that it needs."""

from contextlib import AbstractContextManager
from typing import Any

from benchmarks.tasks import wording
from benchmarks.tasks.seeding import seeded_gitea
from benchmarks.tasks.services import first, second
from benchmarks.tasks.services.servers import running_servers

SETS = {"gitea": wording.TASKS, "first": first.TASKS, "second": second.TASKS}


def start_servers(name: str) -> AbstractContextManager[Any]:
    """Give what the set's checks take. Its `toolkit()` holds the operations."""
    print(f"\nStarting the servers of the set {name}", flush=True)
    return seeded_gitea() if name == "gitea" else running_servers()
