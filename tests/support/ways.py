"""The ways to call a tool. Each `ask` returns what the model would read, parsed."""

import asyncio
import json


def run(coroutine):
    """Like asyncio.run, but it leaves the current loop of pytest-asyncio alone."""
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        return runner.run(coroutine)


def tool_call(tool, arguments):
    return {"type": "tool_call", "id": "call_1", "name": tool.name, "args": arguments or {}}


def _read(content, is_error):
    view = json.loads(content)
    assert is_error == ("error" in view)
    return view


def langchain_sync(tool, arguments=None, context=None):
    message = tool.to_langchain(context).invoke(tool_call(tool, arguments))
    return _read(message.content, message.status == "error")


def langchain_async(tool, arguments=None, context=None):
    message = run(tool.to_langchain(context).ainvoke(tool_call(tool, arguments)))
    return _read(message.content, message.status == "error")


def llamaindex_sync(tool, arguments=None, context=None):
    output = tool.to_llamaindex(context)(**arguments or {})
    return _read(output.content, output.is_error)


def llamaindex_async(tool, arguments=None, context=None):
    output = run(tool.to_llamaindex(context).acall(**arguments or {}))
    return _read(output.content, output.is_error)


ASKS = [langchain_sync, langchain_async, llamaindex_sync, llamaindex_async]


def sync_call(tool, arguments=None, context=None):
    return tool.call(arguments, context)


def async_call(tool, arguments=None, context=None):
    return run(tool.acall(arguments, context))
