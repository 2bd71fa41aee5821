"""A compile, archive or link command, free of its tool's spelling."""

import enum
import posixpath
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path


class Action(enum.Enum):
    """What a command does."""

    COMPILE = "compile"
    ARCHIVE = "archive"
    DEVICE_LINK = "device link"
    LINK = "link"


class Driver(enum.Enum):
    """The kind of program that a command starts."""

    NVCC = "nvcc, or Kokkos's nvcc_wrapper"
    CLANG = "clang"
    HPC = "a compiler of NVIDIA's HPC SDK, which can device-link by itself"
    HOST = "any other compiler"
    LINKER = "ld itself"
    ARCHIVER = "ar"


@dataclass(frozen=True)
class Operand:
    """One input of a command, and the mode in which the linkers get it."""

    spelling: str
    """A path that includes the command's folder, or `-lname`, or `-l:file`."""
    whole_archive: bool = False
    group: int = 0
    """Inputs with the same number are searched as one group; 0 is no group."""
    static: bool = False
    """`-static` or `-Bstatic` is in force, so `-lname` finds archives only."""
    as_needed: bool | None = None
    """None where the command leaves it to the compiler's default."""
    to_host_linker: bool = True
    to_device_linker: bool = True


@dataclass(frozen=True)
class Origin:
    """Where a build system says that a command comes from."""

    target: str
    """The target of make or of CMake."""
    file: Path | None = None
    line: int = 0
    """The first line of the recipe, in a Makefile."""


@dataclass(frozen=True)
class Command:
    """A compile of one source, an archive, or a link. Paths include the folder that it ran in."""

    action: Action
    output: str
    operands: tuple[Operand, ...]
    """In the host linker's order, which for nvcc is not the order in which they were written."""
    driver: Driver = Driver.HOST
    library_folders: tuple[str, ...] = ()
    device_folders: tuple[str, ...] = ()
    """Where nvlink seeks `-lname`. The host linker seeks it in `library_folders`."""
    architectures: tuple[str, ...] = ()
    """The images that it makes: `sm_80` is machine code, `compute_80` PTX, `lto_80` LTO code.

    Empty for the toolkit's default, `native`, `all` and `all-major`, unless nvcc has been asked.
    """
    flags: frozenset[str] = frozenset()
    """Every option, by nvcc's short name: `-dlto`, `-cudart=shared`, `-arch=native`.

    Those given through `-Xcompiler`, `-Xlinker` and `-Wl,` stand here one by one.
    """
    as_cuda: bool = False
    linker: str = ""
    """`bfd`, `gold`, `lld` or `mold`, where the command chooses one."""
    complete: bool = True
    """False when response files, wildcards or variables hide some of the inputs."""
    words: tuple[str, ...] = field(default=(), compare=False)
    """The tool and its arguments without the shell's quotes, for `shlex.join`."""
    folder: str = field(default="", compare=False)
    """Where it ran; empty for the folder in which the build was started."""
    line: int = field(default=0, compare=False)
    origin: Origin | None = field(default=None, compare=False)

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        return tuple(operand.spelling for operand in self.operands)

    @property
    def by_nvcc(self) -> bool:
        return self.driver is Driver.NVCC

    @property
    def relocatable(self) -> bool:
        return not self.flags.isdisjoint(("-dc", "-rdc=true", "-fgpu-rdc", "-fcuda-rdc"))

    @property
    def shared(self) -> bool:
        return "-shared" in self.flags

    @property
    def any_order(self) -> bool:
        """Whether the host linker finds a definition wherever on the line its archive stands."""
        libraries = (each for each in self.operands if not each.spelling.endswith((".o", ".obj")))
        return self.linker in ("lld", "mold") or all(
            each.group or each.whole_archive for each in libraries
        )

    @cached_property
    def _positions(self) -> dict[str, int]:
        positions = {}
        for index, spelling in enumerate(self.inputs):
            name = posixpath.basename(spelling.removeprefix("-l:"))
            names = [f"lib{name[2:]}.a", f"lib{name[2:]}.so"] if name.startswith("-l") else [name]
            positions.update(dict.fromkeys(names, index))
        return positions

    @property
    def include_folders(self) -> list[Path]:
        return [Path(self.folder, f[2:].lstrip("=")) for f in sorted(self.flags) if f[:2] == "-I"]

    def paths_for(self, spelling: str, static: bool = False) -> list[str]:
        """Where the host linker seeks an input, in order: `-lname` in each of the `-L` folders."""
        if not spelling.startswith("-l"):
            return [spelling]
        stem = spelling[2:]
        names = [stem[1:]] if stem.startswith(":") else [f"lib{stem}.so", f"lib{stem}.a"][static:]
        return [f"{folder}/{name}" for folder in self.library_folders for name in names]

    def position(self, path: str) -> int | None:
        """The last place among the inputs of a file of that name, given by path or by `-l`."""
        return self._positions.get(posixpath.basename(path))
