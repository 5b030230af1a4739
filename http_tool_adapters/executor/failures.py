"""The one place where httpx's errors become ours."""

import re
import ssl

import httpx

from http_tool_adapters.errors import HttpToolError, NetworkError
from http_tool_adapters.executor.route import Attempt
from http_tool_adapters.response.masking import Redactor

# In TLS 1.3 a refused client certificate arrives as a bare SSLError from the first read.
TRANSPORT_ERRORS = (httpx.RequestError, ssl.SSLError, ConnectionError)
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)
# Their text may quote what the service sent back, or a host that came from a reference.
_QUOTED_BYTES = re.compile(r":? *(bytearray\(|\bb['\"]).*", re.S)
_HOST_IN_TLS_ERROR = re.compile(r",? certificate is not valid for .*| \(_ssl\.c:\d+\)")


def translate(error: Exception, attempt: Attempt, redactor: Redactor) -> HttpToolError:
    if isinstance(error, _NEVER_SENT):
        attempt.may_have_arrived = False
    if isinstance(error, httpx.TimeoutException):
        return attempt.deadline.error()
    reason = _HOST_IN_TLS_ERROR.sub("", _QUOTED_BYTES.sub("", str(error))) or type(error).__name__
    what = "could not connect" if isinstance(error, _NEVER_SENT) else "the connection failed"
    failure = NetworkError(f"{what} ({redactor.conceal(reason)[:300]})")
    failure.__cause__ = None if redactor else error
    return failure
