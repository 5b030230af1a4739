"""What the tools of `for_agent` do. Each method is the function of one tool."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import httpx

from http_tool_adapters.agent import catalogue, describing
from http_tool_adapters.agent.answers import Answers, Kept, SeededHandles, Source
from http_tool_adapters.agent.guarded_store import GuardedStore
from http_tool_adapters.agent.operations import Operations, is_safe
from http_tool_adapters.agent.reading_arguments import reading_of
from http_tool_adapters.agent.scripts.limits import Limits
from http_tool_adapters.agent.showing import show
from http_tool_adapters.agent.shown_result import ShownResult
from http_tool_adapters.agent.store import ByteStore
from http_tool_adapters.agent.users import Users
from http_tool_adapters.data.placeholders import Values
from http_tool_adapters.data.rounding import parse_argument
from http_tool_adapters.data.values import dump
from http_tool_adapters.definition.shaping import Shaping
from http_tool_adapters.effects import Flow, compute
from http_tool_adapters.errors import ArgumentError, BlockedError, DeadlineError
from http_tool_adapters.executor.approval.langgraph import run_context
from http_tool_adapters.executor.endpoint import Endpoint
from http_tool_adapters.reading import Reading
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.budget import fit_text
from http_tool_adapters.response.result import HttpResult, as_result
from http_tool_adapters.response.shaping import reported_errors
from http_tool_adapters.search.finder import Finder


@dataclass(frozen=True, eq=False, repr=False)
class Service:
    """A toolkit's operations, with the settings of one `for_agent`."""

    endpoints: Mapping[str, Endpoint]
    finder: Finder
    users: Users
    store: ByteStore | None
    max_chars: int
    media: bool
    code: str | None
    limits: Limits
    seeded: SeededHandles | None

    def find_operations(self, given: Values, _: Any) -> Flow[HttpResult]:
        definitions = {name: endpoint.definition for name, endpoint in self.endpoints.items()}
        room = min(self.max_chars, catalogue.MAX_REPLY)
        # The first search builds the index, which takes seconds for a large API.
        return compute(
            lambda: catalogue.show_matches(self.finder, given["query"], definitions, room), True
        )

    def describe_operation(self, given: Values, context: Any) -> Flow[HttpResult]:
        name = given["name"]
        endpoint = self.endpoints.get(name)
        body: Any = describing.describe_operation(endpoint.definition) if endpoint else None
        if not endpoint:
            body = yield from compute(lambda: describing.describe_type(name, self.finder), True)
        if len(dump({"status": 200, "body": body})) <= self.max_chars:
            return HttpResult(200, body)
        if endpoint:
            body["arguments"] = describing.list_arguments(endpoint.definition)
        operations = yield from self._operations(context, given)
        answer = Answer(200, httpx.Headers(), body, None, is_json=True)
        kept = yield from operations.answers.keep(answer, Source("describe_operation", True))
        if endpoint:
            return describing.shorten(endpoint.definition, kept.handle, self.max_chars)
        return (yield from self._show(kept, Reading()))

    def call_operation(self, given: Values, context: Any) -> Flow[HttpResult]:
        pages, reading = reading_of(given)
        return self.call(given["name"], _as_object(given.get("arguments")), context, pages, reading)

    def call_safe_operation(self, given: Values, context: Any) -> Flow[HttpResult]:
        endpoint = catalogue.look_up(given["name"], self.endpoints, "look its name up first")
        if not is_safe(endpoint, _as_object(given.get("arguments"))):
            raise BlockedError(
                f"{given['name']} may change things, so nothing was sent; use call_operation"
            )
        return self.call_operation(given, context)

    def call(
        self,
        name: str,
        arguments: Values,
        context: Any,
        pages: int | None = None,
        reading: Reading | None = None,
    ) -> Flow[HttpResult]:
        operations = yield from self._operations(context, (name, arguments, pages))
        kept = yield from operations.call(operations.endpoint(name), arguments, pages)
        if not kept.answer.ok or reading is None:  # a reading must not hide a failure
            return (yield from self._show(kept, Reading(), self.media))
        return (yield from self._show_new(kept, reading))

    def read_answer(self, given: Values, context: Any) -> Flow[HttpResult]:
        pages, reading = reading_of(given)
        operations = yield from self._operations(context, given)
        opened = yield from operations.answers.open(given["answer"])
        kept = (yield from operations.read_on(opened, pages)) if pages and pages > 1 else opened
        if kept.handle != opened.handle:
            return (yield from self._show_new(kept, reading))
        return (yield from self._show(kept, reading, self.media))

    def run_code(self, given: Values, context: Any) -> Flow[HttpResult]:
        # Imported late: the sandbox is an extra.
        from http_tool_adapters.agent.scripts.run import run_script

        operations = yield from self._operations(context, given)
        may_write = self.code == "write"
        kept = yield from run_script(
            given["code"], operations, self.limits, may_write, self.max_chars
        )
        return (yield from self._show(kept, Reading()))

    def answer(self, handle: str, context: Any) -> Flow[HttpResult]:
        operations = yield from self._operations(context)
        answer, source, _ = yield from operations.answers.open(handle)
        endpoint = self.endpoints.get(source.operation)
        shaping = endpoint.definition.shaping if endpoint else Shaping()
        return as_result(answer, replace(shaping, budget=self.max_chars), safe=False)

    def is_write(self, given: Values) -> bool:
        """Tells whether these arguments of `call_operation` name an operation that is not safe."""
        name = given.get("name")
        endpoint = self.endpoints.get(name) if isinstance(name, str) else None
        return endpoint is None or not endpoint.definition.is_always_safe

    def _operations(self, given_context: Any, call: object = None) -> Flow[Operations]:
        """Binds the operations to a user. With a seed, `call` decides the new handles."""
        context = run_context() if given_context is None else given_context
        user = yield from self.users.identify(context)
        answers = self.seeded.answers(user, call) if self.seeded else Answers(None, user)
        if self.store is not None:
            hidden = yield from self.users.read_context(context)
            answers = Answers(GuardedStore(self.store, hidden), user)
        return Operations(self.endpoints, self.users, answers, context)

    def _show(self, kept: Kept, reading: Reading, media: bool = False) -> Flow[ShownResult]:
        endpoint = self.endpoints.get(kept.source.operation)
        headers = endpoint.definition.shaping.headers if endpoint else ()
        return show(kept, reading, self.max_chars, headers, media)

    def _show_new(self, kept: Kept, reading: Reading) -> Flow[ShownResult]:
        """Shows a new answer. A faulty reading neither loses it nor makes a write look failed."""
        try:
            return (yield from self._show(kept, reading, self.media))
        except (ArgumentError, DeadlineError) as error:
            fault = fit_text(str(error), self.max_chars - 110)
        # A failure reported with status 200 is the likely cause, so the model gets to read it.
        if kept.source.safe and kept.handle and not reported_errors(kept.answer.body):
            raise ArgumentError(f'{fault}. Go on with read_answer(answer="{kept.handle}")')
        return (yield from self._show(kept._replace(answer=kept.answer.noting(fault)), Reading()))


def _as_object(arguments: Any) -> Values:
    if isinstance(arguments, str):
        try:
            arguments = parse_argument(arguments.strip() or "{}")
        except ValueError as error:
            raise ArgumentError(f"arguments: is not valid JSON ({error})") from None
    if not arguments:
        return {}
    if not isinstance(arguments, Mapping):
        raise ArgumentError('arguments: must be a JSON object, such as {"id":7}')
    return arguments
