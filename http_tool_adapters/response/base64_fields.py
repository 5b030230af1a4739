"""Decodes strings beside an `"encoding": "base64"`, and masks credentials that decoding reveals."""

from base64 import b64decode, b64encode
from contextlib import suppress
from typing import Any

from pydantic_core import SchemaValidator, core_schema

from http_tool_adapters.data.conventions import is_identifier
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.formats import as_data
from http_tool_adapters.response.formats.tables import name_columns
from http_tool_adapters.response.masking import mask_answer
from http_tool_adapters.response.masking.echoes import Secrets, find_echoes, mask_bytes

_MARKS = ("encoding", "content_encoding", "contentEncoding")
_CONTENT_NAMES = ("content", "contents", "data", "body", "payload", "value")
_MAY_HAVE_MARK = SchemaValidator(core_schema.str_schema(pattern='(?i)"base64"'))


def _is_marked(holder: Any) -> bool:
    marks = map(holder.get, _MARKS) if isinstance(holder, dict) else ()
    return any(isinstance(mark, str) and mark.lower() == "base64" for mark in marks)


def _decode_base64(text: str) -> bytes | None:
    packed = "".join(text.split())
    try:
        return b64decode(packed + "=" * (-len(packed) % 4), altchars=b"-_", validate=True)
    except ValueError:
        return None


class Decoded(str):
    """Text that is shown in place of a base64 string: its content, or what kind of data it is."""

    source: str
    data: bytes
    binary: bool


def find_marked_key(holder: Any) -> str | None:
    """Finds the member that the mark is about. A name or a digest can be valid base64 too."""
    if not _is_marked(holder):
        return None
    for name in _CONTENT_NAMES:
        if name in holder:
            return name if isinstance(holder[name], str) else None
    texts: list[str] = [
        key
        for key, value in holder.items()
        if isinstance(value, str) and key not in _MARKS and not is_identifier(key)
    ]
    return max(texts, key=lambda key: len(holder[key]), default=None)


def decode(source: str) -> str:
    """Gives a Decoded, or the string itself if it is not base64 after all."""
    if isinstance(source, Decoded) or (data := _decode_base64(source)) is None:
        return source
    text = None
    with suppress(UnicodeDecodeError):
        text = None if b"\0" in data else data.decode("utf-8-sig")
    decoded = Decoded(f"<binary, {len(data)} bytes>" if text is None else text)
    decoded.source, decoded.data, decoded.binary = source, data, text is None
    return decoded


def decode_marked(holder: Any) -> Any:
    key = find_marked_key(holder)
    return holder if key is None else holder | {key: decode(holder[key])}


def mask_decoded(answer: Answer, secrets: Secrets) -> Answer:
    """Masks what only a model's reading would bring out, by parsing text or decoding base64.

    Returns the same answer if there is nothing, and otherwise its masked data.
    """
    if not secrets:
        return answer
    data = as_data(answer)
    if data.body is not answer.body and answer.text is not None:
        # The text was masked already. Writing the rows out once settles both other questions.
        written = " ".join([*data.notes, data.dump_body()])
        if not (find_echoes(written, secrets) or _MAY_HAVE_MARK.isinstance_python(written)):
            return answer
    masked = data if data.body is answer.body else mask_answer(data, secrets)
    named = masked._replace(body=name_columns(masked.body)[0])
    if (decoded := _mask_base64(named, secrets)) is not named:
        return decoded
    is_same = masked.body is data.body and not find_echoes(" ".join(data.notes), secrets)
    return answer if is_same else masked


def _mask_base64(answer: Answer, secrets: Secrets) -> Answer:
    if not answer.is_json:
        return answer
    if not _MAY_HAVE_MARK.isinstance_python(answer.text or answer.dump_body()):
        return answer
    is_changed = False

    def mask(value: Any, may_be_base64: bool = False) -> Any:
        nonlocal is_changed
        if isinstance(value, list):
            return [mask(item) for item in value]
        if isinstance(value, dict):
            has_mark = _is_marked(value)
            return {key: mask(member, has_mark) for key, member in value.items()}
        data = _decode_base64(value) if may_be_base64 and isinstance(value, str) else None
        if data is None or (hidden := mask_bytes(data, secrets)) is data:
            return value
        is_changed = True
        return b64encode(hidden).decode()

    body = mask(answer.body)
    if not is_changed:
        return answer
    return answer._replace(body=body, text=None).noting("a credential in its base64 is now ***")
