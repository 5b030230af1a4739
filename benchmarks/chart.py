"""The chart in docs/performance.md."""

from pathlib import Path
from statistics import median

from matplotlib.figure import Figure

from benchmarks.calls import BY_HAND, FLOOR, OURS, STOCK
from benchmarks.measuring import Times


def draw(cases: dict[str, Times], path: Path) -> None:
    figure = Figure(figsize=(10, 4.4), layout="constrained")
    figure.suptitle("Milliseconds per call through a LangChain tool (less is better)")
    names = [STOCK, BY_HAND, OURS, FLOOR]
    for axes, (case, times) in zip(
        figure.subplots(2, 2, sharey=True).flat, cases.items(), strict=True
    ):
        milliseconds = [median(times[name]) * 1000 for name in names]
        bars = axes.barh(
            names, milliseconds, color=["#1f6feb" if name == OURS else "#afb8c1" for name in names]
        )
        axes.bar_label(bars, fmt="%.2f", padding=3)
        axes.set(
            title=case, xticks=[], xlim=(0, max(milliseconds) * 1.15), ylim=(len(names) - 0.4, -0.6)
        )
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    figure.savefig(path, dpi=100)
