"""The only code that sends a request."""
