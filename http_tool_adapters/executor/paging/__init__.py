"""Reading further pages of an answer."""
