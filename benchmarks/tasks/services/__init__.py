"""Two sets of tasks on five APIs at once, each described and paged in another way."""
