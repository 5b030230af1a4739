"""What a field's name says about it, by habits that many APIs share."""

import re
from functools import lru_cache
from itertools import islice
from typing import Any

from http_tool_adapters.data import names

# Each in order of preference.
IDENTIFIERS = ("id", "sid", "uid", "uuid", "guid", "gid", "key", "sha", "hash", "digest", "code")
# Numbers and keys that people use, and that addresses often take in place of the ID.
SHORT_IDENTIFIERS = ("number", "iid", "key")
LABELS = (
    "title", "subject", "login", "username", "full_name", "name", "display_name", "summary",
    "label", "headline", "filename", "path", "slug", "email", "message", "text", "description",
    "body", "content", "comment",
)  # fmt: skip
_NAMES_OF_THINGS = ("login", "username", "name", *LABELS[:-4], *IDENTIFIERS)
# Where rows usually are: Google, Stripe, Django, Cloudflare, Airtable, Box, OData, Jira, Algolia,
# CouchDB.
LIST_NAMES = frozenset(
    {"items", "data", "results", "result", "records", "entries", "value", "values", "hits", "rows"}
)
# Lists that come beside the rows: GraphQL's errors, Jira's warningMessages, FHIR's link.
REMARKS = re.compile("_?(error|warning|link)(s|_?messages)?", re.I)
# Members that hold a row's own fields, where others hold a related thing.
ENVELOPES = frozenset(
    {"metadata", "meta", "attributes", "fields", "properties", "node", "data", "source", "payload"}
)
_STATES = frozenset({"state", "status", "phase", "type", "kind", "level", "severity", "priority"})
_AMOUNTS = frozenset({"amount", "total", "price", "size", "count", "currency", "version", "score"})
_TIMES = frozenset(
    {"created", "updated", "modified", "date", "time", "timestamp", "ts", "creation"}
)
_PEOPLE_AND_TAGS = frozenset({"user", "author", "owner", "assignee", "labels", "tags"})
_SUMMARIES = frozenset({"total", "count", "next", "cursor", "more", "error", "errors", "message"})
_LINK = re.compile(r"[a-z][a-z+]{1,10}://|git@")
_LINK_WORDS = frozenset({"url", "urls", "uri", "uris", "href", "link", "links", "self"})
# Query fields that change a request's method: WordPress, Salesforce, Google Cloud; then the
# headers for it, which a server may look for in the query too.
METHOD_OVERRIDES = (
    "_method", "_HttpMethod", "$httpMethod", "X-HTTP-Method-Override", "X-HTTP-Method",
    "X-Method-Override",
)  # fmt: skip
# A member that says how another is encoded, and that other: GitHub and GitLab, Jupyter, RabbitMQ.
ENCODING_MEMBERS = {"encoding": "content", "format": "content", "payload_encoding": "payload"}


@lru_cache(maxsize=4096)
def _words(start: str) -> tuple[str, ...]:
    return tuple(word for word in names.words(start) if not word.isdigit()) or ("",)


def words(key: str) -> tuple[str, ...]:
    """Splits a key alike whether it is `displayName`, `display_name` or `Display-Name`."""
    return _words(key[:60])


def preference(key: str, usual: tuple[str, ...]) -> float | None:
    """Ranks a usual name from 0 to 1, and a key that ends in one from 1 to 2."""
    parts = words(key)
    for penalty, name in enumerate(("_".join(parts), parts[-1])):
        if name in usual:
            return penalty + usual.index(name) / len(usual)
    return None


def is_identifier(key: str) -> bool:
    return words(key)[-1] in IDENTIFIERS


def is_state(key: str) -> bool:
    return "_".join(words(key)) in _STATES


def names_errors(key: str) -> bool:
    """Whether it is like `errors` (GitLab) or `userErrors` (Shopify) in a mutation's payload."""
    return words(key)[-1] == "errors"


