"""Do a user's tasks, one at a time, with the tools that `tools` prints and nothing else.

Treat each task as a new conversation: call an operation only if the tool definitions, or a reply
within that task, have shown it. Tool replies are counted, in calls and in characters.
"""

import argparse
import json
import sys
from contextlib import closing
from http.client import HTTPConnection


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.tasks.player", description=__doc__)
    parser.add_argument("port", type=int, help="as given to `python -m benchmarks.tasks play`")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("tools", help="print the tool definitions")
    commands.add_parser("task", help="print the task to do now")
    call = commands.add_parser("call", help="call a tool, and print its reply")
    call.add_argument("tool")
    call.add_argument("arguments", help="a JSON object, or - to read it from standard input")
    answer = commands.add_parser("answer", help="end the task, and print the next one")
    answer.add_argument("text", help="the final answer to the user")
    commands.add_parser("report", help="print each task's calls, characters and verdict")
    given = vars(parser.parse_args())
    if given.get("arguments") == "-":
        given["arguments"] = sys.stdin.read().strip()

    port, command = given.pop("port"), given.pop("command")
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        try:
            connection.request("PUT", f"/{command}", json.dumps(given))
        except ConnectionRefusedError:
            sys.exit("Start `python -m benchmarks.tasks play` first, and wait until it is ready")
        response = connection.getresponse()
        print(response.read().decode())
        return 0 if response.status == 200 else 2


if __name__ == "__main__":
    sys.exit(main())
