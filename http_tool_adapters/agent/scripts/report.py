"""What a model is told of a script's calls: its writes, and answers that were not the whole."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from http_tool_adapters.data.values import as_text, clip

_MAX_ARGUMENTS = 100
_MAX_NAME = 80
_MAX_VALUE = 30
_MAX_DETAIL = 400
_MIN_DETAIL = 8
_MAX_NAMES = 2


class Write(NamedTuple):
    """A call that was not safe, and how it ended."""

    position: int
    operation: str
    arguments: Mapping[str, str]  # abridged
    end: str  # a status, or why there is none
    notes: tuple[str, ...] = ()  # such as that an approver edited it, or that its job goes on


def abridge(arguments: Mapping[Any, Any]) -> dict[str, str]:
    """What a report can show of a write's arguments. The rest may be huge, so it is not kept."""
    simple = (item for item in arguments.items() if isinstance(item[1], str | int | float))
    return {
        clip(str(name), _MAX_NAME): clip(as_text(value), _MAX_VALUE)
        for name, value in islice(simple, _MAX_ARGUMENTS)
    }


def write_report(writes: Sequence[Write], warnings: Iterable[str], room: int) -> list[str]:
    """The writes take about `room` characters, and the warnings half as many."""
    in_order = sorted(writes, key=lambda write: write.position)
    notes = [f"Writes: {_list_writes(in_order, room)}"] if writes else []
    warned = ". ".join(dict.fromkeys(warnings))
    return [*notes, clip(warned, max(room // 2, 80))] if warned else notes


def _list_writes(writes: Sequence[Write], room: int) -> str:
    """Grouped by operation and end. With little room details go, but every write is counted."""
    groups: dict[tuple[str, str, bool], list[Write]] = defaultdict(list)
    for write in writes:
        groups[write.operation, write.end, bool(write.notes)].append(write)
    heads = [f"{len(group)} {operation} {end}" for (operation, end, _), group in groups.items()]
    spare = room - len("; ".join(heads))
    if spare < 0 and len(groups) > 1:
        ends = Counter(write.end.rstrip("0123456789 ").removesuffix(" with") for write in writes)
        return "; ".join(f"{count} {end}" for end, count in ends.items())
    share = min(spare // len(groups) - len(" ()"), _MAX_DETAIL)
    details = [_describe_group(group, writes, share) for group in groups.values()]
    return "; ".join(map("".join, zip(heads, details, strict=True)))


def _describe_group(group: Sequence[Write], writes: Sequence[Write], room: int) -> str:
    """Names each write of the group by the arguments that set it apart, and adds their notes."""
    names = _choose_names([write for write in writes if write.operation == group[0].operation])
    values = [[write.arguments.get(name, "-") for name in names] for write in group]
    if len(names) == 1:
        listed = f"{names[0]}={', '.join(value for [value] in values)}"
    else:
        listed = ", ".join(" ".join(map("{}={}".format, names, own)) for own in values)
    notes = list(dict.fromkeys(note for write in group for note in write.notes))
    which = clip(listed, room // 2 if notes else room)
    detail = "; ".join([which, *notes] if names else notes)
    return f" ({clip(detail, room)})" if detail and room >= _MIN_DETAIL else ""


def _choose_names(writes: Sequence[Write]) -> list[str]:
    """Chooses the first argument that tells the writes apart, or else the first few that vary."""
    simple = dict.fromkeys(name for write in writes for name in write.arguments)
    variety = {name: len({w.arguments.get(name) for w in writes}) for name in simple}
    if len(writes) == 1:
        return list(simple)[-_MAX_NAMES:]
    unique = [name for name in simple if variety[name] == len(writes)]
    return unique[:1] or [name for name in simple if variety[name] > 1][:_MAX_NAMES]
