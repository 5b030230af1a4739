"""Reads every paged GET of a folder of specs, from services that are built from their schemas."""
