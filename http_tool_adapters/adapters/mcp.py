"""Tools as an MCP server, on the official SDK's low-level `Server`."""

import base64
import logging
from collections.abc import Iterable
from functools import partial
from importlib.metadata import version
from typing import Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext

from http_tool_adapters.adapters.binding import Binding, Message
from http_tool_adapters.adapters.shortening import offer_schema
from http_tool_adapters.agent.agent_tool import MAX_ERROR, AgentTool
from http_tool_adapters.agent.shown_result import Media
from http_tool_adapters.data.values import clip, dump
from http_tool_adapters.definition.options import did_you_mean
from http_tool_adapters.effects import Invoke, adrive
from http_tool_adapters.errors import ArgumentError, HttpToolError

__all__ = ["Server", "mcp_server"]

_log = logging.getLogger("http_tool_adapters")


def mcp_server(tools: Iterable[AgentTool], context: Any) -> Server[Any]:
    by_name = {tool.name: tool for tool in tools}

    async def list_tools(request: ServerRequestContext[Any], _: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_describe_tool(tool) for tool in by_name.values()])

    async def call_tool(
        request: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        failing = "context function"
        try:
            if call.name not in by_name:
                name = clip(call.name, 100)
                raise ArgumentError(f"no tool is named {name}{did_you_mean(name, by_name)}")
            own = context
            if callable(context):
                own = await Invoke(partial(context, request), deadline=None).arun()
            failing = "tool"
            binding = Binding(by_name[call.name], own)
            return _build_result(await adrive(binding.run(call.arguments or {})))
        except MCPError:  # the developer's own way to refuse a request
            raise
        except HttpToolError as error:
            return _build_failure(str(error))
        except Exception as error:  # from a developer's function, so its text may hold a token
            fault = f"the server's {failing} raised {type(error).__name__}"
            _log.error("%s: %s", call.name, fault)
            return _build_failure(f"{fault}; tell the user")

    return Server(
        "http-tools",
        version=version("http-tool-adapters"),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        # Without it, the SDK lists every tool for each call over HTTP.
        get_tool_input_schema=lambda name: by_name[name].schema if name in by_name else None,
    )


def _describe_tool(tool: AgentTool) -> types.Tool:
    hints = types.ToolAnnotations(read_only_hint=tool.safe, destructive_hint=not tool.safe)
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=offer_schema(tool),
        annotations=hints,
    )


def _build_failure(text: str) -> types.CallToolResult:
    return _build_result(Message(dump({"error": clip(text, MAX_ERROR)})))


def _build_result(message: Message) -> types.CallToolResult:
    content: list[types.ContentBlock] = [types.TextContent(text=message.content)]
    if message.media:
        content.append(_build_media_block(message.media))
    return types.CallToolResult(content=content, is_error=message.is_error)


def _build_media_block(media: Media) -> types.ContentBlock:
    data = base64.b64encode(media.data).decode()
    if media.media_type.startswith("image/"):
        return types.ImageContent(data=data, mime_type=media.media_type)
    file = types.BlobResourceContents(uri="answer:body", blob=data, mime_type=media.media_type)
    return types.EmbeddedResource(resource=file)
