"""Runs the scripted solutions, or lets a model play the tasks."""

import argparse
import json
import signal
import sys
from contextlib import closing, suppress
from http.client import HTTPConnection

_PLAYER_COMMANDS = {
    "tools": ("print the tool definitions", []),
    "list": ("print the tasks", []),
    "call": ("call a tool, with arguments as JSON", ["task", "tool", "arguments"]),
    "done": ("end a task with a final answer, and check it", ["task", "answer"]),
    "score": ("print each task's calls, characters and verdict", []),
    "reset": ("undo every task, for the next player", []),
}


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.tasks", description=__doc__)
    parser.add_argument("--port", type=int, default=8765, help="of `play`")
    commands = parser.add_subparsers(dest="command")
    commands.add_parser("play", help="start Gitea, and serve the commands below until stopped")
    for name, (about, arguments) in _PLAYER_COMMANDS.items():
        command = commands.add_parser(name, help=about)
        for argument in arguments:
            command.add_argument(argument)
    given = vars(parser.parse_args())
    name, port = given.pop("command"), given.pop("port")
    return _send(port, name, given) if name in _PLAYER_COMMANDS else _with_gitea(name, port)


def _send(port: int, command: str, arguments: dict[str, str]) -> int:
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        try:
            connection.request("PUT", f"/{command}", json.dumps(arguments))
        except ConnectionRefusedError:
            sys.exit("Start `python -m benchmarks.tasks play` first, and wait until it is ready")
        response = connection.getresponse()
        print(response.read().decode())
        return 0 if response.status == 200 else 2


def _with_gitea(command: str | None, port: int) -> int:
    # Imported late, so that a player's commands start quickly.
    from benchmarks.tasks import play, scripted
    from benchmarks.tasks.gitea import running_gitea
    from benchmarks.tasks.seeding import seed

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers end too
    with suppress(KeyboardInterrupt), running_gitea() as gitea:
        print("Seeding Gitea", flush=True)
        seed(gitea)
        if command != "play":
            return scripted.run_all(gitea)
        play.serve(gitea, port)
    return 130


if __name__ == "__main__":
    sys.exit(main())
