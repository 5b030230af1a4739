"""Reads an approver's answer: a bool, a decision in some framework's shape, or a person's words.

Any sign of a refusal refuses, whatever else the answer says. A truthy answer with none approves.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum
from inspect import getattr_static, ismemberdescriptor
from typing import Any

from pydantic_core import from_json

from http_tool_adapters.data.values import clip
from http_tool_adapters.errors import BlockedError, warn

_MAX_REASON = 1000
_NEGATION = re.compile(
    r"no+|not|nope|nah|nay|never(mind)?|false|negative|cannot|(do|ca|wo|should|must|is|would)nt"
    r"|nein|nicht|non|nee|nej|nie|não|nao|нет|不\w*|否|いいえ"
)
_REFUSED = re.compile(
    r"(deni|reject|declin|refus|(dis|un|not)approv|disallow|unconfirm|unauthori[sz])ed"
    r"|forbidden|unacceptable|abgelehnt|rechazado|refusé|拒绝"
)
_REFUSAL = re.compile(
    rf"{_NEGATION.pattern}|{_REFUSED.pattern}|den(y|ying|ies|ial)|forbid|veto(ed)?"
    r"|(reject|abort|cancell?|stopp?|halt|block|skipp?|dismiss|discard|disallow|prohibit)"
    r"(s|ed|ing|ion)?"
    r"|(declin|refus|disapprov|unapprov|disagre|ignor|revok|expir|terminat)(e|ed|ing|al)"
    r"|wait|hold|later|pending|quit|exit|取消|[👎❌🚫⛔🛑✗✘]"
)
# These refuse only as the first word: "n", but not "set n to 0".
_SHORT_REFUSAL = re.compile(r"n|0|off|none|null|timeout|timed|error|fail(ed|ure)?")
# These refuse only in a person's words: a member named "risky" describes the call.
_OBJECTION = re.compile(r"wrong|incorrect|bad|mistake|undo|unsafe|dangerous|risky")
_APPROVAL = re.compile(r"y|yes|yeah|yep|true|lgtm|go|proceed|(approve|accept|confirm|allow)(e?d)?")
# What takes an opening yes back: "approved: no", "yes, but not now"; not "yes, cancel the order".
_RETRACTION = re.compile(
    rf"\b({_NEGATION.pattern}|{_REFUSED.pattern})$|^\w+ 0$"
    r"|\b(not (now|yet)|no (stop|wait)|(dont|do not) (proceed|(send|do) (it|this|that)))\b"
)
_HARMLESS_NEGATION = re.compile(
    r"\b(why not|(dont|do not) (mind|object|ask (me )?again)|nothing (to )?(block|stop|wrong)\w*"
    r"|(no|not an?) (problem|objection|concern|issue|worrie|doubt|question|reason not)s?"
    r"|no (need to (ask|confirm)|changes needed))\b"
)
# The last word in the name of a member that holds the verdict. The first kind must be truthy.
_FLAG = re.compile(
    r"(approv|accept|allow|confirm|permit|grant|authori[sz]|consent|proceed|continu)\w*"
    r"(?<![eo]r)"  # "approver" is a person
    r"|ok|okay|yes|send|go"
)
_VERDICT = re.compile(
    r"decisions?|action|verdict|status|state|result|outcome|answer|response|reply|choice"
    r"|value|behaviou?r|kind|resume|content|permission"
)
# "always_allow" and "requires_approval" are settings, which count only if nothing else decides.
_SETTING = re.compile(r"auto|always|remember|requires?|needs?")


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
    names = [*getattr(answer, "__dict__", ())]
    for name in dir(type(answer)):
        # A property runs code, so it is read only if its name promises a verdict.
        attribute = getattr_static(answer, name, None)
        if ismemberdescriptor(attribute) or (
            isinstance(attribute, property) and _FLAG.fullmatch(_last_word(name))
        ):
            names.append(name)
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
    flags, objections, verdicts, settings, others = _sort_members(members)
    if "type" in members or members.get("approved") is True:
        # Beside a plain approval, only a plain refusal counts: {"action": "cancel_order"} is none.
        is_off = 0 in flags or "0" in flags
        return is_off or True in objections or any(map(_is_plain_refusal, flags + verdicts))
    given = [verdict for verdict in verdicts if verdict not in (None, "", {})]
    if flags or objections or given:
        return any(map(_refuses, flags + given)) or not all(map(_refuses, objections))
    # No name says where the verdict is, as in {"review": {...}} or {question_id: False}.
    inner = [v for v in others if len(others) == 1 or (v and isinstance(v, Mapping))]
    return (
        bool(verdicts or members.get("error"))
        or any(map(_refuses, settings + inner))
        or any(_is_plain_refusal(text) for text in others if isinstance(text, str))
    )


def _sort_members(members: Mapping[Any, Any]) -> tuple[list[Any], ...]:
    """Sorts values by name: "is_approved" holds a verdict, and "approved_by" does not."""
    flags, objections, verdicts, settings, others = kinds = tuple(list[Any]() for _ in range(5))
    for name, value in members.items():
        last = _last_word(str(name))
        if _REFUSAL.fullmatch(last) or re.match(r"not[\W_]", str(name)):
            objections.append(value)
        elif _FLAG.fullmatch(last):
            (settings if _SETTING.fullmatch(_words(str(name))[0]) else flags).append(value)
        else:
            (verdicts if _VERDICT.fullmatch(last) else others).append(value)
    return kinds


def _is_plain_refusal(value: Any) -> bool:
    """Tells whether the value is a bare refusal, or opens with one: False, "No, too risky"."""
    if isinstance(value, Mapping):
        return any(map(_is_plain_refusal, _sort_members(value)[0]))
    if not isinstance(value, str | Enum):
        return value is False
    words = _words(value.name if isinstance(value, Enum) else re.split("[,:;.!]", value)[0])
    own = [word for word in words if not _APPROVAL.fullmatch(word)]
    return bool(own) and all(map(_REFUSAL.fullmatch, own))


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
    if _APPROVAL.fullmatch(words[0]):
        return bool(_RETRACTION.search(" ".join(rest)))
    return any(_REFUSAL.fullmatch(word) or _OBJECTION.fullmatch(word) for word in rest)


def _last_word(name: str) -> str:
    return "".join(_words(name)[-1:])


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
