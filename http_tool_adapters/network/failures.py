"""The one place where httpx's errors become ours."""

import re
import ssl
from traceback import walk_tb

import httpx

from http_tool_adapters.errors import HttpToolError, NetworkError
from http_tool_adapters.network.attempt import Attempt

_TRANSPORT_LIBRARIES = {
    "httpx", "httpcore", "httpx2", "httpcore2", "h11", "h2", "socksio", "python_socks", "anyio",
    "aiohttp", "urllib3",
}  # fmt: skip
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)
# Their text may quote what the service sent back, or a host that came from a reference.
_QUOTED_BYTES = re.compile(r":? *(bytearray\(|\bb['\"]).*", re.S)
_HOST_IN_TLS_ERROR = re.compile(r",? certificate is not valid for .*| \(_ssl\.c:\d+\)")


def is_transport_error(error: Exception) -> bool:
    """Whether the system or a transport library defined or raised it, and not a mock or an app."""
    raisers = [frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__)]
    modules = [*raisers[-1:], *(kind.__module__ for kind in type(error).__mro__)]
    is_foreign = any(module.partition(".")[0] in _TRANSPORT_LIBRARIES for module in modules)
    return isinstance(error, OSError) or (is_foreign and not isinstance(error, HttpToolError))


def translate(error: Exception, attempt: Attempt) -> HttpToolError:
    attempt.may_have_arrived &= not isinstance(error, _NEVER_SENT)
    if isinstance(error, httpx.TimeoutException):
        return attempt.deadline.error()
    reason = _HOST_IN_TLS_ERROR.sub("", _QUOTED_BYTES.sub("", str(error))) or type(error).__name__
    if type(error).__module__.startswith("socksio"):
        reason = f"the SOCKS proxy hung up or is not one: {reason}"
    what = "the connection failed" if attempt.may_have_arrived else "could not connect"
    failure = NetworkError(f"{what} ({attempt.redactor.conceal(reason)[:300]})")
    failure._may_pass = not _is_certificate_error(error)
    failure.__cause__ = None if attempt.redactor else error
    return failure


def _is_certificate_error(error: BaseException | None) -> bool:
    """Whether OpenSSL refused the service's certificate, or the service ours."""
    while error and not isinstance(error, ssl.SSLError):
        error = error.__cause__ or error.__context__
    return "CERTIFICATE" in str(getattr(error, "reason", ""))
