"""The kinds of `auth`, as classes. Each is another way to write its mapping."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Literal, Required, TypedDict

from http_tool_adapters.data.placeholders import Template
from http_tool_adapters.definition.validation import takes_two_arguments

OnRefresh = Callable[[dict[str, Any], Any], object]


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
    """The client credentials grant, or with `refresh_token` that grant.

    Args:
        client_secret: May be left out with `refresh_token`.
        client_auth: Where the token service wants the secret.
        params: Further fields of the token request, such as `audience` or `resource`.
        refresh_token: Usually a reference. Its successors are used as the service issues them.
        on_refresh: `function(token_response, context)`, to store a successor.
    """

    kind = "oauth2"
    token_url: str = field(repr=False)
    client_id: str = field(repr=False)
    client_secret: str | None = field(default=None, repr=False)
    scopes: Sequence[str] | str = ()
    client_auth: Literal["basic", "body"] = "basic"
    params: Mapping[str, str | Sequence[str]] | None = field(default=None, repr=False)
    refresh_token: str | None = field(default=None, repr=False)
    on_refresh: OnRefresh | None = field(default=None, repr=False)


# The mapping that each class stands for. `in` is a keyword, hence this form.
AuthOptions = TypedDict(
    "AuthOptions",
    {
        "type": Required[str], "token": str, "username": str, "password": str, "name": str,
        "value": str, "in": str, "token_url": str, "client_id": str, "client_secret": str,
        "scopes": Sequence[str] | str, "client_auth": str,
        "params": Mapping[str, str | Sequence[str]], "refresh_token": str, "on_refresh": OnRefresh,
    },
    total=False,
)  # fmt: skip
KINDS: dict[str, type[Auth]] = {cls.kind: cls for cls in (Bearer, Basic, ApiKey, OAuth2)}
CREDENTIAL_FIELDS = (
    "token", "username", "password", "value", "client_id", "client_secret", "refresh_token",
)  # fmt: skip
# The fields of a token request that have options of their own.
_SET_BY = {
    "grant_type": "refresh_token", "refresh_token": "refresh_token", "scope": "scopes",
    "client_id": "client_id", "client_secret": "client_secret",
}  # fmt: skip


def as_mapping(auth: Auth) -> dict[str, Any]:
    """Writes an auth class as its mapping, without the optional fields that are not set."""
    return {"type": auth.kind} | {
        f.name.rstrip("_"): getattr(auth, f.name)
        for f in fields(auth)
        if not (f.default is None and getattr(auth, f.name) is None)
    }


def check_oauth2(given: Mapping[str, Any]) -> Iterator[str]:
    """Finds the faults in OAuth2 options that a check of their types would miss."""
    if given.get("refresh_token") is None:
        if given.get("client_secret") is None:
            yield "client_secret: is missing"
        if given.get("on_refresh") is not None:
            yield "on_refresh: needs refresh_token"
    if given.get("on_refresh") is not None and not takes_two_arguments(given["on_refresh"]):
        yield "on_refresh: must be a function of (token_response, context)"
    params = given.get("params")
    for name, value in params.items() if isinstance(params, dict) else ():
        if name in _SET_BY:
            yield f"params.{name}: is decided by the option {_SET_BY[name]}"
        elif not all(isinstance(v, str) for v in (value if isinstance(value, list) else [value])):
            yield f"params.{name}: must be text or a list of texts (in YAML, put it in quotes)"


def parse_basic(login: str) -> Basic:
    """Splits `user:password` at the first colon that is not inside a reference."""
    username, password = Template.parse(login).partition(":")
    return Basic(str(username), str(password or ""))
