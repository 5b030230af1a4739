"""Text with placeholders, parsed for each part of a request."""
