"""A tool as a LlamaIndex FunctionTool."""

import json
from typing import Any

from llama_index.core.tools import FunctionTool, ToolMetadata, ToolOutput
from pydantic import BaseModel, ConfigDict, Field, create_model

from http_tool_adapters.adapters.agent_tool import AgentTool
from http_tool_adapters.adapters.binding import Binding, Message
from http_tool_adapters.effects import adrive, drive

__all__ = ["FunctionTool", "HttpFunctionTool"]


class _Metadata(ToolMetadata):
    """Gives providers our schema and description unchanged."""

    def get_parameters_dict(self) -> dict[str, Any]:
        # The base class drops additionalProperties, which the strict form needs.
        return (
            self.fn_schema.model_json_schema() if self.fn_schema else super().get_parameters_dict()
        )

    def to_openai_tool(self, skip_length_check: bool = True) -> dict[str, Any]:
        return super().to_openai_tool(skip_length_check=True)


def _arguments_model(tool: AgentTool) -> type[BaseModel]:
    class Arguments(BaseModel):
        # Deferred, because the tool checks arguments itself and few callers need a validator.
        model_config = ConfigDict(
            defer_build=True, protected_namespaces=(), serialize_by_alias=True
        )

        @classmethod
        def model_json_schema(cls, *_: Any, **__: Any) -> dict[str, Any]:
            return tool.schema

    schema = tool.schema
    fields: dict[str, Any] = {
        f"{name}_" if hasattr(BaseModel, name) or name == "Config" else name: (
            Any,
            Field(
                ... if name in schema["required"] else None,
                alias=name,
                description=member.get("description"),
            ),
        )
        for name, member in schema["properties"].items()
    }
    return create_model(tool.name, __base__=Arguments, **fields)


class HttpFunctionTool(FunctionTool):
    """A FunctionTool that gives the model our text, and marks errors."""

    def __init__(self, tool: AgentTool, context: Any) -> None:
        self._binding = binding = Binding(tool, context)
        metadata = _Metadata(tool.description, tool.name, _arguments_model(tool))
        super().__init__(binding.read, metadata, binding.aread)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._binding.tool, self._binding.context)

    # The base class would show the model a dict's repr, lose is_error and crash on `self`.
    def __call__(self, /, *args: Any, **kwargs: Any) -> ToolOutput:
        return self.call(*args, **kwargs)

    def call(self, /, *args: Any, **kwargs: Any) -> ToolOutput:
        arguments = self._named(args, kwargs)
        return self._output(drive(self._binding.run(arguments)), arguments)

    async def acall(self, /, *args: Any, **kwargs: Any) -> ToolOutput:
        arguments = self._named(args, kwargs)
        return self._output(await adrive(self._binding.run(arguments)), arguments)

    def _named(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
        names = list(self._binding.tool.schema["properties"]) if args else []
        if len(args) > len(names):
            raise TypeError(f"{self.metadata.name} takes at most {len(names)} arguments")
        return self.partial_params | dict(zip(names, args, strict=False)) | kwargs

    def _output(self, message: Message, arguments: dict[str, Any]) -> ToolOutput:
        return ToolOutput(
            tool_name=self.metadata.get_name(),
            content=message.content,
            raw_input={"args": (), "kwargs": arguments},
            raw_output=message.artifact() or json.loads(message.content),
            is_error=message.is_error,
        )
