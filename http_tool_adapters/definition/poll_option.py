"""The `poll` option: where a job is, and how to tell that it is done."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from http_tool_adapters.data.paths.json_path import JsonPath, parse_path
from http_tool_adapters.data.values import as_text
from http_tool_adapters.errors import DefinitionError, located

DEFAULT_INTERVAL = 1.0


@dataclass(frozen=True, slots=True)
class Polling:
    """Without `status`, a job runs while it answers 202. Without `url`, it is at Location."""

    status: JsonPath | None
    done: frozenset[str]  # as text, so that YAML's 3 matches a service's "3"
    url: JsonPath | None
    every: float


def parse_polling(given: Mapping[str, Any] | bool) -> Polling | None:
    if given is False:
        return None
    options = {} if given is True else given
    faults, paths = [], {}
    if ("status" in options) != ("done" in options):
        faults.append("status and done go together")
    done = options.get("done", ())
    if done == [] or any(isinstance(value, dict | list | None) for value in done):
        faults.append("done: must list one or more strings, numbers or booleans")
    for key in filter(options.__contains__, ("status", "url")):
        try:
            paths[key] = _parse_place(options[key])
        except DefinitionError as error:
            faults += located(key, error)
    if faults:
        raise DefinitionError(*faults)
    return Polling(
        status=paths.get("status"),
        done=frozenset(map(as_text, done)),
        url=paths.get("url"),
        every=options.get("every", DEFAULT_INTERVAL),
    )


def _parse_place(source: str) -> JsonPath:
    is_address = source.startswith(("/", "http://", "https://"))
    path = parse_path(source) if source.strip() and not is_address else None
    if path is None or path.keys is None or any(key.placeholders for key in path.keys):
        raise DefinitionError(
            "must be the path of one value in the answer, with no wildcard or placeholder"
        )
    return path
