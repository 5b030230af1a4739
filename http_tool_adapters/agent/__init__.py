"""`for_agent`: a few tools by which a model finds, calls, reads and scripts any API."""
