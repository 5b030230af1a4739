"""Pauses a LlamaIndex agent for approval, and keeps the journal of the step that paused.

A workflow runs a step again for every event that matches its waiter. A restored waiter matches any
answer, and a resolved one matches a repeated answer. So a step has one waiter, each answer's ID is
checked here, and of the runs that hold the right answer only the first goes on.

The private names of LlamaIndex's workflows that this needs are all here. Whether a step is running
is told by a public one, so that the loss of a private name stops writes and never just the journal.
"""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from typing import Any
from weakref import WeakKeyDictionary

from http_tool_adapters.data.values import clip
from http_tool_adapters.effects import Flow
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.executor.approval.journal import (
    NAME_ERRORS,
    Journal,
    UnavailableJournal,
    digest,
    require_names,
)

_STORE_KEY = "http_tool_adapters"
_asking: ContextVar[str | None] = ContextVar("asking", default=None)
# By each run's state store: the answers seen so far, by ID, with _USED for those that were used.
_answers: WeakKeyDictionary[Any, dict[str, Any]] = WeakKeyDictionary()
_USED = object()


async def llamaindex_approval(question: dict[str, Any]) -> Any:
    """An approver that pauses a LlamaIndex agent.

    It emits an `InputRequiredEvent` with `id` and `question`, and waits for a
    `HumanResponseEvent(id=..., response=...)` with the same ID.
    """
    step = _get_running_step()
    if step is None:
        raise DefinitionError("llamaindex_approval works only inside a LlamaIndex agent's run")
    from workflows import Context
    from workflows.events import HumanResponseEvent, InputRequiredEvent

    context, waiter_id = Context.get_step_context(), _step_id(step)
    question_id = digest(waiter_id, _asking.get(), question)
    path = f"{_STORE_KEY}_{question_id}"
    was_used_elsewhere = await context.store.get(path, False)
    answers = _collect_answers(step, context, question_id)
    if was_used_elsewhere or answers.get(question_id) is _USED:
        # Another run of this step has gone on.
        raise _results().WaitingForEvent(_make_idle_waiter(f"{waiter_id}-repeated"))
    if question_id in answers:
        answer, answers[question_id] = answers[question_id], _USED
        _delete_when_done(step, waiter_id)
        with suppress(ValueError):  # a typed state has no room for it
            await context.store.set(path, True)
        return getattr(answer, "response", None)
    prefix = f"Allow {question['method']} {clip(question['url'], 300)}? "
    fields: Any = {"id": question_id, "question": question, "prefix": prefix}
    context.write_event_to_stream(InputRequiredEvent(**fields))
    # Unlike `wait_for_event`, this also resets a waiter that another answer has resolved.
    awaited = {"event_type": HumanResponseEvent, "requirements": {"id": question_id}}
    raise _results().WaitingForEvent(_results().AddWaiter(waiter_id=waiter_id, **awaited))


def _collect_answers(step: Any, context: Any, own_id: str) -> dict[str, Any]:
    """Gives the answers so far. After a restore, one may miss its waiter, and is sent again."""
    answers = _answers.setdefault(context.store, {})
    for waiter in step.state.collected_waiters:
        answer_id = getattr(waiter.resolved_event, "id", None)
        if isinstance(answer_id, str) and answer_id not in answers:
            answers[answer_id] = waiter.resolved_event
            if answer_id != own_id and not waiter.requirements:
                context.send_event(waiter.resolved_event)
    return answers


def _make_idle_waiter(waiter_id: str) -> Any:
    """Makes a waiter that no event will resolve."""
    from workflows.events import StartEvent

    return _results().AddWaiter(waiter_id=waiter_id, event_type=StartEvent)


def _delete_when_done(step: Any, waiter_id: str) -> None:
    step.returns.return_values.append(_results().DeleteWaiter(waiter_id=waiter_id))


def _results() -> Any:
    """Gives the workflows' private module of step results, or None if it is not imported."""
    return sys.modules.get("workflows.runtime.types.results")


def _get_running_step() -> Any:
    return _results() and _results().StepWorkerStateContextVar.get(None)


def _step_id(step: Any) -> str:
    return digest(step.state.step_name, step.state.work_item_id, getattr(step.event, "tool_id", ""))


def step_journal() -> Journal | None:
    """Gives the journal of the running step, or None outside a workflow."""
    if "workflows" not in sys.modules:
        return None
    try:
        step = _get_running_step()
        if step is None:
            raise LookupError("no state of the running step")
        kept: dict[str, Journal] = vars(step.returns)
        return kept.get(_STORE_KEY) or kept.setdefault(_STORE_KEY, _StepJournal(step))
    except NAME_ERRORS as error:
        return UnavailableJournal("llama-index-workflows", error) if _is_in_step() else None


def _is_in_step() -> bool:
    try:
        from workflows import Context
        from workflows.errors import WorkflowRuntimeError
    except ImportError:  # a module of the application's that has the same name
        return False
    if not hasattr(Context, "get_step_context"):  # too old to say in public
        return _get_running_step() is not None
    try:
        Context.get_step_context()
    except WorkflowRuntimeError:
        return False
    return True


class _StepJournal(Journal):
    """Keeps a step's writes in the IDs of waiters that nothing answers.

    A run saves its waiters, while a typed state would have no room for them.
    """

    def __init__(self, step: Any) -> None:
        super().__init__()
        require_names(_results(), "WaitingForEvent", "DeleteWaiter")
        require_names(_make_idle_waiter(""), "waiter_id", "requirements")
        self._prefix, self._results = f"{_step_id(step)}:", step.returns.return_values
        for waiter in step.state.collected_waiters:
            require_names(waiter, "resolved_event", "requirements")
            if waiter.waiter_id.startswith(self._prefix):
                self.outcomes |= json.loads(waiter.waiter_id.removeprefix(self._prefix))
                _delete_when_done(step, waiter.waiter_id)

    def _invoke(self, key: str, approver: Callable[[], Any]) -> Flow[Any]:
        _asking.set(key)
        return super()._invoke(key, approver)

    def _save_pause(self, key: str, pause: Exception) -> Flow[None]:
        if outcomes := {key: outcome() for key, outcome in self._unsaved.items()}:
            self._results.append(_make_idle_waiter(self._prefix + json.dumps(outcomes)))
        yield from ()