def is_record(value: dict[str, Any]) -> bool:
    """Whether an object is one thing, rather than a wrapper around a list of things."""
    return any(name in value for name in ("id", "Id", "ID", "sid", "uuid", "sha", "name", "title"))


def is_link(key: str, value: Any) -> bool:
    return words(key)[-1] in _LINK_WORDS or (isinstance(value, str) and bool(_LINK.match(value)))


def is_summary(key: str) -> bool:
    """Whether it tells what a thing is, how much there is, how to go on, or what went wrong."""
    name = "_".join(words(key))
    return name in IDENTIFIERS or name in LABELS or not _SUMMARIES.isdisjoint(words(key))


def interest(key: str) -> int:
    """Rates how often tasks turn on a field of this name, from 0 to 3."""
    parts = words(key)
    if parts[-1] in _STATES:
        return 3 if is_state(key) else 1
    if "_".join(parts) in LABELS[:-5]:
        return 2
    known = (_AMOUNTS, _TIMES, _PEOPLE_AND_TAGS)
    return 0 if all(group.isdisjoint(parts) for group in known) else 2 if len(parts) < 3 else 1


def naming_key(value: dict[str, Any]) -> str | None:
    """Finds the member that best says which thing an object is."""
    ranked = [
        (rank, key)
        for key, member in islice(value.items(), 60)
        if member and isinstance(member, str | int)
        if (rank := preference(key, _NAMES_OF_THINGS)) is not None
    ]
    return min(ranked)[1] if ranked else None


# The list that names a table's columns.
COLUMN_LISTS = frozenset(
    {
        "columns",  # InfluxDB, Elasticsearch SQL, Datasette
        "cols",  # CrateDB, Metabase
        "column_names",  # Nasdaq Data Link
        "column_headers",  # YouTube Analytics
        "headers",  # NBA Stats
        "fields",  # JPL's Small-Body Database
        "meta",  # ClickHouse's JSONCompact
        "schema",  # OpenSearch SQL
        "row_type",  # Snowflake
    }
)
# The list of its rows, where that is empty or lies apart from the columns: Pinot, Snowflake,
# InfluxDB, OpenSearch SQL, Databricks, QuestDB, NBA Stats.
CELL_LISTS = frozenset({"rows", "data", "values", "datarows", "data_array", "dataset", "row_set"})
# Where a column that is an object has its name: Trino, Grafana's table data, Kusto.
COLUMN_NAMES = ("name", "text", "ColumnName")
# XML elements that are a row even when they come alone.
XML_ROW_NAMES = frozenset(
    {
        "item",  # RSS, Amazon EC2
        "entry",  # Atom
        "row",  # Socrata
        "record",  # OAI-PMH
        "member",  # Amazon IAM
        "contents",  # Amazon S3
    }
)
# Where XML standards have their rows, however many: RSS, Atom, WebDAV, JUnit.
XML_ROW_PLACES = (
    ("rss", "channel", "item"), ("feed", "entry"), ("multistatus", "response"),
    ("testsuite", "testcase"),
)  # fmt: skip
FEED_DETAILS = frozenset({"link", "category", "author"})  # what repeats in RSS and Atom besides
# Elements about the exchange, which come with any answer: SOAP, Amazon SQS, Amazon EC2.
XML_PROTOCOL_NAMES = frozenset({"header", "responsemetadata", "requestid"})
# Elements that report a failure: SOAP, OAI-PMH and Amazon S3, eBay.
XML_ERROR_NAMES = frozenset({"fault", "error", "errors"})


