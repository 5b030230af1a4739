"""Unpacks a body without ever holding more than the limit."""

import zlib

from http_tool_adapters.errors import NetworkError, ResponseTooLargeError

_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32
_BARE_DEFLATE = -zlib.MAX_WBITS
_READ = ("gzip", "x-gzip", "deflate")
_NOT_READ = ("br", "zstd", "compress", "x-compress")
# Each member copies the rest of the input, so their number is bounded too.
_MAX_GZIP_MEMBERS = 256


def too_large(limit: int) -> ResponseTooLargeError:
    return ResponseTooLargeError(
        f"the answer is larger than {limit} bytes (max_response_bytes); ask for less"
    )


def unpack(data: bytes, content_encoding: str, limit: int) -> bytes:
    # Any other name is "identity" or a mistake, such as "UTF-8" or "none".
    names = content_encoding.lower().replace(",", " ").replace(";", " ").split()
    encodings = [name for name in names if name in _READ or name in _NOT_READ]
    if not data or not encodings:
        return data
    if len(encodings) > 1:
        raise ResponseTooLargeError(
            "the answer is compressed more than once, so its size cannot be bounded"
        )
    if encodings[0] in _NOT_READ:
        raise NetworkError(
            f"the answer is compressed with {encodings[0]}; only gzip and deflate are read"
        )
    has_wrapper = encodings[0] != "deflate" or int.from_bytes(data[:2]) % 31 == 0
    try:
        return _inflate(data, _GZIP_OR_ZLIB if has_wrapper else _BARE_DEFLATE, limit)
    except zlib.error:
        raise NetworkError("the compressed answer is damaged or incomplete") from None


def _inflate(data: bytes, window: int, limit: int) -> bytes:
    unpacked = b""
    for _ in range(_MAX_GZIP_MEMBERS):
        inflater = zlib.decompressobj(window)
        unpacked += inflater.decompress(data, limit + 1 - len(unpacked))
        if len(unpacked) > limit:
            raise too_large(limit)
        if not inflater.eof:
            break
        data = inflater.unused_data
        if not data.startswith(b"\x1f\x8b"):
            return unpacked
    raise zlib.error
