"""Reads a job's answers: where the job is, and whether it is done."""

import re
from typing import Any
from urllib.parse import quote

from http_tool_adapters.data import conventions
from http_tool_adapters.data.media import is_json, is_page, media_type
from http_tool_adapters.data.paths.json_path import JsonPath, NothingFoundError
from http_tool_adapters.data.placeholders import Placeholder
from http_tool_adapters.data.values import as_text
from http_tool_adapters.definition.poll_option import AddressTemplate, Polling
from http_tool_adapters.response.answer import Answer

_PAGE_START = re.compile(r"\s*<(!doctype html|(html|head|body|h1|center)\b)", re.I)
_JSON_START = re.compile(r'\s*\[?\s*\{\s*"[^\n]*\n?\Z')  # on one line, so not JSON Lines
_PASSWORD_FIELD = re.compile(r"""type=["']?password""", re.I)


def find_value(answer: Answer, path: JsonPath | None) -> Any:
    try:
        return path.find(answer.body, {}) if path else None
    except NothingFoundError:
        return None


def find_address(polling: Polling, answer: Answer) -> tuple[str | None, bool]:
    """Gives the job's address, and whether it answers 200 while the job still runs."""
    if isinstance(polling.url, AddressTemplate):
        return _fill_address(polling.url, answer), True
    if polling.url:
        found = find_value(answer, polling.url)
        return found if found and isinstance(found, str) else None, False
    headers, is_accepted = answer.headers, answer.status == 202
    # With a 201 and no `status` to ask it for, Location is the new thing and not its job.
    if headers.get("location") and (is_accepted or polling.status):
        return headers["location"], False
    if monitor := next(filter(None, map(headers.get, conventions.JOB_HEADERS)), None):
        return monitor, True
    return headers.get("content-location") if is_accepted else None, False


def _fill_address(template: AddressTemplate, answer: Answer) -> str | None:
    """Gives None if a value is missing, or would lead to another path than the template's."""
    values = {key: find_value(answer, path) for key, path in template.paths.items()}

    def escape(placeholder: Placeholder, value: Any) -> str:
        return quote(as_text(value), safe="/" if placeholder.keeps_slashes else "")

    for placeholder in template.text.placeholders:
        value = values[placeholder.key]
        segments = escape(placeholder, value).split("/")
        if isinstance(value, dict | list | bool | bytes) or {"", ".", ".."} & set(segments):
            return None
    return template.text.render(values, escape)


def has_done_status(polling: Polling, answer: Answer) -> bool:
    state = find_value(answer, polling.status)
    return not isinstance(state, bytes | None) and as_text(state) in polling.done


def has_final_state(body: dict[str, Any]) -> bool:
    """Judges by usual names. In a wrapper that says "success", the job's own state decides."""
    wrapped = [body[key] for key in body if conventions.words(key)[-1] in conventions.JOB_WRAPPERS]
    for level in ([item for item in wrapped if isinstance(item, dict)], [body]):
        if verdicts := [v for item in level for key in item for v in _judge(key, item[key])]:
            return all(verdicts)
    return False


def _judge(key: str, value: Any) -> list[bool]:
    """Gives whether a member says that the job has ended, or nothing if it is no state."""
    name = conventions.words(key)[-1]
    if isinstance(value, bool):
        return [value] if name in conventions.DONE_FLAGS else []
    if name not in conventions.JOB_STATE_NAMES or not isinstance(value, str):
        return []
    words = set(conventions.words(value))
    return [bool(words & conventions.FINAL_STATES) and not words & conventions.RUNNING_STATES]


def describe_interruption(answer: Answer, is_announced: bool) -> str | None:
    """Names an answer that is neither a state nor a result, such as a maintenance page.

    A page may be the result if a 303 announced it, or if it comes as a download.
    """
    if answer.is_json or not isinstance(answer.body, str) or not answer.body:
        return None
    media = media_type(answer.headers.get("content-type", ""))
    if is_page(media) or _PAGE_START.match(answer.body):
        if _PASSWORD_FIELD.search(answer.body):
            return "a sign-in page"
        is_download = "attachment" in answer.headers.get("content-disposition", "").lower()
        return None if is_announced or is_download else "a web page"
    is_meant_as_json = is_json(media) or _JSON_START.match(answer.body)
    return "JSON that is cut or not valid" if is_meant_as_json else None
