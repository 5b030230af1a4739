"""Results as plain data, which a checkpointer can store."""

from typing import Any

from pydantic_core import to_json

from http_tool_adapters.response.result import HttpResult

# Every digit becomes 0, and whatever can stand before a number a comma.
_OUTLINE = bytes.maketrans(b"123456789:[", b"000000000,,")
_MAY_BE_HUGE = (b"," + b"0" * 20, b",-" + b"0" * 19)


def artifact(result: HttpResult) -> dict[str, Any]:
    return head_of(result) | {"body": storable(result.body)}


def head_of(result: HttpResult) -> dict[str, Any]:
    headers = dict(result.headers.items())
    headers.pop("set-cookie", None)
    return {"status": result.status, "headers": headers}


def storable(value: Any) -> Any:
    """Writes integers beyond 64 bits as text, since MessagePack has no form for them."""
    parts = value.values() if isinstance(value, dict) else [value]
    # Searching the text for long numbers is many times faster than visiting every value.
    outline = to_json([p for p in parts if not isinstance(p, (str, bytes))]).translate(_OUTLINE)
    is_suspect = any(number in outline for number in _MAY_BE_HUGE)
    return _quote_huge_integers(value) if is_suspect else value


def _quote_huge_integers(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _quote_huge_integers(member) for key, member in value.items()}
    if isinstance(value, list):
        return [_quote_huge_integers(item) for item in value]
    return str(value) if isinstance(value, int) and not -(2**63) <= value < 2**64 else value
