"""Shows on stderr that slow work is going on."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from http_tool_adapters.cli.messages import say
from http_tool_adapters.cli.terminal import ERASE_LINE, is_terminal

_TICK = 0.5  # seconds
_PATIENCE_OF_A_LOG = 3


@contextmanager
def progress(doing: str) -> Iterator[None]:
    """Counts seconds in a terminal, and erases them at the end. A log gets one line."""
    done = threading.Event()
    show = _count if is_terminal(sys.stderr) else _mention
    thread = threading.Thread(target=show, args=(doing, done), daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _count(doing: str, done: threading.Event) -> None:
    started = time.monotonic()
    while not done.wait(_TICK):
        line = f"{doing}… {time.monotonic() - started:.0f} s"
        print(ERASE_LINE + line, end="", file=sys.stderr, flush=True)
    if time.monotonic() - started >= _TICK:
        print(ERASE_LINE, end="", file=sys.stderr, flush=True)


def _mention(doing: str, done: threading.Event) -> None:
    if not done.wait(_PATIENCE_OF_A_LOG):
        say(f"{doing}…")
