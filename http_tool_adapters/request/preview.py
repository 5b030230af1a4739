"""The request that a call would send, with credentials masked and references unresolved."""

from typing import Any

import httpx

from http_tool_adapters.data.placeholders import MASK, UnfitValueError, Values
from http_tool_adapters.definition.model import Definition
from http_tool_adapters.request.hop import build_request, first_hop
from http_tool_adapters.request.plan import (
    explain_unfit_value,
    mask_values,
    plan_at,
    render_address,
)
from http_tool_adapters.request.url import parse_address

_UNRESOLVED = "unresolved.invalid"


class _ShownUrl(httpx.URL):
    """Prints as it was written. `${env:API_URL}/users` is no URL that httpx could hold."""

    def __init__(self, url: httpx.URL, text: str) -> None:
        super().__init__(url)
        self._text = text

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"URL({self._text!r})"


def preview(definition: Definition, arguments: Values, from_model: bool = True) -> httpx.Request:
    constants = definition.fixed.constants if definition.fixed else {}
    values = mask_values(definition, {**arguments, **constants})
    unresolved = _fill_in_origin(definition)
    try:
        address = render_address(definition, values)
        url = parse_address(render_address(definition, {**values, **unresolved}), definition.url)
        plan = plan_at(url, address, definition, values, from_model)
    except UnfitValueError as unfit:
        raise explain_unfit_value(unfit, definition) from None
    hop = first_hop(plan)
    if unresolved:
        # Whether an override stays at home is unknown, so show the most that could be sent.
        hop = hop._replace(same_origin=True)
    needs_token = definition.auth.oauth2 and hop.same_origin and "authorization" not in plan.headers
    request = build_request(hop, MASK if needs_token else None)
    if plan.url is url and definition.references:
        request.url = _ShownUrl(url, address.text)
        if unresolved:
            del request.headers["host"]
    return request


def _fill_in_origin(definition: Definition) -> dict[str, Any]:
    url = definition.url
    stand_ins = {p.key: "1" for p in url.origin_placeholders if p.key in definition.stand_ins}
    if url.whole_host and url.whole_host.key in stand_ins:
        stand_ins[url.whole_host.key] = f"https://{_UNRESOLVED}" if url.base else _UNRESOLVED
    return stand_ins
