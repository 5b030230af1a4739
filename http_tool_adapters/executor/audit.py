"""`on_call`: one event for each call, however it ends."""

import asyncio
import logging
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from http_tool_adapters.definition.model import Definition
from http_tool_adapters.effects import Flow, Invoke
from http_tool_adapters.errors import HttpToolError
from http_tool_adapters.executor.approval.asking import show_arguments
from http_tool_adapters.executor.approval.journal import is_pause
from http_tool_adapters.executor.audit_masking import EventMask
from http_tool_adapters.executor.engine import Call, Callback, Progress
from http_tool_adapters.request.preview import preview
from http_tool_adapters.response.answer import Answer

_log = logging.getLogger("http_tool_adapters")
_tasks: set[asyncio.Task[None]] = set()  # an event loop holds its tasks only weakly


def audit_call(
    on_call: Callback,
    definition: Definition,
    arguments: object,
    context: Any,
    run: Callable[[Progress], Flow[tuple[Call, Answer]]],
) -> Flow[tuple[Call, Answer]]:
    progress, started = Progress(), time.monotonic()

    def report(end: Answer | BaseException) -> _Report:
        elapsed = time.monotonic() - started

        def tell() -> Any:
            event = _build_event(definition, arguments, progress, end) | {"elapsed": elapsed}
            return on_call.bind(event, context)()

        return _Report(tell, definition)

    try:
        call, answer = yield from run(progress)
    except GeneratorExit as abandoned:  # nobody is left to run an effect
        report(abandoned).run()
        raise
    except BaseException as error:
        if not (is_pause(error) or progress.is_replayed):
            yield report(error)
        raise
    if not progress.is_replayed:
        yield report(answer)
    return call, answer


def _build_event(
    definition: Definition, given: object, progress: Progress, end: Answer | BaseException
) -> dict[str, Any]:
    method, url = str(definition.method), definition.shown_url
    arguments: Mapping[Any, Any] = given if isinstance(given, Mapping) else {}
    if call := progress.call:
        arguments = show_arguments(call)
        with suppress(HttpToolError):  # the arguments make no request
            request = preview(definition, call.values, call.from_model)
            method, url = request.method, str(request.url)
    masking = EventMask(definition, arguments, progress.redactor)
    return {
        "tool": definition.name,
        "arguments": masking.show_arguments(),
        "method": method,
        "url": masking.mask_text(url),
        "status": end.status if isinstance(end, Answer) else None,
        "error": None if isinstance(end, Answer) else masking.mask_text(_describe(end)),
        "requests": progress.requests,
        "bytes": progress.bytes,
    }


def _describe(error: BaseException) -> str:
    # Only this package's own errors are known to hold no credential.
    kind = type(error).__name__
    return f"{kind}: {error}" if isinstance(error, HttpToolError) else kind


class _Report(NamedTuple):
    """The effect that runs `on_call`. Cancelling the call does not cancel it."""

    tell: Callable[[], Any]
    definition: Definition

    def run(self) -> None:
        try:
            Invoke(self.tell, None).run()
        except Exception:
            _log.exception("on_call failed for %s", self.definition.name)

    async def arun(self) -> None:
        task = asyncio.create_task(self._run_and_log())
        _tasks.add(task)
        task.add_done_callback(_tasks.discard)
        await asyncio.wait([task], timeout=self.definition.timeout)

    async def _run_and_log(self) -> None:
        try:
            await Invoke(self.tell, None).arun()
        except Exception:
            _log.exception("on_call failed for %s", self.definition.name)
