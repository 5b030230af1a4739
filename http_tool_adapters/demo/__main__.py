"""Two real agents use the same tools against a sample API on loopback."""

import argparse
import asyncio
from typing import Any

from http_tool_adapters import Bearer, HttpTool, HttpToolkit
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

QUESTION = "How warm is it in Paris and in Atlantis? Find a book on comets, and order two copies."
SCRIPT: Script = [
    ("get_weather", {"city": "Paris"}),
    ("get_weather", {"city": "Atlantis"}),
    ("search_books", {"words": "comets"}),
    ("order_book", {"book_id": 1, "copies": "a couple"}),
    ("order_book", {"book_id": 1, "copies": 2}),
]
CONTEXT = {"token": "token-for-north"}


def shop_tools(url: str) -> HttpToolkit:
    weather = HttpTool(
        name="get_weather",
        description="Current temperature in a city",
        url=url + "/weather?city=${city}",
        response_path="current.temp",
    )
    search = HttpTool(
        name="search_books",
        description="Search books by title",
        url=url + "/books?q=${words}",
        max_response_chars=220,
    )
    order = HttpTool(
        name="order_book",
        description="Order copies of a book",
        url=url + "/orders",
        body={"book": "${book_id}", "copies": "${copies}"},
        parameters={"book_id": {"type": "integer"}, "copies": {"type": "integer", "minimum": 1}},
        auth=Bearer("${context:token}"),
    )
    return HttpToolkit([weather, search, order])


def show(name: str, arguments: dict[str, Any], result: str) -> None:
    print(f"  {name}({arguments})\n    -> {result}")


def run_langchain(tools: HttpToolkit, model: Any) -> None:
    print("\nLangChain (create_agent)")
    agent = create_agent(model, tools.to_langchain(CONTEXT))
    messages = agent.invoke({"messages": [{"role": "user", "content": QUESTION}]})["messages"]
    calls = {
        call["id"]: call for message in messages for call in getattr(message, "tool_calls", ())
    }
    for message in messages:
        if message.type == "tool":
            show(message.name, calls[message.tool_call_id]["args"], message.content)
    print(f"  {messages[-1].text}")


async def run_llamaindex(tools: HttpToolkit, model: Any) -> None:
    print("\nLlamaIndex (FunctionAgent)")
    run = FunctionAgent(tools=[*tools.to_llamaindex(CONTEXT)], llm=model).run(user_msg=QUESTION)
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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--openai", metavar="MODEL", help="use this model, with OPENAI_API_KEY")
    langchain_model, llamaindex_model = models(parser.parse_args().openai)
    with SampleApi() as api:
        print(f"Sample API: {api.url}\nQuestion: {QUESTION}")
        tools = shop_tools(api.url)
        run_langchain(tools, langchain_model)
        asyncio.run(run_llamaindex(tools, llamaindex_model))


if __name__ == "__main__":
    main()
