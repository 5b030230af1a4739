"""Display and forms for Jupyter."""
