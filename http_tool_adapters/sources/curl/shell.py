"""Splits a pasted shell command into words, as template text. Nothing is ever executed."""

import codecs
import re
from typing import NamedTuple

from http_tool_adapters.data.placeholders import PLACEHOLDER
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
    | (?P<here_string><<<[ \t]*)
    | (?P<here_document><<(?P<dash>-?)[ \t]*(?P<quote>['"\\]?)(?P<delimiter>[\w.-]+)['"]?)
    | {_EXPANSION} | (?P<redirection>(?:(?<!\S)[12&])?>>?\s*(?:"[^"]*"|'[^']*'|[^\s|;])+)
    | (?P<operator>[;&<>|]) | (?P<unclosed>['"]) | (?P<plain>.)
    """,
    re.S | re.X,
)
_IN_DOUBLE_QUOTES = re.compile(
    rf"""(?P<continuation>\\\n) | \\(?P<escaped>["\\$`]) | {_EXPANSION}""", re.X
)
_IN_HERE_DOCUMENT = re.compile(
    rf"(?P<continuation>\\\n) | \\(?P<escaped>[\\$`]) | {_EXPANSION}", re.X
)
_NOT_COMMANDS = re.compile(r"""(?<!\S)#[^\n]*|\\.|'[^']*'|"(?:[^"\\]|\\.)*+\"""", re.S)
_QUOTED = re.compile(r"""'[^']*'|"(?:[^"\\]|\\.)*+\"""", re.S)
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


class Command(NamedTuple):
    """The words of one command, and the text of its here-document or here-string."""

    words: list[str]
    stdin: str | None


def split_command(pasted: str) -> Command:
    command = _clean_paste(pasted)
    words: list[list[str]] = []
    here_string: list[str] = []
    word: list[str] | None = None
    stdin, position = None, 0
    while piece := _PIECE.match(command, position):
        kind, position = piece.lastgroup, piece.end()
        if word is None and piece[0] in ("|", "#"):
            _check_rest(command[piece.start() :])
            break  # what becomes of the output is no part of the request
        if kind in ("here_document", "here_string") and (stdin is not None or here_string):
            raise DefinitionError("has more than one here-document or here-string")
        if kind == "here_document":
            stdin, command = _take_here_document(piece, command[position:])
            word, position = None, 0
        elif kind == "here_string":
            word = here_string = [""]
        elif kind == "space" or (kind == "redirection" and word is None):
            word = None
        elif kind != "continuation":
            if word is None:
                words.append(word := [])
            word.append(_expand_piece(piece))
    if here_string:
        stdin = "".join(here_string) + "\n"
    return Command(["".join(pieces) for pieces in words], stdin)


def _take_here_document(start: re.Match[str], rest: str) -> tuple[str, str]:
    """Gives the document's text, and the rest of the command without it."""
    line, *lines = re.split(r"(?<!\\)\n", rest, maxsplit=1)
    document = "".join(lines)
    if start["dash"]:
        document = re.sub(r"(?m)^\t+", "", document)
    delimiter = re.escape(start["delimiter"])
    # A command copied from an indented block has its last line indented too.
    end = re.search(rf"(?m)^{delimiter}$", document) or re.search(
        rf"(?m)^[ \t]*{delimiter}[ \t]*$", document
    )
    if end is None:
        raise DefinitionError(f"has a here-document with no closing line {start['delimiter']}")
    _check_rest(document[end.end() :])
    text = document[: end.start()]
    return text if start["quote"] else _IN_HERE_DOCUMENT.sub(_expand_piece, text), line


def _check_rest(rest: str) -> None:
    """Refuses text after the command that was meant to be sent."""
    later = "".join(re.split(r"(\n|;|&&|\|\|)", _NOT_COMMANDS.sub(" ", rest), maxsplit=1)[1:])
    if re.search(r"(?i)(?<![\w.-])curl(?:\.exe)?\s", later):
        raise DefinitionError("has a second curl command; give one command for each tool")
    if re.match(r"\n\s*-", later):
        raise DefinitionError(
            "has flags after a comment, a pipe or a here-document, where curl would not get them"
        )


def _clean_paste(pasted: str) -> str:
    """Removes what an editor or a terminal adds to a command."""
    command = pasted.removeprefix("\ufeff").replace("\r\n", "\n")
    # A carriage return that stands only inside quotes is data.
    if "\n" not in command.strip() and "\r" in _QUOTED.sub("", command.strip()):
        command = command.replace("\r", "\n")
    command = _COMMENT_LINE.sub("", command).strip().rstrip(";")
    if re.search(r'\s[\^`]\n|\s\^"', command) and "'" not in command.partition("\n")[0]:
        raise DefinitionError("is written for cmd or PowerShell; copy it in its bash form")
    prompt = r"(?<=\\\n)> " if command.startswith("$ ") else r"(?<=\\\n)> +(?=-)"
    return re.sub(prompt, "", command.removeprefix("$ "))


def _expand_piece(piece: re.Match[str]) -> str:
    kind = piece.lastgroup or ""
    if kind in _REFUSALS:
        raise DefinitionError(_REFUSALS[kind])
    if kind in ("braced", "variable"):
        return f"${{env:{piece[kind]}}}"
    if kind == "double":
        return _IN_DOUBLE_QUOTES.sub(_expand_piece, piece[kind])
    if kind == "ansi":
        return _decode_ansi_quotes(piece[kind])
    return "" if kind == "continuation" else piece[kind]


def _decode_ansi_quotes(quoted: str) -> str:
    def unescape(match: re.Match[str]) -> str:
        text = codecs.decode(match[0], "unicode_escape")
        return text.encode("latin-1").decode() if match[0][1] in "x01234567" else text

    try:
        # Browsers write an emoji as a pair of \u escapes.
        return _ANSI_ESCAPE.sub(unescape, quoted).encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeError:
        raise DefinitionError("has bytes in $'...' that are not UTF-8 text") from None
