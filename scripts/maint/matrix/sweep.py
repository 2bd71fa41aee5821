"""Works through the cells that are not done yet, then rewrites docs/matrix.md."""

from labkit.environment import in_parallel, setting, switched_on
from labkit.failures import Mismatch
from labkit.folders import ROOT, locked
from labkit.markdown import update_page
from labkit.toolchain.choice import DEFAULT_ARCH, Platform, choose_toolchain
from labkit.toolchain.config import publish
from labkit.toolchain.gpu import Gpu, detect_gpu
from labkit.toolchain.packages import TOOLKITS
from labkit.toolchain.tools import LINKERS
from maint.matrix.cell import MATRIX, Cell, CellOutcome, all_cells, update_record
from maint.matrix.table import render_table
from maint.matrix.trial import build_cell, can_run, keep_runtime, run_cell

PAGE = ROOT / "docs" / "matrix.md"
_KNOWN_TO_ALL = ("sm_75", "sm_80", "sm_86", "sm_87", "sm_89", "sm_90")


def run_matrix() -> int:
    gpu = detect_gpu()
    arch = setting("ARCH") or (gpu.arch if gpu.arch in _KNOWN_TO_ALL else DEFAULT_ARCH)
    versions = [setting("CUDA")] if setting("CUDA") else list(TOOLKITS)
    chosen = [cell for cell in all_cells(arch) if cell.platform.cuda in versions]
    with locked(MATRIX, waiting="working on the matrix"):
        for cuda in versions:
            _build(cuda, arch, [cell for cell in chosen if cell.platform.cuda == cuda])
        _run(chosen, gpu)
        update_page(PAGE, "matrix", render_table(update_record(arch)))
    return _summarise(chosen)


def _build(cuda: str, arch: str, cells: list[Cell]) -> None:
    pending = [cell for cell in cells if not _is_built(cell)]
    if cells and not pending:
        print(f"CUDA {cuda}: built already")
        return
    toolchains = {
        Platform(cuda, linker): publish(choose_toolchain(cuda, linker, arch)) for linker in LINKERS
    }
    keep_runtime(toolchains[cells[0].platform])
    for count, cell, _ in in_parallel(lambda c: build_cell(c, toolchains[c.platform]), pending):
        print(f"{count} built {cell.key}", flush=True)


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
        print(f"{count} {gpu.name}: ran {cell.key}", flush=True)


def _summarise(cells: list[Cell]) -> int:
    outcomes = {cell: outcome for cell in cells if (outcome := cell.outcome())}
    problems = {cell: outcome.problem for cell, outcome in outcomes.items() if outcome.problem}
    for cell, problem in problems.items():
        print(f"\n{cell.key}: {problem}")
    ran = sum(bool(outcome.gpu and not outcome.problem) for outcome in outcomes.values())
    built = list(outcomes.values()).count(CellOutcome())
    absent = sum(bool(outcome.not_applicable) for outcome in outcomes.values())
    print(f"\n{ran} ran, {built} built only, {absent} do not apply, {len(problems)} unexplained")
    if built and switched_on("REQUIRE_GPU"):
        raise Mismatch("some cells did not run on a GPU, and REQUIRE_GPU=1")
    return 1 if problems else 0
