"""Makes the calls that a script asks for."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from http import HTTPStatus
from typing import Any

from http_tool_adapters.agent.operations import Operations, is_safe
from http_tool_adapters.agent.pages import MAX_PAGES
from http_tool_adapters.agent.reading_arguments import checked_pages
from http_tool_adapters.agent.scripts.extents import (
    find_shortfall,
    has_errors,
    list_notes,
    list_warnings,
)
from http_tool_adapters.agent.scripts.limits import Limits
from http_tool_adapters.agent.scripts.record import CallJournal, Record, StoppedError
from http_tool_adapters.agent.scripts.report import Write, abridge
from http_tool_adapters.agent.scripts.sandbox import Request
from http_tool_adapters.agent.scripts.value_checks import RoundedNumbers
from http_tool_adapters.data.values import clip, dump
from http_tool_adapters.effects import Deadline, Flow, Gather, compute
from http_tool_adapters.errors import (
    RECOVERABLE,
    ArgumentError,
    BlockedError,
    DeadlineError,
    HttpToolError,
)
from http_tool_adapters.executor.approval.journal import digest
from http_tool_adapters.executor.approval.writes import outcome_text, replay
from http_tool_adapters.response.answer import LARGE, Answer
from http_tool_adapters.response.formats import as_data, rows_of
from http_tool_adapters.response.shaping import excerpt

_AT_ONCE = 8
_MAX_HANDLE = 200
_ENDS = {2: "done", 3: "redirected"}  # a redirect may well follow a write that was made
# The sandbox knows only Python's own exceptions.
_IN_SCRIPT = {ArgumentError: ValueError, BlockedError: PermissionError, DeadlineError: TimeoutError}


class Host:
    """Makes the calls of one script, and notes its writes and what it should know of its reads."""

    def __init__(
        self,
        operations: Operations,
        record: Record,
        limits: Limits,
        may_write: bool,
        rounded: RoundedNumbers,
    ) -> None:
        self.deadline = Deadline(limits.seconds)
        self.writes: list[Write] = []
        self.warnings: list[str] = []
        self._rounded = rounded
        self._opened: dict[str, Answer] = {}  # by handle, so that a loop records each once
        self._function, self._is_large = "call", False  # of the request being served
        self._operations, self._record, self._may_write = operations, record, may_write
        self._max_calls, self._calls, self._position = limits.calls, 0, 0

    def serve(self, request: Request) -> Flow[Any]:
        """Runs a script's request, and gives its value or the exception for the script to raise."""
        self._function = "rows" if request.function == "rows" else "call"
        self._is_large = request.size > LARGE
        try:
            match request:
                case Request("call", (name, arguments, pages)):
                    return (yield from self._call(name, arguments, checked_pages(pages)))
                case Request("rows", (name, arguments, pages)):
                    return (yield from self._rows(name, arguments, checked_pages(pages)))
                case Request("call_each", (name, list() as each)):
                    return (yield from self._call_each(name, each))
                case Request("read_answer", (handle,)):
                    return (yield from _encode_body((yield from self._read(handle))))
            return TypeError("use call, rows, call_each or read_answer")
        except RECOVERABLE as error:
            return _IN_SCRIPT.get(type(error), OSError)(str(error))

    def _call(self, name: str, arguments: Any, pages: int | None) -> Flow[Any]:
        [position] = self._take_positions(1)
        answer = yield from self._answer(position, name, arguments, pages)
        if not answer.ok:
            return _status_error(name, answer)
        return (yield from _encode_body(answer))

    def _rows(self, name: str, arguments: Any, pages: int | None) -> Flow[Any]:
        [position] = self._take_positions(1)
        given = arguments if isinstance(arguments, Mapping) else {}
        most = MAX_PAGES if is_safe(self._operations.endpoint(name), given) else 1
        answer = yield from self._answer(position, name, arguments, pages or most)
        if not answer.ok:
            return _status_error(name, answer)
        data = yield from compute(partial(as_data, answer), answer.is_large)
        if pages is None and (shortfall := find_shortfall(data)):
            return RuntimeError(f"{name} {shortfall}. With pages= you get the rows that were read")
        rows = yield from compute(partial(rows_of, answer), answer.is_large)
        self.warnings += [f"{name}: {note}" for note in data.notes if note not in answer.notes]
        if rows is None:
            return RuntimeError(f"{name} gave no one list of rows; use call. {excerpt(data.body)}")
        if data.body is not answer.body:
            yield from self._note_rounding(name, data)
        return (yield from compute(partial(dump, rows), answer.is_large))

    def _call_each(self, name: str, each: list[Any]) -> Flow[Any]:
        def one(position: int, arguments: Any) -> Flow[dict[str, Any]]:
            try:
                answer = yield from self._answer(position, name, arguments, None)
            except RECOVERABLE as error:
                return {"error": str(error)}
            failure = {"error": "; ".join(answer.notes)} if answer.failed else {}
            return {"status": answer.status, "body": answer.body} | failure

        definition, engine = self._operations.endpoint(name)
        flows = list(map(one, self._take_positions(len(each)), each))
        results = []
        if engine.approver and not definition.is_always_safe:
            for flow in flows:  # a person is asked one question at a time, in order
                results.append((yield from flow))
        else:
            results = yield Gather(flows, _AT_ONCE)
        has_bytes = any(isinstance(result.get("body"), bytes) for result in results)
        return [results] if has_bytes else (yield from compute(partial(dump, results), True))

    def _read(self, handle: Any) -> Flow[Answer]:
        handle = clip(str(handle).strip(), _MAX_HANDLE)
        if handle in self._opened:
            return self._opened[handle]
        self._position += 1
        position, call = self._position, digest(repr(handle))
        if outcome := self._record.earlier(position, call):
            answer = replay(outcome)
        else:
            answer = (yield from self._operations.answers.open(handle)).answer
            self._keep_read(position, call, answer)
        yield from self._warn(f"the answer {handle}", answer, list_notes(answer))
        self._opened[handle] = answer
        return answer

    def _take_positions(self, count: int) -> range:
        self._calls += count
        if self._calls > self._max_calls:
            raise StoppedError(f"The script was stopped: it may make {self._max_calls} calls")
        self._position += count
        return range(self._position - count + 1, self._position + 1)

    def _answer(self, position: int, name: str, given: Any, pages: int | None) -> Flow[Answer]:
        endpoint, arguments = self._operations.endpoint(name), {} if given is None else given
        if not isinstance(arguments, Mapping):
            raise ArgumentError("arguments must be a dict")
        safe = is_safe(endpoint, arguments)
        if not safe and not self._may_write:
            raise BlockedError(
                f"{name} changes things, and scripts may only read; call it directly"
            )
        call = yield from compute(lambda: digest(name, repr(arguments), pages), self._is_large)
        journal = CallJournal(self._record, position, call, self.deadline)
        outcome = self._record.earlier(position, call)
        write = Write(position, name, abridge(arguments), "stopped, so it may have arrived")
        try:
            yield from compute(partial(self._rounded.refuse, arguments), self._is_large)
            if outcome:
                self._record.journal.skip(journal.key())
                answer = replay(outcome)
            else:
                timeout = min(endpoint.definition.timeout, self.deadline.left())
                in_time = endpoint._replace(
                    definition=replace(endpoint.definition, timeout=timeout)
                )
                _, answer = yield from self._operations.fetch(
                    in_time, arguments, pages, lambda: journal
                )
                if safe:
                    self._keep_read(position, call, answer)
            write = write._replace(end=_describe_status(answer), notes=list_notes(answer))
        except RECOVERABLE as error:
            write = write._replace(end=_describe_error(error))
            if safe:
                self._keep_read(position, call, error)
            raise
        finally:
            if not safe:
                self.writes.append(write)
        yield from self._warn(name, answer, write.notes if safe else ())
        return answer

    def _warn(self, subject: str, answer: Answer, notes: Sequence[str]) -> Flow[None]:
        self.warnings += list_warnings(subject, answer, notes, self._function)
        yield from self._note_rounding(subject, answer)

    def _note_rounding(self, subject: str, answer: Answer) -> Flow[None]:
        add = partial(self._rounded.add, answer.body)
        if answer.has_odd_numbers and (digits := (yield from compute(add, answer.is_large))):
            self.warnings.append(
                f"{subject} has numbers such as {clip(digits, 40)}, which a script reads rounded"
            )

    def _keep_read(self, position: int, call: str, outcome: Answer | HttpToolError) -> None:
        if self._may_write:
            self._record.add(position, call, partial(outcome_text, outcome))


def _status_error(name: str, answer: Answer) -> RuntimeError:
    return RuntimeError(f"{name} answered {answer.status}: {excerpt(answer.body)}")


def _describe_status(answer: Answer) -> str:
    status = answer.status
    if status < 300 and (not answer.ok or has_errors(answer)):
        return f"reported errors with {status}"
    if status == HTTPStatus.ACCEPTED:
        return f"accepted {status}"
    return f"{_ENDS.get(status // 100, 'failed with')} {status}"


def _describe_error(error: HttpToolError) -> str:
    if error._was_answered:
        return "arrived, but its answer is lost"
    if error._may_have_written:
        return "unanswered, so it may have arrived"
    return "refused" if isinstance(error, BlockedError) else "not sent"


def _encode_body(answer: Answer) -> Flow[Any]:
    if isinstance(answer.body, bytes):
        return [answer.body]
    # Only as received: masking may have left a text no JSON.
    if answer.is_json and answer.text and answer.content and not answer.has_odd_numbers:
        return answer.text
    return (yield from compute(partial(dump, answer.body), answer.is_large))
