"""Bytes in; an HttpResult and what the model reads out. Nothing here does I/O."""
