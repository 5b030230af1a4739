"""The tools that `for_agent` hands to a model. Their words are read on every turn."""

from collections.abc import Callable
from functools import partial
from typing import Any

from http_tool_adapters.agent import reading_arguments
from http_tool_adapters.agent.agent_tool import AgentTool
from http_tool_adapters.agent.catalogue import introduce_apis, join_queries
from http_tool_adapters.agent.describing import signature_with_files
from http_tool_adapters.agent.local_tool import LocalTool, parameter
from http_tool_adapters.agent.scripts.limits import MODULES
from http_tool_adapters.agent.service import Service
from http_tool_adapters.data.placeholders import Values
from http_tool_adapters.definition.schema.parameters import Parameter
from http_tool_adapters.definition.schema.signature import Signature
from http_tool_adapters.effects import Flow
from http_tool_adapters.response.result import HttpResult

_FIND = "Start here: search {apis}. Gives signatures: ? is optional, untyped is text."
_QUERY = "Every action that the task needs, with commas between; or names or paths."
_DESCRIBE = "An operation's whole schema. Only needed for what its signature leaves out (…)."
_DESCRIBE_TYPES = " Also takes a type's name, or Type.field."
_DESCRIBE_TYPE = "The fields of a GraphQL type, for a selection. Takes its name, or Type.field."
_CALL = (
    "Call an operation. Gives its body (an overview if long) and a handle, answer. "
    "Takes read_answer's options: give them at once to save turns."
)
_CALL_SAFE = "As call_operation, for reads only. Prefer it: it needs no approval."
_READ = (
    "Read a kept answer; only pages sends requests. Options apply in the order listed, "
    "to its rows (JSON, XML, CSV), or to the lines of a text or file."
)
_RUN = (
    "Run Python for loops, joins and {uses}. Gives the last expression, else what is printed. "
    "call(name, arguments={{}}, pages=None) gives the whole body, and raises unless 2xx. "
    "rows(name, arguments) gives all rows, of any paging or format. "
    "call_each(name, list_of_arguments) gives [{{status, body}} or {{error}}], in parallel. "
    "read_answer(handle) gives a kept body. Binary bodies and files are bytes. "
    "No await, disk, network or saved state. Imports: {modules}."
)
_UNUSED = " Leave unused options empty."
_NAME = Parameter("name", "name", {"type": "string"}, required=True)


def listed_tools(service: Service) -> list[AgentTool]:
    """Each operation as a tool of its own."""
    return [
        LocalTool(
            name,
            definition.description,
            signature_with_files(definition, portable=True),
            partial(_call, service, name),
            safe=definition.is_always_safe,
            tags=tuple(definition.options.get("tags", ())),
            max_chars=service.max_chars,
            bind=reading_arguments.refuse_reading,
        )
        for name, (definition, _) in service.endpoints.items()
    ]


def _call(service: Service, name: str, arguments: Values, context: Any) -> Flow[HttpResult]:
    return service.call(name, arguments, context)


def search_tools(service: Service, safe_calls: bool) -> list[AgentTool]:
    definitions = [endpoint.definition for endpoint in service.endpoints.values()]
    query = parameter("query", "string", _QUERY, required=True)
    arguments = parameter("arguments", "string", "As a JSON object.")
    calling = [_NAME, arguments, *reading_arguments.BARE]
    describe = _DESCRIBE + _DESCRIBE_TYPES * any(definition.guide for definition in definitions)
    find = _FIND.format(apis=introduce_apis(definitions))
    tools = [
        _own(service, service.find_operations, find, [query]),
        _own(service, service.describe_operation, describe, [_NAME]),
        _own(
            service,
            service.call_operation,
            _CALL,
            calling,
            safe=all(definition.is_always_safe for definition in definitions),
            is_write=service.is_write,
        ),
    ]
    if safe_calls:
        tools.append(_own(service, service.call_safe_operation, _CALL_SAFE, calling))
    return tools


def type_tools(service: Service) -> list[AgentTool]:
    """For listed GraphQL tools, whose definitions name only the first level of fields."""
    if not any(endpoint.definition.takes_selection for endpoint in service.endpoints.values()):
        return []
    return [_own(service, service.describe_operation, _DESCRIBE_TYPE, [_NAME])]


def reading_tools(service: Service) -> list[AgentTool]:
    answer = parameter("answer", "string", "The handle.", required=True)
    tools = [_own(service, service.read_answer, _READ, [answer, *reading_arguments.DESCRIBED])]
    if service.code:
        may_write = service.code == "write"
        about_it = _RUN.format(
            uses="bulk changes" if may_write else "sums (reads only)", modules=MODULES
        )
        code = Parameter("code", "code", {"type": "string"}, required=True)
        tools.append(_own(service, service.run_code, about_it, [code], safe=not may_write))
    return tools


def _own(
    service: Service,
    function: Callable[[Values, Any], Flow[HttpResult]],
    description: str,
    parameters: list[Parameter],
    **more: Any,
) -> AgentTool:
    strict = any(e.definition.options.get("strict") for e in service.endpoints.values())
    # Empty text and an empty list already leave an argument out, so only numbers are offered null.
    shown = [
        p._replace(required=True) if strict and p.schema["type"] != "integer" else p
        for p in parameters
    ]
    return LocalTool(
        function.__name__,
        description + _UNUSED * (shown != parameters),
        Signature(shown, strict, portable=True),
        function,
        max_chars=service.max_chars,
        bind=partial(_check_arguments, Signature(parameters, strict, portable=True)),
        **more,
    )


def _check_arguments(signature: Signature, _shown: Signature, given: Values) -> Values:
    """`arguments` is left to the operation too: it may be an object, and hold bytes."""
    given = join_queries(given)
    passed = {key: given[key] for key in given.keys() & signature.parameters.keys() & {"arguments"}}
    tidy = reading_arguments.tidied({key: given[key] for key in given if key not in passed})
    return signature.bind(tidy) | passed
