"""Reads a source from a path, a URL or a dict, within limits."""

import json
import os
import re
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import httpx

from http_tool_adapters.errors import (
    ArgumentError,
    BlockedError,
    DefinitionError,
    NetworkError,
    SecretError,
    locating,
)
from http_tool_adapters.request.url import Origin
from http_tool_adapters.response.answer import Response
from http_tool_adapters.sources.kinds import Sdl, kind_of

_BLOCK = 1024 * 1024
MAX_BYTES = 64 * _BLOCK
SIGN_IN = (
    "pass it as a file or a dict, or pass a base_url at its origin and an auth that needs no "
    "context"
)
# The user and the query, also of a URL whose scheme is mistyped or missing.
_PRIVATE_IN_URL = re.compile(r"(?<=://)[^/]*@|(?<=\w\w:/)[^/]+@|^[^/\\]*:[^/\\]*@|\?.*", re.S)
_MARKUP = re.compile(r"\s*<[!?\w]")
_STRING = re.compile(r'"(?:[^"\\]++|\\.?)*+"?')
_SDL = re.compile(
    r'(?:\s|#.*+|"""(?s:.*?)"""|"[^"\n]*+")*+'  # comments and a description
    r"(?:schema\s*[{@]|(?:extend|type|interface|scalar|enum|input|union|directive)\s+@?\w)"
)


@dataclass(frozen=True, repr=False)
class Document:
    """A source, read and parsed."""

    data: Any
    label: str
    uri: str = ""  # where it came from, after any redirects
    origin: Origin | None = None  # that of the URL which the developer gave
    size: int = 0
    signed_in: bool = False


Source = str | os.PathLike[str] | Mapping[str, Any] | Document


class Downloader(NamedTuple):
    """Sends a loader's own requests, with its network settings and, if asked, its credentials."""

    send: Callable[[Mapping[str, Any], int, str], tuple[Response, httpx.URL]]
    options: Mapping[str, Any]  # those that the loader was given
    address: str | None  # where the developer said that the tools send them

    def __call__(
        self, url: str, signed_in: bool = False, /, **options: Any
    ) -> tuple[Response, httpx.URL]:
        """Gives the response and the URL that it came from. `options` are those of a tool."""
        given = self._pick("tls", "timeout", "retries") | (self.credentials if signed_in else {})
        return self.send(given | options, MAX_BYTES, url)

    @property
    def credentials(self) -> dict[str, Any]:
        return self._pick("auth", "headers", "query")

    def _pick(self, *keys: str) -> dict[str, Any]:
        return {key: self.options[key] for key in keys if self.options.get(key) is not None}


class _WithheldError(DefinitionError):
    """The document is only for those who sign in. Its `cause` is how the server said so."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"could not be fetched ({cause}); {SIGN_IN}")
        self.cause = cause


def is_url(source: Source) -> bool:
    return isinstance(source, str) and source.lower().startswith(("http://", "https://"))


def origin_of(url: str) -> Origin | None:
    try:
        return Origin.of(httpx.URL(url))
    except httpx.InvalidURL:
        return None


def source_label(source: Source) -> str:
    """Names a source for errors, without the parts of a URL that may hold a credential."""
    if isinstance(source, Document):
        return source.label
    if isinstance(source, Mapping):
        return "the source"
    name = str(source)
    is_file = os.path.exists(name)  # noqa: PTH110 (Path.exists raises for a long URL)
    return name if is_file else _PRIVATE_IN_URL.sub("", name)


def naming_source(source: Source) -> AbstractContextManager[None]:
    """Starts each fault that is raised inside with the source's label."""
    return locating(source_label(source))


def read_document(source: Source, download: Downloader) -> Document:
    """Reads any source. A URL gets credentials only if it asks, and only at the tools' origin."""
    if isinstance(source, Document):
        return source
    if isinstance(source, Mapping):
        return Document(source, source_label(source))
    if not is_url(source):
        return read_file(Path(source))
    url, public = str(source), None
    if not download.credentials or origin_of(url) != origin_of(download.address or ""):
        return fetch_document(url, download)
    # A redirect to a sign-in service may also end at the address guard, or go round in circles.
    with suppress(_WithheldError, BlockedError, NetworkError):
        public = fetch_document(url, download)
        # Some servers list only the operations that the caller may use.
        if kind_of(public.data) != "openapi" or public.data.get("paths"):
            return public
    try:
        return fetch_document(url, download, signed_in=True)
    except _WithheldError as error:
        fault = f"could not be fetched ({error.cause}), even with the credentials; check them"
    except (ArgumentError, SecretError) as error:
        fault = f"needs credentials, which could not be filled in ({error}); {SIGN_IN}"
    if public is None:
        raise DefinitionError(fault)
    return public


