"""`make bench-capstone`: what each layout of the renderer costs, for docs/measurements.md."""

import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path
from statistics import median

from labkit.environment import capture
from labkit.failures import LabError, Mismatch
from labkit.folders import BUILD, ROOT, locked
from labkit.markdown import table, update_page
from labkit.terminal import describe
from labkit.toolchain.config import current_toolchain
from maint.bench.cost import left_out
from maint.bench.timing import measure

RUNS, SAMPLES, EDITED = 5, 64, "src/materials/material.cu"
LAYOUTS = ["../../bench/capstone/whole", "static", "shared", "lto"]
HEADER = ["layout", "frame, ms", "ratio", "clean build, s", "rebuild, s", "size, MB"]


def bench_capstone() -> None:
    toolchain = current_toolchain()
    if gaps := left_out(toolchain):
        raise LabError(f"the capstone cannot be measured: {'; '.join(gaps.values())}")
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        raise LabError("the capstone's builds are measured on two cores, and there is one")
    together = len(cores) >= 2 * len(LAYOUTS)
    pairs = [cores[2 * n : 2 * n + 2] if together else cores[:2] for n in range(len(LAYOUTS))]
    home = BUILD / "bench" / "capstone"
    copies = [home / Path(layout).name / "capstone" for layout in LAYOUTS]
    with locked(home, waiting="running the benchmark"):
        shutil.rmtree(home, ignore_errors=True)
        with ThreadPoolExecutor(len(LAYOUTS) if together else 1) as pool:
            builds = list(pool.map(build_costs, copies, LAYOUTS, pairs))
        rounds = [[frame_time(copy / "build") for copy in copies] for _ in range(RUNS)]
    frames = [median(times) for times in zip(*rounds, strict=True)]
    rows = [
        [name, f"{frame:.0f}", f"{frame / frames[0]:.2f}", *build]
        for name, frame, build in zip(["whole-program", *LAYOUTS[1:]], frames, builds, strict=True)
    ]
    report = f"\nMeasured on {date.today()} with {describe(toolchain)}.\n\n{table([HEADER, *rows])}"
    print(f"{report}\n")
    update_page(ROOT / "docs" / "measurements.md", "capstone", f"{report}\n\n")


def build_costs(copy: Path, layout: str, cores: list[int]) -> list[str]:
    """Builds a copy on these cores, and again after an edit. Gives both times, and the size."""
    shutil.copytree(ROOT / "capstone", copy, ignore=shutil.ignore_patterns("build", "cmake"))
    shutil.copytree(ROOT / "bench" / "capstone", copy.parent / "bench" / "capstone")
    pinned = ["env", "MAKEFLAGS=", "taskset", "--cpu-list", ",".join(map(str, cores))]
    make = [*pinned, "make", "-j2", "NVCC=nvcc", "CXX=g++", f"LAYOUT={layout}"]
    clean = measure(make, copy).wall
    with open(copy / EDITED, "a") as source:
        source.write("// An edit.\n")
    again = measure(make, copy).wall
    size = sum(path.stat().st_size for path in [copy / "build/app", *copy.glob("build/*.so")])
    return [f"{clean:.1f}", f"{again:.1f}", f"{size / 1e6:.2f}"]


def frame_time(products: Path) -> float:
    """In milliseconds. The program first holds the GPU's picture to the host's."""
    run = capture(["./app", "--samples", str(SAMPLES)], products)
    found = re.search(r"in ([\d.]+) ms on the GPU", run.stdout)
    if run.returncode or not found:
        raise Mismatch(f"{products / 'app'} exits with {run.returncode}:\n{run.stdout}")
    return float(found[1])
