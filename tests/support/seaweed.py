"""A real S3 server, SeaweedFS, on loopback and with a seeded bucket."""

import json
import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from tests.support.programs import free_port, listening, program

BUCKET = "reports"
_PATIENCE = 90  # seconds


def object_sizes(count: int = 2500) -> dict[str, int]:
    """Keys to sizes in bytes, which all differ. The largest is not on the first page of 1,000."""
    sizes = random.Random(3).sample(range(1, 2 * count), count)
    sizes[count * 9 // 10] = 10 * count
    return {f"{2020 + n // 500}/report-{n:04}.txt": size for n, size in enumerate(sizes)}


@contextmanager
def s3_server(folder: Path, sizes: dict[str, int]) -> Iterator[str]:
    """Gives the server's address. It needs no credentials, and has the objects in BUCKET."""
    services = ("master", "volume", "filer", "s3")
    ports = {f"{name}.port{kind}": free_port() for name in services for kind in ("", ".grpc")}
    options = ports | {
        "dir": folder,
        "ip": "127.0.0.1",
        "master.telemetry": "false",
        "master.volumeSizeLimitMB": 64,
        "master.electionTimeout": "500ms",
        "volume.max": 20,
        "volume.minFreeSpace": 0,
        "filer.localSocket": folder / "filer.sock",
        "s3.localSocket": folder / "s3.sock",
        "s3.config": folder / "identities.json",
        "s3.port.iceberg": 0,
    }
    anyone = {"name": "anonymous", "actions": ["Admin", "Read", "Write", "List"]}
    (folder / "identities.json").write_text(json.dumps({"identities": [anyone]}))
    command = [program("weed", package="seaweedfs"), "server", "-s3"]
    command += [f"-{name}={value}" for name, value in options.items()]
    url = f"http://127.0.0.1:{ports['s3.port']}"
    try:
        with listening(command, ports["s3.port"], folder / "weed.log", cwd=folder):
            _seed(f"{url}/{BUCKET}", sizes)
            yield url
    finally:
        for name in services:  # No option moves these sockets into the folder.
            socket = f"/tmp/seaweedfs-{name}-grpc-{ports[f'{name}.port.grpc']}.sock"
            Path(socket).unlink(missing_ok=True)


def _seed(bucket: str, sizes: dict[str, int]) -> None:
    deadline = time.monotonic() + _PATIENCE
    with httpx.Client(trust_env=False, timeout=_PATIENCE) as client:

        def put(url: str, size: int = 0) -> None:
            # The port opens before the server has a volume to write to.
            while time.monotonic() < deadline:
                with suppress(httpx.TransportError):
                    response = client.put(url, content=b"x" * size)
                    if not response.is_server_error:
                        response.raise_for_status()
                        return
                time.sleep(0.2)
            raise SystemExit(f"SeaweedFS did not take {url}")

        put(bucket)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(put, [f"{bucket}/{key}" for key in sizes], sizes.values()))
