"""JSON Schema: simplifying, outlining and coercing."""
