"""From a command's flags to a tool's options."""

import re
from collections.abc import Mapping
from typing import Any, get_args

from http_tool_adapters.data.media import FORM, JSON, MULTIPART, media_type
from http_tool_adapters.data.names import name_from_address
from http_tool_adapters.data.placeholders import Template, argument_keys
from http_tool_adapters.definition.auth import Bearer, parse_basic
from http_tool_adapters.definition.options import DefaultHeader
from http_tool_adapters.definition.templates.header_templates import header_value
from http_tool_adapters.definition.templates.json_text import is_json_container
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.sources.curl.bodies import join_data, list_url_queries, read_form
from http_tool_adapters.sources.curl.flags import DATA, FORMS, Flags, parse_flags, spell_flag
from http_tool_adapters.sources.curl.header_flags import read_headers
from http_tool_adapters.sources.curl.shell import split_command
from http_tool_adapters.sources.merging import merge_options, refine_parameters

_DEFAULT_HEADERS = frozenset(get_args(DefaultHeader))
_CURL_MAX_REDIRECTS = "50"  # its default, which stands in for "no limit"


def convert_command(command: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """Gives the command's options, with the developer's own on top."""
    loaded = _read_options(parse_flags(split_command(command)))
    if given.get("auth") and (pasted := loaded["headers"]):
        # It stands in for the pasted "Bearer YOUR_KEY", which would win as a configured header.
        loaded["headers"] = {key: pasted[key] for key in pasted if key.lower() != "authorization"}
    own = given.get("headers")
    restored = {str(name).lower() for name in own} if isinstance(own, Mapping) else set()
    loaded["omit_headers"] = sorted(loaded["omit_headers"] - restored) or None
    return merge_options(loaded, refine_parameters(loaded, given))


def _read_options(flags: Flags) -> dict[str, Any]:
    if flags.has(*FORMS) and flags.has(*DATA):
        raise DefinitionError("-F/--form cannot be combined with -d/--data")
    data = join_data(flags)
    query, body = (data, None) if flags.has("get") else (None, data)
    url = _build_url(flags, query)
    body_type = MULTIPART if flags.has(*FORMS) else _choose_data_type(body)
    headers, removed = read_headers(flags, body_type)
    options: dict[str, Any] = {} if body is None else {"body": body}
    if flags.has(*FORMS):
        media = media_type(header_value(headers, "content-type"))
        options = read_form(flags, media.startswith("multipart/"))
    if options and flags.has("range"):
        raise DefinitionError('-r/--range cannot go with a body; write -H "Content-Range: ..."')
    implied = "HEAD" if flags.has("head") else "POST" if options else "GET"
    method, limit = flags.last("request") or implied, flags.last("max-redirs")
    return options | {
        "name": name_from_address(method, url),
        "url": url,
        "method": method,
        "headers": headers or None,
        "omit_headers": removed & _DEFAULT_HEADERS,
        "auth": None if "authorization" in removed else _read_auth(flags),
        "timeout": None if flags.last("max-time") == "0" else flags.last("max-time"),
        "retries": flags.last("retry"),
        "follow_redirects": flags.has("location"),
        "max_redirects": _CURL_MAX_REDIRECTS if limit == "-1" else limit,
        "auto_referer": ";auto" in (flags.last("referer") or "") or None,
        "tls": _read_tls(flags) or None,
    }


def _build_url(flags: Flags, data: str | None) -> str:
    urls = flags.values("url")
    if len(urls) != 1:
        raise DefinitionError(
            f"must have one URL, not {len(urls)} "
            "(curly quotes, long dashes and a \\ inside a line make stray words)"
        )
    url = urls[0].partition("#")[0]
    if not re.match(r"\w+://|\$[{<]", url):
        url = f"http://{url}"
    query = "&".join(filter(None, [*list_url_queries(flags), data]))
    return f"{url}{'&' if '?' in url else '?'}{query}" if query else url


def _choose_data_type(data: str | None) -> str:
    if data is None:
        return ""
    # curl labels even JSON as a form. With arguments in it, label and escaping must agree.
    return JSON if argument_keys(data) and is_json_container(data) else FORM


def _read_auth(flags: Flags) -> object:
    if (token := flags.last("oauth2-bearer")) is not None:
        return Bearer(token)
    login = flags.last("user")
    return None if login is None else parse_basic(login)


def _read_tls(flags: Flags) -> dict[str, Any]:
    authority, certificate, key = (_read_path(flags, flag) for flag in ("cacert", "cert", "key"))
    # A colon starts the password, unless it is escaped or follows a drive's letter.
    if re.search(r"(?<!\\)(?<!^[A-Za-z]):.", certificate):
        raise DefinitionError("-E/--cert has a password; give a PEM file with an unencrypted key")
    certificate = re.sub(r"\\([:\\])|:$", r"\1", certificate)
    tls = {
        "trust_all": flags.has("insecure"),
        "trusted_certs": authority and [authority],
        "certs": certificate and [certificate],
        "key": certificate and key,
    }
    return {name: value for name, value in tls.items() if value}


def _read_path(flags: Flags, flag: str) -> str:
    path = Template.parse(flags.last(flag) or "")
    if path.placeholders:
        raise DefinitionError(
            f"{spell_flag(flag)} must be a fixed path, without $ or a placeholder"
        )
    return path.literal
