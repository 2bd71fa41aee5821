"""Runs a program against stand_in.cpp, and reports what it asked of the GPU."""

import os
import re
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from labkit.cases.verdict import Run, run_program
from labkit.environment import capture
from labkit.exercises.device_code import KernelCode, RegisteredImage
from labkit.failures import Mismatch, Unavailable
from labkit.folders import BUILD, locked
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.toolkit import digest

_SOURCE = Path(__file__).with_name("stand_in.cpp")
_COMPARED = re.compile(r"^compared (\S+) with (\S+) (within .*)\n", re.MULTILINE)
_SECONDS = 20
_STACK_LIMIT = "0"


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
    """A checksum of each value or, for a pointer, of the memory behind it."""
    code: KernelCode | None
    """None without cuobjdump."""


@dataclass(frozen=True)
class Comparison:
    """A call of lab::compare, with a checksum for each side."""

    result: str
    reference: str
    tolerance_and_name: str


@dataclass(frozen=True)
class DryRun:
    launches: tuple[Launch, ...] = ()
    comparisons: tuple[Comparison, ...] = ()
    printed: str = ""
    events: str = ""
    """The stand-in's own record."""
    reads_a_variable: bool = False
    fault: str = ""
    """What the program did that no GPU would accept."""
    obstacle: str = ""
    """Why the program could not be followed to its end, which is no sign of a mistake."""


def dry_run(program: Path, toolchain: Toolchain, cuobjdump: str) -> DryRun:
    with tempfile.TemporaryDirectory(prefix="dry-run-", dir=BUILD) as scratch:
        try:
            return _Recording(program, Path(scratch), toolchain, cuobjdump).make()
        except (Mismatch, Unavailable) as error:
            return DryRun(obstacle=str(error))


class _Recording:
    def __init__(self, program: Path, folder: Path, toolchain: Toolchain, cuobjdump: str) -> None:
        self._program = program
        self._folder, self._toolchain, self._cuobjdump = folder, toolchain, cuobjdump
        self._images: dict[int, RegisteredImage] = {}

    def make(self) -> DryRun:
        """Runs it twice: only the device code, which the first run saves, sizes the arguments."""
        first = self._run()
        if not first.launches:
            return first
        for number, launch in enumerate(first.launches):
            sizes = launch.code.parameters if launch.code else ()
            (self._folder / f"{number}.sizes").write_text(" ".join(map(str, sizes)))
        return self._run()

    def _run(self) -> DryRun:
        events = self._folder / "events"
        events.write_text("")
        env = {"LD_AUDIT": str(_stand_in(self._toolchain)), "LAB_DRY_RUN": str(self._folder)}
        run = run_program(self._program, env, _SECONDS)
        return self._read(events.read_text(encoding="utf-8", errors="replace"), run)

    def _read(self, events: str, run: Run) -> DryRun:
        launches: list[Launch] = []
        stack = 0
        libraries: dict[int, str] = {}
        read: dict[int, list[str]] = defaultdict(list)
        written: dict[int, dict[str, str]] = defaultdict(lambda: defaultdict(str))
        for line in events.splitlines():
            match line.split():
                case ["fault", *words]:
                    return DryRun(fault=" ".join(words))
                case ["unknown", *words]:
                    return DryRun(obstacle=" ".join(words))
                case ["main" | "upload" | "download", *_]:
                    pass  # These are for an exercise's own checks.
                case ["image", image, *path]:
                    libraries[int(image)] = self._relative(" ".join(path))
                case ["limit", limit, size] if limit == _STACK_LIMIT:
                    stack = int(size)
                case ["read", image, variable]:
                    read[int(image)].append(variable)
                case ["write", image, variable, checksum]:
                    written[int(image)][variable] += checksum
                case ["launch", image, kernel, grid, block, shared, *arguments]:
                    n = int(image)
                    code = self._code(n, kernel, read[n], written[n])
                    shape = _numbers(grid), _numbers(block), int(shared)
                    launches.append(
                        Launch(kernel, libraries[n], n, *shape, stack, tuple(arguments), code)
                    )
                case _:
                    return DryRun(obstacle="it changes a limit other than the stack's")
        if run.status and not libraries:
            return DryRun(obstacle="no CUDA runtime is among its symbols, as when it is stripped")
        if run.status:
            return DryRun(printed=run.output, obstacle=f"it ends with status {run.status}")
        return DryRun(
            tuple(launches),
            tuple(Comparison(*found) for found in _COMPARED.findall(run.output)),
            _COMPARED.sub("", run.output),
            events,
            any(read.values()),
        )

    def _relative(self, library: str) -> str:
        home = self._program.parent.resolve()
        return library and os.path.relpath((home / library).resolve(), home)

    def _code(
        self, image: int, kernel: str, read: list[str], written: dict[str, str]
    ) -> KernelCode | None:
        if not self._cuobjdump:
            return None
        if image not in self._images:
            files = sorted(self._folder.glob(f"{image}-*.bin"))
            self._images[image] = RegisteredImage(files, self._cuobjdump, self._toolchain.arch)
        return self._images[image].code_of(kernel, read, written)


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
