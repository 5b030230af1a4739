"""A sample API's spec becomes the tools of two real agents, on loopback."""

import argparse
import asyncio
import io
import sys
from typing import Any

from http_tool_adapters import AgentTool, HttpToolkit
from http_tool_adapters.demo import SampleApi

try:
    from langchain.agents import create_agent
    from llama_index.core.agent.workflow import FunctionAgent, ToolCallResult

    from http_tool_adapters.demo.scripted import (
        Script,
        scripted_langchain_model,
        scripted_llamaindex_model,
    )
except ImportError as error:
    raise SystemExit(f'{error}. The demo needs: pip install "http-tool-adapters[all]"') from None

QUESTION = (
    "Which book on comets costs the most? Add an alert for the first three that are sold out."
)
ALERTS = """\
books = call("search_books", {"q": "comets"})["items"]
sold_out = [book["id"] for book in books if book["stock"] == 0][:3]
[call("alerts_create", {"name": f"reorder {number}"})["id"] for number in sold_out]"""
TOP_PRICE = {"sort": "-price", "limit": 1}
SCRIPT: Script = [
    ("find_operations", {"query": "search books by title"}),
    ("call_operation", {"name": "search_books", "arguments": '{"title":"comets"}', **TOP_PRICE}),
    ("call_operation", {"name": "search_books", "arguments": '{"q":"comets"}', **TOP_PRICE}),
    ("run_code", {"code": ALERTS}),
]


def show(name: str, arguments: dict[str, Any], result: str) -> None:
    print(f"  {name}({arguments})\n    -> {result}")


def run_langchain(tools: HttpToolkit[AgentTool], model: Any) -> None:
    print("\nLangChain (create_agent)")
    agent = create_agent(model, tools.to_langchain())
    messages = agent.invoke({"messages": [{"role": "user", "content": QUESTION}]})["messages"]
    calls = {
        call["id"]: call for message in messages for call in getattr(message, "tool_calls", ())
    }
    for message in messages:
        if message.type == "tool":
            show(message.name, calls[message.tool_call_id]["args"], message.content)
    print(f"  {messages[-1].text}")


async def run_llamaindex(tools: HttpToolkit[AgentTool], model: Any) -> None:
    print("\nLlamaIndex (FunctionAgent)")
    run = FunctionAgent(tools=[*tools.to_llamaindex()], llm=model).run(user_msg=QUESTION)
    async for event in run.stream_events():
        if isinstance(event, ToolCallResult):
            show(event.tool_name, event.tool_kwargs, event.tool_output.content)
    print(f"  {await run}")


def models(openai_model: str | None) -> tuple[Any, Any]:
    if openai_model is None:
        print("The model is scripted, so no key is needed. For a real one, add --openai MODEL.")
        return scripted_langchain_model(SCRIPT), scripted_llamaindex_model(SCRIPT)
    try:
        from langchain_openai import ChatOpenAI
        from llama_index.llms.openai import OpenAI
    except ImportError:
        raise SystemExit(
            "--openai needs: pip install langchain-openai llama-index-llms-openai"
        ) from None
    return ChatOpenAI(model=openai_model), OpenAI(model=openai_model)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, a pipe's encoding is not UTF-8
        sys.stdout.reconfigure(errors="replace")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--openai", metavar="MODEL", help="use this model, with OPENAI_API_KEY")
    langchain_model, llamaindex_model = models(parser.parse_args().openai)
    with SampleApi() as api:
        print(f"Sample API: {api.url}\nQuestion: {QUESTION}")
        shop = HttpToolkit.from_openapi(api.url + "/openapi.json")
        tools = shop.for_agent(code="write")
        print(f"Its spec has {len(shop)} operations. The model gets {tools}")
        run_langchain(tools, langchain_model)
        asyncio.run(run_llamaindex(tools, llamaindex_model))


if __name__ == "__main__":
    main()
