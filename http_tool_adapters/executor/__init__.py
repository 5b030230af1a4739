"""The life of a call: approval, references, auth, redirects, retries and pages."""
