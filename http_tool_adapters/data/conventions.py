"""What a field's name says about it, by habits that many APIs share."""

import re
from functools import cached_property, lru_cache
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
    """The same for `displayName`, `display_name` and `Display-Name`."""
    return _words(key[:60])


def preference(key: str, usual: tuple[str, ...]) -> float | None:
    """From 0 to 1 for one of the usual names, from 1 to 2 for a key that ends in one, else None."""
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
    """`errors` (GitLab) and `userErrors` (Shopify), in the payload of a GraphQL mutation."""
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
    """How often tasks turn on a field of this name, from 0 to 3."""
    parts = words(key)
    if parts[-1] in _STATES:
        return 3 if is_state(key) else 1
    if "_".join(parts) in LABELS[:-5]:
        return 2
    known = (_AMOUNTS, _TIMES, _PEOPLE_AND_TAGS)
    return 0 if all(group.isdisjoint(parts) for group in known) else 2 if len(parts) < 3 else 1


def naming_key(value: dict[str, Any]) -> str | None:
    """The member that best says which thing an object is."""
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


class Habit:
    """Patterns for the names that play one part in paging, the likeliest first."""

    def __init__(self, *patterns: str) -> None:
        self._source = "|".join(f"(?P<_{n}>{pattern})" for n, pattern in enumerate(patterns))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(self._source)

    def rank(self, name: str) -> int | None:
        """Return the place of the first pattern that a name from `squash` matches."""
        match = self._pattern.fullmatch(name)
        return int(match.lastgroup[1:]) if match and match.lastgroup else None

    def __contains__(self, name: str) -> bool:
        return self._pattern.fullmatch(name) is not None


@lru_cache(maxsize=4096)
def squash(name: str) -> str:
    """Return `pagesize` for `pageSize`, `page_size`, `page[size]` and `$PAGESIZE` alike."""
    return "".join(names.words(name[:60]))


_COUNTED = "(count|results?|items?|records?|entries|rows?|size|elements|hits|matches|objects|docs)"
_PAGE_TOKEN = "(page|paging|pagination|continuation|resum(e|ption))(token|key|handle)"

