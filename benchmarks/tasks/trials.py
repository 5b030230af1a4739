"""Runs scripted solutions, checks them, and collects what failed."""

from dataclasses import dataclass, field

from benchmarks.tasks.conversation import Conversation, Send, Solution
from benchmarks.tasks.gitea import Gitea
from benchmarks.tasks.wording import TASKS


@dataclass
class Trials:
    """All the runs on one Gitea."""

    gitea: Gitea
    failures: list[str] = field(default_factory=list)

    def expect(self, holds: bool, failure: str) -> None:
        if not holds:
            self.failures.append(failure)

    def run(self, name: str, contender: str, send: Send, solution: Solution) -> Conversation:
        """Leaves Gitea as it was."""
        task, talk = TASKS[name], Conversation(send)
        self.expect(not task.check(self.gitea, ""), f"{name}: passes before anything is done")
        try:
            fault = None if task.check(self.gitea, str(solution(talk))) else "the check failed"
        except (LookupError, TypeError, ValueError) as error:  # a reply was not as expected
            fault = repr(error)
        finally:
            task.undo(self.gitea)
        if fault:
            last = talk.replies[-1][1][:500] if talk.replies else ""
            self.failures.append(f"{name}, with {contender}: {fault}. The last reply: {last}")
        return talk
