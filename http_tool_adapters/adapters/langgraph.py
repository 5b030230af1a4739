"""The context of the LangGraph run that a call is part of."""

import sys
from typing import Any


def run_context() -> Any:
    # If LangGraph has not been imported, no graph is running.
    runtime = sys.modules.get("langgraph.runtime")
    try:
        return runtime and getattr(runtime.get_runtime(), "context", None)
    except (RuntimeError, KeyError):
        return None
