"""Lists the named operations of `.graphql` files, each with the fragments that it uses."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import graphql
from graphql import GraphQLSchema, TokenKind, print_ast
from graphql.language import (
    DocumentNode,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    OperationDefinitionNode,
    Visitor,
)

from http_tool_adapters.definition.graphql.default_selection import error_lists
from http_tool_adapters.definition.graphql.document import find_operation, selected_fields
from http_tool_adapters.definition.graphql.schema import (
    explain_error,
    fields_of,
    named_type,
    parse_document,
)
from http_tool_adapters.definition.graphql.selection import parse_selection
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.sources.documents import decode_text, naming_source, read_bytes
from http_tool_adapters.sources.graphql.root_fields import SUBSCRIPTION
from http_tool_adapters.sources.graphql.variables import InputTypes, Variable
from http_tool_adapters.sources.importing import Build, Operation, skip
from http_tool_adapters.sources.merging import Tool
from http_tool_adapters.sources.openapi.expansion import ROOMS, build_to_fit

SUFFIXES = (".graphql", ".graphqls", ".gql")
_BLANK = re.compile(r"(?:[\s,\ufeff]|#[^\r\n]*+)*+")
_RULES_WITHOUT_SCHEMA = (graphql.NoFragmentCyclesRule, graphql.NoUndefinedVariablesRule)


class _File(NamedTuple):
    """The definitions of one file."""

    path: Path
    operations: list[OperationDefinitionNode]
    fragments: list[FragmentDefinitionNode]


def declared_variables(document: str, operation_name: str | None) -> dict[str, Any] | None:
    """`body`, `parameters` and `required` by the document's own types; None if it is faulty."""
    try:
        operation = find_operation(parse_document(document), operation_name)
    except DefinitionError:
        return None
    return InputTypes(None).options(_variables(operation), (), ROOMS[0])[0]


class NamedOperations:
    """Makes the tools of a file or a folder. With a schema, they are typed and validated by it."""

    def __init__(
        self,
        source: str | os.PathLike[str],
        schema: GraphQLSchema | None,
        common: Mapping[str, Any],
        reserved: Sequence[str],
    ) -> None:
        self._files = [_read(path) for path in _paths(Path(source))]
        self._schema, self._common, self._reserved = schema, common, reserved
        self._inputs = InputTypes(schema)
        self._fragments: dict[str, list[tuple[_File, FragmentDefinitionNode]]] = {}
        for file in self._files:
            for fragment in file.fragments:
                self._fragments.setdefault(fragment.name.value, []).append((file, fragment))

    def operations(self) -> Iterator[Operation]:
        for file in self._files:
            for node in file.operations:
                kind, make = node.operation.value, partial(self._make, file, node)
                if node.name is None:
                    unnamed = skip(f"has no name; write {kind} Name {{ ... }}")
                    yield Operation(
                        f"unnamed {kind} in {file.path.stem}", "POST", "", True, unnamed
                    )
                else:
                    maker = skip(SUBSCRIPTION) if kind == "subscription" else make
                    yield Operation(node.name.value, "POST", "", kind == "query", maker, [kind])

    def _make(self, file: _File, node: Any, build: Build) -> Tool:
        name, kind = node.name.value, node.operation.value
        sent = self._with_error_lists(node) if kind == "mutation" else node
        document = DocumentNode(definitions=(sent, *self._fragments_of(file, node)))
        document = graphql.visit(document, _WithoutDescriptions())
        schema = self._schema or GraphQLSchema(assume_valid=True)
        rules = None if self._schema else _RULES_WITHOUT_SCHEMA
        if errors := graphql.validate(schema, document, rules, max_errors=3):
            raise DefinitionError(*(f"{file.path.name}: {explain_error(e)}" for e in errors))
        own = {
            "description": _comment(node) or f"The {kind} {name}.",
            "graphql": {"document": print_ast(document), "operation_name": name},
            "returns": selected_fields(document, name) or None,
        }

        def attempt(room: int) -> tuple[Tool, int]:
            options, used = self._inputs.options(_variables(node), self._reserved, room)
            return build({**self._common, **own, **options}), used

        return build_to_fit(attempt)

    def _with_error_lists(self, node: OperationDefinitionNode) -> OperationDefinitionNode:
        """Adds the error lists that the operation leaves out, so that a failure is seen."""
        known = fields_of(self._schema.mutation_type) if self._schema else {}
        roots = []
        for root in node.selection_set.selections:
            if isinstance(root, FieldNode) and root.selection_set and root.name.value in known:
                assert self._schema
                own = root.selection_set.selections
                keys = {(f.alias or f.name).value for f in own if isinstance(f, FieldNode)}
                lists = error_lists(self._schema, named_type(known[root.name.value]))
                if missing := " ".join(text for key, text in lists if key not in keys):
                    selections = (*own, *parse_selection(missing).selections)
                    root = replace(
                        root, selection_set=replace(root.selection_set, selections=selections)
                    )
            roots.append(root)
        return replace(node, selection_set=replace(node.selection_set, selections=tuple(roots)))

    def _fragments_of(self, file: _File, node: Any) -> list[FragmentDefinitionNode]:
        used: dict[str, FragmentDefinitionNode] = {}
        pending = [(file, node)]
        while pending:
            home, user = pending.pop()
            graphql.visit(user, spreads := _Spreads())
            for name in (name for name in spreads.names if name not in used):
                everywhere = self._fragments.get(name, [])
                found = [each for each in everywhere if each[0] is home] or everywhere
                if len({print_ast(fragment) for _, fragment in found}) != 1:
                    why = "is defined in several ways" if found else "is not defined"
                    raise DefinitionError(f"{home.path.name}: the fragment {name} {why}")
                used[name] = found[0][1]
                pending.append(found[0])
        return list(used.values())


