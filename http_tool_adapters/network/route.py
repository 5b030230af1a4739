"""Whether a request goes directly or through a proxy."""

import os
import ssl
from functools import lru_cache
from ipaddress import ip_address, ip_network
from typing import NamedTuple

import httpx

from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.network.tls import VERIFIED, ssl_context
from http_tool_adapters.request.url import Origin

# Long enough to outlast a model's turn, and short of the 60 seconds at which balancers hang up.
KEEP_ALIVE = 30


class Route(NamedTuple):
    """How a connection is made; only calls with the same route share one."""

    origin: Origin
    ssl_context: ssl.SSLContext | None
    proxy: str | None
    is_checked: bool  # made only to addresses that the guard has passed


def proxy_for(origin: Origin) -> str | None:
    """Finds the proxy in the environment, anew for each call as other clients do per session."""
    proxy = _read_variable(f"{origin.scheme}_proxy") or _read_variable("all_proxy")
    if not proxy or _is_exempt(origin, _read_variable("no_proxy") or ""):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _read_variable(name: str) -> str | None:
    value = os.environ.get(name)
    return os.environ.get(name.upper()) if value is None else value


@lru_cache(maxsize=256)
def _is_exempt(origin: Origin, no_proxy: str) -> bool:
    entries = no_proxy.lower().replace(",", " ").split()
    return any(_matches_host(origin, entry) or _matches_url(origin, entry) for entry in entries)


def _matches_host(origin: Origin, entry: str) -> bool:
    try:
        return ip_address(origin.host) in ip_network(entry.strip("[]"), strict=False)
    except ValueError:
        domain = entry.removesuffix(f":{origin.port}").strip("[]").lstrip("*.")
        return entry == "*" or f".{origin.host}".endswith(f".{domain}")


def _matches_url(origin: Origin, entry: str) -> bool:
    """Matches an entry as httpx does: as a URL, whose host is exact unless it has a star."""
    try:
        url = httpx.URL(entry if "://" in entry else f"all://*{entry}")
    except (httpx.InvalidURL, UnicodeError):
        return False
    host = url.raw_host.decode() or "*"
    is_below = host.startswith("*") and origin.host.endswith("." + host[1:].removeprefix("."))
    is_host = is_below or host in ("*", origin.host, f"*{origin.host}")
    return is_host and url.scheme in ("all", origin.scheme) and url.port in (None, origin.port)


def parse_proxy(url: str | None) -> httpx.Proxy | None:
    try:
        context = ssl_context(VERIFIED, {}) if url and url.startswith("https") else None
        return httpx.Proxy(url, ssl_context=context) if url else None
    except (ValueError, httpx.InvalidURL):
        fault = "the proxy variable in the environment is not a valid proxy URL"
        raise DefinitionError(fault) from None
