"""How the command ends when its streams are closed, or a signal comes."""

import json
import signal
import subprocess
import sys

import psutil
import pytest

from http_tool_adapters import HttpToolkit
from tests.support.servers import eventually

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs sh and signals")
COMMAND = [sys.executable, "-m", "http_tool_adapters"]


@pytest.fixture
def file(make, tmp_path):
    HttpToolkit([make()]).save(tmp_path / "tools.yaml")
    return str(tmp_path / "tools.yaml")


def test_a_call_with_its_output_closed(file, server):
    shell = ["sh", "-c", '"$@" >&- <&-', "sh"]
    run = subprocess.run([*shell, *COMMAND, "call", file, "t"], capture_output=True)
    assert (run.returncode, len(server.received)) == (0, 1)
    assert b"Traceback" not in run.stderr


def test_sigterm_in_mid_script_ends_the_worker(file, server):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    hello["clientInfo"] = {"name": "test", "version": "1"}
    script = {"name": "run_code", "arguments": {"code": "call('t')\nwhile True: pass"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": script},
    ]
    command = [*COMMAND, "serve", file, "--code", "read"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as serving:
        for message in messages:
            serving.stdin.write(json.dumps({"jsonrpc": "2.0"} | message).encode() + b"\n")
            serving.stdin.flush()
            if message.get("id") == 1:
                serving.stdout.readline()
        assert eventually(lambda: server.received)
        workers = psutil.Process(serving.pid).children()
        assert eventually(lambda: any(worker.cpu_times().user > 0.1 for worker in workers))
        serving.terminate()
        assert serving.wait(20) == -signal.SIGTERM
    _, left = psutil.wait_procs(workers, timeout=2)
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in left)