class _Spreads(Visitor):
    """Collects the names of the fragments that a definition uses."""

    def __init__(self) -> None:
        super().__init__()
        self.names: list[str] = []

    def enter_fragment_spread(self, node: FragmentSpreadNode, *_: object) -> None:
        self.names.append(node.name.value)


class _WithoutDescriptions(Visitor):
    """Removes descriptions from an operation, since few services can parse them there."""

    def leave(self, node: Any, *_: object) -> Any:
        return replace(node, description=None) if getattr(node, "description", None) else None


def _paths(source: Path) -> list[Path]:
    if not source.is_dir():
        return [source]
    found = (path for path in source.rglob("*") if path.suffix.lower() in SUFFIXES)
    # Editors and archivers leave hidden copies.
    shown = (path for path in found if "/." not in f"/{path.relative_to(source).as_posix()}")
    if paths := sorted(filter(Path.is_file, shown)):
        return paths
    raise DefinitionError(f"{source}: has no .graphql file")


def _read(path: Path) -> _File:
    with naming_source(path):
        text = decode_text(read_bytes(path))
        nodes = () if _BLANK.fullmatch(text) else parse_document(text, True).definitions
    return _File(
        path,
        [node for node in nodes if isinstance(node, OperationDefinitionNode)],
        [node for node in nodes if isinstance(node, FragmentDefinitionNode)],
    )


def _variables(operation: OperationDefinitionNode) -> list[Variable]:
    return [
        Variable(
            node.variable.name.value,
            node.type,
            _comment(node) or _comment_after(node),
            print_ast(node.default_value) if node.default_value else None,
        )
        for node in operation.variable_definitions or ()
    ]


def _comment_after(node: Any) -> str:
    """The comment that ends a variable's line."""
    token = node.loc and node.loc.end_token.next
    is_beside = token and token.kind is TokenKind.COMMENT and token.line == token.prev.line
    return token.value.strip("# \t") if is_beside else ""


def _comment(node: Any) -> str:
    """A definition's description, or else the last block of comment lines before it."""
    if node.description:
        return str(node.description.value).strip()
    lines: list[str] = []
    token, below = node.loc and node.loc.start_token.prev, None
    while token and token.kind is TokenKind.COMMENT and below in (None, token.line + 1):
        ends_a_line = token.prev.kind is not TokenKind.SOF and token.prev.line == token.line
        if not ends_a_line and not re.match(r"\s*import\s+[\"']", token.value):
            lines.append(" ".join(token.value.lstrip("#").split()))
        token, below = token.prev, token.line
    return "\n".join(reversed(lines)).strip()
