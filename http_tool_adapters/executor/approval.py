"""Asks the approver about a call that is not safe."""

from collections.abc import Callable
from typing import Any

from http_tool_adapters.definition.model import Definition
from http_tool_adapters.definition.templates.text import Values
from http_tool_adapters.definition.values import clip, dump, plain
from http_tool_adapters.effects import Flow
from http_tool_adapters.executor.decision import edited_arguments
from http_tool_adapters.executor.engine import Call
from http_tool_adapters.request.preview import preview
from http_tool_adapters.response.artifact import storable

# Runs the approver, which may pause an agent.
Ask = Callable[[Callable[[], Any]], Flow[Any]]


def approve(call: Call, ask: Ask) -> Flow[Call]:
    """The call to send, which the approver may have edited."""
    approver, definition, values = call.engine.approver, call.definition, call.values
    if approver is None:
        return call
    request = preview(definition, values, call.from_model)
    question = {
        "tool": definition.name,
        "arguments": storable(_by_name(definition, values)),
        "method": request.method,
        "url": str(request.url),
        "body": request.content.decode(errors="replace"),
    }
    answer = yield from ask(approver.bound(question, call.context))
    edited = edited_arguments(answer, definition.name)
    if edited is None:
        return call
    progress = call.progress
    call = Call.of(call.engine, definition, edited, call.context, call.from_model)
    if progress:
        call = progress.following(call)
    sent = clip(dump(_by_name(definition, call.values)), 500)
    return call._replace(notes=(f"the approver edited the arguments, and these were sent: {sent}",))


def _by_name(definition: Definition, values: Values) -> Any:
    parameters = definition.signature.parameters
    return plain({parameters[key].name: value for key, value in values.items()})
