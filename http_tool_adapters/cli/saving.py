"""`save`: writes a tool file."""

import re
from argparse import Namespace
from pathlib import Path

from http_tool_adapters import Bearer, HttpToolkit
from http_tool_adapters.cli.messages import UsageError, say


def save_tools(kit: HttpToolkit, options: Namespace) -> int:
    path = Path(options.file)
    if path.exists() and Path(options.source).exists() and path.samefile(options.source):
        raise UsageError("FILE is SOURCE itself, which would be lost; name another file")
    if path.exists() and not path.is_file():
        raise UsageError("FILE is a folder or a device; name a file, such as tools.yaml")
    if options.bearer and "${" not in options.bearer:
        # One variable for the file, where the library would name one for each tool.
        variable = "_".join([*re.findall(r"[A-Z][A-Z0-9]*", path.stem.upper()), "TOKEN"])
        kit = kit.replace(auth=Bearer(f"${{env:{variable}}}"))
        say(f"warning: the token is left out; set the environment variable {variable}")
    try:
        kit.save(path)
    except OSError as error:
        raise UsageError(f"{path}: cannot be written ({error.strerror}); name another") from None
    say(f"saved {len(kit)} {'tool' if len(kit) == 1 else 'tools'} to {path}")
    return 0
