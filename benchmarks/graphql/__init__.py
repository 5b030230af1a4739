"""GraphQL on real schemas: every root field, the cost of an import, and tasks for a model."""
