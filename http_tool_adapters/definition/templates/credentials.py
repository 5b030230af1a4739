"""Which configured values are credentials.

Each literal credential is moved out of the options, and leaves `${literal:FIELD}` in its place.
From then on it is one more reference: filled in to send, masked to show, renamed to save.
"""

import html
import json
import re
from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any
from urllib.parse import unquote, unquote_plus

from http_tool_adapters.data.names import unique_name, words
from http_tool_adapters.data.placeholders import (
    MASK,
    PLACEHOLDER,
    Placeholder,
    Template,
    as_literal,
    map_texts,
    reference_faults,
)
from http_tool_adapters.definition.auth import CREDENTIAL_FIELDS
from http_tool_adapters.definition.templates.body_template import encoding_of
from http_tool_adapters.definition.templates.secret_parts import is_preference
from http_tool_adapters.errors import Fault

# Shorter values turn up in ordinary text by chance, so they are not searched for.
MIN_MASKED_LENGTH = 8

_CREDENTIAL_WORDS = frozenset({
    "appid", "auth", "authentication", "authorization", "cookie", "credential", "credentials",
    "jwt", "passphrase", "passwd", "password", "pwd", "secret",
})  # fmt: skip
# As in apikey, clientsecret and pagetoken.
_JOINED_ENDING = re.compile(r"(?<=[a-z])(?=(?:key|token|secret|password)$)")
# "key" usually names something else, and "token" usually does not: hence two kinds of list.
_CREDENTIAL_KEYS = frozenset({
    "access", "admin", "app", "application", "auth", "client", "consumer", "developer",
    "functions", "licence", "license", "master", "private", "secret", "service", "session",
    "signing", "subscription", "user", "x",
})  # fmt: skip
_HARMLESS_TOKENS = frozenset({
    "continuation", "continue", "cursor", "delta", "idempotency", "next", "pagination", "paging",
    "prev", "previous", "resume", "skip", "start", "stop", "sync",
})  # fmt: skip


@lru_cache(maxsize=4096)
def names_a_credential(name: str) -> bool:
    spelled = " ".join(word for word in words(name) if not word.isdigit())
    *_, before, last = "", "", *_JOINED_ENDING.sub(" ", spelled).split()
    if last == "key":
        return not before or before in _CREDENTIAL_KEYS or before.endswith("api")
    if last == "token":
        return before not in _HARMLESS_TOKENS and not before.endswith("page")
    return last in _CREDENTIAL_WORDS


def is_secret_reference(reference: Placeholder) -> bool:
    """Whether the reference is a credential wherever it stands, judged by its kind or name."""
    return reference.kind == "vault" or names_a_credential(reference.target)


# In JSON, a shorter number under a name such as "key" is likelier to be an index.
_PIN = re.compile(r"[1-9][0-9]{3,99}")


def _unescape_json(text: str) -> str:
    try:
        return str(json.loads(f'"{text}"'))
    except ValueError:
        return text


_NAME = r"(?P<name>[\w.:-]+)"
_XML_START = rf"<{_NAME}(?:\s[^<>]*)?(?<!/)>"
# How a name and its value are written in each kind of text, and how to read such a value.
_NAMED_VALUES: dict[str, list[tuple[str, Callable[[str], str | int]]]] = {
    "form": [(r"(?:^|(?<=&))(?P<name>[^=&]+)=(?P<value>[^&]*)", unquote_plus)],
    "json": [
        (rf'"{_NAME}"\s*:[\s\[]*"(?P<value>(?:[^"\\]|\\.)*+)"', _unescape_json),
        (rf'"{_NAME}"\s*:\s*(?P<value>{_PIN.pattern})(?![\w.])', int),
    ],
    "xml": [
        (rf"{_XML_START}(?P<value>[^<]*)(?=</)", html.unescape),
        (rf"{_XML_START}\s*<!\[CDATA\[(?P<value>[^\]]*)(?=]]>)", str),
        (rf"""\s{_NAME}\s*=\s*(["'])(?P<value>(?:(?!\2)[^<])*+)\2""", html.unescape),
    ],
}
# Plain text may be any of them under another label, and nothing in it is escaped.
_NAMED_VALUES["plain"] = [
    (pattern, str) for kind in ("json", "xml", "form") for pattern, _ in _NAMED_VALUES[kind]
]
_NAMED_VALUES["json-lines"] = _NAMED_VALUES["json"]
_USERINFO = re.compile(rf"(?<=://)(?:{PLACEHOLDER}|[^/?#])*(?=@)")
_COOKIE_VALUE = re.compile(r"(?<==)[^;]+")
# Not a scheme, as in "Client-ID ${env:KEY}", nor a prefix, as in "customers/${id}".
_TOKEN_LIKE = re.compile(
    rf"(?!^[A-Za-z-]+ )(?<![^\s;,=:\"])[^\s;,=:\"${{}}]{{{MIN_MASKED_LENGTH},}}+"
    r"(?!=[^=]|=$|(?<=/)$)"
)
_LITERAL_REFERENCE = re.compile(r"\$\{\+?(literal:(\w+))\}")
_SECRET = re.compile(r"\$\{(\+?)secret:(\w+)\}")
_TAKE_SECRETS = ("url", "query", "headers", "body", "auth", "api_keys", "fixed")


