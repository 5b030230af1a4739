"""What is valid in a definition, but seldom meant."""

import re
from collections.abc import Container, Iterator

from http_tool_adapters.definition.schema.signature import Signature
from http_tool_adapters.definition.templates.credentials import (
    MIN_MASKED_LENGTH,
    names_a_credential,
)

# As API docs and Postman write a variable: first in the URL, or after / or =.
# The brace comes before the look-behind, so that a search can skip straight to it.
_FOREIGN_PLACEHOLDER = re.compile(r"\{(?<![^/=]\{)\{?(\w+)\}\}?")


def likely_mistakes(
    url: str, signature: Signature, in_credentials: Container[str]
) -> Iterator[str]:
    """Words the warnings. `in_credentials` has the keys that stand where a credential goes."""
    for match in _FOREIGN_PLACEHOLDER.finditer(url):
        yield f"url: {match[0]} is sent as it stands; for an argument, write ${{{match[1]}}}"
    for key, parameter in signature.parameters.items():
        if key in in_credentials and key.isupper():
            yield f"${{{key}}} is asked of the model; for a variable, write ${{env:{key}}}"
        default = str(parameter.schema.get("default") or "")
        # Any cookie may be a credential, but a short word under a plain name is a setting.
        may_be_secret = default and (len(default) >= MIN_MASKED_LENGTH or names_a_credential(key))
        if key in in_credentials and may_be_secret:
            yield f"the model reads the default of {key}; if it is a credential, use a reference"
