"""A conversation that goes on in another process, through LangChain's Redis store."""

import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from langchain_community.storage import RedisStore

from benchmarks.tasks import data, with_for_agent
from benchmarks.tasks.conversation import Conversation, Send, through_langchain
from benchmarks.tasks.gitea import toolkit
from benchmarks.tasks.trials import Trials
from tests.support.programs import free_port, listening, program

_second: dict[str, Send] = {}  # filled in the second process alone


def continue_elsewhere(trials: Trials) -> None:
    print("\nThe first call here, the next in a second process, with answers kept in Redis")
    gitea, handed_over = trials.server, []
    with _running_redis() as redis_url:
        here = _connect(gitea.url, gitea.token, redis_url)
        with ProcessPoolExecutor(
            1, get_context("spawn"), _start_second, (gitea.url, gitea.token, redis_url)
        ) as second:

            def send(tool: str, arguments: dict[str, Any]) -> str:
                """Whatever holds a handle goes to the process that did not make it."""
                if "answer" in str(arguments):
                    handed_over.append(tool)
                    return second.submit(_send_in_second, tool, arguments).result()
                return here(tool, arguments)

            for task, solution in (("top", _top_in_two_steps), ("copy", with_for_agent.copy)):
                talk = trials.run(task, "a second process", send, solution)
                print(f"{task:<15}{talk.calls:>3} calls{talk.characters:>8,} characters")
    trials.expect(len(handed_over) == 2, "the second process did not get one call of each task")


def _top_in_two_steps(talk: Conversation) -> object:
    first_page = with_for_agent.call(talk, "issueListIssues", data.SHOP, {}, fields=["number"])
    reading = {"pages": 10, "sort": "-comments", "limit": 1, "fields": ["number"]}
    return talk.ask("read_answer", answer=first_page["answer"], **reading)["body"]


def _connect(url: str, token: str, redis_url: str) -> Send:
    return through_langchain(toolkit(url, token).for_agent(store=RedisStore(redis_url=redis_url)))


def _start_second(url: str, token: str, redis_url: str) -> None:
    _second["send"] = _connect(url, token, redis_url)


def _send_in_second(tool: str, arguments: dict[str, Any]) -> str:
    return _second["send"](tool, arguments)


@contextmanager
def _running_redis() -> Iterator[str]:
    port = free_port()
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with (
        tempfile.TemporaryDirectory() as folder,
        listening(command, port, Path(folder) / "output.log", cwd=folder),
    ):
        yield f"redis://127.0.0.1:{port}"
