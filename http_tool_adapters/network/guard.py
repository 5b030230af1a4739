"""The address guard's verdicts, as pure functions, and the look-up that they need."""

import re
from collections.abc import Iterable, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

import httpx

from http_tool_adapters.effects import Deadline, Flow
from http_tool_adapters.errors import BlockedError, DefinitionError, NetworkError
from http_tool_adapters.network.connect import resolve

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Not public, though `is_global` says so in some versions of Python. The last is Azure's host agent.
_SPECIAL = [
    ip_network(block)
    for block in ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "3fff::/20", "168.63.129.16/32")
]
_HOST_NAME = re.compile(r"(\*\.)?[\w-]+(\.[\w-]+)*")


def _parse(address: str) -> IPv4Address | IPv6Address:
    """Parses an IP address, and unwraps an IPv4 address that is written as IPv6."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        nat64 = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        return nat64 or ip.ipv4_mapped or ip.sixtofour or ip
    return ip


def is_public(address: str) -> bool:
    ip = _parse(address)
    if ip.version == 6 and ip not in _GLOBAL_UNICAST:
        return False
    return ip.is_global and not ip.is_multicast and not any(ip in block for block in _SPECIAL)


class Guard:
    """Decides where a request may go, by `allow_hosts`."""

    def __init__(self, allow_hosts: Iterable[str] | None) -> None:
        if isinstance(allow_hosts, str):
            example = '["api.example.com", "public"]'
            raise DefinitionError(f"allow_hosts: must be a list, such as {example}")
        self._is_default = allow_hosts is None
        self._names: set[str] = set()
        self._networks: list[IPv4Network | IPv6Network] = []
        for entry in ["public"] if allow_hosts is None else allow_hosts:
            self._add(str(entry).strip().lower().rstrip("."))
        self._public = "public" in self._names
        self._names.discard("public")
        self._suffixes = tuple(name[1:] for name in self._names if name.startswith("*"))

    def _add(self, entry: str) -> None:
        try:
            self._networks.append(ip_network(entry.strip("[]"), strict=False))
        except ValueError:
            if entry != "*" and not _HOST_NAME.fullmatch(entry):
                raise DefinitionError(
                    f'allow_hosts: {entry!r} is not a host name, a *.wildcard, a CIDR or "public"'
                ) from None
            self._names.add(".".join(map(_idna, entry.split("."))))

    def allows_name(self, host: str, configured_host: str | None) -> bool:
        """Whether the host is allowed wherever it resolves to."""
        name = host.rstrip(".")
        is_listed = name in self._names or name.endswith(self._suffixes)
        return is_listed or (self._is_default and host == configured_host)

    def allows_addresses(self, addresses: Sequence[str]) -> bool:
        return bool(addresses) and all(
            (self._public and is_public(address))
            or any(_parse(address) in block for block in self._networks)
            for address in addresses
        )

    def pin(self, host: str, proxy: str | None, deadline: Deadline) -> Flow[list[str]]:
        """Gives the checked addresses to connect to; none behind a proxy, which finds its own."""
        # A name that cannot be allowed is not even looked up: the look-up could carry data out.
        can_be_allowed = self._public or self._networks
        addresses = (yield from resolve(host, deadline)) if can_be_allowed else []
        if self.allows_addresses(addresses):
            return [] if proxy else addresses
        if can_be_allowed and not addresses and not proxy:
            raise NetworkError("the host name was not found, so allow_hosts could not be checked")
        advice = "the developer can list it in HttpExecutor(allow_hosts=...)"
        raise BlockedError(f"this address is not allowed; {advice}")


def _idna(label: str) -> str:
    return label if label.isascii() else httpx.URL(host=label).raw_host.decode()
