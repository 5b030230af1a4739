"""Lets a model try the tasks: `python -m benchmarks.graphql.play SCHEMA STATE COMMAND`.

Calls go to a stand-in on loopback, whose data is made up. A task passes once valid requests have
selected what it needs. STATE is a file that keeps the calls between commands.
"""

import argparse
import json
from pathlib import Path
from typing import Any

from benchmarks.graphql.stand_in import StandIn
from benchmarks.graphql.tasks import TASKS
from benchmarks.tasks.conversation import through_langchain
from http_tool_adapters import HttpToolkit
from http_tool_adapters.definition.graphql.schema import load_schema

_COMMANDS = {
    "tools": ("print the tools' definitions", []),
    "list": ("print the tasks", []),
    "call": ("call a tool, with its arguments as a JSON object", ["task", "tool", "arguments"]),
    "score": ("print each task's calls, characters read and verdict", []),
}


class _Store:
    """Keeps answers in the state, so that a handle opens in a later command."""

    def __init__(self, records: dict[str, str]) -> None:
        self._records = records

    def mget(self, keys: list[str]) -> list[bytes | None]:
        return [bytes.fromhex(self._records.get(key, "")) or None for key in keys]

    def mset(self, pairs: list[tuple[str, bytes]]) -> None:
        self._records.update((key, record.hex()) for key, record in pairs)


def use_tools(sdl: str, state: dict[str, Any], given: argparse.Namespace) -> str:
    schema = load_schema(sdl)  # shared with the toolkit, which halves a command's time
    service = StandIn(schema.types)
    with service.running() as url:
        operations = HttpToolkit.from_graphql(url, schema=sdl, api="GitHub")
        kit = operations.for_agent(store=_Store(state["answers"]), user="player")
        if given.command == "tools":
            listed = [
                {"name": t.name, "description": t.description, "parameters": t.schema} for t in kit
            ]
            return json.dumps(listed, ensure_ascii=False)
        if given.task not in TASKS or given.tool not in kit:
            raise SystemExit("give a task that `list` prints, and a tool that `tools` prints")
        reply = through_langchain(kit)(given.tool, json.loads(given.arguments))
    call = {"task": given.task, "tool": given.tool, "arguments": given.arguments, "reply": reply}
    state["calls"].append(call | {"selected": service.fields, "invalid": service.invalid})
    return reply


def score(calls: list[dict[str, Any]]) -> str:
    lines = [f"{'task':<10}{'calls':>6}{'characters':>12}{'invalid':>9}"]
    for name, task in TASKS.items():
        own = [call for call in calls if call["task"] == name]
        missing = task.missing([field for call in own for field in call["selected"]])
        read, invalid = sum(len(c["reply"]) for c in own), sum(c["invalid"] for c in own)
        verdict = "not passed" if missing else "passed"
        lines.append(f"{name:<10}{len(own):>6}{read:>12}{invalid:>9}  {verdict}")
    average = sum(len(call["reply"]) for call in calls) / len(TASKS)
    return "\n".join([*lines, f"{average:.0f} characters a task"])


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.graphql.play", description=__doc__)
    parser.add_argument("schema", type=Path, help="GitHub's schema, as SDL")
    parser.add_argument("state", type=Path)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, (about, arguments) in _COMMANDS.items():
        command = commands.add_parser(name, help=about)
        for argument in arguments:
            command.add_argument(argument)
    given = parser.parse_args()
    is_new = not given.state.exists()
    state = {"calls": [], "answers": {}} if is_new else json.loads(given.state.read_text())
    if given.command == "list":
        print("\n".join(f"{name}: {task.wording}" for name, task in TASKS.items()))
    elif given.command == "score":
        print(score(state["calls"]))
    else:
        print(use_tools(given.schema.read_text(encoding="utf-8"), state, given))
        given.state.write_text(json.dumps(state))


if __name__ == "__main__":
    main()
