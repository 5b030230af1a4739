"""Runs the benchmarks against nginx on loopback, and draws the chart."""

import argparse
import os
import platform
from pathlib import Path

from benchmarks.nginx import nginx

PARTS = (
    "calls", "release", "scaling", "soak", "answers", "kept", "masking", "growth", "import",
    "building", "import_growth", "formats",
)  # fmt: skip


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    chosen = parser.parse_args().only
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    with nginx() as server:
        # Only now, because aiohttp reads SSL_CERT_FILE when it is imported.
        from benchmarks import (
            calls,
            chart,
            costs,
            formats,
            growth,
            import_growth,
            kept,
            load,
            masking,
            release,
        )

        parts = {
            "calls": lambda: chart.draw(calls.run(server.urls), Path("docs/performance.png")),
            "release": lambda: release.run(server.urls),
            "scaling": lambda: load.scaling(server.urls["https"]),
            "soak": lambda: load.soak(server.urls["https"]),
            "answers": lambda: costs.large_answers(server.serve),
            "kept": lambda: kept.run(server.serve),
            "masking": masking.run,
            "formats": formats.run,
            "growth": growth.run,
            "import_growth": import_growth.run,
            "import": costs.importing,
            "building": costs.building,
        }
        for name in chosen:
            parts[name]()


main()
