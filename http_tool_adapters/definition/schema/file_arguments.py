"""The places in a tool's arguments that take a file, and bytes put into those places."""

import base64
import hashlib
import mimetypes
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from http_tool_adapters.data.conventions import ENCODING_MEMBERS
from http_tool_adapters.data.schema.json_schema import branches_of, types_of
from http_tool_adapters.data.values import MAX_DEPTH, clip
from http_tool_adapters.definition.schema.signature import Signature
from http_tool_adapters.errors import ArgumentError

_SAYS_BASE64 = re.compile(r"base[ -]?64([ -]?url)?", re.I)
# Text that is in Base64, or speaks of it, but is not a file's content.
_SAYS_NO_FILE = re.compile(
    r"\b(digest|hash|checksum|md5|sha-?\d+|signature|cursor|token)\b"
    r"|\b(not|never|no|without)( be)? base[ -]?64|;base64",
    re.I,
)
# Base64 as one choice of several: 'text' or 'base64', "base64" and "utf-8", Encoding: hex or base64
_OFFERS_BASE64 = re.compile(
    r"""['"`](?:,|,? or|,? and) [`'"]+base64['"`]|['"`]base64[`'"]+(?:,|,? or|,? and) ['"`]"""
    r"|^(?:\w+ ){0,2}(?:encoding|format)\b[^.]{0,80}(?:\bor base64\b|\bbase64 or\b)"
    r"|^one of:? (?:[\w-]+,? ){1,8}or base64\.?$",
    re.I,
)
_SENTENCE_END = re.compile(r"\.\s|\n\n")
_BASE64 = re.compile(rb"[A-Za-z0-9+/_\r\n-]*+={0,2}\s*")
_MAX_SHOWN_TEXT = 2000

# Takes a value and the schema of the file's place, and gives the value to use.
Convert = Callable[[Any, dict[str, Any]], Any]


class File(NamedTuple):
    """Bytes on their way into a request."""

    content: bytes
    filename: str = ""
    media_type: str = ""

    def summary(self) -> dict[str, Any]:
        """Describes the file for an approver, who is not shown its bytes."""
        media = self.media_type or mimetypes.guess_type(self.filename)[0] or ""
        digest = hashlib.sha256(self.content).hexdigest()
        facts = {"filename": self.filename, "type": media, "size": len(self.content)}
        start = self.content[:_MAX_SHOWN_TEXT].decode(errors="ignore")
        is_text = media.startswith("text/") and not self.filename
        return facts | {"sha256": digest} | ({"text": clip(start, 1000)} if is_text else {})


def is_upload(schema: Any) -> bool:
    """Whether it is the schema of a multipart file or of a raw body."""
    return isinstance(schema, dict) and "content_base64" in schema.get("properties", ())


def is_base64(schema: Any) -> bool:
    if "string" not in types_of(schema) or "enum" in schema:
        return False
    declared = f"{schema.get('contentEncoding')} {schema.get('format')}"
    if schema.get("format") == "byte" or _SAYS_BASE64.search(declared):
        return True
    prose = str(schema.get("description", "")).partition('Example: "')[0]  # a value says nothing
    return any(
        _SAYS_BASE64.search(_OFFERS_BASE64.sub("", sentence)) and not _SAYS_NO_FILE.search(sentence)
        for sentence in _SENTENCE_END.split(prose)
    )


def find_encoded_members(schemas: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Yields each member that offers Base64 as an encoding, and the member that it governs."""
    for chooser, holder in ENCODING_MEMBERS.items():
        schema = schemas.get(chooser)
        if holder in schemas and isinstance(schema, dict):
            sentences = _SENTENCE_END.split(str(schema.get("description", "")))
            if "base64" in schema.get("enum", ()) or any(map(_OFFERS_BASE64.search, sentences)):
                yield chooser, holder


def _match_encoding(members: Mapping[str, Any], schemas: Mapping[str, Any]) -> Mapping[str, Any]:
    """Makes a file agree with the member that names its encoding, which is Base64 if left out."""
    for chooser, holder in find_encoded_members(schemas):
        file = is_base64(schemas[holder]) and as_file(members.get(holder), schemas[holder])
        if file and members.get(chooser) is None:
            members = {**members, chooser: "base64"}
        elif file and str(members[chooser]).lower() != "base64":
            try:
                members = {**members, holder: file.content.decode()}
            except UnicodeDecodeError:
                raise ArgumentError(f"{chooser}: must be base64, as the file is not text") from None
    return members


def map_files(value: Any, schema: Any, convert: Convert, depth: int = 0) -> Any:
    """Applies `convert` wherever the value's schema takes a file."""
    if not isinstance(schema, dict) or depth > MAX_DEPTH:
        return value
    if is_upload(schema) or (is_base64(schema) and not isinstance(value, list)):
        return convert(value, schema)
    for branch in branches_of(schema):
        # A union's description speaks for its branches.
        described = {"description": schema.get("description", "")} | branch if branch else {}
        value = map_files(value, described, convert, depth + 1)
    if isinstance(value, list) and "items" in schema:
        return [map_files(item, schema["items"], convert, depth + 1) for item in value]
    if isinstance(value, Mapping) and schema.keys() & {"properties", "additionalProperties"}:
        known, more = schema.get("properties", {}), schema.get("additionalProperties")
        value = _match_encoding(value, known)
        return {k: map_files(v, known.get(k, more), convert, depth + 1) for k, v in value.items()}
    return value


def map_argument_files(arguments: Any, signature: Signature, convert: Convert) -> Any:
    """Applies `map_files` to each argument, unless all are simple values, as most are."""
    if not isinstance(arguments, Mapping) or all(map(_is_simple, arguments.values())):
        return arguments
    names = (*arguments, *ENCODING_MEMBERS)
    schemas = {name: p.schema for name in names if (p := signature.by_spelling.get(name))}
    arguments = _match_encoding(arguments, schemas)
    return {name: map_files(arguments[name], schemas.get(name), convert) for name in arguments}


def _is_simple(value: Any) -> bool:
    return value is None or isinstance(value, str | int | float)


def as_file(value: Any, schema: dict[str, Any]) -> File | None:
    """Reads a value as a file. Gives None if it already has the form that its schema asks for."""
    if isinstance(value, File):
        return value
    if isinstance(value, bytes | bytearray):
        # What b64encode returns has always been sent as it is.
        is_encoded = is_base64(schema) and len(value) % 4 == 0 and _BASE64.fullmatch(value)
        return None if is_encoded else File(bytes(value))
    if not isinstance(value, Mapping) or not value.keys() <= {"content", "filename"}:
        return None
    content, filename = value.get("content"), str(value.get("filename") or "")
    if isinstance(content, bytes | bytearray):
        return File(bytes(content), filename)
    if isinstance(content, str) and not is_upload(schema):
        return File(content.encode(errors="replace"), filename, "text/plain")
    return None


def encode_file(value: Any, schema: dict[str, Any]) -> Any:
    """Writes a file as the JSON value that its schema takes."""
    file = as_file(value, schema)
    if file is None:
        return value
    if is_upload(schema):
        named = {"filename": file.filename} if file.filename else {}
        return named | {"content_base64": base64.b64encode(file.content).decode()}
    about = (str(schema.get(key, "")) for key in ("contentEncoding", "format", "description"))
    said = _SAYS_BASE64.search(" ".join(about))
    encode = base64.urlsafe_b64encode if said and said[1] else base64.b64encode
    return encode(file.content).decode()
