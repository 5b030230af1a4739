"""Reads the entries of a recording, and tells API calls from the rest."""

import base64
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from email import message_from_string, policy
from typing import Any, NamedTuple
from urllib.parse import SplitResult, parse_qsl, unquote_plus, urlsplit

from http_tool_adapters.data.media import FORM, is_json, is_page, media_type
from http_tool_adapters.data.values import as_text, clip
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.sources.samples.draft import read_method
from http_tool_adapters.sources.samples.inference import parse_json, read_scalar
from http_tool_adapters.sources.samples.origins import normalize_origin

CALL, PAGE, ASSET, PREFLIGHT, BEACON = "call", "page", "asset", "preflight", "beacon"
OTHER = "non-HTTP request"
# What a request was for, as Chrome's _resourceType and the Sec-Fetch-Dest header say.
_PURPOSES = {
    **dict.fromkeys(("xhr", "fetch", "eventsource", "empty"), CALL),
    **dict.fromkeys(("document", "iframe", "frame", "fencedframe"), PAGE),
    **dict.fromkeys(("ping", "cspviolationreport", "csp-violation-report", "report"), BEACON),
    **dict.fromkeys(("script", "stylesheet", "style", "image", "font", "manifest", "json"), ASSET),
    **dict.fromkeys(("media", "audio", "video", "texttrack", "track", "object", "embed"), ASSET),
    **dict.fromkeys(("worker", "sharedworker", "serviceworker", "prefetch", "xslt"), ASSET),
    "websocket": OTHER,
}
_ASSET_TYPE = re.compile(
    r"^(image|font|audio|video)/|javascript|ecmascript|/css$|font|wasm|manifest|mpegurl"
)
_ASSET_PATH = re.compile(
    r"\.(m?js|css|map|png|jpe?g|gif|svg|ico|webp|avif|woff2?|[ot]tf|eot|wasm|mp[34]|webm"
    r"|webmanifest)$|/manifest\.json$",
    re.I,
)
_DATA_TYPE = re.compile(r"json|[/+]xml$|/csv$|event-stream")
_MAX_SEGMENTS = 100


class File:
    """Stands for a recorded upload."""


class Body(NamedTuple):
    """`content` is a JSON value, a form's fields by name, or text, as `kind` says."""

    kind: str  # json, form, multipart or text
    content_type: str
    content: Any


class Entry(NamedTuple):
    """One request and its answer."""

    method: str
    origin: str | None
    url: SplitResult
    headers: dict[str, str]  # by lower-case name, as are the answer's
    spellings: dict[str, str]
    body: Body | None
    ok: bool
    answer_headers: dict[str, str]
    answer: Any  # None unless it is a JSON object or list
    cookies: list[tuple[str, str]]  # those that were sent or set
    purpose: str

    @property
    def query(self) -> list[tuple[str, str]]:
        return parse_qsl(self.url.query, keep_blank_values=True)


def list_entries(data: Mapping[str, Any]) -> list[Any]:
    log = data["log"]
    version = as_text(log.get("version") or "1.1")
    if version.partition(".")[0] != "1":
        raise DefinitionError(f"is HAR {clip(version, 20)}, and only version 1 can be read")
    if not isinstance(log.get("entries"), list):
        raise DefinitionError("is a HAR recording without a list under log.entries")
    return list(log["entries"])


def read_entry(written: Any) -> Entry:
    request = written.get("request") if isinstance(written, Mapping) else None
    if not isinstance(request, Mapping) or not isinstance(request.get("url"), str):
        raise DefinitionError("has no request with a URL")
    response = _mapping(written.get("response"))
    content, pairs = _mapping(response.get("content")), list(_pairs(request.get("headers")))
    headers, answer_headers = _by_name(pairs), _by_name(list(_pairs(response.get("headers"))))
    cookies = list(_pairs(request.get("cookies")))
    if cookies:  # some recorders list them without their header
        headers.setdefault("cookie", "")
    method, url = read_method(request.get("method")), urlsplit(request["url"].strip())
    if url.path.count("/") > _MAX_SEGMENTS and url.scheme != "data":
        raise DefinitionError(f"its path has more than {_MAX_SEGMENTS} segments")
    origin = normalize_origin(f"{url.scheme}://{url.netloc}")
    if url.scheme in ("http", "https", "") and origin is None:
        raise DefinitionError("its URL does not start with an http or https address")
    media = media_type(as_text(content.get("mimeType")) or answer_headers.get("content-type", ""))
    declared = as_text(written.get("_resourceType")).lower()
    purpose = _find_purpose(method, url.path, headers, declared, media) if origin else OTHER
    return Entry(
        method,
        origin,
        url,
        headers,
        {name.lower(): name for name, _ in pairs},
        _read_body(request, headers),
        str(response.get("status")).startswith(("2", "304")),
        answer_headers,
        parse_json(_read_text(content)) if purpose == CALL or is_json(media) else None,
        [*cookies, *_pairs(response.get("cookies"))],
        purpose,
    )


