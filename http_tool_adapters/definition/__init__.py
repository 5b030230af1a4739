"""What a tool is: frozen data, parsed once. Nothing here does I/O."""
