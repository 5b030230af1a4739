"""A definition and its executor, called from inside whichever framework is running."""

from typing import Any, NamedTuple

from http_tool_adapters.adapters.agent_tool import Arguments
from http_tool_adapters.adapters.langgraph import node_journal, run_context
from http_tool_adapters.adapters.workflows import step_journal
from http_tool_adapters.definition.model import Definition
from http_tool_adapters.executor.engine import Call, Engine
from http_tool_adapters.executor.journal import Journal


class Endpoint(NamedTuple):
    """All that is needed to make a call, but for its arguments."""

    definition: Definition
    engine: Engine

    def prepare(self, arguments: Arguments, context: Any, from_model: bool = True) -> Call:
        if context is None and (self.definition.reads_context or self.engine.reads_context):
            context = run_context()
        return Call.of(self.engine, self.definition, arguments, context, from_model)


def find_journal() -> Journal:
    return node_journal() or step_journal() or Journal()
