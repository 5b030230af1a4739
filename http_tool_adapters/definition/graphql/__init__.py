"""The `graphql` option, compiled. Only `operation` and `option` load without graphql-core."""
