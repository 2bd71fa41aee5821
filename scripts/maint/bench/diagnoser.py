"""Measures what the diagnoser costs, each figure beside its limit.

Logs are timed against grep, and objects against a shell loop over nm and cuobjdump. Each size
runs twice, whole and halved, to show how the time grows.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[2]
LINKLAB = [sys.executable, "-m", "linklab"]
LOG_RATIO, LOG_MEMORY_MB, OBJECTS_RATIO, LIBRARIES_MB, RUN_SECONDS = 5, 200, 1, 400, 0.5
# Doubling the input may multiply the time by this much and still count as linear.
GROWTH = 2.5
LOOP = 'for file in *.o; do nm "$file"; "$0" -all -symbols "$file"; done'
FAILURE = (
    "/usr/bin/ld: solver.cu.o: in function `__sti____cudaRegisterAll()':\n"
    "tmpxft_0000_00000000-6_solver.cudafe1.cpp:(.text+0x1d): undefined reference to "
    "`__cudaRegisterLinkedBinary_0a1b2c3d_9_solver_cu_4e5f6a7b'\n"
)
MODULE = """
__device__ float fromXXXX(float x);
__device__ float hereXXXX(float x) { return x * 2; }
__global__ void kernXXXX(float* p) { *p = fromXXXX(*p); }
"""
MAKEFILE = "app: main.o\n\t$(NVCC) $^ -o $@\nmain.o: main.cu\n\t$(NVCC) -dc $< -o $@\n"


@dataclass(frozen=True)
class Cost:
    """What one run of a command took, its children included."""

    wall: float
    cpu: float
    megabytes: float


def measure(command: Sequence[str], folder: Path, statuses: Container[int], runs: int) -> Cost:
    """Return the quickest of several runs, each of which must exit with one of `statuses`."""
    # An installed linklab has its byte code ready, as this one has after its first run.
    environment = os.environ | {
        "PYTHONPATH": str(SCRIPTS),
        "PYTHONPYCACHEPREFIX": str(SCRIPTS.parent / "build/pycache"),
        "PYTHONDONTWRITEBYTECODE": "",
    }
    costs = []
    for _ in range(runs):
        # Not /dev/null: grep notices that, and stops at the first match.
        with tempfile.TemporaryFile() as output:
            start = time.perf_counter()
            process = subprocess.Popen(command, cwd=folder, env=environment, stdout=output)
            _, result, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(result)
        if process.returncode not in statuses:
            sys.exit(f"{' '.join(command)} exited with {process.returncode}")
        costs.append(Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return min(costs, key=lambda cost: cost.wall)


def build_steps() -> Iterator[str]:
    """An endless verbose build: progress, compile commands and, now and then, a warning."""
    chance = random.Random(1)
    includes = " ".join(f"-I/src/engine/{name}/include" for name in ("core", "mesh", "io", "gpu"))
    while True:
        name = f"module{chance.randrange(200)}/part{chance.randrange(10**6)}"
        target = f"CMakeFiles/engine.dir/{name}.cu.o"
        yield f"[{chance.randrange(100):3}%] Building CUDA object {target}\n"
        yield f"/opt/cuda/bin/nvcc {includes} -O3 -arch=sm_90 -c /src/{name}.cu -o {target}\n"
        if chance.random() < 0.3:
            yield (
                f"/src/{name}.cu:{chance.randrange(900)}:9: warning: unused variable ‘error’ "
                "[-Wunused-variable]\n      |     int error = 0;\n      |         ^~~~~\n"
            )


def write_log(path: Path, megabytes: int) -> None:
    """Write a log whose one failure is in the middle, where only a full scan finds it."""
    steps = build_steps()
    with path.open("wb") as log:
        for end, text in ((megabytes * 10**6 // 2, FAILURE), (megabytes * 10**6, "")):
            while log.tell() < end:
                log.write("".join(next(steps) for _ in range(1000)).encode())
            log.write(text.encode())


def template_errors(count: int) -> str:
    """What g++ prints, in UTF-8 quotes, for calls of a missing member of a tuple of 500 types."""
    kind = f"std::tuple<{', '.join(f'Tag<{number}>' for number in range(500))}>"
    return "".join(
        f"a.cpp: In function ‘void step{call}()’:\n"
        f"a.cpp:{call}:9: error: ‘using Row = class {kind}’ {{aka ‘class {kind}’}} has no member "
        f"named ‘absent’\n  {call} |     row.absent();\n      |         ^~~~~~\n"
        for call in range(count)
    )


def compile_module(folder: Path, nvcc: str) -> bytes:
    """Compile one relocatable object with its names in plain sight."""
    (folder / "XXXX.cu").write_text(MODULE)
    command = [nvcc, "-dc", "-Xfatbin=-compress=false", "XXXX.cu"]
    subprocess.run(command, cwd=folder, check=True)
    return (folder / "XXXX.o").read_bytes()


def write_objects(folder: Path, count: int, module: bytes) -> None:
    """Write copies of an object, each with symbols and a module id of its own."""
    folder.mkdir()
    for number in range(count):
        (folder / f"m{number}.o").write_bytes(module.replace(b"XXXX", b"%04x" % number))


def libraries_of(nvcc: str) -> Path:
    """Under make, nvcc is a wrapper that lies outside its toolkit, and CUDA_LIB is set."""
    if folder := os.environ.get("CUDA_LIB"):
        return Path(folder)
    root = Path(nvcc).resolve().parents[1]
    return root / "lib64" if (root / "lib64").is_dir() else root / "lib"


def show(label: str, cost: Cost) -> None:
    print(f"  {label:40} {cost.wall:7.2f} {cost.cpu:7.2f} {cost.megabytes:7.0f}")


def judge(label: str, value: float, limit: float) -> bool:
    print(f"  {label:40} {value:7.2f}  limit {limit}: {'met' if value <= limit else 'MISSED'}")
    return value <= limit


def bench_log(folder: Path, megabytes: int, runs: int) -> bool:
    ours = []
    for size in (megabytes // 2, megabytes):
        write_log(folder / "build.log", size)
        grep = measure(["grep", "-ciE", "error|warning|undefined", "build.log"], folder, {0}, runs)
        ours.append(measure([*LINKLAB, "diagnose", "build.log"], folder, {1}, runs))
        show(f"grep, {size} MB", grep)
        show(f"linklab diagnose, {size} MB", ours[-1])
    verdicts = [
        judge("time over grep's", ours[1].wall / grep.wall, LOG_RATIO),
        judge("memory in MB", ours[1].megabytes, LOG_MEMORY_MB),
        judge("CPU time for twice the log", ours[1].cpu / ours[0].cpu, GROWTH),
    ]
    return all(verdicts)


def bench_templates(folder: Path, runs: int) -> bool:
    ours = []
    for count in (160, 320):
        (folder / "templates.log").write_text(template_errors(count), encoding="utf-8")
        ours.append(measure([*LINKLAB, "diagnose", "templates.log"], folder, {0, 1}, runs))
        size = (folder / "templates.log").stat().st_size / 10**6
        show(f"template errors, {size:.1f} MB", ours[-1])
    return judge("CPU time for twice the errors", ours[1].cpu / ours[0].cpu, GROWTH)


def bench_libraries(folder: Path, libraries: Path) -> bool:
    cost = measure([*LINKLAB, "inspect", str(libraries)], folder, {0, 1}, 1)
    size = sum(path.lstat().st_size for path in libraries.rglob("*")) / 10**6
    show(f"linklab inspect, {size:,.0f} MB of libraries", cost)
    return judge("memory in MB", cost.megabytes, LIBRARIES_MB)


def bench_run(folder: Path, runs: int, nvcc: str) -> bool:
    """Build a small program, then time the build again with nothing to do."""
    project = folder / "project"
    project.mkdir()
    (project / "main.cu").write_text("__global__ void go() {}\nint main() { go<<<1, 1>>>(); }\n")
    (project / "Makefile").write_text(MAKEFILE)
    make = ["make", f"NVCC={nvcc}"]
    measure(make, project, {0}, 1)
    bare = measure(make, project, {0}, runs)
    ours = measure([*LINKLAB, "run", "--", *make], project, {0}, runs)
    show("make, nothing to do", bare)
    show("linklab run -- make", ours)
    return judge("seconds added", ours.wall - bare.wall, RUN_SECONDS)


def bench_objects(folder: Path, count: int, runs: int, nvcc: str, cuobjdump: str) -> bool:
    module = compile_module(folder, nvcc)
    ours = []
    for size in (count // 2, count):
        objects = folder / f"objects{size}"
        write_objects(objects, size, module)
        loop = measure(["sh", "-c", LOOP, cuobjdump], objects, {0}, runs)
        ours.append(measure([*LINKLAB, "inspect", "."], objects, {0}, runs))
        show(f"shell loop, {size} objects", loop)
        show(f"linklab inspect, {size} objects", ours[-1])
    verdicts = [
        judge("time over the loop's", ours[1].wall / loop.wall, OBJECTS_RATIO),
        judge("CPU time for twice the objects", ours[1].cpu / ours[0].cpu, GROWTH),
    ]
    return all(verdicts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=200, help="size of the log")
    parser.add_argument("--objects", type=int, default=1000, help="0 measures the logs alone")
    parser.add_argument("--libraries", type=Path, help="a folder to inspect; by default, nvcc's")
    parser.add_argument("--runs", type=int, default=3, help="runs of each command")
    options = parser.parse_args()
    if options.megabytes < 2 or options.runs < 1 or not 0 <= options.objects <= 0xFFFF:
        parser.error("give at least 2 megabytes and 1 run, and 0 to 65535 objects")
    cuobjdump = shutil.which(os.environ.get("CUOBJDUMP") or "cuobjdump") or ""
    nvcc = shutil.which(os.environ.get("NVCC") or "nvcc") or ""
    if options.objects and not (cuobjdump and nvcc):
        parser.error("nvcc and cuobjdump must be on PATH, or in NVCC and CUOBJDUMP")

    print(f"  {'':40} {'wall s':>7} {'CPU s':>7} {'MB':>7}")
    with tempfile.TemporaryDirectory(prefix="linklab-bench-") as scratch:
        folder = Path(scratch)
        met = bench_log(folder, options.megabytes, options.runs)
        met &= bench_templates(folder, options.runs)
        if options.objects:
            met &= bench_objects(folder, options.objects, options.runs, nvcc, cuobjdump)
            met &= bench_libraries(folder, (options.libraries or libraries_of(nvcc)).resolve())
            met &= bench_run(folder, options.runs, nvcc)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
