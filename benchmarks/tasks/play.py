"""Serves a set of tasks on loopback, for a model outside this process to try."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any, TextIO

from benchmarks.tasks.conversation import Conversation, through_langchain
from benchmarks.tasks.task import Task
from benchmarks.tasks.trials import format_report

_FINISHED = "Every task is answered."


class Game:
    """One player's way through the tasks, in order. Each public method is a player's command."""

    def __init__(self, server: Any, tasks: dict[str, Task], transcript: TextIO) -> None:
        self._server, self._tasks, self._transcript = server, tasks, transcript
        self._kit = server.toolkit().for_agent(code="write")
        send = through_langchain(self._kit)
        self._talks = {name: Conversation(send) for name in tasks}
        self._verdicts: dict[str, str] = {}
        self._record(self.tools(), self.task())

    def tools(self) -> str:
        definitions = [
            {"name": tool.name, "description": tool.description, "parameters": tool.schema}
            for tool in self._kit
        ]
        return json.dumps(definitions, ensure_ascii=False)

    def task(self) -> str:
        if self._is_over:
            return _FINISHED
        wording = self._tasks[self._current_task()].wording
        return f"Task {len(self._verdicts) + 1} of {len(self._tasks)}: {wording}"

    def call(self, tool: str, arguments: str) -> str:
        talk, given = self._talks[self._current_task()], json.loads(arguments)
        if tool not in self._kit or not isinstance(given, dict):
            raise ValueError("give a tool that `tools` lists, and its arguments as a JSON object")
        reply = talk.text(tool, given)
        self._record(f"> {tool} {arguments}\n< ({len(reply):,} characters) {reply}")
        return reply

    def answer(self, text: str) -> str:
        name = self._current_task()
        self._verdicts[name] = "right" if self._tasks[name].check(self._server, text) else "WRONG"
        self._record(f"Answer to {name} ({self._verdicts[name]}): {text}", self.task())
        if self._is_over:
            self._record(self.report())
        return self.task()

    def report(self) -> str:
        table = format_report(self._talks, self._verdicts)
        return f"{table}\nThe tool definitions, not counted above: {len(self.tools()):,} characters"

    @property
    def _is_over(self) -> bool:
        return len(self._verdicts) == len(self._tasks)

    def _current_task(self) -> str:
        if self._is_over:
            raise ValueError(_FINISHED)
        return list(self._tasks)[len(self._verdicts)]

    def _record(self, *paragraphs: str) -> None:
        print(*paragraphs, sep="\n\n", end="\n\n", file=self._transcript, flush=True)


def serve(server: Any, tasks: dict[str, Task], port: int, transcript: Path) -> None:
    """Answer a player's commands until the process is stopped."""
    with transcript.open("a", encoding="utf-8") as file:
        game = Game(server, tasks, file)
        with HTTPServer(("127.0.0.1", port), _make_handler(game)) as listener:
            print(f"Ready: python -m benchmarks.tasks.player {port} --help", flush=True)
            listener.serve_forever()


def _make_handler(game: Game) -> type[BaseHTTPRequestHandler]:
    commands = {
        command.__name__: command
        for command in (game.tools, game.task, game.call, game.answer, game.report)
    }

    class Handler(BaseHTTPRequestHandler):
        """Runs the command in the path, with the arguments in the body."""

        def do_PUT(self) -> None:  # not POST, which any web page could send
            arguments = json.loads(self.rfile.read(int(self.headers["content-length"])))
            try:
                status, text = 200, commands[self.path[1:]](**arguments)
            except ValueError as error:
                status, text = 400, f"{type(error).__name__}: {error}"
            self.send_response(status)
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_: object) -> None:
            """The transcript says it all."""

    return Handler
