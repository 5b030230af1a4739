"""Postman collections 2.0 and 2.1. Scripts are never run, and no file that one names is read."""
