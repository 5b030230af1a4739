"""Text in, tool options out. Every format ends as the options of an ordinary tool."""
