"""What a model is told of a script's calls: its writes, and lists that it read only in part."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from http_tool_adapters.definition.values import as_text, clip

_MAX_VALUE = 30
_MAX_GROUP = 400
_MAX_NAMES = 2


class Write(NamedTuple):
    """A call that was not safe, and how it ended."""

    position: int
    operation: str
    arguments: Mapping[str, Any]
    end: str  # a status, or why there is none


def report(writes: Sequence[Write], partly_read: Sequence[str], room: int) -> list[str]:
    notes = []
    if writes:
        notes.append(f"Writes: {_listed(sorted(writes, key=lambda write: write.position), room)}")
    if partly_read:
        names = ", ".join(dict.fromkeys(partly_read))
        notes.append(f"Not all pages were read of {clip(names, 200)}; give call pages=50")
    return notes


def _listed(writes: Sequence[Write], room: int) -> str:
    """Grouped by operation and end, each write named by the arguments that set it apart."""
    groups: dict[tuple[str, str], list[Write]] = defaultdict(list)
    for write in writes:
        groups[write.operation, write.end].append(write)
    texts = []
    for (operation, end), group in groups.items():
        names = _telling_names([write for write in writes if write.operation == operation])
        values = [" ".join(_short(w.arguments.get(name)) for name in names) for w in group]
        which = clip(f"{' '.join(names)}={', '.join(values)}", min(room // len(groups), _MAX_GROUP))
        texts.append(f"{len(group)} {operation} {end}" + (f" ({which})" if names else ""))
    return "; ".join(texts)


def _telling_names(writes: Sequence[Write]) -> list[str]:
    """The first argument that tells them all apart, or else the first few that vary."""
    simple = dict.fromkeys(
        name
        for write in writes
        for name, value in write.arguments.items()
        if isinstance(value, str | int | float)
    )
    variety = {name: len({_short(w.arguments.get(name)) for w in writes}) for name in simple}
    if len(writes) == 1:
        return list(simple)[-_MAX_NAMES:]
    unique = [name for name in simple if variety[name] == len(writes)]
    return unique[:1] or [name for name in simple if variety[name] > 1][:_MAX_NAMES]


def _short(value: Any) -> str:
    return clip(as_text(value), _MAX_VALUE) if isinstance(value, str | int | float) else "-"
