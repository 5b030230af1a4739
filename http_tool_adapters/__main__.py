"""`python -m http_tool_adapters` is `http-tools`."""

from http_tool_adapters.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
