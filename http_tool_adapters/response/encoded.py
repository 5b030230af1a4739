"""Strings beside an `"encoding": "base64"`, and the credentials that may be inside them."""

from base64 import b64decode, b64encode
from typing import Any

from pydantic_core import SchemaValidator, core_schema

from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.echoes import Secrets, find_echoes, mask_bytes
from http_tool_adapters.response.formats import as_data
from http_tool_adapters.response.formats.tables import name_columns
from http_tool_adapters.response.masking import masked_answer

MARKS = ("encoding", "content_encoding", "contentEncoding")
_MAY_HAVE_MARK = SchemaValidator(core_schema.str_schema(pattern='(?i)"base64"'))


def is_marked(holder: Any) -> bool:
    marks = map(holder.get, MARKS) if isinstance(holder, dict) else ()
    return any(isinstance(mark, str) and mark.lower() == "base64" for mark in marks)


def from_base64(text: str) -> bytes | None:
    packed = "".join(text.split())
    try:
        return b64decode(packed + "=" * (-len(packed) % 4), altchars=b"-_", validate=True)
    except ValueError:
        return None


def mask_decoded(answer: Answer, secrets: Secrets) -> Answer:
    """Masks what only a model's reading would bring out, by parsing text or decoding base64.

    Returns the same answer if there is nothing, and otherwise its masked data.
    """
    if not secrets:
        return answer
    data = as_data(answer)
    masked = data if data.body is answer.body else masked_answer(data, secrets)
    named = masked._replace(body=name_columns(masked.body)[0])
    if (decoded := _mask_base64(named, secrets)) is not named:
        return decoded
    is_same = masked.body is data.body and not find_echoes(" ".join(data.notes), secrets)
    return answer if is_same else masked


def _mask_base64(answer: Answer, secrets: Secrets) -> Answer:
    if not answer.is_json:
        return answer
    if not _MAY_HAVE_MARK.isinstance_python(answer.text or answer.dumped()):
        return answer
    is_changed = False

    def masked(value: Any, may_be_base64: bool = False) -> Any:
        nonlocal is_changed
        if isinstance(value, list):
            return [masked(item) for item in value]
        if isinstance(value, dict):
            has_mark = is_marked(value)
            return {key: masked(member, has_mark) for key, member in value.items()}
        data = from_base64(value) if may_be_base64 and isinstance(value, str) else None
        if data is None or (hidden := mask_bytes(data, secrets)) is data:
            return value
        is_changed = True
        return b64encode(hidden).decode()

    body = masked(answer.body)
    if not is_changed:
        return answer
    return answer._replace(body=body, text=None).noting("a credential in its base64 is now ***")
