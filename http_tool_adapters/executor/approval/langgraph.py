"""The LangGraph node that a call is part of: its context, and its journal.

LangGraph matches answers to `interrupt` by their order in the node, which parallel calls do not
keep. So the journal notes whose question each pause showed, and lets the approver see only those
answers. Its entries are pending writes of the node's checkpoint, under task IDs of their own.

The private names of LangGraph that this needs are all here. Whether a graph is running is told
by public ones, so that the loss of a private name stops writes and never just the journal.
"""

import dataclasses
import inspect
import sys
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib import import_module
from operator import itemgetter
from typing import Any, cast

from http_tool_adapters.effects import Flow
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.executor.approval.journal import (
    NAME_ERRORS,
    Journal,
    UnavailableJournal,
    is_pause,
    require_names,
)
from http_tool_adapters.executor.approval.writes import is_failure

_SCRATCHPAD, _TASK = "__pregel_scratchpad", "__pregel_task_id"
_READ, _SEND, _CALL = "__pregel_read", "__pregel_send", "__pregel_call"
_RESUME, _INTERRUPT, _ERROR, _PUSH = "__resume__", "__interrupt__", "__error__", "__pregel_push"
_CHANNEL = "http_tool_adapters"
_lock = threading.RLock()


def run_context() -> Any:
    """Gives the context that the running graph was invoked with, or None."""
    return getattr(_get_runtime(), "context", None)


def _get_runtime() -> Any:
    # If LangGraph has not been imported, no graph is running.
    module = sys.modules.get("langgraph.runtime")
    try:
        return module and module.get_runtime()
    except (RuntimeError, KeyError):
        return None


def node_journal() -> Journal | None:
    """Gives the journal of the running node, or None outside a graph."""
    config = (_config_variable().get() if "langgraph.types" in sys.modules else None) or {}
    execution: Any = getattr(_get_runtime(), "execution_info", None)
    if execution is None and "langgraph_node" not in config.get("metadata", {}):
        return None
    try:
        attempt = execution.node_attempt  # as a RetryPolicy counts them
        with _lock:
            # Each run of a node has its own reader, so its journals live as long as the run.
            reader = config["configurable"][_READ]
            journals: dict[int, Journal] = vars(reader).setdefault(_CHANNEL, {})
            if attempt not in journals:
                journals[attempt] = _new_journal(config, is_retry=attempt > 1)
            return journals[attempt]
    except NAME_ERRORS as error:
        return UnavailableJournal("langgraph", error)


def _new_journal(config: Any, is_retry: bool) -> Journal:
    # Under other names these would just never match, and a resumed node would look new.
    constants = import_module("langgraph._internal._constants")
    expected = {"RESUME": _RESUME, "INTERRUPT": _INTERRUPT, "ERROR": _ERROR, "PUSH": _PUSH}
    if renamed := [text for name, text in expected.items() if getattr(constants, name) != text]:
        raise KeyError(*renamed)
    call = config["configurable"][_CALL]
    if inspect.isfunction(call):  # a node with a timeout gets it in a wrapper
        call = inspect.getclosurevars(call).nonlocals["call"]
    loop = call.keywords["schedule_task"].__self__
    if not loop.checkpointer:
        return _UnsavedJournal()
    return _CheckpointJournal(config, loop, is_retry)


def _config_variable() -> Any:
    from langchain_core.runnables.config import var_child_runnable_config

    return var_child_runnable_config


def _tool_call_id() -> str | None:
    return cast(str | None, _config_variable().get().get("metadata", {}).get("lc_tool_call_id"))


def _is_sent_tool_call(config: Any) -> bool:
    """Tells whether the node is one tool call that came by a Send, as in `create_agent`."""
    return bool(_tool_call_id()) and _PUSH in config["metadata"].get("langgraph_triggers", ())


