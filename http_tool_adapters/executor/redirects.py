"""From a request to the response that ends it: redirects are followed, within the origin rule."""

from http_tool_adapters.data.values import clip
from http_tool_adapters.effects import Flow
from http_tool_adapters.errors import RECOVERABLE, BlockedError, HttpToolError, NetworkError
from http_tool_adapters.executor.auth.signing import send_with_auth
from http_tool_adapters.executor.retries import Sender
from http_tool_adapters.network import VERIFIED
from http_tool_adapters.request.hop import REDIRECTS, Hop, build_request, redirect_hop
from http_tool_adapters.response.answer import Response


def follow(sender: Sender, hop: Hop) -> Flow[tuple[Response, Hop]]:
    """Follows redirects, and gives the last response with its hop. An error names the hop."""
    has_written, limit = False, hop.plan.definition.max_redirects
    try:
        for _ in range(limit + 1):
            response = yield from _send(sender, hop)
            has_written |= not hop.is_safe
            follows = response.status in REDIRECTS and hop.plan.definition.follow_redirects
            if not follows or "location" not in response.headers:
                return response, hop
            hop = redirect_hop(hop, response.status, response.headers["location"])
            if not hop.same_origin and sender.redactor.mask_address(str(hop.url)) != str(hop.url):
                raise BlockedError(
                    "the service redirected to another origin with a credential in the address"
                )
        raise NetworkError(f"the service redirected more than {limit} times")
    except RECOVERABLE as error:
        error._may_have_written |= has_written
        error._request = hop.method, shown_url(sender, hop)
        raise


def _send(sender: Sender, hop: Hop) -> Flow[Response]:
    if hop.same_origin:
        return send_with_auth(sender, hop)
    request = build_request(hop)
    return sender.send(request, hop.origin, trusted=False, tls=VERIFIED, safe=hop.is_safe)


def shown_url(sender: Sender, hop: Hop) -> str:
    """Writes the hop's address with references unresolved and credentials masked."""
    if hop.url is hop.plan.configured_url:
        return hop.plan.shown.text
    return sender.redactor.conceal_url(hop.url)


def explain_failure(error: HttpToolError) -> HttpToolError:
    """Adds to an error of `follow` the request that failed, and whether it may have arrived."""
    method, url = error._request
    message = f"{method} {clip(url, 300)}: {error}"
    if error._may_have_written:
        message += ". The request may have arrived and taken effect; check before repeating it"
    error.args = (message,)
    return error
