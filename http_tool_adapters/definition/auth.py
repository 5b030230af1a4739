"""The kinds of `auth`, as classes. Each is another way to write its mapping."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Literal, Required, TypedDict

from http_tool_adapters.definition.templates.text import Template


@dataclass(frozen=True)
class Auth:
    """The base of the kinds of auth."""

    kind: ClassVar[str]


@dataclass(frozen=True)
class Bearer(Auth):
    """`Authorization: Bearer <token>`."""

    kind = "bearer"
    token: str = field(repr=False)


@dataclass(frozen=True)
class Basic(Auth):
    """HTTP basic authentication. Give both values as plain text."""

    kind = "basic"
    username: str = field(repr=False)
    password: str = field(default="", repr=False)


@dataclass(frozen=True)
class ApiKey(Auth):
    """A key in a header, a query parameter or a cookie."""

    kind = "api_key"
    name: str
    value: str = field(repr=False)
    in_: Literal["header", "query", "cookie"] = "header"


@dataclass(frozen=True)
class OAuth2(Auth):
    """The client credentials grant. `client_auth` is where the token service wants the secret."""

    kind = "oauth2"
    token_url: str = field(repr=False)
    client_id: str = field(repr=False)
    client_secret: str = field(repr=False)
    scopes: Sequence[str] | str = ()
    client_auth: Literal["basic", "body"] = "basic"


# The mapping that each class stands for. `in` is a keyword, hence this form.
AuthOptions = TypedDict(
    "AuthOptions",
    {
        "type": Required[str], "token": str, "username": str, "password": str, "name": str,
        "value": str, "in": str, "token_url": str, "client_id": str, "client_secret": str,
        "scopes": Sequence[str] | str, "client_auth": str,
    },
    total=False,
)  # fmt: skip
KINDS: dict[str, type[Auth]] = {cls.kind: cls for cls in (Bearer, Basic, ApiKey, OAuth2)}
CREDENTIAL_FIELDS = ("token", "username", "password", "value", "client_id", "client_secret")


def as_mapping(auth: Auth) -> dict[str, Any]:
    return {"type": auth.kind} | {f.name.rstrip("_"): getattr(auth, f.name) for f in fields(auth)}


def basic_from_text(login: str) -> Basic:
    """`user:password`, split at the first colon that is not inside a reference."""
    username, password = Template.parse(login).partition(":")
    return Basic(str(username), str(password or ""))
