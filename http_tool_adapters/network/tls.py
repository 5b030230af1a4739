"""SSL contexts. Building one takes tens of milliseconds, so each is built once."""

import os
import ssl
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

import httpx

from http_tool_adapters.definition.model import Tls
from http_tool_adapters.errors import DefinitionError, Fault

FilePath = str | os.PathLike[str]
Certificates = Mapping[str, FilePath | tuple[FilePath, FilePath]]
VERIFIED = Tls()

# Paths with their times of change, so that a renewed certificate is picked up.
_Files = tuple[tuple[str, int], ...]


def ssl_context(tls: Tls, certificates: Certificates) -> ssl.SSLContext:
    client = tuple(file for name in tls.certs for file in _find_files("certs", name, certificates))
    if tls.key:
        client = (client[0], _find_files("key", tls.key, certificates)[-1])
    trusted = tuple(
        _find_files("trusted_certs", name, certificates)[0] for name in tls.trusted_certs
    )
    roots = os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR")
    return _build(roots, tls.loose, tls.trust_all, client, trusted)


def _find_files(field: str, name: str, certificates: Certificates) -> _Files:
    entry = certificates.get(name, name)
    entries = entry if isinstance(entry, tuple | list) else [entry]
    paths = [Path(path).expanduser() for path in entries]
    try:
        return tuple((str(path), path.stat().st_mtime_ns) for path in paths)
    except (OSError, ValueError):
        shown = "PEM text" if "-----BEGIN" in name else repr(name)
        why = f"{shown} is neither a file nor an ID in HttpExecutor(certificates=...)"
        raise DefinitionError(Fault(f"tls.{field}", why)) from None


@lru_cache(maxsize=64)
def _build(
    roots: str | None, loose: bool, trust_all: bool, client: _Files, trusted: _Files
) -> ssl.SSLContext:
    place, path = "SSL_CERT_FILE", roots
    try:
        context = httpx.create_ssl_context(verify=not trust_all)
        if loose:
            context.check_hostname = False
        for path, _ in trusted:
            place = "tls.trusted_certs"
            context.load_verify_locations(path)
        if client:
            place, path = "tls.certs", client[0][0]
            # With no password at all, OpenSSL would ask for one on the terminal.
            context.load_cert_chain(path, client[1][0] if client[1:] else None, password="")
    except OSError as error:
        why = f"{path} cannot be loaded as unencrypted PEM ({error})"
        raise DefinitionError(Fault(place, why)) from None
    return context
