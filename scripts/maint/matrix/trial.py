"""Builds and runs cells, and holds them to their expectations."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

from labkit.cases import verdict
from labkit.cases.build import VARIANTS, Build, build_variant
from labkit.cases.expectation import Expectation, expectation_here
from labkit.failures import CannotFetch, Mismatch, Unavailable
from labkit.folders import TOOLCHAIN
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.fit import driver_reads_ptx, driver_runs, driver_version
from labkit.toolchain.gpu import Gpu
from maint.matrix.cell import MATRIX, Cell, CellOutcome


def build_cell(cell: Cell, toolchain: Toolchain) -> None:
    """Builds both variants, keeps their programs, and checks all that needs no GPU."""
    try:
        expected = expectation_here(cell.case, toolchain)
    except CannotFetch:
        raise
    except Unavailable as error:
        cell.store(CellOutcome(not_applicable=str(error)))
        return
    scratch = MATRIX / "scratch" / cell.platform.cuda / cell.platform.linker
    builds = {v: build_variant(cell.case, v, toolchain, expected, scratch) for v in VARIANTS}
    _keep_programs(cell, builds)
    cell.store(CellOutcome(problem=_build_problem(builds, expected, toolchain)))
    shutil.rmtree(scratch / cell.case.directory.name)


def keep_runtime(toolchain: Toolchain) -> None:
    """The programs may run on a machine that has no toolkit."""
    folder = MATRIX / toolchain.toolkit.version / "lib"
    folder.mkdir(parents=True, exist_ok=True)
    for library in Path(toolchain.toolkit.lib).glob("libcudart.so.??"):
        shutil.copy(library, folder)


def can_run(cell: Cell, gpu: Gpu) -> bool:
    """A faulty GPU has no architecture. It is tried, so that its fault is reported."""
    # NVRTC and nvJitLink are too large to keep with the programs.
    if "jit" in cell.expected().needs and not (TOOLCHAIN / f"cuda-{cell.platform.cuda}").is_dir():
        return False
    if "ptx-driver" in cell.expected().needs and not driver_reads_ptx(cell.platform.cuda, gpu):
        return False
    return not gpu.absent and gpu.arch in ("", cell.arch) and driver_runs(cell.platform.cuda, gpu)


def run_cell(cell: Cell, gpu: Gpu) -> None:
    ran = CellOutcome(gpu=gpu.name, driver=driver_version(gpu))
    expected = cell.expected(ran.driver)
    folders = [f"{MATRIX}/{cell.platform.cuda}/lib", os.environ.get("LD_LIBRARY_PATH")]
    env = {"LD_LIBRARY_PATH": os.pathsep.join(filter(None, folders))}
    try:
        if expected.builds:
            run = verdict.run_program(cell.folder / "broken" / "app", env=env)
            verdict.check_broken_run(run, expected, gpu)
        run = verdict.run_program(cell.folder / "fixed" / "app", env=env)
        verdict.check_right_answer(run, expected, gpu)
    except Mismatch as error:
        cell.store(replace(ran, problem=str(error)))
    else:
        cell.store(ran)


def _keep_programs(cell: Cell, builds: dict[str, Build]) -> None:
    shutil.rmtree(cell.folder, ignore_errors=True)
    for variant, build in builds.items():
        for path in [*build.products.glob("app"), *build.products.rglob("*.so*")]:
            kept = cell.folder / variant / path.relative_to(build.products)
            kept.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, kept)


def _build_problem(builds: dict[str, Build], expected: Expectation, toolchain: Toolchain) -> str:
    try:
        verdict.check_broken_build(builds["broken"], expected)
        verdict.check_fixed_build(builds["fixed"])
        if expected.step == "load":
            run = verdict.run_program(builds["broken"].products / "app")
            verdict.check_broken_run(run, expected, toolchain.gpu)
        if check := expected.files:
            for variant, build in builds.items():
                verdict.check_files(verdict.file_evidence(build, check, toolchain), check, variant)
    except Mismatch as error:
        return str(error)
    return ""
