"""Credentials for one call: references, signing and OAuth2."""
