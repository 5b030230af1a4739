"""Runs the tasks with a scripted model, or serves one set of them for a real model to play."""

import argparse
import signal
import sys
from contextlib import suppress
from pathlib import Path

from benchmarks.tasks import play
from benchmarks.tasks.sets import SETS, start_servers


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.tasks", description=__doc__)
    parser.set_defaults(set=None)
    commands = parser.add_subparsers(dest="command")
    commands.add_parser("scripted", help="run only one set").add_argument("set", choices=SETS)
    playing = commands.add_parser("play", help="serve benchmarks.tasks.player until stopped")
    playing.add_argument("set", choices=SETS)
    playing.add_argument("port", type=int)
    playing.add_argument("transcript", type=Path, help="a file for every call, reply and verdict")
    given = parser.parse_args()

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers end too
    with suppress(KeyboardInterrupt):
        if given.command != "play":
            from benchmarks.tasks import scripted  # late, since the contenders are slow to import

            return scripted.run_sets([given.set] if given.set else list(SETS))
        with start_servers(given.set) as server:
            play.serve(server, SETS[given.set], given.port, given.transcript)
    return 130


if __name__ == "__main__":
    sys.exit(main())
