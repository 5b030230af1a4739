"""The life of a script: from its code to an answer like any other, or to an error."""

from collections.abc import Sized
from functools import partial
from typing import Any

import httpx
from pydantic_core import to_json

from http_tool_adapters.agent.agent_tool import MAX_ERROR
from http_tool_adapters.agent.answers import Kept, Source
from http_tool_adapters.agent.operations import Operations
from http_tool_adapters.agent.scripts.failures import describe_failure
from http_tool_adapters.agent.scripts.host import Host
from http_tool_adapters.agent.scripts.limits import Limits
from http_tool_adapters.agent.scripts.record import Record, StoppedError
from http_tool_adapters.agent.scripts.report import write_report
from http_tool_adapters.agent.scripts.sandbox import Finished, Sandbox
from http_tool_adapters.agent.scripts.source import remove_fence
from http_tool_adapters.agent.scripts.value_checks import RoundedNumbers
from http_tool_adapters.data.media import BINARY, JSON
from http_tool_adapters.data.values import dump
from http_tool_adapters.effects import Flow, Wait, compute
from http_tool_adapters.errors import ArgumentError, DeadlineError
from http_tool_adapters.executor.endpoint import find_journal
from http_tool_adapters.response.answer import Answer, Response
from http_tool_adapters.response.budget import fit_text
from http_tool_adapters.response.decoding import decode_response

_PRINTED_SHOWN = 300  # characters, where the body is not what was printed


def run_script(
    code: str, operations: Operations, limits: Limits, may_write: bool, max_chars: int
) -> Flow[Kept]:
    code = remove_fence(code)
    record = Record(find_journal(), operations.answers, code)
    host = Host(operations, record, limits, may_write, RoundedNumbers(code))
    answer, printed = None, ""
    try:
        yield from record.load()
        sandbox = Sandbox(code, limits, record.now, record.seed)
        try:
            end = yield from _serve_requests(sandbox, host)
        finally:
            sandbox.stop()
            printed = sandbox.printed.output.rstrip("\n")
        if end.error is None:
            value = printed if end.value is None else end.value
            answer = yield from compute(partial(_make_answer, value), isinstance(value, Sized))
        else:
            failure = describe_failure(end.error, code, limits)
    except StoppedError as error:
        failure = str(error)
    except DeadlineError:
        failure = f"TimeoutError: the script ran for over {limits.seconds:g} seconds"
    if host.writes:
        yield from record.save()  # another call of the node may yet pause it
    if answer is None:
        raise ArgumentError(_add_report(failure, host, printed, min(max_chars, MAX_ERROR)))
    answer = answer.noting(*write_report(host.writes, host.warnings, max_chars // 4))
    if end.value is not None:
        answer = answer.noting(*_quote_printed(printed))
    elif not printed and not host.writes:
        answer = answer.noting("The script gave nothing; end it with an expression, or print")
    return (yield from operations.answers.keep(answer, Source("run_code", not host.writes)))


def _add_report(failure: str, host: Host, printed: str, max_chars: int) -> str:
    """Shortens the message to leave room for the writes, since a long error is cut at its end."""
    notes = write_report(host.writes, host.warnings, max_chars // 3)
    room = max(max_chars - len(dump({"error": ". ".join(["", *notes])})) - 5, max_chars // 4)
    return ". ".join([fit_text(failure, room), *notes, *_quote_printed(printed)])


def _quote_printed(printed: str) -> list[str]:
    return [f"Printed last: {printed[-_PRINTED_SHOWN:]}"] if printed else []


def _serve_requests(sandbox: Sandbox, host: Host) -> Flow[Finished]:
    while True:
        message = yield Wait(sandbox.next, host.deadline)
        if isinstance(message, Finished):
            return message
        sandbox.answer((yield from host.serve(message)))


def _make_answer(value: Any) -> Answer:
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
    return decode_response(Response(200, httpx.Headers({"content-type": media}), content))
