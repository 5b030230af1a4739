"""Makes tools of a GraphQL schema's root fields, or of named operations."""
