"""The `poll` option: where a job is, and how to tell that it is done."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from http_tool_adapters.data.paths.json_path import JsonPath, parse_path
from http_tool_adapters.data.placeholders import Template
from http_tool_adapters.data.values import as_text
from http_tool_adapters.errors import DefinitionError, collecting

DEFAULT_INTERVAL = 1.0


class AddressTemplate(NamedTuple):
    """A job's address, with placeholders for values of the first answer."""

    text: Template
    paths: Mapping[str, JsonPath]  # by placeholder key


@dataclass(frozen=True, slots=True)
class Polling:
    """The parsed option. Without `url`, a header gives the job's address."""

    status: JsonPath | None
    done: frozenset[str]  # as text, so that YAML's 3 matches a service's "3"
    url: JsonPath | AddressTemplate | None
    every: float


def parse_polling(given: Mapping[str, Any] | bool) -> Polling | None:
    if given is False:
        return None
    options = {} if given is True else given
    faults, places = list[str](), dict[str, Any]()
    if ("status" in options) != ("done" in options):
        faults.append("status and done go together")
    done = options.get("done", ())
    if done == [] or any(isinstance(value, dict | list | None) for value in done):
        faults.append("done: must list one or more strings, numbers or booleans")
    for key, parse in (("status", _parse_place), ("url", _parse_url)):
        with collecting(faults, key):
            places[key] = parse(options[key]) if key in options else None
    if faults:
        raise DefinitionError(*faults)
    return Polling(
        status=places["status"],
        done=frozenset(map(as_text, done)),
        url=places["url"],
        every=options.get("every", DEFAULT_INTERVAL),
    )


def _parse_url(source: str) -> JsonPath | AddressTemplate:
    template = Template.parse(source.strip())
    if template.has_reference:
        raise DefinitionError(
            "takes values of the answer, not references; write a relative address"
        )
    if template.placeholders:
        paths = {found.key: _parse_place(found.key) for found in template.placeholders}
        return AddressTemplate(template, paths)
    if source.startswith(("/", "http://", "https://")):
        raise DefinitionError(
            "must be the path of one value in the answer, or an address such as /jobs/${id}"
        )
    return _parse_place(source)


def _parse_place(source: str) -> JsonPath:
    is_address = source.startswith(("/", "http://", "https://"))
    path = parse_path(source) if source.strip() and not is_address else None
    if path is None or path.keys is None or any(key.placeholders for key in path.keys):
        raise DefinitionError(
            "must be the path of one value in the answer, with no wildcard or placeholder"
        )
    return path
