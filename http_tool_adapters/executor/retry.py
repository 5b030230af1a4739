"""Whether a request may be repeated, and after how long."""

import random
import time
from email.utils import mktime_tz, parsedate_tz

import httpx

from http_tool_adapters.definition.model import SAFE_METHODS

_UNAVAILABLE = frozenset({502, 503, 504})
_IDEMPOTENT = SAFE_METHODS | {"PUT", "DELETE"}
_FIRST_WAIT = 0.25
_MAX_DOUBLINGS = 5


def suits_status(request: httpx.Request, safe: bool, status: int) -> bool:
    # A 429 says that nothing was done.
    return status == 429 or (status in _UNAVAILABLE and _is_repeatable(request, safe))


def suits_failure(request: httpx.Request, safe: bool, error: Exception, arrived: bool) -> bool:
    is_lasting = "CERTIFICATE" in str(error)
    return not is_lasting and (not arrived or _is_repeatable(request, safe))


def _is_repeatable(request: httpx.Request, safe: bool) -> bool:
    """Whether sending it twice does no more than sending it once."""
    return safe or request.method in _IDEMPOTENT or bool(request.headers.get("idempotency-key"))


def backoff(failures: int) -> float:
    # The jitter keeps calls that failed together from returning together.
    return float(_FIRST_WAIT * 2 ** min(failures - 1, _MAX_DOUBLINGS) * random.uniform(0.5, 1))


def retry_after(headers: httpx.Headers) -> float | None:
    text = headers.get("retry-after", "").strip()
    try:
        date = parsedate_tz(text)
        return max(0.0, mktime_tz(date) - time.time() if date else float(text))
    except (ValueError, OverflowError):
        return None
