"""nginx on loopback, over HTTP and HTTPS."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import trustme

_CONFIG = """
daemon off; master_process off; pid nginx.pid; error_log stderr crit;
events { worker_connections 4096; }
http {
    access_log off; keepalive_requests 1000000; default_type application/json;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    server {
        listen 127.0.0.1:HTTP_PORT backlog=2048;
        listen 127.0.0.1:HTTPS_PORT ssl backlog=2048;
        ssl_certificate server.pem; ssl_certificate_key server.pem;
        location / { return 200 '{"city":"$arg_city","current":{"temp":18.5,"sky":"clear"}}'; }
        location /files { root .; }
        location /slow { limit_rate 200; return 200 'SLOW_BODY'; }
        location /hang-up { return 444; }
    }
}
"""


class Nginx(NamedTuple):
    urls: dict[str, str]  # by scheme
    folder: Path

    def serve(self, content: bytes) -> str:
        path = self.folder / "files" / str(hash(content))
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        return f"{self.urls['http']}/files/{path.name}"


@contextmanager
def nginx() -> Iterator[Nginx]:
    """Clients that are imported after this trust its certificate."""
    program = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    if program is None:
        raise SystemExit("The benchmark needs nginx. On Debian: apt-get install nginx-light")
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        ports = {"http": a.getsockname()[1], "https": b.getsockname()[1]}
    with tempfile.TemporaryDirectory() as name:
        folder, authority = Path(name), trustme.CA()
        authority.issue_cert("127.0.0.1", "localhost").private_key_and_cert_chain_pem.write_to_path(
            folder / "server.pem"
        )
        authority.cert_pem.write_to_path(folder / "ca.pem")
        # One certificate is the cheapest bundle for the peers that load it on every call.
        os.environ["SSL_CERT_FILE"] = os.environ["REQUESTS_CA_BUNDLE"] = str(folder / "ca.pem")
        os.environ["no_proxy"] = "127.0.0.1,localhost"
        config = _CONFIG.replace("HTTP_PORT", str(ports["http"])).replace(
            "HTTPS_PORT", str(ports["https"])
        )
        (folder / "nginx.conf").write_text(config.replace("SLOW_BODY", "x" * 3000))
        with subprocess.Popen([program, "-p", name, "-c", "nginx.conf", "-e", "stderr"]) as process:
            try:
                _wait_for(ports["https"])
                yield Nginx(
                    {scheme: f"{scheme}://127.0.0.1:{port}" for scheme, port in ports.items()},
                    folder,
                )
            finally:
                process.terminate()


def _wait_for(port: int) -> None:
    for _ in range(100):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    raise SystemExit("nginx did not start")
