"""Lays the results out as tables, for a terminal or for Markdown."""

from dataclasses import dataclass

from maint.bench.cost.results import Results, Summary
from maint.bench.cost.subjects import CACHES, KERNELS, LINKS, WAYS, WHOLE


@dataclass(frozen=True)
class Table:
    title: str
    labels: int
    """How many columns hold words. The rest hold figures, and are set flush right."""
    rows: list[list[str]]
    """The first is the header."""
    note: str = ""

    def as_text(self) -> str:
        return "\n".join("  ".join(row).rstrip() for row in self._padded())

    def as_markdown(self) -> str:
        header, *body = self._padded()
        rule = [
            "-" * (len(cell) - 1) + ("-" if column < self.labels else ":")
            for column, cell in enumerate(header)
        ]
        grid = "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *body])
        return "\n\n".join(filter(None, [f"### {self.title}", grid, self.note]))

    def _padded(self) -> list[list[str]]:
        widths = [max(map(len, column)) for column in zip(*self.rows, strict=True)]
        return [
            [
                cell.ljust(width) if column < self.labels else cell.rjust(width)
                for column, (cell, width) in enumerate(zip(row, widths, strict=True))
            ]
            for row in self.rows
        ]


def tables(results: Results) -> list[Table]:
    """Those for which there are figures."""
    return [
        _kernels(results),
        *([_baselines(results)] if results.ceilings else []),
        _builds(results),
        *([_startups(results)] if results.startups else []),
    ]


def _kernels(results: Results) -> Table:
    timed = ["time, ms", "spread", "ratio"] if results.timings else []
    rows = [["kernel", "build", "registers", *timed]]
    for kernel in KERNELS:
        for way in (way for way in WAYS if way.key in results.builds):
            registers = results.builds[way.key].registers[kernel.key]
            row = [kernel.title if way is WHOLE else "", way.title, str(registers)]
            if timed:
                ms = results.timing(way, kernel).ms
                row += [f"{ms.median:.3f}", f"±{ms.spread / ms.median:.1%}"]
                row += [f"{results.ratio(way, kernel):.2f}"]
            rows.append(row)
    return Table("Kernels", 2, rows)


def _baselines(results: Results) -> Table:
    rows = [["kernel", "unit", "rate", "measured ceiling", "share"]]
    for kernel in KERNELS:
        rate, best = results.timing(WHOLE, kernel).rate, results.best_rate(kernel.ceiling)
        figures = [f"{rate:.2f}", f"{best:.2f}", f"{rate / best:.0%}"]
        rows.append([kernel.title, kernel.ceiling.unit, *figures])
    return Table("Whole-program baselines", 2, rows)


def _builds(results: Results) -> Table:
    rows = [["build", "program, KiB", "clean build, s", "rebuild after one edit, s"]]
    for way in WAYS:
        if cost := results.builds.get(way.key):
            times = [_with_spread(cost.clean_seconds, 2), _with_spread(cost.rebuild_seconds, 2)]
            rows.append([way.title, _kib(cost.program_bytes), *times])
    return Table("Builds", 1, rows)


def _startups(results: Results) -> Table:
    rows = [["device link", "JIT cache", "start-up, ms", "first launch, ms", "cached, KiB"]]
    for link in LINKS:
        for state in CACHES:
            startup = results.startups[link.program][state]
            times = [_with_spread(startup.process_ms, 0), _with_spread(startup.first_launch_ms, 1)]
            title = link.title if state == CACHES[0] else ""
            rows.append([title, state, *times, _kib(startup.cache_bytes)])
    return Table("Start-up after case 15's warning", 2, rows)


def _with_spread(summary: Summary, digits: int) -> str:
    spread = f" ±{summary.spread:.{digits}f}" if summary.samples > 1 else ""
    return f"{summary.median:.{digits}f}{spread}"


def _kib(size: int) -> str:
    return f"{size / 1024:.0f}"
