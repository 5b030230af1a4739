"""Paths into a JSON answer."""
