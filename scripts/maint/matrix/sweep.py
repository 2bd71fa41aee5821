"""Works through the cells that are not done yet, then rewrites docs/matrix.md."""

import sys
from itertools import groupby

from labkit.environment import in_parallel, setting, switched_on
from labkit.folders import ROOT, locked
from labkit.markdown import update_page
from labkit.toolchain.choice import DEFAULT_ARCH, Platform, choose_toolchain
from labkit.toolchain.config import publish
from labkit.toolchain.gpu import Gpu, detect_gpu
from labkit.toolchain.packages import TOOLKITS
from labkit.toolchain.tools import LINKERS
from maint.matrix.cell import MATRIX, Cell, CellOutcome, all_cells, update_record
from maint.matrix.table import render_table
from maint.matrix.trial import build_cells, can_run, keep_runtime, run_cell

PAGE = ROOT / "docs" / "matrix.md"
_KNOWN_TO_ALL = ("sm_75", "sm_80", "sm_86", "sm_87", "sm_89", "sm_90")


def run_matrix() -> int:
    gpu = detect_gpu()
    arch = setting("ARCH") or (gpu.arch if gpu.arch in _KNOWN_TO_ALL else DEFAULT_ARCH)
    cells = all_cells(arch)
    versions = [setting("CUDA")] if setting("CUDA") else list(TOOLKITS)
    chosen = [cell for cell in cells if cell.platform.cuda in versions]
    with locked(MATRIX, waiting="working on the matrix"):
        for cuda in versions:
            _build(cuda, arch, [cell for cell in chosen if cell.platform.cuda == cuda])
        _run(chosen, gpu)
        update_page(PAGE, "matrix", render_table(update_record(arch)))
    return _summarise(chosen)


def _build(cuda: str, arch: str, cells: list[Cell]) -> None:
    groups = [list(group) for _, group in groupby(cells, lambda cell: cell.case)]
    pending = [group for group in groups if not all(map(_is_built, group))]
    if groups and not pending:
        print(f"CUDA {cuda}: built already")
        return
    toolchains = {
        Platform(cuda, linker): publish(choose_toolchain(cuda, linker, arch)) for linker in LINKERS
    }
    keep_runtime(cells[0], toolchains[cells[0].platform])
    for count, group, _ in in_parallel(lambda group: build_cells(group, toolchains), pending):
        print(f"{count} CUDA {cuda}: built {group[0].case.directory.name}", flush=True)


def _is_built(cell: Cell) -> bool:
    """A cell that went wrong while it was built is built again; one that ran is only rerun."""
    outcome = cell.outcome()
    return bool(outcome and (outcome.gpu or not outcome.problem))


def _run(cells: list[Cell], gpu: Gpu) -> None:
    pending = [
        cell
        for cell in cells
        if (outcome := cell.outcome())
        and (outcome == CellOutcome() or (outcome.gpu and outcome.problem))
        and can_run(cell, gpu)
    ]
    for count, cell, _ in in_parallel(lambda cell: run_cell(cell, gpu), pending):
        print(f"{count} {gpu.name}: ran {cell.case.directory.name}", flush=True)


def _summarise(cells: list[Cell]) -> int:
    outcomes = {cell: outcome for cell in cells if (outcome := cell.outcome())}
    problems = {cell: outcome.problem for cell, outcome in outcomes.items() if outcome.problem}
    for cell, problem in problems.items():
        cuda, linker, _ = cell.platform
        print(f"\n{cell.case.directory.name}, CUDA {cuda}, ld.{linker}: {problem}")
    ran = sum(bool(outcome.gpu and not outcome.problem) for outcome in outcomes.values())
    built = list(outcomes.values()).count(CellOutcome())
    absent = sum(bool(outcome.not_applicable) for outcome in outcomes.values())
    print(f"\n{ran} ran, {built} built only, {absent} do not apply, {len(problems)} unexplained")
    if built and switched_on("REQUIRE_GPU"):
        print("error: some cells did not run on a GPU, and REQUIRE_GPU=1", file=sys.stderr)
        return 1
    return 1 if problems else 0
