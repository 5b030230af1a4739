"""Everything that `make tasks` runs."""

from benchmarks.tasks import code_mode, second_process, tables
from benchmarks.tasks.gitea import Gitea
from benchmarks.tasks.trials import Trials


def run_all(gitea: Gitea) -> int:
    """The exit status."""
    trials = Trials(gitea)
    tables.beside_searchable(trials)
    code_mode.compare(trials)
    second_process.continue_elsewhere(trials)
    tables.over_stdio(trials)
    failures = [f"FAILED {failure}" for failure in dict.fromkeys(trials.failures)]
    print("", *failures or ["Every check passed"], sep="\n")
    return 1 if failures else 0
