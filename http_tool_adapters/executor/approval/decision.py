"""Reads an approver's answer: a bool, a decision in some framework's shape, or a person's words.

Any sign of a refusal refuses, whatever else the answer says. A truthy answer with none approves.
"""

import dataclasses
import re
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum
from typing import Any

from pydantic_core import from_json

from http_tool_adapters.data.values import clip
from http_tool_adapters.errors import BlockedError, warn

_MAX_REASON = 1000
_NEGATION = re.compile(
    r"no+|not|nope|nah|nay|never|false|negative|cannot|(do|ca|wo|should|must|is|would)nt"
    r"|nein|nicht|non|nee|nej|nie|não|nao|нет|不|否|いいえ"
)
_REFUSAL = re.compile(
    rf"{_NEGATION.pattern}|den(y|ies|ied|ial)|forbid(den)?|veto(ed)?|unauthori[sz]ed"
    r"|(reject|abort|cancell?|stopp?|halt|block|skipp?|dismiss|discard|disallow|prohibit)(ed|ion)?"
    r"|(declin|refus|disapprov|unapprov|disagre|ignor|revok|expir)(e|ed|al)"
    r"|wait|hold|later|pending|quit|[👎❌🚫⛔🛑✗✘]"
)
# These refuse only as the first word: "n", but not "set n to 0".
_SHORT_REFUSAL = re.compile(r"n|0|off|none|null|timeout|timed|error|fail(ed|ure)?")
_APPROVAL = re.compile(r"y|yes|yeah|yep|true|lgtm|go|proceed|(approve|accept|confirm|allow)(e?d)?")
_HARMLESS_NEGATION = re.compile(
    r"\b(why not|(no|not an?) (problem|objection|concern|issue|worrie|reason not)s?"
    r"|(dont|do not) (mind|object))\b"
)
# The words in the name of a member that holds the verdict. The first kind must be truthy.
_FLAG = re.compile(
    r"(approv|accept|allow|confirm|permit|grant|authori[sz]|consent|proceed|continu)\w*"
    r"|ok|okay|yes|send|go"
)
_VERDICT = re.compile(
    r"decisions?|action|verdict|status|state|result|outcome|answer|response|reply|choice"
    r"|value|behaviou?r|kind|resume|content|permission"
)


def read_decision(answer: Any, tool: str) -> Mapping[str, Any] | None:
    """Gives the approver's edited arguments, if any. A refusal is a `BlockedError`."""
    decision = _unwrap(answer)
    members = _members(decision)
    if _refuses(answer):
        reason = members.get("message") or members.get("reason")
        raise _refusal(decision if isinstance(decision, str) else reason)
    if members.get("type") == "edit":
        return _read_edit(_members(members.get("edited_action")), tool)
    if decision is not True and "type" not in members:
        warn(
            f"{tool}: the approver's answer, a {type(decision).__name__}, counts as approval "
            'because it is truthy; answer True or {"type": "approve"}'
        )
    return None


def _unwrap(answer: Any) -> Any:
    if isinstance(answer, list | tuple) and len(answer) == 1:
        return _unwrap(answer[0])
    if isinstance(answer, Mapping) and "decisions" in answer:
        return _unwrap(answer["decisions"])
    return _unwrap(answer.response) if hasattr(answer, "response") else answer


def _members(answer: Any) -> Mapping[Any, Any]:
    if isinstance(answer, Mapping):
        return answer
    if dataclasses.is_dataclass(answer):
        names = [field.name for field in dataclasses.fields(answer)]
    else:
        names = [*getattr(answer, "__dict__", ()), *getattr(answer, "__slots__", ())]
    return {name: getattr(answer, name, None) for name in names if not name.startswith("_")}


def _refuses(answer: Any) -> bool:
    if isinstance(answer, Enum):
        return _text_refuses(answer.name) or _refuses(answer.value)
    if isinstance(answer, str | bytes):
        return _text_refuses(answer if isinstance(answer, str) else answer.decode(errors="replace"))
    if isinstance(answer, list | tuple):
        return not answer or any(map(_refuses, answer))  # nothing says which one is this call's
    if _members_refuse(_members(answer)) or isinstance(answer, BaseException):
        return True
    return _refuses(answer.response) if hasattr(answer, "response") else not answer


def _members_refuse(members: Mapping[Any, Any]) -> bool:
    if members.get("type", "approve") not in ("approve", "accept", "edit"):
        return True
    flags: list[bool] = []
    verdicts: list[Any] = []
    others: list[Any] = []
    for name, value in members.items():
        # "is_approved" and "user_decision" hold a verdict; "approved_by" and "cancel_url" do not.
        last = "".join(_words(str(name))[-1:])
        if name == "edited_action":
            continue
        if _REFUSAL.fullmatch(last) or re.match(r"not[\W_]", str(name)):
            flags.append(_refuses(value))
        elif _FLAG.fullmatch(last) and not last.endswith(("er", "or")):  # "approver" is a person
            flags.append(not _refuses(value))
        else:
            (verdicts if _VERDICT.fullmatch(last) else others).append(value)
    given = [verdict for verdict in verdicts if verdict not in (None, "", {})]
    if flags or given or "type" in members:
        return not all(flags) or any(map(_refuses, given))
    # No name says where the verdict is, as in {"review": {...}} or {question_id: False}.
    inner = [v for v in others if len(others) == 1 or (v and isinstance(v, Mapping))]
    return bool(verdicts) or any(map(_refuses, inner))


def _text_refuses(text: str) -> bool:
    if text.lstrip().startswith(("{", "[")):
        with suppress(ValueError):
            return _refuses(from_json(text))
    words = _words(text)
    if not words:
        return not text.strip()
    if _REFUSAL.fullmatch(words[0]) or _SHORT_REFUSAL.fullmatch(words[0]):
        return True
    rest = _HARMLESS_NEGATION.sub("", " ".join(words)).split()
    if _APPROVAL.fullmatch(words[0]):  # "yes, cancel the order", but not "approved: no"
        return bool(_NEGATION.fullmatch(rest[-1]))
    return any(map(_REFUSAL.fullmatch, rest))


def _words(text: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", re.sub("['\u2019]", "", text))
    return re.findall(r"[👎❌🚫⛔🛑✗✘]|[^\W_]+", spaced.casefold())


def _read_edit(action: Mapping[str, Any], tool: str) -> Mapping[str, Any]:
    if action.get("name", tool) != tool:
        raise _refusal(f"the approver wants the tool {action['name']} instead")
    if not isinstance(arguments := action.get("args"), Mapping):
        raise _refusal("the approver's edit has no args")
    return arguments


def _refusal(reason: object) -> BlockedError:
    because = f": {clip(str(reason).strip(), _MAX_REASON)}" if str(reason or "").strip() else ""
    return BlockedError(f"the call was not approved, and nothing was sent{because}")
