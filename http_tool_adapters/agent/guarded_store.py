"""What is done to a record on its way to a store of the developer's, and undone on its way back.

A service may repeat a value from the context in a header or in the address of its next page. In a
record's first line, which holds those, the value is replaced by its reference. A last line holds
its length, so that a record that has lost bytes is noticed.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote, quote_plus

from http_tool_adapters.agent.store import ByteStore
from http_tool_adapters.data.values import dump
from http_tool_adapters.definition.templates.credentials import MIN_MASKED_LENGTH

_IN_ADDRESS = r"(?:(?<=[/=])|(?<=%2[Ff]|%3[Dd]))"
_UNESCAPED = ("", "/", "/:@,", "!'()*")  # what the usual encoders leave as it is


class GuardedStore(NamedTuple):
    """A store as one user's call sees it."""

    store: ByteStore
    context: Mapping[str, str]  # by reference

    def mget(self, keys: Sequence[str], /) -> list[bytes | None]:
        found = zip(keys, self.store.mget(keys), strict=True)
        return [self._unpack(key, stored or b"") for key, stored in found]

    def mset(self, pairs: Sequence[tuple[str, bytes]], /) -> object:
        return self.store.mset([(key, self._pack(key, record)) for key, record in pairs])

    def _pack(self, key: str, record: bytes) -> bytes:
        if stand_ins := {text: stand_in for stand_in, text in self._spellings(key).items()}:
            head, newline, body = record.partition(b"\n")
            pattern = "|".join(map(_echo_pattern, sorted(stand_ins, key=len, reverse=True)))
            head = re.sub(pattern, lambda echo: stand_ins[echo[0]], head.decode()).encode()
            record = head + newline + body
        return record + _last_line(record)

    def _unpack(self, key: str, stored: bytes) -> bytes | None:
        record = stored.rpartition(b"\n")[0]
        if not record or not stored.endswith(_last_line(record)):
            return None
        head, newline, body = record.partition(b"\n")
        for stand_in, text in self._spellings(key).items():
            head = head.replace(stand_in.encode(), text.encode())
        return head + newline + body

    def _spellings(self, key: str) -> dict[str, str]:
        """Gives each value as JSON text and addresses spell it, by its stand-in.

        A stand-in ends in part of the key, which is unknown to a service that would forge one.
        """
        spellings = {}
        for reference, value in self.context.items():
            escaped = [escape(value, safe) for escape in (quote, quote_plus) for safe in _UNESCAPED]
            escaped += [quote(text, "") for text in escaped]  # in an address within an address
            escaped += [re.sub("%..", lambda code: code[0].lower(), text) for text in escaped]
            for number, text in enumerate([dump(value)[1:-1], *escaped]):
                spellings[f"${{{quote(reference, ':')} {number} {key[-12:]}}}"] = text
        return spellings


def _echo_pattern(text: str) -> str:
    """Matches a short value or a number only where it stands alone, as in an address."""
    if len(text) < MIN_MASKED_LENGTH:
        return rf"{_IN_ADDRESS}{re.escape(text)}(?![A-Za-z0-9])"
    return rf'(?:{_IN_ADDRESS}|(?<=")){text}(?![0-9])' if text.isdecimal() else re.escape(text)


def _last_line(record: bytes) -> bytes:
    return b"\n%d bytes" % len(record)
