"""A curl command as tool options. No local file is read, and no flag is dropped in silence."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote_plus

from http_tool_adapters.definition.auth import Bearer, basic_from_text
from http_tool_adapters.definition.media import FORM, JSON, MULTIPART
from http_tool_adapters.definition.names import name_from_address
from http_tool_adapters.definition.templates.credentials import names_a_credential
from http_tool_adapters.definition.templates.headers import COMPUTED, header_value
from http_tool_adapters.definition.templates.json_text import json_fault
from http_tool_adapters.definition.templates.text import Template
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.formats.merging import merge_options, refining
from http_tool_adapters.formats.shell import split_command

_SHORT = {
    "X": "request", "H": "header", "d": "data", "F": "form", "G": "get", "u": "user",
    "b": "cookie", "k": "insecure", "L": "location", "m": "max-time", "A": "user-agent",
    "e": "referer", "I": "head", "s": "silent", "S": "show-error", "v": "verbose", "i": "include",
    "f": "fail", "g": "globoff", "N": "no-buffer", "O": "remote-name", "J": "remote-header-name",
    "#": "progress-bar", "o": "output", "w": "write-out", "D": "dump-header", "c": "cookie-jar",
    "q": "disable", "4": "ipv4", "6": "ipv6",
}  # fmt: skip
_DATA = ("data", "data-ascii", "data-binary", "data-raw", "data-urlencode", "json")
_WITH_VALUE = frozenset({
    *_DATA, "request", "header", "form", "form-string", "user", "cookie", "max-time",
    "user-agent", "referer", "url", "url-query", "oauth2-bearer", "retry",
    # These leave the request as it is.
    "output", "write-out", "dump-header", "cookie-jar", "connect-timeout",
    "retry-delay", "retry-max-time",
})  # fmt: skip
_SWITCHES = frozenset({
    "get", "insecure", "location", "head",
    # These leave the request as it is.
    "silent", "show-error", "verbose", "include", "fail", "fail-with-body", "globoff", "no-buffer",
    "remote-name", "remote-header-name", "progress-bar", "no-progress-meter", "compressed",
    "http1.1", "http2", "basic", "disable", "ipv4", "ipv6",
})  # fmt: skip
# The executor sets these, to what it can read and to keep connections open.
_MANAGED_HEADERS = COMPUTED | {"accept-encoding", "connection"}
# API docs often put one in single quotes. No shell would expand it, but it is never the key itself.
_QUOTED_VARIABLE = re.compile(r"(?<!\S)\$(?:([A-Z][A-Z_0-9]*)|\{([A-Z][A-Z_0-9]*)\})$")


def from_curl(command: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """The command's options, with the developer's own on top."""
    loaded = _options(split_command(command))
    if given.get("auth") and loaded["headers"]:
        # It stands in for the pasted "Bearer YOUR_KEY", which would win as a configured header.
        pasted = loaded["headers"]
        loaded["headers"] = {key: pasted[key] for key in pasted if key.lower() != "authorization"}
    return merge_options(loaded, refining(loaded, given))


def _options(words: list[str]) -> dict[str, Any]:
    if not words or words[0].lower() not in ("curl", "curl.exe"):
        raise DefinitionError("must start with curl")
    flags = list(_flags(iter(words[1:])))
    values = defaultdict[str, list[str]](list)
    for flag, value in flags:
        values[flag].append(value)
    last = {flag: given[-1] for flag, given in values.items()}
    if len(values["url"]) != 1:
        raise DefinitionError(
            f"must have one URL, not {len(values['url'])} "
            "(curly quotes, long dashes and a \\ inside a line make stray words)"
        )
    headers = _headers(values)
    data = _data(flags)
    query = [_urlencoded(value, "url-query") for value in values["url-query"]]
    options = _body(flags, headers, None if "get" in last else data)
    url = _url(last["url"], [*query, data] if data and "get" in last else query)
    method = last.get("request") or (
        "HEAD" if "head" in last else "POST" if "body" in options else "GET"
    )
    options |= {"name": name_from_address(method, url), "url": url, "method": method}
    options |= {"headers": headers or None, "follow_redirects": "location" in last}
    options |= {"timeout": last.get("max-time"), "retries": last.get("retry"), "auth": _auth(last)}
    return options | {"tls": {"trust_all": True} if "insecure" in last else None}


def _flags(words: Iterator[str]) -> Iterator[tuple[str, str]]:
    """Each flag by its long name, with its value. A bare word is a `url`."""
    for word in words:
        if not word.startswith("-"):
            yield "url", word
            continue
        # In `-sXPOST`, the first flag that takes a value takes the rest of the word.
        spelled = (
            [(word, word[2:], "")]
            if word.startswith("--")
            else [
                (f"-{letter}", _SHORT.get(letter, ""), word[end:])
                for end, letter in enumerate(word[1:], 2)
            ]
        )
        for spelling, flag, rest in spelled:
            if flag in _SWITCHES:
                yield flag, ""
                continue
            if flag not in _WITH_VALUE:
                raise DefinitionError(f"the flag {spelling.partition('=')[0]} is not supported")
            value = rest or next(words, None)
            if value is None:
                raise DefinitionError(f"the flag {spelling} needs a value")
            yield flag, value
            break


def _reads_a_file(flag: str) -> DefinitionError:
    short = next((f"-{letter}/" for letter, name in _SHORT.items() if name == flag), "")
    remedy = (
        "name=@${file}, and the file is an argument"
        if flag == "form"
        else "the text itself, or a placeholder"
    )
    return DefinitionError(f"{short}--{flag} names a local file, and none is read; write {remedy}")


def _url(url: str, query: list[str]) -> str:
    if not re.match(r"\w+://|\$[{<]", url):
        url = f"http://{url}"
    url = url.partition("#")[0]
    return f"{url}{'&' if '?' in url else '?'}{'&'.join(query)}" if query else url


def _auth(last: dict[str, str]) -> object:
    if "user" in last:
        return basic_from_text(last["user"])
    return Bearer(last["oauth2-bearer"]) if "oauth2-bearer" in last else None


def _headers(values: dict[str, list[str]]) -> dict[str, str]:
    if any(
        "=" not in cookie and not Template.parse(cookie).only_placeholder
        for cookie in values["cookie"]
    ):
        raise _reads_a_file("cookie")
    lines = [*values["header"], *(f"Cookie: {cookie}" for cookie in values["cookie"])]
    headers: dict[str, str] = {}
    for line in lines:
        if line.startswith("@"):
            raise _reads_a_file("header")
        name, colon, value = (part.strip() for part in line.partition(":"))
        if not colon and not name.endswith(";"):
            raise DefinitionError('-H/--header must be "Name: value"')
        if names_a_credential(name):
            value = _QUOTED_VARIABLE.sub(lambda match: f"${{env:{match[1] or match[2]}}}", value)
        # To curl, "Name:" means to send none, and "Name;" to send it empty.
        if (value or not colon) and name.lower() not in _MANAGED_HEADERS:
            name = next(
                (known for known in headers if known.lower() == name.lower()), name.rstrip(";")
            )
            separator = "; " if name.lower() == "cookie" else ", "
            headers[name] = headers[name] + separator + value if name in headers else value
    for flag, name in (("user-agent", "User-Agent"), ("referer", "Referer")):
        if values[flag]:
            _set_default(headers, name, values[flag][-1])
    return headers


def _set_default(headers: dict[str, str], name: str, value: str) -> None:
    if not header_value(headers, name.lower()):
        headers[name] = value


def _data(flags: list[tuple[str, str]]) -> str | None:
    data = None
    for flag, value in flags:
        if flag not in _DATA:
            continue
        if flag == "data-urlencode":
            value = _urlencoded(value, flag)
        elif flag != "data-raw" and value.startswith("@"):
            raise _reads_a_file(flag)
        separator = "" if flag == "json" else "&"
        data = value if data is None else data + separator + value
    return data


def _urlencoded(value: str, flag: str) -> str:
    name, content = Template.parse(value).partition("=")
    if content is None and "@" in name.literal:
        raise _reads_a_file(flag)
    encoded = str((name if content is None else content).map_literals(quote_plus))
    return f"{name}={encoded}" if content is not None and name.parts else encoded


def _body(
    flags: list[tuple[str, str]], headers: dict[str, str], data: str | None
) -> dict[str, Any]:
    form = [(flag, value) for flag, value in flags if flag in ("form", "form-string")]
    if form and any(flag in _DATA for flag, _ in flags):
        raise DefinitionError("-F/--form cannot be combined with -d/--data")
    if form:
        _set_default(headers, "Content-Type", MULTIPART)
        return _form(form)
    if data is None:
        return {}
    if any(flag == "json" for flag, _ in flags):
        _set_default(headers, "Content-Type", JSON)
        _set_default(headers, "Accept", JSON)
    # curl labels even JSON as a form. With arguments in it, label and escaping must agree.
    has_arguments = any(
        placeholder.is_argument for placeholder in Template.parse(data).placeholders
    )
    is_json_template = has_arguments and data.lstrip()[:1] in ("{", "[") and not json_fault(data)
    _set_default(headers, "Content-Type", JSON if is_json_template else FORM)
    return {"body": data}


def _form(fields: list[tuple[str, str]]) -> dict[str, Any]:
    body: dict[str, list[str]] = {}
    parameters = {}
    for flag, field in fields:
        name, equals, value = field.partition("=")
        if not equals:
            raise DefinitionError("-F/--form must be name=value")
        if flag == "form" and value.startswith(("@", "<")):
            file, _, content_type = value[1:].partition(";type=")
            placeholder = Template.parse(file.strip('"')).only_placeholder
            if value[0] == "<" or placeholder is None or not placeholder.is_argument:
                raise _reads_a_file(flag)
            value = str(placeholder)
            parameters[placeholder.key] = {"format": "binary"} | (
                {"contentMediaType": content_type} if content_type else {}
            )
        elif flag == "form":
            value = _form_value(value)
        body.setdefault(name, []).append(value)
    single = {name: values if values[1:] else values[0] for name, values in body.items()}
    return {"body": single, "parameters": parameters or None}


def _form_value(value: str) -> str:
    if quoted := re.fullmatch(r'"((?:[^"\\]|\\.)*)"', value, re.S):
        return re.sub(r'\\(["\\])', r"\1", quoted[1])
    if ";" in value:
        raise DefinitionError(
            "-F/--form takes ;type= only for a file; for a plain ; use --form-string"
        )
    return value.strip()
