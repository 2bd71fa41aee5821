"""What a built file is, free of any tool's wording."""

import enum
import re
import struct
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from linklab.symbols import REGISTRATION, WRAPPER, module_id

# Tegra's GPUs are numbered among the others, and share machine code with none of them.
_TEGRA = frozenset({32, 53, 62, 72, 87, 88, 101})

SOURCE_SUFFIXES = (".cu", ".cpp", ".cc", ".cxx")


class Kind(enum.Enum):
    """The kinds of file that take part in a link."""

    HOST_OBJECT = "host object"
    WHOLE_PROGRAM = "whole-program object"
    RELOCATABLE = "relocatable object"
    DEVICE_LINK = "device-link object"
    OFFLOAD = "clang offload object"
    SHARED_LIBRARY = "shared library"
    EXECUTABLE = "executable"


class Form(enum.Enum):
    """The forms of device code, valued as nvcc's `-gencode` spells them."""

    MACHINE = "sm"
    PTX = "compute"
    LTO = "lto"


@dataclass(frozen=True)
class Image:
    """One piece of device code, for one architecture. LTO code lists no symbols."""

    form: Form
    architecture: str
    """Such as `sm_90`, whatever the form."""
    strong: frozenset[str] = frozenset()
    weak: frozenset[str] = frozenset()
    kernels: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()
    """Device functions other than kernels, with any linkage."""
    private_variables: frozenset[str] = frozenset()
    wanted: frozenset[str] = frozenset()
    is_listed: bool = False
    """Its symbols were read, so that an empty set means that it has none."""

    @property
    def target(self) -> str:
        """Such as `sm_90`, `compute_90` or `lto_90`."""
        return self.architecture.replace("sm", self.form.value)

    def serves(self, architecture: str) -> bool:
        """Tell whether nvlink takes this code when it links for an architecture."""
        return serves(self.target, architecture)

    def runs_on(self, gpu: str) -> bool:
        """Tell whether the driver can load this code on a GPU, which has all its own features."""
        return self.form is not Form.LTO and self.serves(f"{gpu.rstrip('af')}a")


def in_order(names: Iterable[str]) -> tuple[str, ...]:
    """Sort architectures or targets, oldest first, with machine code before PTX."""
    numbers = {name: name.partition("_")[2] for name in sorted(set(names), reverse=True)}
    return tuple(sorted(numbers, key=lambda name: (len(numbers[name].rstrip("af")), numbers[name])))


def serves(target: str, architecture: str) -> bool:
    """Tell whether code for a target such as `compute_80` suits an architecture such as `sm_90`."""
    have = re.fullmatch(r"(\w+)_(\d+)([af]?)", target)
    want = re.fullmatch(r"\w+_(\d+)([af]?)", architecture)
    if not have or not want:
        return True
    built, wanted, is_machine_code = int(have[2]), int(want[1]), have[1] == "sm"
    if built == wanted:
        return is_machine_code or have[3] != "a" or want[2] == "a"
    if built > wanted or have[3] == "a":
        return False
    same_family = built // 10 == wanted // 10 and _TEGRA.isdisjoint((built, wanted))
    return same_family or not (is_machine_code or have[3])


class Extent(NamedTuple):
    """Where the bytes of a binary lie: a whole file, or a part of an archive."""

    path: Path = Path()
    start: int = 0
    size: int = 0

    def read(self, offset: int, size: int) -> bytes:
        """Read as much of a range as is there."""
        if offset >= self.size:
            return b""
        with self.path.open("rb") as stream:
            stream.seek(self.start + offset)
            return stream.read(min(size, self.size - offset))

    def unpack(self, layout: struct.Struct, offset: int) -> tuple[Any, ...]:
        """Read a record, with zeros for what lies beyond the end."""
        return layout.unpack(self.read(offset, layout.size).ljust(layout.size, b"\0"))


@dataclass(frozen=True, eq=False)
class Binary:
    """An object, a member of an archive, a shared library or an executable."""

    path: Path
    member: str
    kind: Kind
    modified: float
    strong: frozenset[str]
    """Host symbols that may be defined only once."""
    weak: frozenset[str]
    wanted: frozenset[str]
    sources: frozenset[str]
    """The source names that the compilers left in the symbol table."""
    needed: tuple[str, ...]
    """The shared libraries that it loads."""
    has_device_code: bool
    images: tuple[Image, ...] = ()
    input_images: tuple[Image, ...] = ()
    """For a library or executable: the relocatable code that went into its device links."""
    extent: Extent = Extent()
    is_dumped: bool = False
    """cuobjdump has read it. Otherwise its images are unknown."""
    occurrence: int = 1
    """Which of its archive's members of that name it is."""

    @property
    def is_linked(self) -> bool:
        """Whether it is the product of a host link."""
        return self.kind in (Kind.SHARED_LIBRARY, Kind.EXECUTABLE)

    @property
    def is_made_up(self) -> bool:
        """Whether it stands in the model for a file that was not read, or is not built yet."""
        return self.modified < 0

    @property
    def is_source(self) -> bool:
        """Whether it stands for a source that a link compiles, and whose object is not kept."""
        return self.is_made_up and self.path.suffix in SOURCE_SUFFIXES

    @cached_property
    def defined(self) -> frozenset[str]:
        """The host symbols that it offers to other files."""
        return self.strong | self.weak

    @cached_property
    def modules(self) -> frozenset[str]:
        """The ids of the relocatable modules in it."""
        return frozenset(module_id(name) for name in self.strong if name.startswith(WRAPPER))

    @cached_property
    def covers(self) -> frozenset[str]:
        """The ids of the modules that a device link in it has linked."""
        return frozenset(module_id(name) for name in self.strong if name.startswith(REGISTRATION))

    @cached_property
    def unlinked(self) -> frozenset[str]:
        """The ids of its modules that want a device link. Stripping a library leaves these."""
        return frozenset(module_id(name) for name in self.wanted if name.startswith(REGISTRATION))

    @cached_property
    def device_defined(self) -> frozenset[str]:
        """The device symbols that it offers to other files."""
        images = self.images + self.input_images
        return frozenset().union(*(image.strong | image.weak for image in images))

    @cached_property
    def device_wanted(self) -> frozenset[str]:
        """The device symbols that it needs from other files."""
        return frozenset().union(*(image.wanted for image in self.images))

    @cached_property
    def kernels(self) -> frozenset[str]:
        """Its `__global__` functions."""
        return frozenset().union(*(image.kernels for image in self.images))

    @property
    def targets(self) -> list[str]:
        """What its device code was built for, such as `sm_90` and `compute_90`."""
        return list(in_order(image.target for image in self.images))

    @property
    def architectures(self) -> tuple[str, ...]:
        """The architectures of its images, whatever their form, oldest first."""
        return in_order(image.architecture for image in self.images if image.architecture)

    @property
    def lists_device_symbols(self) -> bool:
        """False for LTO code alone, and when cuobjdump did not read it."""
        return any(image.is_listed for image in self.images)
