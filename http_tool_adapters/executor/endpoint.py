"""A definition and its executor, called from inside whichever framework is running."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from http_tool_adapters.data.placeholders import Values
from http_tool_adapters.definition.model import Definition
from http_tool_adapters.effects import Flow
from http_tool_adapters.executor.approval.journal import Journal
from http_tool_adapters.executor.approval.langgraph import node_journal, run_context
from http_tool_adapters.executor.approval.workflows import step_journal
from http_tool_adapters.executor.audit import audit_call
from http_tool_adapters.executor.call import run_call
from http_tool_adapters.executor.engine import Call, Engine, Progress
from http_tool_adapters.response.answer import Answer


def find_journal() -> Journal:
    return node_journal() or step_journal() or Journal(may_pause=False)


class Endpoint(NamedTuple):
    """All that is needed to make a call, but for its arguments."""

    definition: Definition
    engine: Engine

    def run(
        self,
        arguments: Values | None,
        context: Any,
        from_model: bool = True,
        find: Callable[[], Journal] = find_journal,
    ) -> Flow[tuple[Call, Answer]]:
        if context is None and (self.definition.reads_context or self.engine.reads_context):
            context = run_context()
        if self.engine.auditor is None:
            return self._run(arguments, context, from_model, find, None)
        run = partial(self._run, arguments, context, from_model, find)
        return audit_call(self.engine.auditor, self.definition, arguments, context, run)

    def _run(
        self,
        arguments: Values | None,
        context: Any,
        from_model: bool,
        find: Callable[[], Journal],
        progress: Progress | None,
    ) -> Flow[tuple[Call, Answer]]:
        call = Call.of(self.engine, self.definition, arguments, context, from_model)
        if progress:
            call = progress.attach(call)
        return call, (yield from run_call(call, find))
