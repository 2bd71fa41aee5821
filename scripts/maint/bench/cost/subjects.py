"""What is measured, under the names that bench/cost/ and the report give it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Way:
    """One way to build the sources."""

    key: str
    """Its objects are named `*.KEY.o`."""
    title: str
    program: str


@dataclass(frozen=True)
class Ceiling:
    unit: str
    probes: tuple[str, ...]
    """The kernels of ceilings.cu that try for it. The fastest counts."""


@dataclass(frozen=True)
class Kernel:
    key: str
    title: str
    ceiling: Ceiling


@dataclass(frozen=True)
class Link:
    """One device link of the rdc sources, whose start-up is timed."""

    title: str
    program: str


WHOLE = Way("whole", "whole-program", "app")
RDC = Way("rdc", "rdc", "app-rdc")
LTO = Way("lto", "rdc + LTO", "app-lto")
WAYS = (WHOLE, RDC, LTO)

ARITHMETIC = Ceiling("TFLOP/s", ("fma",))
MEMORY = Ceiling("TB/s", ("copy_kernel", "memcpy"))
KERNELS = (
    Kernel("hot_loop", "hot loop", ARITHMETIC),
    Kernel("nbody", "n-body step", ARITHMETIC),
    Kernel("bandwidth", "bandwidth-bound", MEMORY),
    Kernel("function_pointer", "function pointer", ARITHMETIC),
)

LINKS = (
    Link("right image", RDC.program),
    Link("empty image", "app-empty-image"),
    Link("empty, PTX only", "app-empty-image-ptx"),
)
CACHES = ("cold", "warm")
