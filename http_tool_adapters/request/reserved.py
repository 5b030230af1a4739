"""OpenAPI's `allowReserved`: a field's value keeps its punctuation and its own escapes."""

import re
from urllib.parse import unquote

# Never & ; = + or #, which would end the value or change it, nor brackets, which no query may hold.
_KEPT = "|".join(f"{ord(character):X}" for character in ":/?@!$'()*")
_IN_ITEM = re.compile(f"%(?:{_KEPT}|25(?=[0-9A-Fa-f]{{2}}))")
_IN_WHOLE = re.compile(f"{_IN_ITEM.pattern}|%2C")


def with_reserved(encoded: str, has_items: bool) -> str:
    """Takes back the escapes that are not needed. A comma would start another item."""
    return (_IN_ITEM if has_items else _IN_WHOLE).sub(lambda match: unquote(match[0]), encoded)
