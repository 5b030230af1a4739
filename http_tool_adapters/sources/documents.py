"""Reads a JSON or YAML document, within limits."""

import json
import os
import re
from collections.abc import Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from http_tool_adapters.errors import DefinitionError

_BLOCK = 1024 * 1024
MAX_BYTES = 64 * _BLOCK
# The user and the query, also of a URL whose scheme is mistyped or missing.
_PRIVATE_IN_URL = re.compile(r"(?<=://)[^/]*@|(?<=\w\w:/)[^/]+@|^[^/\\]*:[^/\\]*@|\?.*", re.S)


def source_label(source: str | os.PathLike[str] | Mapping[str, Any]) -> str:
    """For errors: without the parts of a URL that may hold a credential."""
    if isinstance(source, Mapping):
        return "the OpenAPI description"
    name = str(source)
    is_file = os.path.exists(name)  # noqa: PTH110 (Path.exists raises for a long URL)
    return name if is_file else _PRIVATE_IN_URL.sub("", name)


def read_bytes(path: Path) -> bytes:
    """At most one block more than the limit."""
    try:
        with path.open("rb") as file:
            # A size from stat() would be wrong for a pipe, and one large read reserves the limit.
            return b"".join(islice(iter(partial(file.read, _BLOCK), b""), MAX_BYTES // _BLOCK + 1))
    except OSError as error:
        raise DefinitionError(f"cannot be read ({error.strerror})") from error


def parse_document(data: bytes, suffix: str, unique_keys: bool) -> Any:
    """With `unique_keys`, a key that is given twice is an error instead of a silent loss."""
    if len(data) > MAX_BYTES:
        raise DefinitionError(f"is larger than the limit of {MAX_BYTES // _BLOCK} MiB")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise DefinitionError(
            f"is not UTF-8 text (see byte {error.start}); save it as UTF-8"
        ) from None
    if not text.strip():
        raise DefinitionError("is empty")
    if start := re.match(r"\s*(?:(?P<markup><[!?\w])|```)", text):
        what = "is HTML or XML" if start["markup"] else "starts with a Markdown fence"
        raise DefinitionError(f"{what}, not JSON or YAML")
    suffix = suffix.lower()
    if suffix == ".json" or (suffix not in (".yaml", ".yml") and re.match(r"\s*[{\[]", text)):
        return _parse_json(text, unique_keys)
    from http_tool_adapters.sources.yaml_text import parse_yaml  # PyYAML is slow to load

    return parse_yaml(text, unique_keys)


def _parse_json(text: str, unique_keys: bool) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats if unique_keys else None)
    except ValueError as error:
        raise DefinitionError(f"is not valid JSON ({error})") from None
    except RecursionError:
        raise DefinitionError("is nested too deeply") from None


def _without_repeats(members: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in members:
        if key in mapping:
            raise DefinitionError(f"has the key {key!r} twice in one object")
        mapping[key] = value
    return mapping
