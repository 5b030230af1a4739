"""A tool as a LlamaIndex FunctionTool, and our search as an agent's tool_retriever."""

import asyncio
import base64
import json
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, ClassVar, SupportsIndex

from llama_index.core.base.llms.types import DocumentBlock, ImageBlock, TextBlock
from llama_index.core.objects import ObjectRetriever
from llama_index.core.schema import QueryType
from llama_index.core.tools import FunctionTool, ToolMetadata, ToolOutput
from pydantic import BaseModel, ConfigDict, Field, create_model

from http_tool_adapters.adapters.binding import Binding, Message
from http_tool_adapters.adapters.python_function import python_functions
from http_tool_adapters.adapters.shortening import offer_schema
from http_tool_adapters.agent.agent_tool import AgentTool
from http_tool_adapters.definition.schema.portable import drop_additional_properties
from http_tool_adapters.effects import adrive, drive

__all__ = ["FunctionTool", "HttpFunctionTool"]


class _Description(str):
    """A description that the Gemini integration passes on whole."""

    # It splits off the first line, which in LlamaIndex's own tools is a signature.
    def split(self, sep: str | None = None, maxsplit: SupportsIndex = -1) -> list[str]:
        return [str(self)] if (sep, maxsplit) == ("\n", 1) else super().split(sep, maxsplit)


class _Arguments(BaseModel):
    """Stands for a tool's schema where LlamaIndex wants a model."""

    # Deferred, because the tool checks arguments itself and few callers need a validator.
    model_config = ConfigDict(defer_build=True, protected_namespaces=(), serialize_by_alias=True)
    __tool__: ClassVar[AgentTool]

    # Of the providers' integrations, only Gemini's asks the model and not the metadata.
    @classmethod
    def model_json_schema(cls, *_: Any, **__: Any) -> dict[str, Any]:
        schema = offer_schema(cls.__tool__)
        return drop_additional_properties(schema) if cls.__tool__._is_portable else schema


class _Metadata(ToolMetadata):
    """Gives providers our schema and description unchanged."""

    def get_parameters_dict(self) -> dict[str, Any]:
        # The base class drops additionalProperties, which the strict form needs.
        if self.fn_schema and issubclass(self.fn_schema, _Arguments):
            return offer_schema(self.fn_schema.__tool__)
        return (
            self.fn_schema.model_json_schema() if self.fn_schema else super().get_parameters_dict()
        )

    def to_openai_tool(self, skip_length_check: bool = True) -> dict[str, Any]:
        return super().to_openai_tool(skip_length_check=True)


def _build_arguments_model(tool: AgentTool) -> type[BaseModel]:
    schema = offer_schema(tool)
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
    model = create_model(tool.name, __base__=_Arguments, **fields)
    model.__tool__ = tool
    return model


class HttpFunctionTool(FunctionTool):
    """A FunctionTool that gives the model our text, and marks errors."""

    def __init__(self, tool: AgentTool, context: Any) -> None:
        self._binding = binding = Binding(tool, context)
        metadata = _Metadata(
            _Description(tool.description), tool.name, _build_arguments_model(tool)
        )
        super().__init__(binding.read, metadata, binding.aread)

    # Made late, since only agents that write code look at them.
    @cached_property
    def _functions(self) -> tuple[Callable[..., Any], Callable[..., Any]]:
        return python_functions(self._binding)

    @property
    def fn(self) -> Callable[..., Any]:
        return self._functions[0]

    real_fn = fn

    @property
    def async_fn(self) -> Callable[..., Any]:
        return self._functions[1]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._binding.tool, self._binding.context)

    # The base class would show the model a dict's repr, lose is_error and crash on `self`.
    def __call__(self, /, *args: Any, **kwargs: Any) -> ToolOutput:
        return self.call(*args, **kwargs)

    def call(self, /, *args: Any, **kwargs: Any) -> ToolOutput:
        arguments = self._name_arguments(args, kwargs)
        return self._build_output(drive(self._binding.run(arguments)), arguments)

    async def acall(self, /, *args: Any, **kwargs: Any) -> ToolOutput:
        arguments = self._name_arguments(args, kwargs)
        return self._build_output(await adrive(self._binding.run(arguments)), arguments)

    def _name_arguments(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
        names = list(self._binding.tool.schema["properties"]) if args else []
        if len(args) > len(names):
            raise TypeError(f"{self.metadata.name} takes at most {len(names)} arguments")
        return self.partial_params | dict(zip(names, args, strict=False)) | kwargs

    def _build_output(self, message: Message, arguments: dict[str, Any]) -> ToolOutput:
        return ToolOutput(
            tool_name=self.metadata.get_name(),
            blocks=[TextBlock(text=message.content), *_build_media_blocks(message)],
            raw_input={"args": (), "kwargs": arguments},
            raw_output=message.artifact() or json.loads(message.content),
            is_error=message.is_error,
        )


def _build_media_blocks(message: Message) -> list[ImageBlock | DocumentBlock]:
    if message.media is None:
        return []
    # Encoded here, since LlamaIndex would only guess whether it already is.
    media_type, data = message.media.media_type, base64.b64encode(message.media.data)
    if media_type.startswith("image/"):
        return [ImageBlock(image=data, image_mimetype=media_type)]
    return [DocumentBlock(data=data, document_mimetype=media_type)]


class LlamaIndexRetriever(ObjectRetriever[FunctionTool]):
    """Gives the tools that match a query, bound to one user's context."""

    # Agents insist on the base class, but it has no use here for its nodes.
    def __init__(self, search: Callable[[str], Sequence[AgentTool]], context: Any) -> None:
        self._search, self._context = search, context

    def retrieve(self, str_or_query_bundle: QueryType) -> list[FunctionTool]:
        found = self._search(str(str_or_query_bundle))
        return [tool.to_llamaindex(self._context) for tool in found]

    async def aretrieve(self, str_or_query_bundle: QueryType) -> list[FunctionTool]:
        # Building the index, and embedding, would hold up the event loop.
        return await asyncio.to_thread(self.retrieve, str_or_query_bundle)
