"""Everything that one call would send, before the origin rule decides what goes where."""

from dataclasses import dataclass, field
from urllib.parse import unquote_plus

import httpx

from http_tool_adapters.data.placeholders import MASK, Shown, UnfitValueError, Values
from http_tool_adapters.definition.graphql.operation import Query
from http_tool_adapters.definition.model import Definition
from http_tool_adapters.definition.templates.credentials import names_a_credential
from http_tool_adapters.errors import ArgumentError, HttpToolError, SecretError
from http_tool_adapters.request import overrides
from http_tool_adapters.request.body import Content, render_body
from http_tool_adapters.request.fixed_values import (
    blame_fixed_value,
    check_chosen_names,
    render_fixed_fields,
    resolve_fixed,
    restore_fixed_members,
)
from http_tool_adapters.request.graphql import wrap_variables
from http_tool_adapters.request.headers import (
    HeaderField,
    HeaderFields,
    basic_login,
    basic_token,
    render_headers,
)
from http_tool_adapters.request.spread import add_extra_members
from http_tool_adapters.request.styles import Field
from http_tool_adapters.request.url import (
    Address,
    Origin,
    absolute_url,
    add_missing_fields,
    parse_address,
    query_fields,
    render_url,
    replace_query,
)

_DUMMY_PASSWORD_LENGTH = 1


@dataclass(slots=True, repr=False)
class Plan:
    """A call's request, with every part filled in."""

    definition: Definition
    values: Values
    from_model: bool
    method: str
    url: httpx.URL
    configured_url: httpx.URL  # the same object, unless it is overridden
    shown: Address  # the configured address, with stand-ins
    origin: Origin  # the configured origin
    safe: bool
    headers: HeaderFields
    content: Content | None
    protected_query: list[Field]
    fixed_query: list[Field]
    graphql: Query | None
    given_headers: HeaderFields = field(default_factory=dict)
    secrets: list[str] = field(default_factory=list)  # those that only arise in building
    notes: list[str] = field(default_factory=list)


def build_plan(definition: Definition, values: Values, from_model: bool) -> Plan:
    """Fills in the request. `values` holds the arguments and the references, by key."""
    if definition.fixed:
        values = {**values, **resolve_fixed(definition.fixed, values)}
    try:
        address = render_address(definition, values)
        url = parse_address(address, definition.url)
        return plan_at(url, address, definition, values, from_model)
    except UnfitValueError as unfit:
        raise explain_unfit_value(unfit, definition) from None


def render_address(definition: Definition, values: Values) -> Address:
    parameters, values = definition.parameters, restore_fixed_members(definition.fixed, values)
    return render_url(definition.url, values, parameters, definition.query, definition.auth.query)


def plan_at(
    url: httpx.URL, address: Address, definition: Definition, values: Values, from_model: bool
) -> Plan:
    fixed_query = []
    if fixed := definition.fixed:
        check_chosen_names(definition, fixed, values)
        fixed_query = render_fixed_fields(definition, values, fixed.values)
        hidden = render_fixed_fields(definition, values, fixed.stand_ins)
        hidden = [field for field in hidden if field not in address.protected]
        address = address._replace(protected=address.protected + hidden)
    method = overrides.choose_method(definition, values)
    safe = overrides.is_safe(definition, values, method)
    headers = render_headers(definition, values)
    shown = address
    if address.protected or definition.has_secret_address:
        shown = render_address(definition, mask_values(definition, values))
    content, graphql = _render_content(definition, values), None
    if definition.graphql:
        content, graphql = wrap_variables(definition.graphql, content, values)
    if definition.body and not content:
        headers.pop("content-type", None)
    plan = Plan(
        definition,
        values,
        from_model,
        method,
        url,
        url,
        shown,
        Origin.of(url),
        safe,
        headers,
        content,
        address.protected,
        fixed_query,
        graphql,
    )
    for name, text in address.protected:
        if text and names_a_credential(name):
            plan.secrets.append(unquote_plus(text))
    if login := basic_login(definition, values) or address.userinfo:
        is_preview = any(isinstance(value, Shown) for value in values.values())
        token = login if is_preview else basic_token(login)
        headers.setdefault("authorization", HeaderField("Authorization", f"Basic {token}", True))
        # A service that takes its key as the user name is given a dummy password.
        username, _, password = login.partition(":")
        plan.secrets += [token, password if len(password) > _DUMMY_PASSWORD_LENGTH else username]
    if definition.overrides:
        _override_url(plan, address, overrides.override(definition, values, "url"))
        _override_headers(plan, overrides.override(definition, values, "headers") or {})
    return plan


def _render_content(definition: Definition, values: Values) -> Content | None:
    if (body := overrides.override(definition, values, "body")) is not None:
        return overrides.read_body_override(body)
    if definition.body is None:
        return None
    body, fixed = definition.body, definition.fixed
    values = restore_fixed_members(fixed, values)
    content = render_body(*add_extra_members(body, values, definition.parameters))
    if content and fixed and fixed.hides_any(body.placeholders):
        return content._replace(has_reference=True)
    return content


def _override_url(plan: Plan, address: Address, text: str | None) -> None:
    if text is None:
        return
    plan.url = absolute_url(overrides.argument("url"), text).copy_with(fragment=None)
    if Origin.of(plan.url) == plan.origin:
        protected = {unquote_plus(name) for name, _ in address.protected}
        own = [field for field in query_fields(plan.url) if unquote_plus(field[0]) not in protected]
        plan.url = add_missing_fields(
            replace_query(plan.url, own), address.added + address.protected
        )


def _override_headers(plan: Plan, given: dict[str, str]) -> None:
    plan.given_headers, ignored = overrides.read_header_overrides(given, plan.from_model)
    if Origin.of(plan.url) == plan.origin:
        protected = {overrides.header_key(key) for key, h in plan.headers.items() if h.protected}
        protected |= {"authorization"} if plan.definition.auth.oauth2 else set()
        clashing = [key for key in plan.given_headers if overrides.header_key(key) in protected]
        ignored += [plan.given_headers.pop(key).name for key in clashing]
    if ignored:
        names = ", ".join(ignored)
        plan.notes.append(f"these headers cannot be overridden and were ignored: {names}")


def mask_values(definition: Definition, values: Values) -> Values:
    """Puts a stand-in for each reference, and for each argument that `auth` takes."""
    hidden = dict.fromkeys(definition.credential_keys & values.keys(), MASK)
    return {**values, **hidden, **definition.stand_ins}


def explain_unfit_value(unfit: UnfitValueError, definition: Definition) -> HttpToolError:
    """Makes the error for whoever supplied the value."""
    if definition.fixed and (value := definition.fixed.values.get(unfit.placeholder.key)):
        return blame_fixed_value(value, unfit.reason)
    if unfit.placeholder.is_argument:
        return ArgumentError(f"{definition.parameters[unfit.placeholder.key].name}: {unfit.reason}")
    return SecretError(f"the value of {unfit.placeholder} {unfit.reason}")
