"""Runs the built programs on the GPU, and reads the times that they print."""

import tempfile
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from labkit.environment import capture
from labkit.failures import Mismatch
from maint.bench.cost.results import StartupTime, Timing, summarise


def time_kernels(programs: Sequence[Path], size: str) -> dict[str, dict[str, Timing]]:
    """By program, then kernel. A program listed twice has its samples pooled."""
    samples: dict[tuple[str, str, int], list[float]] = defaultdict(list)
    for program in programs:
        for kernel, work, *times in _run(program, size, "time"):
            samples[program.name, kernel, int(work)] += map(float, times)
    timings: dict[str, dict[str, Timing]] = {program.name: {} for program in programs}
    for (name, kernel, amount), values in samples.items():
        timings[name][kernel] = Timing(work=amount, ms=summarise(values))
    return timings


def time_startups(programs: Sequence[Path], repeats: int) -> dict[str, dict[str, StartupTime]]:
    """By program, then the state of the JIT cache. The programs take turns."""
    samples: dict[tuple[str, str], list[tuple[float, float, int]]] = defaultdict(list)
    for _ in range(1 + repeats):
        for program in programs:
            with tempfile.TemporaryDirectory(dir=program.parent) as cache:
                for state in ("cold", "warm"):
                    samples[program.name, state].append(_start(program, Path(cache)))
    startups: dict[str, dict[str, StartupTime]] = {program.name: {} for program in programs}
    # The first turn also reads the driver's libraries from disk, so it is dropped.
    for (name, state), (_first, *kept) in samples.items():
        process, launch, cached = zip(*kept, strict=True)
        startups[name][state] = StartupTime(
            process_ms=summarise(process),
            first_launch_ms=summarise(launch),
            cache_bytes=max(cached),
        )
    return startups


def _start(program: Path, cache: Path) -> tuple[float, float, int]:
    env = {"CUDA_CACHE_PATH": str(cache), "CUDA_CACHE_DISABLE": "0", "CUDA_MODULE_LOADING": "LAZY"}
    # On Linux this is the clock that the program reads too.
    started = time.monotonic() * 1000
    [(launch, ended)] = _run(program, "startup", "startup", env)
    cached = sum(file.stat().st_size for file in cache.rglob("*") if file.is_file())
    return float(ended) - started, float(launch), cached


def _run(
    program: Path, mode: str, label: str, env: Mapping[str, str] | None = None
) -> list[list[str]]:
    """The words of each line that starts with `label`. A wrong result has no time to report."""
    result = capture([program, mode], env=env)
    lines = [line.split() for line in result.stdout.splitlines()]
    if result.returncode:
        said = "\n".join(" ".join(words) for words in lines if words[:1] != [label])
        raise Mismatch(f"`{program.name} {mode}` exits with {result.returncode}:\n{said}")
    return [words[1:] for words in lines if words[:1] == [label]]