@dataclass(repr=False)
class CredentialFinder:
    """Collects the credentials of one tool while it rewrites the options."""

    literals: dict[str, str | int] = field(default_factory=dict)  # by placeholder key
    credential_keys: set[str] = field(default_factory=set)
    # User names, client IDs and preferences: hidden like the rest, but answers rightly hold them.
    identity_keys: set[str] = field(default_factory=set)
    argument_keys: set[str] = field(default_factory=set)  # those that stand for a credential
    faults: list[str] = field(default_factory=list)
    secrets: dict[str, Placeholder] = field(default_factory=dict)  # what `${secret:name}` means

    def redact(self, options: Mapping[str, Any], body_encoding: str) -> dict[str, Any]:
        options = self._place_secrets(options) if "secrets" in options else options
        redacted = dict(options)
        if isinstance(options.get("auth"), dict):
            redacted["auth"] = {
                key: self._redact_auth(key, text) for key, text in options["auth"].items()
            }
            if options["auth"].get("password"):
                self._check_username("auth", Template.parse(options["auth"]["username"]))
        if "api_keys" in options:
            redacted["api_keys"] = [
                key | {"value": self._redact_auth("value", key["value"])}
                for key in options["api_keys"]
            ]
        if "url" in options:
            redacted["url"] = self._redact_url(options["url"])
        for key in ("query", "headers", "body"):
            if isinstance(options.get(key), str):
                redacted[key] = self._redact_text(options[key], body_encoding)
            elif key in options:
                redacted[key] = self._redact_members(options[key], "")
        if body_encoding == "multipart" and "body" in options:
            redacted["body"] = self._redact_parts(redacted["body"])
        if "description" in options:
            redacted["description"] = self._mask_prose(options["description"])
        return redacted

    def _place_secrets(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """Puts a reference in place of each `${secret:name}`."""
        for name, value in options["secrets"].items():
            template = Template.parse(str(value))
            if not template.placeholders and template.literal.strip():
                secret = value if isinstance(value, int) else template.literal
                template = Template.parse(self._hide(name, secret))
            elif faults := reference_faults(str(value)):
                self.faults += [Fault(f"secrets.{name}", fault) for fault in faults]
            if (reference := template.only_placeholder) and not reference.is_argument:
                self.secrets[name] = reference
                self.credential_keys.add(reference.key)
            else:
                self.faults.append(Fault(f"secrets.{name}", "must be a value, or one reference"))

        def place(match: re.Match[str]) -> str:
            reference = self.secrets.get(match[2])
            return str(reference._replace(keeps_slashes=bool(match[1]))) if reference else match[0]

        templates = {key: options[key] for key in _TAKE_SECRETS if key in options}
        listed = {name: str(reference) for name, reference in self.secrets.items()}
        return {**options, **map_texts(templates, partial(_SECRET.sub, place)), "secrets": listed}

    def drop_secrets(self, source: str) -> str:
        """Removes each declared `${secret:name}`, so that it is not taken for a wrong reference."""
        if not self.secrets:
            return source
        return _SECRET.sub(lambda match: " " if match[2] in self.secrets else match[0], source)

    def _mask_prose(self, prose: str) -> str:
        for secret in map(str, self.literals.values()):
            if len(secret) >= MIN_MASKED_LENGTH:
                prose = prose.replace(secret.split()[-1], MASK)
        return prose

    def redact_fixed(self, name: str, value: Any, keys: set[str]) -> Any:
        """Redacts a fixed value by its name, or by where its arguments, `keys`, stand."""
        before = set(self.credential_keys)
        in_credentials = keys & (self.credential_keys | self.argument_keys)
        redacted = self._redact_members(value, name, bool(in_credentials))
        if in_credentials and in_credentials <= self.identity_keys:
            self.identity_keys |= self.credential_keys - before
        return redacted

    def _redact_auth(self, key: str, text: Any) -> Any:
        if key == "token_url":
            return self._redact_url(text)
        if key == "params":
            # RFC 7521's assertion and client_assertion stand in for a password.
            return {n: self._redact_members(v, n, n.endswith("assertion")) for n, v in text.items()}
        if key not in CREDENTIAL_FIELDS:
            return text
        redacted = self._redact_value(key, text)
        keys = {placeholder.key for placeholder in Template.parse(redacted).placeholders}
        self.credential_keys |= keys
        if key in ("username", "client_id"):
            self.identity_keys |= keys
        return redacted

    def _redact_url(self, url: str) -> str:
        address, question_mark, rest = url.partition("?")
        query, hash_sign, fragment = rest.partition("#")
        address = _USERINFO.sub(self._redact_userinfo, address, count=1)
        return address + question_mark + self._redact_text(query, "form") + hash_sign + fragment

    def _redact_userinfo(self, match: re.Match[str]) -> str:
        username, password = Template.parse(match[0]).partition(":")
        redacted = self._redact_auth("username", str(username.map_literals(unquote)))
        if password is not None:
            self._check_username("url", username.map_literals(unquote))
            redacted += ":" + self._redact_auth("password", str(password.map_literals(unquote)))
        return str(redacted)

    def _check_username(self, option: str, username: Template) -> None:
        if ":" in username.literal:
            reason = "a user name cannot have a colon, which would start the password"
            self.faults.append(Fault(option, reason))

    def _redact_members(self, value: Any, name: str, is_secret: bool = False) -> Any:
        if isinstance(value, dict):
            is_secret = is_secret or words(name)[-1:] in (["credential"], ["credentials"])
            return {
                key: self._redact_members(member, key, is_secret) for key, member in value.items()
            }
        if isinstance(value, list):
            return [self._redact_members(item, name, is_secret) for item in value]
        if not is_secret and not names_a_credential(name):
            return value
        if type(value) is int and _PIN.fullmatch(str(value)):
            return self._hide(name, value)
        return self._redact_value(name, value) if isinstance(value, str) else value

    def _redact_parts(self, field: Any, content_type: str = "") -> Any:
        """Redacts the parts of a multipart body that are JSON or XML, written as a string."""
        if isinstance(field, dict):
            content_type = str(field.get("$type", ""))
            return {key: self._redact_parts(value, content_type) for key, value in field.items()}
        if isinstance(field, list):
            return [self._redact_parts(item, content_type) for item in field]
        if not isinstance(field, str) or not field.lstrip().startswith(("{", "[", "<")):
            return field
        typed = {"body": field, "headers": {"Content-Type": content_type or "text/plain"}}
        return self._redact_text(field, encoding_of(typed))

    def _redact_text(self, text: str, encoding: str) -> str:
        for pattern, decode in _NAMED_VALUES.get(encoding, ()):
            text = re.sub(pattern, partial(self._redact_match, decode), text)
        return text

    def _redact_match(self, decode: Callable[[str], str | int], match: re.Match[str]) -> str:
        if not names_a_credential(match["name"]):
            return match[0]
        before = match.string[match.start() : match.start("value")]
        after = match.string[match.end("value") : match.end()]
        return before + self._redact_value(match["name"], match["value"], decode) + after

    def _redact_value(
        self, name: str, source: str, decode: Callable[[str], str | int] = str
    ) -> str:
        template = Template.parse(source)
        if not template.placeholders:
            return self._hide(name, decode(template.literal)) if source.strip() else source
        for placeholder in template.placeholders:
            keys = self.argument_keys if placeholder.is_argument else self.credential_keys
            keys.add(placeholder.key)
        # Beside a placeholder, literal text is mostly framing, as in "Bearer ${env:TOKEN}".
        secret = _COOKIE_VALUE if name.lower() == "cookie" else _TOKEN_LIKE
        redacted = "".join(
            secret.sub(lambda match: self._hide(name, decode(match[0])), as_literal(part))
            if isinstance(part, str)
            else str(part)
            for part in template.parts
        )
        if name.lower() == "cookie":
            self.identity_keys.update(self._find_preferences(Template.parse(redacted)))
        return redacted

    def _find_preferences(self, cookies: Template) -> Iterator[str]:
        for name, value in (cookie.partition("=") for cookie in cookies.split(";")):
            for placeholder in value.placeholders if value else ():
                if placeholder.kind == "literal":
                    if is_preference(name.literal, str(self.literals.get(placeholder.key))):
                        yield placeholder.key
                elif is_preference(name.literal) and not (
                    placeholder.is_argument or is_secret_reference(placeholder)
                ):
                    yield placeholder.key

    def _hide(self, name: str, secret: str | int) -> str:
        key = unique_name(f"literal:{variable_name(name)}", self.literals)
        self.literals[key] = secret
        self.credential_keys.add(key)
        return f"${{{key}}}"


def credentials_in(text: str) -> list[str]:
    """Finds the values that a URL or a body names as credentials, as they are written there."""
    named = (match for pattern, _ in _NAMED_VALUES["plain"] for match in re.finditer(pattern, text))
    logins = (match[0] for match in _USERINFO.finditer(text))
    return [*logins, *(match["value"] for match in named if names_a_credential(match["name"]))]


def variable_name(text: str) -> str:
    return re.sub(r"[^A-Z0-9]+", "_", text.upper()).strip("_")


def replace_literals(value: Any, literals: Container[str], text_of: Callable[[str], str]) -> Any:
    """Copies redacted options, with `text_of(FIELD)` in place of each literal credential."""

    def replace(match: re.Match[str]) -> str:
        return text_of(match[2]) if match[1] in literals else match[0]

    return map_texts(value, partial(_LITERAL_REFERENCE.sub, replace))


def mask_literals(value: Any, literals: Container[str]) -> Any:
    return replace_literals(value, literals, lambda _: MASK)
