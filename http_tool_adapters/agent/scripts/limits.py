"""The limits of one script."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple, TypedDict

from http_tool_adapters.definition.options import unknown_keys
from http_tool_adapters.errors import DefinitionError

MAX_PRINTED = 10 * 1024 * 1024  # bytes
MODULES = (
    "base64, collections, csv, datetime, decimal, functools, hashlib, itertools, json, math, "
    "random, re, statistics, time"
)


class CodeLimits(TypedDict, total=False):
    """The keys of `code_limits`. `memory` is in bytes."""

    seconds: float
    cpu_seconds: float
    memory: int
    calls: int


class Limits(NamedTuple):
    """`code_limits`, with its defaults."""

    seconds: float = 120
    cpu_seconds: float = 10
    memory: int = 256 * 1024 * 1024
    calls: int = 200


def parse_limits(given: Any) -> Limits:
    if not isinstance(given, Mapping):
        raise DefinitionError("code_limits: must be a mapping")
    faults = unknown_keys(map(str, given), Limits._fields)
    for key in given.keys() & Limits._fields:
        is_time = key.endswith("seconds")
        kinds = (int, float) if is_time else (int,)
        if type(given[key]) not in kinds or not 0 < given[key] < math.inf:
            faults.append(f"{key}: must be a positive {'number' if is_time else 'integer'}")
    if faults:
        raise DefinitionError(*(f"code_limits.{fault}" for fault in faults))
    return Limits(**given)
