"""Gives the operations of a spec to the import loop, each cut to a size that providers take."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from http_tool_adapters.data.placeholders import as_literal
from http_tool_adapters.errors import DefinitionError, NoServerError, warn
from http_tool_adapters.sources.answer_fields import AnswerFields
from http_tool_adapters.sources.documents import SIGN_IN, origin_of
from http_tool_adapters.sources.importing import Build, Importer, Loaded, Operation, list_some
from http_tool_adapters.sources.merging import Tool
from http_tool_adapters.sources.openapi.conversion import Conversion
from http_tool_adapters.sources.openapi.expansion import build_to_fit
from http_tool_adapters.sources.openapi.operations import SpecOperation, list_operations
from http_tool_adapters.sources.openapi.schema_graph import SchemaGraph
from http_tool_adapters.sources.openapi.security import Security
from http_tool_adapters.sources.openapi.spec import Spec
from http_tool_adapters.sources.prose import prose


def import_openapi(importer: Importer, credentials: Mapping[str, Any] | None = None) -> Loaded:
    spec = Spec(importer.read("openapi"), importer.download)
    operations = list(list_operations(spec))
    security = Security(spec, credentials, importer.options, importer.supplied, operations)
    maker, info = _ToolMaker(spec, importer, security), spec.root.get("info")
    remedy = f"; if it shows them only after signing in, {SIGN_IN}" if spec.origin else ""
    loaded = importer.run(
        (
            Operation(o.id, o.method, o.path, o.safe, partial(maker.make, o), o.tags)
            for o in operations
        ),
        api=prose(info.get("title")) if isinstance(info, Mapping) else "",
        if_empty=f"the spec has no operations under paths, so there are no tools{remedy}",
    )
    if security.unused:
        unused = list_some(security.unused)
        warn(f"credentials: no operation asks for {unused}; to send it anyway, pass auth=")
    if maker.unauthorized:
        warn(
            f"an Authorization header is required by {list_some(maker.unauthorized)}, "
            "and a model cannot give one; pass auth="
        )
    return loaded._replace(security=security.schemes)


class _ToolMaker:
    """Makes the tools of one spec, which share what is read of it."""

    def __init__(self, spec: Spec, importer: Importer, security: Security) -> None:
        self.spec, self.importer, self.security = spec, importer, security
        self.graph = SchemaGraph(spec.resolve)
        # An answer is not worth a download, nor a share of the limit on a spec's size.
        self.answers = AnswerFields(lambda n: spec.resolve(n) if str(n["$ref"])[:1] == "#" else {})
        self.unauthorized: list[str] = []  # tools that lack a required Authorization header

    def make(self, operation: SpecOperation, build: Build) -> Tool:
        if operation.fault:
            raise DefinitionError(operation.fault)
        importer = self.importer
        base_url = importer.base_url or self._choose_server(operation)
        placed = self.security.place(operation, base_url)
        supplied = importer.supplied | placed.places
        conversion = Conversion(operation, self.graph, supplied, importer.reserved)
        returns = {"returns": operation.answer_fields(self.answers) or None}

        def attempt(room: int, **options: Any) -> tuple[Tool, int]:
            converted, used = conversion.options(base_url, room)
            return build(converted | returns | options, placed.options), used

        tool = build_to_fit(attempt)
        if conversion.lacks_authorization and "auth" not in importer.options:
            self.unauthorized.append(tool.name)
        return tool

    def _choose_server(self, operation: SpecOperation) -> str:
        server = operation.server()
        if not re.fullmatch(r"https?://[^{}?#]+", server, re.I):
            raise NoServerError("names no complete server address; pass base_url=")
        if self.spec.origin and origin_of(server) != self.spec.origin:
            raise NoServerError(
                f"its server, {server}, is at another origin; pass base_url= to accept it"
            )
        return as_literal(server)
