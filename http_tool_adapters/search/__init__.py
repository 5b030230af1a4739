"""Finding one tool among many, for a program and for a model."""
