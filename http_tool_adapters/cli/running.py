"""Runs one command, and turns whatever stops it into a line and an exit code."""

import io
import os
import re
import sys
import warnings
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from http_tool_adapters import Bearer, HttpToolError, HttpToolkit
from http_tool_adapters.cli.calling import call_tool
from http_tool_adapters.cli.messages import (
    UsageError,
    exit_code,
    print_warnings_as_lines,
    say,
    say_error,
)
from http_tool_adapters.cli.parser import parse
from http_tool_adapters.cli.progress import progress
from http_tool_adapters.cli.serving import serve_tools
from http_tool_adapters.cli.showing import list_tools, show_tool
from http_tool_adapters.cli.source import load
from http_tool_adapters.data.values import counted

# What a shell reports for SIGINT and SIGPIPE.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Runs `http-tools` with these arguments, and gives its exit code."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed, as by `>&-`
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode, closefd=False))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            print_warnings_as_lines()
            code = _run(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
    except KeyboardInterrupt:
        say("interrupted")
        return _INTERRUPTED
    except BrokenPipeError:
        _drop_output()
        return _PIPE_CLOSED
    except (HttpToolError, ImportError) as error:
        say_error(error)
        return exit_code(error)
    except OSError as error:
        say(f"error: {error.strerror or type(error).__name__}")
        try:
            sys.stdout.flush()
        except OSError:  # a full disk, or a closed pipe on Windows
            _drop_output()
        return 1
    return code


def _drop_output() -> None:
    """Sends stdout nowhere, as Python flushes it once more at exit, and would complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _run(argv: Sequence[str]) -> int:
    try:
        options = parse(argv)
    except SystemExit:  # argparse has printed the help
        return 0
    with progress("reading the tools"):
        kit = load(options)
    return _COMMANDS[options.command](kit, options)


def _save_tools(kit: HttpToolkit, options: Namespace) -> int:
    path = Path(options.file)
    if path.exists() and Path(options.source).exists() and path.samefile(options.source):
        raise UsageError("FILE is SOURCE itself, which would be lost; name another file")
    if path.exists() and not path.is_file():
        raise UsageError("FILE is a folder or a device; name a file, such as tools.yaml")
    if options.bearer and "${" not in options.bearer:
        # One variable for the file, where the library would name one for each tool.
        variable = "_".join([*re.findall(r"[A-Z][A-Z0-9]*", path.stem.upper()), "TOKEN"])
        kit = kit.replace(auth=Bearer(f"${{env:{variable}}}"))
        say(f"warning: the token is left out; set the environment variable {variable}")
    try:
        kit.save(path)
    except OSError as error:
        raise UsageError(f"{path}: cannot be written ({error.strerror}); name another") from None
    say(f"saved {counted(len(kit), 'tool')} to {path}")
    return 0


_COMMANDS: dict[str, Callable[[HttpToolkit, Namespace], int]] = {
    "list": list_tools,
    "show": show_tool,
    "call": call_tool,
    "save": _save_tools,
    "serve": serve_tools,
}
