"""A spec and the documents that its $ref reach: files in its folder, or URLs at its origin."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import urldefrag, urljoin, urlsplit
from urllib.request import url2pathname

import httpx

from http_tool_adapters.data.schema.fragments import Fragments, mappings_in
from http_tool_adapters.errors import (
    ArgumentError,
    DefinitionError,
    HttpToolError,
    NoSpecError,
    SecretError,
)
from http_tool_adapters.request.url import Origin
from http_tool_adapters.response.answer import Response
from http_tool_adapters.sources.documents import MAX_BYTES, parse_document, read_bytes

Source = str | os.PathLike[str] | Mapping[str, Any]
# From a URL, and whether to follow redirects, to the response and where it came from.
Download = Callable[[str, bool], tuple[Response, httpx.URL]]
_MAX_DOCUMENTS = 5000
_MAX_REF_CHAIN = 32
SIGN_IN = (
    "pass it as a file or a dict, or pass a base_url at its origin and an auth that needs no "
    "context"
)


class _RefusedError(DefinitionError):
    """The document is only for those who sign in."""


def _is_url(source: Source) -> bool:
    return isinstance(source, str) and source.lower().startswith(("http://", "https://"))


def origin_of(url: str) -> Origin | None:
    try:
        return Origin.of(httpx.URL(url))
    except httpx.InvalidURL:
        return None


class Spec:
    """A description, with the further documents that have been loaded for it."""

    def __init__(self, source: Source, download: Download) -> None:
        self._download = download
        self._bytes_left = MAX_BYTES
        self._folder: Path | None = None
        self.origin: Origin | None = None  # that of the URL which the developer gave
        self.uri = ""
        root: Any = source
        if _is_url(source):
            self.origin = origin_of(str(source))
            root, self.uri = self._fetch(str(source), follow_redirects=True)
        elif not isinstance(source, Mapping):
            path = Path(source).resolve()
            self._folder, self.uri, root = path.parent, path.as_uri(), self._read(path)
        version = (
            str(root.get("openapi") or root.get("swagger")) if isinstance(root, Mapping) else ""
        )
        if not version.startswith(("2", "3")):
            raise NoSpecError("is not a Swagger 2.0 or OpenAPI 3 description")
        self.root: Mapping[str, Any] = root
        self.is_swagger = version.startswith("2")
        self.version = version[:3]  # such as "3.1"
        self._documents: dict[str, Fragments | HttpToolError] = dict.fromkeys(
            (self.uri, ""), Fragments(root)
        )
        self._targets: dict[str, Any] = {}

    def resolve(self, node: Mapping[str, Any]) -> Any:
        """What the node's $ref names."""
        ref = str(node["$ref"])
        if ref not in self._targets:
            uri, fragment = urldefrag(ref if ref.startswith("#") else urljoin(self.uri, ref))
            try:
                self._targets[ref] = self._document(uri).find(fragment)
            except LookupError:
                raise DefinitionError(f"$ref {ref!r} names nothing") from None
            except HttpToolError as error:
                raise DefinitionError(f"$ref {ref!r}: {error}") from None
        return self._targets[ref]

    def follow(self, node: Any) -> dict[str, Any]:
        """A path item, parameter, body or response, however it is referred to."""
        for _ in range(_MAX_REF_CHAIN):
            if not isinstance(node, Mapping):
                raise DefinitionError(f"expected a mapping, found {type(node).__name__}")
            if "$ref" not in node:
                return dict(node)
            target = self.resolve(node)
            siblings = {key: value for key, value in node.items() if key != "$ref"}
            node = {**target, **siblings} if isinstance(target, Mapping) else target
        raise DefinitionError("has a $ref that leads back to itself")

    def _document(self, uri: str) -> Fragments:
        if uri not in self._documents:
            try:
                self._documents[uri] = Fragments(_with_absolute_refs(self._load(uri), uri))
            except HttpToolError as error:
                self._documents[uri] = error  # so that it is not fetched again for each operation
        if isinstance(document := self._documents[uri], HttpToolError):
            raise document
        return document

    def _load(self, uri: str) -> Any:
        if len(self._documents) > _MAX_DOCUMENTS:
            raise DefinitionError(f"the spec has more than {_MAX_DOCUMENTS} files")
        if self.origin and origin_of(uri) == self.origin:
            return self._fetch(uri, follow_redirects=False)[0]
        parts = urlsplit(uri)
        if self._folder and parts.scheme == "file" and not parts.netloc:
            path = Path(url2pathname(parts.path)).resolve()
            if path.is_relative_to(self._folder):
                return self._read(path)
        raise DefinitionError(
            "may reach only files in a local spec's folder, or a remote spec's origin"
        )

    def _read(self, path: Path) -> Any:
        return self._parse(read_bytes(path), path.suffix)

    def _fetch(self, url: str, follow_redirects: bool) -> tuple[Any, str]:
        response, final_url = self._download(url, follow_redirects)
        fault = f"could not be fetched (status {response.status})"
        if response.status in (401, 403):
            raise _RefusedError(f"{fault}; {SIGN_IN}")
        if response.status != 200:
            raise DefinitionError(f"{fault}; if it needs a credential, pass it as a file or a dict")
        return self._parse(response.content, PurePosixPath(final_url.path).suffix), str(final_url)

    def _parse(self, data: bytes, suffix: str) -> Any:
        is_first, self._bytes_left = self._bytes_left == MAX_BYTES, self._bytes_left - len(data)
        if self._bytes_left < 0 and not is_first:
            raise DefinitionError("the spec's files together are larger than the limit for one")
        return parse_document(data, suffix, unique_keys=False)


def read_spec(
    source: Source, base_url: str | None, download: Download, signed_in: Download | None
) -> Spec:
    """Credentials are sent only if the spec is withheld, and only where the tools send them."""
    origin = origin_of(str(source)) if _is_url(source) else None
    if signed_in is None or origin is None or origin != origin_of(base_url or ""):
        return Spec(source, download)
    public = None
    with suppress(_RefusedError):
        public = Spec(source, download)
        if public.root.get("paths"):
            return public
    try:
        return Spec(source, signed_in)
    except _RefusedError as error:
        fault = f"{str(error).partition(';')[0]}, even with the credentials; check them"
    except (ArgumentError, SecretError) as error:
        fault = f"needs credentials, which could not be filled in ({error}); {SIGN_IN}"
    if public is None:
        raise DefinitionError(fault)
    return public


def _with_absolute_refs(document: Any, uri: str) -> Any:
    """Makes each $ref of a further document mean the same wherever it is met."""
    for node in mappings_in(document):
        if isinstance(node.get("$ref"), str):
            node["$ref"] = urljoin(uri, node["$ref"])
    return document
