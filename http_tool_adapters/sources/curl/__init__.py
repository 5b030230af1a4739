"""A curl command as tool options. Nothing is executed, and no flag is dropped in silence."""