# Jobs. These headers give an address that answers 200 with a state: Azure's AI services and
# Resource Manager.
JOB_HEADERS = ("operation-location", "azure-asyncoperation")
JOB_STATE_NAMES = frozenset({"status", "state", "phase"})  # Azure, BigQuery, Kubernetes
# Members that hold the job: JSend's `data`, Zendesk's `job_status`, Elasticsearch's `task`.
JOB_WRAPPERS = frozenset({"data", "status", "job", "task", "operation"})
DONE_FLAGS = frozenset({"done", "completed"})  # Google, Elasticsearch
FINAL_STATES = frozenset({
    "succeeded", "failed", "canceled",  # Azure, Meilisearch
    "completed", "cancelled", "expired",  # OpenAI's batches
    "success", "failure", "revoked",  # Celery's Flower
    "complete", "aborted",  # Salesforce's `JobComplete`
    "done", "finished", "ended", "error",  # BigQuery, Redshift, Anthropic's batches, Mux
    "successful", "errored", "skipped", "terminated",  # AWX, Terraform, GitLab, Databricks
})  # fmt: skip
# Words that take a final one back: Azure's `NotStarted`, Salesforce's `UploadComplete`.
RUNNING_STATES = frozenset({"not", "upload", "pending", "running", "retrying"})


# Numbers that may have a fraction although a sample has none: Shopify's price and weight, PayPal's
# amount and total, Square's percentage, Xero's rate, Google Maps' lat and lng, Elastic's score.
_FRACTIONAL = frozenset({
    "price", "weight", "amount", "total", "percentage", "percent", "rate", "lat", "lng", "lon",
    "latitude", "longitude", "score", "cost", "balance", "discount", "tax", "temperature",
})  # fmt: skip
# Members that say whose something is: GitHub's login and owner, GitLab's username and author,
# Slack's user and email, Bluesky's handle, Auth0's nickname and tenant, Bitbucket's workspace,
# Sentry's organization, Grafana's org.
_PERSONS = frozenset({
    "login", "owner", "username", "author", "user", "email", "handle", "nickname", "assignee",
    "tenant", "workspace", "organization", "org",
})  # fmt: skip
# Path segments after which a person is named: GitHub's users and members, Google's people,
# Reddit's u, RealWorld's profiles, Stripe's customers, BambooHR's employees, HubSpot's contacts,
# Open Library's authors, Google Classroom's students, athenahealth's patients, X's username.
PEOPLE = frozenset({
    "users", "members", "people", "u", "profiles", "customers", "employees", "contacts", "authors",
    "students", "patients", "username",
})  # fmt: skip
# Words that APIs put where an identifier could stand: Spotify's me, Zendesk's search, count,
# autocomplete and export, Jira's bulk and picker, GitHub's latest, Rails' new, X's by and lookup,
# GitHub's billing, Elastic's security, Infobip's 2fa.
API_WORDS = frozenset({
    "me", "self", "current", "my", "search", "count", "autocomplete", "export", "bulk", "picker",
    "latest", "new", "by", "lookup", "all", "list", "query", "queries", "mutations", "login",
    "logout", "profile", "info", "settings", "preferences", "stats", "active", "recent", "online",
    "billing", "security", "2fa",
})  # fmt: skip
# Path segments, other than plurals, after which a thing is named: Reddit's u and user, Slack's
# team, Bluesky's profile, Google's people, Sentry's organization, Bitbucket's workspace, GitHub's
# repo.
_HOLDERS = frozenset({
    "u", "user", "team", "profile", "people", "org", "organization", "workspace", "account",
    "tenant", "customer", "member", "project", "repo",
})  # fmt: skip
# Segments after which a number is a version: Jira's /rest/api/3, Mailgun's /rest/1.
API_ROOTS = frozenset({"api", "rest"})


def may_be_fractional(key: str) -> bool:
    return words(key)[-1] in _FRACTIONAL


def names_a_person(key: str) -> bool:
    return words(key)[-1] in _PERSONS or words(key)[-2:] == ("user", "name")


def holds_owners(segment: str) -> bool:
    """Whether the path segment after this one is likely to name whose things follow."""
    return words(segment)[-1].removesuffix("s") in _HOLDERS


def holds_things(segment: str) -> bool:
    """Whether the path segment after this one is likely to name one thing of its kind."""
    last = words(segment)[-1]
    return last in _HOLDERS or (len(last) > 3 and last.endswith("s") and not last.endswith("ss"))
