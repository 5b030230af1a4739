"""Which of a spec's operations the developer wants."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from http_tool_adapters.definition.model import SAFE_METHODS

_READ_ONLY = SAFE_METHODS | {"QUERY"}


@dataclass(frozen=True)
class Choice:
    """Which operations the developer wants."""

    include: Sequence[str] | None
    exclude: Sequence[str] | None
    read_only: bool

    def takes(self, method: str, labels: list[str]) -> bool:
        is_included = self.include is None or _matches(self.include, labels)
        is_allowed = not self.read_only or method in _READ_ONLY
        return is_included and is_allowed and not _matches(self.exclude, labels)

    def idle_globs(self, labels: list[str]) -> list[str]:
        globs = [*_listed(self.include), *_listed(self.exclude)]
        return [glob for glob in globs if not _matches(glob, labels)]


def _listed(globs: Sequence[str] | None) -> Sequence[str]:
    return [globs] if isinstance(globs, str) else globs or ()


def _matches(globs: Sequence[str] | None, labels: list[str]) -> bool:
    return any(
        fnmatchcase(label.lower(), glob.lower()) for glob in _listed(globs) for label in labels
    )