class _CheckpointJournal(Journal):
    """The journal of a node whose graph has a checkpointer."""

    def __init__(self, config: Any, loop: Any, is_retry: bool) -> None:
        super().__init__()
        settings = config["configurable"]
        self._loop, self._task = loop, settings[_TASK]
        self._scratchpad, self._send = settings[_SCRATCHPAD], settings[_SEND]
        require_names(loop, "put_writes")
        require_names(self._scratchpad, "resume", "get_null_resume", "interrupt_counter")
        # A lone tool call can pause only through us, so its answer need not burden checkpoints.
        self._saves_at_once = not _is_sent_tool_call(config)
        self._passed = -1  # the last answer that LangGraph has counted
        self._owners: dict[int, str] = {}  # whose each of the node's answers is, by its place
        writes = list(loop.checkpoint_pending_writes)
        own = {channel: value for task, channel, value in writes if task == self._task}
        entries = [e for _, name, e in writes if name == _CHANNEL and e["task"] == self._task]
        self._run = len(entries)  # which orders the runs that saved anything
        if _INTERRUPT in own:
            entries.sort(key=itemgetter("run"))
            self._restore(entries, _list_values(own[_INTERRUPT]), is_retry or _ERROR in own)

    def _restore(self, entries: list[dict[str, Any]], shown: list[Any], has_failed: bool) -> None:
        self._owners = {entry["answer"]: entry["key"] for entry in entries if "answer" in entry}
        pauses = [entry for entry in entries if "pause" in entry]
        paused_run = pauses[-1]["run"] if pauses else -1
        self.outcomes = {entry["key"]: entry["outcome"] for entry in entries if "outcome" in entry}
        if has_failed:  # the node runs again so that what failed since its pause gets another try
            for key in {e["key"] for e in entries if "outcome" in e and e["run"] > paused_run}:
                if is_failure(self.outcomes[key]):
                    del self.outcomes[key]
        # Another tool of the node may have paused at the same time, and been the one shown.
        if pauses and pauses[-1]["pause"] == shown:
            self._take_answer(pauses[-1]["key"], pauses[-1]["place"])

    def _take_answer(self, key: str, place: int) -> None:
        """Claims the new answer for its call, before another call can pause the node again."""
        answers = self._scratchpad.resume
        if len(answers) == place and (given := self._scratchpad.get_null_resume(True)) is not None:
            answers.append(given)
        if len(answers) > place:
            self._owners[place] = key
            self._send([(_RESUME, answers)])
            self._save([{"key": key, "answer": place}])

    def key(self, *call: object) -> str:
        return super().key(_tool_call_id(), *call)

    def skip(self, key: str) -> None:
        list(self._claim_answers(key))

    def _claim_answers(self, key: str) -> Iterator[int]:
        """Yields the places of a call's answers, and moves the node's own `interrupt` past them."""
        for place in sorted(place for place, owner in self._owners.items() if owner == key):
            with self._lock:
                while self._passed < place:
                    self._passed = self._scratchpad.interrupt_counter()
            self._send([(_RESUME, self._scratchpad.resume)])
            yield place

    def _invoke(self, key: str, approver: Callable[[], Any]) -> Flow[Any]:
        scratchpad = dataclasses.replace(
            self._scratchpad,
            # Past the last answer, `interrupt` pauses.
            interrupt_counter=partial(next, self._claim_answers(key), sys.maxsize),
            get_null_resume=lambda _: None,
        )
        variable = _config_variable()
        config = variable.get()
        own = {_SCRATCHPAD: scratchpad, _SEND: self._send_all_but_answers}
        variable.set(config | {"configurable": config["configurable"] | own})
        try:
            return (yield from super()._invoke(key, approver))
        finally:
            variable.set(config)

    def _send_all_but_answers(self, writes: list[tuple[str, Any]]) -> None:
        """Drops the list of answers, which `interrupt` cuts off after the one that it read."""
        self._send([write for write in writes if write[0] != _RESUME])

    def record(self, key: str, outcome: Callable[[], str]) -> None:
        if self._saves_at_once:
            self._save([{"key": key, "outcome": outcome()}])
        else:
            super().record(key, outcome)

    def _save_pause(self, key: str, pause: Exception) -> Flow[None]:
        answers = self._scratchpad.resume
        if answers:
            self._send([(_RESUME, answers)])
        shown = _list_values(next((arg for arg in pause.args if isinstance(arg, tuple | list)), ()))
        outcomes = [{"key": key, "outcome": outcome()} for key, outcome in self._unsaved.items()]
        self._save([{"key": key, "pause": shown, "place": len(answers)}, *outcomes])
        yield from ()

    def _save(self, entries: list[dict[str, Any]]) -> None:
        writes = [(_CHANNEL, entry | {"task": self._task, "run": self._run}) for entry in entries]
        with _lock:
            self._loop.put_writes(str(uuid.uuid4()), writes)


def _list_values(interrupts: Iterable[Any]) -> list[Any]:
    return [interrupt.value for interrupt in interrupts]


class _UnsavedJournal(Journal):
    """The journal of a graph with no checkpointer, in which only a lone call may pause."""

    def _invoke(self, key: str, approver: Callable[[], Any]) -> Flow[Any]:
        try:
            return (yield from super()._invoke(key, approver))
        except Exception as error:
            if is_pause(error) and (self._unsaved or _has_parallel_calls()):
                raise DefinitionError(_CANNOT_TELL_APART) from None
            raise


def _has_parallel_calls() -> bool:
    config = _config_variable().get()
    try:
        last = config["configurable"][_READ](["messages"], False)["messages"][-1]
    except (LookupError, TypeError):  # the graph's state has no messages
        return False
    return len(getattr(last, "tool_calls", ())) > 1 and not _is_sent_tool_call(config)


_CANNOT_TELL_APART = (
    "approve: several calls share a node of a graph that has no checkpointer, so an answer could "
    "count for the wrong one; compile it with a checkpointer, or use one Send for each call"
)
