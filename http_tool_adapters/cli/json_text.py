"""Prints JSON: on one line in a pipe, indented and coloured in a terminal."""

import re
import sys
from collections.abc import Iterator

from http_tool_adapters.cli.terminal import BLUE, GREEN, is_terminal, styled

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+":?|\{\}|\[\]|[{}\[\],]|[^"{}\[\],\s]+')
# JSON lets these stand unescaped, and some terminals obey them.
_CONTROL = re.compile(r"[\x7f-\x9f]")


def print_json(text: str) -> None:
    text = _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
    print("".join(_laid_out(text)) if is_terminal(sys.stdout) else text)


def _laid_out(text: str) -> Iterator[str]:
    """Works on the text, since parsing it would round long numbers."""
    depth = 0
    for match in _TOKEN.finditer(text):
        token = match[0]
        depth += (token in ("{", "[")) - (token in ("}", "]"))
        if token in ("{", "[", ","):
            yield token + "\n" + "  " * depth
        elif token in ("}", "]"):
            yield "\n" + "  " * depth + token
        elif token.endswith('":'):
            yield styled(token[:-1], BLUE) + ": "
        else:
            yield styled(token, GREEN) if token.startswith('"') else token
