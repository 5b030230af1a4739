"""Asks the approver about a call that is not safe."""

from collections.abc import Callable
from typing import Any, NamedTuple

from http_tool_adapters.definition.model import Definition
from http_tool_adapters.definition.template import Values
from http_tool_adapters.definition.values import clip, dump, plain
from http_tool_adapters.executor.callbacks import Callback
from http_tool_adapters.executor.decision import edited_arguments
from http_tool_adapters.executor.effects import Flow, Invoke
from http_tool_adapters.request.preview import preview
from http_tool_adapters.response.storage import storable

# Runs the approver, which may pause an agent.
Ask = Callable[[Callable[[], Any]], Flow[Any]]


class Approved(NamedTuple):
    """The values to send, with a note if the approver changed them."""

    values: Values
    notes: tuple[str, ...] = ()


def ask_directly(approver: Callable[[], Any]) -> Flow[Any]:
    return (yield Invoke(approver, deadline=None))


def approve(
    approver: Callback | None,
    definition: Definition,
    values: Values,
    context: Any,
    from_model: bool,
    ask: Ask,
) -> Flow[Approved]:
    if approver is None:
        return Approved(values)
    request = preview(definition, values, from_model)
    question = {
        "tool": definition.name,
        "arguments": storable(_by_name(definition, values)),
        "method": request.method,
        "url": str(request.url),
        "body": request.content.decode(errors="replace"),
    }
    answer = yield from ask(approver.bound(question, context))
    edited = edited_arguments(answer, definition.name)
    if edited is None:
        return Approved(values)
    values = definition.signature.bind(edited)
    sent = clip(dump(_by_name(definition, values)), 500)
    return Approved(values, (f"the approver edited the arguments, and these were sent: {sent}",))


def _by_name(definition: Definition, values: Values) -> Any:
    parameters = definition.signature.parameters
    return plain({parameters[key].name: value for key, value in values.items()})
