"""Services for the tools of `for_agent` to call, and a short way to use those tools."""

import json

from http_tool_adapters import HttpToolkit
from tests.support.reading import issue
from tests.support.servers import Response
from tests.support.ways import tool_call


class Reply(dict):
    """What a model reads, parsed, with its text."""

    text = ""


class Agent:
    """Each tool is a method that takes its arguments, and gives what the model would read."""

    def __init__(self, *tools, context=None, searchable=True, **options):
        self.kit = HttpToolkit(tools).for_agent(searchable=searchable, **options)
        self.context = context

    def __getattr__(self, name):
        tool = self.kit[name]

        def use(**arguments):
            text = tool.to_langchain(self.context).invoke(tool_call(tool, arguments)).text
            reply = Reply(json.loads(text))
            reply.text = text
            return reply

        return use

    def call(self, name="t", arguments=None, **reading):
        return self.call_operation(name=name, arguments=arguments, **reading)

    def run(self, code):
        return self.run_code(code=code)


class DictStore(dict):
    def mget(self, keys):
        return list(map(self.get, keys))

    def mset(self, pairs):
        self.update(pairs)


def issues_in_pages(count, size):
    """Responds with a page of heavy rows, and a Link to the next."""

    def respond(request):
        page = int(dict(request.query).get("page", 1))
        rows = [issue(n) for n in range(1, count + 1)[(page - 1) * size : page * size]]
        query = "&".join(f"{k}={v}" for k, v in (dict(request.query) | {"page": page + 1}).items())
        link = {"Link": f'<{request.path}?{query}>; rel="next"'} if page * size < count else {}
        return Response(rows, headers=link | {"X-Total-Count": count})

    return respond
