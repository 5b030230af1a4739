"""Turn an HTTP endpoint into a tool for LangChain and LlamaIndex agents.

Only the names in `__all__` are public.
"""

from http_tool_adapters.agent.agent_tool import AgentTool
from http_tool_adapters.definition.auth import ApiKey, Basic, Bearer, OAuth2
from http_tool_adapters.errors import (
    ArgumentError,
    BlockedError,
    DeadlineError,
    DefinitionError,
    HttpToolError,
    NetworkError,
    ResponseTooLargeError,
    SecretError,
)
from http_tool_adapters.executor.approval.workflows import llamaindex_approval
from http_tool_adapters.executor.http_executor import HttpExecutor
from http_tool_adapters.response.result import HttpResult
from http_tool_adapters.tool import HttpTool, HttpToolOptions
from http_tool_adapters.toolkit import HttpToolkit

__all__ = [
    "AgentTool",
    "ApiKey",
    "ArgumentError",
    "Basic",
    "Bearer",
    "BlockedError",
    "DeadlineError",
    "DefinitionError",
    "HttpExecutor",
    "HttpResult",
    "HttpTool",
    "HttpToolError",
    "HttpToolOptions",
    "HttpToolkit",
    "NetworkError",
    "OAuth2",
    "ResponseTooLargeError",
    "SecretError",
    "llamaindex_approval",
]
