"""What masking costs, and how that grows with the answer."""

import json
import time
import timeit
from collections.abc import Callable
from functools import partial
from urllib.parse import quote

import httpx

from benchmarks.measuring import in_rounds, ratio, report
from http_tool_adapters.response.answer import Response
from http_tool_adapters.response.decoding import decode_response
from http_tool_adapters.response.masking import Redactor, mask_answer

TOKEN = "sk-Zq81xTm4/" + "a-b_" * 12 + "a"
WITHOUT_ECHO = {
    "no echo": "Plain words, as most answers have",
    "no echo, with escapes": 'Café "Ost"\n/a%20b?c=1&amp;d=%2F',
}
WITH_ECHOES = {
    "near-echoes": TOKEN[:-1],
    "escaped near-echoes": quote(TOKEN[:-1], safe="").replace("Z", "%5A"),
    "echoes": TOKEN,
    "escaped echoes": quote(TOKEN, safe="").replace("Z", "&#90;"),
}


def _cpu_seconds(work: Callable[[], object]) -> float:
    return timeit.timeit(work, "import gc; gc.enable()", timer=time.process_time, number=1)


def _content(text: str, size: int) -> bytes:
    row = {"id": 1000, "text": text, "tags": ["a", "b"]}
    return json.dumps([row] * (size // len(json.dumps(row)))).encode()


def _masking(content: bytes) -> Callable[[], float]:
    redactor = Redactor()
    redactor.add_secrets([TOKEN])
    answer = decode_response(
        Response(200, httpx.Headers({"Content-Type": "application/json"}), content)
    )
    return partial(_cpu_seconds, partial(mask_answer, answer, redactor.secrets))


def run() -> None:
    print("\nMasking a JSON list with the same text in every row, in CPU time")
    for name, text in (WITHOUT_ECHO | WITH_ECHOES).items():
        small, large = (_masking(_content(text, size)) for size in (200_000, 2_000_000))
        times = in_rounds({"small": small, "large": large}, 5)
        report(f"{name}: time for 2 MB over time for 0.2 MB", ratio(times, "large", "small"), 12)
    for name, text in WITHOUT_ECHO.items():
        content = _content(text, 20_000_000)
        parsing = partial(_cpu_seconds, partial(json.loads, content))
        times = in_rounds({"masking": _masking(content), "parsing": parsing}, 3)
        report(f"{name}: time for 20 MB over json.loads", ratio(times, "masking", "parsing"))


if __name__ == "__main__":
    run()
