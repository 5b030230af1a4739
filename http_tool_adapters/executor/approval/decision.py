"""Reads an approver's answer: a bool, a decision in LangChain's shape, or a person's words."""

import re
from collections.abc import Mapping
from typing import Any

from http_tool_adapters.data.values import clip
from http_tool_adapters.errors import BlockedError, warn

_REFUSING_TEXT = re.compile(
    r"[\W_]*(?:no|n|false|reject|rejected|deny|denied|cancel|stop)(?![^\W_])", re.I
)
_MAX_REASON = 1000


def edited_arguments(answer: Any, tool: str) -> Mapping[str, Any] | None:
    """None if the call is approved as it stands. A refusal is a `BlockedError`."""
    answer = _unwrapped(answer)
    members = _members(answer)
    if members.get("type") == "edit":
        return _edit(_members(members.get("edited_action")), tool)
    if _refuses(answer):
        raise _refusal(answer if isinstance(answer, str) else members.get("message"))
    if answer is not True and "type" not in members:
        warn(
            f"{tool}: the approver's answer, a {type(answer).__name__}, counts as approval "
            'because it is truthy; answer True or {"type": "approve"}'
        )
    return None


def _unwrapped(answer: Any) -> Any:
    if isinstance(answer, list | tuple) and len(answer) == 1:
        return _unwrapped(answer[0])
    if isinstance(answer, Mapping) and "decisions" in answer:
        return _unwrapped(answer["decisions"])
    return _unwrapped(answer.response) if hasattr(answer, "response") else answer


def _members(answer: Any) -> Mapping[str, Any]:
    return answer if isinstance(answer, Mapping) else getattr(answer, "__dict__", {})


def _refuses(answer: Any) -> bool:
    members = _members(answer)
    if "type" in members:
        return members["type"] not in ("approve", "accept")
    if isinstance(answer, str):
        return not answer.strip() or _REFUSING_TEXT.match(answer) is not None
    if isinstance(answer, list | tuple):
        # Nothing says which of several answers is this call's.
        return not answer or any(map(_refuses, map(_unwrapped, answer)))
    return not answer or ("approved" in members and _refuses(members["approved"]))


def _edit(action: Mapping[str, Any], tool: str) -> Mapping[str, Any]:
    if action.get("name", tool) != tool:
        raise _refusal(f"the approver wants the tool {action['name']} instead")
    if not isinstance(arguments := action.get("args"), Mapping):
        raise _refusal("the approver's edit has no args")
    return arguments


def _refusal(reason: object) -> BlockedError:
    because = f": {clip(str(reason).strip(), _MAX_REASON)}" if str(reason or "").strip() else ""
    return BlockedError(f"the call was not approved, and nothing was sent{because}")
