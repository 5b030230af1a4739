"""Tool files: our own format, which is also written, and two others that are only read."""
