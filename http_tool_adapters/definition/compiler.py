"""Options in, a Definition out, or one error that names every fault."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, TypeVar

from http_tool_adapters.data.names import TOOL_NAME
from http_tool_adapters.data.placeholders import (
    MASK,
    Shown,
    Template,
    all_text,
    placeholders_in,
    reference_faults,
)
from http_tool_adapters.definition.argument_places import TEMPLATED, Places
from http_tool_adapters.definition.authentication import add_api_keys, parse_auth
from http_tool_adapters.definition.fixed import Fixed, compile_fixed
from http_tool_adapters.definition.fixed_names import Target, find_targets
from http_tool_adapters.definition.graphql.option import offer_selection, parse_graphql
from http_tool_adapters.definition.mistakes import find_likely_mistakes
from http_tool_adapters.definition.model import Authentication, Definition, Tls
from http_tool_adapters.definition.options import DEFAULT_MAX_EVENTS, DEFAULTS, check_options
from http_tool_adapters.definition.paging import parse_paging
from http_tool_adapters.definition.poll_option import parse_polling
from http_tool_adapters.definition.schema.parameters import Parameter, build_parameters
from http_tool_adapters.definition.schema.signature import Signature
from http_tool_adapters.definition.shaping import Shaping, parse_fields, parse_response_path
from http_tool_adapters.definition.templates.body_template import encoding_of, parse_body
from http_tool_adapters.definition.templates.credentials import (
    CredentialFinder,
    is_secret_reference,
    mask_literals,
)
from http_tool_adapters.definition.templates.header_templates import (
    TOKEN,
    check_headers,
    parse_headers,
)
from http_tool_adapters.definition.templates.pairs import query_pairs
from http_tool_adapters.definition.templates.url_template import UrlTemplate, parse_url
from http_tool_adapters.errors import DefinitionError, Fault, collecting, warn

_TEMPLATED = (*TEMPLATED, "fixed")
T = TypeVar("T")


def compile_definition(given: Mapping[str, Any]) -> Definition:
    return _Compiler(given).compile()


class _Compiler:
    """Parses one tool's options, and collects their faults."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.options, self.faults = check_options(given)
        self.encoding = encoding_of(self.options)
        self.finder = CredentialFinder()
        self.redacted = self.finder.redact(self.options, self.encoding)
        self.faults += self.finder.faults
        self.places: Places | None = None
        self.place_faults: list[str] = []
        if self.options.get("fixed"):
            with collecting(self.place_faults):
                self.places = Places.of(self.redacted)
        self.targets = self._find_fixed(self.places) if self.places else []
        for field in _TEMPLATED:
            faults = reference_faults(self.finder.drop_secrets(all_text(self.options.get(field))))
            self.faults += [Fault(field, fault) for fault in faults]
        # Options that were refused count too, or their parameters would be reported as unused.
        written = {key: value for key, value in given.items() if isinstance(value, str)}
        templates = list(map((written | self.redacted).get, _TEMPLATED))
        found = {placeholder.key: placeholder for placeholder in placeholders_in(templates)}
        self.placeholders = {key: None for key in found if found[key].is_argument}
        self.references = tuple(p for p in found.values() if not p.is_argument)
        secrets = (reference.key for reference in filter(is_secret_reference, self.references))
        self.credential_keys = frozenset(self.finder.credential_keys).union(secrets)

    def _find_fixed(self, places: Places) -> list[Target]:
        """Finds the arguments that `fixed` names, and redacts those that are credentials."""
        targets, redacted = find_targets(places, self.options["fixed"]), {}
        for name, value in self.options["fixed"].items():
            keys = {target.parameter.key for target in targets if target.name == name}
            redacted[name] = self.finder.redact_fixed(name, value, keys)
        self.redacted["fixed"] = redacted
        return targets

    def parse(self, field: str, parser: Callable[[Any], T]) -> T | None:
        """Parses one option. Gives None if it is absent or faulty, so that checking goes on."""
        if field in self.redacted:
            with collecting(self.faults, field):
                return parser(self.redacted[field])
        return None

    def compile(self) -> Definition:
        options, settings = self.options, DEFAULTS | self.options
        self.parse("name", _check_name)
        self.parse("headers", lambda _: check_headers(options["headers"]))
        implied = Template.of(["POST" if "body" in options or "graphql" in options else "GET"])
        method = self.parse("method", _parse_method) or implied
        url = self.parse("url", parse_url)
        body = self.parse("body", lambda _: parse_body(self.redacted, self.encoding))
        auth = self.parse("auth", parse_auth) or Authentication()
        auth = self.parse("api_keys", partial(add_api_keys, auth)) or auth
        tls = self.parse("tls", _parse_tls) or Tls()
        takes_files = self.encoding == "multipart" or bool(
            body and body.whole and self.encoding != "json"
        )
        parameters, faults = build_parameters(options, self.placeholders, takes_files)
        self.faults += faults
        fixed = self._compile_fixed(parameters)
        offered = fixed.list_remaining(parameters) if fixed else parameters
        graphql = self.parse("graphql", lambda _: parse_graphql(options, self.encoding, fixed))
        signature = self._build_signature(offer_selection(offered, graphql) if graphql else offered)
        paging = None
        if signature:
            paging = self.parse("paginate", partial(parse_paging, signature=signature))
        shaping = self._parse_shaping()
        polling = self.parse("poll", parse_polling)
        has_pages = paging is not None and not paging.auto
        max_events = self.parse("stream", partial(_parse_max_events, has_pages=has_pages))
        if url and signature:
            self.faults += self._check_url(url, method, signature, tls)
        if self.faults or url is None or signature is None:
            raise DefinitionError(*self.faults)
        secret_arguments = frozenset(self.finder.argument_keys - self.finder.identity_keys)
        headers, written = parse_headers(self.redacted.get("headers", {})), self.redacted["url"]
        for mistake in find_likely_mistakes(written, signature, secret_arguments, headers.cookies):
            warn(f"{options['name']}: {mistake}")
        is_open = _has_open_origin(url, signature)
        hidden = fixed.stand_ins if fixed else {}
        in_origin = fixed.sources(url.origin_placeholders) if fixed else url.origin_placeholders
        in_address = (*url.origin_placeholders, *url.path.placeholders)
        return Definition(
            options=options,
            redacted_options=self.redacted,
            name=options["name"],
            description=self._describe(method, signature),
            signature=signature,
            parameters={parameter.key: parameter for parameter in parameters},
            fixed=fixed,
            method=method,
            url=url,
            query=query_pairs(self.redacted.get("query", {})),
            headers=headers,
            omit_headers=tuple(options.get("omit_headers", ())),
            body=body,
            auth=auth,
            overrides=frozenset(options.get("overrides", ())),
            safe=options.get("safe", graphql.is_query if graphql else None),
            references=self.references,
            literals=self.finder.literals,
            credential_keys=self.credential_keys,
            identity_keys=frozenset(self.finder.identity_keys),
            secret_arguments=secret_arguments,
            stand_ins={h.key: MASK if h.kind == "literal" else Shown(h) for h in self.references}
            | dict(hidden),
            has_secret_address=bool(hidden)
            or any(not p.is_argument or p.key in self.credential_keys for p in in_address),
            trusts_own_origin=not is_open and all(h.kind != "context" for h in in_origin),
            needs_allow_hosts=is_open and self._has_credentials(tls),
            tls=tls,
            timeout=settings["timeout"],
            follow_redirects=settings["follow_redirects"],
            max_redirects=settings["max_redirects"],
            auto_referer=options.get("auto_referer", False),
            retries=settings["retries"],
            shaping=shaping,
            paging=paging,
            polling=polling,
            max_events=max_events,
            transform=options.get("transform"),
            graphql=graphql,
        )

    def _compile_fixed(self, parameters: list[Parameter]) -> Fixed | None:
        self.faults = self.faults or self.place_faults  # which repeat others, less their place
        if self.places:
            with collecting(self.faults):
                return compile_fixed(
                    self.redacted, self.places, self.targets, parameters, self.finder.literals
                )
        return None

    def _build_signature(self, parameters: list[Parameter]) -> Signature | None:
        secret_keys = self.credential_keys - self.finder.identity_keys
        self.faults += [
            f"parameters.{p.key}: a model would read its default, which is a credential"
            for p in parameters
            if p.key in secret_keys and p.schema.get("default")
        ]
        strict, portable = self.options.get("strict", False), self.options.get("portable", False)
        with collecting(self.faults):
            return Signature(parameters, strict, portable)
        return None

    def _parse_shaping(self) -> Shaping:
        return Shaping(
            format=self.options.get("response_format"),
            path=self.parse("response_path", parse_response_path),
            fields=self.parse("response_fields", parse_fields),
            headers=tuple(self.options.get("response_headers", ())),
            select=self.options.get("response_select", False),
            html_to_markdown=self.options.get("html_to_markdown", False),
            budget=(DEFAULTS | self.options)["max_response_chars"],
        )

    def _has_credentials(self, tls: Tls) -> bool:
        return bool(self.credential_keys or tls.certs or "auth" in self.options)

    def _check_url(
        self, url: UrlTemplate, method: Template, signature: Signature, tls: Tls
    ) -> Iterator[str]:
        in_address = (*url.origin_placeholders, *url.path.placeholders)
        for field, placeholders in (("url", in_address), ("method", method.placeholders)):
            for parameter in filter(None, (signature.parameters.get(p.key) for p in placeholders)):
                has_value = parameter.required or parameter.schema.get("default") is not None
                if not has_value and not parameter.is_built_in:  # that clash is a fault already
                    yield Fault(field, f"{parameter.key} must be required or have a default")
        host = url.whole_host
        is_chosen = host and host.key in signature.parameters
        if is_chosen and (self.references or self._has_credentials(tls)):
            why = "so the tool may carry no credentials or references"
            yield Fault("url", f"the model chooses the host ({host}), {why}")

    def _describe(self, method: Template, signature: Signature) -> str:
        address = f"{method} {mask_literals(self.redacted['url'], self.finder.literals).strip()}"
        written = str(self.redacted.get("description", "")).strip()
        if not self.options.get("overrides"):
            return written or address
        if not any(parameter.required for parameter in signature.parameters.values()):
            address += " (the call needs no arguments)"
        return f"{written}\n{address}".lstrip()


