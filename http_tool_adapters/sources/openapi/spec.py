"""A spec and the documents that its $ref reach: files in its folder, or URLs at its origin."""

import posixpath
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urldefrag, urljoin, urlsplit
from urllib.request import url2pathname

from http_tool_adapters.data.schema.fragments import Fragments, mappings_in
from http_tool_adapters.errors import DefinitionError, HttpToolError
from http_tool_adapters.sources.documents import (
    MAX_BYTES,
    Document,
    Downloader,
    fetch_document,
    origin_of,
    read_file,
)

_MAX_DOCUMENTS = 5000
_MAX_REF_CHAIN = 32


class Spec:
    """A description, with the further documents that have been loaded for it."""

    def __init__(self, document: Document, download: Downloader) -> None:
        self.root: Mapping[str, Any] = document.data
        self.uri, self.origin = document.uri, document.origin
        version = str(self.root.get("openapi") or self.root.get("swagger"))
        if not version.startswith(("2", "3")):
            raise DefinitionError(
                f"is not a Swagger 2.0 or OpenAPI 3 description: its version is {version[:20]}"
            )
        self.is_swagger = version.startswith("2")
        self.version = version[:3]  # such as "3.1"
        try:
            self._base = urldefrag(urljoin(self.uri, str(self.root.get("$self") or ""))).url
        except ValueError:
            raise DefinitionError("$self: is not a valid URI") from None
        self._download, self._signed_in = download, document.signed_in
        self._bytes_left = MAX_BYTES - document.size
        self._documents: dict[str, Fragments | HttpToolError] = dict.fromkeys(
            (self.uri, ""), Fragments(self.root)
        )
        self._targets: dict[str, Any] = {}

    def resolve(self, node: Mapping[str, Any]) -> Any:
        """Gives what the node's $ref names."""
        ref = str(node["$ref"])
        if ref not in self._targets:
            uri, fragment = urldefrag(ref if ref.startswith("#") else urljoin(self._base, ref))
            try:
                self._targets[ref] = self._open_document(self._locate(uri)).find(fragment)
            except LookupError:
                raise DefinitionError(f"$ref {ref!r} names nothing") from None
            except HttpToolError as error:
                raise DefinitionError(f"$ref {ref!r}: {error}") from None
        return self._targets[ref]

    def follow(self, node: Any) -> dict[str, Any]:
        """Gives a path item, parameter, body or response, following any chain of $ref to it."""
        for _ in range(_MAX_REF_CHAIN):
            if not isinstance(node, Mapping):
                raise DefinitionError(f"expected a mapping, found {type(node).__name__}")
            if "$ref" not in node:
                return dict(node)
            target = self.resolve(node)
            siblings = {key: value for key, value in node.items() if key != "$ref"}
            node = {**target, **siblings} if isinstance(target, Mapping) else target
        raise DefinitionError("has a $ref that leads back to itself")

    def _locate(self, uri: str) -> str:
        """Maps a URI that is relative to `$self` to the same place relative to the spec."""
        if uri == self._base:
            return self.uri
        if self._base == self.uri or origin_of(uri) != origin_of(self._base) or not self.uri:
            return uri
        if self.origin == origin_of(uri) or not urlsplit(uri).path.startswith("/"):
            return uri
        folder = posixpath.dirname(urlsplit(self._base).path) or "/"
        return urljoin(self.uri, posixpath.relpath(urlsplit(uri).path, folder))

    def _open_document(self, uri: str) -> Fragments:
        if uri not in self._documents:
            try:
                self._documents[uri] = Fragments(_make_refs_absolute(self._load(uri), uri))
            except HttpToolError as error:
                self._documents[uri] = error  # so that it is not fetched again for each operation
        if isinstance(document := self._documents[uri], HttpToolError):
            raise document
        return document

    def _load(self, uri: str) -> Any:
        if len(self._documents) > _MAX_DOCUMENTS:
            raise DefinitionError(f"the spec has more than {_MAX_DOCUMENTS} files")
        path, own = _local_path(uri), _local_path(self.uri)
        if self.origin and origin_of(uri) == self.origin:
            document = fetch_document(uri, self._download, self._signed_in, follow_redirects=False)
        elif path and own and path.is_relative_to(own.parent):
            document = read_file(path)
        else:
            raise DefinitionError(
                "may reach only files in a local spec's folder, or a remote spec's origin"
            )
        self._bytes_left -= document.size
        if self._bytes_left < 0:
            raise DefinitionError("the spec's files together are larger than the limit for one")
        return document.data


def _local_path(uri: str) -> Path | None:
    parts = urlsplit(uri)
    is_local = parts.scheme == "file" and not parts.netloc
    return Path(url2pathname(parts.path)).resolve() if is_local else None


def _make_refs_absolute(document: Any, uri: str) -> Any:
    """Makes each $ref of a further document mean the same wherever it is met."""
    for node in mappings_in(document):
        if isinstance(node.get("$ref"), str):
            node["$ref"] = urljoin(uri, node["$ref"])
    return document