def _find_purpose(
    method: str, path: str, headers: Mapping[str, str], declared: str, media: str
) -> str:
    """`declared` is the browser's word for the request, and `media` the type of its answer."""
    if method == "OPTIONS":
        return PREFLIGHT
    if method == "CONNECT" or "upgrade" in headers:
        return OTHER
    purpose = _PURPOSES.get(declared) or _PURPOSES.get(headers.get("sec-fetch-dest", "").lower())
    is_read = method in ("GET", "HEAD")
    if is_read and (_ASSET_TYPE.search(media) or _ASSET_PATH.search(path)):
        return ASSET
    if purpose == PAGE and _DATA_TYPE.search(media) and not is_page(media):
        return CALL  # an API's address, opened in a tab
    asks_for_page = is_page(media_type(headers.get("accept", "").partition(",")[0]))
    is_navigation = purpose is None and asks_for_page and not _DATA_TYPE.search(media)
    if is_navigation or (is_page(media) and (is_read or purpose is None)):
        return PAGE
    return purpose or CALL


def _read_body(request: Mapping[str, Any], headers: Mapping[str, str]) -> Body | None:
    posted = _mapping(request.get("postData"))
    content_type = headers.get("content-type") or as_text(posted.get("mimeType"))
    media, text, listed = media_type(content_type), _read_text(posted), posted.get("params")
    if (value := parse_json(text)) is not None and media != FORM:
        return Body("json", content_type, value)
    if media.startswith("multipart/"):
        parts = list(_read_parts(text, content_type) if text else ()) or list(_fields(listed))
        return Body("multipart", media, group_values(parts)) if parts else Body("text", media, "")
    if media == FORM and value is None:
        fields = parse_qsl(text, keep_blank_values=True) or [
            (unquote_plus(name), unquote_plus(sent)) for name, sent in _pairs(listed)
        ]
        return Body("form", content_type, group_values(fields)) if fields else None
    # Browsers leave out the bytes of a file or a blob.
    sizes = as_text(request.get("bodySize")), headers.get("content-length", "")
    has_bytes = text or any(size.lstrip("0").isdecimal() for size in sizes)
    return Body("text", content_type, text) if has_bytes else None


def _read_parts(text: str, content_type: str) -> Iterator[tuple[str, Any]]:
    message = message_from_string(f"Content-Type: {content_type}\n\n{text}", policy=policy.compat32)
    for part in message.walk():
        if isinstance(name := part.get_param("name", header="content-disposition"), str):
            yield name, str(part.get_payload()) if part.get_filename() is None else File()


def _fields(listed: Any) -> Iterator[tuple[str, Any]]:
    for field in listed if isinstance(listed, list) else ():
        if isinstance(field, Mapping) and field.get("name"):
            is_file = "fileName" in field or field.get("value") == "(binary)"
            yield as_text(field["name"]), File() if is_file else as_text(field.get("value"))


def group_values(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    """The fields of a form or a query as an object, in which a repeated one is a list."""
    values: dict[str, list[Any]] = {}
    for name, value in fields:
        values.setdefault(name, []).append(read_scalar(value) if isinstance(value, str) else value)
    return {n: each if each[1:] or n.endswith("[]") else each[0] for n, each in values.items()}


def _read_text(content: Mapping[str, Any]) -> str:
    text = as_text(content.get("text"))
    if str(content.get("encoding")).lower() == "base64":
        with suppress(ValueError):
            return base64.b64decode(text).decode(errors="replace")
    return text


def _pairs(listed: Any) -> Iterator[tuple[str, str]]:
    for pair in listed if isinstance(listed, list) else ():
        if isinstance(pair, Mapping) and pair.get("name"):
            yield as_text(pair["name"]), as_text(pair.get("value"))


def _by_name(pairs: list[tuple[str, str]]) -> dict[str, str]:
    values: dict[str, list[str]] = {}
    for name, value in pairs:
        values.setdefault(name.lower(), []).append(value)
    return {name: "; ".join(each) for name, each in values.items()}


def _mapping(value: Any) -> Mapping[str, Any]:
    return value if isinstance(value, Mapping) else {}
