"""Measures what the diagnoser costs, each figure beside its limit.

Logs are timed against grep, and objects against a shell loop over nm and cuobjdump. Each size
runs twice, whole and halved, to show how the time grows.
"""

import os
import random
import sys
import tempfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from maint.bench.timing import Cost, measure

LOG_MEGABYTES, OBJECTS, RUNS = 200, 1000, 3
LINKLAB = [sys.executable, "-m", "linklab"]
LOG_RATIO, LOG_MEMORY_MB, OBJECTS_RATIO, LIBRARIES_MB, RUN_SECONDS = 5, 100, 1, 400, 0.5
# The statuses of a clean check, of one with findings, and of an incomplete one.
ANY_VERDICT = {0, 1, 2}
Figure = tuple[str, float, float]
"""What was measured, its value and its limit."""
# Doubling the input may multiply the time by this much and still count as linear.
GROWTH = 2.5
LOOP = 'for file in *.o; do nm "$file"; cuobjdump -all -symbols "$file"; done'
FAILURE = (
    "/usr/bin/ld: solver.cu.o: in function `__sti____cudaRegisterAll()':\n"
    "tmpxft_0000_00000000-6_solver.cudafe1.cpp:(.text+0x1d): undefined reference to "
    "`__cudaRegisterLinkedBinary_0a1b2c3d_9_solver_cu_4e5f6a7b'\n"
)
UNUSED = "unused variable ‘error’ [-Wunused-variable]\n      |     int error = 0;\n      | ^~~~~\n"
MODULE = """
__device__ float fromXXXX(float x);
__device__ float hereXXXX(float x) { return x * 2; }
__global__ void kernXXXX(float* p) { *p = fromXXXX(*p); }
"""
MAKEFILE = "app: main.o\n\tnvcc $^ -o $@\nmain.o: main.cu\n\tnvcc -dc $< -o $@\n"


def write_log(path: Path, megabytes: int) -> None:
    """A verbose build, whose one failure is in the middle, where only a full scan finds it."""
    chance = random.Random(1)
    flags = " ".join(f"-I/src/engine/{name}/include" for name in ("core", "mesh", "io", "gpu"))
    with path.open("wb") as log:
        for end, last in ((megabytes * 10**6 // 2, FAILURE), (megabytes * 10**6, "")):
            while log.tell() < end:
                name = f"module{chance.randrange(200)}/part{chance.randrange(10**6)}.cu"
                target = f"CMakeFiles/engine.dir/{name}.o"
                step = f"[{chance.randrange(100):3}%] Building CUDA object {target}\n"
                step += f"/opt/cuda/bin/nvcc {flags} -O3 -arch=sm_90 -c /src/{name} -o {target}\n"
                if chance.random() < 0.3:
                    step += f"/src/{name}:{chance.randrange(900)}:9: warning: {UNUSED}"
                log.write(step.encode())
            log.write(last.encode())


def template_errors(count: int) -> str:
    """What g++ prints, in UTF-8 quotes, for calls of a missing member of a tuple of 500 types."""
    kind = f"std::tuple<{', '.join(f'Tag<{number}>' for number in range(500))}>"
    return "".join(
        f"a.cpp: In function ‘void step{call}()’:\n"
        f"a.cpp:{call}:9: error: ‘using Row = class {kind}’ {{aka ‘class {kind}’}} has no member "
        f"named ‘absent’\n  {call} |     row.absent();\n      |         ^~~~~~\n"
        for call in range(count)
    )


def quickest(label: str, command: list[str], folder: Path, statuses: set[int]) -> Cost:
    cost = min(measure(command, folder, statuses) for _ in range(RUNS))
    print(f"  {label:40} {cost.wall:7.2f} {cost.cpu:7.2f} {cost.megabytes:7.0f}", flush=True)
    return cost


def bench_log(folder: Path) -> Iterator[Figure]:
    search, diagnose = ["grep", "-ciE", "error|warning|undefined"], [*LINKLAB, "diagnose"]
    ours = []
    for size in (LOG_MEGABYTES // 2, LOG_MEGABYTES):
        write_log(folder / "build.log", size)
        grep = quickest(f"grep, {size} MB", [*search, "build.log"], folder, {0})
        ours.append(quickest(f"diagnose, {size} MB", [*diagnose, "build.log"], folder, {1}))
    yield "time over grep's", ours[1].wall / grep.wall, LOG_RATIO
    yield "memory in MB", ours[1].megabytes, LOG_MEMORY_MB
    yield "CPU time for twice the log", ours[1].cpu / ours[0].cpu, GROWTH

    ours = []
    for count in (160, 320):
        size = (folder / "build.log").write_bytes(template_errors(count).encode())
        label = f"template errors, {size / 10**6:.1f} MB"
        ours.append(quickest(label, [*diagnose, "build.log"], folder, ANY_VERDICT))
    yield "CPU time for twice the errors", ours[1].cpu / ours[0].cpu, GROWTH


def bench_objects(folder: Path) -> Iterator[Figure]:
    """Each is a copy of one object, with symbols and a module id of its own."""
    (folder / "XXXX.cu").write_text(MODULE)
    measure(["nvcc", "-dc", "-Xfatbin=-compress=false", "XXXX.cu"], folder)
    module = (folder / "XXXX.o").read_bytes()
    ours = []
    for size in (OBJECTS // 2, OBJECTS):
        objects = folder / f"objects{size}"
        objects.mkdir()
        for number in range(size):
            (objects / f"m{number}.o").write_bytes(module.replace(b"XXXX", b"%04x" % number))
        loop = quickest(f"shell loop, {size} objects", ["sh", "-c", LOOP], objects, {0})
        inspect = [*LINKLAB, "inspect", "."]
        ours.append(quickest(f"inspect, {size} objects", inspect, objects, {0}))
    yield "time over the loop's", ours[1].wall / loop.wall, OBJECTS_RATIO
    yield "CPU time for twice the objects", ours[1].cpu / ours[0].cpu, GROWTH


def bench_libraries(libraries: Path) -> Iterator[Figure]:
    size = sum(path.lstat().st_size for path in libraries.rglob("*")) / 10**6
    label = f"inspect, {size:,.0f} MB of libraries"
    cost = quickest(label, [*LINKLAB, "inspect", "."], libraries, ANY_VERDICT)
    yield "memory in MB", cost.megabytes, LIBRARIES_MB


def bench_run(project: Path) -> Iterator[Figure]:
    """Build a small program, then time its link alone, whose own time varies least."""
    project.mkdir()
    (project / "main.cu").write_text("__global__ void go() {}\nint main() { go<<<1, 1>>>(); }\n")
    (project / "Makefile").write_text(MAKEFILE)
    measure(["make"], project)
    relink = ["make", "--what-if=main.o"]
    bare = quickest("make, one link", relink, project, {0})
    ours = quickest("run -- make", [*LINKLAB, "run", "--", *relink], project, {0})
    yield "seconds added", ours.wall - bare.wall, RUN_SECONDS


def bench_diagnoser() -> int:
    print(f"  {'':40} {'wall s':>7} {'CPU s':>7} {'MB':>7}")
    missed = False
    with tempfile.TemporaryDirectory(prefix="linklab-bench-") as scratch:
        for label, value, limit in chain(
            bench_log(Path(scratch)),
            bench_objects(Path(scratch)),
            bench_libraries(Path(os.environ["CUDA_LIB"])),
            bench_run(Path(scratch, "project")),
        ):
            verdict = "MISSED" if value > limit else "met"
            print(f"  {label:40} {value:7.2f}  limit {limit}: {verdict}")
            missed |= value > limit
    return int(missed)
