"""Thin wrappers for the frameworks: the only importers of those libraries."""
