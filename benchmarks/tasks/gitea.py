"""An empty Gitea on loopback, and a plain client by which it is seeded and checked."""

import os
import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import httpx

from http_tool_adapters import HttpToolkit
from tests.support.programs import free_port, listening, program, unprivileged

ME, MY_EMAIL = "maintainer", "maintainer@example.com"
_CONFIG = """
RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[service]
DISABLE_REGISTRATION = true
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[indexer]
ISSUE_INDEXER_TYPE = db
[actions]
ENABLED = false
[repository]
DISABLE_MIGRATIONS = true
[mirror]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
"""


class Gitea(NamedTuple):
    """A running server. Its methods use httpx alone, so no check relies on what it checks."""

    url: str
    token: str
    client: httpx.Client

    @property
    def spec_url(self) -> str:
        return f"{self.url}/swagger.v1.json"

    @property
    def api_url(self) -> str:
        return f"{self.url}/api/v1"

    def toolkit(self) -> HttpToolkit:
        return toolkit(self.url, self.token)

    def send(self, method: str, path: str, as_user: str = ME, /, **body: Any) -> Any:
        response = self.client.request(method, path, json=body or None, headers={"Sudo": as_user})
        if not response.is_success:
            raise RuntimeError(f"{method} {path}: {response.status_code} {response.text}")
        return response.json() if response.content else None

    def rows(self, path: str, **query: Any) -> list[Any]:
        rows: list[Any] = []
        for page in count(1):
            response = self.client.get(path, params=query | {"limit": 50, "page": page})
            rows += response.raise_for_status().json() or []
            if "next" not in response.links:
                break
        return rows

    def file(self, repo: str, path: str, ref: str = "main") -> bytes | None:
        response = self.client.get(f"/repos/{repo}/raw/{path}", params={"ref": ref})
        return None if response.status_code == 404 else response.raise_for_status().content


def toolkit(url: str, token: str) -> HttpToolkit:
    return HttpToolkit.from_openapi(
        f"{url}/swagger.v1.json", base_url=f"{url}/api/v1", auth={"type": "bearer", "token": token}
    )


@contextmanager
def running_gitea() -> Iterator[Gitea]:
    port, account = free_port(), unprivileged()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "app.ini").write_text(_CONFIG.format(port=port))
        gitea = program("gitea")
        if account:
            gitea = shutil.copy(gitea, folder)  # root's own folders may be closed to that account
            for path in (folder, folder / "app.ini"):
                os.chown(path, account["user"], account["group"])
        command = [gitea, "--work-path", name, "--config", f"{name}/app.ini"]
        options = {"cwd": name, "env": {"HOME": name, "PATH": os.environ["PATH"]}, **account}
        with listening([*command, "web"], port, folder / "output.log", **options):
            url, token = f"http://127.0.0.1:{port}", _first_user(command, options)
            headers = {"Authorization": f"Bearer {token}"}
            with httpx.Client(
                base_url=f"{url}/api/v1", headers=headers, timeout=60, trust_env=False
            ) as client:
                yield Gitea(url, token, client)


def _first_user(command: list[str], options: dict[str, Any]) -> str:
    """Creates an administrator, and gives its token."""
    create = ["admin", "user", "create", "--admin", "--username", ME, "--email", MY_EMAIL]
    create += ["--password", secrets.token_hex(), "--must-change-password=false", "--access-token"]
    printed = subprocess.check_output([*command, *create], text=True, **options)
    return next(line for line in printed.splitlines() if "Access token" in line).split()[-1]
