"""Picks from an answer: select, search, sort and fields."""
