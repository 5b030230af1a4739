"""What each provider's own package makes of a tool, through each framework. Nothing is sent."""

from collections.abc import Callable
from functools import partial
from typing import Any

import anthropic
import ollama
from google import genai
from langchain_anthropic import ChatAnthropic
from langchain_google_genai import ChatGoogleGenerativeAI
from langchain_google_genai._function_utils import convert_to_genai_function_declarations
from langchain_ollama import ChatOllama
from langchain_openai import ChatOpenAI
from llama_index.llms.anthropic import Anthropic
from llama_index.llms.google_genai.utils import convert_schema_to_function_declaration
from llama_index.llms.ollama import Ollama
from llama_index.llms.openai import OpenAI

# A description and a schema.
Converted = tuple[str, dict[str, Any]]
NOWHERE = "http://127.0.0.1:9"
CLAUDE = "claude-sonnet-4-5"


def converters() -> dict[str, Callable[[Any], Converted]]:
    """By names such as "OpenAI, LangChain, strict", where strict is the provider's flag."""
    unused = {"api_key": "none", "base_url": NOWHERE}
    gpt = partial(_bound, ChatOpenAI(model="gpt-4o", **unused))
    claude = partial(_bound, ChatAnthropic(model=CLAUDE, **unused))
    gemini = partial(_bound, ChatGoogleGenerativeAI(model="gemini-2.5-flash", **unused))
    llama = partial(_bound, ChatOllama(model="llama3", base_url=NOWHERE))
    index_gpt = partial(_prepared, OpenAI(model="gpt-4o", api_key="none", api_base=NOWHERE))
    index_claude = partial(_prepared, Anthropic(model=CLAUDE, **unused))
    index_llama = partial(_prepared, Ollama(model="llama3", base_url=NOWHERE, context_window=1))
    # LlamaIndex's class for Gemini asks the service about the model as soon as it is made.
    client = genai.Client(api_key="none", vertexai=False, http_options={"base_url": NOWHERE})
    return {
        "OpenAI, LangChain": lambda tool: _openai(gpt(tool)),
        "OpenAI, LangChain, strict": lambda tool: _openai(gpt(tool, strict=True)),
        "OpenAI, LlamaIndex": lambda tool: _openai(index_gpt(tool)),
        "OpenAI, LlamaIndex, strict": lambda tool: _openai(index_gpt(tool, strict=True)),
        "Anthropic, LangChain": lambda tool: _anthropic(claude(tool)),
        "Anthropic, LangChain, strict": lambda tool: _anthropic_strict(claude(tool, strict=True)),
        "Anthropic, LlamaIndex": lambda tool: _anthropic(index_claude(tool)),
        "Anthropic, LlamaIndex, strict": lambda tool: _anthropic_strict(index_claude(tool)),
        "Gemini, LangChain": lambda tool: _gemini(
            convert_to_genai_function_declarations([gemini(tool)])[0].function_declarations[0]
        ),
        "Gemini, LlamaIndex": lambda tool: _gemini(
            convert_schema_to_function_declaration(client, tool.to_llamaindex())
        ),
        "Ollama, LangChain": lambda tool: _ollama(llama(tool)),
        "Ollama, LlamaIndex": lambda tool: _ollama(index_llama(tool)),
    }


def _bound(model: Any, tool: Any, **flags: bool) -> dict[str, Any]:
    return model.bind_tools([tool.to_langchain()], **flags).kwargs["tools"][0]


def _prepared(llm: Any, tool: Any, **flags: bool) -> dict[str, Any]:
    return llm._prepare_chat_with_tools([tool.to_llamaindex()], **flags)["tools"][0]


def _openai(tool: dict[str, Any]) -> Converted:
    return tool["function"]["description"], tool["function"]["parameters"]


def _anthropic(tool: dict[str, Any]) -> Converted:
    return tool["description"], tool["input_schema"]


def _anthropic_strict(tool: dict[str, Any]) -> Converted:
    """The SDK moves whatever strict mode refuses into a description, which shows as a change."""
    return tool["description"], anthropic.transform_schema(tool["input_schema"])


def _gemini(declaration: genai.types.FunctionDeclaration) -> Converted:
    sent = declaration.model_dump(mode="json", by_alias=True, exclude_none=True)
    return sent["description"], sent.get("parameters", {})


def _ollama(tool: dict[str, Any]) -> Converted:
    return _openai(ollama.Tool.model_validate(tool).model_dump(exclude_none=True))
