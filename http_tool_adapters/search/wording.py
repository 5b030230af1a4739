"""Splits and stems English, and knows which words of a request mean those of an API."""

import re
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from functools import lru_cache

from http_tool_adapters.data.names import words

_FILLER = """
    a about am an and any are as at be been by can do does for from has have how i if in into is it
    its many me much my no not of off on one or our out please so some that the their them this to
    up was we what when where whether which who with you your
"""
_INTENTS = {
    "GET": "get list read fetch retrieve show view see find look search check download display "
    "browse inspect count preview describe print summarize compare "
    "what which who when where whether how",
    "POST": "create add new make register open start send submit upload invite issue generate "
    "attach link assign restore recover undelete",
    "PUT PATCH POST": "update change edit modify replace rename move extend adjust",
    "DELETE": "delete remove erase discard destroy purge drop throw wipe revoke unassign",
}
_WRITES = ["POST", "PUT", "PATCH", "DELETE"]
LISTING = frozenset(["list", "all", "every", "browse", "search", "find", "count"])
_UNCOUNTED = frozenset(["s", "contents", "details", "status", *_FILLER.split()])
_CLAUSE_OPENERS = frozenset(["what", "which", "who", "when", "where", "whether", "how", "if"])
_QUESTIONS = frozenset(["is", "are", "am", "was", "were", "did", "does", "has", "why", "whose"])
# After a sentence's first word, these show that it is a verb.
_OBJECT_OPENERS = "a an the my our this that these those all every one some up out off back"
# Words of software in general, never of one vendor.
_SYNONYMS = (
    "get retrieve fetch read show view see check look inspect display",
    "list all every browse show see which",
    "search find look query",
    "create add new make register generate",
    "update change edit modify adjust rename",
    "delete remove erase discard destroy purge drop wipe revoke",
    "start begin initiate launch open",
    "finish complete finalize close",
    "cancel stop abort terminate end void",
    "copy duplicate clone",
    "restore recover undo undelete",
    "attach link connect associate",
    "detach unlink disconnect",
    "assign give delegate apply",
    "enable activate",
    "disable deactivate suspend pause",
    "approve accept",
    "reject decline deny",
    "verify validate confirm",
    "download export",
    "upload import",
    "details information info",
    "settings configuration preferences options",
    "user person people someone member employee colleague account",
    "file document attachment",
    "folder directory",
    "image picture photo",
    "repository repo",
    "organization organisation org",
)
# Few APIs have an operation for each of these; most update a field.
_STATE_CHANGES = ("close", "reopen", "archive", "mark")
# Words that stand for others, but not the other way round.
_MEANINGS = {
    **dict.fromkeys(("my", "self"), "me my self current authenticated"),
    **dict.fromkeys(_STATE_CHANGES, "state status"),
}
# Verbs of two parts, and the one word that an API has for each.
_PHRASAL_VERBS = {
    r"get rid of|(?:take|throw)(?=\b.{0,60}? (?:out|off|away)\b)": "remove",
    r"set up": "add",
}
# What a phrase implies, in the words of an API.
_PHRASES = {
    r"who(?! ?am)|\w+e[dn] by|by (?-i:[A-Z])\w+": "someone",
    r"who ?am ?i|am i (logged|signed)|my (profile|identity|user ?name)": "current user self",
    "|".join(_STATE_CHANGES): "update",
}

# Chinese and Japanese have no spaces, so each of their characters is a word.
_TOKEN = re.compile(r"[^\W_\u3040-\u9fff]+|[^\W_]")
# Where an ID goes on in another alphabet.
_HUMP = re.compile(r"(?<=[a-z])(?=[\u0370-\uffff])")
# With or without its s, a noun such as cookie ends in y, as cities does.
_PLURAL = re.compile(r"(?<=..)(ies?)$|(?:(?<=ss)|(?<=ch)|(?<=x))es$|(?<!s)s$")
_IRREGULAR = {"people": "person", "children": "child", "indices": "index", "shelves": "shelf"}

