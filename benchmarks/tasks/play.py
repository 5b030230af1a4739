"""Serves the tasks on loopback, for a model outside this process to try."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer

from benchmarks.tasks.conversation import Conversation, through_langchain
from benchmarks.tasks.gitea import Gitea
from benchmarks.tasks.wording import TASKS


class Game:
    """One player's conversations and verdicts. Each public method is a command."""

    def __init__(self, gitea: Gitea) -> None:
        self._gitea, self._kit = gitea, gitea.toolkit().for_agent(code="write")
        self._send = through_langchain(self._kit)
        self._conversations = {name: Conversation(self._send) for name in TASKS}
        self._verdicts: dict[str, str] = {}

    def tools(self) -> str:
        definitions = [
            {"name": tool.name, "description": tool.description, "parameters": tool.schema}
            for tool in self._kit
        ]
        return json.dumps(definitions, ensure_ascii=False)

    def list(self) -> str:
        return "\n".join(f"{name}: {task.wording}" for name, task in TASKS.items())

    def call(self, task: str, tool: str, arguments: str) -> str:
        conversation, given = self._unfinished(task), json.loads(arguments)
        if tool not in self._kit or not isinstance(given, dict):
            raise ValueError("give a tool that `tools` lists, and its arguments as a JSON object")
        text = conversation.text(tool, given)
        print(f"{task}> {tool} {arguments}\n{text}\n", flush=True)
        return text

    def done(self, task: str, answer: str) -> str:
        self._unfinished(task)
        self._verdicts[task] = "passed" if TASKS[task].check(self._gitea, answer) else "FAILED"
        print(f"{task}> {self._verdicts[task]}: {answer}\n", flush=True)
        return self._verdicts[task]

    def score(self) -> str:
        rows = [
            (name, conversation.calls, conversation.characters, self._verdicts.get(name, "open"))
            for name, conversation in self._conversations.items()
        ]
        _, calls, characters, verdicts = zip(*rows, strict=True)
        total = ("all", sum(calls), sum(characters), f"{verdicts.count('passed')} passed")
        header = ("task", "calls", "characters", "")
        return "\n".join("{:<15}{:>6}{:>12}  {}".format(*row) for row in (header, *rows, total))

    def reset(self) -> str:
        for name, task in TASKS.items():
            task.undo(self._gitea)
            self._conversations[name] = Conversation(self._send)
        self._verdicts.clear()
        return "Every task is open again"

    def _unfinished(self, task: str) -> Conversation:
        if task not in TASKS or task in self._verdicts:
            left = ", ".join(name for name in TASKS if name not in self._verdicts)
            raise ValueError(f"{task} is not an open task; those are: {left}")
        return self._conversations[task]


def serve(gitea: Gitea, port: int) -> None:
    """Until it is stopped. Prints every call and its reply."""
    game = Game(gitea)
    commands = {
        command.__name__: command
        for command in (game.tools, game.list, game.call, game.done, game.score, game.reset)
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

    with HTTPServer(("127.0.0.1", port), Handler) as server:
        print(f"Ready on port {port}", flush=True)
        server.serve_forever()
