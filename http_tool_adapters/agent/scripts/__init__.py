"""`run_code`: a model's Python, run in a sandbox whose only way out is our calls."""
