"""Writes the cells' outcomes for docs/matrix.md: a count, and the cells that differ."""

import textwrap
from collections import defaultdict

from labkit.toolchain.packages import TOOLKITS
from linklab.catalogue import Case
from maint.matrix.cell import Cell, CellOutcome

_LINKER_NAMES = {"bfd": "GNU ld", "gold": "gold", "lld": "lld"}


def render_table(outcomes: dict[Cell, CellOutcome | None]) -> str:
    differing: dict[tuple[Case, str, str], list[str]] = defaultdict(list)
    for cell, outcome in outcomes.items():
        if remark := _remark(cell, outcome):
            differing[cell.case, cell.platform.linker, remark].append(cell.platform.cuda)
    plain = len(outcomes) - sum(map(len, differing.values()))
    ran = [outcome for outcome in outcomes.values() if outcome and outcome.gpu]
    cards = " and ".join(sorted({f"{o.gpu} with a CUDA {o.driver} driver" for o in ran}))
    summary = (
        f"There are {len(outcomes)} cells, built for {next(iter(outcomes)).arch}. "
        + (f"The programs of {len(ran)} ran on an {cards}. " if ran else "Nothing ran on a GPU. ")
        + f"In {plain} cells both variants ran and behaved as the lesson says. These are the rest."
    )
    rows = ["| case | CUDA | linker | outcome |", "|---|---|---|---|"]
    for (case, linker, remark), versions in differing.items():
        link = f"[{case.number} {case.name}](../cases/{case.directory.name})"
        cuda = "all" if len(versions) == len(TOOLKITS) else ", ".join(versions)
        rows.append(f"| {link} | {cuda} | {_LINKER_NAMES[linker]} | {remark} |")
    return "\n".join(["", textwrap.fill(summary, 90), "", *rows, "\n"])


def _remark(cell: Cell, outcome: CellOutcome | None) -> str:
    """Empty for a cell that ran as taught."""
    if not outcome:
        return "**Not tried.**"
    if outcome.not_applicable:
        return f"Does not apply: {outcome.not_applicable}."
    if outcome.problem:
        first = outcome.problem.splitlines()[0].replace("`", "").replace("|", "\\|")
        return f"**Unexplained:** `{first}`"
    built_only = "" if outcome.gpu else "Built and checked, but not run on a GPU."
    return f"{cell.expected(outcome.driver).note} {built_only}".strip()
