"""Which of curl's flags are accepted, and how they are spelled."""

from collections.abc import Iterator
from typing import NamedTuple

from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.sources.curl.shell import Command

SHORT = {
    "X": "request", "H": "header", "d": "data", "F": "form", "G": "get", "u": "user",
    "b": "cookie", "k": "insecure", "L": "location", "m": "max-time", "A": "user-agent",
    "e": "referer", "I": "head", "s": "silent", "S": "show-error", "v": "verbose", "i": "include",
    "f": "fail", "g": "globoff", "N": "no-buffer", "O": "remote-name", "J": "remote-header-name",
    "#": "progress-bar", "o": "output", "w": "write-out", "D": "dump-header", "c": "cookie-jar",
    "q": "disable", "4": "ipv4", "6": "ipv6", "r": "range", "E": "cert", "R": "remote-time",
    "Y": "speed-limit", "y": "speed-time",
}  # fmt: skip
DATA = ("data", "data-ascii", "data-binary", "data-raw", "data-urlencode", "json")
FORMS = ("form", "form-string")
WITH_VALUE = frozenset({
    *DATA, *FORMS, "request", "header", "user", "cookie", "max-time", "user-agent", "referer",
    "url", "url-query", "oauth2-bearer", "retry", "range", "max-redirs", "cacert", "cert", "key",
    # These leave the request as it is.
    "output", "output-dir", "write-out", "dump-header", "cookie-jar", "etag-save", "stderr",
    "trace", "trace-ascii", "connect-timeout", "keepalive-time", "retry-delay", "retry-max-time",
    "limit-rate", "speed-limit", "speed-time", "max-filesize",
})  # fmt: skip
SWITCHES = frozenset({
    "get", "insecure", "location", "head",
    # These leave the request as it is.
    "silent", "show-error", "verbose", "trace-time", "include", "fail", "fail-with-body",
    "fail-early", "globoff", "no-buffer", "remote-name", "remote-name-all", "remote-header-name",
    "remote-time", "create-dirs", "progress-bar", "no-progress-meter", "compressed", "http1.1",
    "http2", "basic", "disable", "ipv4", "ipv6", "no-keepalive", "tcp-nodelay", "tlsv1.2",
    "ssl-no-revoke", "retry-all-errors", "retry-connrefused",
})  # fmt: skip


class Flags(NamedTuple):
    """A command's flags in order, by their long names. A bare word is a `url`."""

    given: tuple[tuple[str, str], ...]
    stdin: str | None

    def has(self, *names: str) -> bool:
        return any(flag in names for flag, _ in self.given)

    def values(self, name: str) -> list[str]:
        return [value for flag, value in self.given if flag == name]

    def last(self, name: str) -> str | None:
        return next(reversed(self.values(name)), None)

    def read(self, flag: str, file: str) -> str:
        """Gives what `@file` stands for. Only `-` can be read: the command's here-document."""
        if file != "-" or self.stdin is None:
            raise refuse_file(flag)
        return self.stdin


def parse_flags(command: Command) -> Flags:
    if not command.words or command.words[0].lower() not in ("curl", "curl.exe"):
        raise DefinitionError("must start with curl")
    return Flags(tuple(_pair_flags(iter(command.words[1:]))), command.stdin)


def _pair_flags(words: Iterator[str]) -> Iterator[tuple[str, str]]:
    for word in words:
        if not word.startswith("-"):
            yield "url", word
            continue
        for spelling, flag, end in _split_flags(word):
            if flag in SWITCHES:
                yield flag, ""
                continue
            if flag not in WITH_VALUE:
                raise DefinitionError(f"the flag {spelling.partition('=')[0]} is not supported")
            # In `-sXPOST`, the first flag that takes a value takes the rest of the word.
            value = word[end:] or next(words, None)
            if value is None:
                raise DefinitionError(f"the flag {spelling} needs a value")
            yield flag, value
            break


def _split_flags(word: str) -> Iterator[tuple[str, str, int]]:
    """Yields each flag of a word: how it is typed, its long name, and where it ends."""
    if word.startswith("--"):
        yield word, word[2:], len(word)
    else:
        for end, letter in enumerate(word[1:], 2):
            yield f"-{letter}", SHORT.get(letter, ""), end


def spell_flag(flag: str) -> str:
    return next((f"-{letter}/" for letter in SHORT if SHORT[letter] == flag), "") + f"--{flag}"


def refuse_file(flag: str) -> DefinitionError:
    remedy = "the text itself, or a placeholder"
    if flag == "form":
        remedy = "name=@${file}, and the file is an argument"
    return DefinitionError(
        f"{spell_flag(flag)} names a local file, and none is read; write {remedy}"
    )
