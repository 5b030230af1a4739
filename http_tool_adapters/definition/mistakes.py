"""What is valid in a definition, but seldom meant."""

import re
from collections.abc import Container, Iterable, Iterator

from http_tool_adapters.definition.schema.signature import Signature
from http_tool_adapters.definition.templates.credentials import names_a_credential
from http_tool_adapters.definition.templates.pairs import Pair

# As API docs and Postman write a variable: first in the URL, or after / or =.
# The brace comes before the look-behind, so that a search can skip straight to it.
_FOREIGN_PLACEHOLDER = re.compile(r"\{(?<![^/=]\{)\{?(\w+)\}\}?")
_SESSION = re.compile(r"sess|sid$", re.I)  # JSESSIONID, PHPSESSID, connect.sid


def find_likely_mistakes(
    url: str, signature: Signature, in_credentials: Container[str], cookies: Iterable[Pair]
) -> Iterator[str]:
    """Words the warnings. `in_credentials` has the keys that stand where a credential goes."""
    for match in _FOREIGN_PLACEHOLDER.finditer(url):
        yield f"url: {match[0]} is sent as it stands; for an argument, write ${{{match[1]}}}"
    # Any cookie is masked like a credential, but one with a default is a setting unless so named.
    plain = [c.value for c in cookies if c.value and not names_a_session(c.name.literal)]
    settings = {placeholder.key for value in plain for placeholder in value.placeholders}
    for key, parameter in signature.parameters.items():
        if key in in_credentials and key.isupper():
            yield f"${{{key}}} is asked of the model; for a variable, write ${{env:{key}}}"
        if key in in_credentials and key not in settings and parameter.schema.get("default"):
            yield f"the model reads the default of {key}; if it is a credential, use a reference"


def names_a_session(cookie: str) -> bool:
    return names_a_credential(cookie) or bool(_SESSION.search(cookie))
