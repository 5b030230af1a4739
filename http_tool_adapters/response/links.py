"""Reads the Link header as RFC 8288 says. httpx's parser would cut a URL at a semicolon."""

import re

import httpx

# A quoted value is one token, so nothing inside it is taken for a link or a parameter.
_TOKEN = re.compile(
    r"<(?P<target>[^<>]*+)>"
    r'|;\s*+(?P<name>[^\s=;,<]++)\s*+(?:=\s*+(?:"(?P<quoted>(?:[^"\\]|\\.)*+)"?|(?P<bare>[^;,<]*+)))?'
)


def next_link(headers: httpx.Headers) -> str | None:
    """The target of the first link to the next page, as it is written."""
    for field in headers.get_list("link"):
        for target, parameters in _links(field):
            # With an anchor, the link says what follows something else.
            if "next" in parameters.get("rel", "").lower().split() and not parameters.get("anchor"):
                return target
    return None


def _links(field: str) -> list[tuple[str, dict[str, str]]]:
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
