"""Splits a pasted shell command into words, as template text. Nothing is ever executed."""

import codecs
import re

from http_tool_adapters.definition.templates.text import PLACEHOLDER
from http_tool_adapters.errors import DefinitionError

# `${API_KEY}` in capitals is a shell variable and `${city}` a placeholder. `$top=5` is OData.
_EXPANSION = r"""
    \$\{(?P<braced>[A-Z_][A-Z0-9_]*)\} | (?P<placeholder>PLACEHOLDER)
    | \$(?P<variable>[A-Za-z_]\w*+)(?!=) | (?P<command>\$\(|`)
""".replace("PLACEHOLDER", PLACEHOLDER)
_PIECE = re.compile(
    rf"""
    (?P<continuation>\\[ \t]*\n|\\\Z) | (?P<space>\s+) | \\(?P<escaped>.)
    | '(?P<single>[^']*+)' | \$'(?P<ansi>(?:[^'\\]|\\.)*+)' | "(?P<double>(?:[^"\\]|\\.)*+)"
    | {_EXPANSION} | (?P<redirection>(?:(?<!\S)[12&])?>>?\s*(?:"[^"]*"|'[^']*'|[^\s|;])+)
    | (?P<operator>[;&<>|]) | (?P<unclosed>['"]) | (?P<plain>.)
    """,
    re.S | re.X,
)
_IN_DOUBLE_QUOTES = re.compile(
    rf"""(?P<continuation>\\\n) | \\(?P<escaped>["\\$`]) | {_EXPANSION}""", re.X
)
_ANSI_ESCAPE = re.compile(
    r"""(?:\\x[0-9a-fA-F]{2}|\\[0-3]?[0-7]{1,2})+"""
    r"""|\\u[0-9a-fA-F]{4}|\\U000[0-9a-fA-F]{5}|\\[abfnrtv\\'"]"""
)
_COMMENT_LINE = re.compile(r"\A(?:\s*#.*\n)+")
_REFUSALS = {
    "command": "has a command substitution, and nothing is executed; use ${env:NAME} instead",
    "redirection": "has an unquoted > inside a word; put the word in quotes",
    "operator": "has an unquoted ; & | < or >; give one command, with its URL and data in quotes",
    "unclosed": "has a quote that is not closed",
}


def split_command(command: str) -> list[str]:
    command = _as_typed(command)
    words: list[str] = []
    in_word = False
    for piece in _PIECE.finditer(command):
        if not in_word and piece[0] in ("|", "#"):
            if re.match(r"[^\n]*(?<!\\)\n\s*-", command[piece.start() :]):
                raise DefinitionError(
                    "has flags after a comment or a pipe, where curl would not get them"
                )
            break  # what becomes of the output is no part of the request
        if piece.lastgroup == "space" or (piece.lastgroup == "redirection" and not in_word):
            in_word = False
        elif piece.lastgroup != "continuation":
            words.append((words.pop() if in_word else "") + _text(piece))
            in_word = True
    return words


def _as_typed(pasted: str) -> str:
    """The command without what an editor or a terminal adds to it."""
    command = _COMMENT_LINE.sub("", pasted.removeprefix("\ufeff").replace("\r\n", "\n"))
    command = command.strip().rstrip(";")
    if re.search(r'\s[\^`]\n|\s\^"', command) and "'" not in command.partition("\n")[0]:
        raise DefinitionError("is written for cmd or PowerShell; copy it in its bash form")
    prompt = r"(?<=\\\n)> " if command.startswith("$ ") else r"(?<=\\\n)> +(?=-)"
    return re.sub(prompt, "", command.removeprefix("$ "))


def _text(piece: re.Match[str]) -> str:
    kind = piece.lastgroup or ""
    if kind in _REFUSALS:
        raise DefinitionError(_REFUSALS[kind])
    if kind in ("braced", "variable"):
        return f"${{env:{piece[kind]}}}"
    if kind == "double":
        return _IN_DOUBLE_QUOTES.sub(_text, piece[kind])
    if kind == "ansi":
        return _ansi_text(piece[kind])
    return "" if kind == "continuation" else piece[kind]


def _ansi_text(quoted: str) -> str:
    def unescape(match: re.Match[str]) -> str:
        text = codecs.decode(match[0], "unicode_escape")
        return text.encode("latin-1").decode() if match[0][1] in "x01234567" else text

    try:
        # Browsers write an emoji as a pair of \u escapes.
        return _ANSI_ESCAPE.sub(unescape, quoted).encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeError:
        raise DefinitionError("has bytes in $'...' that are not UTF-8 text") from None
