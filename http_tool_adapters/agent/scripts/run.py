"""The life of a script: from its code to an answer like any other, or to an error."""

from typing import Any

import httpx
from pydantic_core import to_json

from http_tool_adapters.adapters.endpoint import find_journal
from http_tool_adapters.agent.answers import Kept, Source
from http_tool_adapters.agent.operations import Operations
from http_tool_adapters.agent.scripts.failures import failure_text
from http_tool_adapters.agent.scripts.host import Host
from http_tool_adapters.agent.scripts.limits import Limits
from http_tool_adapters.agent.scripts.record import Record, StoppedError
from http_tool_adapters.agent.scripts.report import report
from http_tool_adapters.agent.scripts.sandbox import Finished, Sandbox
from http_tool_adapters.definition.media import BINARY, JSON
from http_tool_adapters.definition.values import clip
from http_tool_adapters.effects import Flow, Wait
from http_tool_adapters.errors import ArgumentError, DeadlineError
from http_tool_adapters.response.answer import Response, read_answer

_MAX_PRINTED = 300  # characters, of a script that failed


def run_script(
    code: str, operations: Operations, limits: Limits, may_write: bool, max_chars: int
) -> Flow[Kept]:
    record = Record(find_journal(), operations.answers, code)
    host = Host(operations, record, limits, may_write)
    response, printed = None, ""
    try:
        yield from record.load()
        sandbox = Sandbox(code, limits, record.now, record.seed)
        try:
            end = yield from _to_its_end(sandbox, host)
        finally:
            sandbox.stop()
            printed = sandbox.printed.output.rstrip("\n")
        if end.error is None:
            response = _response(printed if end.value is None else end.value)
        else:
            failure = failure_text(end.error, code, limits)
    except StoppedError as error:
        failure = str(error)
    except DeadlineError:
        failure = f"TimeoutError: the script ran for over {limits.seconds:g} seconds"
    if host.writes:
        yield from record.save()  # another call of the node may yet pause it
    notes = report(host.writes, host.partly_read, max_chars // 4)
    if response is None:
        notes += [f"Printed last: {printed[-_MAX_PRINTED:]}"] if printed else []
        # What was written matters more than the end of the message.
        room = max(max_chars - len(". ".join(notes)) - 60, max_chars // 4)
        raise ArgumentError(". ".join([clip(failure, room), *notes]))
    answer = read_answer(response).noting(*notes)
    return (yield from operations.answers.keep(answer, Source("run_code", not host.writes)))


def _to_its_end(sandbox: Sandbox, host: Host) -> Flow[Finished]:
    while True:
        message = yield Wait(sandbox.next, host.deadline)
        if isinstance(message, Finished):
            return message
        sandbox.answer((yield from host.serve(message)))


def _response(value: Any) -> Response:
    """As if a service had sent the value, so that it is read and passed on in the same ways."""
    try:
        if isinstance(value, bytes):
            media, content = BINARY, value
        elif isinstance(value, str):
            media, content = "text/plain", value.encode()
        else:
            media, content = JSON, to_json(value, fallback=str, inf_nan_mode="null")
    except ValueError:
        raise StoppedError(
            "The script's value is not JSON data; bytes can only stand alone"
        ) from None
    return Response(200, httpx.Headers({"content-type": media}), content)
