"""Everyday tasks on real servers: `make tasks`."""
