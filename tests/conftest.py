import gc
import os
import socket
import ssl
import subprocess
import sys
from contextlib import ExitStack, closing
from ipaddress import ip_address

import pytest
import trustme
from hypothesis import HealthCheck, settings

from http_tool_adapters import HttpTool, HttpToolkit
from tests.support import ways
from tests.support.agents import Agent
from tests.support.servers import Server
from tests.support.specs import spec

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """The frameworks' modules would otherwise make every full garbage collection slow."""
    gc.freeze()


def pytest_make_parametrize_id(val, argname):
    """Bytes may hold a time, as gzip's do, and workers must agree on each test's name."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith(
            ("LANGSMITH_", "LANGCHAIN_", "OPENAI_")
        ):
            monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def dns(monkeypatch):
    """Names to addresses, or to a function that gives them. No look-up leaves the machine."""
    names = {"localhost": ["127.0.0.1"]}
    real = socket.getaddrinfo

    def getaddrinfo(host, *args, **kwargs):
        host = host.decode() if isinstance(host, bytes) else host
        try:
            addresses = names[host] if host in names else [str(ip_address(host))]
        except ValueError:
            raise socket.gaierror(socket.EAI_NONAME, "not in the test's table") from None
        addresses = addresses() if callable(addresses) else addresses
        return [entry for address in addresses for entry in real(address, *args, **kwargs)]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return names


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda *args, **kwargs: stack.enter_context(closing(Server(*args, **kwargs)))


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def other(serve):
    """A second origin on the same host, which the default guard allows."""
    return serve()


@pytest.fixture
def make(server):
    """A tool for a path on `server`."""
    return lambda path="/", **options: HttpTool(**{"name": "t", "url": server.url + path} | options)


@pytest.fixture
def dead_url():
    with socket.socket() as bound_but_not_listening:
        bound_but_not_listening.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{bound_but_not_listening.getsockname()[1]}"


@pytest.fixture(params=ways.ASKS)
def ask(request):
    return request.param


@pytest.fixture(params=[ways.sync_call, ways.async_call])
def call(request):
    return request.param


class Authority:
    def __init__(self, folder):
        self.ca, self.folder = trustme.CA(), folder
        self.path = str(folder / "ca.pem")
        self.ca.cert_pem.write_to_path(self.path)

    def server_context(self, *names, clients=ssl.CERT_NONE, **validity):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.ca.issue_cert(*names or ["127.0.0.1"], **validity).configure_cert(context)
        self.ca.configure_trust(context)
        context.verify_mode = clients
        return context

    def client_files(self):
        """The certificate, the key, and both in one file."""
        leaf = self.ca.issue_cert("client.test")
        blobs = leaf.cert_chain_pems[0], leaf.private_key_pem, leaf.private_key_and_cert_chain_pem
        paths = [self.folder / name for name in ("cert.pem", "key.pem", "both.pem")]
        for blob, path in zip(blobs, paths, strict=True):
            blob.write_to_path(path)
        return paths


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path)


@pytest.fixture
def convert(server, tmp_path):
    """The one tool of a one-operation spec, after a trip through a saved file."""

    def convert(operation, path="/x", method="post", schemas=None, **options):
        kit = HttpToolkit.from_openapi(
            spec({path: {method: operation}}, **schemas or {}), server.url, **options
        )
        assert kit.skipped == {}
        kit.save(tmp_path / "saved.yaml")
        [tool], [reloaded] = kit, HttpToolkit.from_file(tmp_path / "saved.yaml")
        assert (reloaded.to_dict(), reloaded.schema) == (tool.to_dict(), tool.schema)
        return reloaded

    return convert


@pytest.fixture
def read(make, server):
    """What a model reads of a body. `more_pages` says that the service has a further page."""

    def read(body, max_chars=8000, *, status=200, more_pages=False, **reading):
        headers = {"Link": '</next>; rel="next"'} if more_pages else {}
        if isinstance(body, str):
            body, headers = body.encode(), headers | {"Content-Type": "text/plain"}
        server.answer(body, status, headers)
        reply = Agent(make(), max_chars=max_chars).call(**reading)
        assert len(reply.text) <= max_chars
        return reply

    return read


@pytest.fixture(scope="session")
def other_process():
    command = [sys.executable, "-m", "tests.support.pauses"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield process
