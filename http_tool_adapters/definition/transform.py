"""The `transform` option."""

import inspect
from collections.abc import Callable
from typing import Any

from http_tool_adapters.errors import DefinitionError

# From an HttpResult and the call's context to a body.
Transform = Callable[[Any, Any], Any]


def check_transform(given: Any) -> Transform:
    try:
        inspect.signature(given).bind("result", "context")
    except TypeError:
        raise DefinitionError("transform: must be a function of (result, context)") from None
    except ValueError:  # some built-in functions have no signature
        pass
    transform: Transform = given
    return transform
