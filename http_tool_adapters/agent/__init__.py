"""The tools of `for_agent`, and the answers that they keep and show."""