# Paging: arguments.
SIZE_ARGUMENTS = Habit(
    "(page)?limit",  # Stripe, JSON:API
    ".*perpage|pagesize|pagelen(gth)?",  # GitHub and Algolia, Google, Bitbucket
    f"max({_COUNTED}|keys)?",  # Jira, Amazon S3, Keycloak
    "top|take|size|rows|count|num|first",  # OData, Prisma, Spring, Solr, SCIM, SerpApi, Relay
    "(sysparm|group)limit|retmax|resultrecordcount",  # ServiceNow, Prometheus, NCBI, ArcGIS
    "n|.*containersize",  # Gerrit and Docker Registry, Plex
)
# Default page sizes: GitLab, Reddit, GitHub, Discord, Keycloak, Binance, Socrata.
USUAL_PAGE_SIZES = frozenset({20, 25, 30, 50, 100, 500, 1000})
PAGE_ARGUMENTS = Habit(
    "page",  # GitHub
    "page(number|num|no|nr|index)|currentpage",  # JSON:API, MongoDB Atlas, Alibaba Cloud, Magento
    "p|pg|paged|current",  # SonarQube, AniDB, WordPress, MyBatis-Plus
)
OFFSET_ARGUMENTS = Habit(
    f"(page|start|sysparm|{_COUNTED})?offset",  # Spotify, JSON:API, ServiceNow, ArcGIS
    f"skip{_COUNTED}?",  # OData, Alfresco
    "startat|retstart|ofs|.*containerstart",  # Jira, NCBI, Kraken, Plex
    "(start|from|first)(index|position|record|row|result|item)",  # SCIM, QuickBooks, SRU, Camunda
)
# Offsets only where they are numbers that are not times: Solr, Elasticsearch, Keycloak, Deezer,
# JMAP.
VAGUE_OFFSET_ARGUMENTS = Habit("start|from|first|index|position")
# Followed only where the answer gives its value under the same name: HubSpot, MediaWiki.
ECHOED_OFFSETS = Habit(".+offset")
COUNTED_FROM_ONE = Habit("start(position|record)")  # QuickBooks, SRU
MAY_COUNT_FROM_ONE = Habit("start(index|record|row)?")  # SCIM, Google's Custom Search
CURSOR_ARGUMENTS = Habit(
    "(page|start|after|next)?cursor(mark)?",  # Slack, JSON:API, Notion, Solr
    f".*{_PAGE_TOKEN}|.*(next|skip|start(ing)?)token",  # Google, X, Alchemy, AWS, OData
    "(xms)?continu(e|ation)|[a-z]{2}continue",  # Kubernetes, Cosmos DB, MediaWiki
    ".*marker|bookmark|scroll(id|param)?|locator",  # Box, S3, CouchDB, Intercom, Salesforce
    "exclusivestart.*|startkey|pag(e|ing)state|pageinfo",  # DynamoDB, Stargate, Shopify
    "(page|search)?after|start(ing)?after",  # Reddit, Elasticsearch, Intercom
    "next(page)?(key|id)?|streamposition",  # Vonage, Dynatrace, Box
)
# They take a cursor that the answer gives, but may mean other things: Meilisearch, Asana, Stripe's
# search, IBM Cloud, Matrix, Amazon API Gateway.
VAGUE_CURSOR_ARGUMENTS = Habit("from|offset|page|start|since|position")
# They take the identifier of the last row.
AFTER_ROW_ARGUMENTS = Habit(
    "start(ing)?after(id)?",  # Stripe, Amazon S3
    "(after|since|from|min|last|start)(id|key)|idafter",  # Anthropic, Shopify, Mastodon, GitLab
)
BEFORE_ROW_ARGUMENTS = Habit(
    "end(ing)?before(id)?",  # Stripe
    "(before|max|until)id|idbefore",  # Anthropic, Mastodon, GitLab
)
# They do too, unless they are described as a time or an opaque cursor: OpenAI and Discord,
# OpenStack, Docker Registry.
LIKELY_ROW_ARGUMENTS = Habit("after|before|marker|last")
LIST_ORDER_ARGUMENTS = Habit("(start(ing)?after|end(ing)?before)(id)?")  # Stripe
LOWER_BOUND_ARGUMENTS = Habit("(since|min|from)(id)?|idafter")  # GitHub, Shopify, GitLab
BACKWARD_ARGUMENTS = Habit(".*before(id)?|(max|until)id|until")  # Stripe, Mastodon, Coinbase
# The argument for a cursor, where the operation declares none and it is not the cursor's own name
# less "next".
ARGUMENT_FOR_CURSOR: dict[str, str | None] = {
    "next": "cursor",  # Sentry
    "nexttoken": None,  # AWS takes it back under the same name
    "endcursor": "after",  # Relay
    "aftercursor": "cursor",  # Zendesk
    "lastid": "after",  # OpenAI
    "lastevaluatedkey": "ExclusiveStartKey",  # DynamoDB
    "nextcontinuationtoken": "continuation-token",  # Amazon S3
    "nextbatch": "since",  # Matrix
    "nextmarker": "marker",  # Azure Storage
    "nextpagestart": "start",  # Bitbucket Server
    "nextrecordposition": "startRecord",  # SRU
}
# Likewise, what to try where the answer shows only that there is more. By the page size that the
# call or its answer names: GitHub, Google, OData, Jira, Solr, SCIM, Spotify, Plaid; or by a sign
# of its own: ArcGIS.
ARGUMENT_BESIDE_SIZE = {
    "perpage": "page", "pagesize": "page", "top": "$skip", "maxresults": "startAt",
    "rows": "start", "itemsperpage": "startIndex", "limit": "offset", "count": "offset",
    "exceededtransferlimit": "resultOffset",
}  # fmt: skip
USUAL_CURSOR = "cursor"  # Slack
USUAL_PAGE_ARGUMENT, USUAL_ROW_ARGUMENT = "page", "starting_after"  # GitHub, Stripe
# Echoes whose name is the argument's too, where others stand for `page`: Alibaba Cloud, Atlas.
ECHOED_AS_SENT = Habit("page(number|num|no|index)")
# Objects whose members may be paging arguments: JSON:API, Strapi, Wix, GraphQL, JSON-RPC; and
# Plaid, Wix, tRPC, which as often hold other things.
PAGING_HOLDERS = Habit(
    "page|pageable|(cursor)?pag(ing|ination)|variables|params", "options|query|input"
)
# Names that mean the same in any object: Magento's searchCriteria, LoopBack's filter.
PLAINLY_PAGING = Habit("page(size|number|token)|currentpage|limit|skip|offset|cursor")
# What an argument's description says that it takes.
SAYS_TIME = re.compile(r"(?i)\b(dates?|datetime|times?|timestamps?|iso ?8601|rfc ?3339|epoch)\b")
SAYS_CURSOR = re.compile(
    r"(?i)\b(cursor|token|opaque|(previous|prior|last|earlier) (\w+ )?(response|call|request))\b"
)
SAYS_IDENTIFIER = re.compile(r"(?i)\b(id|identifier|uuid|snowflake|last[- ]seen)\b")
SAYS_PAGING = re.compile(r"(?i)\b(paginat\w+|paging|next (page|batch|set))\b")
SAYS_PAGE_NUMBER = re.compile(r"(?i)\bpage (number|index)\b|\bnumber of pages to skip\b")
SAYS_OFFSET = re.compile(r"(?i)\b(offset|skip|index of)\b")
SAYS_SKIPPED = re.compile(r"(?i)\bnumber of (?!pages)\w+ to skip\b|\bpag\w+ offset\b")
SAYS_SIZE = re.compile(r"(?i)\b(per page|page size|number of \w+ (to return|returned))\b")
SAYS_FROM_ZERO = re.compile(r"(?i)\b(0|zero)[- ](based|indexed)\b|\b(at|from|with|is) (0|zero)\b")

