"""Unpacks a body without ever holding more than the limit."""

import zlib

from http_tool_adapters.errors import NetworkError, ResponseTooLargeError

_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32
_BARE_DEFLATE = -zlib.MAX_WBITS
_GZIP_START = b"\x1f\x8b"
_READ = ("gzip", "x-gzip", "deflate")
_NOT_READ = ("br", "zstd", "compress", "x-compress")
# Each member copies the rest of its chunk, so their number in one is bounded too.
_MAX_GZIP_MEMBERS = 256
_DAMAGED = "the compressed answer is damaged or incomplete"


def too_large(limit: int) -> ResponseTooLargeError:
    return ResponseTooLargeError(
        f"the answer is larger than {limit} bytes (max_response_bytes); ask for less"
    )


def unpack(data: bytes, content_encoding: str, limit: int) -> bytes:
    if not data or not content_encoding:
        return data
    unpacker = Unpacker(content_encoding, limit)
    unpacked = unpacker.add(data)
    if unpacker.is_over_limit:
        raise too_large(limit)
    if not unpacker.is_complete:
        raise NetworkError(_DAMAGED)
    return unpacked


class Unpacker:
    """Unpacks a body chunk by chunk, and gives nothing past the first byte over the limit."""

    def __init__(self, content_encoding: str, limit: int) -> None:
        # Any other name is "identity" or a mistake, such as "UTF-8" or "none".
        names = content_encoding.lower().replace(",", " ").replace(";", " ").split()
        self._encodings = [name for name in names if name in _READ or name in _NOT_READ]
        self._room = limit + 1
        self._member: zlib._Decompress | None = None
        self._held = b""  # too little of a member to tell its kind

    @property
    def is_over_limit(self) -> bool:
        return self._room == 0

    @property
    def is_complete(self) -> bool:
        return self._member.eof if self._member else not self._held

    def add(self, chunk: bytes) -> bytes:
        if not chunk or not self._encodings:
            return self._count(chunk[: self._room])
        if len(self._encodings) > 1:
            raise ResponseTooLargeError(
                "the answer is compressed more than once, so its size cannot be bounded"
            )
        if self._encodings[0] in _NOT_READ:
            raise NetworkError(
                f"the answer is compressed with {self._encodings[0]}; "
                "only gzip and deflate are read"
            )
        try:
            return self._inflate(self._held + chunk)
        except zlib.error:
            raise NetworkError(_DAMAGED) from None

    def _inflate(self, data: bytes) -> bytes:
        parts: list[bytes] = []
        self._held = b""
        while data and self._room:
            if self._member is None or self._member.eof:
                if len(data) < 2 or (self._member and not data.startswith(_GZIP_START)):
                    self._held = data[:2]
                    break
                if len(parts) == _MAX_GZIP_MEMBERS:
                    raise zlib.error
                has_wrapper = self._encodings[0] != "deflate" or int.from_bytes(data[:2]) % 31 == 0
                self._member = zlib.decompressobj(_GZIP_OR_ZLIB if has_wrapper else _BARE_DEFLATE)
            parts.append(self._count(self._member.decompress(data, self._room)))
            data = self._member.unused_data
        return b"".join(parts)

    def _count(self, unpacked: bytes) -> bytes:
        self._room -= len(unpacked)
        return unpacked
