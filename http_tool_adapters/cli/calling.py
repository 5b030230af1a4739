"""`call`: sends one request, or prints it."""

import json
import os
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from http_tool_adapters import ArgumentError, HttpResult, HttpTool, HttpToolkit
from http_tool_adapters.cli.arguments import parse_arguments
from http_tool_adapters.cli.dry_run import build_mask, print_request
from http_tool_adapters.cli.messages import UsageError, say, say_note
from http_tool_adapters.cli.progress import progress
from http_tool_adapters.cli.source import find_tool
from http_tool_adapters.cli.terminal import print_json
from http_tool_adapters.definition.paging import limit_pages


def call_tool(kit: HttpToolkit, options: Namespace) -> int:
    tool = find_tool(kit, options.tool)
    paging = _choose_paging(tool, options.pages)
    # The forms for providers would hide the types that `name=value` goes by.
    tool = tool.replace(max_response_chars=None, strict=False, portable=False, **paging)
    arguments = parse_arguments(options.values, tool.schema)
    try:
        if not options.dry_run:
            return _send(tool, arguments, options)
        print_request(tool.preview(arguments), build_mask(arguments))
    except ArgumentError as error:
        fault = build_mask(arguments)(str(error))
        raise UsageError(f"{fault}; see http-tools show SOURCE {tool.name}") from None
    return 0


def _choose_paging(tool: HttpTool, pages: int | None) -> dict[str, Any]:
    """Gives the options for so many pages. Reading one gives the note that there are more."""
    options = tool._definition.options
    paginate = limit_pages(options.get("paginate"), pages or 1)
    if pages is not None:
        return {"paginate": paginate, "response_format": options.get("response_format", "auto")}
    is_open = tool.safe and options.keys().isdisjoint(("paginate", "stream", "graphql"))
    return {"paginate": paginate} if is_open else {}


def _send(tool: HttpTool, arguments: dict[str, Any], options: Namespace) -> int:
    if options.output is not None:
        _check_writable(options.output)
    with progress("waiting for the answer"):
        result = tool.call(arguments)
    if result.note:
        say_note(result.note)
    if options.output is None:
        print_json(_as_json(result))
        if isinstance(result.body, bytes):
            say("note: the answer is binary; to keep it, add --output FILE")
    elif result.ok:
        _write(result, options.output)
    elif options.output == "-":  # whatever reads stdout expects the file
        say(f"error: {_as_json(result)}")
    else:
        print_json(_as_json(result))
        say(f"error: the status is {result.status}, so the file was not written")
    return 0 if result.ok else 1


def _as_json(result: HttpResult) -> str:
    """Writes the result as JSON, in which every number keeps its digits, unlike in `body`."""
    return replace(result, note=None).for_model()


def _check_writable(output: str) -> None:
    """Checks the output before the call is made, as that may not be one to repeat."""
    path = Path(output)
    if output == "-":
        if sys.stdout.isatty():
            raise UsageError("--output - would write to the terminal; pipe it, or name a file")
    elif path.is_dir() or not path.parent.is_dir():
        raise UsageError("--output must name a file, in a folder that exists")
    elif not os.access(path if path.exists() else path.parent, os.W_OK):
        raise UsageError("--output cannot be written there; name another file")


def _write(result: HttpResult, output: str) -> None:
    content = result.body
    if not isinstance(content, bytes | str):
        content = _as_json(result).partition('"body":')[2].removesuffix("}") + "\n"
    if isinstance(content, str):
        content = content.encode(errors="backslashreplace")
    if output == "-":
        sys.stdout.buffer.write(content)
        return
    Path(output).write_bytes(content)
    written = {"status": result.status, "body": f"[{len(content)} bytes, written to {output}]"}
    print_json(json.dumps(written, separators=(",", ":")))
