"""Which operations or tools the developer wants: `include`, `exclude` and `read_only`."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from http_tool_adapters.data.names import TOOL_NAME, valid_name
from http_tool_adapters.errors import DefinitionError, warn
from http_tool_adapters.sources.merging import AnyTool, Tool

Globs = Sequence[str] | None
_VARIABLE = re.compile(r"\$?\{[^{}]*\}")


@dataclass(frozen=True)
class Choice:
    """Which operations the developer wants."""

    include: Globs = None
    exclude: Globs = None
    read_only: bool = False

    def __post_init__(self) -> None:
        for key, globs in (("include", self.include), ("exclude", self.exclude)):
            listed = _list_globs(globs)
            if not isinstance(listed, Collection) or not all(isinstance(g, str) for g in listed):
                raise DefinitionError(f"{key}: must be a list of globs, such as ['GET /books*']")

    def takes(self, safe: bool, labels: list[str]) -> bool:
        is_included = self.include is None or _matches(self.include, labels)
        is_allowed = safe or not self.read_only
        return is_included and is_allowed and not _matches(self.exclude, labels)

    def idle_globs(self, labels: list[str]) -> list[str]:
        globs = [*_list_globs(self.include), *_list_globs(self.exclude)]
        return [glob for glob in globs if not _matches(glob, labels)]

    def filter(self, tools: Sequence[AnyTool]) -> list[AnyTool]:
        """Keeps the chosen tools of a toolkit that is built already."""
        labels = [labels_of(tool) if self.include or self.exclude else [] for tool in tools]
        if idle := self.idle_globs([label for own in labels for label in own]):
            warn(f'no tool matches {idle}; a glob is for a name, an ID, a tag or "METHOD /path"')
        return [tool for tool, own in zip(tools, labels, strict=True) if self.takes(tool.safe, own)]


def _list_globs(globs: Globs) -> Sequence[str]:
    return [globs] if isinstance(globs, str) else globs or ()


def _matches(globs: Globs, labels: list[str]) -> bool:
    return any(
        fnmatchcase(label.lower(), glob.lower()) for glob in _list_globs(globs) for label in labels
    )


def labels_of(tool: Tool) -> list[str]:
    """Lists the names of a tool that globs are matched against."""
    labels = [tool.name, _describe_address(tool), *tool._definition.options.get("tags", ())]
    if operation_id := tool._definition.options.get("operation_id"):
        # The second is the name that the tool had before any prefix.
        labels += [operation_id, valid_name(operation_id, TOOL_NAME, "op")]
    return labels


def _describe_address(tool: Tool) -> str:
    """Gives `GET /path`, as its source wrote it if the description still ends with that."""
    own_method = str(tool._definition.method)
    parts = tool._definition.url.path.parts
    path = "".join(part if isinstance(part, str) else f"{{{part.key}}}" for part in parts)
    last_line = str(tool._definition.options.get("description", "")).rpartition("\n")[2]
    method, _, written = last_line.partition(" ")
    is_own = _VARIABLE.sub("", path).endswith(_VARIABLE.sub("", re.split("[?#]", written)[0]))
    if method == own_method and written.startswith("/") and is_own:
        return last_line
    return f"{own_method} {path or '/'}"
