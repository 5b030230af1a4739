"""A developer's function of one value, which may ask for the call's context too."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, Self


class Callback(NamedTuple):
    """It gets the context if a later parameter is named `context` and has no default."""

    function: Callable[..., Any]
    context_parameter: inspect.Parameter | None

    @classmethod
    def of(cls, function: Callable[..., Any]) -> Self:
        try:
            later = list(inspect.signature(function).parameters.values())[1:]
        except (TypeError, ValueError):  # some built-in functions have no signature
            later = []
        wanted = (
            p
            for p in later
            if p.name == "context"
            and p.default is p.empty
            and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        )
        return cls(function, next(wanted, None))

    def bound(self, value: Any, context: Any) -> Callable[[], Any]:
        if self.context_parameter is None:
            return partial(self.function, value)
        if self.context_parameter.kind is inspect.Parameter.POSITIONAL_ONLY:
            return partial(self.function, value, context)
        return partial(self.function, value, context=context)
