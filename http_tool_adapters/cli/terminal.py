"""Text for a terminal or a pipe. A spec or an answer is untrusted, so it moves no cursor."""

import os
import re
import shutil
import sys
import textwrap
from collections.abc import Iterator
from typing import TextIO

ERASE_LINE = "\r\x1b[K"
BOLD, DIM, GREEN, BLUE = "1", "2", "32", "34"
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+":?|\{\}|\[\]|[{}\[\],]|[^"{}\[\],\s]+')
# JSON lets these stand unescaped, and some terminals obey them.
_CONTROLS_IN_JSON = re.compile(r"[\x7f-\x9f]")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def width() -> int:
    return max(shutil.get_terminal_size().columns, 40)


def style_text(text: str, style: str) -> str:
    is_wanted = is_terminal(sys.stdout) and not os.environ.get("NO_COLOR")
    return f"\x1b[{style}m{text}\x1b[0m" if is_wanted and text else text


def one_line(text: str) -> str:
    return _CONTROLS.sub("", " ".join(text.split()))


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def wrap_text(text: str, indent: str = "") -> str:
    """Indents the text's lines, and in a terminal folds them to the width."""
    lines = [indent + one_line(line) for line in text.splitlines()]
    if is_terminal(sys.stdout):
        folder = textwrap.TextWrapper(width(), subsequent_indent=indent, break_on_hyphens=False)
        lines = [folder.fill(line) for line in lines]
    return "\n".join(lines)


def print_json(text: str) -> None:
    text = _CONTROLS_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
    print("".join(_indent_json(text)) if is_terminal(sys.stdout) else text)


def _indent_json(text: str) -> Iterator[str]:
    """Indents JSON as text, since parsing it would round long numbers."""
    depth = 0
    for match in _TOKEN.finditer(text):
        token = match[0]
        depth += (token in ("{", "[")) - (token in ("}", "]"))
        if token in ("{", "[", ","):
            yield token + "\n" + "  " * depth
        elif token in ("}", "]"):
            yield "\n" + "  " * depth + token
        elif token.endswith('":'):
            yield style_text(token[:-1], BLUE) + ": "
        else:
            yield style_text(token, GREEN) if token.startswith('"') else token
