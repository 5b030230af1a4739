"""A loopback stand-in for a GraphQL service: it validates each request, and makes its data up."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

import graphql

ROWS = 3
_SAMPLES = {"Int": 7, "Float": 1.5, "Boolean": False, "DateTime": "2024-05-01T12:00:00Z"}


class StandIn:
    """`fields` lists what valid requests selected, as `Type.field` with its arguments."""

    def __init__(self, schema: graphql.GraphQLSchema) -> None:
        self._schema, self.invalid = schema, 0
        self.fields: list[tuple[str, dict[str, Any]]] = []

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        document = graphql.parse(request["query"])
        errors = graphql.validate(self._schema, document)
        result = graphql.ExecutionResult(None, errors)
        if not errors:
            result = graphql.execute_sync(
                self._schema,
                document,
                variable_values=request["variables"],
                field_resolver=self._resolve,
            )
        self.invalid += bool(result.errors)
        return dict(result.formatted)

    def _resolve(self, _: Any, info: graphql.GraphQLResolveInfo, **arguments: Any) -> Any:
        name, named = info.field_name, graphql.get_named_type(info.return_type)
        if "pageInfo" in getattr(named, "fields", ()) and not arguments.keys() & {"first", "last"}:
            raise ValueError(f"{name} needs first or last")  # as GitHub's connections do
        self.fields.append((f"{info.parent_type.name}.{name}", arguments))
        if graphql.is_enum_type(named):
            value: Any = next(iter(named.values))
        elif graphql.is_leaf_type(named):
            text = f"{info.parent_type.name}_1" if name == "id" else f"some {name}"
            value = _SAMPLES.get(named.name, text)
        else:
            value = {"__typename": self._concrete(named, info)}
        is_list = graphql.is_list_type(graphql.get_nullable_type(info.return_type))
        return [value] * ROWS if is_list else value

    def _concrete(self, named: Any, info: graphql.GraphQLResolveInfo) -> str:
        """Of a union or an interface: the first type that the request asks about."""
        if not graphql.is_abstract_type(named):
            return named.name
        possible = [each.name for each in self._schema.get_possible_types(named)]
        asked = (
            node.type_condition.name.value
            for node in info.field_nodes[0].selection_set.selections
            if isinstance(node, graphql.InlineFragmentNode)
        )
        return next((name for name in asked if name in possible), possible[0])

    @contextmanager
    def running(self) -> Iterator[str]:
        """Gives its URL."""
        answer = self.answer

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                request = json.loads(self.rfile.read(int(self.headers["content-length"])))
                self.send_response(200)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps(answer(request)).encode())

            def log_message(self, *_: object) -> None:
                """The caller prints what matters."""

        with HTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}/graphql"
            finally:
                server.shutdown()
