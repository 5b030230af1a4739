"""Every way out of the sandbox, with every shape of value, in a process whose memory is capped."""

import json
import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_the_host_stays_small_and_its_event_loop_free():
    command = [sys.executable, "-m", "tests.support.hostile", "0", "960"]
    run = subprocess.run(command, capture_output=True, check=True, timeout=900)
    measured = json.loads(run.stdout)
    assert measured["faults"] == []
    assert measured["grown_mib"] < 10 * 16
    assert measured["stall"][0] < 1
