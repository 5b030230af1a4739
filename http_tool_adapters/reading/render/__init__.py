"""Fits what was picked into a budget of characters."""