# Paging: members beside the rows, and headers.
# Words of the objects that hold them: Slack's response_metadata, HAL's _links, Relay's pageInfo,
# Hydra's view, Last.fm's @attr, Facebook's cursors and summary, MediaWiki's continue.
ABOUT_PAGES = frozenset({
    "meta", "metadata", "page", "pages", "paging", "pagination", "pager", "pageable", "links",
    "info", "view", "attr", "cursor", "cursors", "summary", "next", "continue", "navigation",
})  # fmt: skip
# Words of a member that leads elsewhere than to the next page: Google's nextSyncToken, Microsoft
# Graph's deltaLink, Box's prev_marker.
NOT_ONWARD = frozenset({"sync", "delta", "prev", "previous", "before", "backward", "poll"})
MORE_FLAGS = Habit(
    "(has|is)(more|next)\\w*",  # Stripe, Relay
    "more(results?|records|data|items)?(available|incollection)?",  # PagerDuty, Marketo, Zoho
    "istruncated|exceededtransferlimit",  # Amazon S3, ArcGIS
)
LAST_FLAGS = Habit("islast(page)?|lastpage|endofstream")  # Jira, Bitbucket, Zendesk
# Flags that may be about something else, and so do not overrule a cursor.
VAGUE_MORE_FLAGS = Habit("truncated")  # GitHub's trees
VAGUE_LAST_FLAGS = Habit("last|done|listcomplete")  # Spring, Salesforce, Workers KV
# Members that we cannot follow, but that put the end in doubt unless they are blank.
HINTS_OF_MORE = Habit(
    ".*(continuation|next(page|row|record)).*",  # Azure Tables, Blockscout
    f"remaining({_COUNTED}(count)?)?",  # Kubernetes
    "(is)?incomplete(results|search)?",  # GitHub, Google Drive
)
EARLIER_FLAGS = Habit("hasprev(ious)?(page)?")  # Relay
# Addresses and cursors.
POINTERS = Habit(
    "(odata|hydra)next(link)?",  # OData, API Platform
    "next(page|records|results)?(link|ur[il]|href|path)",  # Azure, Twilio, Salesforce, SoundCloud
    ".*next.*(token|cursor|cursormark|marker|offset)",  # Google, Slack, Solr, Box, Chargebee
    "next(page|batch|results|key|start|index|streamposition)",  # Stripe, Matrix, X, Box
    "nextpage(key|start|number|id)|nextrecordposition",  # Dynatrace, Bitbucket, SRU
    "(ms)?continuation(token|cursor|marker|key|link|ur[il])?",  # Cosmos DB, Azure DevOps, Power BI
    "lastevaluated.*|resumptiontoken|pag(e|ing)state",  # DynamoDB, OAI-PMH, Stargate
    "older(link|url)",  # bunq
)
# These are pointers only beside a list, and not in a record: Django, Kubernetes, Zendesk, xAPI.
ENVELOPE_POINTERS = Habit("next", "continue", "after(url|cursor)|more(url|link)")
ADDRESS_WORDS = frozenset({"link", "url", "uri", "href", "path"})  # Azure, Twilio, HAL, Asana
# Cursors that may be an echo, or be there on the last page too.
VAGUE_CURSORS = Habit(
    f"(end)?cursor|after|{_PAGE_TOKEN}",  # Square, Relay, Reddit, Amazon Cognito
    "offset|marker|bookmark|scroll(id|param)",  # Airtable, Amazon IAM, CouchDB, Elasticsearch
    "last(id|key)|searchafter|locator",  # OpenAI, Algolia's logs, CrowdStrike, Salesforce
)
# The cursor inside an object that is named for it: Cryptowatch's `cursor.last`, IBM's `next.token`.
INNER_CURSORS = Habit("last|end|forward|token|key|value")
# Last words of a cursor that has its argument's name: Amazon API Gateway, Cosmos SDK.
CURSOR_WORDS = frozenset({"position", "key", "token", "cursor"})
# A row's own cursor, and the arguments that take it.
ROW_CURSORS = {
    "cursor": Habit("(page|start)?cursor|after"),  # Relay's edges
    "pagingtoken": Habit("cursor"),  # Stellar
    "sort": Habit("searchafter"),  # Elasticsearch
}
ROW_IDENTIFIERS = ("id", "uid", "uuid", "sid", "gid", "guid")  # Stripe, Twilio, Asana, Heroku
TOTALS = Habit(
    f"total(number|num)?(of)?{_COUNTED}(count)?",  # GitHub, SCIM, Spring, Jellyfin
    "(num|number|nb)(found|matched|hits)|odatacount",  # Solr, OGC Features, Algolia, OData
    "hydratotalitems|recordsfiltered|fullcount",  # API Platform, DataTables, ArangoDB
    "total(available|setsize)",  # Tableau, DocuSign
)
ESTIMATED_TOTALS = Habit(f"(estimated|approximate)total{_COUNTED}?")  # Meilisearch
ENVELOPE_TOTALS = Habit("total")  # Jira
# Totals only if they exceed the page, since as often they count it: Django, NYT, iTunes, Canvas.
VAGUE_TOTALS = Habit(f"count|hits|{_COUNTED}count|(num|numberof){_COUNTED}")
PAGE_NUMBERS = Habit("(current)?page(number|num|no|index)?")  # Laravel
VAGUE_PAGE_NUMBERS = Habit("number")  # Spring
PAGE_COUNTS = Habit("(total|num|nb|numberof)pages?(count)?|pages?count")  # TMDB, Algolia, Strapi
VAGUE_PAGE_COUNTS = Habit("pages")  # Flickr
LAST_PAGE_NUMBERS = Habit("lastpage")  # Laravel
# They say whether a call worked: Slack, Cloudflare, JSend, DingTalk, Django, Flickr.
OUTCOMES = Habit("ok|success|status(code)?|(err(or)?)?(code|msg|message)|detail|stat")
SUCCESS_CODE = "ok"  # in an `error` that every answer has: TikTok
# They come with every page, and are no cursors: Google, Stripe, Plaid, Kubernetes, OData, Asana.
INCIDENTALS = Habit(
    "kind|etag|object|type|xmlns|odata.*",
    "(request|trace|correlation)?id|.*(version|time|date|stamp)",
)
# Words of headers that count other things than rows: X-RateLimit-Total, Retry-After.
NOT_ABOUT_PAGES = frozenset({"rate", "ratelimit", "quota", "retry", "time", "credits"})
EMPTY_LINK = ("results", "false")  # a parameter by which Sentry marks a next link as empty