FILLER = frozenset(_FILLER.split())
IDENTIFIERS = frozenset({"id", "uid", "uuid", "guid", "sid", "uri", "identifier", "slug"})
SEARCHING = frozenset({"search", "find", "lookup"})
SELF = frozenset({"me", "self", "myself", "whoami"})
_METHODS = {word: methods.split() for methods, text in _INTENTS.items() for word in text.split()}
_GROUPS = [frozenset(group.split()) for group in _SYNONYMS]
# Every API reads, creates, updates and deletes, so such a verb alone finds nothing.
COMMON_VERBS = frozenset().union(
    *(group for group in _GROUPS if group & {"get", "list", "create", "update", "delete", "start"}),
    ["find", "look", "set"],
)


def terms(text: str) -> list[str]:
    """The words of a text, with those of camelCase names apart as well as joined."""
    return [term for token in _TOKEN.findall(_HUMP.sub(" ", text)) for term in _parts(token)]


@lru_cache(maxsize=8192)
def _parts(token: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys([token.lower(), *(words(token) if token.isascii() else ())]))


def stem_words(words: Iterable[str]) -> dict[str, str]:
    """The Porter stem of each word, without its accents."""
    distinct = list(dict.fromkeys(words))
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE words USING fts5(word, tokenize=porter, content='')")
        database.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance)")
        database.executemany("INSERT INTO words(rowid, word) VALUES (?, ?)", enumerate(distinct))
        found = dict(database.execute("SELECT doc, term FROM stems WHERE offset = 0"))
    return {word: found.get(number, word) for number, word in enumerate(distinct)}


def nouns(name: str) -> list[str]:
    """The words of a name, spelled alike in the singular and the plural."""
    return list(map(_singular, words(name)))


@lru_cache(maxsize=8192)
def _singular(word: str) -> str:
    return _IRREGULAR.get(word) or _PLURAL.sub(lambda m: "y" if m[1] else "", word)


def simplify_verb(query: str) -> str:
    for phrase, verb in _PHRASAL_VERBS.items():
        query = re.sub(rf"(?i)^\s*(?:{phrase})\b", verb, query)
    return query


def add_implied_words(query: str) -> str:
    """The query, and after it the words that an API would use for its phrases."""
    added = (more for phrase, more in _PHRASES.items() if re.search(rf"(?i)\b({phrase})\b", query))
    return " ".join([query, *added])


def methods_of_verb(word: str) -> list[str]:
    return _METHODS.get("update" if word in _STATE_CHANGES else word, [])


def methods_of_sentence(said: list[str]) -> list[str]:
    """A question reads, and an order such as "ban a user" writes. Else the first verb tells."""
    first, second, *_ = [*said, "", ""]
    if first in _QUESTIONS:
        return ["GET"]
    if second in _OBJECT_OPENERS.split() and first not in FILLER:
        return methods_of_verb(first) or _WRITES
    return next(filter(None, map(methods_of_verb, said)), [])


def wants_one(said: list[str]) -> bool | None:
    """True for "get a file", False for "list files" or "get files", and None if it is no read."""
    if not said or not _CLAUSE_OPENERS.isdisjoint(said) or methods_of_verb(said[0]) != ["GET"]:
        return None
    return LISTING.isdisjoint(said) and not any(map(is_plural, said))


def is_plural(word: str) -> bool:
    return word in _IRREGULAR or (word not in _UNCOUNTED and bool(re.search("[^s]s$", word)))


def synonyms(word: str) -> set[str]:
    forms = {word, word.removesuffix("s"), re.sub("ies$", "y", word)}
    alike = {other for group in _GROUPS if group & forms for other in group} - FILLER
    alike |= {other for pair in _IRREGULAR.items() if word in pair for other in pair}
    return alike.union(_MEANINGS.get(word, "").split())
