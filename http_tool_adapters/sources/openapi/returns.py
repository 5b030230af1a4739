"""Finds the schema or the example of an operation's answer, for the `returns` option."""

from collections.abc import Iterator, Mapping
from typing import Any

from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.sources.answer_fields import AnswerFields
from http_tool_adapters.sources.openapi.operations import Operation
from http_tool_adapters.sources.openapi.spec import Spec


class Returns:
    """Reads the answers of one spec."""

    def __init__(self, spec: Spec) -> None:
        self._spec, self._fields = spec, AnswerFields(self._resolve)

    def of(self, operation: Operation) -> list[str]:
        """The most useful first. Empty if the answer is not described, or wrongly."""
        try:
            found = map(self._fields.of, self._schemas(operation.fields.get("responses") or {}))
            return next((fields for fields in found if fields is not None), [])
        except (DefinitionError, TypeError, AttributeError, RecursionError):
            return []

    def _schemas(self, responses: Mapping[Any, Any]) -> Iterator[Any]:
        for status in sorted(responses, key=str):
            if str(status).startswith("2"):
                response = self._fields.flatten(responses[status])
                # In Swagger 2.0 the schema and the examples are the response's own.
                offered = response.get("content") or {"": response}
                for media in map(self._fields.flatten, offered.values()):
                    yield from (media.get("schema"), {"example": self._example(media)})

    def _example(self, media: Mapping[str, Any]) -> Any:
        examples = media.get("examples")
        if not examples or not isinstance(examples, dict):
            return media.get("example")
        first = next(iter(examples.values()))
        return first if self._spec.is_swagger else self._fields.flatten(first).get("value")

    def _resolve(self, node: Mapping[str, Any]) -> Any:
        # An answer is not worth a download, nor a share of the limit on a spec's size.
        return self._spec.resolve(node) if str(node["$ref"]).startswith("#") else {}