def _has_open_origin(url: UrlTemplate, signature: Signature) -> bool:
    """Whether a model fills in a part of the origin, unless from a list of labels."""
    chosen = [p for p in url.origin_placeholders if p.key in signature.parameters]
    return url.whole_host in chosen or any(
        "enum" not in signature.parameters[placeholder.key].schema for placeholder in chosen
    )


def _check_name(name: str) -> None:
    if not TOOL_NAME.fullmatch(name):
        raise DefinitionError("must be a letter, then up to 63 letters, digits, _ or -")


def _parse_method(source: str) -> Template:
    if not source.strip():
        raise DefinitionError("is missing or empty")
    method = Template.parse(source.strip()).map_literals(str.upper)
    is_chosen = method.only_placeholder and method.only_placeholder.is_argument
    if not is_chosen and not TOKEN.fullmatch(str(method)):
        raise DefinitionError("must be an HTTP method such as GET, or one placeholder")
    return method


def _parse_tls(given: Mapping[str, Any]) -> Tls:
    lists = {key: tuple(given.get(key, ())) for key in ("certs", "trusted_certs")}
    tls = Tls(**{**given, **lists})
    if tls.key and not tls.certs:
        raise DefinitionError("key: needs its certificate in certs")
    if len(tls.certs) > 1:
        raise DefinitionError(
            "certs: only one can be presented; give one file, or one ID of a (cert, key) pair"
        )
    return tls


def _parse_max_events(given: Mapping[str, int] | bool, has_pages: bool) -> int | None:
    """Gives the limit on events, or None if answers are not read as streams."""
    if given is False:
        return None
    if has_pages:
        raise DefinitionError("cannot be combined with paginate")
    return DEFAULT_MAX_EVENTS if given is True else given.get("max_events", DEFAULT_MAX_EVENTS)
