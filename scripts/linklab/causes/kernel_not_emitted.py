"""Only the host pass instantiated a template kernel, so it has a stub and no device code."""

import re
from collections.abc import Iterator

from linklab.binaries import elf
from linklab.engine import Cause, Evidence, Finding
from linklab.engine.guessing import Guess, Sighting, on_guess
from linklab.engine.registry import on_files_behind
from linklab.observe.logs import wordings

KERNEL_NOT_EMITTED = Cause(
    "kernel-not-emitted",
    fix="instantiate the template kernel outside any #if that tests __CUDA_ARCH__",
    test="cuobjdump -symbols PROGRAM | c++filt | grep STO_ENTRY  # is the kernel not listed?",
    fires=["launch: invalid device function"],
)

# nvcc makes one for each instance of a template kernel. An optimiser may inline it.
_STUB = "__wrapper__device_stub_"


@on_files_behind(wordings.INVALID_DEVICE_FUNCTION)
def unregistered_stubs(evidence: Evidence) -> Iterator[Finding]:
    """A template has more stubs than there are kernel names for the runtime to register.

    They are counted, because the two passes may spell a template's arguments differently.
    """
    pool = evidence.files.named
    for unit in (unit for unit in pool.products() or pool.units if unit.is_dumped):
        file = elf.Elf(unit.extent)
        symbols = "\n".join({s.name.partition(".")[0] for s in file.symbols() if _STUB in s.name})
        found = re.findall(rf"(?m)^_Z\w*?(\d\d)({_STUB}\w+)", symbols)
        stubs = [rest[len(_STUB) : int(length)] for length, rest in found]
        kernels = set(re.findall(r"_Z[\w$]+", elf.text(*file.constants()))) if stubs else set()
        for name in sorted(set(stubs)):
            if stubs.count(name) > sum(name in kernel for kernel in kernels):
                headline = f"an instance of the template kernel {name} has no device code"
                clue = evidence.clue(unit, "has its launch stub, and registers no kernel for it")
                yield Finding(KERNEL_NOT_EMITTED.name, "likely", headline, (clue,))


@on_guess(wordings.INVALID_DEVICE_FUNCTION)
def guess(seen: Sighting) -> Iterator[Guess]:
    yield Guess(KERNEL_NOT_EMITTED, 2, "only the host pass may have instantiated a template kernel")
