"""Lays the results out as Markdown, for the terminal and for docs/cost.md."""

import textwrap
from collections.abc import Iterator

from labkit.markdown import table
from maint.bench.cost.results import (
    KERNELS,
    LINKS,
    PROBES,
    PROGRAMS,
    WAYS,
    Results,
    Summary,
    Timing,
)

Rows = Iterator[list[str]]


def as_markdown(results: Results) -> str:
    """The tables for which there are figures."""
    parts = [textwrap.fill(f"Measured with {results['machine']}.", 80)]
    for title, rows in [
        ("Kernels", list(_kernels(results))),
        ("Whole-program baselines", list(_baselines(results))),
        ("Builds", list(_builds(results))),
        ("Start-up after case 15's warning", list(_startups(results))),
    ]:
        if len(rows) > 1:
            parts += [f"### {title}", table(rows)]
    return "\n\n".join(parts) + "\n\n"


def _kernels(results: Results) -> Rows:
    timings = results["timings"]
    yield ["kernel", "build", "registers", *(["time, ms", "spread", "ratio"] if timings else [])]
    for kernel, (title, _) in KERNELS.items():
        for way, cost in results["builds"].items():
            row = [title if way == "whole" else "", WAYS[way], str(cost["registers"][kernel])]
            if timings:
                ms, whole = (timings[PROGRAMS[each]][kernel]["ms"] for each in (way, "whole"))
                row += [f"{ms['median']:.3f}", f"±{ms['spread'] / ms['median']:.1%}"]
                row += [f"{ms['median'] / whole['median']:.2f}"]
            yield row


def _baselines(results: Results) -> Rows:
    yield ["kernel", "unit", "rate", "measured ceiling", "share"]
    for kernel, timing in results["timings"].get(PROGRAMS["whole"], {}).items():
        title, unit = KERNELS[kernel]
        rate, best = _rate(timing), max(_rate(results["ceilings"][probe]) for probe in PROBES[unit])
        yield [title, unit, f"{rate:.2f}", f"{best:.2f}", f"{rate / best:.0%}"]


def _builds(results: Results) -> Rows:
    yield ["build", "program, KiB", "clean build, s", "rebuild after one edit, s"]
    for way, cost in results["builds"].items():
        times = [_with_spread(cost["clean_seconds"], 2), _with_spread(cost["rebuild_seconds"], 2)]
        yield [WAYS[way], f"{cost['program_bytes'] / 1024:.0f}", *times]


def _startups(results: Results) -> Rows:
    yield ["device link", "JIT cache", "start-up, ms", "first launch, ms", "cached, KiB"]
    for program, by_state in results["startups"].items():
        for state, took in by_state.items():
            times = [_with_spread(took["process_ms"], 0), _with_spread(took["first_launch_ms"], 1)]
            title = LINKS[program] if state == "cold" else ""
            yield [title, state, *times, f"{took['cache_bytes'] / 1024:.0f}"]


def _rate(timing: Timing) -> float:
    """In TFLOP/s or TB/s."""
    return timing["work"] / timing["ms"]["median"] / 1e9


def _with_spread(summary: Summary, digits: int) -> str:
    spread = f" ±{summary['spread']:.{digits}f}" if summary["samples"] > 1 else ""
    return f"{summary['median']:.{digits}f}{spread}"
