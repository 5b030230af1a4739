"""The rule that all tools of a collection or a recording go to one origin."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import httpx

from http_tool_adapters.data.placeholders import Template
from http_tool_adapters.definition.templates.url_template import is_reachable
from http_tool_adapters.errors import DefinitionError, NoServerError, warn
from http_tool_adapters.sources.documents import Document
from http_tool_adapters.sources.importing import Importer

_MAX_LISTED = 8


class NamedOrigin(NamedTuple):
    """An origin that a request names, or the variable that stands for it."""

    key: str  # what is compared
    label: str  # what a message may show


def normalize_origin(url: str) -> str | None:
    """`scheme://host[:port]` in one spelling, or None if the URL has none."""
    if not url.lower().startswith(("http://", "https://")) or not is_reachable(url):
        return None
    # Parsed twice, since a default port is dropped only after a scheme in lower case.
    parsed = httpx.URL(str(httpx.URL(url)))
    return f"{parsed.scheme}://{parsed.netloc.decode().lower()}"


def replace_origin(base_url: str, path: str) -> str:
    """The path below `base_url`. It may start with the path of `base_url` already."""
    server, prefix = split_base_url(base_url)
    return server + (path if f"{path}/".startswith(f"{prefix}/") else prefix + path)


def split_base_url(base_url: str) -> tuple[str, str]:
    """Its origin and its path. A reference for the whole of it counts as the origin."""
    whole = Template.parse(base_url.strip().rstrip("/"))
    scheme, rest = whole.partition("://")
    server, path = (rest or whole).partition("/")
    return f"{scheme}://{server}" if rest else str(server), f"/{path}" if path else ""


class OneOrigin:
    """Chooses the origin, or asks the developer to."""

    def __init__(self, importer: Importer, document: Document, named: Iterable[NamedOrigin]):
        counts = Counter(named)
        keys = {origin.key for origin in counts}
        listed = ", ".join(f"{o.label} ({count})" for o, count in counts.most_common(_MAX_LISTED))
        listed += " and more" if len(counts) > _MAX_LISTED else ""
        self._chosen = next(iter(keys), None)
        if (given := importer.origin) is not None:
            chosen = given if given in keys else normalize_origin(str(given).strip())
            if chosen is None:
                raise DefinitionError(f"origin: must be one that the requests name: {listed}")
            # If base_url moves all requests, origin may as well name where they now go.
            if len(keys) != 1 or chosen != normalize_origin(importer.base_url or ""):
                self._chosen = chosen
            if keys and self._chosen not in keys:
                warn(f"origin: no request goes there; they go to {listed}")
        elif len(keys) > 1:
            raise NoServerError(
                f"names several origins, and credentials may go to only one: {listed}; "
                "choose it with origin="
            )
        elif keys and document.origin and not importer.base_url:
            own = httpx.URL(**document.origin._asdict())
            if self._chosen != normalize_origin(str(own)):
                raise NoServerError(
                    f"its requests go to {listed}, which is not where it came from; "
                    "pass origin= to accept that, or base_url="
                )

    def takes(self, origin: NamedOrigin) -> bool:
        return origin.key == self._chosen

    def check(self, origin: NamedOrigin, subject: str = "goes to", remedy: str = "") -> None:
        """Raises the reason to skip a request that names another origin."""
        if not self.takes(origin):
            raise DefinitionError(f"{subject} another origin, {origin.label}{remedy}")
