"""What goes to stderr: one line for each warning or mistake."""

import re
import sys
import warnings
from functools import cache

from http_tool_adapters import ArgumentError, DefinitionError, HttpToolError, SecretError
from http_tool_adapters.cli.terminal import ERASE_LINE, is_terminal, one_line, shorten

_MAX_FAULTS = 10
_MAX_LENGTH = 1000
# The library's remedies name its arguments, which here are flags.
_FLAGS = {
    r'\bkind="(\w+)"': r"--kind \1",
    r"(?<!--kind )\bbase_url\b=?": "--base-url",
    r"\b(origin|environment)=": r"--\1",
    r"\bvariables=": "--variable",
    r"load it with HttpToolkit\.\w+": "leave out --kind",
    r"\bcredentials=(\{[^}]*\})?": "--credential SCHEME=VALUE",
    r"\bauth=( or headers=)?|an auth that needs no context": "--bearer, --basic or --header",
    r"include, exclude and read_only": "--include, --exclude and --read-only",
    r"with tool\.replace\(name=\)": "in the file that http-tools save writes",
    r"as a file or a dict": "as a file",
}
# A note is written for a model or a program. It may quote a service, so only whole phrases change.
_NOTE_FLAGS = {
    "no argument can supply them, so tell the user": "pass --bearer, --basic or --credential",
    "give response_format to read its pages": "add --pages N to read them",
}


class UsageError(HttpToolError):
    """The command is wrong. Its text repeats no value that was typed, since any may be a token."""


def say(text: str) -> None:
    start = ERASE_LINE if is_terminal(sys.stderr) else ""  # progress may be on this line
    line = shorten(one_line(text), _MAX_LENGTH)
    print(f"{start}http-tools: {line}", file=sys.stderr, flush=True)


def say_note(note: str) -> None:
    for phrase, flags in _NOTE_FLAGS.items():
        note = note.replace(phrase, flags)
    say(f"note: {note}")


def say_error(error: Exception) -> None:
    faults = error.args if isinstance(error, DefinitionError) else [error]
    for fault in faults[:_MAX_FAULTS]:
        say(f"error: {_name_flags(str(fault))}")
    if len(faults) > _MAX_FAULTS:
        say(f"and {len(faults) - _MAX_FAULTS} more errors")


def exit_code(error: Exception) -> int:
    """Gives 2 if the command or its set-up must change, and 1 if the service failed."""
    mistakes = (UsageError, ArgumentError, DefinitionError, SecretError, ImportError)
    return 2 if isinstance(error, mistakes) else 1


def print_warnings_as_lines() -> None:
    say_once = cache(say)
    warnings.simplefilter("ignore")
    warnings.simplefilter("always", UserWarning)
    warnings.showwarning = lambda message, *_: say_once(f"warning: {_name_flags(str(message))}")


def _name_flags(text: str) -> str:
    for argument, flag in _FLAGS.items():
        text = re.sub(argument, flag, text)
    return text
