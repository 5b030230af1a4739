"""The text that -d, --json, --url-query and their kin give."""

import re
from urllib.parse import quote_plus

from http_tool_adapters.data.placeholders import Template
from http_tool_adapters.sources.curl.flags import DATA, Flags


def joined_data(flags: Flags) -> str | None:
    pieces: list[str] = []
    for flag, value in flags.given:
        if flag in DATA:
            pieces += ["&" if pieces and flag != "json" else "", _data(flags, flag, value)]
    return "".join(pieces) if pieces else None


def url_queries(flags: Flags) -> list[str]:
    return [
        value[1:] if value.startswith("+") else _urlencoded(flags, "url-query", value)
        for value in flags.values("url-query")
    ]


def _data(flags: Flags, flag: str, value: str) -> str:
    if flag == "data-urlencode":
        return _urlencoded(flags, flag, value)
    if flag == "data-raw" or not value.startswith("@"):
        return value
    text = flags.read(flag, value[1:])
    return text if flag in ("data-binary", "json") else re.sub("[\r\n]", "", text)


def _urlencoded(flags: Flags, flag: str, value: str) -> str:
    name, content = Template.parse(value).partition("=")
    if content is None:
        name, file = name.partition("@")
        if file is None:
            return str(name.map_literals(quote_plus))
        content = Template.parse(flags.read(flag, str(file)))
    encoded = str(content.map_literals(quote_plus))
    return f"{name}={encoded}" if name.parts else encoded
