"""From the words of a request in English to those that API descriptions use."""

import re

from http_tool_adapters.definition.names import words

_FILLER = """
    a about am an and any are as at be been by can do does for from has have how i if in into is it
    its many me much my no not of off on one or our out please so some that the their them this to
    up was we what when where whether which who with you your
"""
_INTENTS = {
    "GET": "get list read fetch retrieve show view see find look search check download display "
    "browse inspect count what which who when where whether how",
    "POST": "create add new make register open start send submit upload invite issue generate "
    "attach link assign restore recover undelete",
    "PUT PATCH POST": "update change edit modify replace rename move extend adjust",
    "DELETE": "delete remove erase discard destroy purge drop throw wipe revoke unassign",
}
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
)

# Chinese and Japanese have no spaces, so each of their characters is a word.
_TOKEN = re.compile(r"[^\W_\u3040-\u9fff]+|[^\W_]")
# Where an ID goes on in another alphabet.
_HUMP = re.compile(r"(?<=[a-z])(?=[\u0370-\uffff])")

FILLER = frozenset(_FILLER.split())
_METHODS = {word: methods.split() for methods, text in _INTENTS.items() for word in text.split()}
_GROUPS = [frozenset(group.split()) for group in _SYNONYMS]


def terms(text: str) -> list[str]:
    """The words of a text, with those of camelCase names apart as well as joined."""
    return [
        term
        for token in _TOKEN.findall(_HUMP.sub(" ", text))
        for term in dict.fromkeys([token.lower(), *(words(token) if token.isascii() else ())])
    ]


def likely_methods(query: list[str]) -> list[str]:
    """Going by the first word that tells."""
    return next((_METHODS[word] for word in query if word in _METHODS), [])


def synonyms(word: str) -> set[str]:
    forms = {word, word.removesuffix("s")}
    return {other for group in _GROUPS if group & forms for other in group} - FILLER
