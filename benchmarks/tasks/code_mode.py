"""The same scripts in `run_code` and in FastMCP's `CodeMode`, each behind an in-process client."""

import re
import time
from functools import partial
from statistics import median

import fastmcp
import httpx2
import mcp
from fastmcp.experimental.transforms.code_mode import CodeMode

from benchmarks.measuring import in_rounds, ratio
from benchmarks.tasks import looking_up, with_for_agent
from benchmarks.tasks.conversation import Conversation, Send, Solution
from benchmarks.tasks.gitea import Gitea
from benchmarks.tasks.mcp_clients import through_mcp
from benchmarks.tasks.openapi3 import as_openapi3
from benchmarks.tasks.scripts import SCRIPTS, Script
from benchmarks.tasks.trials import Trials

_ROUNDS = 5
_MATCHES = 8  # as in our search; left to itself, its search gives far more
_ROW = "{:<15}{:>18}{:>18}{:>18}{:>18}{:>8}"
# Our two functions in its terms, so that it also reads pages and makes calls side by side.
_PRELUDE = """
import asyncio

async def body_of(name, arguments):
    body = await call_tool(name, arguments)
    return body["result"] if isinstance(body, dict) and list(body) == ["result"] else body

async def call(name, arguments, pages):
    rows = []
    for page in range(1, pages + 1):
        more = await body_of(name, {**arguments, "page": page})
        rows += more
        if len(more) < arguments["limit"]:
            break
    return rows

async def call_each(name, each):
    bodies = await asyncio.gather(*[body_of(name, arguments) for arguments in each])
    return [{"body": body} for body in bodies]
"""


def compare(trials: Trials) -> None:
    print(f"\nOne script each: for_agent / FastMCP's CodeMode (medians of {_ROUNDS} rounds)")
    print(_ROW.format("task", "calls", "characters", "of the reply", "script's ms", "ratio"))
    ours = mcp.Client(trials.server.toolkit().for_agent(code="write").to_mcp())
    theirs = fastmcp.Client(_server(trials.server))
    with through_mcp(ours) as to_ours, through_mcp(theirs) as to_theirs:
        for name, script in SCRIPTS.items():
            contenders = {
                "for_agent": (to_ours, partial(with_for_agent.run_script, script)),
                "CodeMode": (to_theirs, partial(_run_script, script)),
            }
            _compare_one(trials, name, contenders)
        print(f"If the model gives CodeMode's search limit={_MATCHES}, its look-ups alone take:")
        for name, script in SCRIPTS.items():
            talk = Conversation(to_theirs)
            looking_up.in_code_mode(talk, *script.operations, limit=_MATCHES)
            print(f"{name:<15}{talk.calls:>3} calls{talk.characters:>8,} characters")


def _compare_one(trials: Trials, task: str, contenders: dict[str, tuple[Send, Solution]]) -> None:
    talks: dict[str, Conversation] = {}

    def seconds_of_script(name: str) -> float:
        send, solution = contenders[name]
        durations = []

        def timed(tool: str, arguments: dict[str, object]) -> str:
            start = time.perf_counter()
            text = send(tool, arguments)
            durations.append(time.perf_counter() - start)
            return text

        talks[name] = trials.run(task, name, timed, solution)
        return durations[-1]

    times = in_rounds({name: partial(seconds_of_script, name) for name in contenders}, _ROUNDS)
    columns = [
        (talk.calls, talk.characters, len(talk.replies[-1][1]), round(1000 * median(times[name])))
        for name, talk in talks.items()
    ]
    relative = ratio(times, "for_agent", "CodeMode")
    pairs = [f"{ours:,} / {theirs:,}" for ours, theirs in zip(*columns, strict=True)]
    print(_ROW.format(task, *pairs, f"{relative:.2f}"), flush=True)
    trials.expect(relative <= 1, f"{task}: run_code took longer than CodeMode")
    reads_no_more = talks["for_agent"].characters <= talks["CodeMode"].characters
    trials.expect(reads_no_more, f"{task}: the model read more than with CodeMode")


def _server(gitea: Gitea) -> fastmcp.FastMCP:
    client = httpx2.AsyncClient(
        base_url=gitea.api_url,
        headers={"Authorization": f"Bearer {gitea.token}"},
        timeout=30,
        trust_env=False,
    )
    spec = as_openapi3(gitea.client.get(gitea.spec_url).text)
    # Gitea answers null where its spec promises a value.
    server = fastmcp.FastMCP.from_openapi(spec, client, validate_output=False)
    server.add_transform(CodeMode())
    return server


def _run_script(script: Script, talk: Conversation) -> str:
    looking_up.in_code_mode(talk, *script.operations)
    *steps, result = re.sub(r"\bcall(_each)?\(", r"await \g<0>", script.code).splitlines()
    return talk.text("execute", {"code": "\n".join([_PRELUDE, *steps, f"return {result}"])})
