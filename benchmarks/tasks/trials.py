"""Runs scripted solutions, checks them, and collects what failed."""

from dataclasses import dataclass, field
from typing import Any

from benchmarks.tasks.conversation import Conversation, Send, Solution
from benchmarks.tasks.task import Task


@dataclass
class Trials:
    """All the runs of one set of tasks."""

    server: Any  # what the checks are given
    tasks: dict[str, Task]
    failures: list[str] = field(default_factory=list)

    def expect(self, holds: bool, failure: str) -> None:
        if not holds:
            self.failures.append(failure)

    def run(self, name: str, contender: str, send: Send, solution: Solution) -> Conversation:
        """Check one solution, then take back its changes if the task says how."""
        task, talk = self.tasks[name], Conversation(send)
        self.expect(not task.check(self.server, ""), f"{name}: passes before anything is done")
        try:
            fault = None if task.check(self.server, str(solution(talk))) else "the check failed"
        except (LookupError, TypeError, ValueError) as error:  # a reply was not as expected
            fault = repr(error)
        finally:
            task.undo(self.server)
        if fault:
            last = talk.replies[-1][1][:500] if talk.replies else ""
            self.failures.append(f"{name}, with {contender}: {fault}. The last reply: {last}")
        return talk


def format_report(talks: dict[str, Conversation], verdicts: dict[str, str]) -> str:
    """Give a table of each task's calls, the characters of their replies, and its verdict."""
    rows = [
        (name, talk.calls, f"{talk.characters:,}", verdicts.get(name, "open"))
        for name, talk in talks.items()
    ]
    calls = sum(talk.calls for talk in talks.values())
    characters = sum(talk.characters for talk in talks.values())
    right = list(verdicts.values()).count("right")
    summary = f"{right} of {len(talks)} right, {calls / len(talks):.2f} calls a task"
    table = [("task", "calls", "characters", ""), *rows, ("all", calls, f"{characters:,}", summary)]
    return "\n".join("{:<17}{:>6}{:>12}  {}".format(*row) for row in table)
