"""Swagger 2.0 and OpenAPI 3.x. A spec is untrusted text: none of it becomes a placeholder."""
