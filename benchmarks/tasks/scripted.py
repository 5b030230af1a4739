"""Everything that `make tasks` runs."""

from benchmarks.tasks import code_mode, second_process, tables
from benchmarks.tasks.conversation import through_langchain
from benchmarks.tasks.services.solutions import SOLUTIONS
from benchmarks.tasks.sets import SETS, start_servers
from benchmarks.tasks.trials import Trials, format_report


def run_sets(names: list[str]) -> int:
    """Give the exit status."""
    failures = []
    for name in names:
        with start_servers(name) as server:
            trials = Trials(server, SETS[name])
            (_run_on_gitea if name == "gitea" else _run_on_services)(trials)
        failures += [f"FAILED {failure}" for failure in dict.fromkeys(trials.failures)]
    print("", *failures or ["Every check passed"], sep="\n")
    return 1 if failures else 0


def _run_on_gitea(trials: Trials) -> None:
    tables.beside_searchable(trials)
    code_mode.compare(trials)
    second_process.continue_elsewhere(trials)
    tables.over_stdio(trials)


def _run_on_services(trials: Trials) -> None:
    kit = trials.server.toolkit()
    send, talks, verdicts = through_langchain(kit.for_agent(code="write")), {}, {}
    for name in trials.tasks:
        failed_before = len(trials.failures)
        talks[name] = trials.run(name, "for_agent", send, SOLUTIONS[name])
        verdicts[name] = "WRONG" if trials.failures[failed_before:] else "right"
    print(f"Scripted solutions on {len(kit)} operations", format_report(talks, verdicts), sep="\n")
