"""At DEBUG, httpcore logs response headers, where a redirect's Location may repeat a key."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from http_tool_adapters.response.masking import Redactor

_httpcore_log = logging.getLogger("httpcore.http11")
_current: ContextVar[Redactor | None] = ContextVar("redactor", default=None)


@contextmanager
def masked_log(redactor: Redactor) -> Iterator[None]:
    if _httpcore_log.isEnabledFor(logging.DEBUG):
        _httpcore_log.addFilter(_mask_record)
    previous = _current.get()
    _current.set(redactor)
    try:
        yield
    finally:
        _current.set(previous)  # not reset(), which fails if an abandoned task is collected


def _mask_record(record: logging.LogRecord) -> bool:
    if redactor := _current.get():
        record.msg, record.args = redactor.mask(record.getMessage()), ()
    return True
