"""What the name of an argument, a member or a header says about paging, by APIs' habits."""

import re
from functools import cached_property, lru_cache

from http_tool_adapters.data import names


class Habit:
    """Patterns for the names that play one part in paging, the likeliest first."""

    def __init__(self, *patterns: str) -> None:
        self._source = "|".join(f"(?P<_{n}>{pattern})" for n, pattern in enumerate(patterns))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(self._source)

    def rank(self, name: str) -> int | None:
        """Gives the place of the first pattern that a name from `squash` matches."""
        match = self._pattern.fullmatch(name)
        return int(match.lastgroup[1:]) if match and match.lastgroup else None

    def __contains__(self, name: str) -> bool:
        return self._pattern.fullmatch(name) is not None


@lru_cache(maxsize=4096)
def squash(name: str) -> str:
    """Gives `pagesize` for `pageSize`, `page_size`, `page[size]` and `$PAGESIZE` alike."""
    return "".join(names.words(name[:60]))


_COUNTED = "(count|results?|items?|records?|entries|rows?|size|elements|hits|matches|objects|docs)"
_PAGE_TOKEN = "(page|paging|pagination|continuation|resum(e|ption))(token|key|handle|mark)"

# Arguments.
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

# Members beside the rows, and headers.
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
VAGUE_LAST_FLAGS = Habit(
    "last|done|listcomplete",  # Spring, Salesforce, Workers KV
    "found(newest|oldest)",  # Zulip
)
# Members that we cannot follow, but that put the end in doubt unless they are blank.
HINTS_OF_MORE = Habit(
    ".*(continuation|next(page|row|record)).*",  # Azure Tables, Blockscout
    f"remaining({_COUNTED}(count)?)?",  # Kubernetes
    "(is)?incomplete(results|search)?",  # GitHub, Google Drive
    "ispartial",  # Elasticsearch's async search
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
# Last words of a cursor that has its argument's name: Amazon API Gateway, Cosmos SDK, Solr.
CURSOR_WORDS = frozenset({"position", "key", "token", "cursor", "mark"})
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
