"""A definition and arguments in, an httpx.Request out. Nothing here does I/O."""
