"""Asks the approver about a call that is not safe."""

from collections.abc import Callable, Mapping
from typing import Any

from http_tool_adapters.data.placeholders import Values
from http_tool_adapters.data.values import clip, dump, plain
from http_tool_adapters.definition.schema.file_arguments import (
    Convert,
    File,
    as_file,
    is_upload,
    map_argument_files,
)
from http_tool_adapters.effects import Flow
from http_tool_adapters.executor.approval.decision import read_decision
from http_tool_adapters.executor.engine import Call
from http_tool_adapters.request.preview import preview
from http_tool_adapters.response.artifact import storable

# Runs the approver, which may pause an agent.
Ask = Callable[[Callable[[], Any]], Flow[Any]]


def approve(call: Call, ask: Ask) -> Flow[Call]:
    """Asks the approver, and gives the call to send, which may have been edited."""
    approver, definition = call.engine.approver, call.definition
    if approver is None:
        return call
    request = preview(definition, _replace_files(call, _summarize_as_content), call.from_model)
    question = {
        "tool": definition.name,
        "arguments": storable(show_arguments(call)),
        "method": request.method,
        "url": str(request.url),
        "body": request.content.decode(errors="replace"),
    }
    answer = yield from ask(approver.bind(question, call.context))
    edited = read_decision(answer, definition.name)
    if edited is None:
        return call
    arguments, progress = _restore_files(edited, call), call.progress
    call = Call.of(call.engine, definition, arguments, call.context, call.from_model)
    if progress:
        call = progress.attach(call)
    sent = clip(dump(show_arguments(call)), 500)
    return call._replace(notes=(f"the approver edited the arguments, and these were sent: {sent}",))


def show_arguments(call: Call) -> dict[str, Any]:
    """Gives the checked arguments by name, with a summary of each file that came as bytes."""
    parameters, values = call.definition.signature.parameters, _replace_files(call, _summarize)
    return dict(plain({parameters[key].name: values[key] for key in values if key in parameters}))


def _restore_files(edited: Mapping[str, Any], call: Call) -> Any:
    """Puts the call's files back in place of their summaries in the edited arguments."""
    files: dict[str, File] = {}

    def collect(value: Any, schema: dict[str, Any]) -> Any:
        if (file := as_file(value, schema)) is not None:
            files[file.summary()["sha256"]] = file
        return value

    def restore(value: Any, _: object) -> Any:
        return files.get(str(value.get("sha256")), value) if isinstance(value, dict) else value

    map_argument_files(call.arguments, call.definition.signature, collect)
    return map_argument_files(edited, call.definition.signature, restore)


def _summarize(value: Any, schema: dict[str, Any]) -> Any:
    file = as_file(value, schema)
    return value if file is None else file.summary()


def _replace_files(call: Call, show: Convert) -> Values:
    """Gives the call's values, with what `show` makes of each file that came as bytes."""
    signature = call.definition.signature
    shown = map_argument_files(call.arguments, signature, show)
    return dict(call.values) | {
        signature.by_spelling[name].key: value
        for name, value in (shown or {}).items()
        if value != call.arguments[name]
    }


def _summarize_as_content(value: Any, schema: dict[str, Any]) -> Any:
    if (file := as_file(value, schema)) is None:
        return value
    text = "[file: {filename} {type}, {size} bytes, SHA-256 {sha256}]".format(**file.summary())
    return {"filename": file.filename, "content": text} if is_upload(schema) else text
