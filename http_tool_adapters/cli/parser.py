"""Reads the command line. No message repeats a value, since any word may be a token."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from importlib.metadata import version
from typing import NoReturn

from http_tool_adapters.cli.help_text import COMMANDS, epilog, front_page
from http_tool_adapters.cli.messages import UsageError
from http_tool_adapters.sources.kinds import KINDS

# A short flag ends after its letter, as in -uada:password.
_FLAG = re.compile(r"--[a-z-]{1,20}(?==|$)|-[A-Za-z]")
_HEADER = re.compile(r"\s*([\w!#$%&'*+.^`|~-]+)\s*:\s*(\S.*?)\s*", re.S)


class _Parser(ArgumentParser):
    """Raises its errors, less the value that argparse quotes."""

    def error(self, message: str) -> NoReturn:
        message = re.sub(r"ignored explicit argument .*", "takes no value", message, flags=re.S)
        raise UsageError(f"{message}; see {self.prog} --help")


def parse(argv: Sequence[str]) -> Namespace:
    """Raises SystemExit once it has printed help."""
    command = argv[0] if argv else ""
    if command in ("-h", "--help", "help", "--version"):
        is_version = command == "--version"
        print(f"http-tools {version('http-tool-adapters')}" if is_version else front_page())
        raise SystemExit
    if command not in COMMANDS:
        wanted = f"start with a command: {', '.join(COMMANDS)}"
        raise UsageError(wanted + (_suggest(command, COMMANDS) or "; see http-tools --help"))
    parser = _build_parser(command)
    options, extra = parser.parse_known_intermixed_args(argv[1:], Namespace(command=command))
    if flag := next(filter(None, map(_FLAG.match, extra)), None):
        known = re.findall(r"--[a-z-]+", parser.format_help())
        parser.error(f"there is no option {flag[0]}{_suggest(flag[0], known)}")
    if extra:
        parser.error(f"too many words for {COMMANDS[command].operands}; quote a value with spaces")
    return options


def _suggest(word: str, known: Iterable[str]) -> str:
    return "".join(f" (did you mean {near}?)" for near in get_close_matches(word, list(known), 1))


def _build_parser(command: str) -> ArgumentParser:
    parser = _Parser(
        prog=f"http-tools {command}",
        usage=f"%(prog)s {COMMANDS[command].operands} [options]",
        description=COMMANDS[command].summary,
        epilog=epilog(command),
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("source", metavar="SOURCE", help="the path or URL of what describes the API")
    if command in ("show", "call"):
        add("tool", metavar="TOOL", help="a name from `http-tools list`")
    if command == "list":
        add("query", metavar="QUERY", nargs="*", default=[], help="what you want to do, in words")
    elif command == "show":
        add("--json", action="store_true", help="print name, description and schema as JSON")
    elif command == "call":
        add("values", metavar="name=value", nargs="*", default=[], help="see below")
        add("--pages", type=_parse_count, metavar="N", help="join up to N pages of a list")
        add("--dry-run", action="store_true", help="print the request, and send nothing")
        add("-o", "--output", metavar="FILE", help="write a 2xx answer's body here; - is stdout")
    elif command == "save":
        add("file", metavar="FILE", help="JSON if it ends in .json, else YAML")
    else:
        kinds = _one_of("read", "write")
        add("--code", type=kinds, metavar="read|write", help="let the model run such scripts")
    _add_shared(parser)
    return parser


def _add_shared(parser: ArgumentParser) -> None:
    about = "Values take references such as '${env:TOKEN}', in single quotes."
    add = parser.add_argument_group("options of every command", about).add_argument
    add("--kind", type=_one_of(*KINDS), help=f"what SOURCE is: {', '.join(KINDS)}")
    add("--base-url", metavar="URL", help="replaces the server URL that SOURCE names")
    add("--origin", metavar="URL", help="keep a collection's or recording's requests to it")
    add("--environment", metavar="FILE", help="a Postman environment")
    add("--bearer", type=_parse_token, metavar="TOKEN", help="send Authorization: Bearer TOKEN")
    add("--basic", metavar="USER:PASSWORD", help="send HTTP basic authentication")
    for flag, kind, value, text in (
        ("--header", _parse_header, "'NAME: VALUE'", "send this header"),
        ("--credential", _parse_pair, "SCHEME=VALUE", "for a spec's security scheme"),
        ("--variable", _parse_pair, "NAME=VALUE", "a Postman variable"),
        ("--fixed", _parse_pair, "NAME=VALUE", "set this argument of every tool"),
        ("--include", str, "GLOB", "keep only these names, tags or 'GET /paths'"),
        ("--exclude", str, "GLOB", "leave these out"),
    ):
        add(flag, type=kind, metavar=value, action="append", default=[], help=f"{text}; may repeat")
    add("--read-only", action="store_true", help="keep only the tools that change nothing")
    add("--timeout", type=_parse_seconds, metavar="SECONDS", help="for each call; 30 by default")


def _parse_token(text: str) -> str:
    token = re.sub(r"(?i)^bearer(\s+|$)", "", text.strip())
    if not token:
        raise ArgumentTypeError("has no token; give the token alone, or '${env:TOKEN}'")
    return token


def _parse_header(text: str) -> tuple[str, str]:
    if match := _HEADER.fullmatch(text):
        return match[1], match[2]
    raise ArgumentTypeError("must be 'Name: value', in quotes")


def _parse_pair(text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    if not name or not value.strip("="):  # a token in base64 may end in =
        raise ArgumentTypeError("must be name=value")
    return name, value


def _one_of(*words: str) -> Callable[[str], str]:
    """Replaces argparse's `choices`, whose error repeats what was typed."""

    def check(text: str) -> str:
        if text.lower() not in words:
            raise ArgumentTypeError(f"must be {', '.join(words[:-1])} or {words[-1]}")
        return text.lower()

    return check


def _parse_count(text: str) -> int:
    if not re.fullmatch("[1-9][0-9]{0,8}", text):
        raise ArgumentTypeError("must be a whole number, from 1")
    return int(text)


def _parse_seconds(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise ArgumentTypeError("must be a number of seconds") from None
