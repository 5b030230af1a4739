"""The calls and characters of each task's scripted solutions."""

from contextlib import suppress

from benchmarks.tasks import with_for_agent, with_searchable
from benchmarks.tasks.conversation import CannotError, Conversation, through_langchain
from benchmarks.tasks.mcp_clients import through_serve
from benchmarks.tasks.trials import Trials
from benchmarks.tasks.wording import TASKS

_ROW = "{:<17}{:>16}{:>20}{:>16}"
_LOOK_UPS = ("find_operations", "describe_operation")
# The calls that a task may take once its operations are known, in fewer than so many characters.
_MAX_CALLS = {"top": 1, "count": 1, "mention": 1, "line": 1, "setting": 1, "copy": 2}
_CHARACTER_LIMIT = 1000


def beside_searchable(trials: Trials) -> None:
    kit = trials.server.toolkit()
    agent = through_langchain(kit.for_agent(code="write"))
    searchable = through_langchain(kit.searchable())
    print(f"\nScripted solutions on {len(kit)} operations: calls / characters read")
    print(_ROW.format("task", "for_agent", "without look-ups", "searchable"))
    both = []
    for name in TASKS:
        ours, theirs = trials.run(name, "for_agent", agent, with_for_agent.SOLUTIONS[name]), None
        with suppress(CannotError):
            theirs = trials.run(name, "searchable", searchable, with_searchable.SOLUTIONS[name])
            both.append((ours, theirs))
        _check_limits(trials, name, ours)
        _print_row(name, [ours], [theirs] if theirs else [])
    for name, solution in with_for_agent.FROM_BASE64.items():
        ours = trials.run(name, "for_agent, from base64", agent, solution)
        _check_limits(trials, name, ours)
        print(_ROW.format(f"{name}, base64", _cell([ours]), _cell([_work(ours)]), ""))
    _print_row(f"{len(both)} that both do", [ours for ours, _ in both], [b for _, b in both])


def over_stdio(trials: Trials) -> None:
    with through_serve(trials.server) as send:
        talks = [trials.run(name, "serve", send, with_for_agent.SOLUTIONS[name]) for name in TASKS]
    print(f"\nAll {len(talks)} tasks through `http-tools serve` on stdio: {_cell(talks)}")


def _check_limits(trials: Trials, name: str, talk: Conversation) -> None:
    if name in _MAX_CALLS:
        work = _work(talk)
        holds = work.calls <= _MAX_CALLS[name] and work.characters < _CHARACTER_LIMIT
        trials.expect(holds, f"{name}: {_cell([work])} is over its limit of calls or characters")


def _work(talk: Conversation) -> Conversation:
    return Conversation(talk.send, [reply for reply in talk.replies if reply[0] not in _LOOK_UPS])


def _print_row(label: str, ours: list[Conversation], theirs: list[Conversation]) -> None:
    cells = _cell(ours), _cell([_work(talk) for talk in ours]), _cell(theirs)
    print(_ROW.format(label, *cells), flush=True)


def _cell(talks: list[Conversation]) -> str:
    calls, characters = sum(t.calls for t in talks), sum(t.characters for t in talks)
    return f"{calls} / {characters:>7,}" if talks else "cannot"
