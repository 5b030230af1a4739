"""Reads the Link header as RFC 8288 says. httpx's parser would cut a URL at a semicolon."""

import re

import httpx

from http_tool_adapters.data.paging_conventions import EMPTY_LINK

# A quoted value is one token, so nothing inside it is taken for a link or a parameter.
_TOKEN = re.compile(
    r"<(?P<target>[^<>]*+)>"
    r'|;\s*+(?P<name>[^\s=;,<]++)\s*+(?:=\s*+(?:"(?P<quoted>(?:[^"\\]|\\.)*+)"?|(?P<bare>[^;,<]*+)))?'
)


def next_link(headers: httpx.Headers) -> str | None:
    return link_to(headers, "next")


def link_to(headers: httpx.Headers, *relations: str) -> str | None:
    """Gives the target of the first link with one of these relations, as it is written."""
    for field in headers.get_list("link"):
        for target, parameters in _parse_links(field):
            given = parameters.get("rel", "").lower().split()
            # With an anchor, the link is about something else.
            is_void = parameters.get("anchor") or EMPTY_LINK in parameters.items()
            if any(relation in given for relation in relations) and not is_void:
                return target
    return None


def _parse_links(field: str) -> list[tuple[str, dict[str, str]]]:
    links: list[tuple[str, dict[str, str]]] = []
    for token in _TOKEN.finditer(field):
        if not token["name"]:
            links.append((token["target"].strip(), {}))
        elif links:
            # Some services write rel='next'. Of a repeated parameter, the first counts.
            bare = (token["bare"] or "").strip().strip("'")
            value = re.sub(r"\\(.)", r"\1", token["quoted"]) if token["quoted"] else bare
            links[-1][1].setdefault(token["name"].lower(), value)
    return links
