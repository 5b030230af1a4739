"""Asking before a write, and sending it once however often an agent resumes."""
