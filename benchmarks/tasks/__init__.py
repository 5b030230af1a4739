"""Everyday tasks on a real Gitea: `make tasks`."""
