"""The origin rule: what one request of a call may carry, given where it goes.

At the configured origin, everything. Anywhere else, four harmless headers and a body without
references. Every request is built from the plan afresh, so nothing is inherited from a hop before.
"""

from typing import NamedTuple
from urllib.parse import unquote, unquote_plus

import httpx

from http_tool_adapters.data.values import as_text
from http_tool_adapters.definition.model import SAFE_METHODS
from http_tool_adapters.definition.templates.url_template import is_reachable
from http_tool_adapters.definition.wire_names import ReservedNames
from http_tool_adapters.errors import BlockedError, NetworkError
from http_tool_adapters.request.headers import HeaderField, HeaderFields
from http_tool_adapters.request.plan import Plan
from http_tool_adapters.request.url import (
    Origin,
    add_missing_fields,
    decode_field,
    query_fields,
    replace_query,
)

USER_AGENT = "http-tool-adapters"
REDIRECTS = frozenset({301, 302, 303, 307, 308})
_GO_ANYWHERE = frozenset({"accept", "accept-language", "content-type", "user-agent"})
_DEFAULTS = {
    "accept": HeaderField("Accept", "*/*"),
    "accept-encoding": HeaderField("Accept-Encoding", "gzip, deflate"),
    "user-agent": HeaderField("User-Agent", USER_AGENT),
}


class Hop(NamedTuple):
    """One request of a plan: the first, or one that a redirect or a link led to."""

    plan: Plan
    method: str
    url: httpx.URL
    origin: Origin
    same_origin: bool  # as the configured one
    keeps_body: bool = True
    referer: str = ""  # the address that redirected here
    saw_other: bool = False  # whether a 303 was on the way here

    @property
    def is_safe(self) -> bool:
        return self.plan.safe or (not self.keeps_body and self.method in SAFE_METHODS)


def first_hop(plan: Plan) -> Hop:
    origin = plan.origin if plan.url is plan.configured_url else Origin.of(plan.url)
    return Hop(plan, plan.method, plan.url, origin, origin == plan.origin)


def redirect_hop(hop: Hop, status: int, location: str) -> Hop:
    becomes_get = (status == 303 and hop.method != "HEAD") or (
        status in (301, 302) and hop.method == "POST"
    )
    target = hop_to(hop, location)
    if hop.plan.definition.auto_referer and hop.same_origin:
        target = target._replace(referer=str(hop.url))
    target = target._replace(saw_other=hop.saw_other or status == 303)
    return target._replace(method="GET", keeps_body=False) if becomes_get else target


def follow_link(hop: Hop, location: str) -> Hop:
    """Points the request at an address that an answer links to, such as the next page's."""
    target = hop_to(hop, location)
    if hop.plan.definition.fixed and swaps_a_segment(hop.plan, target.url):
        raise BlockedError("the service pointed to an address with another value for a fixed one")
    return target


def hop_to(hop: Hop, location: str) -> Hop:
    """Points the request at an address that the service chose, under the origin rule."""
    try:
        url = hop.url.join(location).copy_with(userinfo=b"", fragment=None)
    except (httpx.InvalidURL, ValueError):
        raise NetworkError("the service pointed to an address that is not a valid URL") from None
    if url.scheme not in ("http", "https"):
        raise BlockedError("the service pointed to an address that is not http or https")
    if not is_reachable(url):
        raise NetworkError("the service pointed to an address without a valid host and port")
    plan, origin = hop.plan, Origin.of(url)
    is_upgrade = plan.origin == ("http", origin.host, 80) and origin == ("https", origin.host, 443)
    same_origin = origin == plan.origin or (is_upgrade and hop.same_origin)
    if same_origin:
        url = add_missing_fields(restore_fixed_query(plan, url), plan.protected_query)
    elif plan.protected_query:
        # Servers copy the query, key and all, into a redirect's Location.
        protected = set(map(decode_field, plan.protected_query))
        kept = [field for field in query_fields(url) if decode_field(field) not in protected]
        url = replace_query(url, kept)
    return hop._replace(url=url, origin=origin, same_origin=same_origin)


def build_request(hop: Hop, token: str | None = None) -> httpx.Request:
    fields = (
        {"host": HeaderField("Host", hop.url.netloc.decode())} | _DEFAULTS | _choose_headers(hop)
    )
    if hop.referer and hop.same_origin:
        fields["referer"] = HeaderField("Referer", hop.referer)
    if token is not None:
        fields["authorization"] = HeaderField("Authorization", f"Bearer {token}")
    content = hop.plan.content if hop.keeps_body else None
    if content and content.has_reference and not hop.same_origin:
        raise BlockedError(
            "the body holds a credential or a reference, so it goes only to the configured origin"
        )
    if content and not content.suits(fields.get("content-type")):
        fields["content-type"] = HeaderField("Content-Type", content.content_type)
    if not hop.keeps_body:
        fields.pop("content-type", None)
    for name in hop.plan.definition.omit_headers:
        fields.pop(name, None)
    data = content.data if content else b""
    if content or hop.method in ("POST", "PUT", "PATCH"):
        fields["content-length"] = HeaderField("Content-Length", str(len(data)))
    headers = [(field.name.encode(), field.value.encode()) for field in fields.values()]
    # Given a stream, httpx adds no headers of its own, which halves the cost of a request.
    request = httpx.Request(hop.method, hop.url, headers=headers, stream=httpx.ByteStream(data))
    request.read()
    return request


def _choose_headers(hop: Hop) -> HeaderFields:
    plan = hop.plan
    configured = plan.headers if hop.same_origin else _keep_harmless(plan.headers)
    if not plan.given_headers:
        return configured
    start = Origin.of(plan.url)
    were_meant_for_here = hop.origin == start or (hop.same_origin and start == plan.origin)
    given = plan.given_headers if were_meant_for_here else _keep_harmless(plan.given_headers)
    return configured | given | {key: field for key, field in configured.items() if field.protected}


def _keep_harmless(fields: HeaderFields) -> HeaderFields:
    return {key: f for key, f in fields.items() if key in _GO_ANYWHERE and not f.protected}


def restore_fixed_query(plan: Plan, url: httpx.URL) -> httpx.URL:
    if not plan.fixed_query:
        return url
    names = ReservedNames(unquote_plus(name) for name, _ in plan.fixed_query)
    fields = query_fields(url)
    rivals = [field for field in fields if names.field(unquote_plus(field[0])) is not None]
    if list(map(decode_field, rivals)) == list(map(decode_field, plan.fixed_query)):
        return url  # as it was written, since it may be signed
    dropped = set(rivals)
    return replace_query(
        url, [field for field in fields if field not in dropped] + plan.fixed_query
    )


def swaps_a_segment(plan: Plan, url: httpx.URL) -> bool:
    """Whether the path is the configured one, but for segments that hold fixed values."""
    keys = plan.definition.fixed.values if plan.definition.fixed else ()
    fixed = {as_text(plan.values[key]).casefold() for key in keys}
    ours, theirs = _split_path(plan.configured_url), _split_path(url)
    differing = {own for own, other in zip(ours, theirs, strict=False) if own != other}
    return len(ours) == len(theirs) and bool(differing) and differing <= fixed


def _split_path(url: httpx.URL) -> list[str]:
    path = url.raw_path.decode().partition("?")[0]
    return [unquote(segment).casefold() for segment in path.strip("/").split("/")]
