"""Thin wrappers for the frameworks and for notebooks: the only importers of those libraries."""
