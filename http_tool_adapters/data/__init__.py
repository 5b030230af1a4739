"""JSON values, paths, schemas and naming habits. Nothing here knows of tools or requests."""
