"""Our requests beside newman's, for each collection: `python -m benchmarks.postman FOLDER`.

Nothing is sent to the hosts that a collection names. Needs node and npm, or micromamba.
"""

import json
import sys
import tempfile
from pathlib import Path

from tests.support.newman import compare


def main(folder: str) -> bool:
    """Whether no request differs."""
    agrees = True
    for path in sorted(Path(folder).glob("*.json")):
        with tempfile.TemporaryDirectory() as scratch:
            verdicts = compare(json.loads(path.read_bytes()), Path(scratch))
        others = {name: verdict for name, verdict in verdicts.items() if verdict != "same"}
        skipped = sum(verdict.startswith("skipped") for verdict in others.values())
        print(
            f"{path.name}: {len(verdicts)} requests, {len(verdicts) - len(others)} the same, "
            f"{skipped} skipped, {len(others) - skipped} different"
        )
        for name, verdict in others.items():
            print(f"  {name}: {verdict[:400]}")
        agrees &= skipped == len(others)
    return agrees


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1]))
