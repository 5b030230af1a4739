"""Text for a terminal or a pipe. A spec or an answer is untrusted, so it moves no cursor."""

import os
import re
import shutil
import sys
import textwrap
from typing import TextIO

ERASE_LINE = "\r\x1b[K"
BOLD, DIM, GREEN, BLUE = "1", "2", "32", "34"
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def width() -> int:
    return max(shutil.get_terminal_size().columns, 40)


def styled(text: str, style: str) -> str:
    is_wanted = is_terminal(sys.stdout) and not os.environ.get("NO_COLOR")
    return f"\x1b[{style}m{text}\x1b[0m" if is_wanted and text else text


def one_line(text: str) -> str:
    return _CONTROLS.sub("", " ".join(text.split()))


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def wrapped(text: str, indent: str = "") -> str:
    """Its lines, indented, and in a terminal folded to the width."""
    lines = [indent + one_line(line) for line in text.splitlines()]
    if is_terminal(sys.stdout):
        folder = textwrap.TextWrapper(width(), subsequent_indent=indent, break_on_hyphens=False)
        lines = [folder.fill(line) for line in lines]
    return "\n".join(lines)
