"""A tool's arguments: their JSON Schema, and the check of their values."""
