"""How a connection is made. Connections are shared only between calls with the same route."""

import os
import socket
import ssl
from dataclasses import dataclass
from functools import lru_cache, partial
from ipaddress import ip_address, ip_network
from typing import NamedTuple

import httpx

from http_tool_adapters.executor.effects import Deadline, Flow, Invoke
from http_tool_adapters.request.url import Origin


class Route(NamedTuple):
    origin: Origin
    ssl_context: ssl.SSLContext | None
    proxy: str | None
    is_checked: bool  # made only to addresses that the guard has passed


@dataclass(slots=True)
class Attempt:
    deadline: Deadline
    addresses: list[str]  # empty unless the guard chose them
    may_have_arrived: bool = False


def proxy_for(origin: Origin) -> str | None:
    """Read on every call, as other clients read it for every new session."""
    proxy = _variable(f"{origin.scheme}_proxy") or _variable("all_proxy")
    if not proxy or _is_exempt(origin, _variable("no_proxy") or ""):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _variable(name: str) -> str | None:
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
    """httpx reads an entry as a URL, whose host is exact unless it starts with a star."""
    try:
        url = httpx.URL(entry if "://" in entry else f"all://*{entry}")
    except (httpx.InvalidURL, UnicodeError):
        return False
    host = url.raw_host.decode() or "*"
    is_below = host.startswith("*") and origin.host.endswith("." + host[1:].removeprefix("."))
    is_host = is_below or host in ("*", origin.host, f"*{origin.host}")
    return is_host and url.scheme in ("all", origin.scheme) and url.port in (None, origin.port)


def resolve(host: str, deadline: Deadline) -> Flow[list[str]]:
    """The host's addresses, if any. The system's resolver takes no timeout, hence the thread."""
    try:
        return [str(ip_address(host))]
    except ValueError:
        pass
    try:
        found = yield Invoke(
            partial(socket.getaddrinfo, host, None, type=socket.SOCK_STREAM), deadline
        )
    except (OSError, UnicodeError):
        return []
    return list(dict.fromkeys(entry[4][0] for entry in found))
