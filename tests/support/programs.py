"""Finds the servers' programs, and runs one on loopback."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

_PATIENCE = 60  # seconds


def program(name: str, package: str = "") -> str:
    """From PATH, or else installed in this environment from conda-forge."""
    prefix = Path(sys.prefix) / "conda" / name
    if found := shutil.which(name) or shutil.which(prefix / "bin" / name):
        return found
    if not shutil.which("micromamba"):
        raise SystemExit(f"This needs {name} on PATH, or micromamba to install it")
    create = ["micromamba", "create", "--yes", "--quiet", "--prefix", prefix]
    subprocess.run(
        [*create, "--override-channels", "--channel", "conda-forge", package or name], check=True
    )
    return str(prefix / "bin" / name)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def listening(command: list[str], port: int, log: Path, **options: Any) -> Iterator[None]:
    with (
        log.open("w") as output,
        subprocess.Popen(command, stdout=output, stderr=output, **options) as process,
    ):
        try:
            deadline = time.monotonic() + _PATIENCE
            while not _is_open(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    name = Path(command[0]).name
                    raise SystemExit(f"{name} did not start:\n{log.read_text()[-2000:]}")
                time.sleep(0.05)
            yield
        finally:
            process.kill()  # its data is thrown away


def unprivileged() -> dict[str, Any]:
    """Options of `Popen` for a program that will not run as root."""
    if os.geteuid() != 0:
        return {}
    import pwd

    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _is_open(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
