"""Runs a program against stand_in.cpp, and reports what it asked of the GPU."""

import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from labkit.cases.verdict import Run, run_program
from labkit.environment import capture
from labkit.exercises.device_code import KernelCode, RegisteredImage
from labkit.failures import Mismatch, Unavailable
from labkit.folders import BUILD, locked
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.toolkit import digest

_SOURCE = Path(__file__).with_name("stand_in.cpp")
_COMPARED = re.compile(r"compared (\S+) with (\S+) within (\S+): (.*)\n")
_SECONDS = 20
_STACK_LIMIT, _PRINTF_LIMIT, _HEAP_LIMIT = "0", "1", "2"


@dataclass(frozen=True)
class Launch:
    kernel: str
    library: str
    """The path from the program to the shared library that holds the kernel, if one does."""
    image: int
    grid: tuple[int, ...]
    block: tuple[int, ...]
    shared_bytes: int
    stack_bytes: int
    """What the program set as the stack's size, or 0."""
    arguments: tuple[str, ...]
    """A checksum of each value or, for a pointer, of the memory behind it. Empty if it varies.

    It starts with `blank:` for memory that the host put no data in, such as an output.
    """
    code: KernelCode | None
    """None without cuobjdump."""


@dataclass(frozen=True)
class Comparison:
    """A call of lab::compare, with a checksum for each side."""

    result: float
    reference: float
    tolerance: float
    name: str


@dataclass(frozen=True)
class DryRun:
    launches: tuple[Launch, ...] = ()
    comparisons: tuple[Comparison, ...] = ()
    printed: str = ""
    events: str = ""
    """The stand-in's own record."""
    reads_a_variable: bool = False
    uploaded: int = 0
    """How many bytes it copied to the GPU, leaving out copies of nothing but zeros."""
    fault: str = ""
    """What the program did that no GPU would accept."""
    obstacle: str = ""
    """Why the program could not be followed to its end, which is no sign of a mistake."""


def dry_run(program: Path, toolchain: Toolchain, cuobjdump: str, *arguments: str) -> DryRun:
    """Runs it three times. The first run saves the device code, which sizes the arguments."""

    @cache
    def registered(image: int) -> RegisteredImage | None:
        files = sorted(Path(scratch).glob(f"{image}-*.bin"))
        return RegisteredImage(files, cuobjdump, toolchain.arch) if cuobjdump else None

    def record() -> DryRun:
        Path(scratch, "events").write_text("")
        env = {"LD_AUDIT": str(_stand_in(toolchain)), "LAB_DRY_RUN": scratch}
        env["LAB_DRY_RUN_SM"] = toolchain.arch.removeprefix("sm_")
        run = run_program(program, *arguments, env=env, seconds=_SECONDS)
        events = Path(scratch, "events").read_text(encoding="utf-8", errors="replace")
        return _read(events, run, program.parent.resolve(), registered)

    with tempfile.TemporaryDirectory(prefix="dry-run-", dir=BUILD) as scratch:
        try:
            first = record()
            for number, launch in enumerate(first.launches):
                sizes = launch.code.parameters if launch.code else ()
                Path(scratch, f"{number}.sizes").write_text(" ".join(map(str, sizes)))
            return _steady(record(), record()) if first.launches else first
        except (Mismatch, Unavailable) as error:
            return DryRun(obstacle=str(error))


def _steady(run: DryRun, again: DryRun) -> DryRun:
    """Forgets an argument that two runs disagree on, as they do on the padding of a struct."""
    launches = []
    for one, other in zip(run.launches, again.launches, strict=False):
        pairs = zip(one.arguments, other.arguments, strict=False)
        launches.append(replace(one, arguments=tuple(a if a == b else "" for a, b in pairs)))
    return replace(run, launches=tuple(launches))


def _read(
    events: str, run: Run, home: Path, registered: Callable[[int], RegisteredImage | None]
) -> DryRun:
    """`home` is the program's folder."""
    launches: list[Launch] = []
    stack = uploaded = 0
    libraries: dict[int, str] = {}
    read: dict[int, list[str]] = defaultdict(list)
    written: dict[int, dict[str, str]] = defaultdict(lambda: defaultdict(str))
    for line in events.splitlines():
        match line.split():
            case ["fault", *words]:
                return DryRun(fault=" ".join(words))
            case ["unknown", *words]:
                return DryRun(obstacle=" ".join(words))
            case ["upload", size, "data"]:
                uploaded += int(size)
            case ["main" | "upload" | "download", *_]:
                pass  # These are for an exercise's own checks.
            case ["limit", limit, size] if limit in (_PRINTF_LIMIT, _HEAP_LIMIT):
                # No exercise's kernel allocates, but a GPU refuses a limit that is huge.
                if int(size) > 1 << 30:
                    return DryRun(obstacle="it sets a limit of more than 1 GiB")
            case ["image", image, *path]:
                library = (home / " ".join(path)).resolve()
                libraries[int(image)] = os.path.relpath(library, home) if path else ""
            case ["limit", limit, size] if limit == _STACK_LIMIT:
                stack = int(size)
            case ["read", image, variable]:
                read[int(image)].append(variable)
            case ["write", image, variable, checksum]:
                written[int(image)][variable] += checksum
            case ["launch", image, kernel, grid, block, shared, *arguments]:
                n = int(image)
                code = own.code_of(kernel, read[n], written[n]) if (own := registered(n)) else None
                shape = _numbers(grid), _numbers(block), int(shared)
                launches.append(
                    Launch(kernel, libraries[n], n, *shape, stack, tuple(arguments), code)
                )
            case _:
                return DryRun(obstacle="it changes a limit that no exercise needs")
    if run.status and not libraries:
        return DryRun(obstacle="no CUDA runtime is among its symbols, as when it is stripped")
    # The capstone compares the made-up picture with its own, and rightly calls it wrong.
    if run.status and not re.search("^WRONG: check-gpu", run.output, re.MULTILINE):
        return DryRun(printed=run.output, obstacle=f"it ends with status {run.status}")
    return DryRun(
        tuple(launches),
        tuple(
            Comparison(float(result), float(reference), float(tolerance), name)
            for result, reference, tolerance, name in _COMPARED.findall(run.output)
        ),
        _COMPARED.sub("", run.output),
        events,
        any(read.values()),
        uploaded,
    )


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split(",")))


def _stand_in(toolchain: Toolchain) -> Path:
    """The library, which is compiled when it is first needed."""
    if os.uname().machine != "x86_64":
        raise Unavailable("the stand-in for the GPU works on x86-64 only")
    cxx = toolchain.toolkit.cxx
    library = BUILD / "check" / f"stand-in-{digest(cxx, _SOURCE.read_bytes())}.so"
    with locked(library):
        if not library.exists():
            partial = library.with_suffix(".partial")
            flags = ["-std=c++17", "-shared", "-fPIC", "-Wl,--as-needed,-Bsymbolic"]
            result = capture([cxx, *flags, _SOURCE, "-o", partial])
            if result.returncode:
                raise Unavailable(f"the stand-in did not compile: {result.stdout.strip()[-200:]}")
            partial.rename(library)
    return library