def fetch_document(
    url: str, download: Downloader, signed_in: bool = False, follow_redirects: bool = True
) -> Document:
    response, final = download(url, signed_in, follow_redirects=follow_redirects)
    status, content = response.status, response.content
    if status in (401, 403):
        raise _WithheldError(f"status {status}")
    is_page = status == 200 and _MARKUP.match(content[:1024].decode("utf-8-sig", "ignore"))
    if is_page and (Origin.of(final), final.path) != (origin_of(url), httpx.URL(url).path):
        raise _WithheldError("it redirects to a web page, perhaps for signing in")
    if status != 200:
        raise DefinitionError(
            f"could not be fetched (status {status}); "
            "if it needs a credential, pass it as a file or a dict"
        )
    data = parse_document(content, PurePosixPath(final.path).suffix)
    return Document(data, source_label(url), str(final), origin_of(url), len(content), signed_in)


def read_file(path: Path) -> Document:
    content, real = read_bytes(path), path.resolve()
    return Document(
        parse_document(content, real.suffix), str(path), real.as_uri(), None, len(content)
    )


def read_bytes(path: Path) -> bytes:
    """Reads a file, but at most one block more than the limit."""
    try:
        with path.open("rb") as file:
            # A size from stat() would be wrong for a pipe, and one large read reserves the limit.
            return b"".join(islice(iter(partial(file.read, _BLOCK), b""), MAX_BYTES // _BLOCK + 1))
    except OSError as error:
        raise DefinitionError(f"cannot be read ({error.strerror})") from error


def decode_text(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise DefinitionError(f"is larger than the limit of {MAX_BYTES // _BLOCK} MiB")
    if data.startswith((b"PK\x03\x04", b"\x1f\x8b")):
        raise DefinitionError("is a zip or gzip archive; unpack it first")
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        cut = "unless it is cut short, " if error.end == len(error.object) else ""
        raise DefinitionError(
            f"is not UTF-8 text (see byte {error.start}); {cut}save it as UTF-8"
        ) from None


def parse_document(data: bytes, suffix: str, unique_keys: bool = False) -> Any:
    """Parses JSON or YAML, and passes SDL on. With `unique_keys`, a repeated key is an error."""
    text = decode_text(data)
    if not text.strip():
        raise DefinitionError("is empty")
    if _MARKUP.match(text) or re.match(r"\s*```", text):
        what = "is HTML or XML" if _MARKUP.match(text) else "starts with a Markdown fence"
        hint = "; for a page of API docs, give the file that it shows, such as /openapi.json"
        raise DefinitionError(f"{what}, not JSON or YAML{hint if '<html' in text[:500] else ''}")
    suffix = suffix.lower()
    if _SDL.match(text) or suffix in (".graphql", ".graphqls", ".gql"):
        return Sdl(text)
    if suffix == ".json" or (suffix not in (".yaml", ".yml") and re.match(r"\s*[{\[]", text)):
        return _parse_json(text, unique_keys)
    from http_tool_adapters.sources.yaml_text import parse_yaml  # PyYAML is slow to load

    return parse_yaml(text, unique_keys)


def _parse_json(text: str, unique_keys: bool) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_refuse_repeats if unique_keys else None)
    except ValueError as error:
        marks = _STRING.sub("", text)
        is_open = sum(map(marks.count, "{[")) > sum(map(marks.count, "]}"))
        cause = "; a bracket stays open, so it may be cut short" if is_open else ""
        raise DefinitionError(f"is not valid JSON ({error}){cause}") from None
    except RecursionError:
        raise DefinitionError("is nested too deeply") from None


def _refuse_repeats(members: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in members:
        if key in mapping:
            raise DefinitionError(f"has the key {key!r} twice in one object")
        mapping[key] = value
    return mapping
